#include "theory/folds.hpp"

#include <algorithm>
#include <numeric>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

constexpr std::size_t fold_count = 16;

/// Bounds the memory of all the folds' graphs together.
constexpr std::size_t most_copied_facts = 5'000'000;

}  // namespace

Folds::Folds(const Facts& facts, std::uint64_t seed) : facts_(facts), seed_(seed), whole_(facts) {
  list_links();
  const std::size_t hidden = std::clamp<std::size_t>(most_copied_facts / facts.size(), 1, fold_count);
  for (std::uint32_t fold = 0; fold < hidden; ++fold) {
    const auto is_shown = [&](std::size_t relation, const Fact& fact) {
      return fold_of(relation, fact) != fold;
    };
    Fold& made = folds_.emplace_back(Fold{FactGraph(facts, is_shown)});
    for (Entity entity = 0; entity < facts.entities().size(); ++entity) {
      const bool is_present =
          std::ranges::any_of(links(entity), [&](Link link) { return link.fold != fold; });
      made.presence.push_back(is_present ? 1 : 0);
      made.present += is_present ? 1 : 0;
    }
  }
}

std::uint32_t Folds::fold_of(std::size_t relation, const Fact& fact) const {
  return mix_hash(mix_hash(mix_hash(seed_, relation), fact.ends[Subject]), fact.ends[Object]) % fold_count;
}

void Folds::list_links() {
  const auto each_link = [&](const auto& visit) {
    for (std::size_t relation = 0; relation < facts_.relations().size(); ++relation) {
      for (const Fact& fact : facts_.of(relation)) {
        if (fact.strength == 0) continue;
        for (const End end : {Subject, Object})
          visit(fact.ends[end],
                Link{step_of(relation, end), fact.ends[opposite(end)], fold_of(relation, fact)});
      }
    }
  };
  first_link_.resize(facts_.entities().size() + 1);
  each_link([&](Entity entity, Link) { ++first_link_[entity]; });
  std::partial_sum(first_link_.begin(), first_link_.end(), first_link_.begin());
  links_.resize(first_link_.back());
  each_link([&](Entity entity, Link link) { links_[--first_link_[entity]] = link; });
  parallel_each(facts_.entities().size(), 1024, [&](std::size_t entity) {
    Dice dice(mix_hash(seed_, entity));
    Link* const own = links_.data() + first_link_[entity];
    for (std::size_t left = first_link_[entity + 1] - first_link_[entity]; left > 1; --left)
      std::swap(own[left - 1], own[dice.below(left)]);
  });
}

std::uint64_t Dice::next() { return mix_hash(++state_, 0); }

}  // namespace credence::theory
