// Running sums, and the exact 5% and 95% quantiles from the tails alone.
#include "spreads.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "tuning.hpp"

namespace credence::worlds {
namespace {

/// How many draws lie beyond each end of the interval. Only the first sweeps count for it.
std::size_t draws_in_tail(std::uint32_t sweeps) {
  constexpr std::size_t draws_per_tail = 20;
  return std::min(sweeps, tuning::most_sweeps_of_interval) * chain_count / draws_per_tail;
}

}  // namespace

Spreads::Spreads(const Job& job, std::span<const std::uint32_t> questions, std::uint32_t sweeps,
                 bool has_histograms)
    : job_(job),
      settings_(job.settings.sampling),
      questions_(questions),
      bins_(has_histograms ? settings_.bins : 0),
      tail_size_(draws_in_tail(sweeps) + 1),
      sums_(questions.size()),
      window_bins_(questions.size() * bins_),
      folded_bins_(settings_.fold_every > 0 ? window_bins_.size() : 0),
      tails_(has_histograms ? 2 * questions.size() : 0, {0, std::numeric_limits<float>::lowest()}),
      tail_values_(tails_.size() * 2 * tail_size_) {}

void Spreads::add(std::size_t row, std::uint32_t sweep, float centre, const Draws& distances) {
  const auto bins = std::span(window_bins_).subspan(row * bins_, bins_);
  if (settings_.fold_every > 0 && sweep > 0 && sweep % settings_.fold_every == 0) {
    fold(row);
    std::ranges::fill(bins, 0);
  }
  if (const std::uint32_t kept = job_.settings.draws; sweep < kept) {
    for (std::size_t chain = 0; chain < chain_count; ++chain)
      job_.draws_of(questions_[row])[chain * kept + sweep] = distances.lanes[chain];
  }
  Sums& sums = sums_[row];
  const DrawStatistics draws =
      describe_draws(distances, centre, static_cast<std::uint32_t>(bins_),
                     bins_ > 0 ? Interval{-tails_[2 * row].bar, tails_[2 * row + 1].bar} : Interval{});
  sums.window.add({chain_count, draws.sum, draws.squares});
  sums.squares += draws.squares;
  sums.fourths += draws.fourths;
  if (bins_ == 0) return;
  for (const std::int32_t bin : draws.bins) ++bins[bin];
  if (sweep >= tuning::most_sweeps_of_interval) return;
  for (std::uint32_t rest = draws.below; rest != 0; rest &= rest - 1)
    add_to_tail(2 * row, -distances.lanes[std::countr_zero(rest)]);
  for (std::uint32_t rest = draws.above; rest != 0; rest &= rest - 1)
    add_to_tail(2 * row + 1, distances.lanes[std::countr_zero(rest)]);
}

void Spreads::add_to_tail(std::size_t place, float value) {
  Tail& tail = tails_[place];
  tail_values_[place * 2 * tail_size_ + tail.size] = value;
  if (++tail.size < 2 * tail_size_) return;
  tail.bar = greatest(place, tail_size_ - 1);
  tail.size = static_cast<std::uint32_t>(tail_size_);
}

float Spreads::greatest(std::size_t tail, std::size_t rank) {
  const auto values = std::span(tail_values_).subspan(tail * 2 * tail_size_, tails_[tail].size);
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank), std::greater{});
  return values[rank];
}

void Spreads::fold(std::size_t row) {
  Sums& sums = sums_[row];
  const double share = sums.folded.add(sums.window, settings_);
  for (std::size_t bin = row * bins_; bin < (row + 1) * bins_ && !folded_bins_.empty(); ++bin)
    folded_bins_[bin] =
        static_cast<float>(std::lerp(folded_bins_[bin], window_bins_[bin] / sums.window.count, share));
  sums.window = {};
}

Spreads::Variance Spreads::finish(std::size_t row, std::uint32_t sweeps) {
  fold(row);
  const Sums& sums = sums_[row];
  const sampling::Moments& moments = sums.folded.moments;
  const double draws = static_cast<double>(sweeps) * chain_count;
  const double mean_square = sums.squares / draws;
  return {std::max(0.0, moments.squares - moments.sum * moments.sum) * draws / (draws - 1),
          std::sqrt(std::max(0.0, sums.fourths / draws - mean_square * mean_square) / draws), mean_square,
          moments.sum};
}

double Spreads::Variance::count_for(exact::Chance stated, double variance) const {
  const exact::Chance drawn{stated.yes + mean, stated.no - mean};
  return exact::count_for(drawn.yes * drawn.no > stated.yes * stated.no ? drawn : stated,
                          std::sqrt(variance));
}

void Spreads::write_draws(std::size_t row, double narrowing) const {
  const double strength = job_.estimate(questions_[row]).value.strength;
  for (float& draw : job_.draws_of(questions_[row]))
    draw = static_cast<float>(std::clamp(strength + narrowing * draw, 0.0, 1.0));
}

void Spreads::write_histograms(std::size_t row, std::uint32_t sweeps, double narrowing) {
  const TruthValue value = job_.estimate(questions_[row]).value;
  const auto reach = [&](std::size_t tail) {
    return narrowing * std::max(0.0F, greatest(tail, draws_in_tail(sweeps)));
  };
  const Interval interval{std::max(0.0, value.strength - reach(2 * row)),
                          std::min(1.0, value.strength + reach(2 * row + 1))};
  const std::span<float> both = job_.results.add_histograms(job_.place_of(questions_[row]), interval);
  const auto primary = both.first(bins_);
  const auto counts = std::span(window_bins_).subspan(row * bins_, bins_);
  const auto total = static_cast<float>(std::reduce(counts.begin(), counts.end()));

  // A fold with a weight starts from the Beta of the value.
  const double share = settings_.fold_weight ? sums_[row].folded.weight : 1;
  share < 1 ? fill_histogram(value, primary) : static_cast<void>(std::ranges::fill(primary, 0));
  for (std::size_t bin = 0; bin < bins_; ++bin) {
    const float latest = both[bins_ + bin] = static_cast<float>(counts[bin]) / total;
    const float folded = folded_bins_.empty() ? latest : folded_bins_[row * bins_ + bin];
    primary[bin] = std::lerp(primary[bin], folded, static_cast<float>(share));
  }
}

}  // namespace credence::worlds
