// What is stated of one individual, in the three ways that put it in a class: Member(x, A), p(x), and a
// conditional x→A from a term that has no base rate of its own.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "state/search_state.hpp"

namespace credence {

/// An atom that puts an individual in a class with a base rate.
struct Placement {
  Type type;
  AtomId individual;  ///< for a predicate, its arguments
  AtomId term;

  /// The families of the links that carry it from class to class.
  [[nodiscard]] std::span<const Type> families() const;
};

[[nodiscard]] std::optional<Placement> as_placement(const AtomSpace& space, AtomId atom);

struct Profile {
  struct Fact {
    AtomId term;
    AtomId atom;
    TruthValue value;  ///< as stated of the atom, or of its Not
  };

  std::vector<Fact> facts;  ///< in the content order of their classes
  /// Whether these are all that PLN may argue from. It also reads what rules conclude, and classes that have
  /// no base rate.
  bool is_whole = true;
};

/// A cache for one run.
class Individuals {
 public:
  explicit Individuals(const SearchState& state) : state_(state), space_(state.program().space()) {}

  /// The facts that are stated in the same way as `placement`, of the same individual.
  const Profile& profile_of(const Placement& placement);

 private:
  [[nodiscard]] bool leads_on(AtomId term, std::span<const Type> families) const;

  const SearchState& state_;
  const AtomSpace& space_;
  std::unordered_map<std::uint64_t, Profile> profiles_;
};

}  // namespace credence
