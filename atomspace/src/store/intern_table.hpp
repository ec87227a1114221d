// The index from content hash to atom, which makes equal atoms one.
//
// It is open addressing in shards. A look-up writes nothing, and an insertion writes only its slot: it books
// the slot, makes the atom, and fills the slot in. A crowded shard is closed to bookings until one thread has
// copied it to a larger table.
// Shards fill at the same pace, so the tables of one size lie side by side in one allocation, a generation,
// which can use huge pages. An outgrown generation stays readable for threads that are still in it.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "store/spin_lock.hpp"

namespace credence {

class InternTable {
  /// The top half of the hash, which also gives the slot's home, above the atom's id or a mark.
  using Slot = std::atomic<std::uint64_t>;

 public:
  /// A slot that is kept for a new atom. Its holder must not wait for the table, which may be waiting for it.
  class Booking {
   public:
    Booking() = default;
    Booking(const Booking&) = delete;
    Booking& operator=(const Booking&) = delete;
    ~Booking() {
      if (*this) close(given_up);
    }

    explicit operator bool() const { return slot_ != nullptr; }
    void fill(AtomId atom) { close(index_of(atom)); }

   private:
    friend class InternTable;
    void close(std::uint64_t content) {
      std::exchange(slot_, nullptr)->store(fragment_ | content, std::memory_order_release);
    }

    Slot* slot_ = nullptr;
    std::uint64_t fragment_ = 0;
  };

  class FirstFill;

  InternTable();
  InternTable(const InternTable&) = delete;
  InternTable& operator=(const InternTable&) = delete;
  ~InternTable();

  /// The atom with this hash for which `matches` holds, or `none`.
  template <class Matches>
  [[nodiscard]] AtomId find(std::uint64_t hash, const Matches& matches) const {
    for (;;) {
      const unsigned generation = generation_of(shard_of(hash));
      const Slot* slots = table(generation, shard_of(hash));
      for (std::size_t step = 0; step < slot_count(generation); ++step) {
        const std::uint64_t entry = slots[place(generation, hash, step)].load(std::memory_order_acquire);
        if (entry == 0) break;
        if (agree(entry, hash) && holds_atom(entry) && matches(atom_in(entry))) return atom_in(entry);
      }
      if (generation == generation_of(shard_of(hash))) return AtomId::none;
    }
  }

  /// As `find`, but for a missing atom it makes the booking. It never waits: where the atom may be in the
  /// making, or its shard must grow, it gives neither.
  template <class Matches>
  [[gnu::always_inline]] AtomId find_or_book(std::uint64_t hash, const Matches& matches, Booking& booking) {
    const std::size_t shard = shard_of(hash);
    const std::uint8_t state = states_[shard].load(std::memory_order_acquire);
    if ((state & closed) != 0) return AtomId::none;
    Slot* slots = table(state, shard);
    for (std::size_t step = 0; step < slot_count(state); ++step) {
      const std::size_t at = place(state, hash, step);
      std::uint64_t entry = slots[at].load(std::memory_order_acquire);
      if (entry == 0 && slots[at].compare_exchange_strong(entry, (hash & fragment_mask) | booked)) {
        booking.slot_ = slots + at;
        booking.fragment_ = hash & fragment_mask;
        // Either this sees that the shard has closed, or the thread that copies it sees the booking.
        if (states_[shard].load() != state) {
          booking.close(given_up);
        } else if (is_sampled(state, at)) [[unlikely]] {
          count_sample(shard, state);
        }
        return AtomId::none;
      }
      if (!agree(entry, hash)) continue;
      if (is_booked(entry)) return AtomId::none;
      if (holds_atom(entry) && matches(atom_in(entry))) return atom_in(entry);
    }
    close_shard(shard, state);
    return AtomId::none;
  }

