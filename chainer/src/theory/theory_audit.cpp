#include "theory/theory_audit.hpp"

#include <algorithm>
#include <tuple>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/rules/feasibility.hpp"
#include "theory/forecast_inputs.hpp"
#include "theory/theories.hpp"

namespace credence {
namespace {

/// The facts are hidden a part at a time, so that none is evidence for itself. A fact may be hidden together
/// with its support, so they are dealt into parts twice, and each keeps the lesser of its two surprises.
constexpr std::size_t hidden_parts = 16;
constexpr std::size_t deals = 2;

/// `hidden` are facts of the theory's relation that the graph lacks, in the order of their subjects.
void audit_relation(const AtomSpace& space, const theory::Facts& facts, const theory::FactGraph& graph,
                    const theory::Theory& theory, std::span<const theory::Fact> hidden,
                    const RunControl& control, std::vector<Surprise>& surprises) {
  theory::Predictor predictor;
  predictor.prepare(graph, theory, theory::Subject);
  while (!hidden.empty() && !control.should_stop()) {
    const theory::Entity subject = hidden[0].ends[theory::Subject];
    std::vector<theory::Entity> objects;
    for (std::size_t place = 0; place < hidden.size() && hidden[place].ends[theory::Subject] == subject;
         ++place)
      objects.push_back(hidden[place].ends[theory::Object]);
    for (theory::Forecast& forecast : predictor.weigh(subject, objects, 1)) {
      // The theory allows for a fact's not being stated, which tells against it; this one is stated.
      forecast.log_odds -= std::log(1 - theory.completeness);
      const AtomId atom = hidden[std::ranges::lower_bound(objects, forecast.target) - objects.begin()].atom;
      const TruthValue evidence = space.evidence(atom);
      const double doubt = doubt_of(space, facts, theory, forecast) + 1 / Calibration::unfitted_worth;
      const TruthValue estimate{forecast.strength(), 1 / doubt};
      surprises.push_back({atom, evidence, estimate, chance_of_gap(evidence, estimate)});
    }
    hidden = hidden.subspan(objects.size());
  }
}

}  // namespace

std::vector<Surprise> surprises_by_theories(const Program& program, const RunControl& control) {
  if (program.theories() == nullptr) return {};
  const AtomSpace& space = program.space();
  const theory::Facts& facts = program.theories()->facts();
  const std::span<const theory::Theory> theories = program.theories()->all();
  std::vector<std::vector<Surprise>> found(theories.size());
  for (std::size_t turn = 0; turn < deals * hidden_parts && !control.should_stop(); ++turn) {
    control.report({"checking facts against theories", turn, deals * hidden_parts});
    const auto is_hidden = [&](const theory::Fact& fact) {
      return mix_hash(space.hash(fact.atom), turn / hidden_parts) % hidden_parts == turn % hidden_parts;
    };
    const theory::FactGraph graph(facts,
                                  [&](std::size_t, const theory::Fact& fact) { return !is_hidden(fact); });
    parallel_each(theories.size(), 1, [&](std::size_t place) {
      const std::optional<std::uint32_t> relation = facts.find(theories[place].head);
      std::vector<theory::Fact> hidden;
      if (relation) std::ranges::copy_if(facts.of(*relation), std::back_inserter(hidden), is_hidden);
      audit_relation(space, facts, graph, theories[place], hidden, control, found[place]);
    });
  }
  std::vector<Surprise> surprises;
  for (const std::vector<Surprise>& some : found) surprises.insert(surprises.end(), some.begin(), some.end());
  std::ranges::sort(surprises, {}, [](const Surprise& one) {
    return std::tuple(one.atom, -one.probability, -one.estimate.strength);
  });
  const auto same_atom = [](const Surprise& first, const Surprise& second) {
    return first.atom == second.atom;
  };
  surprises.erase(std::unique(surprises.begin(), surprises.end(), same_atom), surprises.end());
  return surprises;
}

}  // namespace credence
