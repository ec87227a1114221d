// Lays a large batch out as the first atoms of an empty space, which is how a stored base opens.
#pragma once

#include <vector>

#include "load/batch_interner.hpp"
#include "store/first_fill.hpp"

namespace credence {

/// Where all hashes differ, all atoms do, so none is looked up and each one's id is its position. No other
/// thread can see them until the end, so each index is built in plain writes, side by side with the others.
class BatchInterner::BulkLoader {
 public:
  explicit BulkLoader(BatchInterner& interner)
      : interner_(interner), space_(interner.space_), batch_(interner.batch_) {}

  /// Returns false, with the space as it was, unless that is empty and the batch repeats no hash.
  [[nodiscard]] bool run();

 private:
  /// The atoms of one type within a stretch of the batch, as a piece of that type's list.
  struct Chain {
    AtomId head = AtomId::none;
    AtomId tail = AtomId::none;
    std::uint32_t size = 0;
  };

  [[nodiscard]] static AtomId atom_at(std::size_t ref) { return static_cast<AtomId>(ref + 1); }
  /// Writes all that no reader can reach yet. Returns false if a hash is repeated.
  [[nodiscard]] bool build(InternTable::FirstFill& table);
  void erase();
  /// Returns the chains, by the batch's types.
  [[nodiscard]] std::vector<Chain> write_records(std::size_t begin, std::size_t end);
  /// Returns the links of three members or more, which it leaves out.
  [[nodiscard]] std::vector<AtomId> list_narrow_links();
  void list_wide_links(std::span<const AtomId> links);
  void join_type_lists(std::span<const Chain> chains);

  BatchInterner& interner_;
  AtomSpace& space_;
  Batch& batch_;
  std::vector<std::vector<Chain>> chains_;  ///< by stretch
};

}  // namespace credence
