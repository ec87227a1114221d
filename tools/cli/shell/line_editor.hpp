// Reads lines from a terminal, with editing, history and completion.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace credence::cli {

struct Completions {
  std::size_t typed = 0;           ///< how many bytes before the cursor they have in common with the line
  std::vector<std::string> words;  ///< whole, each with what should follow it
};

/// Only one may exist at a time.
class LineEditor {
 public:
  /// `complete` is given the line up to the cursor.
  explicit LineEditor(std::function<Completions(std::string_view)> complete);
  ~LineEditor();

  enum class Outcome : std::uint8_t { Line, Cancelled, End };
  /// The line ends in a line break.
  Outcome read(std::string prompt, std::string& line);

  /// Adds an entry to the history, which outlasts the program.
  void remember(std::string_view entry);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace credence::cli
