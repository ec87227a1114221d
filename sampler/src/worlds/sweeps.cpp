// Deals the sweeps out in waves, and tallies each wave before the next begins.
#include "sweeps.hpp"

#include <algorithm>
#include <cmath>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::worlds {

Sweeps::Sweeps(const Job& job, std::uint32_t count, double work, std::size_t bytes)
    : job_(job), count_(count) {
  if (count * work > tuning::work_of_task)
    runners_ = std::clamp<std::size_t>(tuning::most_bytes_of_threads / bytes, 1,
                                       std::min<std::size_t>(worker_count(), count));
  // One runner waits for nobody, and so may keep its buffers few enough for the cache.
  constexpr double buffers_of_one_runner = 16;
  const double most =
      runners_ == 1 ? buffers_of_one_runner : std::ceil(count / static_cast<double>(runners_));
  sweeps_per_runner_ = static_cast<std::size_t>(std::min(std::ceil(tuning::work_of_task / work), most));
}

std::uint32_t Sweeps::run(const Sweep& sweep, std::size_t questions, const Tally& tally) const {
  std::uint32_t done = 0;
  while (done < count_) {
    const auto size = static_cast<std::uint32_t>(std::min<std::size_t>(buffers(), count_ - done));
    parallel_each(runners_, 1, [&](std::size_t runner) {
      for (std::size_t buffer = size * runner / runners_; buffer < size * (runner + 1) / runners_; ++buffer)
        sweep(runner, done + static_cast<std::uint32_t>(buffer), buffer);
    });
    // A stop may have cut a sweep of this wave short.
    if (job_.should_stop()) break;
    const auto grain =
        static_cast<std::size_t>(tuning::work_of_task / tuning::work_of_question / size / 16) + 1;
    parallel_ranges(questions, grain, [&](std::size_t begin, std::size_t end) {
      for (std::uint32_t buffer = 0; buffer < size; ++buffer) tally(begin, end, done + buffer, buffer);
    });
    done += size;
    if (job_.peer_count == 1) job_.control.report({.stage = "sampling", .done = done, .total = count_});
  }
  job_.totals.sweeps = std::max(job_.totals.sweeps, done);
  return done;
}

}  // namespace credence::worlds
