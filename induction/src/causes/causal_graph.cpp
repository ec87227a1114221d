// Finds the facts breadth first, so that a limit cuts off the remotest. Then it orders them depth first, and
// drops the rules that would let a fact explain itself.
#include "causes/causal_graph.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "causes/abduction.hpp"
#include "credence/atomspace/content_order.hpp"
#include "tuning.hpp"

namespace credence::causes {
namespace {

class Tracer {
 public:
  Tracer(AtomSpace& space, std::span<const AtomId> present, std::span<const AtomId> absent)
      : space_(space), index_(space) {
    for (const AtomId atom : present) meet(atom, 0).seen = Fact::Seen::Present;
    for (const AtomId atom : absent) meet(atom, 0).seen = Fact::Seen::Absent;
    sort_by_content(space, queue_);
    for (const AtomId atom : queue_) tallest_ = std::max<std::size_t>(tallest_, space.height(atom));
  }

  CausalGraph trace(const RunControl& control) {
    const std::vector<AtomId> observations = queue_;
    for (std::size_t next = 0, traced = 0; next < queue_.size() && !control.should_stop(); ++next) {
      const AtomId atom = queue_[next];
      const bool observed = next < observations.size();
      if (!observed && !needs_a_cause(atom)) continue;
      Met& met = met_.at(atom);
      met.ground_rules = likeliest_rules(atom);
      if (!observed && !met.ground_rules.empty() && (++traced > tuning::most_traced || is_remote(atom))) {
        met.ground_rules.clear();
        graph_.whole = false;
        if (traced > tuning::most_traced) break;
      }
      for (const GroundRule& ground_rule : met.ground_rules) {
        for (const AtomId condition : ground_rule.conditions) meet(condition, met.steps + 1);
      }
    }
    for (const AtomId observation : observations) place(observation);
    graph_.left_out.assign(index_.left_out().begin(), index_.left_out().end());
    sort_by_content(space_, graph_.left_out);
    return std::move(graph_);
  }

 private:
  struct Met {
    unsigned steps;
    Fact::Seen seen = Fact::Seen::No;
    std::vector<GroundRule> ground_rules;
    bool entered = false;
    std::optional<std::uint32_t> place;
  };

  Met& meet(AtomId atom, unsigned steps) {
    const auto [entry, fresh] = met_.emplace(atom, Met{steps});
    if (fresh) queue_.push_back(atom);
    return entry->second;
  }

  [[nodiscard]] std::optional<double> strength_of(AtomId atom) const {
    if (atom == AtomId::none || !space_.has_evidence(atom)) return {};
    return space_.evidence(atom).strength;
  }

  /// Its own evidence, or else the base rate of its predicate or class.
  [[nodiscard]] std::optional<double> stated_rate(AtomId fact) const {
    if (const std::optional<double> own = strength_of(fact)) return own;
    if (const AtomId denied = denied_by(space_, fact); denied != AtomId::none)
      return 1 - stated_rate(denied).value_or(tuning::unknown_rate);
    return strength_of(property_of(space_, fact));
  }

  [[nodiscard]] bool needs_a_cause(AtomId fact) const {
    return !space_.has_variables(fact) && strength_of(fact).value_or(0) < tuning::known_strength;
  }

  /// A rule may make ever larger terms, whose text doubles with each step.
  [[nodiscard]] bool is_remote(AtomId fact) const {
    return met_.at(fact).steps == tuning::most_steps || space_.height(fact) > tallest_ + tuning::most_growth;
  }

