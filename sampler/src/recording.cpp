// Sweeps a plan for some nodes, and copies their draws out after each sweep.
#include "credence/sampler/recording.hpp"

#include <algorithm>
#include <unordered_map>

#include "network.hpp"
#include "plan.hpp"
#include "scope.hpp"
#include "sweeper.hpp"

namespace credence {
namespace sampling {
namespace {

Plan plan_for_nodes(const DerivationGraph& graph, const AtomSpace& space, std::span<const NodeId> nodes,
                    Dynamics dynamics) {
  const Flags sources = find_sources(graph, space, dynamics);
  if (sources.empty()) return {};
  const Network network(graph);
  Choice choice{.varying = find_varying(network, sources), .wanted = Flags(network.group_count())};
  for (const NodeId node : nodes) {
    const std::uint32_t group = network.group_of(static_cast<std::uint32_t>(node));
    choice.wanted[group] = choice.varying[group];
  }
  return compile(graph, space, network, choice, dynamics);
}

}  // namespace
}  // namespace sampling

StopReason record_draws(const DerivationGraph& graph, const AtomSpace& space, SampleSettings settings,
                        std::span<const NodeId> nodes, std::span<float* const> outputs, std::uint32_t count,
                        const RunControl& control) {
  using namespace sampling;
  const Plan plan = plan_for_nodes(graph, space, nodes, settings.dynamics);
  std::unordered_map<NodeId, std::size_t> step_of;
  for (std::size_t step = 0; step < plan.nodes.size(); ++step) step_of.emplace(plan.nodes[step], step);

  std::vector<std::pair<std::size_t, float*>> recorded;
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    if (const auto step = step_of.find(nodes[place]); step != step_of.end()) {
      recorded.emplace_back(step->second, outputs[place]);
    } else {
      std::fill_n(outputs[place], chain_count * count,
                  static_cast<float>(graph[nodes[place]].value.strength));
    }
  }
  if (recorded.empty()) return StopReason::Complete;

  // More than the quarter of the sweeps that burn-in takes, and enough for a few draws to be settled too.
  constexpr std::uint32_t least_skipped = 64;
  const bool lags = std::ranges::any_of(plan.steps, [](const Step& step) { return step.lags; });
  const std::uint32_t skipped = lags ? least_skipped + count / 3 : 0;
  settings.sweeps = skipped + count;
  const auto watch = [&](std::uint32_t number, const Draws* draws) {
    if (number <= skipped) return;
    for (const auto& [step, output] : recorded) {
      for (std::size_t chain = 0; chain < chain_count; ++chain)
        output[chain * count + (number - skipped - 1)] = draws[step].lanes[chain];
    }
  };
  const Exchange exchange{.publish = [](NodeId, const Outcome&, bool) {}, .watch = watch};
  return sweep(plan, graph, settings, space.k(), exchange, control).stop;
}

}  // namespace credence
