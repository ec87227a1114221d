// An atom that is about to be interned, with all that its record will hold.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// The children of a Stated candidate must be Stated already. Interning reads none of their records.
struct AtomSpace::Inserter::Candidate {
  /// The most that one call interns: enough to wait for many cache lines at once, and few enough to keep
  /// them.
  static constexpr std::size_t group_size = 96;

  std::uint64_t hash;
  const void* content;  ///< the name, or the children in their stored order
  std::uint32_t size;
  Type type;
  std::uint16_t height;  ///< 0 for a node
  bool variables;
  Tier tier;

  [[nodiscard]] bool is_node() const { return height == 0; }
  [[nodiscard]] std::string_view name() const { return {static_cast<const char*>(content), size}; }
  [[nodiscard]] std::span<const AtomId> children() const {
    return {static_cast<const AtomId*>(content), size};
  }
};

}  // namespace credence
