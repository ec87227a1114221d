#include "credence/rules/logic/rule_set.hpp"

#include <algorithm>
#include <unordered_set>

namespace credence::logic {
namespace {

/// Follows which variables are bound, goal by goal.
class BindingAnalysis {
 public:
  BindingAnalysis(const Rule& rule, const std::function<bool(RelationId)>& binds)
      : is_bound_(rule.variable_count), must_stay_free_(rule.variable_count) {
    for (const Goal& goal : rule.body) {
      if (goal.is_joined() && (!binds || binds(goal.relation))) bind(goal.arguments);
      if (goal.kind == Goal::Kind::Builtin) call(goal);
      if (goal.kind == Goal::Kind::Absent || goal.kind == Goal::Kind::Aggregate) {
        for (const Term& local : variables_of(goal.arguments))
          must_stay_free_[local.id] = !is_bound_[local.id];
      }
      if (goal.kind == Goal::Kind::Aggregate) bind({goal.item_and_result[1]});
    }
    require(rule.arguments);
    require(rule.chances);
  }

  std::optional<VariableId> unbound;

 private:
  [[nodiscard]] bool is_bound(const Term& term) const {
    return std::ranges::all_of(variables_of({term}),
                               [&](const Term& variable) { return is_bound_[variable.id]; });
  }

  void require(const Terms& terms) {
    for (const Term& variable : variables_of(terms)) {
      if (!unbound && !is_bound_[variable.id]) unbound = variable.id;
    }
  }

  void bind(const Terms& terms) {
    for (const Term& variable : variables_of(terms)) {
      if (!unbound && must_stay_free_[variable.id]) unbound = variable.id;
      is_bound_[variable.id] = true;
    }
  }

  void call(const Goal& goal) {
    const auto fits = [&](const Builtin& builtin) {
      if (builtin.kind == Builtin::Kind::Unify)
        return is_bound(goal.arguments[0]) || is_bound(goal.arguments[1]);
      return std::ranges::equal(builtin.mode, goal.arguments, [&](char mode, const Term& argument) {
        return mode == '-' || is_bound(argument);
      });
    };
    if (std::ranges::none_of(goal.builtin, fits)) require(goal.arguments);
    bind(goal.arguments);
  }

  std::vector<bool> is_bound_;
  std::vector<bool> must_stay_free_;  ///< a negation or an aggregate has taken it for its own
};

}  // namespace

std::optional<VariableId> unbound_variable(const Rule& rule, const std::function<bool(RelationId)>& binds) {
  return BindingAnalysis(rule, binds).unbound;
}

std::optional<RelationId> RuleSet::find(const Signature& signature) const {
  if (const auto found = by_signature_.find(signature); found != by_signature_.end()) return found->second;
  return base_ != nullptr ? base_->find(signature) : std::nullopt;
}

std::optional<RelationId> RuleSet::find_auxiliary(const Term& formula) const {
  if (const auto found = by_formula_.find(formula); found != by_formula_.end()) return found->second;
  return base_ != nullptr ? base_->find_auxiliary(formula) : std::nullopt;
}

bool RuleSet::concludes(const Signature& signature) const {
  const std::optional<RelationId> id = find(signature);
  return id && !(*this)[*id].rules.empty();
}

std::vector<RelationId> RuleSet::behind(std::span<const RelationId> roots) const {
  std::vector<RelationId> found;
  std::unordered_set<RelationId> seen;
  const auto reach = [&](RelationId relation) {
    if (seen.insert(relation).second) found.push_back(relation);
  };
  std::ranges::for_each(roots, reach);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Rule* rule : (*this)[found[next]].rules) {
      for (const Goal& goal : rule->body) {
        if (goal.has_relation()) reach(goal.relation);
      }
    }
  }
  return found;
}

RelationId RuleSet::relation(const Signature& signature) {
  if (const std::optional<RelationId> id = find(signature)) return *id;
  return by_signature_[signature] = add_relation(signature);
}

RelationId RuleSet::add_relation(const Signature& signature) {
  relations_.push_back({signature});
  return static_cast<RelationId>(size() - 1);
}

Rule& RuleSet::add(Rule rule) {
  Rule& added = rules_.emplace_back(std::move(rule));
  edit(added.relation).rules.push_back(&added);
  return added;
}

}  // namespace credence::logic
