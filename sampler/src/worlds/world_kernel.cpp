// Bit-parallel Monte Carlo. A loop grows to its least fixed point from a queue of the members that have
// gained worlds. Highway compiles this file once for each instruction set.
#include "worlds/world_kernel.hpp"

#include <algorithm>
#include <cstring>
#include <numbers>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worlds/world_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::worlds::HWY_NAMESPACE {

// clang-format off
#include "lanes.inc"
#include "functions.inc"
#include "random.inc"
#include "worlds/coins.inc"
// clang-format on

using Step = WorldPlan::Step;
using Term = WorldPlan::Term;

HWY_INLINE std::uint32_t count_of(const WorldBits& worlds) {
  std::array<std::uint64_t, sizeof worlds / sizeof(std::uint64_t)> longs;
  std::memcpy(longs.data(), &worlds, sizeof worlds);
  std::size_t count = 0;
  for (const std::uint64_t word : longs) count += hwy::PopCount(word);
  return static_cast<std::uint32_t>(count);
}

class Runner {
 public:
  Runner(const WorldPlan& plan, const Toss& toss, Batch& batch, const RunControl& control)
      : plan_(plan), toss_(toss), batch_(batch), slots_(batch.slots.data()), control_(control) {}

  void run() {
    const Step* const end = plan_.steps.data() + plan_.steps.size();
    for (const Step* step = plan_.steps.data() + toss_.first_step; step != end && goes_on(); ++step) {
      if (step->kind == Step::Kind::Choice) {
        choose(*step);
      } else if (step->kind == Step::Kind::Loop) {
        close(step);
        step += step->count;
      } else if (step->kind == Step::Kind::Alternate) {
        const Step* const truth = step + 2 + step[1].count;
        alternate(step + 1, truth);
        step = truth + truth->count;
      } else {
        evaluate(*step).write(slots_[step->slot]);
      }
    }
  }

 private:
  /// About a millisecond.
  static constexpr std::uint32_t visits_per_poll = 1U << 14U;
  /// Keeps a logit finite.
  static constexpr float least_rate = 1e-30F;
  /// So many lines stay in the second-level cache by themselves.
  static constexpr std::size_t cached_lines = 1U << 14U;
  /// Sorting the queue takes a scan of all members, which pays if one in so many is queued.
  static constexpr std::uint32_t sparsest_sorted_round = 16;

  HWY_INLINE bool goes_on() {
    if (++visits_ % visits_per_poll == 0 && control_.should_stop()) is_stopped_ = true;
    return !is_stopped_;
  }

  [[nodiscard]] HWY_INLINE std::uint64_t key_of(const WorldPlan::Coin& coin) const {
    return mix_hash(toss_.key, coin.key);
  }

  [[nodiscard]] HWY_INLINE Lanes chance_of(const WorldPlan::Coin& coin) const {
    if (toss_.draws == nullptr || coin.draws == DrawnStrengths::none) return Lanes(coin.chance);
    const Lanes kept(toss_.draws[coin.draws / 2]);
    return coin.draws % 2 == 0 ? kept : Lanes(1) - kept;
  }

  [[nodiscard]] HWY_INLINE Bits all_inputs(std::uint32_t first, std::uint32_t count) const {
    Bits all = Bits::filled(~0U);
    for (const std::uint32_t input : std::span(plan_.inputs).subspan(first, count))
      all = all & (Bits(slots_[input / 2]) ^ Bits::filled(0U - input % 2));
    return all;
  }

  /// Where the term holds, leaving out its inner inputs and its first `skipped` coins.
  [[nodiscard]] HWY_INLINE Bits holds(const Term& term, std::uint32_t skipped = 0) const {
    Bits all = all_inputs(term.first_input, term.input_count);
    for (const auto& coin :
         std::span(plan_.coins).subspan(term.first_coin + skipped, term.coin_count - skipped))
      all = all & is_below(key_of(coin), chance_of(coin));
    return all;
  }

  [[nodiscard]] HWY_INLINE Bits evaluate(const Step& step) const {
    Bits any = Bits::filled(0);
    if (step.kind == Step::Kind::Logistic) {
      WorldBits worlds;
      weigh(step, worlds);
      return Bits(worlds);
    }
    for (const Term& term : std::span(plan_.terms).subspan(step.first, step.count)) any = any | holds(term);
    return any;
  }

  /// The outcomes divide one uniform number among them.
  HWY_NOINLINE void choose(const Step& step) const {
    const auto coins = std::span(plan_.coins).subspan(step.first, step.count);
    Lanes total(0);
    for (const auto& coin : coins) total = total + chance_of(coin);
    total = max(total, Lanes(1));
    Lanes sum(0);
    Bits taken = Bits::filled(0);
    for (std::uint32_t outcome = 0; outcome < step.count; ++outcome) {
      sum = sum + chance_of(coins[outcome]);
      const Bits below = is_below(key_of(coins[0]), sum / total);
      below.without(taken).write(slots_[step.slot + outcome]);
      taken = below;
    }
  }

