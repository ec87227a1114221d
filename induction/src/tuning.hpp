// The constants that steer the learners of concepts, causes, sequences and grammars, each with its reason.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace credence::concepts::tuning {

// The prior of a formula, as probabilities

/// That a part of an item does not matter at all.
inline constexpr double anything_share = 1.0 / 4;
/// That a step takes the complement of its class. People mostly say what a thing is.
inline constexpr double negation_share = 1.0 / 8;
/// That a step names one thing, and not a class.
inline constexpr double one_thing_share = 1.0 / 4;
/// That an intersection follows, or a union. A union is the dearest step, since it can patch up anything.
inline constexpr double and_share = 3.0 / 16;
inline constexpr double or_share = 1.0 / 16;
/// That the examples have nothing in common. It is small, since someone chose them.
inline constexpr double incompressible_share = 1.0 / 16;

// The search

/// About a second for each part of an item.
inline constexpr double search_work = 1e9;
/// A formula that is this far behind the best would get under a four-thousandth of its weight.
inline constexpr double hopeless_bits = 12;
/// The formulas that are extended at each length, and the most of a length that enter the mixture. They bound
/// the time.
inline constexpr std::size_t beam_width = 24;
inline constexpr std::size_t most_combinations = 1000;
/// The relevant classes' members are held as bits: at most 256 MB.
inline constexpr std::size_t most_cells = std::size_t{1} << 31U;
/// Under a second for finding the near copies of classes. Past it, a sample of them stands for all.
inline constexpr std::size_t prior_work = 400'000'000;
/// In a mixture. The models of a structured item are products over its parts, so there each part keeps fewer,
/// and fewer still that reject the same examples.
inline constexpr std::size_t most_formulas = 20'000;
inline constexpr std::size_t formulas_per_part = 128;
inline constexpr std::size_t formulas_alike = 32;
inline constexpr std::size_t most_products = 1024;
/// The others count in the predictions, but nobody would read them.
inline constexpr std::size_t models_listed = 10;

}  // namespace credence::concepts::tuning

namespace credence::causes::tuning {

// Priors

/// For a fact with neither evidence, a base rate nor a known cause: rare, so that a known cause is preferred.
inline constexpr double unknown_rate = 0.01;
/// What is left for causes that the base does not know, as a share of the likeliest one that it does.
inline constexpr double least_unexplained = 0.001;
/// A fact that is stated at least so strongly needs no explanation.
inline constexpr double known_strength = 0.99;

// Limits, which keep a run to about a second

/// The facts whose causes are traced, and the longest chain of rules.
inline constexpr std::size_t most_traced = 2000;
inline constexpr unsigned most_steps = 100;
/// By how many levels a cause may be deeper than the observations. The text of a term can double with each.
inline constexpr std::size_t most_growth = 6;
/// The likeliest ground rules that are kept for a fact, and the likeliest explanations.
inline constexpr std::size_t most_rules = 500;
inline constexpr std::size_t most_explanations = 1000;
/// Past so many ways to match one rule, the observation is refused.
inline constexpr std::size_t most_matches = 1'000'000;
/// The states of the facts between causes and observations that are summed over. Past it, the run warns.
inline constexpr std::size_t most_worlds = 256;

}  // namespace credence::causes::tuning

namespace credence::sequence::tuning {

// The prior, in bits

/// With the incompressible model at the first price, six families at the second make a complete code.
inline constexpr double incompressible_bits = 2;
inline constexpr double family_bits = 3;
/// To model a list of numbers by its terms, or by the steps between them. Within either, the recurrences take
/// a half and the families five eighths, so the code is about complete.
inline constexpr double terms_bits = 1.2;
inline constexpr double steps_bits = 2.2;
inline constexpr double recurrence_bits = 1;

// The families

/// Each further symbol of an exact period costs a bit or more, so one that is this much longer than the
/// shortest weighs nothing.
inline constexpr std::size_t period_slack = 64;
/// Each noisy period takes a pass over the sequence.
inline constexpr std::size_t longest_noisy_period = 64;
/// In bytes. It bounds the time for each symbol of a text that repeats itself.
inline constexpr std::uint32_t deepest_context = 32;
/// The usual discount of Kneser and Ney, from which each is learned. Its information starts at the first
/// number and stops at the second, so that it can follow a text that changes.
inline constexpr double first_discount = 0.75;
inline constexpr double first_information = 32;
inline constexpr double most_information = 1000;
/// No symbol may become impossible, whether it has been seen in a context or not.
inline constexpr double least_discount = 0.02;
inline constexpr double greatest_discount = 0.99;
/// A less likely next symbol gets no atom, or bytes would give 256.
inline constexpr double least_stated_probability = 0.001;

}  // namespace credence::sequence::tuning

