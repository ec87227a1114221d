// The hash of an atom, from its type's name and its own name or its children's hashes.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

#include "credence/atomspace/hash.hpp"

namespace credence {

[[nodiscard]] inline std::uint64_t text_hash(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

[[nodiscard]] inline std::uint64_t node_hash(std::uint64_t type_hash, std::string_view name) {
  return mix_hash(~type_hash, text_hash(name));
}

/// `children` are in their stored order.
template <class Children, class HashOf>
[[nodiscard]] std::uint64_t link_hash(std::uint64_t type_hash, const Children& children,
                                      const HashOf& hash_of) {
  std::uint64_t hash = type_hash;
  for (const auto child : children) hash = mix_hash(hash, hash_of(child));
  return hash;
}

}  // namespace credence
