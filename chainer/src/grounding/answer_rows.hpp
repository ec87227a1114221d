// A view of the rows that answer one question.
#pragma once

#include "grounding/tables/events.hpp"

namespace credence::grounding {

/// Each row has the values of the question's variables and then, unless all rows are certain, an event.
/// Several rows may have the same values.
struct AnswerRows {
  std::span<const Word> words;
  std::size_t variables = 0;
  bool has_events = true;

  [[nodiscard]] std::size_t width() const { return variables + (has_events ? 1 : 0); }
  [[nodiscard]] std::size_t size() const { return words.size() / width(); }
  [[nodiscard]] std::span<const Word> values(std::size_t row) const {
    return words.subspan(row * width(), variables);
  }
  [[nodiscard]] Word event(std::size_t row) const {
    return has_events ? words[row * width() + variables] : always_event;
  }
};

}  // namespace credence::grounding
