#include "theory/theory_audit.hpp"

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/feasibility.hpp"
#include "theory/forecast_inputs.hpp"
#include "theory/theories.hpp"

namespace credence {
namespace {

/// Each fact is hidden while it is predicted, so that it is no evidence for itself.
void audit_subject(const Program& program, const theory::Theory& theory, std::size_t relation,
                   theory::Entity subject, theory::Predictor& predictor, const RunControl& control,
                   std::vector<Surprise>& surprises) {
  const AtomSpace& space = program.space();
  const theory::FactGraph& graph = program.theories()->graph();
  const std::span<const theory::Edge> stated = graph.edges(
      subject, step_of(relation, theory::Subject), theory.is_unary() ? theory.values[0] : theory::no_entity);
  predictor.prepare(graph, theory, theory::Subject);
  const std::size_t turns = std::min(stated.size(), theory::hiding_turns);
  std::vector<theory::Edge> hidden;
  for (std::size_t turn = 0; turn < turns && !control.should_stop(); ++turn) {
    hidden.clear();
    for (std::size_t place = turn; place < stated.size(); place += turns) hidden.push_back(stated[place]);
    for (theory::Forecast& forecast : predictor.weigh_hidden(subject, relation, hidden, 1)) {
      // The theory allows for a fact's not being stated, which tells against it; this one is stated.
      forecast.log_odds -= std::log(1 - theory.completeness);
      const AtomId atom = std::ranges::lower_bound(hidden, forecast.target, {}, &theory::Edge::target)->atom;
      const TruthValue evidence = space.evidence(atom);
      // That nothing speaks for a fact says less than a clause that speaks against it.
      const double doubt = doubt_of(space, program.theories()->facts(), theory, forecast) +
                           (forecast.is_grounded ? 1 : 2) / heuristic_worth;
      const TruthValue estimate{forecast.strength(), 1 / doubt};
      surprises.push_back({atom, evidence, estimate, chance_of_gap(evidence, estimate)});
    }
  }
}

}  // namespace

std::vector<Surprise> surprises_by_theories(const Program& program, const RunControl& control) {
  if (program.theories() == nullptr) return {};
  const std::span<const theory::Theory> theories = program.theories()->all();
  std::vector<theory::Predictor> predictors(worker_count());
  std::vector<std::vector<Surprise>> found(worker_count());
  for (std::size_t place = 0; place < theories.size() && !control.should_stop(); ++place) {
    control.report({"checking facts against theories", place, theories.size()});
    const std::optional<std::uint32_t> relation = program.theories()->facts().find(theories[place].head);
    if (!relation) continue;
    const auto fans = program.theories()->graph().fans(step_of(*relation, theory::Subject));
    parallel_each(fans.size(), 64, [&](std::size_t item) {
      if (fans[item].size == 0) return;
      audit_subject(program, theories[place], *relation, fans[item].source, predictors[worker_index()],
                    control, found[worker_index()]);
    });
  }
  std::vector<Surprise> surprises;
  for (const std::vector<Surprise>& some : found) surprises.insert(surprises.end(), some.begin(), some.end());
  std::ranges::sort(surprises, {}, &Surprise::atom);
  return surprises;
}

}  // namespace credence
