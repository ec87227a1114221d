// Spells the atoms of rows. In a closure, millions of links join a few nodes, so each node is spelled once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/streaming.hpp"

namespace credence {

struct Spelling {
  void (*append)(std::string& out, const AtomSpace& space, AtomId atom);
  // What `append` puts around the type and the children of a row that `is_pair`. It ends that with ")".
  std::string_view before_type;
  std::string_view after_type;
  std::string_view between;
};

/// Any threads may append at once.
class RowSpeller {
 public:
  RowSpeller(const AnswerTable& table, const Spelling& spelling);

  /// `row` is one of the slice's.
  void append(std::string& out, const RowSlice& slice, const AnswerRow& row) const;

 private:
  const AtomSpace& space_;
  Spelling spelling_;
  std::vector<std::string> openings_;            ///< by type
  std::vector<std::vector<std::string>> texts_;  ///< of each group's `shared_children`
};

}  // namespace credence
