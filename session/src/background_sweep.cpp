// One thread that sweeps whenever the knowledge base has changed.
#include "credence/session/background_sweep.hpp"

#include <exception>
#include <thread>

#include "base_state.hpp"

namespace credence {

class BackgroundSweep::Worker {
 public:
  Worker(KnowledgeBase& base, ChangeCounter& changes, Options options)
      : base_(base),
        changes_(changes),
        options_(std::move(options)),
        thread_([this](const std::stop_token& stop) { sweep_until(stop); }) {}

  std::optional<Answers> latest() {
    const std::scoped_lock lock(changes_.mutex);
    return latest_;
  }

  Answers settled() {
    std::unique_lock lock(changes_.mutex);
    swept_.wait(lock, [&, wanted = changes_.count] { return seen_ >= wanted; });
    if (failure_) std::rethrow_exception(failure_);
    return *latest_;
  }

 private:
  void sweep_until(const std::stop_token& stop) {
    std::unique_lock lock(changes_.mutex);
    while (changes_.advanced.wait(lock, stop, [&] { return seen_ != changes_.count; }) &&
           !stop.stop_requested()) {
      const std::uint64_t count = changes_.count;
      lock.unlock();
      std::optional<Answers> answers;
      std::exception_ptr failure;
      try {
        answers = base_.sweep(options_, {.stop = stop});
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      if (answers) latest_ = std::move(answers);
      failure_ = failure;
      seen_ = count;
      swept_.notify_all();
    }
  }

  KnowledgeBase& base_;
  ChangeCounter& changes_;
  Options options_;

  // Under the counter's mutex.
  std::optional<std::uint64_t> seen_;
  std::optional<Answers> latest_;
  std::exception_ptr failure_;
  std::condition_variable swept_;

  std::jthread thread_;  ///< last, so that it ends before what it uses
};

BackgroundSweep::BackgroundSweep(KnowledgeBase& base, const Options& options) {
  validate(Settings{{}, options});
  worker_ = std::make_unique<Worker>(base, base.state_->changes, options);
}

BackgroundSweep::~BackgroundSweep() = default;

std::optional<Answers> BackgroundSweep::latest() const { return worker_->latest(); }

Answers BackgroundSweep::settled() const { return worker_->settled(); }

}  // namespace credence
