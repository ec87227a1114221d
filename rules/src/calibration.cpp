#include "credence/rules/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>

#include "credence/atomspace/log_gamma.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/rules/valuation.hpp"

namespace credence {
namespace {

/// The worths that are tried: from 1/2 to 256, by factors of the root of 2.
constexpr std::size_t worth_steps = 19;
double worth_at(std::size_t step) { return std::exp2(static_cast<double>(step) / 2 - 1); }

/// For each of those worths, how badly some evidence is predicted, in nats.
using Losses = std::array<double, worth_steps>;

void add_losses(Losses& total, const Losses& part) {
  std::ranges::transform(total, part, total.begin(), std::plus());
}

/// Minus the log of the beta-binomial probability of the evidence, up to a term that no fit changes.
/// A few statements are taken to be plain wrong, so that those cannot sway the fit.
double prediction_loss(TruthValue evidence, TruthValue estimate) {
  constexpr double wrong_share = 0.02;
  constexpr double largest_count = 1e4;
  constexpr double least_parameter = 0.05;
  const double trials = std::min(evidence.count, largest_count);
  const double hits = evidence.strength * trials;
  const double count = std::min(estimate.count, largest_count);
  const double a = estimate.strength * count + least_parameter;
  const double b = (1 - estimate.strength) * count + least_parameter;
  const double over_chance =
      log_beta(a + hits, b + trials - hits) - log_beta(a, b) - log_beta(1 + hits, 1 + trials - hits);
  return -std::log(wrong_share + (1 - wrong_share) * std::exp(over_chance));
}

/// The best derivation of a weighed node, if the node's evidence says anything about its rule's worth.
const Derivation* tested_derivation(const DerivationGraph& graph, const Node& node) {
  if (node.merge == Merge::None || node.worth == certain) return nullptr;
  // An argument that only raises a fact does not fail by falling short of it.
  if (node.pull == Pull::Up && node.evidence.strength >= node.estimate) return nullptr;
  if (node.pull == Pull::Down && node.evidence.strength <= node.estimate) return nullptr;
  const Derivation& best = *std::ranges::max_element(graph.merged(node), {}, &Derivation::count);
  return graph.rules()[best.rule].voice != Voice::Exact ? &best : nullptr;
}

struct Tested {
  std::size_t atoms = 0;
  Losses losses{};

  /// The best worth and its loss, under a log-normal prior around `expected`.
  [[nodiscard]] std::pair<double, double> best(double expected, double deviation) const {
    std::pair<double, double> least{certain, expected};
    for (std::size_t step = 0; step < worth_steps; ++step) {
      const double distance = std::log(worth_at(step) / expected) / deviation;
      least = std::min(least, {losses[step] + distance * distance / 2, worth_at(step)});
    }
    return {least.second, least.first};
  }
};

/// By rule.
std::vector<Tested> test_rules(DerivationGraph& graph, const AtomSpace& space, std::span<const NodeId> sample,
                               const Calibration& calibration) {
  graph.seal();
  weigh_on_evidence(graph, space, {.calibration = calibration});
  const std::size_t rules = graph.rules().all().size();
  std::vector<Calibration> trials(worth_steps, calibration);
  for (std::size_t step = 0; step < worth_steps; ++step) trials[step].worths.assign(rules, worth_at(step));

  std::vector<std::pair<const Derivation*, Losses>> results(sample.size());
  parallel_each(sample.size(), 64, [&](std::size_t item) {
    const Node& node = graph[sample[item]];
    auto& [best, losses] = results[item];
    best = tested_derivation(graph, node);
    for (std::size_t step = 0; best != nullptr && step < worth_steps; ++step) {
      const double count = appraise(graph, *best, frame_of(node), trials[step]).count;
      losses[step] = prediction_loss(node.evidence, {node.estimate, count});
    }
  });
  std::vector<Tested> tested(rules);
  for (const auto& [best, losses] : results) {
    if (best == nullptr) continue;
    ++tested[index_of(best->rule)].atoms;
    add_losses(tested[index_of(best->rule)].losses, losses);
  }
  return tested;
}

/// Each named set of rules gets a worth, and each rule leaves it as far as its own atoms demand.
/// Returns the loss.
double fit_worths(std::span<const Rule> rules, std::span<const Tested> tested, std::vector<double>& worths) {
  constexpr double deviation_of_sets = 2;
  constexpr double deviation_in_set = 0.3;
  std::map<std::string_view, Tested> sets;
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    Tested& set = sets[rules[rule].set];
    set.atoms += tested[rule].atoms;
    add_losses(set.losses, tested[rule].losses);
  }
  double total = 0;
  worths.assign(rules.size(), Calibration::unfitted_worth);
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    const Tested& set = sets[rules[rule].set];
    if (set.atoms < fewest_to_fit) continue;
    const double of_set = set.best(Calibration::unfitted_worth, deviation_of_sets).first;
    const auto [worth, loss] = tested[rule].best(of_set, deviation_in_set);
    worths[rule] = worth;
    total += loss;
  }
  return total;
}

}  // namespace

Calibration fit_calibration(DerivationGraph& graph, const AtomSpace& space, std::span<const NodeId> sample) {
  // Premises are taken at their word unless doubting them predicts clearly better.
  constexpr double nats_to_doubt = 2;
  constexpr std::array base_rate_counts{0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0, 256.0};
  const bool has_rates =
      std::ranges::any_of(sample, [&](NodeId node) { return graph[node].base != NodeId::none; });

  Calibration best;
  double least = certain;
  for (const double count : std::span(base_rate_counts).first(has_rates ? base_rate_counts.size() : 1)) {
    Calibration trial{.base_rate_count = count};
    const std::vector<Tested> tested = test_rules(graph, space, sample, trial);
    const double loss =
        fit_worths(graph.rules().all(), tested, trial.worths) + (count > 0 ? nats_to_doubt : 0);
    if (loss > least + 4 * nats_to_doubt) break;
    if (loss < least) best = std::move(trial);
    least = std::min(least, loss);
  }
  // The fit saw raw evidence. In a run most premises have been revised, which takes out part of the noise.
  best.base_rate_count /= 2;
  return best;
}

}  // namespace credence
