// The reasons for some atoms, from PLN's graph and from the worlds alike. An atom is one entry on both sides
// of the seam, so a walk crosses it wherever a premise does.
#pragma once

#include <queue>
#include <unordered_map>
#include <vector>

#include "credence/report/finished_run.hpp"
#include "credence/report/reports.hpp"
#include "reasons/instances.hpp"
#include "tuning.hpp"

namespace credence {

class ReasonGraph {
 public:
  ReasonGraph(const FinishedRun& run, const AtomSpace& space, ListLimits limits);

  /// The atom's place among the entries.
  std::size_t add_root(AtomId atom) { return reach(atom, 1); }

  /// Follows the reasons that matter most, until it holds so many atoms. The rest have their steps counted.
  void explore(std::size_t most_atoms);

  [[nodiscard]] Instances& instances() { return instances_; }
  /// By entry.
  [[nodiscard]] const std::vector<AtomId>& atoms() const { return atoms_; }
  /// Gives the entries their values. Call it once, last.
  [[nodiscard]] std::vector<Explanation::Entry> finish();

 private:
  /// A step whose value the worlds have yet to give.
  struct Unvalued {
    std::size_t entry;
    std::size_t step;
    Instance instance;
  };
  struct Waiting {
    double weight;
    std::size_t entry;

    /// Of equals, the one that was met first has its turn first.
    bool operator<(const Waiting& other) const {
      return std::pair(weight, other.entry) < std::pair(other.weight, entry);
    }
  };

  std::size_t reach(AtomId atom, double weight);
  void add_estimates(Explanation::Entry& entry, const Waiting& turn, ListLimits limits);
  void add_election(Explanation::Entry& entry, const Waiting& turn, ListLimits limits);
  void add_instances(Explanation::Entry& entry, const Waiting& turn, ListLimits limits);
  [[nodiscard]] Explanation::Step step_of(const Instance& instance, double weight, ListLimits limits);
  void find_values();
  [[nodiscard]] std::vector<std::size_t> value_settled_entries();

  const FinishedRun& run_;
  const AtomSpace& space_;
  const DerivationGraph& graph_;
  ListLimits limits_;
  Instances instances_;
  std::vector<AtomId> atoms_;
  std::vector<double> weights_;  ///< by entry; infinite once it has had its turn
  std::vector<Explanation::Entry> entries_;
  std::unordered_map<AtomId, std::size_t> place_of_;
  std::priority_queue<Waiting> waiting_;
  std::vector<Unvalued> unvalued_;
};

}  // namespace credence
