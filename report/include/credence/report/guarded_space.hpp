// An atom space with the lock that keeps its evidence still while a run reads it.
#pragma once

#include <mutex>
#include <shared_mutex>

#include "credence/atomspace/atom_space.hpp"
#include "credence/report/answers.hpp"

namespace credence {

/// A shared mutex that lets no new reader past a waiting writer, so steady asking cannot hold off a tell.
class FairSharedMutex {
 public:
  void lock() {
    const std::scoped_lock queue(turnstile_);
    mutex_.lock();
  }
  void lock_shared() {
    const std::scoped_lock queue(turnstile_);
    mutex_.lock_shared();
  }
  void unlock() { mutex_.unlock(); }
  void unlock_shared() { mutex_.unlock_shared(); }

 private:
  std::mutex turnstile_;
  std::shared_mutex mutex_;
};

class GuardedSpace : public AtomSpace {
 public:
  using AtomSpace::AtomSpace;

  /// Held alone to change evidence, and shared to rely on it. Adding derived atoms needs neither.
  mutable FairSharedMutex evidence_mutex;
};

[[nodiscard]] inline Belief belief_of(const AtomSpace& space, TruthValue value) {
  return {value.strength, written_confidence(value.count, space.k())};
}

}  // namespace credence
