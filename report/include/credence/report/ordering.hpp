// Orders by content. Atom ids depend on thread timing, so no output may follow them.
#pragma once

#include <cstddef>

#include "credence/report/answer_table.hpp"

namespace credence {

/// Strongest first, then most confident, then alphabetical. Only the first `limit` are kept.
void sort_rows(const AtomSpace& space, AnswerGroup& group, std::size_t limit);

/// Whether a link of this type is written as its name and then its parts, in every notation.
[[nodiscard]] inline bool is_spelled_plainly(const AtomSpace& space, Type type) {
  return type >= Type::Member && type < Type::And && !space.is_unordered(type);
}

}  // namespace credence
