// Weighs the rows in which one source speaks of one atom more than once.
//
// A space counts equal statements of one source once. But rows that differ in any cell, such as a date, are
// separate observations, and even an exact repeat has its say in the strength. So such rows are given values
// that hold their weight: 22 wins and 5 losses become two statements, with 22 and 5 times the count of a row.
// Those are plain statements, which every format can hold.
#pragma once

#include <cstdint>
#include <span>

#include "credence/io/batch.hpp"

namespace credence {

/// The batch of some rows, with what its atoms and citations are in the space.
struct InternedRows {
  Batch& batch;
  std::span<const AtomId> atoms;      ///< by `Batch::Ref`
  std::span<const SourceId> sources;  ///< by citation
};

/// Changes no row whose atom, source and value no other row shares, and so none of an export.
void pool_repeated_rows(std::span<const InternedRows> table);

}  // namespace credence
