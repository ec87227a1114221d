// Splits what is uncertain and bears on the questions into programs that share no event, and so are
// independent. Nothing but an observation makes one answer depend on another, so a large part without any may
// be cut further, into slices that fit the cache. Those share only facts, of which each has copies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/lists.hpp"
#include "credence/rules/ground/certainty.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::ground {

/// A program of its own, in which no literal is decided. Events, choices and strengths keep their order and
/// keys, but that the copies of facts come last.
struct Part {
  Program program;
  std::vector<Literal> questions;
  std::uint32_t slices = 1;  ///< how many there are of the part that this is one of

  // Where each is found in the whole.
  std::span<const std::uint32_t> question_places;
  std::span<const std::uint32_t> observation_places;
  std::vector<StrengthId> strength_places;
};

/// A decided question or observation belongs to no part. A part may have observations and no question.
class Parts {
 public:
  /// A part is cut into slices of `slice_size` events or more, if that is not 0.
  Parts(const Program& program, std::span<const Literal> questions, Poll poll = {},
        std::size_t slice_size = 0);

  [[nodiscard]] const Certainty& certainty() const { return certainty_; }
  [[nodiscard]] std::size_t size() const { return events_.size(); }
  [[nodiscard]] std::size_t event_count(std::size_t index) const { return events_[index].size(); }
  /// Builds the part. Many threads may call it at once.
  [[nodiscard]] Part operator[](std::size_t index) const;

 private:
  class Builder;
  class Sets;

  [[nodiscard]] bool is_fact(const Event& event) const;
  /// Calls `visit` with each undecided event that this one reads, or must stay with.
  template <class Visit>
  void for_each_neighbour(const Event& event, const Visit& visit) const;
  /// Gives the part of each relevant event, and fills `slices_`.
  [[nodiscard]] std::vector<std::uint32_t> assign_parts(std::size_t slice_size);

  const Program& program_;
  std::span<const Literal> questions_;
  mutable Poll poll_;
  Certainty certainty_;
  Lists events_;
  std::vector<std::uint32_t> slices_;  ///< by part
  Lists question_places_;
  Lists observation_places_;
  std::vector<std::uint32_t> local_;  ///< each relevant event's id in its part
};

}  // namespace credence::ground
