// Metropolis-within-Gibbs for one class: a Langevin proposal for its loadings, and random walks for its scale
// and its threshold. Highway compiles this file once for each instruction set.
#include "classes/moves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classes/moves.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::classes::HWY_NAMESPACE {
namespace {

// clang-format off
#include "lanes.inc"
#include "functions.inc"
#include "random.inc"
#include "classes/overlap.inc"
// clang-format on

using tuning::factors;

/// Returns the link's log-likelihood.
HWY_INLINE Floats fit_link(const Survey& survey, const ClassLanes& first, const ClassLanes& second,
                           const Scatter& scatter, std::size_t lane, LinkFit& fit) {
  const Overlap overlap(first, second);
  const Strength strength(overlap, overlap.share, survey.pair.measure);
  const SurveyChance chance(survey, strength, overlap.share);
  const Floats steadiness = overlap.steadiness(scatter);
  const SurveyChance::Point close = chance.at(load(scatter.closeness, lane) * steadiness);
  const SurveyChance::Point stray = chance.at(tuning::stray_closeness * steadiness);
  const Mixture mixture(close.log_chance, stray.log_chance, load(scatter.stray_share, lane));
  const Floats slope = hn::MulAdd(mixture.stray_share, stray.slope - close.slope, close.slope);
  store(mixture.log_chance, fit.log_chance, lane);
  store(slope * strength.slope * overlap.slope, fit.slope, lane);
  return mixture.log_chance;
}

/// The visit of one class by one vector of chains.
class Visit {
 public:
  HWY_INLINE Visit(State& state, const Pass& pass, ClassId id, std::size_t lane, std::span<LinkFit> proposed)
      : streams_(mix_hash(pass.key, state.work[id].key), lane),
        state_(state),
        pass_(pass),
        id_(id),
        lane_(lane),
        work_(state.work[id]),
        links_(state.set.links_of(id)),
        proposed_(proposed) {}

  HWY_FLATTEN void move_loadings() {
    Point now{ClassLanes(state_.classes[id_], lane_)};
    Floats information[factors];
    for (std::size_t factor = 0; factor < factors; ++factor) {
      now.raw[factor] = load(work_.raw[factor], lane_);
      now.slope[factor] = information[factor] = splat(0);
    }
    for (const std::uint32_t link : links_) {
      const Survey& survey = state_.surveys[link];
      const ClassLanes other = other_of(survey);
      now.add(counted(survey), state_.fits[link], other, lane_);
      for (std::size_t factor = 0; factor < factors; ++factor)
        information[factor] = hn::MulAdd(survey.information * other.loading[factor], other.loading[factor],
                                         information[factor]);
    }
    const Floats stiffness = safe_exponential(load(work_.log_stiffness, lane_));
    for (Floats& one : information) one = one * stiffness;

    const Proposal forth = proposal_from(now, information);
    Point next{now.lanes};
    Floats size = splat(1);
    for (std::size_t factor = 0; factor < factors; factor += 2) {
      const auto normals = normal_pair(streams_, static_cast<std::uint32_t>(factor / 2));
      for (const std::size_t place : {factor, factor + 1}) {
        next.raw[place] = forth.mean[place] + normals[place - factor] / hn::Sqrt(forth.precision[place]);
        size = hn::MulAdd(next.raw[place], next.raw[place], size);
        next.slope[place] = splat(0);
      }
    }
    const Floats shrink = 1 / hn::Sqrt(size);
    for (std::size_t factor = 0; factor < factors; ++factor)
      next.lanes.loading[factor] = next.raw[factor] * shrink;
    refit(next.lanes);
    for (std::size_t place = 0; place < links_.size(); ++place) {
      const Survey& survey = state_.surveys[links_[place]];
      next.add(counted(survey), proposed_[place], other_of(survey), lane_);
    }
    const Proposal back = proposal_from(next, information);

    const Floats log_ratio = next.log_chance + back.log_prior + back.log_density(now) - now.log_chance -
                             forth.log_prior - forth.log_density(next);
    const Mask accepted = decide(log_ratio, ForLoadings);
    for (std::size_t factor = 0; factor < factors; ++factor) {
      replace(accepted, next.raw[factor], work_.raw[factor]);
      replace(accepted, next.lanes.loading[factor], state_.classes[id_].loading[factor]);
    }
    keep_fits(accepted);
    adapt(work_.log_stiffness, accepted, tuning::langevin_acceptance, -1);
  }

