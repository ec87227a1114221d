#include "credence/theory/audit.hpp"

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/rule.hpp"
#include "credence/rules/tuning.hpp"
#include "credence/theory/predictor.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

/// Each fact is hidden while it is predicted, so that it is no evidence for itself.
void audit_subject(const Theories& theories, const Theory& theory, std::size_t relation, Entity subject,
                   Predictor& predictor, const RunControl& control, std::vector<Expectation>& found) {
  const std::span<const Edge> stated =
      theories.graph().edges(subject, step_of(relation, Subject), theory.predicate());
  predictor.prepare(theories.graph(), theory, Subject);
  const std::size_t turns = std::min(stated.size(), tuning::hiding_turns);
  std::vector<Edge> hidden;
  for (std::size_t turn = 0; turn < turns && !control.should_stop(); ++turn) {
    hidden.clear();
    for (std::size_t place = turn; place < stated.size(); place += turns) hidden.push_back(stated[place]);
    for (Forecast& forecast : predictor.weigh_hidden(subject, relation, hidden, 1)) {
      // The theory allows for a fact's not being stated, which tells against it; this one is stated.
      forecast.log_odds -= std::log(1 - theory.completeness);
      // That nothing speaks for a fact says less than a clause that speaks against it.
      const double doubt =
          theories.doubt_of(theory, forecast) + (forecast.is_grounded ? 1 : 2) / heuristic_worth;
      found.push_back({std::ranges::lower_bound(hidden, forecast.target, {}, &Edge::target)->atom,
                       {forecast.strength(), 1 / doubt}});
    }
  }
}

}  // namespace

std::vector<Expectation> audit_facts(const Theories& theories, const RunControl& control) {
  const std::span<const Theory> all = theories.all();
  std::vector<Predictor> predictors(worker_count());
  std::vector<std::vector<Expectation>> found(worker_count());
  for (std::size_t place = 0; place < all.size() && !control.should_stop(); ++place) {
    control.report({"checking facts against theories", place, all.size()});
    const std::optional<std::uint32_t> relation = theories.facts().find(all[place].head);
    if (!relation) continue;
    const auto fans = theories.graph().fans(step_of(*relation, Subject));
    parallel_each(fans.size(), 64, [&](std::size_t item) {
      if (fans[item].size == 0) return;
      audit_subject(theories, all[place], *relation, fans[item].source, predictors[worker_index()], control,
                    found[worker_index()]);
    });
  }
  std::vector<Expectation> expectations;
  for (const std::vector<Expectation>& some : found)
    expectations.insert(expectations.end(), some.begin(), some.end());
  std::ranges::sort(expectations, {}, &Expectation::atom);
  return expectations;
}

}  // namespace credence::theory
