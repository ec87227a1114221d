// Builds the ways to bring each fact about from the ways to bring about its conditions.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "causes/explanations.hpp"
#include "credence/induction/code_length.hpp"
#include "tuning.hpp"

namespace credence::causes {
namespace {

struct Proof {
  Facts assumed;
  double rule_bits = 0;
  double bits = 0;  ///< with those of the assumptions
};

using Proofs = std::vector<Proof>;

/// Keeps the cheapest proof for each set of assumptions, and of those the best.
void keep_best(Proofs& proofs) {
  std::erase_if(proofs, [](const Proof& proof) { return proof.bits == impossible_bits; });
  std::ranges::sort(proofs, {}, [](const Proof& proof) { return std::tie(proof.assumed, proof.bits); });
  const auto same = [](const Proof& one, const Proof& other) { return one.assumed == other.assumed; };
  proofs.erase(std::unique(proofs.begin(), proofs.end(), same), proofs.end());
  std::ranges::stable_sort(proofs, {}, &Proof::bits);
  proofs.resize(std::min(proofs.size(), tuning::most_explanations));
}

class Proposer {
 public:
  explicit Proposer(const CausalGraph& graph) : graph_(graph) {
    for (const Fact& fact : graph.facts) own_bits_.push_back(-std::log2(fact.by_itself));
  }

  std::vector<Facts> propose(const RunControl& control) {
    Proofs whole{Proof{}};
    for (std::uint32_t place = 0; place < graph_.facts.size(); ++place) {
      if (control.should_stop()) return {};
      const Fact::Seen seen = graph_.facts[place].seen;
      Proofs proofs = seen == Fact::Seen::Absent ? Proofs{} : proofs_to(place);
      // An observation is paid for once, and is then free as a condition.
      if (seen == Fact::Seen::Present) whole = both(whole, std::exchange(proofs, {Proof{}}));
      proofs_.push_back(std::move(proofs));
    }
    std::vector<Facts> sets;
    for (Proof& proof : whole) sets.push_back(std::move(proof.assumed));
    return sets;
  }

 private:
  [[nodiscard]] Proofs proofs_to(std::uint32_t place) const {
    Proofs all{{{place}, 0, own_bits_[place]}};
    for (const Rule& rule : graph_.facts[place].rules) {
      const double bits = -std::log2(rule.strength);
      Proofs proofs{{{}, bits, bits}};
      for (const std::uint32_t condition : rule.conditions) proofs = both(proofs, proofs_[condition]);
      std::ranges::move(proofs, std::back_inserter(all));
      if (all.size() > 4 * tuning::most_explanations) keep_best(all);
    }
    keep_best(all);
    return all;
  }

  /// An assumption that two proofs share is paid for once.
  [[nodiscard]] Proofs both(const Proofs& first, const Proofs& second) const {
    Proofs joined;
    double worst = impossible_bits;
    Facts assumed;
    for (const Proof& one : first) {
      for (const Proof& other : second) {
        if (std::max(one.bits, other.bits) >= worst) break;
        assumed.clear();
        std::ranges::set_union(one.assumed, other.assumed, std::back_inserter(assumed));
        const double rule_bits = one.rule_bits + other.rule_bits;
        double bits = rule_bits;
        for (const std::uint32_t fact : assumed) bits += own_bits_[fact];
        if (bits < worst) joined.push_back({assumed, rule_bits, bits});
      }
      if (joined.size() < 2 * tuning::most_explanations) continue;
      keep_best(joined);
      if (joined.size() == tuning::most_explanations) worst = joined.back().bits;
    }
    keep_best(joined);
    return joined;
  }

  const CausalGraph& graph_;
  std::vector<double> own_bits_;  ///< by fact
  std::vector<Proofs> proofs_;    ///< by fact, cheapest first
};

}  // namespace

std::vector<Facts> propose_explanations(const CausalGraph& graph, const RunControl& control) {
  return Proposer(graph).propose(control);
}

}  // namespace credence::causes
