// The strata are the strongly connected components of the graph of which relation reads which.
#include "grounding/magic/strata.hpp"

#include <algorithm>
#include <utility>

#include "credence/rules/ground/components.hpp"

namespace credence::grounding {
namespace {

template <class Visit>
void for_each_call(const logic::Relation& relation, const Visit& visit) {
  for (const logic::Rule* rule : relation.rules) {
    for (const logic::Goal& goal : rule->body) {
      if (goal.has_relation()) visit(goal);
    }
  }
}

bool builds_terms(const logic::Rule* rule) {
  const auto is_built = [](const logic::Term& term) { return !term.parts.empty(); };
  return std::ranges::any_of(rule->arguments, is_built) ||
         std::ranges::any_of(rule->body, [&](const logic::Goal& goal) {
           const bool computes = goal.kind == logic::Goal::Kind::Builtin &&
                                 goal.builtin.back().mode.find('-') != std::string_view::npos;
           return computes || std::ranges::any_of(goal.arguments, is_built);
         });
}

}  // namespace

Strata::Strata(const logic::RuleSet& rules, const Facts& facts, std::span<const logic::RelationId> roots,
               const std::function<bool(const logic::Signature&)>& is_estimated, CertainProofs proofs)
    : rules_(rules), relations_(rules.behind(roots)) {
  for (const logic::RelationId relation : relations_) places_.emplace(relation, places_.size());

  const Components components(Lists(relations_.size(), [&](const auto& add) {
    for (std::size_t place = 0; place < relations_.size(); ++place)
      for_each_call(rules[relations_[place]],
                    [&](const logic::Goal& goal) { add(place, places_.at(goal.relation)); });
  }));
  for (std::uint32_t place = 0; place < relations_.size(); ++place) {
    const logic::Signature& signature = rules[relations_[place]].signature;
    traits_.push_back({.stratum = components.of(place) + 1,
                       .is_estimated = signature.holds_atoms() && is_estimated(signature)});
  }
  for (std::uint32_t place = 0; place < relations_.size(); ++place) read_relation(place, facts);
  for (std::size_t component = 0; component < components.size(); ++component)
    settle(components.members(component));
  for (Traits& traits : traits_) {
    traits.keeps_one_proof = traits.is_certain && proofs == CertainProofs::One;
    traits.is_certain = traits.is_certain && proofs == CertainProofs::None;
  }
  is_all_certain_ = !has_aggregates_ && std::ranges::all_of(traits_, &Traits::is_certain);
  // A modal rule can tell a general answer from its instances, so it must not see those that other calls
  // found.
  for (std::size_t component = components.size(); component-- > 0;) {
    for (const std::uint32_t member : components.members(component)) {
      if (!traits_[member].is_modal) continue;
      for_each_call(rules[relations_[member]], [&](const logic::Goal& goal) {
        Traits& callee = traits_[places_.at(goal.relation)];
        callee.is_modal = !callee.is_enumerable;
      });
    }
  }
}

std::vector<logic::RelationId> Strata::stratum_of(logic::RelationId relation) const {
  std::vector<logic::RelationId> members = rules_.behind({&relation, 1});
  std::erase_if(members,
                [&](logic::RelationId one) { return (*this)[one].stratum != (*this)[relation].stratum; });
  return members;
}

/// What the relation's own facts and rules say.
void Strata::read_relation(std::uint32_t place, const Facts& facts) {
  const logic::Relation& relation = rules_[relations_[place]];
  Traits& traits = traits_[place];
  traits.is_plain = !traits.is_estimated && !relation.is_functional && !relation.is_weighed;
  traits.is_crisp = traits.is_plain;
  traits.is_certain = traits.is_certain && !relation.counts_instances;
  traits.is_enumerable = !relation.is_library;
  if (relation.signature.holds_atoms()) {
    const StatedRows& stated = facts.rows_in_any_order(relation.signature);
    traits.is_crisp = traits.is_crisp && stated.not_crisp == 0;
    traits.is_certain = traits.is_certain && stated.not_certain == 0;
  }
  for (const logic::Rule* rule : relation.rules) {
    traits.is_plain = traits.is_plain && !rule->prevents && !rule->is_rate;
    traits.is_crisp = traits.is_crisp && rule->is_strict() && !rule->prevents;
    traits.is_certain = traits.is_certain && rule->strength.count == certain;
  }
  bool is_recursive = false;
  for_each_call(relation, [&](const logic::Goal& goal) {
    const bool is_undecided =
        goal.kind == logic::Goal::Kind::Absent && (*this)[goal.relation].stratum == traits.stratum;
    traits.is_crisp = traits.is_crisp && !is_undecided && goal.kind != logic::Goal::Kind::KnownFalse;
    is_recursive = is_recursive || (*this)[goal.relation].stratum == traits.stratum;
    has_aggregates_ = has_aggregates_ || goal.kind == logic::Goal::Kind::Aggregate;
  });
  is_recursive_ = is_recursive_ || is_recursive;
  builds_terms_ = builds_terms_ || std::ranges::any_of(relation.rules, builds_terms);
}

/// The members of a stratum read each other, so each is as weak as the weakest of them and of all that they
/// read.
void Strata::settle(std::span<const std::uint32_t> members) {
  const auto binds = [&](logic::RelationId callee) {
    return rules_[callee].is_library || (*this)[callee].is_enumerable;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const std::uint32_t member : members) {
      const auto is_unsafe = [&](const logic::Rule* rule) {
        return unbound_variable(*rule, binds).has_value();
      };
      if (!traits_[member].is_enumerable || std::ranges::none_of(rules_[relations_[member]].rules, is_unsafe))
        continue;
      traits_[member].is_enumerable = false;
      changed = true;
    }
  }

  const auto tells_free_from_bound = [&](const logic::Goal& goal) {
    if (goal.kind == logic::Goal::Kind::Builtin)
      return goal.builtin[0].kind > logic::Builtin::Kind::Unify &&
             goal.builtin[0].kind != logic::Builtin::Kind::Length;
    return goal.has_relation() && (!goal.is_joined() || (*this)[goal.relation].is_modal);
  };
  const bool is_modal = std::ranges::any_of(members, [&](std::uint32_t member) {
    const logic::Relation& relation = rules_[relations_[member]];
    return !relation.is_library && std::ranges::any_of(relation.rules, [&](const logic::Rule* rule) {
      return std::ranges::any_of(rule->body, tells_free_from_bound);
    });
  });

  Traits weakest;
  const auto take = [&](const Traits& other) {
    weakest.is_crisp = weakest.is_crisp && other.is_crisp;
    weakest.is_certain = weakest.is_certain && other.is_certain && other.is_crisp;
    weakest.is_datalog = weakest.is_datalog && other.is_datalog && other.is_enumerable;
  };
  for (const std::uint32_t member : members) {
    take(traits_[member]);
    for_each_call(rules_[relations_[member]], [&](const logic::Goal& goal) { take((*this)[goal.relation]); });
  }
  for (const std::uint32_t member : members) {
    traits_[member].is_crisp = weakest.is_crisp;
    traits_[member].is_certain = weakest.is_certain;
    traits_[member].is_datalog = weakest.is_datalog;
    traits_[member].is_modal = is_modal && !traits_[member].is_enumerable;
  }
}

}  // namespace credence::grounding
