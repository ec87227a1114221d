// Builds the ways to bring each fact about from the ways to bring about its conditions.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "causes/explanations.hpp"
#include "credence/induction/code_length.hpp"

namespace credence::causes {
namespace {

constexpr std::size_t most_ways = 1000;

struct Way {
  Facts assumed;
  double rule_bits = 0;
  double bits = 0;  ///< with those of the assumptions
};

using Ways = std::vector<Way>;

/// Keeps the cheapest way for each set of assumptions, and of those the best.
void keep_best(Ways& ways) {
  std::erase_if(ways, [](const Way& way) { return way.bits == impossible_bits; });
  std::ranges::sort(ways, {}, [](const Way& way) { return std::tie(way.assumed, way.bits); });
  const auto same = [](const Way& one, const Way& other) { return one.assumed == other.assumed; };
  ways.erase(std::unique(ways.begin(), ways.end(), same), ways.end());
  std::ranges::stable_sort(ways, {}, &Way::bits);
  ways.resize(std::min(ways.size(), most_ways));
}

class Proposer {
 public:
  explicit Proposer(const Network& network) : network_(network) {
    for (const Fact& fact : network.facts) own_bits_.push_back(-std::log2(fact.by_itself));
  }

  std::vector<Facts> propose(const RunControl& control) {
    Ways whole{Way{}};
    for (std::uint32_t place = 0; place < network_.facts.size(); ++place) {
      if (control.should_stop()) return {};
      const Fact::Seen seen = network_.facts[place].seen;
      Ways ways = seen == Fact::Seen::Absent ? Ways{} : ways_to(place);
      // An observation is paid for once, and is then free as a condition.
      if (seen == Fact::Seen::Present) whole = both(whole, std::exchange(ways, {Way{}}));
      ways_.push_back(std::move(ways));
    }
    std::vector<Facts> sets;
    for (Way& way : whole) sets.push_back(std::move(way.assumed));
    return sets;
  }

 private:
  [[nodiscard]] Ways ways_to(std::uint32_t place) const {
    Ways all{{{place}, 0, own_bits_[place]}};
    for (const Rule& rule : network_.facts[place].rules) {
      const double bits = -std::log2(rule.strength);
      Ways ways{{{}, bits, bits}};
      for (const std::uint32_t condition : rule.conditions) ways = both(ways, ways_[condition]);
      std::ranges::move(ways, std::back_inserter(all));
      if (all.size() > 4 * most_ways) keep_best(all);
    }
    keep_best(all);
    return all;
  }

  /// An assumption that two ways share is paid for once.
  [[nodiscard]] Ways both(const Ways& first, const Ways& second) const {
    Ways joined;
    double worst = impossible_bits;
    Facts assumed;
    for (const Way& one : first) {
      for (const Way& other : second) {
        if (std::max(one.bits, other.bits) >= worst) break;
        assumed.clear();
        std::ranges::set_union(one.assumed, other.assumed, std::back_inserter(assumed));
        const double rule_bits = one.rule_bits + other.rule_bits;
        double bits = rule_bits;
        for (const std::uint32_t fact : assumed) bits += own_bits_[fact];
        if (bits < worst) joined.push_back({assumed, rule_bits, bits});
      }
      if (joined.size() < 2 * most_ways) continue;
      keep_best(joined);
      if (joined.size() == most_ways) worst = joined.back().bits;
    }
    keep_best(joined);
    return joined;
  }

  const Network& network_;
  std::vector<double> own_bits_;  ///< by fact
  std::vector<Ways> ways_;        ///< by fact, cheapest first
};

}  // namespace

std::vector<Facts> propose_explanations(const Network& network, const RunControl& control) {
  return Proposer(network).propose(control);
}

}  // namespace credence::causes
