// Evaluates gates, loops and factors, and draws variables, on a vector of worlds. Highway compiles this file
// once for each instruction set.
#include "posterior/lane_worlds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "posterior/lane_worlds.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::posterior::HWY_NAMESPACE {

// clang-format off
#include "lanes.inc"
#include "functions.inc"
#include "random.inc"
// clang-format on

using Truths = hn::Mask<FloatTag>;

HWY_INLINE Truths passes(Test test, const Values& values, std::size_t lane) {
  const Truths equal =
      hn::RebindMask(floats, hn::Load(words, &values.lanes[lane]) == hn::Set(words, test.value));
  return test.is_negated ? hn::Not(equal) : equal;
}

HWY_INLINE Truths everywhere() { return hn::FirstN(floats, width); }

/// 0 where a float would be too small.
HWY_INLINE Floats exponential_of_negative(Floats value) {
  const Floats least = splat(-80);
  return hn::IfThenElseZero(value > least, exponential(hn::Max(value, least)));
}

HWY_INLINE Floats logarithm_or_zero(Floats value) {
  return hn::IfThenElse(value > splat(1e-37F), logarithm(value), splat(log_zero));
}

/// ln(1 − e^x). Next to 0 a series keeps the digits that the subtraction would lose.
HWY_INLINE Floats log_complement(Floats value) {
  const Floats series = value * polynomial(value, -1.0F, -1.0F / 2, -1.0F / 6, -1.0F / 24);
  return logarithm_or_zero(
      hn::IfThenElse(value > splat(-0.1F), series, splat(1) - exponential_of_negative(value)));
}

/// The worlds of one vector, from `lane` on.
class Vector {
 public:
  Vector(const Step& step, std::size_t lane)
      : step_(step), model_(step.model), graph_(step.model.graph), worlds_(step.worlds), lane_(lane) {}

  [[nodiscard]] HWY_INLINE Floats log_factor(const Factor& factor) const {
    if (!factor.has_terms())
      return floored(factor.kind == Factor::Kind::Table ? table_entry(factor) : prior_entry(factor));
    const auto holds = [&](const junction::Term& term, Floats /*weight*/)
                           HWY_ATTR { return all_pass(graph_.tests_of(term)); };
    if (factor.kind == Factor::Kind::Logistic) {
      const Floats odds = log_odds(factor, holds);
      const Floats favour = hn::IfThenElse(passed(factor.outcome), odds, hn::Neg(odds));
      return floored(hn::Min(favour, splat(0)) -
                     logarithm(splat(1) + exponential_of_negative(hn::Neg(hn::Abs(odds)))));
    }
    Floats log_fail = splat(0);
    for (const junction::Term& term : graph_.terms_of(factor)) {
      log_fail = log_fail + hn::IfThenElseZero(all_pass(graph_.tests_of(term)),
                                               number(model_.log_fails, index_of(term.strength)));
    }
    if (factor.outcome == junction::failed) return floored(log_fail);
    return floored(hn::IfThenElse(passed(factor.outcome), log_complement(log_fail), log_fail));
  }

