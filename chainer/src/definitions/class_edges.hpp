// The told links around each class, as the undirected edges that belief propagation walks. A user's rule with
// one condition and one variable says the same as a link, so it is an edge too.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "credence/rules/classes/class_sets.hpp"
#include "program/program.hpp"

namespace credence {

struct ClassEdge {
  AtomId statement;
  classes::ClassLink link;
  bool is_rule = false;
  double both = 0;  ///< P(both classes), as told
  double count = 0;

  [[nodiscard]] AtomId other_than(AtomId end) const { return end == link.first ? link.second : link.first; }
};

/// A cache for one run.
class ClassEdges {
 public:
  explicit ClassEdges(const Program& program);

  /// Those that carry a placement of this type: the best known for each neighbour, in content order.
  const std::vector<ClassEdge>& around(AtomId term, Type placement);

  /// The rules that are edges. The family of each is the type of the atoms that it reads and concludes.
  [[nodiscard]] std::span<const ClassEdge> rules() const { return rules_; }
  /// Whether a rule that is no edge may conclude that an individual is in the class.
  [[nodiscard]] bool has_other_rules(AtomId term, Type placement) const {
    return (placement == Type::Member && any_member_has_rules_) || with_other_rules_.contains(term);
  }

 private:
  void read_rule(const logic::RuleSet& rules, const logic::Rule& rule);
  [[nodiscard]] ClassEdge edge_of(AtomId statement, const classes::ClassLink& link, bool is_rule) const;

  const AtomSpace& space_;
  std::vector<ClassEdge> rules_;
  std::unordered_multimap<AtomId, std::size_t> rules_of_;  ///< places in `rules_`, by either class
  std::unordered_set<AtomId> with_other_rules_;
  bool any_member_has_rules_ = false;
  std::unordered_map<std::uint64_t, std::vector<ClassEdge>> edges_;
};

}  // namespace credence
