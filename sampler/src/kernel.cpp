// The visit of a batch of atoms. Highway compiles this file once for each instruction set, and the rules with
// it.
#include "kernel.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>
#include <vector>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/instruction_sets.hpp"
#include "credence/rules/formulas.hpp"
#include "fetcher.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::sampling::HWY_NAMESPACE {

// clang-format off
#include "lanes.inc"
#include "credence/rules/catalogue.inc"
#include "functions.inc"
#include "random.inc"
#include "beta.inc"
// clang-format on

/// Reads a slot's draws for the formulas.
struct Source {
  const Draws* draws;
  HWY_INLINE Lanes operator()(Slot slot) const { return Lanes(draws[index_of(slot)]); }
};

/// The same for a formula that may be long, and so has to keep the next batch coming as it goes.
struct FetchingSource {
  const Draws* draws;
  Fetcher* fetch;
  HWY_INLINE Lanes operator()(Slot slot) const {
    fetch->some<2>();
    return Source{draws}(slot);
  }
};

/// What is left of a step's derivations. Those of one rule lie together.
struct Terms {
  const Term* next;
  const Term* end;
  const Input* inputs;
};

class Visitor {
 public:
  Visitor(const Plan& plan, const ChainArrays& chains, const Pass& pass)
      : plan_(plan), chains_(chains), pass_(pass) {}

  /// Each phase runs over the whole batch, so that the processor can overlap the work of several atoms.
  void visit(std::span<const std::uint32_t> batch, Fetcher fetch) {
    for (std::size_t item = 0; item < batch.size(); ++item) {
      condition(batch[item], fresh_[item], fetch);
    }
    betas_.draw(fetch);
    fetch.finish();
    for (std::size_t item = 0; item < batch.size(); ++item) replace(batch[item], fresh_[item]);
    if (pass_.tally) count_in_bins(batch);
  }

 private:
  static constexpr std::size_t common_rules = 4;

  [[nodiscard]] std::uint64_t key_of(const Step& step) const { return mix_hash(pass_.key, step.key); }

  /// Finds the step's Beta on each chain, and asks for its draws.
  HWY_INLINE void condition(std::uint32_t index, Draws& fresh, Fetcher& fetch) {
    const Step& step = plan_.steps[index];
    const TruthValue* start = pass_.starts != nullptr ? &pass_.starts[index] : nullptr;
    const Lanes mean = start != nullptr ? Lanes(start->strength) : conditional_mean(step, fetch);
    const float count = start != nullptr ? static_cast<float>(start->count) : step.conditional.count;
    if (pass_.tally && step.tallied) {
      Deviation& deviation = chains_.deviations[index];
      const Lanes distance = mean - Lanes(deviation.centre);
      (Lanes(chains_.distances[index]) + distance).write(chains_.distances[index]);
      deviation.squares += (distance * distance).total();
    }
    if (count < exact_count) {
      betas_.add(mean, count, key_of(step), fresh);
    } else {
      mean.write(fresh);
    }
  }

  [[nodiscard]] HWY_INLINE Lanes conditional_mean(const Step& step, Fetcher& fetch) const {
    const Lanes told = step.edge_count > 0 ? Lanes(draw_from_shape(step)) : Lanes(step.conditional.told);
    if (step.term_count == 0) return told;
    return bounded(step, blend(told, bounded(step, estimate(step, fetch)), Lanes(step.conditional.share),
                               step.monotonicity));
  }

  HWY_INLINE static Lanes bounded(const Step& step, const Lanes& strength) {
    return clamp_between(strength, Lanes(step.low), Lanes(step.high));
  }

  [[nodiscard]] HWY_FLATTEN Lanes estimate(const Step& step, Fetcher& fetch) const {
    const Source source{chains_.draws};
    const Lanes subject = source(step.subject);
    const Lanes base = source(step.base);
    const Term* first = plan_.terms.data() + step.first_term;
    Terms terms{first, first + step.term_count, plan_.inputs.data() + step.first_input};
    return merged_estimate(step.merge, base, [&](auto& merge) HWY_ATTR {
      const auto add_terms_of_rule = [&](const auto& argue) HWY_ATTR {
        const RuleId rule = terms.next->rule;
        const Polarity polarity = terms.next->polarity;
        do {
          fetch.some<2>();
          const Premises<Lanes, Source> premises{
              {terms.inputs, terms.next->input_count}, source, subject, base};
          merge.add(argue(rule, premises), polarity, Lanes(terms.next->weight));
          terms.inputs += terms.next->input_count;
        } while (++terms.next != terms.end && terms.next->rule == rule);
      };
      // Only the commonest rules get a loop of their own in each merge.
      const auto common = [&]<class BuiltIn>(BuiltIn) HWY_ATTR {
        add_terms_of_rule([](RuleId, const auto& premises) HWY_ATTR { return BuiltIn::argue(premises); });
      };
      const auto other = [&]() HWY_ATTR {
        add_terms_of_rule([&](RuleId rule, const auto& premises)
                              HWY_ATTR { return argue_by(rule, premises.inputs, step, fetch); });
      };
      while (terms.next != terms.end) with_rule<common_rules>(terms.next->rule, common, other);
    });
  }

