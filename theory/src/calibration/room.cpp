#include "calibration/room.hpp"

#include <algorithm>
#include <vector>

#include "credence/theory/predictor.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

/// The mean number of facts that the theory expects of the entities, once each has only `kept` left.
double expected_facts(const FactGraph& graph, const Theory& theory, Step step,
                      std::span<const FactGraph::Fan> fans, std::size_t kept) {
  Predictor predictor;
  predictor.prepare(graph, theory, start_of(step));
  std::vector<float> scores;
  double sum = 0;
  for (const FactGraph::Fan& fan : fans) {
    predictor.score_all(GraphView(graph, fan.source, step, graph.edges(fan.source, step).subspan(kept)),
                        fan.source, scores);
    for (const float score : scores) sum += logistic(theory.knee.bend(score));
  }
  return sum / static_cast<double>(fans.size());
}

}  // namespace

std::array<float, 2> room_for(const FactGraph& graph, const Theory& theory, Generator generator) {
  // For a newcomer that no path leads from.
  Theory pathless = theory;
  std::erase_if(pathless.clauses, [](const Clause& clause) { return clause.body.has_path; });
  std::array<float, 2> room{};
  for (const End end : {Subject, Object}) {
    const Step step = *graph.step_along(theory.head, end);
    std::vector<FactGraph::Fan> fans;
    std::ranges::copy_if(graph.fans(step), std::back_inserter(fans),
                         [](const FactGraph::Fan& fan) { return fan.size > 0; });
    std::ranges::sort(fans, {}, [](const FactGraph::Fan& fan) { return std::pair(fan.size, fan.source); });
    double mean = 0;
    for (const FactGraph::Fan& fan : fans) mean += fan.size / static_cast<double>(fans.size());
    fans.resize(
        1 + static_cast<std::size_t>(tuning::usual_degree_quantile * static_cast<double>(fans.size() - 1)));
    const double usual = std::max<double>(fans.back().size, mean / theory.completeness);
    generator.shuffle(std::span(fans));
    fans.resize(std::min(fans.size(), tuning::entities_to_strip));
    const auto overflows = [&](const Theory& tried, std::size_t kept) {
      return expected_facts(graph, tried, step, fans, kept) > tuning::overflow_of_a_leak * usual;
    };
    if (overflows(theory, 0) || overflows(theory, 1) || overflows(pathless, 0) || overflows(pathless, 1))
      room[end] = static_cast<float>(usual);
  }
  return room;
}

}  // namespace credence::theory