  HWY_INLINE static Floats logit(Floats chance) {
    return logarithm(hn::Max(chance, splat(least_rate))) -
           logarithm(hn::Max(splat(1) - chance, splat(least_rate)));
  }

  /// A Logistic event holds where the logit of its uniform number is below the sum.
  HWY_NOINLINE void weigh(const Step& step, WorldBits& result) const {
    const auto terms = std::span(plan_.terms).subspan(step.first, step.count);
    const auto rate_of = [&](const Term& term) HWY_ATTR {
      return Lanes::map([](Floats chance) HWY_ATTR { return logit(chance); },
                        chance_of(plan_.coins[term.first_coin]));
    };
    const Lanes base = rate_of(terms[0]);
    std::array<Draws, worlds_per_chain> sums;
    for (Draws& sum : sums) base.write(sum);
    for (const Term& term : terms.subspan(1)) {
      Draws weight;
      WorldBits condition;
      (rate_of(term) - base).write(weight);
      holds(term, 1).write(condition);
      for (std::size_t lane = 0; lane < chain_count; lane += width) {
        for (std::uint32_t bit = 0; bit < worlds_per_chain; ++bit) {
          const auto applies =
              hn::TestBit(hn::Load(words, &condition.words[lane]), hn::Set(words, 1U << bit));
          const Floats added = hn::IfThenElseZero(hn::RebindMask(floats, applies), load(weight, lane));
          store(load(sums[bit], lane) + added, sums[bit], lane);
        }
      }
    }
    for (std::size_t lane = 0; lane < chain_count; lane += width) {
      const Streams streams(key_of(plan_.coins[terms[0].first_coin]), lane);
      Words held = hn::Zero(words);
      for (std::uint32_t bit = 0; bit < worlds_per_chain; ++bit) {
        const auto is_held = logit(streams.uniform(bit)) < load(sums[bit], lane);
        held = hn::Or(held, hn::IfThenElseZero(hn::RebindMask(words, is_held), hn::Set(words, 1U << bit)));
      }
      hn::Store(held, words, &result.words[lane]);
    }
  }

  /// What a complex link adds to its head. Its coins are tossed only if they can matter.
  HWY_NOINLINE void follow(const Step& head, const WorldPlan::Link& link, WorldBits& result) const {
    if (head.kind == Step::Kind::Logistic) return weigh(head, result);
    const Term& term = plan_.terms[link.term];
    const Bits fresh =
        all_inputs(term.first_input + term.input_count, term.inner_count).without(Bits(slots_[head.slot]));
    (fresh.any() ? fresh & holds(term) : fresh).write(result);
  }

  /// Asks for the lines that the next few members of the queue will need, each a step after their addresses.
  template <class At>
  HWY_INLINE void prefetch(const At& queued, const WorldPlan::Readers* readers, const WorldBits* members,
                           const WorldBits* carried) const {
    __builtin_prefetch(&readers[queued(12)]);
    __builtin_prefetch(&plan_.simple_links[readers[queued(8)].simple]);
    const std::uint32_t soon = queued(4);
    __builtin_prefetch(&members[soon]);
    for (std::uint32_t link = readers[soon].simple; link < readers[soon + 1].simple; ++link) {
      __builtin_prefetch(&carried[link - readers[0].simple]);
      __builtin_prefetch(&members[plan_.simple_links[link].head]);
    }
  }

  /// Members that take their turns in order read their links in order, which the processor foresees.
  void sort_queue(std::uint32_t front, std::uint32_t back) const {
    const std::size_t mask = batch_.queue.size() - 1;
    for (std::uint32_t member = 0; front != back; ++member) {
      batch_.queue[front & mask] = member;
      front += batch_.is_queued[member];
    }
  }

