// A top-k threshold. Where only the strongest few answers are wanted, it keeps the strength that an answer
// needs to be among them, which rises as the parts are answered.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <queue>
#include <vector>

#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

/// Any threads may use it at once.
class Shortlist {
 public:
  explicit Shortlist(std::optional<Settings::Strongest> wanted) : wanted_(wanted) {}

  void offer(TruthValue value) {
    if (!wanted_ || value.strength <= bar_ || value.count < wanted_->least_count) return;
    const std::scoped_lock lock(mutex_);
    strongest_.push(value.strength);
    if (strongest_.size() > wanted_->size) strongest_.pop();
    if (strongest_.size() == wanted_->size && !strongest_.empty()) bar_ = strongest_.top();
  }
  [[nodiscard]] bool may_hold(double strength) const { return strength >= bar_; }

 private:
  std::optional<Settings::Strongest> wanted_;
  std::atomic<double> bar_ = 0;
  std::mutex mutex_;
  std::priority_queue<double, std::vector<double>, std::greater<>> strongest_;
};

}  // namespace credence::worlds
