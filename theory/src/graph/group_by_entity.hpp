// A counting sort of items by the entity that each belongs to.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "credence/theory/facts.hpp"

namespace credence::theory {

/// `each(visit)` must call `visit(entity, item)` for the same items each time. Returns where
/// the items of each entity start; they are in the reverse of the order given.
template <class Item, class Each>
std::vector<std::size_t> group_by_entity(std::size_t entities, std::vector<Item>& items, const Each& each) {
  std::vector<std::size_t> starts(entities + 1);
  each([&](Entity entity, const Item&) { ++starts[entity]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  items.resize(starts.back());
  each([&](Entity entity, const Item& item) { items[--starts[entity]] = item; });
  return starts;
}

}  // namespace credence::theory
