// Turns Ctrl-C into a request to stop.
#pragma once

#include <mutex>
#include <stop_token>
#include <thread>

namespace credence::cli {

/// A second Ctrl-C for the same token ends the program at once. Only one may exist at a time.
class Interrupts {
 public:
  Interrupts();
  ~Interrupts();

  /// The next Ctrl-C stops this token, whatever became of those before it.
  [[nodiscard]] std::stop_token fresh_token();
  [[nodiscard]] bool was_requested();
  /// Until the next token.
  void ignore();

 private:
  void relay(const std::stop_token& ending);

  std::mutex mutex_;
  std::stop_source source_;
  std::jthread relay_;
};

}  // namespace credence::cli
