#include "credence/atomspace/sieve.hpp"

#include <algorithm>

namespace credence {

const std::vector<AtomId>& Sieve::sift(const AtomSpace& space, const Holders& holders,
                                       AtomSpace::IncomingIterator from) {
  Tail& tail = tails_[index_of(holders.atom) << 32U | index_of(holders.type) << 2U |
                      index_of(holders.side) << 1U | index_of(holders.tier)];
  const AtomId first = *from;
  std::vector<AtomId> newer;
  for (; *from != AtomId::none && *from != tail.first; ++from) {
    if (space.type(*from) == holders.type) newer.push_back(*from);
  }
  if (*from == AtomId::none) tail.links.clear();
  tail.links.insert(tail.links.end(), newer.rbegin(), newer.rend());
  tail.first = first;
  return tail.links;
}

}  // namespace credence
