// The constants of the sampler of strengths, each with its reason.
#pragma once

#include <cstdint>

namespace credence::sampling::tuning {

// How long an atom is swept

/// With 16 chains, the fewest sweeps that meet `greatest_error` for a conclusion of usual doubt.
inline constexpr std::uint32_t first_round = 16;
/// Fewer give a ragged histogram.
inline constexpr std::uint32_t refined_sweeps = 128;
/// Sums of floats lose their accuracy over more sweeps.
inline constexpr std::uint32_t longest_round = 1U << 16U;
/// Loops start from their chained values, so little has to be discarded. More is, while the chains disagree.
inline constexpr std::uint32_t burn_in_sweeps = 8;
/// The same under a fixed number of sweeps is a quarter of them, up to this.
inline constexpr std::uint32_t longest_burn_in = 1000;

/// How far the sweeps go for one purpose. Work is in the units of `Schedule::cost`.
struct Allowance {
  std::uint32_t sweeps_at_any_cost;
  std::uint32_t sweeps;
  std::uint64_t work;
};
/// Some seconds, for the limits that a warning reports.
inline constexpr Allowance to_converge{256, 16384, 500'000'000};
/// A tenth of a second, for the finer ones.
inline constexpr Allowance to_refine{0, 1024, 8'000'000};

// When chains have converged

/// Gelman and Rubin's usual limit, and a stricter one.
inline constexpr double greatest_r_hat = 1.1;
inline constexpr double fine_r_hat = 1.02;
/// Standard errors of the strength that leave about two digits right, and a quarter of that.
inline constexpr double greatest_error = 0.01;
inline constexpr double fine_error = 0.0025;
/// Of the distance to 0 or 1, so that the spread of a rare event is seen too.
inline constexpr double fine_relative_error = 0.05;
/// Rounding alone moves a float by this much.
inline constexpr double least_error = 1e-6;
/// Chains whose means are this close agree, however still each one is.
inline constexpr double negligible_gap = 0.005;
/// A chain is stuck if its own variance is this share of that between the chains, or less.
inline constexpr double stuck_share = 1e-3;

// The fold

/// A chained strength stands unless the draws' mean is more than so many standard errors from it.
inline constexpr double noise_errors = 2;
/// Draws that are all 0 or 1 have the spread of a count of 0, which would read as unknown.
inline constexpr double least_count = 1e-3;
/// Plain dynamics set no cap, but chains that have collapsed to a point are still not a proof.
inline constexpr double greatest_plain_count = 1e9;
/// The two k of dual dynamics, as multiples of the base's own. One keeps most draws, and the other few.
inline constexpr double conservative = 0.1;
inline constexpr double adventurous = 100;

}  // namespace credence::sampling::tuning