  [[nodiscard]] HWY_NOINLINE HWY_FLATTEN Argument<Lanes> argue_by(RuleId rule, std::span<const Input> inputs,
                                                                  const Step& step, Fetcher& fetch) const {
    const FetchingSource source{chains_.draws, &fetch};
    const Lanes subject(chains_.draws[index_of(step.subject)]);
    const Lanes base(chains_.draws[index_of(step.base)]);
    const Premises<Lanes, FetchingSource> premises{inputs, source, subject, base};
    const auto built_in = [&]<class BuiltIn>(BuiltIn) HWY_ATTR { return BuiltIn::argue(premises); };
    return with_rule(rule, built_in, [&]() HWY_ATTR { return outright(Lanes(run_formula(rule, inputs))); });
  }

  /// An embedder's rule, one chain at a time.
  [[nodiscard]] HWY_NOINLINE Draws run_formula(RuleId rule, std::span<const Input> inputs) const {
    std::vector<double> strengths(inputs.size());
    Draws result;
    for (std::size_t lane = 0; lane < chain_count; ++lane) {
      for (std::size_t place = 0; place < inputs.size(); ++place) {
        strengths[place] = chains_.draws[index_of(inputs[place].node())].lanes[lane];
      }
      const double value = plan_.rules[index_of(rule)].formula(strengths);
      result.lanes[lane] = value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0;  // NaN too is 0
    }
    return result;
  }

  /// Draws from the histogram that the evidence was given as.
  [[nodiscard]] HWY_NOINLINE Draws draw_from_shape(const Step& step) const {
    const auto edges = std::span(plan_.edges).subspan(step.first_edge, step.edge_count);
    return histogram_draws(key_of(step), edges);
  }

  HWY_INLINE void replace(std::uint32_t index, const Draws& fresh) const {
    const Step& step = plan_.steps[index];
    Lanes next = bounded(step, Lanes(fresh));
    if (chains_.kept != nullptr && pass_.starts == nullptr) {
      const Lanes luck(uniform_draws(key_of(step), ForKeeping));
      next = if_positive(Lanes(chains_.kept[index]) - luck, Lanes(chains_.draws[index]), next);
    }
    next.write(chains_.draws[index]);
  }

  /// The atoms take turns, because an atom's draws often share a bin and would wait for each other.
  void count_in_bins(std::span<const std::uint32_t> batch) const {
    alignas(64) std::array<std::array<std::int32_t, chain_count>, BetaBatch::capacity> places;
    std::array<std::uint32_t*, BetaBatch::capacity> histograms;
    std::size_t size = 0;
    const auto bin_count = static_cast<float>(chains_.bin_count);
    for (std::size_t item = 0; item < batch.size(); ++item) {
      if (!plan_.steps[batch[item]].tallied) continue;
      for (std::size_t lane = 0; lane < chain_count; lane += width) {
        const Floats scaled = load(fresh_[item], lane) * splat(bin_count);
        const auto bins = hn::ConvertTo(integers, hn::Min(scaled, splat(bin_count - 1)));
        hn::Store(hn::Max(bins, hn::Zero(integers)), integers, &places[size][lane]);
      }
      histograms[size++] = chains_.bins + std::size_t{batch[item]} * chains_.bin_count;
    }
    for (std::size_t lane = 0; lane < chain_count; ++lane) {
      for (std::size_t item = 0; item < size; ++item) ++histograms[item][places[item][lane]];
    }
  }

  const Plan& plan_;
  ChainArrays chains_;
  Pass pass_;
  BetaBatch betas_;
  std::array<Draws, BetaBatch::capacity> fresh_;
};

void visit_batches(const Plan& plan, const ChainArrays& chains, const Pass& pass,
                   std::span<const std::uint32_t> steps) {
  Visitor visitor(plan, chains, pass);
  const auto first_batch = [&] { return steps.first(std::min(BetaBatch::capacity, steps.size())); };
  Fetcher(plan, chains, first_batch()).finish();
  while (!steps.empty()) {
    const auto batch = first_batch();
    steps = steps.subspan(batch.size());
    visitor.visit(batch, Fetcher(plan, chains, first_batch()));
  }
}

}  // namespace credence::sampling::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::sampling {

HWY_EXPORT(visit_batches);

void visit_steps(const Plan& plan, const ChainArrays& chains, const Pass& pass,
                 std::span<const std::uint32_t> steps) {
  HWY_DYNAMIC_DISPATCH(visit_batches)(plan, chains, pass, steps);
}

}  // namespace credence::sampling
#endif
