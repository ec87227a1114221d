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
  Fetcher(const Plan& plan, const Draws* draws, std::span<const std::uint32_t> steps)
      : plan_(plan), draws_(draws), steps_(plan.slot_count() > cached_slots ? steps : steps.first(0)) {}

  /// Asks for up to `count` more premises.
  template <std::size_t count>
  void some() {
    if (inputs_.size() >= count) {
      for (const Input input : inputs_.first<count>()) fetch(input);
      inputs_ = inputs_.subspan(count);
    } else if (!steps_.empty()) {
      next_step();
    }
  }

  void finish() {
    while (!steps_.empty()) next_step();
    for (const Input input : inputs_) fetch(input);
  }

 private:
  /// So many draws stay in the second-level cache by themselves.
  static constexpr std::size_t cached_slots = 4096;

  void fetch(Slot slot) const { __builtin_prefetch(&draws_[index_of(slot)], 0, 2); }
  void fetch(Input input) const {
    if (input.is_node()) fetch(input.node());
  }

  void next_step() {
    for (const Input input : inputs_) fetch(input);
    const Step& step = plan_.steps[steps_.front()];
    steps_ = steps_.subspan(1);
    inputs_ = plan_.inputs_of(step);
    fetch(step.subject);
    fetch(step.base);
  }

  const Plan& plan_;
  const Draws* draws_;
  std::span<const std::uint32_t> steps_;
  std::span<const Input> inputs_;  ///< what is left of the step before `steps_`
};

}  // namespace credence::sampling
