// How far a set of chains can be trusted: split R-hat and the Monte Carlo error, from running sums.
#pragma once

#include <cstdint>
#include <optional>

#include "credence/sampler/sampler.hpp"
#include "kernel.hpp"

namespace credence::sampling {

/// Sums over conditional means.
struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(const Moments& other, double weight = 1) {
    count += weight * other.count;
    sum += weight * other.sum;
    squares += weight * other.squares;
  }
  [[nodiscard]] double mean() const { return sum / count; }
};

/// A number of pieces of chain.
struct Pieces {
  Moments moments;
  double count = 0;
  double explained = 0;  ///< what `moments.squares` would be if each piece stayed at its mean

  Pieces() = default;
  /// One piece of each chain, `sweeps` long.
  Pieces(const Draws& chain_distances, Deviation deviation, std::uint32_t sweeps);
  void add(const Pieces& other);
};

struct Diagnosis {
  double r_hat = 1;  ///< 1 where the chains cannot be shown to disagree
  double error = 0;  ///< the standard error of the mean

  /// Whether the chains are too far apart for their draws to be trusted.
  [[nodiscard]] bool disagrees() const;
  /// What is wrong, if anything.
  [[nodiscard]] std::optional<Unsettled::State> fault() const;
  /// Whether more sweeps would gain nothing that a user would notice.
  [[nodiscard]] bool is_fine(double mean) const;
};

/// `halves` are the two halves of each chain's latest sweeps; the mean is over `draws`, which include them.
/// Unless the atom `lags`, its draws are independent by construction.
[[nodiscard]] Diagnosis diagnose(const Pieces& halves, double draws, bool lags);

}  // namespace credence::sampling
