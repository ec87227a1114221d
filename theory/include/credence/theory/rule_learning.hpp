// Finds the theory that compresses the stated facts best.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/run_control.hpp"

namespace credence {

class AtomSpace;

struct RuleSearch {
  std::uint64_t seed = 1;
  /// Multiplies the work that the search may do. Work is counted, not timed, so a seed gives one theory.
  double effort = 1;
  /// The predicates and link types to learn clauses for; all, if it is empty.
  std::vector<std::string> heads;
  /// Facts to rank by the theory once it is learned; they have no part in the learning.
  const AtomSpace* held_out = nullptr;
  /// The predicates and link types that no body may read. They get no clauses either, unless they are
  /// `heads`.
  std::vector<std::string> excluded;
  /// Rules and theories, whose bodies are tried beside those that the search finds.
  const AtomSpace* candidates = nullptr;
  /// Theories to rank the held-out facts by, in place of any learning.
  const AtomSpace* scored = nullptr;
  /// The share of the true facts that the base states, where it is known.
  std::optional<double> completeness;
};

struct LearnedClause {
  std::string description;
  double strength = 0;  ///< the share of the pairs it applies to that are stated
  double count = 0;     ///< the number of those pairs
  double weight = 0;
  double bits_saved = 0;  ///< given all the other clauses, after its own cost
};

/// How well a theory ranks facts that it has not seen. Each is asked for from both ends. True facts are no
/// negatives, ties take their mean rank, and a fact that gets no answer counts as never found.
struct RankingQuality {
  std::size_t facts = 0;
  double mean_reciprocal_rank = 0;
  double hits_at_1 = 0;
  double hits_at_3 = 0;
  double hits_at_10 = 0;
  /// Of the held-out facts that a classifier speaks of: their number, the mean of -ln of the probability that
  /// it gives to what is stated, and the share in which that is its likeliest answer.
  std::size_t classified = 0;
  double log_loss = 0;
  double accuracy = 0;
};

struct LearnedRules {
  std::string theory;                  ///< Atomese, to be loaded beside the facts
  std::vector<LearnedClause> clauses;  ///< by relation, then by falling bits
  std::size_t atoms = 0;               ///< of the base
  std::size_t facts = 0;
  std::size_t relations = 0;  ///< that have a theory
  /// To send one end of each fact, given its other end and the rest of the base: as it is, and by the theory.
  double plain_bits = 0;
  double model_bits = 0;
  double data_bits = 0;
  double completeness = 1;  ///< the share of all true facts that the base is taken to state
  std::optional<RankingQuality> ranking;
  /// Unless it is Complete, the theory is the best that was found until then.
  StopReason stop = StopReason::Complete;
  std::vector<Warning> warnings;
  bool assumes_completeness = false;    ///< some probabilities rest on `completeness`
  bool is_completeness_unsure = false;  ///< and the facts leave that open
  std::vector<std::string> attributes;  ///< the relations of which every subject is taken to have one value
  bool is_scored = false;               ///< the theory was given, so it has no bits
};

/// Throws a usage error if the base has no facts, or none of a head that is named, or all that are held out.
[[nodiscard]] LearnedRules learn_rules(const AtomSpace& space, const RuleSearch& search,
                                       const RunControl& control);

/// The names that `heads` may hold to learn the same relations one at a time, each with its share of the
/// effort.
[[nodiscard]] std::map<std::string, double> effort_by_relation(const AtomSpace& space,
                                                               const RuleSearch& search);

}  // namespace credence
