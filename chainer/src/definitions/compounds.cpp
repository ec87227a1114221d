// Shannon expansion. Each class in turn is taken to hold or to fail, with the chance that the model gives it
// after those before, until both formulas are decided. The condition's classes come first.
#include "definitions/compounds.hpp"

#include <algorithm>
#include <cmath>

#include "credence/rules/feasibility.hpp"
#include "definitions/connectives.hpp"

namespace credence {
namespace {

/// About a second of work. A conjunction or a disjunction needs one for each member.
constexpr std::size_t most_splits = 4096;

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
    expand(1, 0, 0);
    if (splits_ > most_splits || !(condition_ > 0)) return {};
    return {{both_ / condition_, condition_ / doubt_}, std::sqrt(error_squared_ / condition_)};
  }

 private:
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

  /// `doubt` and `error_squared` are those of the splits so far that bear on the answer.
  void expand(double chance, double doubt, double error_squared) {
    const std::span<const AtomId> terms = space_.children(question_.atom);
    const Type type = space_.type(question_.atom);
    const Verdict condition = is_conditional(type) ? judge(terms[0])
                              : is_symmetric(type) ? judge_all(terms, true)
                                                   : Verdict{true};
    if (!condition.open && !condition.holds) return;
    const Verdict next = condition.open         ? condition
                         : is_conditional(type) ? judge(terms[1])
                         : is_symmetric(type)   ? judge_all(terms, false)
                                                : judge(question_.atom);
    if (!next.open) {
      condition_ += chance;
      both_ += next.holds ? chance : 0;
      doubt_ += chance * doubt;
      error_squared_ += chance * error_squared;
      return;
    }
    if (++splits_ > most_splits) return;

    const classes::ClassId id = *next.open;
    const classes::Estimate split =
        clues_.empty() ? classes::Estimate{sets_.all()[question_.set].set->classes()[id].rate}
                       : model_.estimate(clues_, std::span(&id, 1)).front();
    // The chance of the condition cancels, unless the same split decides the consequence too.
    for (const bool holds : {true, false}) {
      clues_.push_back({id, holds ? 1.0 : 0.0});
      const bool bears = !condition.open || decides_link();
      expand(chance * (holds ? split.value.strength : 1 - split.value.strength),
             bears ? std::max(doubt, 1 / split.value.count) : doubt,
             error_squared + (bears ? split.error * split.error : 0));
      clues_.pop_back();
    }
  }

  [[nodiscard]] bool decides_link() const {
    return std::ranges::any_of(
        space_.children(question_.atom).subspan(is_conditional(space_.type(question_.atom)) ? 1 : 0),
        [&](AtomId term) { return !judge(term).open; });
  }

  const classes::ClassSets& sets_;
  const AtomSpace& space_;
  const classes::JointModel& model_;
  const CompoundQuestion& question_;
  std::vector<classes::Clue> clues_;
  std::size_t splits_ = 0;
  double condition_ = 0;
  double both_ = 0;
  double doubt_ = 0;
  double error_squared_ = 0;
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
