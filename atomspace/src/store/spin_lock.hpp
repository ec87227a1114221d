// A lock for sections of a few dozen instructions, where a mutex would cost more than the work.
#pragma once

#include <atomic>
#include <thread>

namespace credence {

/// Calls `attempt` until it succeeds, and gives up the core when the holder seems to be descheduled.
template <class Attempt>
void spin_until(const Attempt& attempt) {
  for (unsigned tries = 0; !attempt(); ++tries) {
    if (tries > 256) std::this_thread::yield();
  }
}

class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) {
      spin_until([&] { return !held_.load(std::memory_order_relaxed); });
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

}  // namespace credence
