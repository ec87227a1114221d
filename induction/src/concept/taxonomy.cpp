// Reads the taxonomy out of a space, and finds nodes by the names that users give.
#include "concept/taxonomy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "credence/atomspace/suggest.hpp"

namespace credence::concepts {

namespace {

constexpr std::array inclusions{Type::Member, Type::Inheritance, Type::Subset};

}  // namespace

Taxonomy::Taxonomy(const AtomSpace& space) : space_(space) {
  for (const Type type : inclusions) {
    for (const AtomId link : space.atoms_of_type(type)) {
      const std::span<const AtomId> ends = space.children(link);
      const bool between_names =
          ends.size() == 2 && ends[0] != ends[1] && space.height(link) == 1 && !space.has_variables(link);
      if (!between_names || !space.has_evidence(link) || space.evidence(link).strength <= 0.5) continue;
      const Node inner = add(ends[0]);
      const Node outer = add(ends[1]);
      entries_[inner].parents.push_back(outer);
      entries_[outer].children.push_back(inner);
    }
  }
  count_uses();
}

Node Taxonomy::add(AtomId atom) {
  if (index_of(atom) >= node_after_.size()) node_after_.resize(space_.id_limit());
  Node& after = node_after_[index_of(atom)];
  if (after == 0) {
    entries_.push_back({atom});
    after = static_cast<Node>(entries_.size());
  }
  return after - 1;
}

// A link that only lists a member is no use of the class: it would cancel the advantage of being small.
void Taxonomy::count_uses() {
  const auto lists_a_leaf = [&](AtomId link) {
    if (std::ranges::count(inclusions, space_.type(link)) == 0) return false;
    const AtomId inner = space_.children(link)[0];
    return !is_classed(inner) || is_leaf(node_after_[index_of(inner)] - 1);
  };
  for (Entry& entry : entries_) {
    if (entry.children.empty()) continue;
    for (const Side side : {Side::First, Side::Later}) {
      for (const AtomId link : space_.incoming(entry.atom, side, Tier::Stated))
        entry.uses += lists_a_leaf(link) ? 0 : 1;
    }
  }
}

bool Taxonomy::precedes(Node first, Node second) const {
  return std::pair(name(first), hash(first)) < std::pair(name(second), hash(second));
}

std::optional<Node> Taxonomy::find(std::string_view name) {
  const auto rank = [&](AtomId atom) {
    return std::tuple(is_classed(atom), space_.type(atom) == Type::Concept, space_.hash(atom));
  };
  AtomId best = AtomId::none;
  for (std::size_t type = 1; type < space_.type_limit(); ++type) {
    const AtomId atom = space_.find_node(static_cast<Type>(type), name);
    if (atom == AtomId::none || space_.tier(atom) != Tier::Stated) continue;
    if (best == AtomId::none || rank(atom) > rank(best)) best = atom;
  }
  return best == AtomId::none ? std::nullopt : std::optional(add(best));
}

std::string Taxonomy::suggestion(std::string_view name) const {
  constexpr std::size_t most_senses = 6;
  std::vector<std::string> names;
  std::vector<std::string_view> senses;  // such as "apple.07739125" for "apple"
  for (const Entry& entry : entries_) {
    const std::string_view known = space_.name(entry.atom);
    names.emplace_back(known);
    if (known.size() > name.size() && known.starts_with(name) &&
        known.find_first_of(".#:@", name.size()) == name.size()) {
      senses.push_back(known);
    }
  }
  if (senses.empty()) return did_you_mean(name, names);
  std::ranges::sort(senses);
  senses.resize(std::min(senses.size(), most_senses));
  return fmt::format("; did you mean '{}'?", fmt::join(senses, "' or '"));
}

std::vector<Node> Taxonomy::closure(Node node, std::vector<Node> Entry::*next) const {
  reached_.resize(size());
  std::vector<Node> found{node};
  reached_[node] = true;
  for (std::size_t index = 0; index < found.size(); ++index) {
    for (const Node neighbour : entries_[found[index]].*next) {
      if (!reached_[neighbour]) found.push_back(neighbour);
      reached_[neighbour] = true;
    }
  }
  for (const Node each : found) reached_[each] = false;
  return found;
}

}  // namespace credence::concepts
