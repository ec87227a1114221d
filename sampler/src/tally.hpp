// The fold: how one atom's draws become a strength and a count.
#pragma once

#include <cstdint>

#include "credence/atomspace/truth_value.hpp"
#include "diagnostics.hpp"

namespace credence::sampling {

/// What is known of one step's conditional means. It starts as all-zero bytes.
struct Tally {
  Pieces round;    ///< the halves of the chains that are to be judged next
  Moments window;  ///< since the last fold
  double cut_draws;
  Diagnosis diagnosis;
};

/// The weighted average of the windows that have been folded. It starts as all-zero bytes.
struct Folded {
  Moments moments;  ///< as of one draw
  double weight;    ///< that of all the windows together
  double draws;

  /// Takes a window in, and gives its share of the new average.
  double add(const Moments& window, const SampleSettings& settings);
};

/// The mean and the mean square of a distribution on [0, 1].
struct Spread {
  double mean = 0;
  double square = 0;

  [[nodiscard]] static Spread of(TruthValue value);
  /// That of draws from Betas of one `count` around the conditional `means`, found without the draws' noise.
  [[nodiscard]] static Spread around(const Moments& means, double count);

  /// This distribution, with the given share of `other`.
  [[nodiscard]] Spread mixed_with(Spread other, double share) const;
  /// The count of the Beta that is as wide, but at most `cap` and never unknown.
  [[nodiscard]] double count(double cap) const;
};

/// The chained strength, unless the draws show that the mean lies elsewhere. So a formula's exact value
/// survives sampling, and so does a probability too small for any draw to have met.
[[nodiscard]] double settle_strength(double chained, double sampled, double error, double draws);

/// The count at which revision settles, if the kept part loses the share `decay` of its count in each sweep
/// and the new part brings `count`.
[[nodiscard]] double decayed_count(double count, double k, double decay);

}  // namespace credence::sampling
