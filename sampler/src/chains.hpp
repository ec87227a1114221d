// One set of chains over a plan: their draws, and what has been gathered from them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/zeroed_array.hpp"
#include "credence/sampler/sampler.hpp"
#include "kernel.hpp"
#include "plan.hpp"
#include "schedule.hpp"
#include "tally.hpp"

namespace credence::sampling {

struct Belief {
  TruthValue value;
  Histogram bins;  ///< empty where the Beta of `value` stands for it
};

/// The members that take a step may run at once on different steps, between sweeps. Their `pending` is the
/// number of tallied sweeps since the last `cut`.
class Chains {
 public:
  /// `k` sets the share that revision keeps.
  Chains(const Plan& plan, const DerivationGraph& graph, const SampleSettings& settings, double k);

  /// By default a step starts from its chained value.
  void start_from(std::uint32_t step, const Belief& start);
  /// Draws the first state of these steps.
  void scatter(const Schedule& schedule, std::uint64_t key);
  void sweep(const Schedule& schedule, const Pass& pass);

  /// Ends a piece of each chain.
  void cut(std::uint32_t step, std::uint32_t pending);
  /// Diagnoses the pieces that were cut since the last call.
  void judge(std::uint32_t step);
  /// Treats all that was gathered as burn-in.
  void discard(std::uint32_t step);
  /// Averages the draws since the last fold, of which there are some, into the primary value, and gives that.
  /// The step has had `sweeps` in all.
  TruthValue fold(std::uint32_t step, std::uint32_t pending, std::uint32_t sweeps, std::span<float> bins);

  [[nodiscard]] const Tally& tally(std::uint32_t step) const { return tallies_[step]; }
  [[nodiscard]] const Draws* draws() const { return draws_.data(); }
  [[nodiscard]] double mean(std::uint32_t step) const;
  /// The histogram of the draws since the last fold; false if there are none.
  bool window(std::uint32_t step, std::span<float> bins) const;

 private:
  /// Whether the start keeps a share of the primary value.
  [[nodiscard]] bool keeps_start() const { return revises(settings_.dynamics) || settings_.fold_weight; }
  /// Otherwise a step is folded only once, and keeps no average.
  [[nodiscard]] bool folds_often() const { return settings_.fold_every > 0; }
  /// `bins` come as those of `folded`.
  [[nodiscard]] TruthValue primary(std::uint32_t step, const Folded& folded, std::uint32_t sweeps,
                                   std::span<float> bins) const;
  [[nodiscard]] ChainArrays arrays() const;
  [[nodiscard]] double count_cap(std::uint32_t step) const;
  template <class Item>
  [[nodiscard]] std::span<Item> bins_of(const ZeroedArray<Item>& bins, std::uint32_t step) const {
    return {&bins[std::size_t{step} * settings_.bins], settings_.bins};
  }

  const Plan& plan_;
  const DerivationGraph& graph_;
  const SampleSettings& settings_;
  double k_;

  ZeroedArray<TruthValue> starts_;
  std::vector<float> kept_;  ///< empty unless the dynamics revise
  ZeroedArray<Draws> draws_;
  ZeroedArray<Draws> distances_;
  ZeroedArray<Deviation> deviations_;
  ZeroedArray<Tally> tallies_;
  ZeroedArray<std::uint32_t> window_bins_;
  ZeroedArray<Folded> folded_;  ///< with its bins, only if `folds_often()`
  ZeroedArray<float> folded_bins_;
  ZeroedArray<float> start_bins_;  ///< only if `keeps_start()`
};

}  // namespace credence::sampling
