// Chooses which atoms of an inference are rows, and makes those rows. It reads the evidence, so that must
// stand still. A row of the worlds that needs evaluating is left with an unknown value.
#pragma once

#include <vector>

#include "credence/chainer/chainer.hpp"
#include "credence/report/answer_table.hpp"

namespace credence {

class Listing {
 public:
  /// `table` must hold the inference's graph and worlds.
  explicit Listing(AnswerTable& table) : table_(table), space_(*table.space) {}

  /// One group of what is new or changed, or with `all` of every atom that has a value.
  void list_conclusions(std::span<const NodeId> conclusions, std::vector<CertainRows> left, bool all);
  /// One group for each question.
  void list_matches(std::vector<Matches> answers, bool only_new);

  [[nodiscard]] AnswerRow row_of_node(NodeId node);
  [[nodiscard]] AnswerRow row_of_world(std::uint32_t world);
  [[nodiscard]] AnswerRow row_of_evidence(AtomId atom);

 private:
  [[nodiscard]] bool is_untouched(const GroundAtom& ground) const;
  [[nodiscard]] AnswerRow with_detail(AnswerRow row);

  AnswerTable& table_;
  const AtomSpace& space_;
};

}  // namespace credence
