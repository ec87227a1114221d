// What follows about classes from their members and their properties.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "definitions/context.hpp"

namespace credence {

/// A cache for one run. All lists are in content order.
class Extensions {
 public:
  Extensions(AtomSpace& space, DefinitionContext& context) : space_(space), context_(context) {}

  [[nodiscard]] bool has_members(AtomId term) const;

  [[nodiscard]] std::optional<Defined> define_rate(AtomId term);
  /// For a Subset or an ExtensionalSimilarity.
  [[nodiscard]] std::optional<Defined> define_overlap(AtomId link);
  [[nodiscard]] std::optional<Defined> define_attraction(AtomId attraction);
  [[nodiscard]] std::optional<Defined> define_intensional(AtomId intensional);

  /// The terms that have members or properties.
  [[nodiscard]] std::vector<AtomId> all() const;
  /// The terms that a link of this type could tell something about, with `term` on the given side.
  [[nodiscard]] std::vector<AtomId> partners(Type link, AtomId term, Side side);

 private:
  struct Membership {
    std::uint64_t individual;  ///< its content hash
    NodeId node;
    double degree;
  };

  const std::vector<Membership>& members(AtomId term);
  const std::vector<AtomId>& overlapping(AtomId term);
  [[nodiscard]] std::vector<AtomId> related(AtomId term, Side side);
  [[nodiscard]] AtomId asserted_link(AtomId from, AtomId to) const;
  AtomId link(Type type, AtomId from, AtomId to);
  std::size_t individuals();

  AtomSpace& space_;
  DefinitionContext& context_;
  std::unordered_map<AtomId, std::vector<Membership>> members_;
  std::unordered_map<AtomId, std::vector<AtomId>> overlapping_;
  std::optional<std::size_t> individuals_;
};

}  // namespace credence