namespace credence::grammar::tuning {

// The prior

/// One bit says whether a grammar follows.
inline constexpr double incompressible_bits = 1;
inline constexpr double grammar_bits = 1;
/// Beside the escape that every grammar has, one that is this far behind adds nothing to the mixture.
inline constexpr double hopeless_bits = 100;
/// Where the lengths are sent apart: the grammar's own count for so many strings, and the others fall in a
/// few ranges.
inline constexpr double length_concentration = 4;
inline constexpr std::size_t most_ranges = 8;
/// Within a range the grammar must still explain which lengths occur, such as only the even ones.
inline constexpr std::size_t narrowest_range = 4;
/// The distribution of lengths takes quadratic time.
inline constexpr std::size_t most_lengths = 256;
/// Expectation maximisation never quite brings a count to 0.
inline constexpr double least_use = 0.02;

// The work, in steps of about a nanosecond

/// Of each search, and of simplifying what it finds. The dense automata need most, since only they can grow
/// large.
inline constexpr double dense_work = 10e9;
inline constexpr double dense_simplifying_work = 2e9;
inline constexpr double context_free_work = 2e9;
inline constexpr double table_work = 0.5e9;
inline constexpr double refining_work = 1e9;
/// In symbols: the most that any search reads, and the part on which proposals are screened. Only the results
/// are fitted to the whole sample.
inline constexpr double searched_volume = 1'000'000;
inline constexpr double screening_volume = 4000;
/// Of a search's proposals. Refining one takes passes over the whole sample.
inline constexpr std::size_t most_screened = 16;
inline constexpr std::size_t most_refined = 3;
/// So that a search that is stopped can still weigh what it has found.
inline constexpr double work_after_stop = 5e8;

// Fitting and simplifying

/// No choice between grammars turns on less.
inline constexpr double settled_bits = 0.5;
/// About what a string loses when it has to escape the grammar.
inline constexpr double indispensable_bits = 30;
/// Of expectation maximisation: a few to judge an edit, and more for the grammar that is kept.
inline constexpr unsigned trial_rounds = 2;
inline constexpr unsigned settling_rounds = 6;
/// For each nonterminal, so that the merges that are tried grow only linearly.
inline constexpr std::size_t merge_partners = 2;
/// Edits are tried in the order of their promise, so after so many failures the rest would fail too.
inline constexpr unsigned most_failed_edits = 8;

// Small automata and context-free grammars

/// A climb from a random table seldom finds a larger automaton.
inline constexpr std::size_t most_table_states = 7;
inline constexpr std::size_t most_climbs = 120;
/// Every neighbour of the beam is parsed, so the beam, the strings that extend it and their length are small.
inline constexpr std::size_t beam_width = 4;
inline constexpr std::size_t strings_tried = 2;
inline constexpr std::size_t longest_searched_string = 40;
/// The shortest strings show the productions most plainly, so the search starts on few.
inline constexpr std::array<std::size_t, 4> growing_samples{16, 48, 144, 432};
/// A merge may lengthen the code for a step or two before it pays.
inline constexpr unsigned most_idle_steps = 3;
/// Of the forms that a string reduces to, which may be exponentially many.
inline constexpr std::size_t most_expanded_forms = 40;
inline constexpr std::size_t most_kept_forms = 8;

// Dense automata

/// One run of gradient descent.
struct Course {
  double steps;  ///< fewer for a small sample or budget
  float rate;    ///< the most by which the first steps change a weight's logarithm; it falls to 0
  float thrift;  ///< at 1 the arcs pay their full price, which starves those that are not worth it
};
/// Arcs that paid their price from the start would die before they had found a use, so they get a subsidy.
inline constexpr Course exploring{.steps = 1500, .rate = 0.3F, .thrift = -0.01F};
inline constexpr Course settling{.steps = 250, .rate = 0.2F, .thrift = 1};
inline constexpr Course finishing{.steps = 1000, .rate = 0.1F, .thrift = 1};
/// For a neighbour that has more arcs or more strings to take in.
inline constexpr Course catching_up{.steps = 600, .rate = 0.1F, .thrift = exploring.thrift};
/// A step takes time in the square of the states, and the arcs stay within a few megabytes.
inline constexpr double most_dense_states = 64;
inline constexpr double most_arcs = 1 << 19;
/// They run side by side, and each ends after so many rounds of splitting and merging without a gain.
inline constexpr std::size_t dense_searches = 2;
inline constexpr int most_failed_splits = 2;
/// From each search. They take a share of the predictions, which is fitted on one string in so many.
inline constexpr std::size_t most_neighbours = 4;
inline constexpr std::size_t held_out_period = 16;
/// An arc that is used n times costs about log2(1 + n / this) bits, to name it and to give its probability.
inline constexpr float free_count = 0.3F;
/// Adam's two decay rates and its epsilon. The memories are short, since a course has few steps.
inline constexpr float gradient_memory = 0.8F;
inline constexpr float square_memory = 0.98F;
inline constexpr float least_gradient = 0.1F;
/// The budget must leave room for several courses, however dear a step is.
inline constexpr double affordable_steps = 10'000;
/// A state's visits are a moving average over the batches, which never reaches 0.
inline constexpr float visits_rate = 0.05F;
inline constexpr float fewest_visits = 0.01F;
/// The losses of merging states are only ranked, so they are summed over a few batches, and over the states
/// that are at all likely.
inline constexpr std::size_t batches_for_merges = 8;
inline constexpr float least_belief = 0.01F;
/// No weight falls below the first number over the sum of the second and its state's visits, so every string
/// has a path.
inline constexpr float least_count = 1e-3F;
inline constexpr float prior_visits = 100;
/// Of each state, at a split, for the arcs that had died.
inline constexpr float revived_share = 0.02F;
/// An arc that the sample uses less often is left out of the grammar.
inline constexpr double least_kept_count = 0.1;

}  // namespace credence::grammar::tuning
