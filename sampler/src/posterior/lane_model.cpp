// Rounds the numbers of a factor graph to the floats that the lanes work with.
#include <cmath>

#include "posterior/lane_worlds.hpp"

namespace credence::posterior {

LaneModel::LaneModel(const FactorGraph& factor_graph, const junction::StrengthValues& strengths)
    : graph(factor_graph), lanes(strengths.lanes), prior_places(graph.sizes.size()) {
  const auto rounded = [](double log) { return static_cast<float>(std::max<double>(log, log_zero)); };
  for (const double strength : strengths.values) log_fails.push_back(rounded(std::log1p(-strength)));
  if (std::ranges::count(graph.factors, Factor::Kind::Logistic, &Factor::kind) > 0) {
    for (const double strength : strengths.values)
      logits.push_back(static_cast<float>(junction::bounded_logit(strength)));
  }
  std::ranges::transform(graph.entries, std::back_inserter(entries), rounded);

  junction::Tabulator tabulate(graph, strengths);
  std::vector<double> logs;
  for (std::uint32_t id = 1; id < graph.sizes.size(); ++id) {
    const Variable& variable = graph.variables[id];
    if (variable.kind != Variable::Kind::Random || graph.factors[variable.factor].scope_size > 1) continue;
    prior_places[id] = static_cast<std::uint32_t>(log_priors.size() / lanes);
    logs.resize(graph.sizes[id] * lanes);
    tabulate(variable.factor, std::span(&id, 1), logs);
    std::ranges::transform(logs, std::back_inserter(log_priors), rounded);
  }
}

}  // namespace credence::posterior
