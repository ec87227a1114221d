// A link is a Beta around the factors' overlap, updated by the pair's own surveys. An individual is a normal
// distribution over the factors, updated by one membership after another (assumed-density filtering).
// Highway compiles this file once for each instruction set.
#include "classes/predictions.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classes/predictions.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::classes::HWY_NAMESPACE {
namespace {

// clang-format off
#include "lanes.inc"
#include "functions.inc"
#include "random.inc"
#include "beta.inc"
#include "classes/overlap.inc"
// clang-format on

using tuning::factors;

HWY_INLINE void add_to(Sums& sums, Floats mean, Floats variance, std::size_t draw, std::size_t lane) {
  if (draw == 0) store(mean, sums.centre, lane);
  const Floats distance = mean - load(sums.centre, lane);
  store(load(sums.means, lane) + mean, sums.means, lane);
  store(hn::MulAdd(distance, distance, load(sums.squares, lane)), sums.squares, lane);
  store(load(sums.variances, lane) + variance, sums.variances, lane);
}

/// A Beta over the share of an overlap.
struct ShareBelief {
  Floats share;
  Floats count;
  Floats log_chance;  ///< of the surveys so far

  /// The update is conjugate for the strength that the survey measures, and is carried back by its moments.
  HWY_INLINE void observe(const Overlap& overlap, Survey survey, bool is_reversed) {
    const Strength before(overlap, share, survey.pair.measure, is_reversed);
    const float size = survey.hits + survey.misses;
    const Floats frequency = splat(survey.hits / size);
    const float fitted = std::min(1.0F, tuning::greatest_count / size);
    survey.hits *= fitted;
    survey.misses *= fitted;
    const SurveyChance chance(survey, before, share);
    log_chance = log_chance + chance.at(count).log_chance;

    const Floats prior_count = hn::Max((count + 1) * before.count_ratio(share) - 1, hn::Min(count, splat(1)));
    const Floats mean = hn::MulAdd(prior_count / (prior_count + size), before.value - frequency, frequency);
    const Floats first = is_reversed ? overlap.second_rate : overlap.first_rate;
    const Floats second = is_reversed ? overlap.first_rate : overlap.second_rate;
    const Floats both = survey.pair.measure == Measure::Given      ? mean * first
                        : survey.pair.measure == Measure::GivenNot ? second - mean * (1 - first)
                                                                   : mean * (first + second) / (mean + 1);
    share = clamped((both - overlap.least) / overlap.gap, 0, 1);
    const Strength after(overlap, share, survey.pair.measure, is_reversed);
    count = hn::Max((prior_count + size + 1) / after.count_ratio(share) - 1, count);
  }
};

/// A Beta that is stretched from `low` to `low + span`.
struct StretchedBeta {
  Draws low;
  Draws span;
  Draws mean;
  Draws count;
};

void draw_from(std::span<const StretchedBeta> betas, std::uint64_t key, std::span<Draws> draws) {
  BetaBatch batch;
  NoFetcher fetch;
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    const StretchedBeta& beta = betas[draw % betas.size()];
    batch.add(Lanes(beta.mean), Lanes(beta.count), mix_hash(key, draw), draws[draw]);
    if ((draw + 1) % BetaBatch::capacity == 0 || draw + 1 == draws.size()) batch.draw(fetch);
  }
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    const StretchedBeta& beta = betas[draw % betas.size()];
    (Lanes(beta.low) + Lanes(beta.span) * Lanes(draws[draw])).write(draws[draw]);
  }
}

/// A normal distribution over an individual's factors.
class Individual {
 public:
  HWY_INLINE Individual() {
    for (std::size_t row = 0; row < factors; ++row) {
      mean_[row] = splat(0);
      for (std::size_t column = 0; column < factors; ++column)
        covariance_[row][column] = splat(row == column);
    }
  }

  [[nodiscard]] HWY_INLINE Floats chance_of(const ClassLanes& target) const {
    return normal_mass(project(target).margin);
  }

  /// Takes the clue as Pearl's virtual evidence, which by itself brings the class to the clue's strength.
  HWY_INLINE void observe(const ClassLanes& of, float strength) {
    const Projection seen = project(of);
    const Floats if_in = strength / of.rate;
    const Floats if_out = (1 - strength) / (1 - of.rate);
    const Floats chance = if_in * normal_mass(seen.margin) + if_out * normal_mass(hn::Neg(seen.margin));
    const Floats density = 0.39894228F * exponential(-0.5F * seen.margin * seen.margin);
    const Floats pull = (if_out - if_in) * density * seen.per_deviation / chance;
    const Floats bend = pull * (seen.margin * seen.per_deviation - pull);
    for (std::size_t row = 0; row < factors; ++row) {
      mean_[row] = hn::MulAdd(pull, seen.along[row], mean_[row]);
      for (std::size_t column = 0; column < factors; ++column)
        covariance_[row][column] =
            hn::MulAdd(bend * seen.along[row], seen.along[column], covariance_[row][column]);
    }
  }

 private:
  struct Projection {
    Floats along[factors];  ///< the covariance of each factor with the class's score
    Floats per_deviation;
    Floats margin;  ///< by how many deviations the score lies below the threshold
  };

