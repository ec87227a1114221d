// A signal handler may not touch a stop source, so it wakes a thread that does.
#include "interrupts.hpp"

#include <semaphore.h>

#include <csignal>

namespace credence::cli {
namespace {

sem_t pressed;

}  // namespace

Interrupts::Interrupts() {
  sem_init(&pressed, 0, 0);
  relay_ = std::jthread([this](const std::stop_token& ending) { relay(ending); });
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { sem_post(&pressed); };
  sigaction(SIGINT, &action, nullptr);
}

Interrupts::~Interrupts() {
  std::signal(SIGINT, SIG_DFL);
  relay_.request_stop();
  sem_post(&pressed);
}

std::stop_token Interrupts::fresh_token() {
  const std::scoped_lock lock(mutex_);
  source_ = std::stop_source();
  return source_.get_token();
}

bool Interrupts::was_requested() {
  const std::scoped_lock lock(mutex_);
  return source_.stop_requested();
}

void Interrupts::ignore() {
  const std::scoped_lock lock(mutex_);
  source_ = std::stop_source(std::nostopstate);
}

void Interrupts::relay(const std::stop_token& ending) {
  // `timeout` and some shells send one signal twice in a row, which is not a second Ctrl-C.
  constexpr std::chrono::milliseconds echo(200);
  std::chrono::steady_clock::time_point first;
  while (true) {
    if (sem_wait(&pressed) != 0) continue;
    if (ending.stop_requested()) return;
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (source_.request_stop()) first = now;
    if (source_.stop_requested() && now - first > echo) {
      std::signal(SIGINT, SIG_DFL);
      std::raise(SIGINT);
    }
  }
}

}  // namespace credence::cli
