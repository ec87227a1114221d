// Orders by content. Atom ids depend on thread timing, so no output may follow them.
#pragma once

#include <vector>

#include "answer_table.hpp"

namespace credence {

/// Alphabetical: by the name of the type, then by the name or the children.
[[nodiscard]] bool reads_before(const AtomSpace& space, AtomId first, AtomId second);

/// Strongest first, then most confident, then alphabetical.
void sort_rows(const AtomSpace& space, std::vector<AnswerRow>& rows);

}  // namespace credence
