#include "theory/clause_code.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

/// How many facts of a relation, and links of an entity, are read to learn what follows what.
constexpr std::size_t most_read = 128;

/// The probabilities of no path, and of a path of each length.
constexpr double pathless_share = 0.25;
constexpr std::array<double, longest_path + 1> length_shares{0.04, 0.16, 0.2, 0.25, 0.06, 0.03, 0.01};

/// Of no condition, a constant, a step to anything and a step to a constant: beside a path, and alone.
constexpr std::array<std::array<double, 4>, 2> condition_shares{
    {{0.88, 0.02, 0.05, 0.05}, {0.3, 0.25, 0.25, 0.2}}};

}  // namespace

ClauseCode::ClauseCode(const Folds& folds) : folds_(folds), followers_(2 * folds.facts().relations().size()) {
  parallel_each(followers_.size(), 1, [&](std::size_t step) {
    const std::span<const Fact> facts = folds.facts().of(relation_of(static_cast<Step>(step)));
    double total = 0;
    for (std::size_t place = 0; place < facts.size(); place += 1 + facts.size() / most_read) {
      const auto links = folds.links(facts[place].ends[opposite(start_of(static_cast<Step>(step)))]);
      std::set<Step> next;
      for (const Folds::Link link : links.first(std::min(links.size(), most_read))) next.insert(link.step);
      for (const Step follower : next) ++followers_[step][follower];
      total += static_cast<double>(next.size());
    }
    for (auto& follower : followers_[step]) follower.second /= total;
  });
}

/// A mixture: the head itself, the way back, any fact, a step that follows in the data, or any step at all.
double ClauseCode::step_bits(Step head, Step previous, Step step) const {
  double probability = (step == head ? 0.15 : 0) + (step == inverse(previous) && step != any_step ? 0.2 : 0) +
                       (step == any_step ? 0.01 : 0);
  if (step != any_step)
    probability += (previous == any_step ? 0.64 : 0.14) / static_cast<double>(followers_.size());
  if (previous != any_step) {
    if (const auto found = followers_[previous].find(step); found != followers_[previous].end())
      probability += 0.5 * found->second;
  }
  return -std::log2(probability);
}

double ClauseCode::constant_bits(Step step, Entity constant) const {
  const auto facts = static_cast<double>(folds_.facts().of(relation_of(step)).size());
  return -std::log2(0.9 * folds_.whole().fan(constant, step).size / facts +
                    0.1 / static_cast<double>(folds_.whole().entity_count()));
}

double ClauseCode::body_bits(std::size_t relation, const Body& body) const {
  double bits = -std::log2(body.has_path ? length_shares[body.path.length] : pathless_share);
  Step previous = step_of(relation, Object);  // as if the subject had been reached from the object
  for (const Step step : body.path.view()) {
    bits += step_bits(step_of(relation, Subject), previous, step);
    previous = step;
  }
  for (const End end : {Subject, Object}) {
    const auto [step, constant] = body.conditions[end];
    const Step own = step_of(relation, end);
    bits -= std::log2(
        condition_shares[body.has_path ? 0 : 1][(step != no_step ? 2 : 0) + (constant != no_entity ? 1 : 0)]);
    if (step != no_step) bits += step_bits(own, inverse(own), step);
    if (constant != no_entity) bits += constant_bits(step != no_step ? inverse(step) : own, constant);
  }
  return bits;
}

}  // namespace credence::theory