  /// The scale is only in the prior, so no link is read.
  HWY_FLATTEN void move_scale() {
    const Floats now = load(work_.log_scale, lane_);
    const Floats spread = load(state_.population.spread, lane_);
    // Each factor tells about as much of the scale's logarithm as two observations of unit variance.
    const Floats deviation = 1 / hn::Sqrt(1 / (spread * spread) + 2 * factors);
    const Floats next = hn::MulAdd(2 * deviation, normal_pair(streams_, ForScale)[0], now);
    const auto log_density = [&](Floats log_scale) HWY_ATTR {
      const Floats per_scale = safe_exponential(hn::Neg(log_scale));
      Floats squares = log_scale * log_scale / (spread * spread);
      for (std::size_t factor = 0; factor < factors; ++factor) {
        const Floats distance =
            (load(work_.raw[factor], lane_) * per_scale - load(state_.population.mean[factor], lane_)) /
            load(state_.population.deviation[factor], lane_);
        squares = hn::MulAdd(distance, distance, squares);
      }
      return -0.5F * squares - float{factors} * log_scale;
    };
    replace(decide(log_density(next) - log_density(now), ForScale), next, work_.log_scale);
  }

  HWY_FLATTEN void move_threshold() {
    ClassLanes lanes(state_.classes[id_], lane_);
    const auto log_prior = [&]() HWY_ATTR {
      const Floats distance = (1 / work_.threshold_deviation) * (lanes.threshold - work_.usual_threshold);
      return -0.5F * distance * distance;
    };
    Floats log_ratio = hn::Neg(log_prior());
    const Floats step = work_.threshold_deviation * safe_exponential(load(work_.log_rate_step, lane_));
    lanes.threshold = hn::MulAdd(step, normal_pair(streams_, ForThreshold)[0], lanes.threshold);
    const Floats rate = normal_mass(lanes.threshold);
    lanes.rate = clamped(rate, tuning::least_rate / 2, 1 - tuning::least_rate / 2);
    refit(lanes);
    log_ratio = log_ratio + log_prior();
    for (std::size_t place = 0; place < links_.size(); ++place) {
      const Floats gain =
          load(proposed_[place].log_chance, lane_) - load(state_.fits[links_[place]].log_chance, lane_);
      log_ratio = log_ratio + hn::IfThenElseZero(counted(state_.surveys[links_[place]]), gain);
    }
    const Mask accepted = hn::And(decide(log_ratio, ForThreshold), rate == lanes.rate);
    replace(accepted, lanes.threshold, state_.classes[id_].threshold);
    replace(accepted, lanes.rate, state_.classes[id_].rate);
    keep_fits(accepted);
    adapt(work_.log_rate_step, accepted, tuning::walk_acceptance, 1);
  }

 private:
  using Mask = hn::Mask<FloatTag>;

  /// The attempts of the class's random stream that the moves use. The loadings' normals take the first.
  enum Move : std::uint32_t { ForLoadings = 0, ForScale = factors, ForThreshold };

  /// Loadings, with the log-likelihood of the class's links and its gradient.
  struct Point {
    ClassLanes lanes;
    Floats raw[factors];
    Floats slope[factors];
    Floats log_chance;

    HWY_INLINE explicit Point(const ClassLanes& start) : lanes(start), log_chance(splat(0)) {}

    HWY_INLINE void add(Mask counts, const LinkFit& fit, const ClassLanes& other, std::size_t lane) {
      log_chance = log_chance + hn::IfThenElseZero(counts, load(fit.log_chance, lane));
      const Floats pull = hn::IfThenElseZero(counts, load(fit.slope, lane));
      for (std::size_t factor = 0; factor < factors; ++factor)
        slope[factor] = hn::MulAdd(pull, other.loading[factor], slope[factor]);
    }
  };

  /// The normal distribution that is proposed from one point, and the prior at that point.
  struct Proposal {
    Floats mean[factors];
    Floats precision[factors];
    Floats log_prior;

    [[nodiscard]] HWY_INLINE Floats log_density(const Point& point) const {
      Floats sum = splat(0);
      for (std::size_t factor = 0; factor < factors; factor += 2) {
        sum = sum + logarithm(precision[factor] * precision[factor + 1]);
        for (const std::size_t place : {factor, factor + 1}) {
          const Floats distance = point.raw[place] - mean[place];
          sum = sum - precision[place] * distance * distance;
        }
      }
      return 0.5F * sum;
    }
  };

  HWY_INLINE Proposal proposal_from(const Point& point, const Floats (&information)[factors]) const {
    Floats size = splat(1);
    Floats outward = splat(0);
    for (std::size_t factor = 0; factor < factors; ++factor) {
      size = hn::MulAdd(point.raw[factor], point.raw[factor], size);
      outward = hn::MulAdd(point.lanes.loading[factor], point.slope[factor], outward);
    }
    const Floats shrink = 1 / hn::Sqrt(size);
    const Floats scale = safe_exponential(load(work_.log_scale, lane_));
    Proposal proposal;
    proposal.log_prior = splat(0);
    for (std::size_t factor = 0; factor < factors; ++factor) {
      const Floats deviation = scale * load(state_.population.deviation[factor], lane_);
      const Floats prior_precision = 1 / (deviation * deviation);
      const Floats distance = point.raw[factor] - scale * load(state_.population.mean[factor], lane_);
      const Floats gradient =
          shrink * (point.slope[factor] - outward * point.lanes.loading[factor]) - prior_precision * distance;
      proposal.precision[factor] = hn::MulAdd(information[factor], shrink * shrink, prior_precision);
      proposal.mean[factor] = point.raw[factor] + 0.5F * gradient / proposal.precision[factor];
      proposal.log_prior = proposal.log_prior - 0.5F * prior_precision * distance * distance;
    }
    return proposal;
  }

