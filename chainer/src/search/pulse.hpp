// Keeps a busy loop answerable to its caller.
#pragma once

#include <cstdint>
#include <optional>

#include "credence/atomspace/run_control.hpp"

namespace credence {

/// For one thread. It looks at the clock and the stop token once in many steps.
class Pulse {
 public:
  explicit Pulse(const RunControl& control) : control_(&control) {}

  /// Whether to go on.
  bool beat() {
    if (++steps_ % steps_per_look == 0 && !reason_) reason_ = control_->should_stop();
    return !reason_;
  }

  [[nodiscard]] bool has_just_looked() const { return steps_ % steps_per_look == 0; }
  [[nodiscard]] std::optional<StopReason> reason() const { return reason_; }

 private:
  static constexpr std::uint32_t steps_per_look = 4096;

  const RunControl* control_;
  std::uint32_t steps_ = 0;
  std::optional<StopReason> reason_;
};

}  // namespace credence
