// Ends a long pass over a ground program when its run is stopped. A pass of up to a million steps always
// finishes, so a stop still leaves the answers that are cheap.
#pragma once

#include <cstdint>
#include <exception>

#include "credence/atomspace/run_control.hpp"

namespace credence::ground {

struct Stopped : std::exception {
  explicit Stopped(StopReason why) : reason(why) {}

  StopReason reason;
};

/// Each pass takes a copy of its own.
class Poll {
 public:
  /// It never stops.
  Poll() = default;
  explicit Poll(const RunControl& control) : control_(&control) {}

  /// Counts a step, and may throw Stopped.
  void step() {
    if (++steps_ < free_steps || steps_ % steps_per_look != 0 || control_ == nullptr) return;
    if (const auto reason = control_->should_stop()) throw Stopped(*reason);
  }

 private:
  static constexpr std::uint64_t free_steps = 1U << 20U;
  static constexpr std::uint64_t steps_per_look = 1U << 14U;

  const RunControl* control_ = nullptr;
  std::uint64_t steps_ = 0;
};

}  // namespace credence::ground
