// Brings the premises of the next batch into the cache while this one is worked on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernel.hpp"
#include "plan.hpp"

namespace credence::sampling {

/// A core can wait for only so many cache lines at once. Asking for a few at a time, all through the
/// arithmetic of a batch, keeps the memory and the vector units busy together.
class Fetcher {
 public:
  /// The calls that it takes to fetch one step's premises.
  static constexpr std::size_t portions = 5;

  Fetcher(const Plan& plan, const Draws* draws, std::span<const std::uint32_t> steps)
      : plan_(plan), draws_(draws), steps_(plan.slot_count() > cached_slots ? steps : steps.first(0)) {}

  void operator()() {
    if (steps_.empty()) return;
    const Step& step = plan_.steps[steps_.front()];
    const auto inputs = plan_.inputs_of(step);
    const std::size_t end = inputs.size() * (portion_ + 1) / portions;
    for (std::size_t place = inputs.size() * portion_ / portions; place < end; ++place) {
      if (inputs[place].is_node()) fetch(inputs[place].node());
    }
    if (++portion_ < portions) return;
    if (!inputs.empty()) {
      fetch(step.subject);
      fetch(step.base);
    }
    portion_ = 0;
    steps_ = steps_.subspan(1);
  }

  void finish() {
    while (!steps_.empty()) (*this)();
  }

 private:
  /// So many draws stay in the second-level cache by themselves.
  static constexpr std::size_t cached_slots = 4096;

  void fetch(Slot slot) const { __builtin_prefetch(&draws_[index_of(slot)], 0, 2); }

  const Plan& plan_;
  const Draws* draws_;
  std::span<const std::uint32_t> steps_;
  std::size_t portion_ = 0;
};

}  // namespace credence::sampling
