// The places of goals, and the reading of bare names.
#include "prolog/names.hpp"

#include <algorithm>
#include <array>

namespace credence::prolog {

Place place_within(std::string_view type, Place place) {
  static constexpr auto connectives = std::to_array<std::string_view>(
      {"And", "Or", "Not", "Implication", "ImplicationScope", "Equivalence", "ForAll", "Exists", "Lambda",
       "Present", "CausalRule", link_names::absent, link_names::conjunction, link_names::disjunction});
  const bool holds_goals =
      place != Place::Argument && std::ranges::find(connectives, type) != connectives.end();
  return holds_goals ? Place::Goal : Place::Argument;
}

bool reads_as_proposition(const AtomSpace& base, std::string_view name, Place place) {
  if (place == Place::Argument) return false;
  const std::array parts{base.find_node(Type::Predicate, name), base.find_link(Type::List, {})};
  const bool stated = is_stated(base, base.find_link(Type::Evaluation, parts));
  // `And(cat, pet)` joins classes, also in a base that has never heard of them.
  if (place == Place::Goal) return stated && !is_stated(base, Type::Concept, name);
  return stated || !stated_type(base, name);
}

bool is_letter_variable(std::string_view name) {
  return name == "_" || (!name.empty() && name[0] >= 'A' && name[0] <= 'Z' &&
                         name.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

}  // namespace credence::prolog
