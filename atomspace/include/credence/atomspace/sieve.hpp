// An incoming list mixes links of all types. A join that wants the few Implications of a predicate would
// read past its million facts each time, so long lists are sifted once and remembered.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// For one thread, while no atom changes its tier. Links may be added meanwhile.
class Sieve {
 public:
  /// The links of one type and tier that hold an atom on one side.
  struct Holders {
    AtomId atom;
    Type type;
    Side side;
    Tier tier;
  };

  /// Visits them while `visit` agrees, and returns whether it came to the end. `visit` may call it again.
  template <class Visit>
  bool each(const AtomSpace& space, const Holders& holders, const Visit& visit) {
    std::size_t others = 0;
    const auto list = space.incoming(holders.atom, holders.side, holders.tier);
    for (auto link = list.begin(); link != list.end(); ++link) {
      if (space.type(*link) == holders.type) {
        if (!visit(*link)) return false;
      } else if (++others == most_others) {
        const std::vector<AtomId>& rest = sift(space, holders, link);
        for (std::size_t place = rest.size(); place-- > 0;) {
          if (!visit(rest[place])) return false;
        }
        break;
      }
    }
    return true;
  }

 private:
  static constexpr std::size_t most_others = 32;

  /// Lists grow at the front, so what follows a link never changes.
  struct Tail {
    AtomId first = AtomId::none;
    std::vector<AtomId> links;  ///< those of the type, oldest first
  };

  const std::vector<AtomId>& sift(const AtomSpace& space, const Holders& holders,
                                  AtomSpace::IncomingIterator from);

  std::unordered_map<std::uint64_t, Tail> tails_;
};

}  // namespace credence
