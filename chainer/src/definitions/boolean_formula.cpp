#include "definitions/boolean_formula.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

template <class Visit>
void for_each_leaf(const Formula& formula, const Visit& visit) {
  if (formula.kind == Formula::Kind::Leaf) visit(formula.leaf);
  for (const Formula& member : formula.members) for_each_leaf(member, visit);
}

class Expander {
 public:
  Expander(const Formula& whole, Leaves& leaves) : leaves_(leaves) {
    boost::container::small_vector<bool, 8> is_met(leaves_.size());
    for_each_leaf(whole, [&](std::uint32_t leaf) {
      has_ties_ = has_ties_ || std::exchange(is_met[leaf], true) || !leaves_[leaf].relations.empty();
    });
  }

  Expression expand(const Formula& formula, std::size_t cases) {
    if (formula.kind == Formula::Kind::Leaf) {
      return formula.is_negated ? complement(leaves_[formula.leaf].value) : leaves_[formula.leaf].value;
    }
    if (formula.members.empty()) return constant(formula.is(true) ? 1 : 0);
    if (formula.members.size() == 1) return expand(formula.members[0], cases);
    if (const std::optional<std::uint32_t> pivot = shared_leaf(formula)) {
      has_given_up_ = cases == defining::most_nested_cases || steps_ > defining::most_steps;
      if (has_given_up_) return constant(0);
      const Expression holds = leaves_[*pivot].value;
      const Expression if_so = expand(assume(formula, *pivot, true), cases + 1);
      const Expression if_not = expand(assume(formula, *pivot, false), cases + 1);
      return combine(Operator::Sum, {combine(Operator::Product, {holds, if_so}),
                                     combine(Operator::Product, {complement(holds), if_not})});
    }
    const bool is_or = formula.kind == Formula::Kind::Or;
    boost::container::small_vector<Expression, 4> factors;
    for (const Formula& member : formula.members) {
      factors.push_back(is_or ? complement(expand(member, cases)) : expand(member, cases));
    }
    const Expression product = combine(Operator::Product, std::span(factors.data(), factors.size()));
    return is_or ? complement(product) : product;
  }

  [[nodiscard]] bool has_given_up() const { return has_given_up_; }

 private:
  /// The leaf that ties the most members together, by lying in them or by being related to their leaves.
  std::optional<std::uint32_t> shared_leaf(const Formula& formula) {
    if (!has_ties_ || has_given_up_) return std::nullopt;
    std::map<std::uint32_t, std::vector<const Formula*>> homes;
    for (const Formula& member : formula.members) {
      for_each_leaf(member, [&](std::uint32_t leaf) {
        ++steps_;
        if (homes[leaf].empty() || homes[leaf].back() != &member) homes[leaf].push_back(&member);
      });
    }
    std::optional<std::uint32_t> best;
    std::size_t most_ties = 0;
    for (const auto& [leaf, members] : homes) {
      std::size_t ties = members.size() - 1;
      for (const Leaf::Relation& relation : leaves_[leaf].relations) {
        const auto other = homes.find(relation.other);
        if (other != homes.end() && other->second != members) ++ties;
      }
      if (ties > most_ties) best = leaf;
      most_ties = std::max(most_ties, ties);
    }
    return best;
  }

  /// The formula once the pivot is decided. Each leaf that is related to it becomes its conditional.
  Formula assume(const Formula& formula, std::uint32_t pivot, bool holds) {
    const Leaf decided = leaves_[pivot];
    std::map<std::uint32_t, std::uint32_t> conditionals;
    for (const Leaf::Relation& relation : decided.relations) {
      conditionals.emplace(relation.other, static_cast<std::uint32_t>(leaves_.size()));
      leaves_.push_back({holds ? combine(Operator::Ratio, {relation.both, decided.value})
                               : given_not(decided.value, leaves_[relation.other].value, relation.both)});
    }
    return rewrite(formula, [&](Formula leaf) {
      if (leaf.leaf == pivot) return Formula::truth(holds != leaf.is_negated);
      if (const auto conditional = conditionals.find(leaf.leaf); conditional != conditionals.end()) {
        leaf.leaf = conditional->second;
      }
      return leaf;
    });
  }

  template <class Replace>
  static Formula rewrite(const Formula& formula, const Replace& replace) {
    if (formula.kind == Formula::Kind::Leaf) return replace(formula);
    Formula result{formula.kind};
    for (const Formula& member : formula.members) {
      if (!result.add(rewrite(member, replace))) break;
    }
    return result;
  }

  Leaves& leaves_;
  bool has_ties_ = false;
  bool has_given_up_ = false;
  std::size_t steps_ = 0;
};

}  // namespace

bool Formula::add(Formula member) {
  const bool neutral = kind == Kind::And;
  if (member.is(!neutral)) {
    *this = truth(!neutral);
    return false;
  }
  if (!member.is(neutral)) members.push_back(std::move(member));
  return true;
}

std::optional<Expression> probability_of(const Formula& formula, Leaves& leaves) {
  Expander expander(formula, leaves);
  Expression expression = expander.expand(formula, 0);
  return expander.has_given_up() ? std::nullopt : std::optional(std::move(expression));
}

}  // namespace credence
