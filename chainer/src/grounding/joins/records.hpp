// How a join records a derivation.
#pragma once

#include <span>
#include <vector>

#include "credence/rules/logic/rule_set.hpp"
#include "grounding/tables/events.hpp"

namespace credence::grounding {

/// What a derivation needs of a premise: one of the first four kinds of goal.
using Sign = logic::Goal::Kind;

/// What many derivations have in common.
struct Schema {
  enum class Origin : std::uint8_t {
    Rule,
    Fact,      ///< its one premise is the atom's own evidence
    Estimate,  ///< its one premise is the atom, which PLN concludes
  };

  Origin origin = Origin::Rule;
  const logic::Rule* rule = nullptr;  ///< null for a step of the grounder's own, which is sure
  std::vector<Sign> signs;
  bool has_key = false;  ///< a derivation names its instance of the rule
  std::uint32_t chances = 0;

  [[nodiscard]] std::size_t words() const { return signs.size() + (has_key ? 2 : 0) + chances; }
};

/// A view of one derivation: its premises, then the two halves of its key, then its chances.
class Record {
 public:
  Record(const Schema& schema, const Word* words) : schema_(&schema), words_(words) {}

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] const logic::Rule* rule() const { return schema_->rule; }
  [[nodiscard]] std::span<const Word> premises() const { return {words_, schema_->signs.size()}; }
  [[nodiscard]] std::uint64_t key() const {
    const Word* halves = words_ + schema_->signs.size();
    return schema_->has_key ? std::uint64_t{index_of(halves[0])} << 32U | index_of(halves[1]) : 0;
  }
  [[nodiscard]] std::span<const Word> chances() const {
    return {words_ + schema_->words() - schema_->chances, schema_->chances};
  }

 private:
  const Schema* schema_;
  const Word* words_;
};

}  // namespace credence::grounding
