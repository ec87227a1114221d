// An explanation for people.
#pragma once

#include "credence/report/output.hpp"

namespace credence {

/// An indented tree for each answer, then what is lacking for each question that has none.
void write_explanation_tree(const Explanation& explanation, const Output& output);

}  // namespace credence
