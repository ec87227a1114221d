#include "definitions/individuals.hpp"

#include <algorithm>
#include <array>

#include "credence/rules/classes/class_sets.hpp"
#include "credence/rules/feasibility.hpp"

namespace credence {

std::span<const Type> Placement::families() const {
  static constexpr std::array all{Type::Inheritance, Type::Subset, Type::Implication};
  if (type == Type::Member) return std::span(all).first(2);
  return {std::ranges::find(all, type == Type::Evaluation ? Type::Implication : type), 1};
}

std::optional<Placement> as_placement(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::span<const AtomId> parts = space.children(atom);
  if (parts.size() != 2 || space.has_variables(atom)) return std::nullopt;
  const bool is_predicate = type == Type::Evaluation;
  const bool places = is_predicate || type == Type::Member ||
                      (is_conditional(type) && space.is_node(parts[0]) && !space.has_evidence(parts[0]));
  if (!places || !classes::is_class(space, parts[is_predicate ? 0 : 1])) return std::nullopt;
  return Placement{type, parts[is_predicate ? 1 : 0], parts[is_predicate ? 0 : 1]};
}

bool Individuals::leads_on(AtomId term, std::span<const Type> families) const {
  return std::ranges::any_of(space_.incoming(term, Side::First, Tier::Stated), [&](AtomId link) {
    return std::ranges::count(families, classes::family_of(space_.type(link))) > 0 &&
           space_.has_evidence(link);
  });
}

const Profile& Individuals::profile_of(const Placement& placement) {
  const auto [entry, is_new] =
      profiles_.try_emplace(std::uint64_t{index_of(placement.type)} << 32U | index_of(placement.individual));
  Profile& profile = entry->second;
  if (!is_new) return profile;

  const bool is_predicate = placement.type == Type::Evaluation;
  const Side side = is_predicate ? Side::Later : Side::First;
  const auto add = [&](AtomId atom) {
    if (space_.type(atom) != placement.type || space_.children(atom).size() != 2) return;
    const AtomId term = space_.children(atom)[is_predicate ? 0 : 1];
    const AtomId statement = state_.is_given(atom) ? atom : space_.find_link(Type::Not, std::array{atom});
    if (statement == AtomId::none || !state_.is_given(statement)) return;
    if (classes::is_class(space_, term) && !state_.premises().atoms.contains(statement)) {
      const TruthValue told = space_.evidence(statement);
      profile.facts.push_back(
          {term, atom, {statement == atom ? told.strength : 1 - told.strength, told.count}});
    } else if (classes::is_class(space_, term) || leads_on(term, placement.families())) {
      profile.is_whole = false;
    }
  };
  std::ranges::for_each(space_.incoming(placement.individual, side, Tier::Stated), add);
  if (!state_.premises().atoms.empty())
    std::ranges::for_each(space_.incoming(placement.individual, side, Tier::Derived), add);
  std::ranges::sort(profile.facts, {}, [&](const Profile::Fact& fact) { return space_.hash(fact.term); });
  return profile;
}

}  // namespace credence
