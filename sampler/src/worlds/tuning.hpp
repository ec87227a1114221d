// The tunables of the sampling of worlds. Work is counted, in units of about a nanosecond.
#pragma once

#include <cstddef>
#include <cstdint>

namespace credence::worlds::tuning {

// What each thing costs in one sweep or batch.
inline constexpr double work_of_gate = 4;
inline constexpr double work_of_strength = 50;
inline constexpr double work_of_question = 50;
inline constexpr double work_of_derivation = 50;

/// A part of n derivations gets this many batches of worlds, divided by √n. So 10,000 get a standard error of
/// 0.002, which keeps the worst of thousands of answers within 0.01, and 50 get one of 0.0005.
inline constexpr double batches_of_one_derivation = 12'800;
/// What one part may spend on more than the least.
inline constexpr double work_of_worlds = 2e8;
/// 3,072 worlds keep every standard error below 0.01, and two or three threads can share them evenly.
inline constexpr std::uint32_t least_batches = 6;
/// The batches of a part are spread over this many sweeps at least, since each sweep has its own strengths...
inline constexpr std::uint32_t least_sweeps_of_worlds = 32;
/// ...but a draw of the strengths gains little from more than 512 worlds.
inline constexpr std::uint32_t most_batches_per_sweep = 16;
/// The draws of a sampled answer are shown only if their worlds' noise is at most this share of their
/// variance, which makes them a tenth too wide.
inline constexpr double greatest_share_of_noise = 0.2;

/// The draws of exact answers: 256 give a rough histogram, and 16,384 the ends of an interval to about 0.003.
inline constexpr std::uint32_t least_sweeps = 16;
inline constexpr std::uint32_t most_sweeps = 1024;
/// The ends of an interval need a tenth of the draws to be kept, so later sweeps are left out of it.
inline constexpr std::uint32_t most_sweeps_of_interval = 8192;
/// What one part may spend on more than the least.
inline constexpr double work_of_draws = 2e7;
/// So many parts of one size are refined as if each were alone. Any more share the work of that many.
inline constexpr double undisturbed_parts = 16;

/// The draws lower a first-order count only by what exceeds so many of their standard errors.
inline constexpr double significant_errors = 3;
/// Floats cannot show a smaller probability, or a smaller spread in proportion to it.
inline constexpr double least_drawn_chance = 1e-15;
inline constexpr double least_drawn_spread = 1e-5;

/// A slice of so many events has its plan and its worlds in the cache, and the copies of facts cost it
/// little.
inline constexpr std::size_t events_per_slice = 16'384;
/// Handing less to another thread gains nothing, and a look at the clock after so much costs nothing.
inline constexpr double work_of_task = 2e6;
/// Threads that would take more than this together stay idle.
inline constexpr std::size_t most_bytes_of_threads = std::size_t{1} << 30U;
/// After a stop, parts of so many events in all still get their closed forms and best proofs.
inline constexpr std::size_t events_after_stop = 500'000;

/// `influences` tries this many strengths beyond twice what was asked for, since its first ranking is rough.
inline constexpr std::size_t spare_influences = 16;
/// What it may spend on all of them, beyond the least worlds for those that were asked for.
inline constexpr double work_of_influences = 1e9;

/// The relative error of a long sum of doubles.
inline constexpr double rounding = 1e-11;

inline constexpr std::size_t most_named_unsettled = 5;

}  // namespace credence::worlds::tuning
