// A rule whose scans and results name only variables, so that a join moves nothing but words.
#pragma once

#include "grounding/joins/join.hpp"

namespace credence::grounding {

struct FlatRule : JoinRule {
  explicit FlatRule(JoinRule rule);

  /// Whether different combinations of rows always give different results.
  [[nodiscard]] bool is_injective() const;

  std::vector<Word> initial;  ///< the registers, with the constants in place
  std::vector<bool> is_constant;
  std::vector<logic::VariableId> outputs;  ///< the head's columns, and then the premises
  std::vector<std::size_t> built_columns;  ///< those of an answer that may grow without end

 private:
  /// Puts a new variable in place of each constant, and of each other term unless it `keeps_links`. Returns
  /// the steps that give those their values.
  std::vector<Step> flatten(logic::Terms& terms, bool keeps_links = false);
};

}  // namespace credence::grounding
