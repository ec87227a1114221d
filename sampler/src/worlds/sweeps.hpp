// Runs sweeps side by side, and tallies them in order, so that no sum depends on the number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "job.hpp"

namespace credence::worlds {

/// Sweeps go in waves. In a wave each runner makes a few sweeps, and leaves the results of each in a buffer.
class Sweeps {
 public:
  /// `work` is that of one sweep. A runner needs `bytes` for itself and one buffer.
  Sweeps(const Job& job, std::uint32_t count, double work, std::size_t bytes);

  [[nodiscard]] std::size_t runners() const { return runners_; }
  [[nodiscard]] std::size_t buffers() const { return runners_ * sweeps_per_runner_; }

  using Sweep = std::function<void(std::size_t runner, std::uint32_t sweep, std::size_t buffer)>;
  /// Takes in one buffer, for the questions from `begin` to `end`.
  using Tally =
      std::function<void(std::size_t begin, std::size_t end, std::uint32_t sweep, std::size_t buffer)>;

  /// Gives the number of sweeps that were tallied, which a stop makes smaller.
  std::uint32_t run(const Sweep& sweep, std::size_t questions, const Tally& tally) const;

 private:
  const Job& job_;
  std::uint32_t count_;
  std::size_t runners_ = 1;
  std::size_t sweeps_per_runner_;
};

}  // namespace credence::worlds
