// Probes and draws of the strengths. The draws are those that every other part of the program gets.
#include "posterior/doubt.hpp"

#include <cmath>

#include "credence/exact/first_order.hpp"
#include "posterior/tuning.hpp"
#include "worlds/sweeps.hpp"
#include "worlds/tuning.hpp"

namespace credence::posterior {
namespace {

double deviation_of(const ground::Strength& strength) {
  return std::sqrt(strength.value.strength * (1 - strength.value.strength) / (strength.value.count + 1));
}

exact::Chance chance_of(const worlds::Estimate& estimate) {
  return {estimate.value.strength, 1 - estimate.value.strength};
}

}  // namespace

Doubt::Doubt(const worlds::Job& job, std::span<const std::uint32_t> questions)
    : job_(job), questions_(questions), sources_(job.program()) {
  for (std::uint32_t strength = 0; strength < job.program().strengths.size(); ++strength) {
    if (sources_.add(ground::StrengthId{strength}) != worlds::DrawnStrengths::none)
      varying_.push_back(strength);
  }
}

double Doubt::work() const {
  return worlds::tuning::work_of_strength * static_cast<double>(varying_.size()) +
         worlds::tuning::work_of_question * static_cast<double>(questions_.size());
}

void Doubt::count_to_first_order(std::size_t probes, const Reevaluate& reevaluate) const {
  const ground::Program& program = job_.program();
  // A step is this share of a standard deviation, and small beside each strength's distance from 0 and 1.
  double step = 1e-5;
  for (const std::uint32_t place : varying_) {
    const double stated = program.strengths[place].value.strength;
    step = std::min(step, 0.01 * std::min(stated, 1 - stated) / deviation_of(program.strengths[place]));
  }
  std::vector<double> variances(questions_.size());
  for (std::size_t first = 0; first < probes; first += chain_count) {
    junction::StrengthValues strengths(program, std::min(chain_count, probes - first));
    for (std::size_t index = 0; index < varying_.size(); ++index) {
      const std::size_t lane = index % probes - first;
      if (lane >= strengths.lanes) continue;
      const ground::Strength& strength = program.strengths[varying_[index]];
      const bool falls = index >= probes && mix_hash(strength.key, index) % 2 == 0;
      strengths.values[varying_[index] * strengths.lanes + lane] +=
          (falls ? -step : step) * deviation_of(strength);
    }
    const std::vector<double> shifts = reevaluate(strengths, 0);
    if (job_.should_stop()) return count_after_stop();
    for (std::size_t at = 0; at < shifts.size(); ++at) {
      const std::size_t row = at / strengths.lanes;
      if (std::abs(shifts[at]) > tuning::rounding * job_.estimate(questions_[row]).value.strength)
        variances[row] += std::pow(shifts[at] / step, 2);
    }
  }
  for (std::size_t row = 0; row < questions_.size(); ++row) {
    worlds::Estimate& estimate = job_.estimate(questions_[row]);
    estimate.value.count = exact::count_for(chance_of(estimate), std::sqrt(variances[row]));
  }
}

junction::StrengthValues Doubt::draw(std::uint32_t sweep) const {
  // A draw that rounded to 0 or 1 would turn a soft rule into a certain one.
  constexpr double margin = 1e-15;
  std::vector<sampling::Draws> draws(varying_.size());
  draw_strengths(sources_, sampling::key_of_sweep(job_.settings.sampling.seed, sweep), draws.data());
  junction::StrengthValues strengths(job_.program(), chain_count);
  for (std::size_t source = 0; source < varying_.size(); ++source) {
    for (std::size_t lane = 0; lane < chain_count; ++lane) {
      double& value = strengths.values[varying_[source] * chain_count + lane];
      const double kept = std::clamp<double>(draws[source].lanes[lane], margin, 1 - margin);
      value = worlds::is_kept_as_complement(value) ? 1 - kept : kept;
    }
  }
  return strengths;
}

void Doubt::count_after_stop() const {
  double least = certain;
  for (const std::uint32_t place : varying_)
    least = std::min(least, job_.program().strengths[place].value.count);
  for (const std::uint32_t question : questions_) job_.estimate(question).value.count = least;
}

void Doubt::spread(const Redrawing& redrawing, const Reevaluate& reevaluate) const {
  const std::size_t rows = questions_.size();
  const std::size_t last = redrawing.is_noisy ? replicates - 1 : 0;
  const worlds::Sweeps sweeps(job_, redrawing.sweeps, redrawing.work + work(),
                              redrawing.bytes + replicates * rows * chain_count * sizeof(double));
  worlds::Spreads spreads(job_, questions_, redrawing.sweeps,
                          redrawing.sweeps >= tuning::least_sweeps_of_histogram);
  std::vector<std::array<std::vector<double>, replicates>> buffers(sweeps.buffers());
  std::vector<double> noises(rows);
  const std::uint32_t done = sweeps.run(
      [&](std::size_t /*runner*/, std::uint32_t sweep, std::size_t buffer) {
        const junction::StrengthValues strengths = draw(sweep);
        for (std::size_t replicate = 0; replicate <= last; ++replicate)
          buffers[buffer][replicate] = reevaluate(strengths, sweep * replicates + replicate);
      },
      rows,
      [&](std::size_t begin, std::size_t end, std::uint32_t sweep, std::size_t buffer) {
        for (std::size_t row = begin; row < end; ++row) {
          const double centre = job_.estimate(questions_[row]).value.strength;
          sampling::Draws distances;
          for (std::size_t lane = 0; lane < chain_count; ++lane) {
            const double one = buffers[buffer][0][row * chain_count + lane];
            const double other = buffers[buffer][last][row * chain_count + lane];
            distances.lanes[lane] = static_cast<float>(std::clamp((one + other) / 2, -centre, 1 - centre));
            noises[row] += (one - other) * (one - other) / 4;
          }
          spreads.add(row, sweep, static_cast<float>(centre), distances);
        }
      });
  if (done == 0 && !redrawing.has_first_order) count_after_stop();
  for (std::size_t row = 0; row < rows && done > 0; ++row) {
    write_spread(spreads, row, redrawing, done, noises[row] / static_cast<double>(done * chain_count));
  }
}

void Doubt::write_spread(worlds::Spreads& spreads, std::size_t row, const Redrawing& redrawing,
                         std::uint32_t sweeps, double noise) const {
  worlds::Estimate& estimate = job_.estimate(questions_[row]);
  const worlds::Spreads::Variance seen = spreads.finish(row, sweeps);
  const double variance = std::min(std::max(seen.value - noise, seen.error), seen.value);
  const double narrowing = seen.value > 0 ? std::sqrt(variance / seen.value) : 0;
  spreads.write_draws(row, narrowing);
  const double scale = std::min(estimate.value.strength, 1 - estimate.value.strength);
  if (scale == 0 ||
      std::sqrt(variance) <= std::max(worlds::tuning::least_drawn_spread * scale, tuning::rounding)) {
    // WorldBits cannot show a spread that is finer than their own error.
    if (estimate.method == Method::Sampled) estimate.value.count = 1 / estimate.error;
    return;
  }
  const double shown = std::max(0.0, variance - worlds::tuning::significant_errors * seen.error);
  estimate.value.count = redrawing.has_first_order
                             ? std::min(estimate.value.count, seen.count_for(chance_of(estimate), shown))
                             : seen.count_for(chance_of(estimate), variance);
  if (redrawing.sweeps >= tuning::least_sweeps_of_histogram && job_.may_sweep(questions_[row]) &&
      noise <= worlds::tuning::greatest_share_of_noise * seen.value) {
    spreads.write_histograms(row, sweeps, narrowing);
  }
}

}  // namespace credence::posterior
