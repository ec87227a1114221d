// Orders by content. Atom ids depend on thread timing, so no output may follow them.
#pragma once

#include <cstddef>

#include "credence/report/answer_table.hpp"

namespace credence {

/// Strongest first, then most confident, then alphabetical. Only the first `limit` are kept.
void sort_rows(const AtomSpace& space, AnswerGroup& group, std::size_t limit);

}  // namespace credence
