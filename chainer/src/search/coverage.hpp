// A wide goal names nothing but a predicate. Its joins ask for many narrower goals of the same kind, and
// each of those would derive its share of the same atoms again. Instead they are fed from the wide one.
#pragma once

#include <unordered_map>
#include <vector>

#include "credence/rules/rule.hpp"
#include "program/pattern_index.hpp"

namespace credence {

enum class TableId : std::uint32_t { none = 0 };

class Coverage {
 public:
  explicit Coverage(const AtomSpace& space) : space_(space) {}

  /// Offers a goal whose table applies every clause up to `grade`. Only a wide one is kept; returns whether.
  bool offer(const Pattern& goal, Grade grade, TableId table);

  /// A wide table that derives all that the goal would up to `grade`, and can feed it. Otherwise none.
  [[nodiscard]] TableId source_for(const Pattern& goal, Grade grade) const;
  /// From now on, `visit_fed` gives the table for the atoms that may match its goal, which has a wildcard.
  void feed(const Pattern& goal, TableId table);

  template <class Visit>
  void visit_fed(AtomId atom, const Visit& visit) const {
    if (fed_.empty()) return;
    const auto visit_key = [&](AtomId key) {
      if (const auto found = fed_.find(key); found != fed_.end()) std::ranges::for_each(found->second, visit);
    };
    visit_key(AtomId::none);
    for (const AtomId part : space_.children(atom)) {
      visit_key(part);
      std::ranges::for_each(space_.children(part), visit_key);
    }
  }

 private:
  struct Wide {
    const Pattern* goal;
    Grade grade;
    TableId table;
  };

  const AtomSpace& space_;
  PatternIndex<Wide> wide_;
  std::unordered_map<AtomId, std::vector<TableId>> fed_;  ///< by the one term that they name, or none
};

}  // namespace credence