  /// For each set of conditions, its strongest rule.
  std::vector<GroundRule> likeliest_rules(AtomId fact) {
    std::map<std::vector<std::uint64_t>, GroundRule> distinct;
    for (GroundRule& ground_rule : index_.rules_for(fact)) {
      sort_by_content(space_, ground_rule.conditions);
      std::vector<std::uint64_t> key;
      for (const AtomId condition : ground_rule.conditions) key.push_back(space_.hash(condition));
      TruthValue& rule = distinct.emplace(key, ground_rule).first->second.rule;
      if (std::pair(ground_rule.rule.strength, ground_rule.rule.count) > std::pair(rule.strength, rule.count))
        rule = ground_rule.rule;
    }
    std::multimap<double, GroundRule, std::greater<>> ranked;
    for (auto& [key, ground_rule] : distinct) {
      double share = ground_rule.rule.strength;
      for (const AtomId condition : ground_rule.conditions)
        share *= stated_rate(condition).value_or(tuning::unknown_rate);
      if (ground_rule.rule.strength > 0 && !ground_rule.conditions.empty())
        ranked.emplace(share, std::move(ground_rule));
    }
    std::vector<GroundRule> best;
    for (auto& [share, ground_rule] : ranked) {
      if (best.size() < tuning::most_rules) best.push_back(std::move(ground_rule));
    }
    return best;
  }

  std::uint32_t place(AtomId atom) {
    Met& met = met_.at(atom);
    if (met.place) return *met.place;
    met.entered = true;
    Fact fact{atom, met.seen};
    for (const auto& [conditions, value] : met.ground_rules) {
      const auto is_effect = [&](AtomId other) { return met_.at(other).entered && !met_.at(other).place; };
      if (std::ranges::any_of(conditions, is_effect)) {
        graph_.in_cycle = atom;
        continue;
      }
      Rule& rule = fact.rules.emplace_back(Rule{{}, value.strength});
      for (const AtomId condition : conditions) rule.conditions.push_back(place(condition));
      std::ranges::sort(rule.conditions);
      graph_.least_count = std::min(graph_.least_count, value.count);
    }
    const auto own = static_cast<std::uint32_t>(graph_.facts.size());
    for (const Rule& rule : fact.rules) {
      for (const std::uint32_t condition : rule.conditions) graph_.facts[condition].effects.push_back(own);
    }
    if (fact.seen == Fact::Seen::Present) graph_.present.push_back(own);
    rates_.push_back(share_out_rate(fact));
    graph_.facts.push_back(std::move(fact));
    return met.place.emplace(own);
  }

  /// The tuning::known_strength causes take their share of a fact's rate, and it holds by itself with what
  /// they leave. Returns the whole rate.
  double share_out_rate(Fact& fact) const {
    double explained = 0;
    double likeliest = 0;
    for (const Rule& rule : fact.rules) {
      double share = rule.strength;
      for (const std::uint32_t condition : rule.conditions) share *= rates_[condition];
      explained += share;
      likeliest = std::max(likeliest, share);
    }
    const double least = likeliest > 0 ? tuning::least_unexplained * likeliest : tuning::unknown_rate;
    if (fact.seen != Fact::Seen::No) {
      // Its own evidence, or a strength of 1, restates the observation and is no base rate.
      const double rate =
          strength_of(space_.is_node(fact.atom) ? fact.atom : property_of(space_, fact.atom)).value_or(0);
      fact.by_itself = std::max(rate < 1 ? rate - explained : 0, least);
    } else if (const std::optional<double> own = strength_of(fact.atom); own && *own < explained) {
      // What is stated of the fact itself counts for more than its causes.
      for (Rule& rule : fact.rules) rule.strength *= *own / explained;
      fact.by_itself = least * *own / explained;
      return *own;
    } else {
      const std::optional<double> rate = stated_rate(fact.atom);
      fact.by_itself = likeliest > 0 ? std::max(rate.value_or(0) - explained, least) : rate.value_or(least);
    }
    return std::min(explained + fact.by_itself, 1.0);
  }

  AtomSpace& space_;
  RuleIndex index_;
  std::unordered_map<AtomId, Met> met_;
  std::vector<AtomId> queue_;
  std::size_t tallest_ = 0;  ///< the height of the tallest observation
  CausalGraph graph_;
  std::vector<double> rates_;  ///< by place: the probability of each fact before anything was observed
};

}  // namespace

CausalGraph trace_causes(AtomSpace& space, std::span<const AtomId> present, std::span<const AtomId> absent,
                         const RunControl& control) {
  return Tracer(space, present, absent).trace(control);
}

}  // namespace credence::causes
