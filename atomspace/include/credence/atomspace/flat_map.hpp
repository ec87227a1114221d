// Hash maps with open addressing, from tsl::robin_map, for keys that are looked up in hot loops.
//
// They differ from the standard ones in two ways: an insertion moves the entries, and an iterator gives its
// value for writing as `entry.value()`. Their order depends on the keys and on the order of insertion.
#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <functional>
#include <utility>

#include "credence/atomspace/hash.hpp"

namespace credence {

/// std::hash leaves a number as it is, and packed ids would then crowd a table whose size is a power of two.
struct MixedHash {
  template <class Key>
  std::size_t operator()(const Key& key) const {
    return mix_hash(0, std::hash<Key>()(key));
  }
  template <class First, class Second>
  std::size_t operator()(const std::pair<First, Second>& key) const {
    return mix_hash(std::hash<First>()(key.first), std::hash<Second>()(key.second));
  }
};

template <class Key, class Value, class Hash = MixedHash>
using FlatMap = tsl::robin_map<Key, Value, Hash>;

template <class Key, class Hash = MixedHash>
using FlatSet = tsl::robin_set<Key, Hash>;

}  // namespace credence
