// Abduction by one step: a rule's open goals are met by stated facts where any fit, and assumed where none
// does.
#include "causes/abduction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/logic/arithmetic.hpp"
#include "credence/rules/logic/partial_match.hpp"
#include "credence/rules/logic/pattern.hpp"
#include "credence/rules/logic/reader.hpp"
#include "tuning.hpp"

namespace credence::causes {
namespace {

std::vector<AtomId> members_of(const AtomSpace& space, AtomId atom, Type connective) {
  if (space.type(atom) != connective) return {atom};
  std::vector<AtomId> members;
  for (const AtomId child : space.children(atom)) {
    std::ranges::copy(members_of(space, child, connective), std::back_inserter(members));
  }
  return members;
}

/// Here a link between two bare terms is a rule too.
std::vector<AtomId> stated_rules(const AtomSpace& space) {
  std::vector<AtomId> statements;
  for (std::uint32_t id = 1; id < space.id_limit(); ++id) {
    const AtomId atom{id};
    if (space.type(atom) == Type::none || !space.has_evidence(atom)) continue;
    const bool is_link = space.type(atom) == Type::Implication && space.children(atom).size() == 2;
    if (is_link || logic::is_rule(space, atom)) statements.push_back(atom);
  }
  sort_by_content(space, statements);
  return statements;
}

class Abducer final : public logic::PartialMatcher {
 public:
  Abducer(const logic::RuleSet& rules, const logic::Rule& rule, std::span<const AtomId> variables,
          std::vector<GroundRule>& ground_rules)
      : PartialMatcher(rules, rule, variables), values_(rules.values()), ground_rules_(ground_rules) {}

  /// Whether some match had a condition that is neither a fact nor its absence.
  [[nodiscard]] bool was_stuck() const { return was_stuck_; }

 private:
  using Kind = logic::Goal::Kind;

  /// A ground goal is a condition whether it is stated or not.
  std::vector<AtomId> candidates(const logic::Goal& /*goal*/, AtomId pattern) override {
    const AtomSpace& space = values_.space();
    if (space.is_node(pattern) || !has_free_variables(space, pattern)) return {};
    return logic::candidates(space, {read_pattern(values_, pattern).term}, [&](AtomId fact) {
      return space.has_evidence(fact) && !space.has_variables(fact);
    });
  }

  [[nodiscard]] bool may_go_without(const logic::Goal& goal, bool was_met) const override {
    return goal.has_relation() && !was_met;
  }

  [[nodiscard]] bool gives_up() const override {
    if (steps() <= tuning::most_matches) return false;
    throw Error(Error::Kind::Limit,
                fmt::format("the rules fit the observation in more than {} ways", tuning::most_matches));
  }

  void visit(const Goals& untried) override {
    GroundRule ground_rule{.rule = rule().strength};
    const auto add = [&](const logic::Goal& goal, AtomId atom) {
      ground_rule.conditions.push_back(goal.kind == Kind::Holds ? atom : values_.link(Type::Not, {&atom, 1}));
    };
    for (const auto& [goal, atom] : met()) add(*goal, atom);
    for (const logic::Goal* goal : missing()) add(*goal, instance_of(*goal));
    for (const logic::Goal* goal : untried) {
      if (goal->kind == Kind::Builtin) continue;
      if (goal->kind != Kind::Absent || !rules()[goal->relation].signature.holds_atoms() ||
          rules()[goal->relation].is_library) {
        was_stuck_ = true;
        return;
      }
      add(*goal, instance_of(*goal));
    }
    if (!rule().chances.empty()) {
      const AtomId chance = instance_of(rule().chances[rule().alternative]);
      was_stuck_ |= values_.space().has_variables(chance);
      if (values_.space().has_variables(chance)) return;
      ground_rule.rule = logic::value_of_chance(values_, chance);
    }
    ground_rules_.push_back(std::move(ground_rule));
  }

