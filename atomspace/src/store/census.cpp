// Counts the stated part of a space.
#include "credence/atomspace/census.hpp"

#include <vector>

namespace credence {

Census take_census(const AtomSpace& space) {
  Census census;
  std::vector<std::size_t> by_type;
  for (std::size_t id = 1; id < space.id_limit(); ++id) {
    const auto atom = static_cast<AtomId>(id);
    const std::size_t type = index_of(space.type(atom));
    if (type == index_of(Type::none) || space.tier(atom) != Tier::Stated) continue;
    ++(space.is_node(atom) ? census.nodes : census.links);
    if (space.has_evidence(atom)) ++census.asserted;
    if (type >= by_type.size()) by_type.resize(type + 1);
    ++by_type[type];
  }
  for (std::size_t type = 0; type < by_type.size(); ++type) {
    if (by_type[type] != 0)
      census.atoms_by_type.emplace(space.type_name(static_cast<Type>(type)), by_type[type]);
  }
  for (const SourceId source : space.sources()) {
    census.statements_by_source[space.source_info(source).name] += space.count_statements(source);
  }
  return census;
}

}  // namespace credence
