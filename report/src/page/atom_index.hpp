// The atoms of a page. Each stands in it once, with its values, its statements and its derivations, and the
// rest of the page refers to it by number.
#pragma once

#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "credence/report/finished_run.hpp"
#include "output/records.hpp"
#include "reasons/reason_graph.hpp"

namespace credence {

/// A list as the page takes it: the first `most` of `items`, each as `show` gives it, and how many there are.
template <class Items, class Show>
Record first_of(const Items& items, std::size_t most, std::size_t total, const Show& show) {
  Record shown = Record::array();
  for (auto item = std::begin(items); item != std::end(items) && shown.size() < most; ++item)
    shown.push_back(show(*item));
  Record list{{"total", total}};
  list["shown"] = std::move(shown);
  return list;
}

template <class Items, class Show>
Record first_of(const Items& items, std::size_t most, const Show& show) {
  return first_of(items, most, std::size(items), show);
}

/// A text that is too long to read loses its middle, since names often differ only at their ends.
[[nodiscard]] std::string clipped(std::string_view text);

/// The strength and the confidence.
[[nodiscard]] Record pair_of(const AtomSpace& space, TruthValue value);

class AtomIndex {
 public:
  /// Of the premises of a derivation, the statements of an atom, and the like.
  static constexpr std::size_t most_members = 24;

  AtomIndex(FinishedRun& run, const AnswerTable& table);

  /// Takes the atom in if it is new.
  std::size_t id_of(AtomId atom) { return reasons_.add_root(atom); }
  [[nodiscard]] Record ids_of(const std::vector<AtomId>& atoms);
  [[nodiscard]] std::string name_of(AtomId atom) const;

  /// Adds `atoms` and the `histograms` that they share. Premises are taken in as they matter, until it is
  /// full.
  void add_to(Record& page) &&;

 private:
  [[nodiscard]] Record entry_of(AtomId atom, const Explanation::Entry& reasons);
  void add_evidence(Record& entry, AtomId atom);
  [[nodiscard]] std::size_t histogram_id(std::span<const float> masses);
  [[nodiscard]] std::size_t histogram_id(TruthValue value);

  FinishedRun& run_;
  const AnswerTable& table_;
  const AtomSpace& space_;
  ReasonGraph reasons_;
  std::map<std::vector<int>, std::size_t> histogram_ids_;
};

}  // namespace credence
