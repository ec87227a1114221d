// The rows of one relation, as a flat array of ids, with hash indexes that are built when a join first needs
// them.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "credence/atomspace/ids.hpp"

namespace credence::grounding {

/// What a column or a register holds: an atom, or in an event column an event.
using Word = AtomId;
using Columns = std::vector<std::uint32_t>;

class KeyHash {
 public:
  void add(Word word) {
    state_ = (state_ + static_cast<std::uint32_t>(word) + 1) * 0x9e3779b97f4a7c15U;
    state_ ^= state_ >> 29U;
  }
  [[nodiscard]] std::uint32_t value() const {
    return static_cast<std::uint32_t>((state_ * 0xbf58476d1ce4e5b9U) >> 32U);
  }

 private:
  std::uint64_t state_ = 0;
};

class Table;

/// Groups copies of the rows by the hash of some columns, so that a look-up reads one run of memory. Rows
/// whose keys only share a hash share a group, so a reader compares the columns too.
class Index {
 public:
  explicit Index(Columns columns) : columns_(std::move(columns)) {}

  /// The rows in rising order, each as its number and then its words.
  [[nodiscard]] std::span<const Word> group(std::uint32_t hash) const {
    const Slot& slot = slots_[place_of(hash)];
    return {entries_.data() + std::size_t{slot.first} * stride_, std::size_t{slot.size} * stride_};
  }

  /// Takes in the rows that are new.
  void update(const Table& table);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t wanted = 0;  ///< the size once the update is done; 0 in an empty slot
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    std::uint32_t first = 0;
  };

  [[nodiscard]] std::size_t place_of(std::uint32_t hash) const {
    std::size_t place = hash & (slots_.size() - 1);
    while (slots_[place].wanted != 0 && slots_[place].hash != hash) place = (place + 1) & (slots_.size() - 1);
    return place;
  }
  void make_room(Slot& slot);

  Columns columns_;
  std::vector<Slot> slots_{8};
  std::vector<Word> entries_;
  std::size_t stride_ = 1;
  std::size_t groups_ = 0;
  std::size_t rows_ = 0;
};

/// Rows are only added, so a range of their numbers says which are new. Any threads may read while none adds.
class Table {
 public:
  static constexpr std::uint32_t no_row = ~std::uint32_t{0};

  /// With `has_events`, a last column that is no part of the key holds each row's event.
  Table(std::size_t arity, bool has_events) : arity_(arity), width_(arity + (has_events ? 1 : 0)) {}
  /// Takes rows that are known to differ. Nothing may be added to it, and it cannot `find`.
  Table(std::size_t arity, std::vector<Word> rows_with_events);

  [[nodiscard]] std::size_t arity() const { return arity_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool has_events() const { return width_ > arity_; }
  [[nodiscard]] bool can_find() const { return !slots_.empty(); }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const Word* row(std::size_t number) const { return words_.data() + number * width_; }

  [[nodiscard]] std::uint32_t hash_of(const Word* key) const {
    KeyHash hash;
    for (std::size_t column = 0; column < arity_; ++column) hash.add(key[column]);
    return hash.value();
  }
  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }
  [[nodiscard]] std::uint32_t find(const Word* key, std::uint32_t hash) const {
    return slots_[place_of(key, hash)].row;
  }
  [[nodiscard]] std::uint32_t find(const Word* key) const { return find(key, hash_of(key)); }

  /// The key must be new, and lie outside the table.
  void add(const Word* key, std::uint32_t hash, Word event);

  /// Up to date, and valid for the life of the table. Any threads may call it at once.
  [[nodiscard]] const Index& index(const Columns& columns) const;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t row = no_row;
  };

  [[nodiscard]] std::size_t place_of(const Word* key, std::uint32_t hash) const {
    for (std::size_t place = hash & (slots_.size() - 1);; place = (place + 1) & (slots_.size() - 1)) {
      const Slot slot = slots_[place];
      if (slot.row == no_row || (slot.hash == hash && has_key(row(slot.row), key))) return place;
    }
  }
  [[nodiscard]] bool has_key(const Word* words, const Word* key) const {
    for (std::size_t column = 0; column < arity_; ++column) {
      if (words[column] != key[column]) return false;
    }
    return true;
  }

  std::size_t arity_;
  std::size_t width_;
  std::uint32_t size_ = 0;
  std::vector<Word> words_;
  std::vector<Slot> slots_{4};
  mutable std::mutex indexes_mutex_;
  mutable std::map<Columns, Index> indexes_;
};

}  // namespace credence::grounding
