#include "explain/audit.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "credence/rules/appraisal.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

class Auditor {
 public:
  Auditor(const AtomSpace& space, const DerivationGraph& graph)
      : space_(space), graph_(graph), sure_count_(sure_count(space.k())) {}

  Audit run(Audit others) && {
    audit_ = std::move(others);
    for (std::size_t id = 1; id < graph_.node_limit(); ++id) {
      const Node& node = graph_[static_cast<NodeId>(id)];
      if (space_.has_evidence(node.atom)) {
        check_statements(node);
        check_estimate(node);
      }
      check_sure_derivations(node);
    }
    const auto hash = [&](AtomId atom) { return space_.hash(atom); };
    std::ranges::sort(audit_.surprises, {}, [&](const Surprise& surprise) {
      return std::tuple(surprise.probability,
                        -std::abs(surprise.evidence.strength - surprise.estimate.strength),
                        hash(surprise.atom));
    });
    std::unordered_set<AtomId> listed;
    std::erase_if(audit_.surprises,
                  [&](const Surprise& surprise) { return !listed.insert(surprise.atom).second; });
    std::ranges::stable_sort(audit_.conflicts, {},
                             [&](const Conflict& conflict) { return hash(conflict.atom); });
    // Each statement of a contradiction is contradicted by the others, which is still one conflict.
    std::set<std::set<AtomId>> seen;
    std::erase_if(audit_.conflicts, [&](const Conflict& conflict) {
      return !seen.emplace(conflict.statements.begin(), conflict.statements.end()).second;
    });
    return std::move(audit_);
  }

 private:
  void check_statements(const Node& node) {
    if (const std::optional<Interval> range = broken_bounds(space_, node.atom)) {
      std::vector<AtomId> statements = bounding_parts(space_, node.atom);
      statements.insert(statements.begin(), node.atom);
      audit_.conflicts.push_back({node.atom, std::move(statements), *range});
    }
    std::vector<Statement> statements = space_.statements(node.atom);
    // Causes add up, so they cannot disagree.
    if (statements.size() < 2 ||
        std::ranges::any_of(statements, [](const Statement& one) { return one.cause != 0; }))
      return;
    check_agreement(node.atom, statements);
    std::erase_if(statements,
                  [&](const Statement& statement) { return statement.value.count < sure_count_; });
    if (statements.empty()) return;
    const auto [low, high] = std::ranges::minmax(
        statements, {}, [](const Statement& statement) { return statement.value.strength; });
    if (contradict(low.value, high.value, space_.k()))
      audit_.conflicts.push_back({node.atom, {node.atom}, credible_interval(low.value)});
  }

  /// Each statement beside all the others on its atom.
  void check_agreement(AtomId atom, std::span<const Statement> statements) {
    const TruthValue all = space_.evidence(atom);
    if (all.count == certain) return;
    for (const Statement& statement : statements) {
      const auto [strength, count] = statement.value;
      const double rest = all.count - count;
      if (rest <= 0) continue;
      const TruthValue others{std::clamp((all.strength * all.count - strength * count) / rest, 0.0, 1.0),
                              rest};
      audit_.surprises.push_back({atom, statement.value, others, chance_of_gap(statement.value, others)});
    }
  }

  void check_estimate(const Node& node) {
    std::optional<Surprise> worst;
    const auto compare = [&](TruthValue evidence, TruthValue estimate, bool may_be_exception) {
      const double chance = chance_of_gap(evidence, estimate);
      if (!worst || chance < worst->probability)
        worst = {node.atom, evidence, estimate, chance, may_be_exception && chance < exception_chance};
    };
    const std::span<const Derivation> derivations = graph_.derivations(node);
    // An estimate that lies far from the evidence has lost count by that, which must not hide the gap.
    TruthValue estimate{node.estimate, node.estimate_count};
    const bool falls_short =
        node.monotonicity != Monotonicity::None &&
        (node.monotonicity == Monotonicity::Up) == (node.estimate < node.evidence.strength);
    for (const Derivation& derivation : falls_short ? std::span<const Derivation>() : graph_.merged(node))
      estimate.count = std::max<double>(estimate.count, derivation.weight * derivation.count);
    if (estimate.known()) compare(node.evidence, estimate, true);
    for (const Derivation& derivation : derivations) {
      const bool is_exact = graph_.rules()[derivation.rule].polarity == Polarity::Exact;
      if (!is_exact || (derivation.status != Status::Pooled && derivation.status != Status::Overruled))
        continue;
      compare(space_.evidence(node.atom), value_of(node, derivation), true);
    }
    if (const std::optional<TruthValue> bound = nearest_bound(space_, node.atom)) {
      compare(space_.evidence(node.atom), *bound, false);
    }
    if (worst) audit_.surprises.push_back(*worst);
  }

  void check_sure_derivations(const Node& node) {
    const Derivation* first = nullptr;
    for (const Derivation& derivation : graph_.derivations(node)) {
      // An exception that is not far out is still revised, or is idle beside certain evidence.
      const bool is_whole =
          node.merged_count <= 1 && node.monotonicity == Monotonicity::None && space_.has_evidence(node.atom);
      const bool meets_evidence =
          derivation.status == Status::Overruled || derivation.status == Status::Pooled ||
          (is_whole && (derivation.status == Status::Merged || derivation.status == Status::Idle));
      if (derivation.count < sure_count_ || (derivation.status != Status::Merged && !meets_evidence))
        continue;
      const TruthValue value = value_of(node, derivation);
      if (meets_evidence && contradict(space_.evidence(node.atom), value, space_.k())) {
        return add_conflict(node, {&derivation});
      }
      if (derivation.status == Status::Pooled) continue;
      // Reasons that merely differ in strength can both be true.
      if (first != nullptr && std::abs(value_of(node, *first).strength - value.strength) > 0.5) {
        return add_conflict(node, {first, &derivation});
      }
      if (first == nullptr) first = &derivation;
    }
  }

  [[nodiscard]] TruthValue value_of(const Node& node, const Derivation& derivation) const {
    return {argument_of(graph_, derivation, frame_of(node)).value(), derivation.count};
  }

  void add_conflict(const Node& node, std::initializer_list<const Derivation*> derivations) {
    const scalar::Argument<double> argument = argument_of(graph_, **derivations.begin(), frame_of(node));
    const bool is_exact = graph_.rules()[(*derivations.begin())->rule].polarity == Polarity::Exact;
    const double least = is_exact ? argument.value() : argument.cover * argument.given;
    Conflict conflict{node.atom, {node.atom}, {least, is_exact ? least : least + 1 - argument.cover}};

    std::vector<NodeId> stack;
    std::unordered_set<NodeId> seen;
    const auto push = [&](NodeId premise) {
      if (seen.insert(premise).second) stack.push_back(premise);
    };
    for (const Derivation* derivation : derivations) for_each_premise(*derivation, push);
    while (!stack.empty()) {
      const Node& premise = graph_[stack.back()];
      stack.pop_back();
      if (space_.has_evidence(premise.atom) && premise.atom != node.atom)
        conflict.statements.push_back(premise.atom);
      if (premise.evidence.count >= sure_count_) continue;
      for (const Derivation& below : graph_.merged(premise)) for_each_premise(below, push);
    }
    audit_.conflicts.push_back(std::move(conflict));
  }

  const AtomSpace& space_;
  const DerivationGraph& graph_;
  double sure_count_;
  Audit audit_;
};

}  // namespace

Audit audit(const AtomSpace& space, const DerivationGraph& graph, Audit others) {
  return Auditor(space, graph).run(std::move(others));
}

}  // namespace credence
