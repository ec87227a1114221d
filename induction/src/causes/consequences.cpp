// The frontier algorithm: it decides the facts one by one, causes first. A world remembers only the facts
// that some later rule still needs, so worlds merge again, and chains and trees take linear time.
#include <algorithm>
#include <cmath>
#include <set>

#include "causes/explanations.hpp"
#include "credence/induction/code_length.hpp"
#include "tuning.hpp"

namespace credence::causes {
namespace {

struct Weight {
  double total = 0;
  std::vector<double> with;  ///< by fact between: the part of the total in which it held
};

/// By the facts that hold in it.
using Worlds = std::map<Facts, Weight>;

class ForwardPass {
 public:
  ForwardPass(const CausalGraph& graph, const Facts& assumed)
      : graph_(graph), assumed_(assumed), agenda_(assumed.begin(), assumed.end()) {
    agenda_.insert(graph.present.begin(), graph.present.end());
  }

  Consequences run() {
    Consequences found;
    while (!agenda_.empty()) {
      found.bits -= std::log2(decide(agenda_.extract(agenda_.begin()).value()));
      if (worlds_.empty()) return {impossible_bits};
    }
    for (const auto& [facts, weight] : worlds_) {
      for (std::size_t index = 0; index < between_.size(); ++index)
        found.between[between_[index]] += weight.with[index];
    }
    found.is_exact = is_exact_;
    return found;
  }

 private:
  /// Returns the probability that the fact is as it was seen or assumed.
  double decide(std::uint32_t place) {
    const Fact& fact = graph_.facts[place];
    const bool assumed = std::ranges::binary_search(assumed_, place);
    const bool open = !assumed && fact.seen == Fact::Seen::No;
    if (open) between_.push_back(place);
    Worlds next;
    bool may_hold = false;
    for (const auto& [facts, weight] : worlds_) {
      double all_fail = 1;
      for (const Rule& rule : fact.rules)
        all_fail *= std::ranges::includes(facts, rule.conditions) ? 1 - rule.strength : 1;
      // A fact is assumed only where no rule brings it about, so that no world is counted twice.
      const double holds = fact.seen == Fact::Seen::Absent ? 0 : assumed ? all_fail : 1 - all_fail;
      const double fails = open || fact.seen == Fact::Seen::Absent ? all_fail : 0;
      Facts kept = facts;
      std::erase_if(kept, [&](std::uint32_t other) { return graph_.facts[other].effects.back() <= place; });
      add(next, kept, weight, fails, false);
      if (!fact.effects.empty()) kept.push_back(place);
      add(next, kept, weight, holds, open);
      may_hold |= holds > 0;
    }
    if (may_hold) agenda_.insert(fact.effects.begin(), fact.effects.end());
    worlds_ = std::move(next);
    return rescale();
  }

  void add(Worlds& worlds, const Facts& facts, const Weight& before, double share, bool with_latest) const {
    if (share * before.total == 0) return;
    Weight& weight = worlds[facts];
    weight.total += share * before.total;
    weight.with.resize(between_.size());
    for (std::size_t index = 0; index < before.with.size(); ++index)
      weight.with[index] += share * before.with[index];
    if (with_latest) weight.with.back() += share * before.total;
  }

  /// Keeps the likeliest worlds, and returns the total of all from before it was made 1.
  double rescale() {
    std::vector<Worlds::iterator> ranked;
    for (auto world = worlds_.begin(); world != worlds_.end(); ++world) ranked.push_back(world);
    std::ranges::stable_sort(ranked, std::greater{},
                             [](Worlds::iterator world) { return world->second.total; });
    double total = 0;
    for (const Worlds::iterator world : ranked) total += world->second.total;
    is_exact_ = is_exact_ && ranked.size() <= tuning::most_worlds;
    for (; ranked.size() > tuning::most_worlds; ranked.pop_back()) worlds_.erase(ranked.back());
    double kept = 0;
    for (const auto& [facts, weight] : worlds_) kept += weight.total;
    for (auto& [facts, weight] : worlds_) {
      weight.total /= kept;
      for (double& part : weight.with) part /= kept;
    }
    return total;
  }

  const CausalGraph& graph_;
  const Facts& assumed_;
  std::set<std::uint32_t> agenda_;
  Facts between_;
  bool is_exact_ = true;
  Worlds worlds_{{Facts{}, Weight{1}}};
};

}  // namespace

Consequences follow(const CausalGraph& graph, const Facts& assumed) {
  return ForwardPass(graph, assumed).run();
}

}  // namespace credence::causes
