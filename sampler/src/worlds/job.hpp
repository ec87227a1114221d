// One independent part on its way to answers, and the methods that it may be given to.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "credence/exact/circuit.hpp"
#include "credence/rules/ground/parts.hpp"
#include "credence/rules/ground/schedule.hpp"
#include "credence/sampler/worlds.hpp"
#include "diagnostics.hpp"
#include "worlds/shortlist.hpp"

namespace credence::worlds {

/// What the parts add to the totals of `Results`. The order in which they are merged does not matter.
struct Totals {
  StopReason stop = StopReason::Complete;
  std::uint64_t worlds = 0;
  std::uint32_t sweeps = 0;
  std::size_t sampled = 0;
  std::size_t reused = 0;
  double worst_r_hat = 1;
  std::vector<std::pair<std::uint32_t, Unsettled>> unsettled;
  std::vector<std::uint32_t> impossible;  ///< places in the whole program's observations

  void stop_for(StopReason reason);
  void merge(const Totals& other);
};

/// Questions are numbered as in the part. Jobs run side by side, and each writes only its own questions'
/// results.
struct Job {
  const ground::Part& part;
  const ground::Schedule& schedule;
  const Settings& settings;
  const RunControl& control;
  /// How many parts are about as large as this one or larger. They share the work that goes beyond the least.
  std::size_t peer_count;
  Results& results;
  Totals& totals;
  const std::vector<bool>& focus;       ///< by question of the whole
  std::vector<std::uint8_t>& is_swept;  ///< likewise
  Shortlist& shortlist;

  [[nodiscard]] const ground::Program& program() const { return part.program; }
  [[nodiscard]] std::uint32_t place_of(std::uint32_t question) const {
    return part.question_places[question];
  }
  [[nodiscard]] Estimate& estimate(std::uint32_t question) const {
    return results.estimates[place_of(question)];
  }
  /// Whether the question may be sampled and have histograms.
  [[nodiscard]] bool may_sweep(std::uint32_t question) const { return focus[place_of(question)]; }
  /// Where its raw draws go, by chain and draw; empty if none are wanted.
  [[nodiscard]] std::span<float> draws_of(std::uint32_t question) const {
    const std::size_t size = chain_count * settings.draws;
    return std::span(results.draws).subspan(place_of(question) * size, size);
  }

  /// Polls the control, and notes a stop.
  bool should_stop() const;
  /// Counts the question as swept, and names it if it is unsettled.
  void note_swept(std::uint32_t question, const sampling::Diagnosis& diagnosis = {}) const;
  /// The share of `work` that this part may spend, given its peers.
  [[nodiscard]] double share_of(double work) const;
};

struct Compiled {
  std::uint32_t question;
  exact::Wire wire;
};

/// The sweeps for the histograms of exact answers, given the work of one.
[[nodiscard]] std::uint32_t sweeps_of_draws(const Job& job, double work);

/// Gives the questions their exact strengths and first-order counts, and then draws their histograms.
void answer_exactly(const Job& job, const exact::Circuit& circuit, std::span<const Compiled> questions);

/// Samples worlds for questions that may be swept. If a stop leaves it none, it gives their bounds.
void answer_by_sampling(const Job& job, std::span<const std::uint32_t> questions);

/// Gives each question the probability of its best proof.
void answer_with_bounds(const Job& job, std::span<const std::uint32_t> questions);

}  // namespace credence::worlds
