// Every number that steers the learning of rules, with its reason. Work is in the units of Walker::work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "credence/theory/theory.hpp"

namespace credence::theory::tuning {

// Likeness

/// How many entities a step of likeness leads to. Each more slows every analogy, and the nearest say most.
inline constexpr std::size_t most_alike = 16;
/// The traits of an entity count from the rarest on, until they have this many holders together. That bounds
/// the time for each entity, and leaves out those that say least.
inline constexpr std::size_t most_holders = 4096;

// Which relations are classifiers

/// A question about one value takes a walk from every value.
inline constexpr std::size_t most_values = 256;
/// With fewer, the values are things that subjects are linked to, and no classes of them.
inline constexpr std::size_t least_facts_per_value = 3;
/// Shares of the facts. A few mistakes do not unmake a function, but a classifier cannot give a new value.
inline constexpr double most_second_values = 0.02;
inline constexpr double most_new_values = 0.05;
/// With more predicates of one argument than this, one theory for all of them is quicker, and lets them pool.
inline constexpr std::size_t most_separate_predicates = 64;
/// The kinds of fact by which a subject is recognised. Rarer ones add few subjects, and lengthen the file.
inline constexpr std::size_t most_roles = 16;
/// A relation is clearly a function if chance would give so many subjects two values. That none has then has
/// a chance of 5%.
inline constexpr double clashes_of_no_function = 3;

// The work

/// At an effort of 1, about two minutes of one core. A small base runs out of facts to try long before.
inline constexpr double whole_allowance = 4e10;
/// A relation's share grows more slowly than its facts, since a sample serves a large one.
inline constexpr double growth_of_work = 0.75;
/// This part goes to all alike, so that no relation starves beside a huge one.
inline constexpr double even_part = 0.1;

struct Round {
  double share;         ///< of the relation's allowance
  std::size_t longest;  ///< of the paths that are proposed for it
  bool is_loose = false;
};
/// Simple bodies come first, so that a longer one is kept only for what it adds to them.
inline constexpr std::array<Round, 6> rounds{
    {{0.02, 0}, {0.05, 2}, {0.04, 2}, {0.13, 3}, {0.18, longest_path, true}, {0.13, longest_path}}};
/// Analogies come after the short paths, which say more of why a fact holds.
inline constexpr std::size_t first_round_of_analogies = 2;
/// The last sample fixes the weights that users get, so it is the largest.
inline constexpr double deciding_share = 0.4;
/// The census serves only to fit a few numbers.
inline constexpr double census_share = 0.05;
/// For the last sample after a stop, so that a run ends within a second.
inline constexpr double last_allowance = 1e7;

// A sample

/// The answer and its negatives fill a few vector registers. More negatives would add little precision.
inline constexpr int candidate_count = 32;
/// The log-odds of a pair before any clause or bias: most pairs are no facts, so a clause has room to raise
/// them.
inline constexpr float first_log_odds = -8;
/// These bound its memory, and the time to fit it.
inline constexpr std::size_t most_examples = 20'000;
inline constexpr std::size_t most_measures = 500'000;
/// A round of exploring only has to show which bodies are worth the last sample. So it tries its share of
/// those examples, but never fewer than this, which is all that a small relation has.
inline constexpr std::size_t fewest_examples = 4000;
/// A body whose mean walk costs more would slow every question, and is given up.
inline constexpr std::uint64_t slowest_walk = 60'000;
/// Measured costs: for each entity of a sample, each measure that is kept and fitted, and each possible
/// negative.
inline constexpr std::uint64_t work_to_set_up = 12;
inline constexpr std::uint64_t work_per_measure = 1500;
inline constexpr std::uint64_t work_per_pooled = 5;
/// How many questions are put at once. It must not depend on the threads, or the sample would.
inline constexpr std::size_t largest_wave = 32;
/// Facts with a common end that are hidden together share a walk. With at most one in so many of them hidden,
/// the graph still looks much as it did.
inline constexpr std::size_t hiding_turns = 16;
/// The most facts that are hidden together. They share their negatives, so more would add little.
inline constexpr std::size_t most_answers = 16;
/// About how many entities are drawn as possible negatives, by their standing and evenly: several for each
/// place.
inline constexpr float pooled_by_standing = 96;
inline constexpr float pooled_evenly = 160;
/// Negatives are picked where the clauses go wrong, where a proposal applies, and evenly so that no weight is
/// huge.
inline constexpr float negatives_by_score = 0.6F;
inline constexpr float negatives_by_interest = 0.3F;
inline constexpr float negatives_evenly = 0.1F;
/// Past about four controls for each case, more add little precision; but a few thousand cost nothing.
inline constexpr std::size_t controls_per_case = 4;
inline constexpr std::size_t fewest_controls = 4000;

// Proposals

/// Enough pairs of an answer and a negative to show a body that would pay on the whole relation.
inline constexpr std::size_t most_contrasts = 1500;
/// An example that goes better than this has nothing to teach.
inline constexpr float least_error = 0.05F;
/// These bound the time of one contrast around a hub.
inline constexpr std::size_t most_links_looked_at = 96;
inline constexpr std::size_t most_conditions = 48;
inline constexpr std::size_t most_refining_conditions = 16;
inline constexpr std::size_t most_neighbours = 12;
inline constexpr std::size_t most_stems = 6;
inline constexpr std::size_t widest_level = 1024;
inline constexpr std::size_t most_paths = 384;
inline constexpr std::size_t most_long_paths = 48;
/// Every pair of them is tried, so this makes about as many bodies as the quotas do.
inline constexpr std::size_t most_combined_tests = 16;
/// A search for paths goes past two steps only while its levels are this small.
inline constexpr std::size_t sparse_level = 128;
/// A constant with fewer facts than this cannot pay for its name.
inline constexpr std::size_t least_members = 5;
/// For a round: paths, tests on one end, on both, paths with tests, and conjunctions. No kind crowds out
/// another.
inline constexpr std::array<std::size_t, 5> quotas{64, 24, 48, 16, 48};
/// Pricing a body takes time, so only so many times a quota are priced; and a bit counts so much beside the
/// square of a z-score, which comes from a small sample.
inline constexpr std::size_t priced_per_proposal = 8;
inline constexpr double score_per_bit = 0.125;
/// A body is proposed if the square of its z-score passes 1, with this added to its variance so that one pair
/// is not enough.
inline constexpr double prior_squares = 0.5;
/// The table of contrasts stays within a few megabytes.
inline constexpr std::size_t entries_per_pair = 1024;
inline constexpr std::size_t most_entries = std::size_t{1} << 18U;
/// Where a threshold is first tried; it then moves to the best number. Exceptions mostly lie in the tails.
inline constexpr std::array quantiles{0.04, 0.1, 0.25, 0.5, 0.75, 0.9, 0.96};
/// A step to so few entities is a category. A classifier tests for each, and takes no path through them.
inline constexpr std::size_t most_categories = 16;
/// A relation measures its subjects if this share of its facts give one its only number. Else they are ids.
inline constexpr double least_measured = 0.9;

// The cost of a clause

/// The probabilities of no path, and of a path of each length. Most rules that people write have two or
/// three.
inline constexpr double pathless_share = 0.25;
inline constexpr std::array<double, longest_path + 1> length_shares{0.04, 0.16, 0.2, 0.25, 0.06, 0.03, 0.01};
/// Of no test, a constant, a step to anything and a step to a constant: beside a path, and alone.
inline constexpr std::array<std::array<double, 4>, 2> condition_shares{
    {{0.88, 0.02, 0.05, 0.05}, {0.3, 0.25, 0.25, 0.2}}};
/// The shares above count for so many forms, beside those that the theories have.
inline constexpr double prior_forms = 8;
/// About half of a classifier's clauses are just tests.
inline constexpr double bits_of_a_plain_shape = 1;
/// To say that another test follows, or that a test has another step.
inline constexpr double bits_of_more = 1;
/// Bounds that lie closer together than this many would give the same clause in effect.
inline constexpr double most_distinct_bounds = 16;
/// The probabilities that a step is of the head, goes back, follows as in the data, or is any at all; and of
/// each that names no relation. Recursion and siblings are the commonest rules.
inline constexpr double own_step_share = 0.15;
inline constexpr double back_step_share = 0.2;
inline constexpr double follower_step_share = 0.5;
inline constexpr double other_step_share = 0.12;
inline constexpr double unnamed_step_share = 0.01;
/// A constant is named by one of its facts, but for this share, so that each has a name.
inline constexpr double any_constant_share = 0.1;
/// Facts of a relation, and links of an entity, that are read to learn what follows what. The shares need no
/// more.
inline constexpr std::size_t most_read = 128;
/// What each form gives up of its count, so that new forms can be named; as in Kneser and Ney's smoothing.
inline constexpr double form_discount = 0.75;
/// Every relation tries the common forms in every round, so they must be few.
inline constexpr std::size_t most_common_forms = 24;
/// Of a few hundred relations of noise, about one would get a theory by chance.
inline constexpr double bits_of_a_theory = 8;
/// A clause must also earn the time that it adds to every question: so many bits for a unit of work.
inline constexpr double bits_per_work = 7e-7;

// Choosing and fitting

/// Of the normal prior on a weight. It lets one clause lift a pair from the bias to near certainty.
inline constexpr double weight_variance = 25;
/// Among a few values there is less far to go, and a few examples that all agree should not make a certainty.
inline constexpr double weight_variance_of_a_classifier = 9;
/// The part of its cost that a clause must pay while the samples are small.
inline constexpr double exploring_strictness = 0.4;
/// A newcomer is tried while the other weights stand still, which hides part of its worth.
inline constexpr double benefit_of_doubt = 0.4;
/// A second-order estimate of a saving may fall short by this factor.
inline constexpr double error_of_a_promise = 1.5;
/// A newcomer whose saving has fallen below this part of the next one's waits for its turn again.
inline constexpr double stale_saving = 0.7;
/// The scales of a gauge, relative to a typical measure: from nearly a logarithm to nearly a proportion.
inline constexpr std::array scale_factors{1 / 32.0F, 1 / 4.0F, 2.0F};
/// The typical measure is rounded to a power of two, so a few fix it.
inline constexpr std::size_t most_typified = 64;
/// The flow of a single fact only tells the degrees of its ends, so it must win by more than trying it alone
/// can err.
inline constexpr double worth_of_a_single_flow = 0.9;
/// A classifier's clause is read by count or flow only if that is so much better, since the plain one is
/// clearer.
inline constexpr double bits_of_a_gauge = 4;
/// Later passes over the proposals seldom admit any.
inline constexpr int most_passes = 3;
/// With more examples than this, a better clause saves enough to get in beside an earlier one.
inline constexpr std::size_t most_reconsidered = 4000;
/// A feature whose estimated saving is so many times its price is taken to pay it.
inline constexpr double sure_margin = 1.5;
/// Newton's method needs few steps where it is sound, and a longer move in a weight leaves that region.
inline constexpr int most_steps = 12;
inline constexpr double longest_move = 3;
/// No choice of a clause turns on less.
inline constexpr double negligible_bits = 0.5;
/// Nor on these parts of what one clause saves, and of the length of a whole sample.
inline constexpr double close_to_a_saving = 0.02;
inline constexpr double close_to_a_length = 5e-4;
/// A veto saves no more than the negatives that it removes cost. That is at most about so many times their
/// gradient.
inline constexpr double bits_per_blame = 3;
/// The leaning to certainty counts for so many facts, but for at most that share of a small sample.
inline constexpr double leaning_facts = 6;
inline constexpr double most_leaning = 0.1;
/// The way to those weights lies along a curved valley, where the steps are short and each saves little.
inline constexpr int leaning_refits = 3;
/// The scores of a block stay in the nearest cache while all the features pass over them.
inline constexpr std::size_t examples_per_block = 128;
/// For the votes on a degree: coordinate descent settles in a few sweeps, and a say matters only by its
/// order.
inline constexpr int sweeps = 6;
inline constexpr std::array says{0.25F, 1.0F, 4.0F, 16.0F, 64.0F, 256.0F, 1024.0F};
/// Strengths are seldom given more precisely, so a fit closer than this saves nothing more.
inline constexpr double least_variance = 1e-4;

// Probabilities

/// Of the census: a bin spans a quarter in odds, and no fitted score lies outside.
inline constexpr double bins_per_unit = 4;
inline constexpr double widest_score = 128;
/// The entities whose unstated pairs are all scored. More would fix the line no better than the stated facts
/// do.
inline constexpr std::size_t most_sources = 1000;
inline constexpr std::size_t fewest_sources = 16;
/// For the optimism of a fitted score: the completeness is not known yet, and matters little there; and the
/// facts chose each clause as well as its weight.
inline constexpr double stated_share = 0.8;
inline constexpr double freedom_per_weight = 2;
/// Of the prior on a line from scores to log-odds. The ranking has already fitted the slope, so it stays near
/// 1 unless the data insist.
inline constexpr double log_slope_variance = 2;
struct Normal {
  double mean;
  double variance;
};
/// The priors of that line's value for the best-supported pairs. A ceiling is what those come near, or else a
/// sure rule could mimic a weak one by a low line. In a theory's own map the value is only kept finite.
inline constexpr Normal height_under_ceiling{4, 4};
inline constexpr Normal any_height{0, 100};
/// A line starts near its best, and no probability turns on a smaller gain.
inline constexpr int most_line_steps = 50;
inline constexpr double negligible_nats = 2e-3;
/// The facts cannot tell one near certainty from another. This keeps those modest, and apart in a float.
inline constexpr Knee usual_knee{4, 0.25F};
/// Other knees start at so many places from there down, which reach a probability of 0.02. Among maps that
/// fit about equally well, the usual one is kept.
inline constexpr int knee_starts = 17;
inline constexpr float knee_spacing = 0.5;
inline constexpr std::array knee_shares{0.5F, 0.25F, 0.03125F};
inline constexpr double nats_of_a_knee = 0.5;
/// Where the facts may be a random graph, no missing one is likelier than not.
inline constexpr Knee knee_of_even_odds{-0.5F, 0.03125F};
/// Clauses show structure if they save this many times their cost, beside the degrees of the ends.
inline constexpr double structure_margin = 1.5;
/// The ends of the grid of completenesses. The last stands for a relation that is stated in full.
inline constexpr double least_completeness = 0.01;
inline constexpr double most_completeness = 0.995;
/// The prior density of a completeness is this power of it: people mostly state more than they leave out.
inline constexpr double leaning_to_completeness = 2;
/// That a relation's best-supported pairs are all true; and else the range of their share, in nats.
inline constexpr double chance_of_a_sure_rule = 0.45;
inline constexpr double range_of_weak_rules = 5;
/// The best group is chosen among dozens, so its bound is as wide as Bonferroni's correction asks. A wider
/// one takes in pairs that are less sure, and understates the completeness.
inline constexpr double best_group_deviations = 3;
/// No group fixes a completeness better than so many facts do, which is to about 5%.
inline constexpr double most_telling_facts = 400;
/// Of the relations, from hardly any to nearly all may be tables that were given in full.
inline constexpr std::array shares_in_full{0.005, 0.2, 0.5, 0.8};
/// The best rule of such a table may have a few exceptions.
inline constexpr double least_share_in_full = 0.97;
/// A relation seldom stands apart otherwise, or each weak rule would pass for a sure one in a sparse table.
inline constexpr double chance_of_own_completeness = 0.02;
/// The report says that the completeness is unsure where the number of missing facts is, by this part of it,
/// and they are not few.
inline constexpr double variation_worth_a_note = 0.5;
inline constexpr double completeness_worth_a_note = 0.9;
/// Of a score: from the form of the model, however many facts fix it; and the most from the weights.
inline constexpr double least_score_variance = 0.1;
inline constexpr double widest_score_variance = 4;
/// A subject has a value at these log-odds if it scores as all but that share of the labelled ones do. Labels
/// are seldom given at random, so only one that is many times less likely to be labelled is in doubt.
inline constexpr double unusual_subjects = 0.1;
inline constexpr double log_odds_of_presence = 6;
inline constexpr double slope_of_presence = 2;
/// An entity's room is this quantile of the degrees, so that one hub does not set it.
inline constexpr double usual_degree_quantile = 0.9;
/// A leak shows on nearly every entity, and as far more facts than there is room for.
inline constexpr std::size_t entities_to_strip = 8;
inline constexpr double overflow_of_a_leak = 1.25;

}  // namespace credence::theory::tuning
