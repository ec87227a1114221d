// Applies the learned theories in one run. A theory reads only stated facts and concludes only facts that are
// not stated: so predictions never feed on one another, and never confirm the facts that they came from.
// Other rules may use them. Goals wait until chaining rests, and are then answered together.
#pragma once

#include <limits>
#include <vector>

#include "definitions/expression.hpp"
#include "state/goal_sink.hpp"
#include "state/search_state.hpp"

namespace credence {

namespace theory {
class Predictor;
struct Forecast;
struct Theory;
}  // namespace theory
class Predictions {
 public:
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  Predictions(GoalSink& search, SearchState& state, const RunControl& control);
  ~Predictions();

  /// Of a goal with one open end, only the `limit` strongest are wanted.
  void request(const logic::Term& goal, std::size_t limit = no_limit);
  [[nodiscard]] bool has_requests() const;

  /// Answers all requests.
  void answer();

 private:
  struct Request;
  struct Job;

  [[nodiscard]] bool needs_grounds() const;
  void run(std::vector<Job>& jobs);
  void forecast(Job& job, theory::Predictor& predictor) const;
  void record(const theory::Theory& theory, const theory::Forecast& forecast, AtomId atom);

  GoalSink& search_;
  SearchState& state_;
  const RunControl& control_;
  const Theories* theories_;
  InputPool& pool_;
  bool may_revise_facts_ = false;  ///< other rules may conclude the kinds of fact that the theories read
  std::vector<Request> requests_;
  std::vector<theory::Predictor> predictors_;  ///< by worker
  std::vector<bool> is_predicted_;             ///< by node
  Expression inputs_;                          ///< scratch
};

}  // namespace credence
