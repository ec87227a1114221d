// The search for one head's clauses: rounds of proposing bodies and trying them on fresh samples, then
// one large sample on which every clause has to pay its full cost.
#pragma once

#include <optional>
#include <set>

#include "calibration/census.hpp"
#include "search/clause_code.hpp"

namespace credence::theory {

struct Finding {
  const Head* head;
  /// Where there is a census, its scores rank, but are not yet log-odds. It has no clauses if none
  /// compresses.
  Theory theory;
  std::optional<ScoreCensus> census;
  /// Estimates for all the facts of the relation that can be hidden.
  double plain_bits = 0;
  double data_bits = 0;
  double model_bits = 0;
};

/// One caller at a time. Between rounds the code may adapt to what all the relations have found.
class RelationSearch {
 public:
  /// `allowance` is in the units of Walker::work.
  RelationSearch(const LinkedFacts& base, const ClauseCode& code, const Head& head, double allowance,
                 std::uint64_t seed);

  void explore(std::size_t round, const RunControl& control);
  /// A search that is stopped still decides on what it has, but on a small sample.
  [[nodiscard]] Finding decide(const RunControl& control);

  /// The clauses so far that pay their full cost, if together they are more than chance.
  [[nodiscard]] const std::vector<Clause>& proven() const { return proven_; }

 private:
  /// Tries the clauses so far, with `bodies` and those that every round tries.
  [[nodiscard]] Sample try_bodies(std::vector<Body> bodies, SampleBudget budget, const RunControl& control);

  const LinkedFacts& base_;
  const ClauseCode& code_;
  const Head& head_;
  double allowance_;
  Generator generator_;
  std::vector<Clause> clauses_;  ///< the first is the bias
  std::vector<Clause> proven_;
  std::vector<Body> proposals_;
  std::set<Body> tried_;
};

}  // namespace credence::theory
