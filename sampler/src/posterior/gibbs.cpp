// The schedule of the chains: an annealed burn-in, then runs of doubling length until split R-hat and the
// standard errors are small. What no observation rests on is no part of a chain, and is drawn afresh after
// each sweep.
#include "posterior/gibbs.hpp"

#include <bitset>
#include <cmath>
#include <utility>

#include "credence/atomspace/hash.hpp"

namespace credence::posterior {
namespace {

void copy_lane(const LaneWorlds& from, std::size_t from_lane, LaneWorlds& to, std::size_t to_lane) {
  for (std::size_t variable = 0; variable < from.size(); ++variable)
    to[variable].lanes[to_lane] = from[variable].lanes[from_lane];
}

}  // namespace

Gibbs::Gibbs(const Task& task)
    : task_(task),
      graph_(task.model.graph),
      factors_of_(factors_by_variable(graph_)),
      colours_(coloured_sites(graph_, factors_of_, task.control)),
      later_sites_(later_sites(graph_)),
      blocks_(task.model, factors_of_) {
  if (!colours_) return;
  for (const Sites& sites : *colours_) site_work_ += sites.work;
  const double block_work = std::min(site_work_ * tuning::block_share, blocks_.most_work());
  most_sweeps_ = task.affordable_sweeps(site_work_ + block_work + later_sites_.work +
                                        static_cast<double>(task.questions.size()));
}

std::size_t Gibbs::updates_per_sweep() const {
  std::size_t updates = 0;
  for (const Sites& sites : *colours_) updates += sites.size();
  return updates;
}

Step Gibbs::step_of(const LaneModel& model, Chains& chains, float floor) const {
  return {model, chains.worlds.data(), mix_hash(~task_.seed, chains.sweeps),
          floor, chains.is_coupled,    chains.inverse_temperature};
}

void Gibbs::sweep(const LaneModel& model, Chains& chains, float floor) const {
  ++chains.sweeps;
  const Step step = step_of(model, chains, floor);
  for (std::size_t colour = 0; colour < colours_->size(); ++colour) {
    const Sites& sites = (*colours_)[colour];
    const auto grain =
        static_cast<std::size_t>(static_cast<double>(sites.size() * tuning::task_work) / sites.work) + 1;
    parallel_ranges(sites.size(), colour == Colouring::serial_colour ? sites.size() : grain,
                    [&](std::size_t begin, std::size_t end) { update_sites(step, sites, begin, end); });
  }
  chains.block_credit = std::min(chains.block_credit, 0.0) + site_work_ * tuning::block_share;
  if (chains.block_credit > 0 && !blocks_.empty()) chains.block_credit -= blocks_.sweep(step, task_.control);
}

template <class Visit>
void Gibbs::for_each_log_factor(const Visit& visit) {
  if (chains_.worlds.empty()) return;
  const Step step = step_of(task_.model, chains_, log_zero);
  for (const Factor& factor : graph_.factors) {
    const bool is_weighed =
        factor.defines == junction::none ||
        (factor.defines < graph_.observed_end && !graph_.variables[factor.defines].is_computed());
    if (is_weighed) visit(factor, log_factor(step, factor));
  }
}

std::array<double, chain_count> Gibbs::log_weights() {
  std::array<double, chain_count> sums{};
  for_each_log_factor([&](const Factor& /*factor*/, const Draws& logs) {
    std::ranges::transform(sums, logs.lanes, sums.begin(), std::plus());
  });
  return sums;
}

std::uint32_t Gibbs::most_violated() {
  std::pair<std::ptrdiff_t, std::uint32_t> worst;
  for_each_log_factor([&](const Factor& factor, const Draws& logs) {
    worst = std::max(
        worst, {std::ranges::count_if(logs.lanes, std::not_fn(is_possible)), graph_.scope_of(factor)[0]});
  });
  return worst.second;
}

bool Gibbs::burn_in() {
  if (!colours_) return false;
  chains_.worlds.resize(graph_.sizes.size());
  const Sites start = forward_sites(graph_, 1, graph_.observed_end);
  update_sites(step_of(task_.model, chains_, tuning::first_floor), start, 0, start.size());

  // While a chain is still impossible, all are annealed again, more slowly. Each keeps the first world that
  // held.
  LaneWorlds found;
  std::bitset<chain_count> has_found;
  std::uint64_t length = std::clamp<std::uint64_t>(most_sweeps_ / 4, 1, tuning::longest_burn_in);
  do {
    for (std::uint64_t done = 0; done < length; ++done) {
      if (task_.control.should_stop()) return false;
      const float progress = 2 * static_cast<float>(done + 1) / static_cast<float>(length);
      chains_.inverse_temperature =
          std::lerp(tuning::first_inverse_temperature, 1.0F, std::min(progress, 1.0F));
      sweep(task_.model, chains_,
            progress < 1 ? std::lerp(tuning::first_floor, tuning::last_floor, progress) : log_zero);
    }
    const auto weights = log_weights();
    if (found.empty()) found = chains_.worlds;
    for (std::size_t lane = 0; lane < chain_count; ++lane) {
      if (has_found[lane] || !is_possible(weights[lane])) continue;
      has_found[lane] = true;
      if (chains_.sweeps > length) copy_lane(chains_.worlds, lane, found, lane);
    }
    length *= 2;
  } while (!has_found.all() &&
           chains_.sweeps + length <= (has_found.any() ? most_sweeps_ / 2 : 2 * most_sweeps_));

  distinct_chains_ = has_found.count();
  for (std::size_t lane = 0, source = 0; lane < chain_count && has_found.any(); ++lane) {
    if (has_found[lane]) continue;
    do source = (source + 1) % chain_count;
    while (!has_found[source]);
    copy_lane(found, source, found, lane);
  }
  chains_.worlds = std::move(found);
  return has_found.any();
}

std::uint64_t Gibbs::count(const LaneModel& model, Chains& chains, std::uint64_t sweeps,
                           std::vector<Draws>& counts) const {
  Draws ones;
  ones.lanes.fill(1);
  for (std::uint64_t done = 0; done < sweeps; ++done) {
    if (task_.control.should_stop()) return done;
    sweep(model, chains);
    update_sites(step_of(model, chains, log_zero), later_sites_, 0, later_sites_.size());
    parallel_ranges(counts.size(), tuning::task_work, [&](std::size_t begin, std::size_t end) {
      add_where_passed(chains.worlds.data(), task_.questions.subspan(begin, end - begin), ones,
                       counts.data() + begin);
    });
  }
  return sweeps;
}

Estimates Gibbs::run() {
  // A float counts no further.
  constexpr std::uint64_t most_counted = std::uint64_t{1} << 24U;
  const std::uint64_t left =
      std::clamp<std::uint64_t>(most_sweeps_ - std::min(chains_.sweeps, most_sweeps_ / 2), 2, most_counted);
  // Halving from the end makes the last doubling use up the budget.
  std::uint64_t length = left / 2;
  while (!task_.sweeps && length > tuning::least_sweeps) length /= 2;

  std::array<std::vector<Draws>, 2> counts;
  counts.fill(std::vector<Draws>(task_.questions.size()));
  std::array<std::uint64_t, 2> sweeps{count(task_.model, chains_, length, counts[0]), 0};
  for (;; length *= 2) {
    sweeps[1] = count(task_.model, chains_, length, counts[1]);
    Estimates estimates = estimate(counts, sweeps);
    if (sweeps[1] < length || 4 * length > left || estimates.are_fine()) return estimates;
    sweeps[0] += sweeps[1];
    for (std::size_t question = 0; question < counts[0].size(); ++question) {
      auto& earlier = counts[0][question].lanes;
      std::ranges::transform(earlier, std::exchange(counts[1][question], {}).lanes, earlier.begin(),
                             std::plus());
    }
  }
}

Estimates Gibbs::estimate(const std::array<std::vector<Draws>, 2>& counts,
                          std::array<std::uint64_t, 2> sweeps) const {
  if (sweeps[0] == 0) return {};
  const std::size_t questions = task_.questions.size();
  Estimates estimates{std::vector<double>(questions), std::vector<sampling::Diagnosis>(questions),
                      (sweeps[0] + sweeps[1]) * chain_count, chains_.sweeps};
  const auto worlds = static_cast<double>(estimates.worlds);
  const auto distinct = static_cast<double>(distinct_chains_);
  parallel_each(questions, tuning::task_work / chain_count, [&](std::size_t question) {
    sampling::Pieces halves;
    std::array<double, chain_count> totals{};
    for (std::size_t half = 0; half < 2; ++half) {
      const Draws& passes = counts[half][question];
      // The square of 0 or 1 is itself.
      const double sum = std::accumulate(passes.lanes.begin(), passes.lanes.end(), 0.0);
      halves.add({passes, {0, static_cast<float>(sum)}, static_cast<std::uint32_t>(sweeps[half])});
      std::ranges::transform(totals, passes.lanes, totals.begin(), std::plus());
    }
    const double mean = estimates.means[question] = halves.moments.mean();
    sampling::Diagnosis& diagnosis = estimates.diagnoses[question] = sampling::diagnose(halves, worlds, true);
    // The halves of a slow chain are alike, so only whole chains are sure to be independent.
    double between = 0;
    for (const double total : totals)
      between += std::pow(total * chain_count / worlds - mean, 2) / (chain_count - 1);
    diagnosis.error = std::max({diagnosis.error, std::sqrt(between / distinct), 1 / worlds});
    // Copies that never moved agree for no good reason.
    if (distinct_chains_ < chain_count && between == 0)
      diagnosis.error = std::max(diagnosis.error, 1 / (distinct + 1) - 1.0 / (chain_count + 1));
  });
  return estimates;
}

std::vector<Draws> Gibbs::redraw(const LaneModel& model, std::size_t rounds, std::size_t stream) const {
  Chains chains{chains_.worlds, (stream + 1) << 32U, 0, true};
  for (Values& values : chains.worlds) values.lanes.fill(values.lanes[stream % chain_count]);
  const std::uint64_t sweeps = std::clamp<std::uint64_t>(
      most_sweeps_ / 4 / rounds, tuning::least_worlds_per_draw, tuning::worlds_per_draw);
  for (std::uint64_t done = 0; done < sweeps / 4 && !task_.control.should_stop(); ++done)
    sweep(model, chains);
  std::vector<Draws> means(task_.questions.size());
  const auto counted = static_cast<float>(count(model, chains, sweeps, means));
  for (Draws& mean : means) {
    for (float& lane : mean.lanes) lane /= counted;
  }
  return means;
}

const LaneWorlds& Gibbs::advance(const LaneModel& model, std::uint64_t sweeps) {
  for (std::uint64_t done = 0; done < sweeps && !task_.control.should_stop(); ++done) sweep(model, chains_);
  return chains_.worlds;
}

std::vector<std::uint32_t> Gibbs::best_world() {
  std::vector<std::uint32_t> best(graph_.sizes.size());
  double greatest = log_zero;
  const std::uint64_t sweeps = std::min(most_sweeps_ / 2, 4 * tuning::longest_burn_in) + 1;
  for (std::uint64_t done = 0; done < sweeps && (done == 0 || !task_.control.should_stop()); ++done) {
    const auto weights = log_weights();
    const auto lane = static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin());
    if (weights[lane] > greatest)
      std::ranges::transform(chains_.worlds, best.begin(),
                             [&](const Values& values) { return values.lanes[lane]; });
    greatest = std::max(greatest, weights[lane]);
    // Simulated annealing: the chains cool until they only climb.
    chains_.inverse_temperature =
        std::pow(tuning::last_inverse_temperature, static_cast<float>(done + 1) / static_cast<float>(sweeps));
    sweep(task_.model, chains_);
  }
  return best;
}

}  // namespace credence::posterior
