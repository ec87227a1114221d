// The part of a plan that is still being swept, and how it is shared among threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/parallel.hpp"
#include "plan.hpp"

namespace credence::sampling {

class Schedule {
 public:
  /// Every step of the plan.
  explicit Schedule(const Plan& plan);
  /// The steps of `goals`, and all that they rest on.
  Schedule(const Plan& plan, std::vector<std::uint32_t> goals);

  [[nodiscard]] std::span<const std::uint32_t> steps() const { return steps_; }
  [[nodiscard]] std::size_t term_count() const { return term_count_; }
  /// The work of one sweep, in units of about one derivation.
  [[nodiscard]] std::size_t cost() const { return cost_of(steps_.size(), term_count_); }

  /// Calls `visit` on spans that cover the steps. One stage ends before the next begins.
  template <class Visit>
  void run(const Visit& visit) const {
    for (const Stage& stage : stages_) {
      const auto part = steps().subspan(stage.first, stage.size);
      if (stage.size <= stage.grain) {
        visit(part);
        continue;
      }
      parallel_ranges(stage.size, stage.grain,
                      [&](std::size_t begin, std::size_t end) { visit(part.subspan(begin, end - begin)); });
    }
  }

 private:
  struct Stage {
    std::size_t first;
    std::size_t size;
    std::size_t grain;  ///< so many of its steps are too little work to share
  };

  static std::size_t cost_of(std::size_t steps, std::size_t terms);
  void gather(const Plan& plan, const std::vector<bool>& chosen);

  std::vector<std::uint32_t> steps_;
  std::vector<Stage> stages_;
  std::size_t term_count_ = 0;
};

}  // namespace credence::sampling
