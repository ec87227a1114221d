// Matches the clauses of PLN in part, and ranks those misses with the ones of the users' rules.
#include "near_misses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "credence/atomspace/content_order.hpp"
#include "search/goals.hpp"

namespace credence {
namespace {

constexpr std::size_t most_reported = 5;
constexpr std::size_t steps_per_clause = 512;

/// Matches as many terms of one clause as it can, leaving out the others.
class PartialMatcher {
 public:
  PartialMatcher(BackwardSearch& search, const Clause& clause)
      : search_(search),
        space_(search.findings().program().space()),
        clause_(clause),
        matched_(clause.terms.size()),
        is_tried_(clause.terms.size()) {}

  void extend(Bindings& bindings, std::size_t present = 0) {
    if (!clause_.allows(space_, bindings)) return;
    std::optional<std::size_t> next;
    for (std::size_t term = 0; term < matched_.size(); ++term) {
      if (is_tried_[term]) continue;
      if (!next ||
          cost_of(clause_.terms[term], bindings.bound) < cost_of(clause_.terms[*next], bindings.bound))
        next = term;
    }
    if (!next) return keep_if_best(bindings, present);

    is_tried_[*next] = true;
    const Cell* pattern = clause_.terms[*next].pattern.root();
    for (const AtomId atom : known_matches(*next, bindings)) {
      if (steps_++ > steps_per_clause) break;
      matched_[*next] = atom;
      unify(space_, pattern, atom, bindings, [&] {
        extend(bindings, present + 1);
        return steps_ <= steps_per_clause;
      });
    }
    matched_[*next] = AtomId::none;
    if (!best_ || steps_ <= steps_per_clause) extend(bindings, present);
    is_tried_[*next] = false;
  }

  [[nodiscard]] const std::optional<NearMiss>& best() const { return best_; }

 private:
  std::vector<AtomId> known_matches(std::size_t term, const Bindings& bindings) {
    const Cell* pattern = clause_.terms[term].pattern.root();
    if (pattern->kind == Cell::Kind::Variable && !bindings.has(pattern->slot())) return {};
    const TableId table = search_.ask(pattern, bindings, clause_.needs[term].grade);
    search_.saturate();
    std::vector<AtomId> atoms;
    for (const NodeId node : search_.answers(table)) atoms.push_back(search_.findings().graph()[node].atom);
    sort_by_content(space_, atoms);
    return atoms;
  }

  void keep_if_best(Bindings bindings, std::size_t present) {
    if (best_ && present <= most_present_) return;
    most_present_ = present;
    AtomSpace::Inserter inserter(space_, Tier::Derived);
    for (std::size_t slot = 0; slot < clause_.variable_count; ++slot) {
      if (!bindings.has(slot))
        bindings.bind(slot, inserter.add_node(Type::Variable, fmt::format("${}", slot + 1)));
    }
    NearMiss& miss = best_.emplace(NearMiss{clause_.rule});
    const Rule& rule = (*search_.findings().program().rules())[clause_.rule];
    for (std::size_t term = 0; term < matched_.size(); ++term) {
      const bool is_rate = rule.role_of(term) == Premise::Role::Rate;
      if (matched_[term] == AtomId::none) {
        (is_rate ? miss.unknown_rates : miss.missing)
            .push_back(add_instance(inserter, clause_.terms[term].pattern.root(), bindings));
      } else if (!is_rate) {
        miss.present.push_back(matched_[term]);
      }
    }
  }

  BackwardSearch& search_;
  AtomSpace& space_;
  const Clause& clause_;
  std::vector<AtomId> matched_;
  std::vector<bool> is_tried_;
  std::size_t steps_ = 0;
  std::optional<NearMiss> best_;
  std::size_t most_present_ = 0;
};

std::unordered_set<AtomId> parts_of(const AtomSpace& space, std::vector<AtomId> atoms) {
  std::unordered_set<AtomId> parts;
  while (!atoms.empty()) {
    const AtomId atom = atoms.back();
    atoms.pop_back();
    if (parts.insert(atom).second) std::ranges::copy(space.children(atom), std::back_inserter(atoms));
  }
  return parts;
}

}  // namespace

std::vector<NearMiss> find_near_misses(BackwardSearch& search, AtomId question, const KnownMatches& known) {
  const Program& program = search.findings().program();
  AtomSpace& space = program.space();
  Pattern goal;
  make_goal(space, PatternCompiler(space).compile(question).root(), {}, goal);

  std::vector<NearMiss> misses = misses_of_rules(program.user_rules().rules(), question, known);
  for (const Clause& clause : program.all_clauses()) {
    if (!std::ranges::all_of(clause.needs, &Need::is_premise)) continue;
    PartialMatcher matcher(search, clause);
    Bindings bindings;
    const Cell* conclusion = clause.conclusion.root();
    if (conclusion->kind == Cell::Kind::Variable && !goal.root()->is_ground(0)) continue;
    if (conclusion->kind == Cell::Kind::Variable) bindings.bind(conclusion->slot(), question);
    bind_to_goal(space, conclusion, goal.root(), bindings, [&] { matcher.extend(bindings); });
    // Any built-in rule would do if it had all of its premises, so one that has none is not worth naming.
    if (matcher.best() && !matcher.best()->present.empty()) misses.push_back(*matcher.best());
  }

  // Of two that lack as much, the one that knows something of the question's own subjects is closer.
  const std::unordered_set<AtomId> asked = parts_of(space, {question});
  std::stable_partition(misses.begin(), misses.end(), [&](const NearMiss& miss) {
    return std::ranges::any_of(parts_of(space, miss.present), [&](AtomId part) {
      return space.type(part) == Type::Concept && asked.contains(part);
    });
  });
  std::ranges::stable_sort(misses, {}, [](const NearMiss& miss) {
    return std::tuple(miss.missing.size(), miss.statement == AtomId::none, miss.unknown_rates.size());
  });
  std::vector<NearMiss> closest;
  for (const NearMiss& miss : misses) {
    const auto is_same_rule = [&](const NearMiss& other) {
      return other.rule == miss.rule && other.statement == miss.statement;
    };
    if (closest.size() < most_reported && std::ranges::none_of(closest, is_same_rule))
      closest.push_back(miss);
  }
  return closest;
}

}  // namespace credence
