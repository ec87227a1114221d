// Shannon expansion. Each class in turn is taken to hold or to fail, with the chance that the model gives it
// after those before, until both formulas are decided. The condition's classes come first.
// The variances of those chances are carried to the answer by the delta method.
#include "definitions/compounds.hpp"

#include <algorithm>
#include <cmath>

#include "credence/rules/feasibility.hpp"
#include "definitions/connectives.hpp"

namespace credence {
namespace {

/// Whether `test` accepts all terms below the connectives.
template <class Test>
bool all_terms(const AtomSpace& space, AtomId formula, const Test& test) {
  if (!is_connective(space, formula)) return test(formula);
  return std::ranges::all_of(space.children(formula),
                             [&](AtomId part) { return all_terms(space, part, test); });
}

class Expansion {
 public:
  Expansion(const classes::ClassSets& sets, const classes::JointModel& model,
            const CompoundQuestion& question)
      : sets_(sets), space_(sets.space()), model_(model), question_(question) {}

  classes::Estimate run() && {
    const Masses whole = expand(1);
    if (split_count_ > defining::most_splits || !(whole.condition > 0)) return {};
    const double strength = whole.both / whole.condition;
    double variance = 0;
    double error_squared = 0;
    for (const auto& [chance, slopes] : splits_) {
      const double slope = (slopes.both - strength * slopes.condition) / whole.condition;
      const auto [mean, count] = chance.value;
      variance += slope * slope * mean * (1 - mean) / (count + 1);
      error_squared += slope * slope * chance.error * chance.error;
    }
    // No answer is less sure than the least sure of its splits.
    double least = certain;
    for (const Split& split : splits_) least = std::min(least, split.chance.value.count);
    const double count = variance > 0 ? strength * (1 - strength) / variance - 1 : certain;
    return {{strength, std::max(count, least)}, std::sqrt(error_squared)};
  }

 private:
  /// The probability of the condition, and that of the condition and the consequence.
  struct Masses {
    double condition = 0;
    double both = 0;
  };

  struct Split {
    classes::Estimate chance;
    Masses slopes;  ///< of the whole expansion's masses, in that chance
  };

  /// A truth value, or else the class that is to be decided next.
  struct Verdict {
    bool holds = false;
    std::optional<classes::ClassId> open;
  };

  [[nodiscard]] Verdict judge(AtomId formula) const {
    if (!is_connective(space_, formula)) {
      const classes::ClassId id = sets_.find(question_.family, formula).value_or(classes::Place{}).id;
      const auto clue = std::ranges::find(clues_, id, &classes::Clue::id);
      return clue != clues_.end() ? Verdict{clue->strength == 1} : Verdict{.open = id};
    }
    if (space_.type(formula) != Type::Not)
      return judge_all(space_.children(formula), space_.type(formula) == Type::Or);
    const Verdict inner = judge(space_.children(formula)[0]);
    return {!inner.holds, inner.open};
  }

  /// One member with the value `decisive` gives the whole that value.
  [[nodiscard]] Verdict judge_all(std::span<const AtomId> members, bool decisive) const {
    Verdict whole{!decisive};
    for (const AtomId member : members) {
      const Verdict part = judge(member);
      if (!part.open && part.holds == decisive) return part;
      if (!whole.open) whole.open = part.open;
    }
    return whole;
  }

  /// The masses given the clues so far, which have the probability `reach`.
  Masses expand(double reach) {
    const std::span<const AtomId> terms = space_.children(question_.atom);
    const Type type = space_.type(question_.atom);
    const Verdict condition = is_conditional(type) ? judge(terms[0])
                              : is_symmetric(type) ? judge_all(terms, true)
                                                   : Verdict{true};
    if (!condition.open && !condition.holds) return {};
    const Verdict next = condition.open         ? condition
                         : is_conditional(type) ? judge(terms[1])
                         : is_symmetric(type)   ? judge_all(terms, false)
                                                : judge(question_.atom);
    if (!next.open) return {1, next.holds ? 1.0 : 0.0};
    if (++split_count_ > defining::most_splits) return {};

    const classes::ClassId id = *next.open;
    const classes::Estimate split =
        clues_.empty() ? classes::Estimate{sets_.all()[question_.set].set->classes()[id].rate}
                       : model_.estimate(clues_, std::span(&id, 1)).front();
    const double chance = split.value.strength;
    clues_.push_back({id, 1});
    const Masses if_in = expand(reach * chance);
    clues_.back().strength = 0;
    const Masses if_out = expand(reach * (1 - chance));
    clues_.pop_back();
    splits_.push_back(
        {split, {reach * (if_in.condition - if_out.condition), reach * (if_in.both - if_out.both)}});
    return {std::lerp(if_out.condition, if_in.condition, chance), std::lerp(if_out.both, if_in.both, chance)};
  }

  const classes::ClassSets& sets_;
  const AtomSpace& space_;
  const classes::JointModel& model_;
  const CompoundQuestion& question_;
  std::vector<classes::Clue> clues_;
  std::vector<Split> splits_;
  std::size_t split_count_ = 0;
};

}  // namespace

std::optional<CompoundQuestion> read_compound(const classes::ClassSets& sets, AtomId atom) {
  const AtomSpace& space = sets.space();
  const Type own_family = classes::family_of(space.type(atom));
  const std::span<const AtomId> parts = space.children(atom);
  const auto is_nest = [&](AtomId part) { return is_connective(space, part); };
  const bool is_link = own_family != Type::none && parts.size() == 2 && std::ranges::any_of(parts, is_nest);
  if ((!is_link && (!is_nest(atom) || parts.size() < 2)) || space.has_evidence(atom)) return std::nullopt;

  for (const Type family : {Type::Inheritance, Type::Subset, Type::Implication}) {
    if (is_link && family != own_family) continue;
    std::optional<std::uint32_t> set;
    const auto is_inside = [&](AtomId term) {
      const std::optional<classes::Place> place = sets.find(family, term);
      if (place && !set) set = place->set;
      return place && place->set == set;
    };
    if (std::ranges::all_of(parts, [&](AtomId part) { return all_terms(space, part, is_inside); }) && set)
      return CompoundQuestion{atom, family, *set};
  }
  return std::nullopt;
}

classes::Estimate estimate_compound(const classes::ClassSets& sets, const classes::JointModel& model,
                                    const CompoundQuestion& question) {
  return Expansion(sets, model, question).run();
}

}  // namespace credence
