// The atoms of a page. Each stands in it once, with its values, its statements and its derivations, and the
// rest of the page refers to it by number.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "credence/report/finished_run.hpp"
#include "page/json.hpp"
#include "reasons/reason_graph.hpp"

namespace credence {

class AtomIndex {
 public:
  AtomIndex(FinishedRun& run, const AnswerTable& table);

  /// Takes the atom in if it is new. Atoms are explained in this order, for as long as there is room.
  std::size_t id_of(AtomId atom) { return reasons_.add_root(atom); }
  [[nodiscard]] bool is_full() const { return reasons_.atoms().size() >= paged::atoms; }
  [[nodiscard]] Instances& instances() { return reasons_.instances(); }

  /// Adds `atoms` and the `histograms` that they share. No new atom may be taken in after it.
  void add_to(Record& page);
  /// Its strength before any observation, once `add_to` has found that.
  [[nodiscard]] std::optional<double> prior_of(AtomId atom);

 private:
  [[nodiscard]] Record entry_of(AtomId atom, const Explanation::Entry& reasons);
  [[nodiscard]] std::size_t histogram_id(std::span<const float> masses);
  [[nodiscard]] std::size_t histogram_id(TruthValue value);

  FinishedRun& run_;
  const AnswerTable& table_;
  const AtomSpace& space_;
  ReasonGraph reasons_;
  std::vector<Explanation::Entry> entries_;
  std::size_t bins_;
  std::map<std::vector<int>, std::size_t> histogram_ids_;
};

}  // namespace credence