  [[nodiscard]] HWY_INLINE ClassLanes other_of(const Survey& survey) const {
    return {state_.classes[survey.pair.other_than(id_)], lane_};
  }

  /// The chains that count the link.
  [[nodiscard]] HWY_INLINE Mask counted(const Survey& survey) const {
    const float held_out = pass_.holds_out ? static_cast<float>(survey.held_out) : -1;
    return hn::Not(hn::Iota(floats, static_cast<float>(lane_)) == splat(held_out));
  }

  /// Fits the class's links as they would be with these draws.
  HWY_NOINLINE HWY_FLATTEN void refit(const ClassLanes& own) const {
    for (std::size_t place = 0; place < links_.size(); ++place) {
      const Survey& survey = state_.surveys[links_[place]];
      const ClassLanes other = other_of(survey);
      const bool is_first = survey.pair.first == id_;
      fit_link(survey, is_first ? own : other, is_first ? other : own, state_.scatter, lane_,
               proposed_[place]);
    }
  }

  [[nodiscard]] HWY_INLINE Mask decide(Floats log_ratio, Move move) const {
    return logarithm(streams_.uniform(ForAcceptance + places_per_attempt * move)) < log_ratio;
  }

  HWY_INLINE void replace(Mask accepted, Floats value, Draws& draws) const {
    store(hn::IfThenElse(accepted, value, load(draws, lane_)), draws, lane_);
  }

  HWY_INLINE void keep_fits(Mask accepted) const {
    for (std::size_t place = 0; place < links_.size(); ++place) {
      LinkFit& fit = state_.fits[links_[place]];
      replace(accepted, load(proposed_[place].log_chance, lane_), fit.log_chance);
      replace(accepted, load(proposed_[place].slope, lane_), fit.slope);
    }
  }

  /// `direction` is 1 where a larger setting makes bolder proposals, and -1 where it makes more timid ones.
  HWY_INLINE void adapt(Draws& log_setting, Mask accepted, float aim, float direction) const {
    if (!pass_.adapts) return;
    const Floats surplus = hn::IfThenElseZero(accepted, splat(1)) - aim;
    // The lower limit keeps a class whose prior dominates from drifting so far that it cannot come back.
    store(hn::Max(load(log_setting, lane_) + direction * tuning::adaptation * surplus, splat(-5)),
          log_setting, lane_);
  }

  Streams streams_;
  State& state_;
  const Pass& pass_;
  ClassId id_;
  std::size_t lane_;
  ClassWork& work_;
  std::span<const std::uint32_t> links_;
  std::span<LinkFit> proposed_;
};

}  // namespace

void visit_classes(State& state, const Pass& pass, std::span<const ClassId> classes) {
  std::size_t most_links = 0;
  for (const ClassId id : classes) most_links = std::max(most_links, state.set.links_of(id).size());
  thread_local std::vector<LinkFit> proposed;
  if (proposed.size() < most_links) proposed.resize(most_links);
  for (const ClassId id : classes) {
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      Visit visit(state, pass, id, lane, proposed);
      visit.move_loadings();
      visit.move_scale();
      if (pass.moves_rates && state.work[id].threshold_deviation > 0) visit.move_threshold();
    }
  }
}

HWY_FLATTEN void visit_links(const State& state, const Scatter& scatter, std::size_t first,
                             std::span<LinkFit> fits) {
  for (std::size_t place = 0; place < fits.size(); ++place) {
    const Survey& survey = state.surveys[first + place];
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      fit_link(survey, {state.classes[survey.pair.first], lane}, {state.classes[survey.pair.second], lane},
               scatter, lane, fits[place]);
    }
  }
}

}  // namespace credence::classes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::classes {

HWY_EXPORT(visit_classes);
HWY_EXPORT(visit_links);

void move_classes(State& state, const Pass& pass, std::span<const ClassId> classes) {
  HWY_DYNAMIC_DISPATCH(visit_classes)(state, pass, classes);
}

void fit_links(const State& state, const Scatter& scatter, std::size_t first, std::span<LinkFit> fits) {
  HWY_DYNAMIC_DISPATCH(visit_links)(state, scatter, first, fits);
}

}  // namespace credence::classes
#endif