  /// `scores` has room for the site's values. It returns the logarithm of the sum of their weights, if asked
  /// to.
  template <bool gives_sum>
  HWY_INLINE Floats update(const Sites& plan, const Site& site, Draws* scores) const {
    const Site& next = (&site)[1];
    const std::span cone(plan.cones.data() + site.first_in_cone, plan.cones.data() + next.first_in_cone);
    const std::span factors(plan.factors.data() + site.first_factor, plan.factors.data() + next.first_factor);
    if (site.size == 1) {
      evaluate(cone);
      return log_factors(factors);
    }
    const std::uint64_t key = mix_hash(step_.seed, site.variable);
    const Streams streams(
        hn::Set(words, static_cast<std::uint32_t>(key)),
        hn::Set(words, static_cast<std::uint32_t>(key >> 32U)),
        step_.is_coupled ? hn::Zero(words) : hn::Iota(words, static_cast<std::uint32_t>(lane_)));
    if (site.is_uniform) {
      update_uniform(site.variable, cone, factors, streams);
      return splat(0);
    }

    const std::size_t prior = model_.prior_places[site.variable];
    for (std::uint32_t value = 0; value < site.size; ++value) {
      store(site.has_prior ? floored(number(model_.log_priors, prior + value)) : splat(0), scores[value],
            lane_);
    }
    const Floats common = add_penalties(plan, site, scores);
    for (std::uint32_t value = 0; value < site.size && !factors.empty(); ++value) {
      set(site.variable, hn::Set(words, value));
      if (site.weighs_cone) evaluate(cone);
      store(load(scores[value], lane_) + log_factors(factors), scores[value], lane_);
    }

    Floats greatest = load(scores[0], lane_);
    for (std::uint32_t value = 1; value < site.size; ++value)
      greatest = hn::Max(greatest, load(scores[value], lane_));
    Floats sum = splat(0);
    for (std::uint32_t value = 0; value < site.size; ++value) {
      sum = sum + exponential_of_negative((load(scores[value], lane_) - greatest) *
                                          splat(step_.inverse_temperature));
      store(sum, scores[value], lane_);
    }
    const Floats threshold = streams.uniform(0) * sum;
    Words chosen = hn::Zero(words);
    for (std::uint32_t value = 0; value + 1 < site.size; ++value) {
      chosen = chosen - hn::BitCast(words, hn::VecFromMask(floats, load(scores[value], lane_) < threshold));
    }
    set(site.variable, chosen);
    if (!cone.empty()) evaluate(cone);
    return gives_sum ? common + greatest + logarithm(sum) : sum;
  }

 private:
  [[nodiscard]] HWY_INLINE Words get(std::uint32_t variable) const {
    return hn::Load(words, &worlds_[variable].lanes[lane_]);
  }
  HWY_INLINE void set(std::uint32_t variable, Words values) const {
    hn::Store(values, words, &worlds_[variable].lanes[lane_]);
  }
  [[nodiscard]] HWY_INLINE Truths passed(Test test) const {
    return passes(test, worlds_[test.variable], lane_);
  }
  [[nodiscard]] HWY_INLINE Floats floored(Floats log) const { return hn::Max(log, splat(step_.floor)); }
  HWY_INLINE static Words as_values(Truths truths) {
    return hn::IfThenElseZero(hn::RebindMask(words, truths), hn::Set(words, 1));
  }

  [[nodiscard]] HWY_INLINE Truths all_pass(std::span<const Test> tests) const {
    Truths all = everywhere();
    for (const Test test : tests) all = hn::And(all, passed(test));
    return all;
  }

  [[nodiscard]] HWY_INLINE Floats number(const std::vector<float>& numbers, std::size_t place) const {
    return model_.lanes == 1 ? splat(numbers[place])
                             : hn::LoadU(floats, &numbers[place * chain_count + lane_]);
  }

  [[nodiscard]] HWY_INLINE Floats table_entry(const Factor& table) const {
    Words place = hn::Zero(words);
    for (const std::uint32_t variable : graph_.scope_of(table))
      place = place * hn::Set(words, graph_.sizes[variable]) + get(variable);
    return hn::GatherIndex(floats, &model_.entries[table.first], hn::BitCast(integers, place));
  }

  [[nodiscard]] HWY_INLINE Floats prior_entry(const Factor& prior) const {
    Words place = get(prior.defines);
    if (model_.lanes > 1)
      place = place * hn::Set(words, chain_count) + hn::Iota(words, static_cast<std::uint32_t>(lane_));
    return hn::GatherIndex(floats, &model_.log_priors[model_.prior_places[prior.defines] * model_.lanes],
                           hn::BitCast(integers, place));
  }

  /// `holds(term, weight)` says where a term counts.
  template <class Holds>
  [[nodiscard]] HWY_INLINE Floats log_odds(const Factor& gate, const Holds& holds) const {
    const auto terms = graph_.terms_of(gate);
    const Floats base = number(model_.logits, index_of(terms[0].strength));
    Floats odds = base;
    for (const junction::Term& term : terms.subspan(1)) {
      const Floats weight = number(model_.logits, index_of(term.strength)) - base;
      odds = odds + hn::IfThenElseZero(holds(term, weight), weight);
    }
    return odds;
  }

