#include "definitions/class_edges.hpp"

#include <algorithm>
#include <tuple>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/formulas.hpp"
#include "definitions/individuals.hpp"

namespace credence {
namespace {

/// The class of p(x) or Member(x, A), or none.
AtomId class_in(const logic::Signature& signature, const logic::Terms& arguments) {
  if (signature.form == logic::Signature::Form::Predicate)
    return signature.arity == 1 ? signature.head : AtomId::none;
  const bool is_member =
      signature.type == Type::Member && arguments.size() == 2 && arguments[1].is_constant();
  return is_member ? arguments[1].atom() : AtomId::none;
}

}  // namespace

ClassEdges::ClassEdges(const Program& program) : space_(program.space()) {
  if (!program.statistics().has_asserted_nodes) return;
  const logic::RuleSet& rules = program.user_rules().rules();
  for (std::size_t relation = 0; relation < rules.size(); ++relation) {
    for (const logic::Rule* rule : rules[static_cast<logic::RelationId>(relation)].rules)
      read_rule(rules, *rule);
  }
}

void ClassEdges::read_rule(const logic::RuleSet& rules, const logic::Rule& rule) {
  const logic::Signature& head = rules[rule.relation].signature;
  const AtomId consequence = class_in(head, rule.arguments);
  if (consequence == AtomId::none) {
    any_member_has_rules_ = any_member_has_rules_ || head.type == Type::Member;
    return;
  }
  const bool is_simple = rule.is_rate && rule.has_sole_condition && rule.body.size() == 1 &&
                         !rule.shares_coins && space_.type(rule.statement) != Type::Equivalence &&
                         rules[rule.body[0].relation].signature.type == head.type;
  const AtomId condition =
      is_simple ? class_in(rules[rule.body[0].relation].signature, rule.body[0].arguments) : AtomId::none;
  if (condition == AtomId::none || condition == consequence || !rule.arguments[0].is_variable() ||
      !(rule.arguments[0] == rule.body[0].arguments[0]) || !classes::is_class(space_, condition) ||
      !classes::is_class(space_, consequence)) {
    with_other_rules_.insert(consequence);
    return;
  }
  // A rate of 0 was read as a strict rule for the opposite.
  const bool is_complement = rule.prevents != (space_.evidence(rule.statement).strength == 0);
  for (const AtomId term : {condition, consequence}) rules_of_.emplace(term, rules_.size());
  rules_.push_back(edge_of(
      rule.statement, {head.type, condition, consequence, classes::Measure::Given, is_complement}, true));
}

ClassEdge ClassEdges::edge_of(AtomId statement, const classes::ClassLink& link, bool is_rule) const {
  const TruthValue told = space_.evidence(statement);
  const double both = scalar::overlap_of(link.measure, space_.evidence(link.first).strength,
                                         space_.evidence(link.second).strength,
                                         link.is_complement ? 1 - told.strength : told.strength);
  return {statement, link, is_rule, both, faded(told.count, admission_of(space_, statement))};
}

const std::vector<ClassEdge>& ClassEdges::around(AtomId term, Type placement) {
  const auto [entry, is_new] = edges_.try_emplace(std::uint64_t{index_of(placement)} << 32U | index_of(term));
  std::vector<ClassEdge>& edges = entry->second;
  if (!is_new) return edges;

  const std::span<const Type> families = Placement{.type = placement}.families();
  for (const AtomId holder : {term, space_.find_link(Type::Not, std::array{term})}) {
    for (const Side side : {Side::First, Side::Later}) {
      if (holder == AtomId::none) continue;
      for (const AtomId atom : space_.incoming(holder, side, Tier::Stated)) {
        if (std::ranges::count(families, classes::family_of(space_.type(atom))) == 0 ||
            !space_.has_evidence(atom))
          continue;
        const std::optional<classes::ClassLink> link = classes::as_class_link(space_, atom);
        if (link && !broken_bounds(space_, atom)) edges.push_back(edge_of(atom, *link, false));
      }
    }
  }
  for (auto [rule, end] = rules_of_.equal_range(term); rule != end; ++rule) {
    if (rules_[rule->second].link.family == placement) edges.push_back(rules_[rule->second]);
  }
  std::ranges::sort(edges, {}, [&](const ClassEdge& edge) {
    return std::tuple(space_.hash(edge.other_than(term)), -edge.count, space_.hash(edge.statement));
  });
  const auto is_repeat = [&](const ClassEdge& a, const ClassEdge& b) {
    return a.other_than(term) == b.other_than(term);
  };
  edges.erase(std::unique(edges.begin(), edges.end(), is_repeat), edges.end());
  return edges;
}

}  // namespace credence
