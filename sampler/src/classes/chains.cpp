// A sweep moves every class, a colour at a time; then the population of the loadings, by its conjugate
// conditionals; then, now and again, the scatter of the links, by a random walk.
#include "classes/chains.hpp"

#include <boost/math/distributions/normal.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "credence/atomspace/hash.hpp"

namespace credence::classes {
namespace {

using tuning::factors;

Draws filled(double value) {
  Draws draws{};
  draws.lanes.fill(static_cast<float>(value));
  return draws;
}

double logit(double probability) { return std::log(probability / (1 - probability)); }

/// The normal prior on a threshold, with the mean and the variance of the stated rate under Jeffreys's prior.
void start_class(const Class& stated, ClassDraws& draws, ClassWork& work) {
  const auto [strength, count] = stated.rate;
  const double mean = std::clamp<double>(count == certain ? strength : (strength * count + 0.5) / (count + 1),
                                         tuning::least_rate, 1 - tuning::least_rate);
  const boost::math::normal normal;
  const double threshold = quantile(normal, mean);
  const double deviation = std::sqrt(mean * (1 - mean) / (count + 2)) / pdf(normal, threshold);
  draws = {.threshold = filled(threshold), .rate = filled(mean)};
  work = {.usual_threshold = static_cast<float>(threshold * std::hypot(1, deviation)),
          .threshold_deviation = static_cast<float>(deviation),
          .key = stated.key};
}

/// At independence, for a link of the usual closeness.
float information_of(const Survey& survey, const ClassDraws& first, const ClassDraws& second) {
  const auto density = [](const ClassDraws& one) {
    return pdf(boost::math::normal(), one.threshold.lanes[0]);
  };
  const double rate = second.rate.lanes[0];
  const double slope = density(first) * density(second) / first.rate.lanes[0];
  const double count = 1 / (1 / (survey.hits + survey.misses) + 1 / tuning::usual_closeness);
  return static_cast<float>(count * slope * slope / (rate * (1 - rate)));
}

/// Greedily, in content order.
Lists colour_classes(const ClassSet& set) {
  std::vector<std::uint32_t> colours;
  std::vector<ClassId> last_taken_for;
  for (ClassId id = 0; id < set.classes().size(); ++id) {
    for (const std::uint32_t link : set.links_of(id)) {
      if (const ClassId other = set.links()[link].pair.other_than(id); other < id)
        last_taken_for[colours[other]] = id;
    }
    const auto free = std::ranges::find_if(last_taken_for, [&](ClassId taken) { return taken != id; });
    colours.push_back(static_cast<std::uint32_t>(free - last_taken_for.begin()));
    if (free == last_taken_for.end()) last_taken_for.push_back(id);
  }
  return {last_taken_for.size(), [&](const auto& add) {
            for (ClassId id = 0; id < colours.size(); ++id) add(colours[id], id);
          }};
}

}  // namespace

Survey survey_of(const ToldLink& link, double greatest_count) {
  const double count = std::min(link.value.count, greatest_count);
  return {.pair = link.pair,
          .hits = static_cast<float>(count * link.value.strength),
          .misses = static_cast<float>(count * (1 - link.value.strength)),
          .held_out = static_cast<std::uint32_t>(link.key % chain_count)};
}

std::vector<Survey> surveys_between(const ClassSet& set, Pair pair) {
  std::vector<Survey> surveys;
  for (const std::uint32_t link : set.links_between(pair.first, pair.second))
    surveys.insert(surveys.begin(), survey_of(set.links()[link], tuning::greatest_answer_count));
  return surveys;
}

Chains::Chains(const ClassSet& set, const RunControl& control)
    : control_(control),
      state_{.set = set,
             .fits = std::vector<LinkFit>(set.links().size()),
             .classes = std::vector<ClassDraws>(set.classes().size()),
             .work = std::vector<ClassWork>(set.classes().size())},
      colours_(colour_classes(set)),
      random_(seed_),
      proposed_(set.links().size()) {
  for (std::size_t id = 0; id < set.classes().size(); ++id)
    start_class(set.classes()[id], state_.classes[id], state_.work[id]);
  for (const ToldLink& link : set.links()) {
    Survey& survey = state_.surveys.emplace_back(survey_of(link));
    survey.information =
        information_of(survey, state_.classes[link.pair.first], state_.classes[link.pair.second]);
  }
  // The chains start at independence, under a wide population and a loose scatter, so that the strongest
  // factors are found before the fit hardens around any.
  state_.population.deviation.fill(filled(0.5));
  state_.population.spread = filled(0.3);
  state_.population.mean_variance = filled(1);
  double sizes = 0;
  for (const ClassDraws& one : state_.classes) sizes += std::min(one.rate.lanes[0], 1 - one.rate.lanes[0]);
  state_.scatter = {filled(tuning::usual_closeness / 4), filled(tuning::usual_stray_share),
                    static_cast<float>(sizes / static_cast<double>(state_.classes.size()))};
  scatter_steps_.fill(4 / std::sqrt(static_cast<double>(set.links().size())));
  refit(state_.scatter, proposed_, false);
  state_.fits.swap(proposed_);
}

std::vector<double> Chains::cross_validate(std::uint32_t sweeps) {
  std::vector<double> chances(state_.surveys.size());
  double scored = 0;
  for (std::uint32_t number = 0; number < sweeps && !is_stopped(); ++number) {
    sweep(true, true);
    if (number < sweeps / 2 || number % tuning::slow_period != 0) continue;
    ++scored;
    for (std::size_t link = 0; link < chances.size(); ++link)
      chances[link] += std::exp(double{state_.fits[link].log_chance.lanes[state_.surveys[link].held_out]});
  }
  for (double& chance : chances) chance = std::log(chance / scored);
  return chances;
}

Posterior Chains::sample(std::uint32_t sweeps, std::uint64_t seed) {
  random_.seed(seed_ = seed);
  const std::uint32_t skipped = sweeps / 5;
  const std::uint32_t kept = std::clamp((sweeps - skipped) / tuning::slow_period, 1U, tuning::most_kept);
  Posterior posterior{.kept = kept, .classes = std::vector<ClassDraws>(kept * state_.classes.size())};
  for (std::uint32_t number = 1; number <= sweeps && !is_stopped(); ++number) {
    sweep(number <= skipped, false);
    const std::size_t draw = posterior.scatter.size();
    if (number < skipped + (draw + 1) * (sweeps - skipped) / kept) continue;
    for (std::size_t id = 0; id < state_.classes.size(); ++id)
      posterior.classes[id * kept + draw] = state_.classes[id];
    posterior.scatter.push_back(state_.scatter);
  }
  return posterior;
}

void Chains::sweep(bool adapts, bool holds_out) {
  ++sweeps_;
  const Pass pass{.key = mix_hash(seed_, sweeps_),
                  .adapts = adapts,
                  .holds_out = holds_out,
                  .moves_rates = sweeps_ % tuning::slow_period == 0};
  const std::size_t grain = 1 + tuning::links_per_task * state_.classes.size() / (2 * state_.surveys.size());
  for (std::size_t colour = 0; colour < colours_.size(); ++colour) {
    parallel_ranges(colours_[colour].size(), grain, [&](std::size_t begin, std::size_t end) {
      move_classes(state_, pass, colours_[colour].subspan(begin, end - begin));
    });
  }
  move_population();
  if (sweeps_ % tuning::slow_period == tuning::slow_period / 2) move_scatter(adapts, holds_out);
}

void Chains::move_population() {
  using Sums = std::array<double, chain_count>;
  std::array<Sums, factors> sums{};
  std::array<Sums, factors> squares{};
  Sums scale_squares{};
  for (const ClassWork& work : state_.work) {
    Draws per_scale{};
    for (std::size_t chain = 0; chain < chain_count; ++chain) {
      const float log_scale = work.log_scale.lanes[chain];
      scale_squares[chain] += log_scale * log_scale;
      per_scale.lanes[chain] = std::exp(-log_scale);
    }
    for (std::size_t factor = 0; factor < factors; ++factor) {
      for (std::size_t chain = 0; chain < chain_count; ++chain) {
        const double unscaled = work.raw[factor].lanes[chain] * per_scale.lanes[chain];
        sums[factor][chain] += unscaled;
        squares[factor][chain] += unscaled * unscaled;
      }
    }
  }

  const auto size = static_cast<double>(state_.work.size());
  std::normal_distribution normal;
  std::gamma_distribution of_factor(tuning::variance_shape + size / 2);
  std::gamma_distribution of_means(tuning::variance_shape + factors / 2.0);
  std::gamma_distribution of_scales(tuning::scale_shape + size / 2);
  Population& population = state_.population;
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    float& mean_variance = population.mean_variance.lanes[chain];
    double mean_squares = 0;
    for (std::size_t factor = 0; factor < factors; ++factor) {
      float& deviation = population.deviation[factor].lanes[chain];
      const double sum = sums[factor][chain];
      const double precision = size / (deviation * deviation) + 1 / mean_variance;
      const double mean = sum / (deviation * deviation) / precision + normal(random_) / std::sqrt(precision);
      const double residual = std::max(0.0, squares[factor][chain] - mean * (2 * sum - size * mean));
      population.mean[factor].lanes[chain] = static_cast<float>(mean);
      deviation = static_cast<float>(std::sqrt((tuning::variance_scale + residual / 2) / of_factor(random_)));
      mean_squares += mean * mean;
    }
    mean_variance = static_cast<float>((tuning::mean_variance_scale + mean_squares / 2) / of_means(random_));
    population.spread.lanes[chain] =
        static_cast<float>(std::sqrt((tuning::scale_scale + scale_squares[chain] / 2) / of_scales(random_)));
  }
}

