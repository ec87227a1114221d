// Splits what is uncertain and bears on the questions into programs that share no event, and so are
// independent.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/lists.hpp"
#include "credence/rules/ground/certainty.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::ground {

/// A program of its own, in which no literal is decided. Events, choices and strengths keep their order and
/// keys.
struct Part {
  Program program;
  std::vector<Literal> questions;

  // Where each is found in the whole.
  std::span<const std::uint32_t> question_places;
  std::span<const std::uint32_t> observation_places;
  std::vector<StrengthId> strength_places;
};

/// A decided question or observation belongs to no part. A part may have observations and no question.
class Parts {
 public:
  Parts(const Program& program, std::span<const Literal> questions, Poll poll = {});

  [[nodiscard]] const Certainty& certainty() const { return certainty_; }
  [[nodiscard]] std::size_t size() const { return events_.size(); }
  [[nodiscard]] std::size_t event_count(std::size_t index) const { return events_[index].size(); }
  /// Builds the part. Many threads may call it at once.
  [[nodiscard]] Part operator[](std::size_t index) const;

 private:
  class Builder;

  const Program& program_;
  std::span<const Literal> questions_;
  Poll poll_;
  Certainty certainty_;
  Lists events_;
  Lists question_places_;
  Lists observation_places_;
  std::vector<std::uint32_t> local_;  ///< each relevant event's id in its part
};

}  // namespace credence::ground
