// Python only notes a signal until the main thread runs its code again, so a call listens for SIGINT itself.
#include "long_call.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace credence::python {
namespace {

/// While it lives on the main thread, SIGINT requests the stop and then goes on to Python's own handler.
class InterruptRelay {
 public:
  explicit InterruptRelay(std::stop_source& source) {
    if (gettid() != getpid()) return;
    sigaction(SIGINT, nullptr, &pythons);
    if (pythons.sa_handler == SIG_IGN || pythons.sa_handler == SIG_DFL ||
        (pythons.sa_flags & SA_SIGINFO) != 0)
      return;
    listening_ = true;
    to_stop = &source;
    struct sigaction action = pythons;
    action.sa_handler = relay;
    sigaction(SIGINT, &action, nullptr);
  }

  InterruptRelay(const InterruptRelay&) = delete;
  InterruptRelay& operator=(const InterruptRelay&) = delete;

  ~InterruptRelay() {
    if (!listening_) return;
    sigaction(SIGINT, &pythons, nullptr);
    to_stop = nullptr;
    while (relaying > 0) std::this_thread::yield();
  }

 private:
  /// The library only polls its token. With no callback to run, a request is a few lock-free atomic steps.
  static void relay(int signal) {
    ++relaying;
    if (std::stop_source* source = to_stop) source->request_stop();
    pythons.sa_handler(signal);
    --relaying;
  }

  static inline struct sigaction pythons {};
  static inline std::atomic<std::stop_source*> to_stop;
  static inline std::atomic<int> relaying;  ///< a handler may be under way on another thread

  bool listening_ = false;
};

thread_local bool is_reporting = false;

/// Calls Python when a stage begins or ends, and ten times a second in between.
class ProgressReporter {
 public:
  ProgressReporter(nb::handle callback, std::stop_source& source) : callback_(callback), source_(source) {}

  void report(const Progress& progress) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    const bool ends = progress.total != 0 && progress.done == progress.total;
    if (raised_ || (now < due_ && progress.stage == stage_ && !ends)) return;
    due_ = now + 100ms;
    stage_ = progress.stage;

    const nb::gil_scoped_acquire locked;
    is_reporting = true;
    try {
      callback_(stage_, progress.done, progress.total == 0 ? std::nullopt : std::optional(progress.total));
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      source_.request_stop();
    }
    is_reporting = false;
  }

  void raise_again() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  nb::handle callback_;
  std::stop_source& source_;
  std::string stage_;
  std::chrono::steady_clock::time_point due_;
  std::exception_ptr raised_;
};

void raise_any_signal() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

void run_released(nb::handle progress, const std::function<void(const RunControl&)>& work) {
  if (is_reporting)
    throw Error(Error::Kind::Usage,
                "a progress callback may not call Credence: it would wait for its own run");
  std::stop_source source;
  ProgressReporter reporter(progress, source);
  RunControl control{.stop = source.get_token()};
  if (!progress.is_none()) control.on_progress = [&](const Progress& now) { reporter.report(now); };

  raise_any_signal();
  {
    const InterruptRelay relay(source);
    const nb::gil_scoped_release unlocked;
    work(control);
  }
  reporter.raise_again();
  raise_any_signal();
}

}  // namespace credence::python
