// How atoms and their indexes lie in memory. It is a header so that the accessors of AtomSpace can be
// inline; nothing else should name these types.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "credence/atomspace/column.hpp"
#include "credence/atomspace/ids.hpp"

namespace credence::layout {

struct Record {
  // The low two bits of `flags` hold the arity of a link whose children are inline.
  static constexpr std::uint8_t inline_arity = 3;
  static constexpr std::uint8_t pooled = 3;  ///< as an arity: the children lie in the pool
  static constexpr std::uint8_t node = 1U << 2U;
  static constexpr std::uint8_t variables = 1U << 3U;
  static constexpr std::uint8_t evidence = 1U << 4U;
  static constexpr std::uint8_t stated = 1U << 5U;
  /// Shifted left by a tier: the link was put in the incoming lists of that tier.
  static constexpr std::uint8_t listed = 1U << 6U;

  std::uint64_t hash;
  union {
    std::array<AtomId, 2> pair;
    const std::uint32_t* pool;  ///< a length, followed by that many children or bytes of a name
  };
  std::atomic<std::uint32_t> first_statement;
  std::atomic<Type> type;  ///< written last, so that a scan over ids sees whole records
  std::atomic<std::uint8_t> flags;
  std::uint8_t height;

  [[nodiscard]] bool has(std::uint8_t flag) const {
    return (flags.load(std::memory_order_acquire) & flag) != 0;
  }

  [[nodiscard, gnu::always_inline]] std::span<const AtomId> children() const {
    const std::size_t arity = flags.load(std::memory_order_relaxed) & inline_arity;
    if (arity != pooled) return {pair.data(), arity};
    return {reinterpret_cast<const AtomId*>(pool + 1), *pool};
  }
};
static_assert(sizeof(Record) == 24);

/// An atom's part in the incoming lists of one tier, by side. The lists run through the links themselves:
/// an entry is a link's id, or `wide_entry` plus the index of a WideEntry for a third or later child.
struct Incoming {
  std::array<std::atomic<std::uint32_t>, 2> head;
  std::array<std::uint32_t, 2> next;
};

inline constexpr std::uint32_t wide_entry = 1U << 31U;

struct WideEntry {
  AtomId link;
  std::uint32_t next;
};

/// Unused positions in a column. Blocks grow, so that small jobs waste little and large ones seldom share.
struct Block {
  std::uint32_t next = 0;
  std::uint32_t end = 0;
  std::uint32_t size = 0;
};

struct TypeList {
  std::atomic<AtomId> head;
  std::atomic<std::uint32_t> size;
};

/// All that one thread needs to add atoms without touching a shared counter. One Inserter holds it at a time.
struct alignas(64) Writer {
  std::atomic<bool> busy = true;
  Writer* older = nullptr;
  Block ids;
  Block wide_entries;
  Block statements;
  std::span<std::uint32_t> pool;
  std::size_t pool_words = 0;  ///< the size of the chunk that `pool` is the rest of
  std::atomic<std::uint64_t> statements_added = 0;
  Column<TypeList> types;
};

}  // namespace credence::layout