  const logic::Values& values_;
  std::vector<GroundRule>& ground_rules_;
  bool was_stuck_ = false;
};

}  // namespace

RuleIndex::RuleIndex(AtomSpace& space) : space_(space) {
  // A cause need not be stated anywhere.
  rules_.edit_declarations().unknown_fails = true;
  logic::read_rules(
      rules_, stated_rules(space), Rulebook(), [](AtomId, const std::string&) {}, logic::Purpose::Abduction);
  for (const logic::Rule& rule : rules_.own_rules()) {
    const logic::Signature& signature = rules_[rule.relation].signature;
    if (!rule.concludes || signature.form == logic::Signature::Form::Auxiliary) continue;
    std::vector<AtomId> variables = logic::variables_of_rule(values_, rule.statement);
    const std::vector<AtomId> any(rule.variable_count, space.add_node(Type::Variable, "$x", Tier::Derived));
    AtomId key = values_.build(term_of(signature, rule.arguments), any);
    if (space.has_variables(key)) key = property_of(space, key);
    by_consequence_[key == AtomId::none || space.has_variables(key) ? AtomId::none : key].push_back(
        {&rule, std::move(variables)});
  }
}

std::vector<GroundRule> RuleIndex::rules_for(AtomId fact) {
  const AtomId denied = denied_by(space_, fact);
  const AtomId head = values_.canonical(denied != AtomId::none ? denied : fact);
  std::vector<GroundRule> ground_rules;
  for (const AtomId key : std::set{head, property_of(space_, head), AtomId::none}) {
    const auto found = by_consequence_.find(key);
    if (found == by_consequence_.end()) continue;
    for (const auto& [rule, variables] : found->second) {
      if (rule->prevents != (denied != AtomId::none)) continue;
      Abducer abducer(rules_, *rule, variables, ground_rules);
      abducer.match(head);
      if (abducer.was_stuck()) left_out_.insert(rule->statement);
    }
  }
  add_links(fact, ground_rules);
  return ground_rules;
}

/// From "ill implies feverish" and feverish(ann), ill(ann); and the same for classes.
void RuleIndex::add_links(AtomId fact, std::vector<GroundRule>& ground_rules) const {
  const AtomId property = property_of(space_, fact);
  if (property == AtomId::none) return;
  const bool of_predicates = space_.type(fact) == Type::Evaluation;
  for (const AtomId link : space_.incoming(property, Side::Later, Tier::Stated)) {
    const Type type = space_.type(link);
    const std::span<const AtomId> ends = space_.children(link);
    const bool fits =
        of_predicates ? type == Type::Implication : type == Type::Inheritance || type == Type::Subset;
    if (!fits || ends.size() != 2 || link == fact || !space_.has_evidence(link) || space_.has_variables(link))
      continue;
    for (const AtomId alternative : members_of(space_, ends[0], Type::Or)) {
      GroundRule& ground_rule = ground_rules.emplace_back(GroundRule{{}, space_.evidence(link)});
      for (const AtomId cause : members_of(space_, alternative, Type::And)) {
        std::vector<AtomId> parts(space_.children(fact).begin(), space_.children(fact).end());
        parts[of_predicates ? 0 : 1] = cause;
        ground_rule.conditions.push_back(values_.link(space_.type(fact), parts));
      }
    }
  }
}

AtomId property_of(const AtomSpace& space, AtomId fact) {
  const std::span<const AtomId> parts = space.children(fact);
  const Type type = space.type(fact);
  if (parts.size() != 2) return AtomId::none;
  if (type == Type::Evaluation) return parts[0];
  return type == Type::Member || type == Type::Inheritance ? parts[1] : AtomId::none;
}

AtomId denied_by(const AtomSpace& space, AtomId atom) {
  return space.type(atom) == Type::Not && space.children(atom).size() == 1 ? space.children(atom)[0]
                                                                           : AtomId::none;
}

}  // namespace credence::causes
