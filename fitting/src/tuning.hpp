// The constants that steer the fitting of strengths and of sources, each with its reason.
#pragma once

#include <cstddef>
#include <cstdint>

namespace credence::fitting::tuning {

// The priors of strengths, in observations of each outcome.

/// Jeffreys' prior, which a few observations outweigh but do not bring to 0 or 1.
inline constexpr double open_prior = 0.5;
/// Of none of the alternatives. So they share all that there is, as in ProbLog, unless the data need a rest.
inline constexpr double prior_of_rest = 1e-6;
/// The rest starts with this share, from which it can grow or vanish.
inline constexpr double first_rest = 0.05;
/// A smaller one adds no doubt to the alternatives.
inline constexpr double negligible_rest = 1e-3;
/// Keeps each strength, and what it leaves, clear of the rounding that evaluators take for 0.
inline constexpr double greatest_logit = 24;
/// A fit holds a dense matrix over the strengths that observations tie together: at this size, 130 MB.
inline constexpr std::size_t most_tied_strengths = 4096;

// The exact climb.

/// It ends where no strength would move for a thousandth of an observation.
inline constexpr double level_slope = 1e-3;
/// Modes are compared from here, and only the best is climbed to its top.
inline constexpr double gentle_slope = 0.05;
/// Far more than a fit needs unless it lies on a ridge.
inline constexpr std::uint64_t most_iterations = 2000;
/// The memory of L-BFGS, within its usual range.
inline constexpr std::size_t remembered_steps = 12;
/// In log-odds. A longer step can land on a plateau, where no slope shows the way back.
inline constexpr double longest_step = 2;
/// Hidden facts give several modes. Climbs from random starts go on until the best has been reached twice.
inline constexpr int most_starts = 8;
/// A later mode must be this many nats higher, so that the user's start picks among those that are alike.
inline constexpr double clearly_higher = 0.5;
/// Of the differences that give the curvature. It balances their rounding against their bias.
inline constexpr double probing_step = 1e-7;
/// A ridge of the likelihood is curved, and the prior's pull across it looks like up to this many times the
/// prior's own information.
inline constexpr double ridge_information = 20;
/// In the test of identifiability, the data count as if there were this many times more of them.
inline constexpr double ample_data = 1e4;

// The sampled climb.

/// Each round costs a run of the chains for every sixteen strengths.
inline constexpr std::size_t most_sampled_strengths = 255;
/// The step of the approach. It can halve the precision in a round, which starts far too high.
inline constexpr double approach_rate = 0.7;
/// The approach and the averaging together. Each round runs all the chains.
inline constexpr std::uint64_t most_rounds = 80;
/// Rounds at the mode are averaged until their error is this share of a standard deviation...
inline constexpr double fine_error = 0.25;
inline constexpr std::size_t least_averaged_rounds = 8;
inline constexpr std::size_t most_averaged_rounds = 32;
/// ...and with more than this share, the fit has not converged.
inline constexpr double coarse_error = 0.6;

/// Rules may give strengths that follow from the fitted ones. Those are grounded again until they move less.
inline constexpr double settled_strength = 1e-3;
inline constexpr int most_groundings = 12;

// Sources.

/// Before any vote, sources are taken to be right more often than not. Without gold, nothing else tells the
/// truth from its opposite.
inline constexpr double first_reliability = 0.7;
inline constexpr double first_count = 2;
/// For the start of a fit. It takes three gold labels to turn the truth against the majority, since one may
/// be hard.
inline constexpr double count_against_gold = 6;
/// The count of a prior that is fitted lies from `first_count` to this, which is as good as no limit.
inline constexpr double greatest_concentration = 1e6;
/// That of the sources' common prior is at most so much for each of them, since a few may be alike by chance.
inline constexpr double concentration_per_source = 2;
/// Those counts are fitted anew in the rounds 1, 2, 4 and so on, up to this one.
inline constexpr std::uint64_t last_concentration_round = 64;
/// A source with fewer votes than this for each cell could hardly move a table, and gets none.
inline constexpr double least_votes_per_cell = 0.25;
/// The rounds end when no item's probabilities move by more.
inline constexpr double settled_probability = 1e-4;
/// Of a list, the facts that nobody states may be up to so many times those that somebody does.
inline constexpr double most_unseen = 1e4;
/// The doubts of so many of the busiest sources are found jointly. Among more, each pair shares few items.
inline constexpr std::size_t most_joint_sources = 512;
/// A vote on which the others say nothing is worth no observation, and one beside gold is worth 1. With less
/// than this on average, they do not tell the source's errors from their own.
inline constexpr double least_count_per_vote = 0.02;

/// Dependence is fitted on about so many pairs of votes, and kept if it gains more nats than chance would.
inline constexpr double pairs_for_dependence = 1e6;
inline constexpr double price_of_dependence = 2;

/// In nanoseconds. Less is not worth handing to another thread.
inline constexpr double task_work = 2e5;

}  // namespace credence::fitting::tuning
