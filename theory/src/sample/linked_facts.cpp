#include "sample/linked_facts.hpp"

#include "credence/atomspace/parallel.hpp"
#include "graph/group_by_entity.hpp"
#include "sample/generator.hpp"

namespace credence::theory {

LinkedFacts::LinkedFacts(const Facts& facts, std::uint64_t seed)
    : facts_(facts), graph_(facts, FactGraph::Likenesses::With) {
  first_link_ = group_by_entity(facts.entities().size(), links_, [&](const auto& visit) {
    for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
      for (const Fact& fact : facts.of(relation)) {
        if (fact.strength == 0) continue;
        for (const End end : {Subject, Object})
          visit(fact.ends[end], Link{step_of(relation, end), fact.ends[opposite(end)], fact.atom});
      }
    }
  });
  parallel_each(facts.entities().size(), 1024, [&](std::size_t entity) {
    Generator(mix_hash(seed, entity))
        .shuffle(
            std::span(links_).subspan(first_link_[entity], first_link_[entity + 1] - first_link_[entity]));
  });
}

}  // namespace credence::theory