  [[nodiscard]] Floats log_factors(std::span<const std::uint32_t> factors) const {
    Floats sum = splat(0);
    for (const std::uint32_t factor : factors) sum = sum + log_factor(graph_.factors[factor]);
    return sum;
  }

  /// Returns the part that all values share.
  HWY_INLINE Floats add_penalties(const Sites& plan, const Site& site, Draws* scores) const {
    Floats common = splat(0);
    const Test* others = plan.others.data() + site.first_other;
    for (const Penalty& penalty : std::span(plan.penalties.data() + site.first_penalty,
                                            plan.penalties.data() + (&site)[1].first_penalty)) {
      Floats cost = hn::IfThenElseZero(all_pass({others, penalty.other_count}),
                                       floored(number(model_.log_fails, index_of(penalty.strength))));
      others += penalty.other_count;
      if (penalty.is_negated) {
        common = common + cost;
        cost = hn::Neg(cost);
      }
      store(load(scores[penalty.value], lane_) + cost, scores[penalty.value], lane_);
    }
    return common;
  }

  /// A Metropolis step that proposes a fresh number.
  HWY_NOINLINE void update_uniform(std::uint32_t variable, std::span<const std::uint32_t> cone,
                                   std::span<const std::uint32_t> factors, const Streams& streams) const {
    const Words old = get(variable);
    const Floats before = log_factors(factors);
    set(variable, streams.bits(1));
    evaluate(cone);
    const Truths refused =
        logarithm(streams.uniform(0)) > (log_factors(factors) - before) * splat(step_.inverse_temperature);
    set(variable, hn::IfThenElse(hn::RebindMask(words, refused), old, get(variable)));
    evaluate(cone);
  }

  void evaluate(std::span<const std::uint32_t> cone) const {
    for (const std::uint32_t id : cone) {
      const Variable& variable = graph_.variables[id];
      if (variable.kind == Variable::Kind::Looped) {
        evaluate_loop(variable);
        continue;
      }
      Truths any = hn::Not(everywhere());
      for (const junction::Term& term : graph_.terms_of(graph_.factors[variable.factor])) {
        any = hn::Or(any, all_pass(graph_.tests_of(term)));
      }
      set(id, as_values(any));
    }
  }

  /// One side of the alternating fixed point: `own` grows, and what counts against a member is read from
  /// `other`.
  struct Sides {
    const Variable& loop;
    Values* own;
    const Values* other;
    bool has_read_other = false;
  };

  /// Van Gelder's alternating fixed point. Without negation in the loop, its first step is the answer.
  HWY_NOINLINE void evaluate_loop(const Variable& loop) const {
    const std::size_t size = loop.loop_end - loop.loop_begin;
    thread_local std::vector<Values> spare;
    if (spare.size() < size) spare.resize(size);
    Values* possible = worlds_ + loop.loop_begin;
    const auto clear = [&](Values* side) HWY_ATTR {
      for (std::size_t member = 0; member < size; ++member)
        hn::Store(hn::Zero(words), words, &side[member].lanes[lane_]);
    };
    Sides upper{loop, possible, spare.data()};
    Sides lower{loop, spare.data(), possible};
    clear(spare.data());
    do {
      clear(possible);
      grow(upper);
      if (!upper.has_read_other) return;
    } while (grow(lower));
    for (std::size_t member = 0; member < size; ++member) {
      hn::Store(hn::Load(words, &spare[member].lanes[lane_]), words, &possible[member].lanes[lane_]);
    }
  }

  /// Passes go up and down in turn, so that a path in either direction is followed at once. Returns whether
  /// anything was added.
  bool grow(Sides& sides) const {
    const std::uint32_t size = sides.loop.loop_end - sides.loop.loop_begin;
    for (std::size_t pass = 0;; ++pass) {
      Truths added = hn::Not(everywhere());
      for (std::uint32_t step = 0; step < size; ++step) {
        const std::uint32_t member = pass % 2 == 0 ? step : size - 1 - step;
        const Truths held = passes({0, 1}, sides.own[member], lane_);
        const Truths holds =
            holds_in_loop(graph_.factors[graph_.variables[sides.loop.loop_begin + member].factor], sides);
        added = hn::Or(added, hn::AndNot(held, holds));
        hn::Store(as_values(hn::Or(held, holds)), words, &sides.own[member].lanes[lane_]);
      }
      if (hn::AllFalse(floats, added)) return pass > 0;
    }
  }

