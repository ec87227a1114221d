// What the program says on standard error, and how it hears Ctrl-C.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string_view>

#include "command.hpp"
#include "destination.hpp"
#include "interrupts.hpp"

namespace credence::cli {

/// Such as "warning: ...".
void print_message(std::string_view kind, std::string_view text);

/// One thread at a time may use it.
class Console {
 public:
  ~Console() { clear_progress(); }

  /// For one piece of work: it stops on Ctrl-C, and shows progress on a terminal once it has taken a while.
  [[nodiscard]] RunControl control();
  [[nodiscard]] bool was_interrupted() { return interrupts_.was_requested(); }
  /// Until the next `control`.
  void ignore_interrupts() { interrupts_.ignore(); }
  void clear_progress();

  /// Shows the first few, or all.
  void warn(std::span<const Warning> warnings, bool all = false);
  /// Shows a run's warnings, and why it stopped if that was early.
  Exit conclude(const Summary& summary, bool all_warnings = false);

  template <class Result>
  void deliver(const Result& result, Destination& destination) {
    clear_progress();
    destination.deliver(result);
  }
  /// Delivers answers, of which there may be millions. After Ctrl-C it ends at a whole row within a moment,
  /// and the summary that it returns says so.
  [[nodiscard]] Summary list(const Answers& answers, Destination& destination);

  /// Loads each file and shows its warnings. Returns false if Ctrl-C stopped that.
  [[nodiscard]] bool load(KnowledgeBase& base, std::span<const std::string> files, bool all_warnings = false);
  /// Warns of what the format cannot hold, then writes the base to a file, or to standard output for "-".
  void save(KnowledgeBase& base, const std::string& path, std::optional<Format> format = {});

 private:
  void show(const Progress& progress);

  Interrupts interrupts_;
  std::chrono::steady_clock::time_point started_;
  std::chrono::steady_clock::time_point next_shown_;
  bool showing_progress_ = false;
};

}  // namespace credence::cli
