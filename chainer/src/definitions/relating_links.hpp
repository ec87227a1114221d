// The asserted links that can make two members of a connective depend on each other.
#pragma once

#include <unordered_map>
#include <vector>

#include "credence/rules/feasibility.hpp"
#include "program/statistics.hpp"

namespace credence {

/// For one thread. It remembers the links of each node, since a predicate may be held by millions of facts.
class RelatingLinks {
 public:
  RelatingLinks(const AtomSpace& space, const Statistics& statistics)
      : space_(space), statistics_(statistics) {}

  /// The conditionals and similarities in which `term` stands first. Valid until the next call.
  const std::vector<AtomId>& from(AtomId term) {
    of_link_.clear();
    if (!space_.is_node(term))
      return statistics_.of(space_.type(term)).as_term ? gather(term, of_link_) : of_link_;
    const auto [entry, is_new] = of_nodes_.try_emplace(term);
    return is_new ? gather(term, entry->second) : entry->second;
  }

 private:
  const std::vector<AtomId>& gather(AtomId term, std::vector<AtomId>& links) const {
    for (const AtomId link : space_.incoming(term, Side::First, Tier::Stated)) {
      const bool relates = is_conditional(space_.type(link)) || is_symmetric(space_.type(link));
      if (relates && space_.children(link).size() == 2 && space_.has_evidence(link)) links.push_back(link);
    }
    return links;
  }

  const AtomSpace& space_;
  const Statistics& statistics_;
  std::unordered_map<AtomId, std::vector<AtomId>> of_nodes_;
  std::vector<AtomId> of_link_;
};

}  // namespace credence
