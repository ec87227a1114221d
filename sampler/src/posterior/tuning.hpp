// The tunables of inference under observations. A unit of work is one test on all chains: about a nanosecond.
#pragma once

#include <cstddef>
#include <cstdint>

namespace credence::posterior::tuning {

// Exact inference. An entry of a junction tree takes 8 bytes and a few nanoseconds.

/// A gigabyte and about a second.
inline constexpr double exact_entries = 1 << 27;
/// Where the user insists on exact answers.
inline constexpr double insistent_entries = 1 << 28;
/// Without observations, bit-parallel sampling is quick and safe, so the tree gets only some milliseconds.
inline constexpr double unobserved_entries = 1 << 21;
/// Diagrams can use certain rules that a tree cannot, but in a larger program trying them costs more than
/// sampling.
inline constexpr double largest_second_try = 1 << 18;
/// What narrow tables take for each event and literal.
inline constexpr double entries_per_item = 64;
inline constexpr double exact_entry_work = 4;
/// Of preparing exact inference, for each event and literal.
inline constexpr double lowering_work = 500;
/// Above this probability of the observations, plain doubles hold every posterior down to 1e-150.
inline constexpr double least_plain_likelihood = 1e-150;
/// Rounding alone moves an exact probability by up to this share of it.
inline constexpr double rounding = 1e-12;

// Doubt about the strengths.

/// The passes for probes together, and those for draws.
inline constexpr double redrawn_entries = 1 << 28;
/// Where strengths share probes, 64 give the width of an interval to a tenth, and 4 to a third.
inline constexpr double most_probes = 64;
inline constexpr double least_probes = 4;
/// Fewer than 128 draws show only a width.
inline constexpr std::uint32_t least_sweeps_of_histogram = 8;

// Reasons.

/// The search for a smallest conflict gets a few seconds, and in a large program enough calls for a few
/// members.
inline constexpr double conflict_work = 3e9;
inline constexpr double least_conflict_calls = 64;
/// Among more, it pays to look first for where the trouble lies.
inline constexpr std::size_t few_observations = 32;
/// For subsets of one size that might be a smaller conflict; and for more effects than were asked for.
inline constexpr double optional_work = 2e8;

/// Ranking the reasons of an answer finds its posterior again for each. All of those calls get a few seconds.
inline constexpr double reasons_work = 6e9;
/// Of one such call, for each event and literal, if it has to sample.
inline constexpr double resampling_work = 3000;

// The likelihood of strengths, which a fit evaluates some hundreds of times.

/// The tables of all its exact pieces together.
inline constexpr double fitted_entries = 1 << 22;
/// Each sampled gradient gets this part of the sweeps that an answer would, within these bounds. The first
/// quarter of them follows the change of the strengths, and is not counted.
inline constexpr std::uint64_t gradients_per_answer = 4;
inline constexpr std::uint64_t least_sweeps_of_gradient = 32;
inline constexpr std::uint64_t most_sweeps_of_gradient = 256;
/// Reading the slopes off the worlds costs more than a sweep, and neighbouring sweeps are much alike.
inline constexpr std::uint64_t sweeps_per_score = 4;

// Both samplers.

/// A second or two. A program so large that this buys fewer than `least_sweeps` gets those.
inline constexpr double sampling_work = 1.5e9;
inline constexpr std::uint64_t least_sweeps = 128;
/// A table's entry must be gathered, and a drawn value needs exponentials, so each costs as much as many
/// tests.
inline constexpr std::size_t factor_work = 12;
inline constexpr std::size_t value_work = 6;
/// A gate whose outcome is open needs a logarithm too.
inline constexpr std::size_t gate_work = 30;
/// Of a sweep or a batch of worlds, apart from its variables.
inline constexpr std::size_t batch_work = 200;
/// Loops come to rest in about so many passes over their members.
inline constexpr std::size_t loop_passes = 8;
/// Less is not worth handing to another thread.
inline constexpr std::size_t task_work = 50'000;
/// Each draw of the strengths is sampled in this many worlds, or in what the budget leaves but at least the
/// least.
inline constexpr std::uint64_t worlds_per_draw = 1024;
inline constexpr std::uint64_t least_worlds_per_draw = 32;
/// Of sixteen draws each. The draws together get about as much work as the strength did.
inline constexpr std::uint64_t least_rounds = 2;
inline constexpr std::uint64_t most_rounds = 32;

// Weighted worlds.

/// Weighting goes on if the budget would buy this effective sample, which gives a standard error of 0.005...
inline constexpr double large_sample = 10'000;
/// ...or if this share of its worlds is effective, which Gibbs sampling seldom beats.
inline constexpr double efficient_share = 0.1;
/// A smaller effective sample says little about its own error.
inline constexpr double credible_sample = 100;
/// The share of the budget that weighting has to show what it can do.
inline constexpr std::uint64_t pilot_fraction = 32;

/// The sums of so many batches are kept in floats, and pooled in doubles.
inline constexpr std::uint64_t batches_per_run = 256;
/// Where the user fixes the sweeps. A batch is far cheaper than a sweep of blocks, and worth less.
inline constexpr std::uint64_t batches_per_sweep = 16;

// Gibbs sampling.

/// Wider events become trees, so that an update costs the logarithm of their width. The gates in between slow
/// the chains down, so narrower ones stay whole.
inline constexpr std::uint32_t fan_in = 48;
/// A sweep may cost this much, and so much for each variable and test. It costs more only where many coins
/// feed one large loop, which each of their updates must evaluate again.
inline constexpr double sweep_work = 8e7;
inline constexpr double sweep_work_per_item = 200;
inline constexpr std::uint64_t longest_burn_in = 1024;
/// In burn-in no factor counts for less than e to this power, which falls from the first to the last.
inline constexpr float first_floor = -1;
inline constexpr float last_floor = -14;
/// All weights are raised to a power that rises from this to 1, so that chains are not frozen where they
/// start.
inline constexpr float first_inverse_temperature = 0.4F;
/// The search for the most probable world ends with the weights raised to this power.
inline constexpr float last_inverse_temperature = 30;
/// A factor ties its variables if its values differ by more than e to this power: twenty times.
inline constexpr double tying_range = 3;
/// Blocks get this many times the work of single updates, since they are what mixes a tied model.
inline constexpr double block_share = 16;
/// These keep the tables of a block in the cache.
inline constexpr std::size_t block_variables = 2048;
inline constexpr double block_message_entries = 256;
/// Of planning a block, for each variable; and of an entry of its tables, on all chains.
inline constexpr std::size_t bucket_work = 700;
inline constexpr std::size_t entry_work = 16;

}  // namespace credence::posterior::tuning