std::array<double, chain_count> Chains::refit(const Scatter& scatter, std::vector<LinkFit>& fits,
                                              bool holds_out) {
  // Sums over fixed blocks, so that the threads do not change their rounding.
  constexpr std::size_t block = tuning::links_per_task;
  std::vector<std::array<double, chain_count>> gains((fits.size() + block - 1) / block);
  parallel_each(gains.size(), 1, [&](std::size_t item) {
    const std::size_t end = std::min(fits.size(), (item + 1) * block);
    fit_links(state_, scatter, item * block, std::span(fits).first(end).subspan(item * block));
    std::array<double, chain_count> sums{};
    for (std::size_t link = item * block; link < end; ++link) {
      Draws gain{};
      std::ranges::transform(fits[link].log_chance.lanes, state_.fits[link].log_chance.lanes,
                             gain.lanes.begin(), std::minus());
      if (holds_out) gain.lanes[state_.surveys[link].held_out] = 0;
      std::ranges::transform(sums, gain.lanes, sums.begin(), std::plus());
    }
    gains[item] = sums;
  });
  std::array<double, chain_count> total{};
  for (const auto& sums : gains) std::ranges::transform(total, sums, total.begin(), std::plus());
  return total;
}

void Chains::move_scatter(bool adapts, bool holds_out) {
  const auto log_prior = [](const Scatter& scatter, std::size_t chain) {
    const double closeness =
        std::log(scatter.closeness.lanes[chain] / tuning::usual_closeness) / tuning::closeness_deviation;
    const double strays = (logit(scatter.stray_share.lanes[chain]) - logit(tuning::usual_stray_share)) /
                          tuning::stray_share_deviation;
    return -(closeness * closeness + strays * strays) / 2;
  };
  std::normal_distribution normal;
  Scatter next = state_.scatter;
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    const double step = scatter_steps_[chain];
    next.closeness.lanes[chain] *= static_cast<float>(std::exp(step * normal(random_)));
    const double odds = std::exp(logit(next.stray_share.lanes[chain]) + 2 * step * normal(random_));
    next.stray_share.lanes[chain] = static_cast<float>(odds / (1 + odds));
  }

  const std::array<double, chain_count> gains = refit(next, proposed_, holds_out);
  std::array<bool, chain_count> accepted{};
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    const double log_ratio = gains[chain] + log_prior(next, chain) - log_prior(state_.scatter, chain);
    accepted[chain] = -std::exponential_distribution()(random_) < log_ratio;
    if (adapts)
      scatter_steps_[chain] *=
          std::exp(2 * tuning::adaptation * ((accepted[chain] ? 1 : 0) - tuning::walk_acceptance));
  }
  const auto replace = [&](const Draws& from, Draws& to) {
    for (std::size_t chain = 0; chain < chain_count; ++chain)
      to.lanes[chain] = accepted[chain] ? from.lanes[chain] : to.lanes[chain];
  };
  replace(next.closeness, state_.scatter.closeness);
  replace(next.stray_share, state_.scatter.stray_share);
  parallel_each(proposed_.size(), 16 * tuning::links_per_task, [&](std::size_t link) {
    replace(proposed_[link].log_chance, state_.fits[link].log_chance);
    replace(proposed_[link].slope, state_.fits[link].slope);
  });
}

}  // namespace credence::classes
