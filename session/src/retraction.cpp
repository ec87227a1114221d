// One-way matching with backtracking, against each atom of the pattern's type.
#include "retraction.hpp"

#include <algorithm>
#include <functional>

namespace credence {
namespace {

class InstanceMatcher {
 public:
  using Then = std::function<bool()>;

  explicit InstanceMatcher(const AtomSpace& space) : space_(space) {}

  /// Whether it matches in some way for which `then` holds too.
  bool match(AtomId pattern, AtomId atom, const Then& then) {
    if (!space_.has_variables(pattern)) return pattern == atom && then();
    if (space_.is_node(pattern)) return bind(pattern, atom, then);
    const std::span<const AtomId> wanted = space_.children(pattern);
    const std::span<const AtomId> members = space_.children(atom);
    if (space_.type(pattern) != space_.type(atom) || wanted.size() != members.size()) return false;
    std::vector<AtomId> order(members.begin(), members.end());
    return match_members(wanted, order, space_.is_unordered(space_.type(atom)), then);
  }

 private:
  bool bind(AtomId variable, AtomId atom, const Then& then) {
    const auto bound = std::ranges::find(bindings_, variable, &std::pair<AtomId, AtomId>::first);
    if (bound != bindings_.end()) return bound->second == atom && then();
    bindings_.emplace_back(variable, atom);
    const bool holds = then();
    bindings_.pop_back();
    return holds;
  }

  bool match_members(std::span<const AtomId> wanted, std::span<AtomId> members, bool in_any_order,
                     const Then& then) {
    if (wanted.empty()) return then();
    const Then rest = [&] {
      return match_members(wanted.subspan(1), members.subspan(1), in_any_order, then);
    };
    for (AtomId& member : members.first(in_any_order ? members.size() : 1)) {
      std::swap(members.front(), member);
      const bool holds = match(wanted.front(), members.front(), rest);
      std::swap(members.front(), member);
      if (holds) return true;
    }
    return false;
  }

  const AtomSpace& space_;
  std::vector<std::pair<AtomId, AtomId>> bindings_;
};

}  // namespace

std::vector<AtomId> stated_instances(const AtomSpace& space, AtomId pattern) {
  space.intern_rows();
  InstanceMatcher matcher(space);
  std::vector<AtomId> found;
  for (const AtomId atom : space.atoms_of_type(space.type(pattern))) {
    if (space.has_statements(atom) && !space.has_variables(atom) &&
        matcher.match(pattern, atom, [] { return true; }))
      found.push_back(atom);
  }
  return found;
}

}  // namespace credence
