// Counts the stated part of a space.
#include "credence/atomspace/census.hpp"

#include <mutex>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {

Census take_census(const AtomSpace& space) {
  Census census;
  std::vector<std::size_t> by_type;
  std::mutex adding;
  parallel_ranges(space.id_limit(), 65536, [&](std::size_t begin, std::size_t end) {
    Census part;
    std::vector<std::size_t> part_by_type;
    for (std::size_t id = begin; id < end; ++id) {
      const auto atom = static_cast<AtomId>(id);
      const std::size_t type = index_of(space.type(atom));
      if (type == index_of(Type::none) || space.tier(atom) != Tier::Stated) continue;
      (space.is_node(atom) ? part.nodes : part.links) += 1;
      if (space.has_evidence(atom)) ++part.asserted;
      if (type >= part_by_type.size()) part_by_type.resize(type + 1);
      ++part_by_type[type];
    }
    const std::lock_guard guard(adding);
    census.nodes += part.nodes;
    census.links += part.links;
    census.asserted += part.asserted;
    by_type.resize(std::max(by_type.size(), part_by_type.size()));
    for (std::size_t type = 0; type < part_by_type.size(); ++type) by_type[type] += part_by_type[type];
  });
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
