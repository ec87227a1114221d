// What kinds of atom are stated, to learn which rules have anything to work on. One pass over the space makes
// the statistics, and from then on a change costs only the atoms that it touches.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// How the atoms of one type occur.
struct Occurrence {
  bool stated = false;
  bool asserted = false;    ///< as a fact
  bool unasserted = false;  ///< stated and closed, but without evidence
  bool as_term = false;     ///< directly inside a conditional, a similarity or a connective
};

/// Its lists are in content order.
struct Statistics {
  std::vector<Occurrence> types;
  bool has_asserted_nodes = false;
  unsigned tallest = 0;
  std::size_t atoms = 0;
  std::set<AtomId> linked_predicates;  ///< those that stand as terms
  std::vector<AtomId> rules;
  std::vector<AtomId> with_variables;  ///< asserted, and no rules
  std::vector<AtomId> malformed;       ///< links with the wrong number of parts

  [[nodiscard]] Occurrence of(Type type) const {
    return index_of(type) < types.size() ? types[index_of(type)] : Occurrence{};
  }
};

class Surveyor {
 public:
  explicit Surveyor(const AtomSpace& space);

  /// Follows a change in what is stated of the atom. `on_node` hears of each node that comes or goes with it.
  void note_change(AtomId atom, const std::function<void(AtomId)>& on_node);
  /// Valid until the next change.
  [[nodiscard]] const Statistics& statistics();

 private:
  enum class List : std::uint8_t { None, Rules, WithVariables, Malformed };

  /// What an atom has added to the tally, so that it can be taken out again.
  struct Mark {
    bool is_stated : 1;
    bool is_asserted : 1;
    bool is_unasserted : 1;
    bool has_terms : 1;
    List list : 2;
    friend bool operator==(const Mark&, const Mark&) = default;
  };

  struct alignas(64) Tally {
    struct OfType {
      std::ptrdiff_t stated, asserted, unasserted, as_term;
    };
    std::vector<OfType> types;
    std::ptrdiff_t asserted_nodes = 0;
    std::array<std::ptrdiff_t, 256> heights{};
    std::map<AtomId, std::ptrdiff_t> linked_predicates;
    /// By hash.
    std::array<std::set<std::pair<std::uint64_t, AtomId>>, index_of(List::Malformed) + 1> lists;

    OfType& of(Type type);
    void absorb(Tally& other);
  };

  [[nodiscard]] Mark mark_of(AtomId atom) const;
  /// `sign` is 1 or -1.
  void count(Tally& tally, AtomId atom, Mark mark, int sign) const;

  const AtomSpace& space_;
  Column<Mark> marks_;
  Tally tally_;
  Statistics statistics_;
  std::array<bool, index_of(List::Malformed) + 1> is_listed_{};  ///< this list is as the tally's
  bool is_current_ = false;
};

/// The number of parts, declarations aside, that a link of this type must have; 0 for any.
[[nodiscard]] std::size_t required_arity(Type type);

}  // namespace credence
