// Batches of sixteen worlds are drawn in runs of a fixed length, whose sums are pooled in order. So the
// result is the same on any number of threads. Weights are kept relative to the greatest, so none underflows.
#include "posterior/weighting.hpp"

#include <cmath>
#include <utility>

#include "credence/atomspace/hash.hpp"

namespace credence::posterior {

Weighting::Weighting(const Task& task)
    : task_(task),
      sites_(forward_sites(task.model.graph, 1, task.model.graph.observed_end)),
      later_sites_(later_sites(task.model.graph)),
      tests_(task.questions.begin(), task.questions.end()),
      batch_work_(sites_.work + later_sites_.work +
                  static_cast<double>(2 * tests_.size() + tuning::batch_work)),
      most_batches_(task.sweeps ? *task.sweeps * tuning::batches_per_sweep
                                : task.affordable_sweeps(batch_work_)),
      weights_(tests_.size() + 1),
      squares_(tests_.size() + 1) {
  tests_.push_back(junction::passed);
}

Weighting::LaneSums Weighting::weigh(const LaneModel& model, std::uint64_t first_batch,
                                     std::uint64_t end_batch, bool is_coupled) const {
  // Weights may be this much above the shift, with their squares still far within a float.
  constexpr float headroom = 20;
  LaneWorlds worlds(model.graph.sizes.size());
  LaneSums sums{{}, std::vector<Draws>(tests_.size()), std::vector<Draws>(tests_.size())};
  sums.shifts.lanes.fill(log_zero);
  for (std::uint64_t batch = first_batch; batch < end_batch; ++batch) {
    if (batch_work_ > tuning::task_work && task_.control.should_stop()) break;
    const Step step{model, worlds.data(), mix_hash(task_.seed, batch), log_zero, is_coupled};
    Draws logs{};
    update_sites(step, sites_, 0, sites_.size(), &logs);
    if (std::ranges::none_of(logs.lanes, is_possible)) continue;
    update_sites(step, later_sites_, 0, later_sites_.size());

    Draws weights{};
    Draws squares{};
    Draws scales{};
    for (std::size_t lane = 0; lane < chain_count; ++lane) {
      float& shift = sums.shifts.lanes[lane];
      const float log = logs.lanes[lane];
      scales.lanes[lane] =
          log > shift + headroom && is_possible(log) ? std::exp(std::exchange(shift, log) - log) : 1;
      weights.lanes[lane] = is_possible(log) ? std::exp(log - shift) : 0;
      squares.lanes[lane] = weights.lanes[lane] * weights.lanes[lane];
    }
    for (std::size_t test = 0; test < tests_.size() && std::ranges::min(scales.lanes) < 1; ++test) {
      for (std::size_t lane = 0; lane < chain_count; ++lane) {
        sums.weights[test].lanes[lane] *= scales.lanes[lane];
        sums.squares[test].lanes[lane] *= scales.lanes[lane] * scales.lanes[lane];
      }
    }
    add_where_passed(worlds.data(), tests_, weights, sums.weights.data());
    add_where_passed(worlds.data(), tests_, squares, sums.squares.data());
  }
  return sums;
}

void Weighting::pool(const LaneSums& sums) {
  const double shift = std::max<double>(shift_, std::ranges::max(sums.shifts.lanes));
  const double kept = std::exp(std::exchange(shift_, shift) - shift);
  std::array<double, chain_count> scales{};
  for (std::size_t lane = 0; lane < chain_count; ++lane)
    scales[lane] = std::exp(sums.shifts.lanes[lane] - shift);
  for (std::size_t test = 0; test < tests_.size(); ++test) {
    weights_[test] *= kept;
    squares_[test] *= kept * kept;
    for (std::size_t lane = 0; lane < chain_count; ++lane) {
      weights_[test] += scales[lane] * sums.weights[test].lanes[lane];
      squares_[test] += scales[lane] * scales[lane] * sums.squares[test].lanes[lane];
    }
  }
}

bool Weighting::advance() {
  const std::uint64_t end = std::min(
      most_batches_,
      std::max(2 * batches_, std::min(tuning::batches_per_run, most_batches_ / tuning::pilot_fraction + 1)));
  while (batches_ < end && !task_.control.should_stop()) {
    const std::uint64_t runs = (end - batches_ + tuning::batches_per_run - 1) / tuning::batches_per_run;
    std::vector<LaneSums> sums(std::min<std::uint64_t>(runs, 2 * worker_count()));
    parallel_each(sums.size(), 1, [&](std::size_t run) {
      const std::uint64_t first = batches_ + run * tuning::batches_per_run;
      sums[run] = weigh(task_.model, first, std::min(first + tuning::batches_per_run, end), false);
    });
    for (const LaneSums& run : sums) pool(run);
    batches_ = std::min(end, batches_ + sums.size() * tuning::batches_per_run);
  }
  if (batches_ == most_batches_ || task_.control.should_stop()) return false;
  return task_.sweeps || effective_sample() < tuning::large_sample || !estimates().are_fine();
}

double Weighting::effective_sample() const {
  return squares_.back() > 0 ? weights_.back() * weights_.back() / squares_.back() : 0;
}

double Weighting::projected_sample() const {
  // One world always outweighs the others, so it is no evidence of a share.
  return std::max(0.0, effective_sample() - 1) * static_cast<double>(most_batches_) /
         static_cast<double>(std::max<std::uint64_t>(batches_, 1));
}

bool Weighting::run_while_effective() {
  const double needed = std::min(tuning::large_sample,
                                 tuning::efficient_share * static_cast<double>(most_batches_ * chain_count));
  while (advance()) {
    if (batches_ * tuning::pilot_fraction >= most_batches_ && projected_sample() < needed) return false;
  }
  return projected_sample() >= needed || task_.control.should_stop();
}

void Weighting::run() {
  while (advance()) {
  }
}

Estimates Weighting::estimates() const {
  const double total = weights_.back();
  if (total == 0) return {};
  Estimates estimates{.worlds = batches_ * chain_count, .sweeps = batches_ / tuning::batches_per_sweep};
  const double sample = effective_sample();
  for (std::size_t test = 0; test + 1 < tests_.size(); ++test) {
    const double mean = weights_[test] / total;
    // The delta method for a ratio. A few heavy worlds agree with each other by chance, so they set a floor.
    const double spread = squares_[test] * (1 - 2 * mean) + squares_.back() * mean * mean;
    const double least = sample < tuning::credible_sample ? 0.5 / std::sqrt(sample) : 1 / sample;
    estimates.means.push_back(mean);
    estimates.diagnoses.push_back({.error = std::max(std::sqrt(std::max(spread, 0.0)) / total, least)});
  }
  return estimates;
}

std::vector<Draws> Weighting::redraw(const LaneModel& model, std::size_t rounds, std::size_t stream) const {
  const double wanted =
      static_cast<double>(tuning::worlds_per_draw * batches_ * chain_count) / effective_sample();
  const std::uint64_t batches =
      std::max(tuning::least_worlds_per_draw,
               std::min(static_cast<std::uint64_t>(wanted), most_batches_ / 2 / rounds));
  std::vector<Draws> means = weigh(model, stream * batches, (stream + 1) * batches, true).weights;
  const Draws totals = means.back();
  means.pop_back();
  for (Draws& mean : means)
    std::ranges::transform(mean.lanes, totals.lanes, mean.lanes.begin(), std::divides());
  return means;
}

}  // namespace credence::posterior
