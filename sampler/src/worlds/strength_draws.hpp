// Draws of strengths, and of the circuits that read them, on sixteen chains at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/exact/circuit.hpp"
#include "kernel.hpp"

namespace credence::worlds {

using sampling::Draws;

/// A float is precise only near 0. So where the stated probability is above a half, its draws are kept as
/// their complements.
[[nodiscard]] constexpr bool is_kept_as_complement(double probability) { return probability > 0.5; }

/// The strengths that a part draws, in the order in which they were first needed.
class DrawnStrengths {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Entry {
    std::uint64_t key;
    float mean;  ///< as it is kept
    float count;
    std::uint32_t first_edge;
    std::uint32_t edge_count;  ///< 0 unless a histogram stands for the Beta
  };

  explicit DrawnStrengths(const ground::Program& program)
      : program_(program), places_(program.strengths.size(), none) {}

  /// The place of the strength's draws, or `none` if it does not vary.
  std::uint32_t add(ground::StrengthId id);

  /// `none` unless it was added.
  [[nodiscard]] std::uint32_t place_of(ground::StrengthId id) const { return places_[index_of(id)]; }
  [[nodiscard]] std::span<const Entry> all() const { return sources_; }
  /// The running sums of a histogram.
  [[nodiscard]] std::span<const float> edges_of(const Entry& source) const {
    return std::span(edges_).subspan(source.first_edge, source.edge_count);
  }

 private:
  const ground::Program& program_;
  std::vector<std::uint32_t> places_;
  std::vector<Entry> sources_;
  std::vector<float> edges_;
};

/// A draw depends only on the sweep and the strength's key, so parts that share a strength draw the same.
void draw_strengths(const DrawnStrengths& sources, std::uint64_t sweep_key, Draws* draws);

/// A gate over slots of draws. An input is twice its slot, plus 1 for the complement.
struct Operation {
  std::array<std::uint32_t, 3> inputs;
  exact::Gate::Kind kind;
  bool is_complement;  ///< whether the output is kept as its complement
};

/// Writes the output of each operation to the next slot, from `first` on.
void run_operations(std::span<const Operation> operations, Draws* slots, std::size_t first);

/// What a tally needs of one sweep's distances from a centre.
struct DrawStatistics {
  double sum = 0;
  double squares = 0;
  double fourths = 0;
  std::uint32_t below = 0;  ///< a bit for each chain whose distance is below the low bar
  std::uint32_t above = 0;
  std::array<std::int32_t, chain_count> bins;
};

[[nodiscard]] DrawStatistics describe_draws(const Draws& distances, float centre, std::uint32_t bins,
                                            Interval bars);

}  // namespace credence::worlds
