// The constants of the hidden-factor model, each with its reason.
#pragma once

#include <cstddef>
#include <cstdint>

namespace credence::classes {

namespace tuning {

// The model

/// Hidden factors. Their spreads are learned, so one that the links do not need shrinks away.
inline constexpr std::size_t factors = 8;
/// The inverse-gamma prior on a factor's variance. It is vague, and lets an idle factor come close to 0.
inline constexpr double variance_shape = 0.5;
inline constexpr double variance_scale = 0.005;
/// The same scale for the variance of the factors' means. Any mean makes all classes overlap more, so it has
/// to be able to vanish.
inline constexpr double mean_variance_scale = 0.0005;
/// The same for the variance of the logarithms of the classes' scales: about a factor of 1.5 either way.
inline constexpr double scale_shape = 1;
inline constexpr double scale_scale = 0.1;
/// The log-normal prior on closeness, the count of the Beta by which a pair's true overlap lies around the
/// model's. Two deviations span 1 to 3,000: from a model that says little to one that is all but exact.
inline constexpr float usual_closeness = 55;
inline constexpr float closeness_deviation = 2;
/// Some pairs are exceptions, which keep only this closeness. Their share is learned, under a logit-normal
/// prior.
inline constexpr float stray_closeness = 2;
inline constexpr float usual_stray_share = 0.05F;
inline constexpr float stray_share_deviation = 1.5F;
/// The factors never put an overlap nearer to its bounds than this share of their gap, so that no link is
/// impossible.
inline constexpr float least_share = 1e-3F;
/// No count in the likelihood is above this, past which floats lose it. The closeness is far lower anyway.
inline constexpr float greatest_count = 2000;
/// The counts of answers lie between these: the spread of draws that are all 0 or 1 must not read as unknown,
/// and floats show no narrower spread.
inline constexpr double least_answer_count = 0.01;
inline constexpr double greatest_answer_count = 1e7;
/// Base rates keep this far from 0 and 1, where a threshold would be infinite.
inline constexpr float least_rate = 1e-6F;

// The sampler

/// Half a cache line for each number. Every chain pays for its own burn-in, so more would be slower to
/// settle.
inline constexpr std::size_t chains = 8;
/// Sweeps of a small set, a fifth of a second for 60 classes; and of a large one, whose many links leave
/// less to explore.
inline constexpr std::uint32_t most_sweeps = 960;
inline constexpr std::uint32_t fewest_sweeps = 160;
/// Between those, the sweeps times the links.
inline constexpr double link_sweeps = 2e7;
/// Draws that each chain keeps: enough to place the ends of a 90% interval within a point or two of mass.
inline constexpr std::uint32_t most_kept = 64;
/// Base rates, the closeness and the share of exceptions move slowly, and get one sweep in so many.
inline constexpr std::uint32_t slow_period = 4;
/// The acceptance rates that are best for Langevin and for random-walk proposals (Roberts and Rosenthal,
/// 2001).
inline constexpr float langevin_acceptance = 0.57F;
inline constexpr float walk_acceptance = 0.4F;
/// How fast the logarithm of a step follows its acceptance during burn-in.
inline constexpr float adaptation = 0.25F;
/// Links in one task: about 50 microseconds, below which sharing gains nothing.
inline constexpr std::size_t links_per_task = 1024;

// The mixture with PLN

/// PLN's account is this many times as doubtful as its premises. For surveys of a dozen, that gives about the
/// count that PLN reports; where the premises are exact, it is judged by its strengths alone.
inline constexpr double doubt_of_arguments = 3;
/// What the factors must save before they have any say, in nats: odds of 20 to 1 for PLN's simpler account.
inline constexpr double price_of_factors = 3;
/// The most that one link beyond a spanning tree can save on average, so a few premises never pay that price.
inline constexpr double greatest_saving = 1;
/// What each such link must save before it counts. It spares a large, crisp taxonomy a trial that it would
/// lose.
inline constexpr double least_saving = 0.01;
/// The factors decide alone once their saving is this many standard errors above the price.
inline constexpr double decisive_errors = 2;
/// Links that both accounts are scored on. More would not change a verdict that matters.
inline constexpr std::size_t scored_links = 4096;

}  // namespace tuning

/// The name that the vector code of the sampler knows the chains by.
inline constexpr std::size_t chain_count = tuning::chains;

}  // namespace credence::classes
