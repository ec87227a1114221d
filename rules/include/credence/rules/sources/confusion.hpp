// The model of Dawid and Skene: each item has one true value, and given that, each source says a value by a
// table of its own. Bayes' rule then weighs the votes. Learning and inference both weigh them here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/truth_value.hpp"

namespace credence::sources {

/// The two values of a fact of a plain relation.
enum PlainValue : std::uint8_t { Holds, Fails };

struct Vote {
  std::uint32_t source = 0;
  std::uint32_t value = 0;
  double weight = 1;
  double freshness = 1;  ///< the share of its count that ageing has left

  /// What it counts for as an observation of its source.
  [[nodiscard]] double count() const { return weight * freshness; }
};

/// That of the latest. Among an item's votes only the ratios to it matter, since ageing leaves a strength
/// alone.
[[nodiscard]] double freshness_of(std::span<const Vote> votes);

/// Sorts one item's votes by source, and scales those of each source to at most one vote in all, as fresh as
/// its latest.
void share_votes(std::span<Vote> votes);

struct Voter {
  TruthValue reliability;  ///< how often its vote is the true value
  /// ln P(said | true), by true value and then said. Without it, all wrong values are equally likely.
  std::vector<double> log_table;
};

struct Candidate {
  std::uint32_t value = 0;
  double probability = 0;
};

/// Of one relation.
struct ConfusionModel {
  /// With more values, only those that got a vote are weighed one by one, and no source has a table.
  static constexpr std::size_t most_tabled_values = 64;

  std::vector<double> prevalence;  ///< by value. A vote may name a later one, which counts as average.
  std::vector<Voter> voters;
  /// Where sources only list what holds, one with a table says `Fails` by its silence. This is then the sum
  /// of those votes' logarithms, by true value, for a fact that nobody lists. Otherwise it is empty.
  std::vector<double> log_silence;
  /// How far the votes on one item err together, as when it is hard. By Kish's design effect, n of them then
  /// count as n / (1 + (n − 1) dependence).
  double dependence = 0;

  [[nodiscard]] bool is_tabled() const { return prevalence.size() <= most_tabled_values; }
  /// Fills `log_silence` from the tables.
  void count_silence();
  /// The posterior of each value that could be told from the others, in rising order. What they leave belongs
  /// to values that got no vote.
  void weigh(std::span<const Vote> votes, std::vector<Candidate>& candidates) const;
  /// The probability of a vote for a known value, given the candidates of a weighing that has named that
  /// value.
  [[nodiscard]] double chance_of(const Vote& vote, std::span<const Candidate> candidates) const;
};

}  // namespace credence::sources
