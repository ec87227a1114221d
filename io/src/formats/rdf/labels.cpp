// Finds labels through the incoming lists, and remembers each, since a hub's list is long.
#include "credence/io/labels.hpp"

#include <algorithm>
#include <tuple>

#include "credence/atomspace/stated_names.hpp"
#include "formats/rdf/rdf_graph.hpp"
#include "text/vocabulary.hpp"

namespace credence {

Labels::Labels(const AtomSpace& space) : space_(space) {
  static const std::array<std::string, 4> names{"rdfs:label", rdfs["label"], "skos:prefLabel",
                                                skos["prefLabel"]};
  for (const std::string& name : names) {
    if (const AtomId relation = space.find_node(Type::Predicate, name); is_stated(space, relation))
      relations_.push_back(relation);
  }
}

std::string_view Labels::of(AtomId node) const {
  if (empty()) return {};
  std::atomic<AtomId>& known = literals_.reach(index_of(node));
  if (known.load(std::memory_order_relaxed) == AtomId::none)
    known.store(best_literal(node), std::memory_order_relaxed);
  const AtomId literal = known.load(std::memory_order_relaxed);
  return literal == node ? std::string_view() : split_literal(space_.name(literal)).text;
}

bool Labels::is_label(AtomId fact) const {
  const std::span<const AtomId> parts = space_.children(fact);
  return space_.type(fact) == Type::Evaluation && parts.size() == 2 &&
         std::ranges::count(relations_, parts[0]) != 0 && space_.children(parts[1]).size() == 2 &&
         space_.has_evidence(fact) && !space_.has_variables(fact) && space_.evidence(fact).strength > 0;
}

std::vector<AtomId> Labels::ids_of(AtomId literal) const { return partners(literal, Side::Later); }

std::vector<AtomId> Labels::partners(AtomId node, Side side) const {
  std::vector<AtomId> found;
  if (empty() || node == AtomId::none) return found;
  for (const AtomId list : space_.incoming(node, side, Tier::Stated)) {
    const auto facts = space_.incoming(list, Side::Later, Tier::Stated);
    if (space_.type(list) == Type::List &&
        std::any_of(facts.begin(), facts.end(), [&](AtomId fact) { return is_label(fact); }))
      found.push_back(space_.children(list)[side == Side::First ? 1 : 0]);
  }
  return found;
}

AtomId Labels::best_literal(AtomId node) const {
  const Type type = space_.type(node);
  const std::string_view name = space_.name(node);
  // A relation such as part_of reads well as it is.
  const bool is_opaque =
      type == Type::Concept || (type == Type::Predicate && name.find(':') != std::string_view::npos);
  if (!is_opaque) return node;
  const std::vector<AtomId> literals = partners(space_.find_node(Type::Concept, name), Side::First);
  if (literals.empty()) return node;
  const AtomId best = std::ranges::min(literals, {}, [&](AtomId literal) {
    const auto [text, language] = split_literal(space_.name(literal));
    return std::tuple(!language.empty(), language.substr(0, language.find('-')) != "en",
                      space_.name(literal));
  });
  return ids_of(best).size() == 1 ? best : node;
}

}  // namespace credence
