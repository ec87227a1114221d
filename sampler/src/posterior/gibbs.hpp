// Gibbs sampling of a factor graph, with vector lanes as chains and colours across threads.
#pragma once

#include "posterior/blocks.hpp"
#include "posterior/sampling.hpp"

namespace credence::posterior {

class Gibbs {
 public:
  explicit Gibbs(const Task& task);

  /// Starts each chain from a world of its own, and anneals it until it is possible. Returns whether any
  /// chain got there; never where a sweep would cost too much.
  bool burn_in();
  /// After a burn-in that failed, a variable of the factor that rules out the most chains.
  [[nodiscard]] std::uint32_t most_violated();
  /// The rest need a burn-in first.
  [[nodiscard]] Estimates run();
  /// As `Weighting::redraw`. All lanes start from one chain's world.
  [[nodiscard]] std::vector<Draws> redraw(const LaneModel& model, std::size_t rounds,
                                          std::size_t stream) const;
  [[nodiscard]] std::uint32_t affordable_rounds() const { return rounds_in(most_sweeps_ / 4); }
  /// The values of the most probable world that the chains meet.
  [[nodiscard]] std::vector<std::uint32_t> best_world();
  /// Moves the chains on, under other strengths than the task's, and gives the worlds that they reach.
  const LaneWorlds& advance(const LaneModel& model, std::uint64_t sweeps);
  /// How many sweeps the task's work affords.
  [[nodiscard]] std::uint64_t affordable_sweeps() const { return most_sweeps_; }

  /// Updates of single variables, in each sweep of each chain.
  [[nodiscard]] std::size_t updates_per_sweep() const;

 private:
  struct Chains {
    LaneWorlds worlds;
    std::uint64_t sweeps = 0;
    double block_credit = 0;  ///< the work that blocks may still do
    bool is_coupled = false;
    float inverse_temperature = 1;
  };

  [[nodiscard]] Step step_of(const LaneModel& model, Chains& chains, float floor) const;
  void sweep(const LaneModel& model, Chains& chains, float floor = log_zero) const;
  /// Sweeps, and counts the worlds that pass each question. Returns how many sweeps it made before a stop.
  std::uint64_t count(const LaneModel& model, Chains& chains, std::uint64_t sweeps,
                      std::vector<Draws>& counts) const;
  template <class Visit>
  void for_each_log_factor(const Visit& visit);
  [[nodiscard]] std::array<double, chain_count> log_weights();
  [[nodiscard]] Estimates estimate(const std::array<std::vector<Draws>, 2>& counts,
                                   std::array<std::uint64_t, 2> sweeps) const;

  Task task_;
  const FactorGraph& graph_;
  Lists factors_of_;
  std::optional<std::vector<Sites>> colours_;
  Sites later_sites_;
  Blocks blocks_;
  double site_work_ = tuning::batch_work;
  std::uint64_t most_sweeps_ = 0;
  Chains chains_;
  std::size_t distinct_chains_ = 0;  ///< the others found no possible world, and are copies
};

}  // namespace credence::posterior