  /// As `find`, but a missing atom is made by `create`, before any other thread can find it.
  template <class Matches, class Create>
  AtomId find_or_add(std::uint64_t hash, const Matches& matches, const Create& create) {
    AtomId atom = AtomId::none;
    spin_until([&] {
      Booking booking;
      atom = find_or_book(hash, matches, booking);
      if (booking) booking.fill(atom = create());
      if (atom == AtomId::none) grow_if_closed(shard_of(hash));
      return atom != AtomId::none;
    });
    return atom;
  }

  [[gnu::always_inline]] void prefetch(std::uint64_t hash) const { prefetch_to_read(home_slot(hash)); }
  /// For an atom that is probably new.
  [[gnu::always_inline]] void prefetch_for_adding(std::uint64_t hash) const {
    prefetch_to_write(home_slot(hash));
  }

  void reserve(std::size_t atoms);

 private:
  static constexpr std::uint64_t fragment_mask = ~std::uint64_t{0} << 32U;
  // The marks that a slot may hold in place of an id.
  static constexpr std::uint32_t booked = limits::atoms + 1;
  static constexpr std::uint32_t given_up = limits::atoms + 2;

  static constexpr std::size_t shard_count = 256;
  static constexpr unsigned first_bits = 3;
  static constexpr std::size_t generation_count = 32 - first_bits;
  /// In the state of a shard, beside its generation.
  static constexpr std::uint8_t closed = 0x80;
  /// Counting every atom would make all threads write the same lines. So only this many slots of a shard
  /// are sampled, which tells how full it is to within a few percent.
  static constexpr std::size_t most_samples = 512;

  struct alignas(64) Shard {
    std::atomic<std::uint32_t> full_samples = 0;
    SpinLock growing;
  };

  static AtomId atom_in(std::uint64_t entry) { return static_cast<AtomId>(entry); }
  static bool holds_atom(std::uint64_t entry) { return static_cast<std::uint32_t>(entry) < booked; }
  static bool is_booked(std::uint64_t entry) { return static_cast<std::uint32_t>(entry) == booked; }
  static bool agree(std::uint64_t entry, std::uint64_t hash) { return ((entry ^ hash) & fragment_mask) == 0; }

  static std::size_t shard_of(std::uint64_t hash) { return hash % shard_count; }
  static std::size_t slot_count(unsigned generation) { return std::size_t{1} << (first_bits + generation); }
  static unsigned generation_for(std::size_t atoms);
  static std::size_t bytes_of(unsigned generation) {
    return shard_count * slot_count(generation) * sizeof(Slot);
  }
  /// The slot that lies `step` after the home of a hash.
  static std::size_t place(unsigned generation, std::uint64_t hash, std::size_t step) {
    return ((hash >> (64 - first_bits - generation)) + step) & (slot_count(generation) - 1);
  }
  static bool is_sampled(unsigned generation, std::size_t slot) {
    return (slot & ((slot_count(generation) - 1) / most_samples)) == 0;
  }

  [[nodiscard]] unsigned generation_of(std::size_t shard) const {
    return states_[shard].load(std::memory_order_acquire) & (closed - 1U);
  }
  [[nodiscard]] Slot* table(unsigned generation, std::size_t shard) const {
    return generations_[generation] + shard * slot_count(generation);
  }
  [[nodiscard]] const Slot* home_slot(std::uint64_t hash) const {
    const unsigned generation = generation_of(shard_of(hash));
    return table(generation, shard_of(hash)) + place(generation, hash, 0);
  }

  void count_sample(std::size_t shard, std::uint8_t generation);
  /// Does nothing unless the shard is open, and still in that generation.
  void close_shard(std::size_t shard, std::uint8_t generation);
  void grow_if_closed(std::size_t shard);
  /// The shard is closed, and the caller holds its lock.
  void grow(std::size_t shard, unsigned generation);

  std::array<std::atomic<std::uint8_t>, shard_count> states_{};
  std::array<Slot*, generation_count> generations_{};
  std::array<Shard, shard_count> shards_{};
  std::mutex growth_;
  std::array<std::size_t, generation_count> shards_past_{};
};

}  // namespace credence