  [[nodiscard]] HWY_INLINE Truths holds_in_loop(const Factor& gate, Sides& sides) const {
    const auto holds = [&](const junction::Term& term, bool is_flipped) HWY_ATTR {
      Truths all = everywhere();
      for (const Test test : graph_.tests_of(term)) {
        const Values* values = &worlds_[test.variable];
        if (test.variable >= sides.loop.loop_begin) {
          const bool is_other = (test.value == 0) != is_flipped;
          sides.has_read_other |= is_other;
          values = (is_other ? sides.other : sides.own) + (test.variable - sides.loop.loop_begin);
        }
        all = hn::And(all, passes(test, *values, lane_));
      }
      return all;
    };
    if (gate.kind == Factor::Kind::Any) {
      Truths any = hn::Not(everywhere());
      for (const junction::Term& term : graph_.terms_of(gate)) any = hn::Or(any, holds(term, false));
      return any;
    }
    const Floats odds = log_odds(gate, [&](const junction::Term& term, Floats weight) HWY_ATTR {
      const Truths lowers = weight < splat(0);
      return hn::Or(hn::And(lowers, holds(term, true)), hn::AndNot(lowers, holds(term, false)));
    });
    const Floats uniform = Streams::to_uniform<mantissa_bits>(get(gate.threshold));
    return logarithm(uniform / (splat(1) - uniform)) < odds;
  }

  const Step& step_;
  const LaneModel& model_;
  const FactorGraph& graph_;
  Values* worlds_;
  std::size_t lane_;
};

void update_sites(const Step& step, const Sites& sites, std::size_t begin, std::size_t end, Draws* log_sums) {
  thread_local std::vector<Draws> held_scores;
  std::vector<Draws>& scores = held_scores;
  for (const Site& site : std::span(sites.sites).subspan(begin, end - begin)) {
    if (scores.size() < site.size) scores.resize(site.size);
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      const Vector vector(step, lane);
      if (log_sums == nullptr) {
        vector.update<false>(sites, site, scores.data());
      } else {
        store(load(*log_sums, lane) + vector.update<true>(sites, site, scores.data()), *log_sums, lane);
      }
    }
  }
}

void log_factor(const Step& step, const Factor& factor, Draws& logs) {
  for (std::size_t lane = 0; lane < chain_count; lane += width)
    store(Vector(step, lane).log_factor(factor), logs, lane);
}

void add_where_passed(const Values* worlds, std::span<const Test> tests, const Draws& amounts, Draws* sums) {
  for (const Test test : tests) {
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      const Floats amount =
          hn::IfThenElseZero(passes(test, worlds[test.variable], lane), load(amounts, lane));
      store(load(*sums, lane) + amount, *sums, lane);
    }
    ++sums;
  }
}

}  // namespace credence::posterior::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::posterior {

HWY_EXPORT(update_sites);
HWY_EXPORT(log_factor);
HWY_EXPORT(add_where_passed);

void update_sites(const Step& step, const Sites& sites, std::size_t begin, std::size_t end, Draws* log_sums) {
  HWY_DYNAMIC_DISPATCH(update_sites)(step, sites, begin, end, log_sums);
}

Draws log_factor(const Step& step, const Factor& factor) {
  Draws logs;
  HWY_DYNAMIC_DISPATCH(log_factor)(step, factor, logs);
  if (factor.defines != junction::none && step.model.graph.variables[factor.defines].is_computed()) {
    for (float& log : logs.lanes) log = log < step.floor / 2 ? -HUGE_VALF : 0;
  }
  return logs;
}

void add_where_passed(const Values* worlds, std::span<const Test> tests, const Draws& amounts, Draws* sums) {
  HWY_DYNAMIC_DISPATCH(add_where_passed)(worlds, tests, amounts, sums);
}

}  // namespace credence::posterior
#endif
