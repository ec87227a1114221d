// Sweeps a derivation graph with many chains at once, and folds their draws into truth values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// One cache line of draws for each atom.
inline constexpr std::size_t chain_count = 16;

enum class Dynamics : std::uint8_t {
  Gibbs,     ///< each visit replaces the atom's draws
  Revision,  ///< each visit revises them, and keeps the share n / (n + k)
  Dual,      ///< revision twice: with a small k for the primary value, a large k for the instantaneous one
  Plain,     ///< evidence is only the starting point; give it a graph that was chained as `plain`
};

/// Whether a visit keeps part of what the atom held.
[[nodiscard]] constexpr bool revises(Dynamics dynamics) {
  return dynamics == Dynamics::Revision || dynamics == Dynamics::Dual;
}

struct SampleSettings {
  /// Exactly so many, burn-in included. Without it, each atom is swept until its sampling error is small.
  std::optional<std::uint32_t> sweeps;
  std::uint64_t seed = 1;
  std::uint32_t bins = 16;  ///< from 2 to 1024
  Dynamics dynamics = Dynamics::Gibbs;
  std::uint32_t fold_every = 0;  ///< the sweeps between folds; 0 folds once, at the end
  /// The instantaneous value's share in a fold, in (0, 1]. Without it, every sweep has an equal say.
  std::optional<double> fold_weight;
  double decay = 0;  ///< under revision and dual, the share of its count that a value loses in a sweep
  /// If there are any, only these atoms and their tightly linked neighbourhood are sampled.
  std::vector<AtomId> focus;
};

/// Throws a usage error that names the setting which is out of range.
void validate(const SampleSettings& settings);

/// An atom whose chains had not converged when the sweeps ended.
struct Unsettled {
  enum class State : std::uint8_t {
    Noisy,   ///< the chains agree, but the sampling error is still large
    Mixing,  ///< the chains move, but do not agree yet
    Stuck,   ///< each chain stays where it is, and they disagree
  };

  AtomId atom = AtomId::none;
  State state = State::Noisy;
  double r_hat = 1;  ///< split R-hat; infinite where no chain moves
  double error = 0;  ///< the Monte Carlo standard error of the strength
};

/// What is wrong and what to do about it, to follow the atom's name in a warning.
[[nodiscard]] std::string describe(const Unsettled& unsettled);

struct SampleReport {
  std::size_t chains = chain_count;
  std::uint32_t sweeps = 0;                ///< the most that any atom had, burn-in included
  std::uint32_t burn_in = 0;               ///< the most that were discarded; only loops need any
  StopReason stop = StopReason::Complete;  ///< else Timeout or Interrupted; what there was has been folded

  std::size_t sampled = 0;   ///< atoms that were swept and folded
  std::size_t constant = 0;  ///< revised atoms whose chains cannot vary; they keep their chained values
  std::size_t reused = 0;    ///< atoms whose results stand from an earlier run of the same Sampler
  std::uint64_t derivations_run = 0;  ///< over all sweeps, each on every chain

  double worst_r_hat = 1;  ///< among the atoms whose chains move
  double worst_error = 0;
  std::size_t unsettled_count = 0;
  std::vector<Unsettled> unsettled;  ///< the worst few, worst first
};

/// Takes the result of each fold; a later call for a node replaces an earlier one. Many threads call it at
/// once, but never for the same node.
using FoldObserver = std::function<void(NodeId, TruthValue, std::span<const float> primary_bins,
                                        std::span<const float> instantaneous_bins, double error)>;

/// Samples the revised nodes of `graph`. Short of a stop, the result depends only on the graph's content and
/// the settings.
SampleReport sample(const DerivationGraph& graph, const AtomSpace& space, const SampleSettings& settings,
                    const RunControl& control, const FoldObserver& observer = {});

namespace sampling {
class Memory;
}

/// Samples one graph after another as knowledge changes. An atom is swept again only if something that it
/// rests on has changed or its last run was cut short; otherwise its last result is given again. Under
/// revision and dual, each atom goes on from the values that it had reached, until its own evidence changes.
///
/// One thread at a time may run it, while others tell, chain and ask on the same space.
class Sampler {
 public:
  /// Throws as `validate` does.
  Sampler(const AtomSpace& space, SampleSettings settings);
  ~Sampler();

  SampleReport run(const DerivationGraph& graph, const RunControl& control,
                   const FoldObserver& observer = {});

 private:
  const AtomSpace& space_;
  SampleSettings settings_;
  std::unique_ptr<sampling::Memory> memory_;
};

}  // namespace credence
