// The conclusions that an export holds: a truth value for each atom, and histograms for those that were
// sampled.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "credence/atomspace/column.hpp"
#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "store/arena.hpp"

namespace credence {

/// Any threads may call any members at once.
class Beliefs {
 public:
  [[nodiscard]] std::optional<TruthValue> value(AtomId atom) const;
  bool histograms(AtomId atom, Histogram& primary, Histogram& instantaneous) const;
  /// With empty histograms it drops the stored ones.
  void set(AtomId atom, TruthValue value, std::span<const float> primary,
           std::span<const float> instantaneous);
  /// Revises a stored value; without one it does nothing.
  void revise_with(AtomId atom, TruthValue evidence);
  void clear(AtomId atom);

 private:
  /// A sequence lock: readers of the value write nothing, and try again if `state` has moved.
  struct Cell {
    std::atomic<std::uint32_t> state;
    std::uint32_t bin_count;  ///< of each stored histogram
    std::atomic<double> strength;
    std::atomic<double> count;
  };
  class Writing;

  Column<Cell> cells_;
  Column<std::span<float>> bins_{Fill::Sparse};
  Arena<float> arena_;
};

}  // namespace credence
