#include "theory/linked_facts.hpp"

#include <numeric>

#include "credence/atomspace/parallel.hpp"
#include "theory/dice.hpp"

namespace credence::theory {

LinkedFacts::LinkedFacts(const Facts& facts, std::uint64_t seed)
    : facts_(facts), graph_(facts, FactGraph::Likenesses::With), first_link_(facts.entities().size() + 1) {
  const auto each_link = [&](const auto& visit) {
    for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
      for (const Fact& fact : facts.of(relation)) {
        if (fact.strength == 0) continue;
        for (const End end : {Subject, Object})
          visit(fact.ends[end], Link{step_of(relation, end), fact.ends[opposite(end)], fact.atom});
      }
    }
  };
  each_link([&](Entity entity, Link) { ++first_link_[entity]; });
  std::partial_sum(first_link_.begin(), first_link_.end(), first_link_.begin());
  links_.resize(first_link_.back());
  each_link([&](Entity entity, Link link) { links_[--first_link_[entity]] = link; });
  parallel_each(facts.entities().size(), 1024, [&](std::size_t entity) {
    Dice(mix_hash(seed, entity))
        .shuffle(
            std::span(links_).subspan(first_link_[entity], first_link_[entity + 1] - first_link_[entity]));
  });
}

}  // namespace credence::theory
