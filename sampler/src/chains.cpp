// Keeps the arrays that the kernel works on, and turns their sums into truth values.
#include "chains.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::sampling {

Chains::Chains(const Plan& plan, const DerivationGraph& graph, const SampleSettings& settings, double k)
    : plan_(plan),
      graph_(graph),
      settings_(settings),
      k_(k),
      starts_(plan.steps.size()),
      kept_(revises(settings.dynamics) ? plan.steps.size() : 0),
      draws_(plan.slot_count()),
      distances_(plan.steps.size()),
      deviations_(plan.steps.size()),
      tallies_(plan.steps.size()),
      window_bins_(plan.steps.size() * settings.bins) {
  if (folds_often()) {
    folded_ = ZeroedArray<Folded>(plan.steps.size());
    folded_bins_ = ZeroedArray<float>(plan.steps.size() * settings.bins);
  }
  if (keeps_start()) {
    start_bins_ = ZeroedArray<float>(plan.steps.size() * settings.bins);
  }
  for (std::size_t constant = 0; constant < plan.constants.size(); ++constant) {
    draws_[plan.steps.size() + constant].lanes.fill(plan.constants[constant]);
  }
  constexpr std::size_t grain = 1024;
  parallel_each(plan.steps.size(), grain, [&](std::size_t index) {
    const auto step = static_cast<std::uint32_t>(index);
    const Node& node = graph[plan.nodes[step]];
    const bool from_evidence = settings.dynamics == Dynamics::Plain && node.evidence.known();
    start_from(step, {from_evidence ? node.evidence : node.value});
    // Evidence that stands alone has nothing to be revised with, and a certain value would never move.
    if (!kept_.empty() && plan.steps[step].term_count > 0 && node.value.count != certain) {
      kept_[step] = static_cast<float>(confidence_of(count_cap(step), k));
    }
  });
}

void Chains::start_from(std::uint32_t step, const Belief& start) {
  starts_[step] = start.value;
  deviations_[step].centre = static_cast<float>(start.value.strength);
  if (!keeps_start() || !plan_.steps[step].tallied) return;
  if (start.bins.empty()) {
    fill_histogram(start.value, bins_of(start_bins_, step));
  } else {
    std::ranges::copy(start.bins, bins_of(start_bins_, step).begin());
  }
}

ChainArrays Chains::arrays() const {
  return {.draws = draws_.data(),
          .distances = distances_.data(),
          .deviations = deviations_.data(),
          .kept = kept_.empty() ? nullptr : kept_.data(),
          .bins = window_bins_.data(),
          .bin_count = settings_.bins};
}

void Chains::scatter(const Schedule& schedule, std::uint64_t key) {
  sweep(schedule, {.key = key, .tally = false, .starts = starts_.data()});
}

void Chains::sweep(const Schedule& schedule, const Pass& pass) {
  const ChainArrays chains = arrays();
  schedule.run([&](std::span<const std::uint32_t> steps) { visit_steps(plan_, chains, pass, steps); });
}

void Chains::cut(std::uint32_t step, std::uint32_t pending) {
  if (pending == 0) return;
  const Pieces pieces(distances_[step], deviations_[step], pending);
  Tally& tally = tallies_[step];
  tally.round.add(pieces);
  tally.window.add(pieces.moments);
  tally.cut_draws += pieces.moments.count;
  distances_[step] = {};
  deviations_[step] = {.centre = static_cast<float>(pieces.moments.mean())};
}

void Chains::judge(std::uint32_t step) {
  Tally& tally = tallies_[step];
  if (tally.round.count == 0) return;
  tally.diagnosis = diagnose(tally.round, tally.cut_draws, plan_.steps[step].lags);
  tally.round = {};
}

void Chains::discard(std::uint32_t step) {
  tallies_[step] = {.diagnosis = tallies_[step].diagnosis};
  if (folds_often()) folded_[step] = {};
  std::ranges::fill(bins_of(window_bins_, step), 0);
}

TruthValue Chains::fold(std::uint32_t step, std::uint32_t pending, std::uint32_t sweeps,
                        std::span<float> bins) {
  Tally& tally = tallies_[step];
  const Moments uncut = Pieces(distances_[step], deviations_[step], pending).moments;
  Moments window = tally.window;
  window.add(uncut);
  // The next cut will add the uncut draws to the window again.
  tally.window = {};
  tally.window.add(uncut, -1);

  Folded only_fold{};
  Folded& folded = folds_often() ? folded_[step] : only_fold;
  const double share = folded.add(window, settings_);
  const auto counts = bins_of(window_bins_, step);
  const auto averaged = folds_often() ? bins_of(folded_bins_, step) : bins;
  const double per_draw = share / window.count;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    bins[bin] = averaged[bin] = static_cast<float>((1 - share) * averaged[bin] + per_draw * counts[bin]);
  }
  std::ranges::fill(counts, 0);
  return primary(step, folded, sweeps, bins);
}

bool Chains::window(std::uint32_t step, std::span<float> bins) const {
  const auto counts = bins_of(window_bins_, step);
  const auto total = static_cast<float>(std::reduce(counts.begin(), counts.end()));
  if (total == 0) return false;
  std::ranges::transform(counts, bins.begin(), [&](auto count) { return static_cast<float>(count) / total; });
  return true;
}

double Chains::mean(std::uint32_t step) const { return deviations_[step].centre; }

double Chains::count_cap(std::uint32_t step) const {
  const double chained = graph_[plan_.nodes[step]].value.count;
  if (settings_.dynamics == Dynamics::Plain) return std::max(chained, tuning::greatest_plain_count);
  return revises(settings_.dynamics) ? decayed_count(chained, k_, settings_.decay) : chained;
}

TruthValue Chains::primary(std::uint32_t step, const Folded& folded, std::uint32_t sweeps,
                           std::span<float> bins) const {
  Spread spread = Spread::around(folded.moments, plan_.steps[step].conditional.count);
  double strength = settle_strength(graph_[plan_.nodes[step]].value.strength, spread.mean,
                                    tallies_[step].diagnosis.error, folded.draws);
  if (keeps_start()) {
    const double unrevised = kept_.empty() ? 0 : std::pow(kept_[step], sweeps);
    const double share = 1 - (settings_.fold_weight ? folded.weight : 1) * (1 - unrevised);
    spread = spread.mixed_with(Spread::of(starts_[step]), share);
    strength = std::lerp(strength, starts_[step].strength, share);
    std::ranges::transform(bins, bins_of(start_bins_, step), bins.begin(), [&](float mass, float start) {
      return std::lerp(mass, start, static_cast<float>(share));
    });
  }
  const double cap = count_cap(step);
  const TruthValue value{strength, spread.count(cap)};
  // The draws know nothing of the decay, so where it sets the count they are too narrow to show the value.
  if (value.count == cap && cap < graph_[plan_.nodes[step]].value.count) fill_histogram(value, bins);
  return value;
}

}  // namespace credence::sampling
