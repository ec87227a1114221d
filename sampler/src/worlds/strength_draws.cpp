// The draws of strengths and circuits. Highway compiles this file once for each instruction set.
#include "worlds/strength_draws.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <utility>

#include "conditional.hpp"
#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/instruction_sets.hpp"
#include "credence/exact/gate_formulas.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worlds/strength_draws.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::worlds::HWY_NAMESPACE {

// clang-format off
#include "lanes.inc"
#include "functions.inc"
#include "random.inc"
#include "beta.inc"
// clang-format on

/// A smaller probability is 0, which keeps slow subnormal numbers out of products.
constexpr float least_product = 1e-19F;

HWY_INLINE Floats read(const Draws* slots, std::uint32_t input, std::size_t lane) {
  const auto offset = static_cast<float>(input % 2);
  return hn::MulAdd(load(slots[input / 2], lane), splat(1 - 2 * offset), splat(offset));
}

/// The rarer gates need doubles. With the kind a constant, the compiler vectorises the loop.
template <exact::Gate::Kind Kind>
void run_in_doubles(const Operation& operation, const Draws* slots, Draws& output) {
  // By input, and then for yes and no.
  std::array<std::array<std::array<double, chain_count>, 2>, 3> in;
  for (std::size_t place = 0; place < in.size(); ++place) {
    const std::uint32_t input = operation.inputs[place];
    for (std::size_t chain = 0; chain < chain_count; ++chain) {
      const double kept = slots[input / 2].lanes[chain];
      in[place][input % 2][chain] = kept;
      in[place][1 - input % 2][chain] = 1 - kept;
    }
  }
  std::array<Draws, 2> out;
  for (std::size_t chain = 0; chain < chain_count; ++chain) {
    const exact::Chance chance =
        exact::output_of(Kind, {in[0][0][chain], in[0][1][chain]}, {in[1][0][chain], in[1][1][chain]},
                         {in[2][0][chain], in[2][1][chain]});
    out[0].lanes[chain] = static_cast<float>(chance.yes);
    out[1].lanes[chain] = static_cast<float>(chance.no);
  }
  output = out[operation.is_complement ? 1 : 0];
}

HWY_INLINE void run_decision(const Operation& operation, const Draws* slots, Draws& output) {
  const auto [condition, then, otherwise] = operation.inputs;
  const std::uint32_t flip = operation.is_complement ? 1 : 0;
  for (std::size_t lane = 0; lane < chain_count; lane += width) {
    const Floats value = hn::MulAdd(read(slots, condition, lane), read(slots, then ^ flip, lane),
                                    read(slots, condition ^ 1U, lane) * read(slots, otherwise ^ flip, lane));
    store(hn::IfThenElseZero(hn::Abs(value) > splat(least_product), value), output, lane);
  }
}

void draw_sources(const DrawnStrengths& sources, std::uint64_t sweep_key, Draws* draws) {
  BetaBatch betas;
  NoFetcher fetcher;
  const auto all = sources.all();
  for (std::size_t place = 0; place < all.size(); ++place) {
    const DrawnStrengths::Entry& source = all[place];
    const std::uint64_t key = mix_hash(sweep_key, source.key);
    if (source.edge_count > 0) {
      draws[place] = histogram_draws(key, sources.edges_of(source));
    } else {
      betas.add(Lanes(source.mean), source.count, key, draws[place]);
    }
    if ((place + 1) % BetaBatch::capacity == 0 || place + 1 == all.size()) betas.draw(fetcher);
  }
}

void run_gates(std::span<const Operation> operations, Draws* slots, std::size_t first) {
  using enum exact::Gate::Kind;
  Draws* output = slots + first;
  for (const Operation& operation : operations) {
    switch (operation.kind) {
      case Decide:
        run_decision(operation, slots, *output);
        break;
      case Sum:
        run_in_doubles<Sum>(operation, slots, *output);
        break;
      case Rest:
        run_in_doubles<Rest>(operation, slots, *output);
        break;
      case Share:
        run_in_doubles<Share>(operation, slots, *output);
        break;
      case Ratio:
        run_in_doubles<Ratio>(operation, slots, *output);
        break;
      case Shift:
        run_in_doubles<Shift>(operation, slots, *output);
        break;
      case Strength:
        break;
    }
    ++output;
  }
}

DrawStatistics describe_lanes(const Draws& distances, float centre, std::uint32_t bins, Interval bars) {
  DrawStatistics description;
  for (std::size_t lane = 0; lane < chain_count; lane += width) {
    const Floats distance = load(distances, lane);
    const Floats scaled = (distance + splat(centre)) * splat(static_cast<float>(bins));
    const Floats bin = hn::Max(hn::Min(scaled, splat(static_cast<float>(bins) - 1)), splat(0));
    hn::StoreU(hn::ConvertTo(integers, bin), integers, &description.bins[lane]);
    description.below |= bits_of(distance < splat(static_cast<float>(bars.low))) << lane;
    description.above |= bits_of(distance > splat(static_cast<float>(bars.high))) << lane;
  }
  // Scaled, so that the fourth power of a distance from 1e-15 to 1 is a normal float.
  constexpr double scale = 0x1p24;
  const Lanes scaled = Lanes(distances) * Lanes(scale);
  const Lanes square = scaled * scaled;
  description.sum = scaled.total() / scale;
  description.squares = square.total() / (scale * scale);
  description.fourths = (square * square).total() / (scale * scale * scale * scale);
  return description;
}

}  // namespace credence::worlds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::worlds {

HWY_EXPORT(draw_sources);
HWY_EXPORT(run_gates);
HWY_EXPORT(describe_lanes);

std::uint32_t DrawnStrengths::add(ground::StrengthId id) {
  const ground::Strength& strength = program_[id];
  std::uint32_t& place = places_[index_of(id)];
  if (place != none || !strength.varies()) return place;
  const auto [mean, count] = strength.value;
  const bool is_complement = is_kept_as_complement(mean);
  const Histogram& shape = program_.shapes[strength.shape];
  place = static_cast<std::uint32_t>(sources_.size());
  sources_.push_back({strength.key, static_cast<float>(is_complement ? 1 - mean : mean),
                      static_cast<float>(std::min<double>(count, sampling::exact_count)),
                      static_cast<std::uint32_t>(edges_.size()), static_cast<std::uint32_t>(shape.size())});
  if (is_complement) {
    std::partial_sum(shape.rbegin(), shape.rend(), std::back_inserter(edges_));
  } else {
    std::partial_sum(shape.begin(), shape.end(), std::back_inserter(edges_));
  }
  return place;
}

void draw_strengths(const DrawnStrengths& sources, std::uint64_t sweep_key, Draws* draws) {
  HWY_DYNAMIC_DISPATCH(draw_sources)(sources, sweep_key, draws);
}

void run_operations(std::span<const Operation> operations, Draws* slots, std::size_t first) {
  HWY_DYNAMIC_DISPATCH(run_gates)(operations, slots, first);
}

DrawStatistics describe_draws(const Draws& distances, float centre, std::uint32_t bins, Interval bars) {
  return HWY_DYNAMIC_DISPATCH(describe_lanes)(distances, centre, bins, bars);
}

}  // namespace credence::worlds
#endif
