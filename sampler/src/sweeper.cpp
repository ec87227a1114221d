// Decides how long each atom is swept. Every choice rests on counts of work, never on the clock, so that a
// run is repeatable.
#include "sweeper.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <tuple>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::sampling {
namespace {

constexpr std::size_t steps_per_task = 512;
constexpr std::size_t most_named = 5;

class Sweeper {
 public:
  Sweeper(const Plan& plan, const DerivationGraph& graph, const SampleSettings& settings, double k,
          const Exchange& exchange, const RunControl& control)
      : plan_(plan),
        graph_(graph),
        settings_(settings),
        exchange_(exchange),
        control_(control),
        active_(plan) {
    if (settings.dynamics == Dynamics::Dual) {
      layers_.emplace_back(plan, graph, settings, k * tuning::conservative);
      layers_.emplace_back(plan, graph, settings, k * tuning::adventurous);
    } else {
      layers_.emplace_back(plan, graph, settings, k);
    }
  }

  SampleReport run() && {
    control_.report({.stage = "sampling", .total = settings_.sweeps.value_or(0)});
    recall_starts();
    burn_in();
    if (stopped()) return std::move(report_);
    if (settings_.sweeps) {
      sweep_exactly(*settings_.sweeps - report_.sweeps);
    } else {
      sweep_until_settled();
    }
    fold(active_.steps(), !stopped());
    summarise();
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool stopped() const { return report_.stop != StopReason::Complete; }
  [[nodiscard]] std::uint32_t tallied_sweeps() const { return report_.sweeps - report_.burn_in; }
  [[nodiscard]] std::uint64_t key_of(std::uint64_t sweep) const {
    return key_of_sweep(settings_.seed, sweep);
  }

  template <class Body>
  void for_each_tallied(std::span<const std::uint32_t> steps, const Body& body) {
    parallel_each(steps.size(), steps_per_task, [&](std::size_t place) {
      if (!plan_.steps[steps[place]].tallied) return;
      for (Chains& chains : layers_) body(chains, steps[place]);
    });
  }

  template <class Test>
  [[nodiscard]] std::vector<std::uint32_t> active_steps_where(const Test& test) const {
    const std::span<const std::uint32_t> active = active_.steps();
    Flags passes(active.size());
    parallel_each(active.size(), steps_per_task,
                  [&](std::size_t place) { passes[place] = test(active[place]) ? 1 : 0; });
    std::vector<std::uint32_t> steps;
    for (std::size_t place = 0; place < active.size(); ++place) {
      if (passes[place] != 0) steps.push_back(active[place]);
    }
    return steps;
  }

  void recall_starts() {
    if (!exchange_.recall) return;
    for_each_tallied(active_.steps(), [&](Chains& chains, std::uint32_t step) {
      if (const Outcome* last = exchange_.recall(plan_.nodes[step])) {
        chains.start_from(step, &chains == &layers_.front() ? last->primary : last->instantaneous);
      }
    });
  }

  void sweep_once(const Schedule& schedule, bool tally) {
    ++report_.sweeps;
    for (Chains& chains : layers_) chains.sweep(schedule, {.key = key_of(report_.sweeps), .tally = tally});
    if (exchange_.watch) exchange_.watch(report_.sweeps, layers_.front().draws());
    report_.derivations_run += schedule.term_count() * layers_.size();
    work_ += schedule.cost();
    control_.report({.stage = "sampling", .done = report_.sweeps, .total = settings_.sweeps.value_or(0)});
    if (report_.sweeps != settings_.sweeps) report_.stop = control_.should_stop().value_or(report_.stop);
  }

  void burn_in() {
    auto carriers = active_steps_where([&](std::uint32_t step) { return plan_.steps[step].carries; });
    if (carriers.empty()) return;
    const Schedule schedule(plan_, std::move(carriers));
    for (Chains& chains : layers_) chains.scatter(schedule, key_of(0));
    const std::uint32_t sweeps =
        settings_.sweeps ? std::min(*settings_.sweeps / 4, tuning::longest_burn_in) : tuning::burn_in_sweeps;
    while (report_.sweeps < sweeps && !stopped()) sweep_once(schedule, false);
    report_.burn_in = report_.sweeps;
  }

  /// Sweeps in two halves, and diagnoses them.
  void sweep_round(std::uint32_t sweeps) {
    for (const std::uint32_t half : {sweeps - sweeps / 2, sweeps / 2}) {
      for (; pending_ < half && !stopped(); ++pending_) {
        // A fold that is due waits for the next sweep, so that the last one always has draws.
        if (settings_.fold_every > 0 && tallied_sweeps() % settings_.fold_every == 0)
          fold(active_.steps(), false);
        sweep_once(active_, true);
      }
      for_each_tallied(active_.steps(),
                       [&](Chains& chains, std::uint32_t step) { chains.cut(step, pending_); });
      pending_ = 0;
    }
    for_each_tallied(active_.steps(), [](Chains& chains, std::uint32_t step) { chains.judge(step); });
  }

  void sweep_exactly(std::uint32_t sweeps) {
    for (std::uint32_t rounds = (sweeps + tuning::longest_round - 1) / tuning::longest_round;
         rounds > 0 && !stopped(); --rounds) {
      const std::uint32_t round = sweeps / rounds;
      sweep_round(round);
      sweeps -= round;
    }
  }

  /// Each round doubles the sweeps, for the atoms that need them and all that those rest on.
  void sweep_until_settled() {
    sweep_round(tuning::first_round);
    while (!stopped()) {
      std::optional<Schedule> next = afford(tuning::to_refine, [&](const Chains& chains, std::uint32_t step) {
        return tallied_sweeps() < tuning::refined_sweeps ||
               !chains.tally(step).diagnosis.is_fine(chains.mean(step));
      });
      if (!next) {
        next = afford(tuning::to_converge, [&](const Chains& chains, std::uint32_t step) {
          const auto fault = chains.tally(step).diagnosis.fault();
          return fault == Unsettled::State::Stuck ? tallied_sweeps() < tuning::to_converge.sweeps_at_any_cost
                                                  : fault.has_value();
        });
      }
      if (!next) return;

      std::vector<std::uint32_t> settled;
      std::ranges::set_difference(active_.steps(), next->steps(), std::back_inserter(settled));
      fold(settled, true);
      active_ = std::move(*next);
      for_each_tallied(active_.steps(), [](Chains& chains, std::uint32_t step) {
        if (chains.tally(step).diagnosis.disagrees()) chains.discard(step);
      });
      sweep_round(tallied_sweeps());
    }
  }

  /// The schedule for the steps that need another round, if there are any and it is allowed.
  template <class Needs>
  [[nodiscard]] std::optional<Schedule> afford(const tuning::Allowance& allowance, const Needs& needs) const {
    const std::uint64_t round = tallied_sweeps();
    const bool at_any_cost = 2 * round <= allowance.sweeps_at_any_cost;
    if (2 * round > allowance.sweeps || (!at_any_cost && work_ > allowance.work)) return std::nullopt;
    auto goals = active_steps_where([&](std::uint32_t step) {
      return plan_.steps[step].tallied &&
             std::ranges::any_of(layers_, [&](const Chains& chains) { return needs(chains, step); });
    });
    if (goals.empty()) return std::nullopt;
    Schedule schedule(plan_, std::move(goals));
    if (!at_any_cost && work_ + round * schedule.cost() > allowance.work) return std::nullopt;
    return schedule;
  }

  void fold(std::span<const std::uint32_t> steps, bool done) {
    parallel_ranges(steps.size(), steps_per_task, [&](std::size_t begin, std::size_t end) {
      Outcome outcome{{.bins = Histogram(settings_.bins)}, {.bins = Histogram(settings_.bins)}};
      for (const std::uint32_t step : steps.subspan(begin, end - begin)) {
        if (!plan_.steps[step].tallied) continue;
        const auto has_draws = [&](const Chains& chains) {
          return chains.window(step, outcome.instantaneous.bins);
        };
        if (!std::ranges::all_of(layers_, has_draws)) continue;
        for (Chains& chains : layers_) {
          Belief& belief = &chains == &layers_.front() ? outcome.primary : outcome.instantaneous;
          belief.value = chains.fold(step, pending_, report_.sweeps, belief.bins);
        }
        outcome.error = layers_.front().tally(step).diagnosis.error;
        exchange_.publish(plan_.nodes[step], outcome, done);
      }
    });
  }

  void summarise() {
    std::vector<std::pair<Unsettled, std::uint64_t>> unsettled;
    std::mutex mutex;
    parallel_ranges(plan_.steps.size(), steps_per_task, [&](std::size_t begin, std::size_t end) {
      SampleReport part;
      for (auto step = static_cast<std::uint32_t>(begin); step < end; ++step) {
        if (!plan_.steps[step].tallied) continue;
        ++part.sampled;
        const Diagnosis& diagnosis = layers_.front().tally(step).diagnosis;
        const auto fault = diagnosis.fault();
        if (fault != Unsettled::State::Stuck) part.worst_r_hat = std::max(part.worst_r_hat, diagnosis.r_hat);
        part.worst_error = std::max(part.worst_error, diagnosis.error);
        if (!fault) continue;
        const std::scoped_lock lock(mutex);
        unsettled.push_back({{graph_[plan_.nodes[step]].atom, *fault, diagnosis.r_hat, diagnosis.error},
                             plan_.steps[step].key});
      }
      const std::scoped_lock lock(mutex);
      report_.sampled += part.sampled;
      report_.worst_r_hat = std::max(report_.worst_r_hat, part.worst_r_hat);
      report_.worst_error = std::max(report_.worst_error, part.worst_error);
    });
    report_.unsettled_count = unsettled.size();
    const auto named = std::span(unsettled).first(std::min(unsettled.size(), most_named));
    std::ranges::partial_sort(
        unsettled, unsettled.begin() + std::ssize(named), std::greater{},
        [](const auto& entry) { return std::tuple(entry.first.state, entry.first.error, entry.second); });
    for (const auto& entry : named) report_.unsettled.push_back(entry.first);
  }

  const Plan& plan_;
  const DerivationGraph& graph_;
  const SampleSettings& settings_;
  const Exchange& exchange_;
  const RunControl& control_;

  std::vector<Chains> layers_;  ///< the primary value's, and under dual dynamics the instantaneous one's
  Schedule active_;
  std::uint32_t pending_ = 0;  ///< the sweeps of this half of a round
  std::uint64_t work_ = 0;
  SampleReport report_;
};

}  // namespace

SampleReport sweep(const Plan& plan, const DerivationGraph& graph, const SampleSettings& settings, double k,
                   const Exchange& exchange, const RunControl& control) {
  return Sweeper(plan, graph, settings, k, exchange, control).run();
}

}  // namespace credence::sampling
