// Brings the premises of the next batch into the cache while this one is worked on.
#pragma once

#include <algorithm>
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
  Fetcher(const Plan& plan, const ChainArrays& chains, std::span<const std::uint32_t> steps)
      : plan_(plan),
        chains_(chains),
        draws_(chains.draws),
        steps_(plan.slot_count() > cached_slots ? steps : steps.first(0)) {}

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
  static constexpr std::size_t line = 64;
  static constexpr std::size_t steps_ahead = 16;
  static constexpr std::size_t inputs_ahead = 32 * line;

  void fetch(Slot slot) const { __builtin_prefetch(&draws_[index_of(slot)], 0, 2); }
  void fetch(Input input) const {
    if (input.is_node()) fetch(input.node());
  }

  void next_step() {
    for (const Input input : inputs_) fetch(input);
    const std::uint32_t index = steps_.front();
    const Step& step = plan_.steps[index];
    steps_ = steps_.subspan(1);
    inputs_ = plan_.inputs_of(step);
    fetch(step.subject);
    fetch(step.base);
    stream(&step, steps_ahead * sizeof(Step));
    for (std::size_t byte = 0; byte < std::min(inputs_.size_bytes(), inputs_ahead / 2); byte += line)
      stream(inputs_.data(), inputs_ahead + byte);
    stream(plan_.terms.data() + step.first_term);
    stream(plan_.terms.data() + step.first_term, line);
    stream(chains_.distances + index);
    stream(chains_.bins + std::size_t{index} * chains_.bin_count);
    fetch(Slot{index});
  }

  /// For what a sweep reads once and in order, and which should not push draws out of the cache.
  static void stream(const void* item, std::size_t ahead = 0) {
    __builtin_prefetch(static_cast<const char*>(item) + ahead, 0, 0);
  }

  const Plan& plan_;
  const ChainArrays& chains_;
  const Draws* draws_;
  std::span<const std::uint32_t> steps_;
  std::span<const Input> inputs_;  ///< what is left of the step before `steps_`
};

}  // namespace credence::sampling
