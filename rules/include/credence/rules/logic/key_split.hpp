// Whether a table of facts may be split by a key, such as the patient, and each part be answered alone beside
// the same rules and shared facts. It is decided from the rules, so it holds whatever the rows turn out to
// be.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "credence/rules/logic/rule_set.hpp"

namespace credence::logic {

/// What is stated of one relation, where the facts that mention the node `key` stand for the table.
struct StatedRelation {
  bool in_table = false;
  std::set<std::uint32_t> key_columns;  ///< those in which every fact of the table has the key
  bool has_shared_facts = false;
  bool has_uncertain_shared_facts = false;
};

[[nodiscard]] std::map<Signature, StatedRelation> stated_relations(const AtomSpace& space, AtomId key);

/// What goes on beside the rules.
struct BesideRules {
  using Test = std::function<bool(const Signature&)>;
  Test is_estimated;  ///< PLN or a learned theory may conclude its rows
  Test may_be_read;   ///< either of them may read its rows
  Test is_chosen;     ///< its rows are the values of a choice
};

/// Returns only if the parts' answers together are those of the whole. Otherwise it throws an Error that
/// names the rule, the constraint or the question that crosses keys. `observed` are beside the base's
/// observations.
void check_split(const RuleSet& rules, AtomId key, std::span<const AtomId> questions,
                 std::span<const AtomId> observed, const BesideRules& beside);

}  // namespace credence::logic
