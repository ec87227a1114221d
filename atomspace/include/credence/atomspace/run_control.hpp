// How a caller watches and stops long work.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>

namespace credence {

enum class StopReason : std::uint8_t {
  Complete,    ///< nothing more follows
  DepthLimit,  ///< all that follows within the depth that was asked for; more lies beyond it
  AtomBudget,
  TermDepth,  ///< a rule builds ever deeper terms
  Timeout,
  Interrupted,
  Memory,       ///< there was room to chain, but not to sample
  ExactBudget,  ///< exact answers were demanded, and some did not fit their budget
};

struct Progress {
  std::string_view stage;
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< 0 where it is not known
};

/// Any thread may poll it. `on_progress` is called by one thread at a time.
struct RunControl {
  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  std::function<void(const Progress&)> on_progress;

  /// Reads the clock, so poll it once per batch of work.
  [[nodiscard]] std::optional<StopReason> should_stop() const {
    if (stop.stop_requested()) return StopReason::Interrupted;
    if (deadline && std::chrono::steady_clock::now() >= *deadline) return StopReason::Timeout;
    return std::nullopt;
  }

  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }
};

}  // namespace credence