  [[nodiscard]] HWY_INLINE Projection project(const ClassLanes& of) const {
    Projection projection;
    Floats variance = splat(1);
    Floats margin = of.threshold;
    for (std::size_t row = 0; row < factors; ++row) {
      Floats along = splat(0);
      for (std::size_t column = 0; column < factors; ++column)
        along = hn::MulAdd(covariance_[row][column], of.loading[column], along);
      projection.along[row] = along;
      variance = hn::MulAdd(of.loading[row], along - of.loading[row], variance);
      margin = margin - of.loading[row] * mean_[row];
    }
    projection.per_deviation = 1 / hn::Sqrt(hn::Max(variance, splat(1e-6F)));
    projection.margin = clamped(margin * projection.per_deviation, -6, 6);
    return projection;
  }

  Floats mean_[factors];
  Floats covariance_[factors][factors];
};

}  // namespace

HWY_FLATTEN void sum_link(const Posterior& posterior, Pair pair, std::span<const Survey> surveys, float shift,
                          std::uint64_t key, std::span<Draws> draws, Sums& sums) {
  std::array<StretchedBeta, tuning::most_kept> betas;
  for (std::size_t draw = 0; draw < posterior.kept; ++draw) {
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      const Overlap overlap({posterior.of(pair.first)[draw], lane}, {posterior.of(pair.second)[draw], lane});
      const Scatter& scatter = posterior.scatter[draw];
      const Floats steadiness = overlap.steadiness(scatter);
      const Floats moved = shift / overlap.gap;
      const Floats share = clamped(overlap.share + moved, tuning::least_share, 1 - tuning::least_share);
      // A shift rests on an assumption, and is worth no more than that.
      const Floats doubt =
          1 / (load(scatter.closeness, lane) * steadiness) + (1 / tuning::stray_closeness) * moved * moved;
      ShareBelief close{share, 1 / doubt, splat(0)};
      ShareBelief stray{share, tuning::stray_closeness * steadiness, splat(0)};
      for (const Survey& survey : surveys) {
        close.observe(overlap, survey, survey.pair.first != pair.first);
        stray.observe(overlap, survey, survey.pair.first != pair.first);
      }
      const Floats strays =
          Mixture(close.log_chance, stray.log_chance, load(scatter.stray_share, lane)).stray_share;
      const auto variance_of = [](const ShareBelief& belief, const Strength& strength) HWY_ATTR {
        return strength.slope * strength.slope * belief.share * (1 - belief.share) / (belief.count + 1);
      };
      const Strength if_close(overlap, close.share, pair.measure);
      const Strength if_stray(overlap, stray.share, pair.measure);
      const Floats close_variance = variance_of(close, if_close);
      const Floats stray_variance = variance_of(stray, if_stray);
      const Floats apart = if_stray.value - if_close.value;
      add_to(sums, hn::MulAdd(strays, apart, if_close.value),
             strays * stray_variance + (1 - strays) * hn::MulAdd(strays * apart, apart, close_variance), draw,
             lane);
      if (draws.empty()) continue;

      const auto is_stray = Streams(mix_hash(key, draw), lane).uniform(ForKeeping) < strays;
      const Floats low = Strength(overlap, splat(0), pair.measure).value;
      const Floats span = Strength(overlap, splat(1), pair.measure).value - low;
      const Floats mean = inside((hn::IfThenElse(is_stray, if_stray.value, if_close.value) - low) / span);
      const Floats variance = hn::IfThenElse(is_stray, stray_variance, close_variance) / (span * span);
      store(low, betas[draw].low, lane);
      store(span, betas[draw].span, lane);
      store(mean, betas[draw].mean, lane);
      store(clamped(mean * (1 - mean) / (variance + 1e-20F) - 1, 0.1F, 1e12F), betas[draw].count, lane);
    }
  }
  draw_from(std::span(betas).first(posterior.kept), key, draws);
}

HWY_FLATTEN void sum_members(const Posterior& posterior, std::span<const Clue> clues,
                             std::span<const ClassId> targets, std::span<Sums> sums) {
  for (std::size_t draw = 0; draw < posterior.kept; ++draw) {
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      Individual individual;
      for (const Clue& clue : clues)
        individual.observe({posterior.of(clue.id)[draw], lane}, static_cast<float>(clue.strength));
      for (std::size_t place = 0; place < targets.size(); ++place)
        add_to(sums[place], individual.chance_of({posterior.of(targets[place])[draw], lane}), splat(0), draw,
               lane);
    }
  }
}

}  // namespace credence::classes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::classes {

HWY_EXPORT(sum_link);
HWY_EXPORT(sum_members);

Sums predict_link(const Posterior& posterior, Pair pair, std::span<const Survey> surveys, float shift) {
  Sums sums;
  HWY_DYNAMIC_DISPATCH(sum_link)(posterior, pair, surveys, shift, 0, {}, sums);
  return sums;
}

void draw_link(const Posterior& posterior, Pair pair, std::span<const Survey> surveys, float shift,
               std::uint64_t key, std::span<Draws> draws) {
  Sums sums;
  HWY_DYNAMIC_DISPATCH(sum_link)(posterior, pair, surveys, shift, key, draws, sums);
}

void predict_members(const Posterior& posterior, std::span<const Clue> clues,
                     std::span<const ClassId> targets, std::span<Sums> sums) {
  HWY_DYNAMIC_DISPATCH(sum_members)(posterior, clues, targets, sums);
}

}  // namespace credence::classes
#endif