  HWY_NOINLINE void close(const Step* loop) {
    const std::uint32_t size = loop->count;
    const Step* const steps = loop + 1;
    const WorldPlan::Readers* const readers = &plan_.readers[loop->first];
    const WorldPlan::Link* const links = plan_.simple_links.data();
    const std::uint32_t first_link = readers[0].simple;
    WorldBits* const members = slots_ + loop->slot;
    WorldBits* const carried = batch_.links.data();
    for (std::uint32_t link = first_link; link < readers[size].simple && goes_on(); ++link)
      holds(plan_.terms[links[link].term]).write(carried[link - first_link]);

    // The queue is a ring that never fills, and is written without a branch.
    const std::uint32_t mask = std::bit_ceil(size + 1) - 1;
    batch_.queue.assign(mask + 1, 0);
    batch_.is_queued.assign(size, 0);
    std::uint32_t* const queue = batch_.queue.data();
    std::uint8_t* const is_queued = batch_.is_queued.data();
    std::uint32_t back = 0;
    const auto add = [&](std::uint32_t head, const Bits& reason) HWY_ATTR {
      const Bits before(members[head]);
      const auto joins = static_cast<std::uint8_t>(static_cast<std::uint8_t>(reason.without(before).any()) &
                                                   ~is_queued[head]);
      (before | reason).write(members[head]);
      queue[back & mask] = head;
      back += joins;
      is_queued[head] |= joins;
    };
    std::fill_n(members, size, WorldBits{});
    for (std::uint32_t member = 0; member < size; ++member) add(member, evaluate(steps[member]));

    const bool is_large = size + readers[size].simple - first_link > cached_lines;
    for (std::uint32_t front = 0, end_of_round = 0; front != back && goes_on(); ++front) {
      if (is_large && front == end_of_round) {
        end_of_round = back;
        if (back - front > size / sparsest_sorted_round) sort_queue(front, back);
      }
      if (is_large)
        prefetch([&](std::uint32_t ahead) { return queue[(front + ahead) & mask]; }, readers, members,
                 carried);
      const std::uint32_t member = queue[front & mask];
      is_queued[member] = 0;
      const Bits source(members[member]);
      const WorldPlan::Readers begin = readers[member];
      const WorldPlan::Readers end = readers[member + 1];
      for (std::uint32_t link = begin.simple; link < end.simple; ++link)
        add(links[link].head, source & Bits(carried[link - first_link]));
      for (std::uint32_t place = begin.complex; place < end.complex && goes_on(); ++place) {
        const WorldPlan::Link& link = plan_.complex_links[place];
        WorldBits reason;
        follow(steps[link.head], link, reason);
        add(link.head, Bits(reason));
      }
    }
  }

  /// What is true only grows, so it has settled once its count has.
  void alternate(const Step* possible, const Step* truth) {
    const std::span members(slots_ + truth->slot, truth->count);
    std::ranges::fill(members, WorldBits{});
    for (std::uint64_t before = 0; goes_on();) {
      close(possible);
      close(truth);
      std::uint64_t count = 0;
      for (const WorldBits& member : members) count += count_of(member);
      if (count <= std::exchange(before, count)) return;
    }
  }

  const WorldPlan& plan_;
  Toss toss_;
  Batch& batch_;
  WorldBits* slots_;
  const RunControl& control_;
  std::uint32_t visits_ = 0;
  bool is_stopped_ = false;
};

void run_steps(const WorldPlan& plan, const Toss& toss, Batch& batch, const RunControl& control) {
  Runner(plan, toss, batch, control).run();
}

void count_inputs(const Batch& batch, std::span<const std::uint32_t> inputs, std::uint32_t* counts) {
  for (const std::uint32_t input : inputs) {
    const std::uint32_t count = count_of(batch.slots[input / 2]);
    *counts++ += input % 2 == 0 ? count : std::uint32_t{worlds_per_batch} - count;
  }
}

void compare_inputs(const Batch& batch, std::span<const std::uint32_t> inputs, const WorldBits* before,
                    Draws* gains, std::uint32_t* changes) {
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    const WorldBits after = batch[inputs[row]];
    WorldBits changed;
    (Bits(after) ^ Bits(before[row])).write(changed);
    changes[row] += count_of(changed);
    (Lanes(gains[row]) + count_by_chain(after) - count_by_chain(before[row])).write(gains[row]);
  }
}

}  // namespace credence::worlds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::worlds {

HWY_EXPORT(run_steps);
HWY_EXPORT(count_inputs);
HWY_EXPORT(compare_inputs);

void run_batch(const WorldPlan& plan, const Toss& toss, Batch& batch, const RunControl& control) {
  batch.slots.resize(plan.slot_count);
  batch.links.resize(plan.most_simple_links);
  HWY_DYNAMIC_DISPATCH(run_steps)(plan, toss, batch, control);
}

void count_worlds(const Batch& batch, std::span<const std::uint32_t> inputs, std::uint32_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_inputs)(batch, inputs, counts);
}

void compare_worlds(const Batch& batch, std::span<const std::uint32_t> inputs, const WorldBits* before,
                    Draws* gains, std::uint32_t* changes) {
  HWY_DYNAMIC_DISPATCH(compare_inputs)(batch, inputs, before, gains, changes);
}

}  // namespace credence::worlds
#endif
