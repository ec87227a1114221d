// Matches the clauses of PLN in part, and ranks those misses with the ones of the users' rules.
#include "explain/near_misses.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "credence/atomspace/content_order.hpp"
#include "credence/rules/logic/partial_match.hpp"
#include "search/questions.hpp"

namespace credence {
namespace {

constexpr std::size_t most_reported = 5;
constexpr std::size_t steps_per_clause = 512;

/// Meets as many conditions of one clause as it can, leaving out the others.
class ClauseMiss final : public logic::PartialMatcher {
 public:
  /// `rule` is the clause, with a goal for each condition and then those that keep its variables apart.
  ClauseMiss(Search& search, const Clause& clause, const logic::RuleSet& rules, const logic::Rule& rule)
      : PartialMatcher(rules, rule, {}), search_(search), clause_(clause) {}

  [[nodiscard]] const std::optional<NearMiss>& best() const { return best_; }

 private:
  std::vector<AtomId> candidates(const logic::Goal& goal, AtomId pattern) override {
    const AtomSpace& space = rules().values().space();
    if (space.type(pattern) == Type::Variable) return {};
    const PlnQuestion question(search_, pattern, clause_.conditions[&goal - rule().body.data()].need.up_to);
    search_.saturate();
    std::vector<AtomId> atoms;
    for (const Match& match : question.matches()) atoms.push_back(match.atom);
    sort_by_content(space, atoms);
    return atoms;
  }

  [[nodiscard]] bool may_go_without(const logic::Goal& /*goal*/, bool /*was_met*/) const override {
    return true;
  }

  [[nodiscard]] bool gives_up() const override {
    return best_ && (steps() > steps_per_clause || missing().size() >= fewest_missing_);
  }

  void visit(const Goals& /*untried*/) override {
    if (clause_.never_negated && rules().values().space().type(
                                     instance_of(logic::Term::variable(*clause_.never_negated))) == Type::Not)
      return;
    fewest_missing_ = missing().size();
    NearMiss& miss = best_.emplace(NearMiss{clause_.rule});
    const Rule& declared = (*search_.state().program().rules())[clause_.rule];
    for (std::size_t place = 0; place < clause_.conditions.size(); ++place) {
      const bool is_rate = declared.role_of(place) == Premise::Role::Rate;
      const auto found = std::ranges::find(met(), &rule().body[place], &Met::goal);
      if (found == met().end()) {
        (is_rate ? miss.unknown_rates : miss.missing).push_back(instance_of(rule().body[place]));
      } else if (!is_rate) {
        miss.present.push_back(found->atom);
      }
    }
  }

  Search& search_;
  const Clause& clause_;
  std::optional<NearMiss> best_;
  std::size_t fewest_missing_ = 0;
};

logic::Rule as_rule(logic::RuleSet& rules, const Clause& clause) {
  logic::Rule rule{.variable_count = clause.named_variables};
  for (const Condition& condition : clause.conditions) {
    auto [signature, arguments] = tuple_of(rules.values(), condition.pattern);
    rule.body.push_back({.relation = rules.add_relation(signature), .arguments = std::move(arguments)});
  }
  for (logic::VariableId first = 0; first < clause.named_variables; ++first) {
    for (logic::VariableId second = 0; second < first; ++second) {
      rule.body.push_back({.kind = logic::Goal::Kind::Builtin,
                           .arguments = {logic::Term::variable(first), logic::Term::variable(second)},
                           .builtin = logic::find_builtin("\\=", 2)});
    }
  }
  return rule;
}

std::optional<NearMiss> miss_of(Search& search, const Clause& clause, const logic::Term& question) {
  const logic::Values& values = search.state().program().user_rules().values();
  const bool is_bare = clause.conclusion.kind != logic::Term::Kind::Link;
  const auto is_plain = [](const Condition& one) { return one.need.is_premise() && !one.need.is_open; };
  if (!std::ranges::all_of(clause.conditions, is_plain) || (is_bare && !question.is_constant())) return {};
  const auto [shape, slots] = shape_goal(values.space(), is_bare ? question : values.opened(question), {});
  std::optional<NearMiss> best;
  for (logic::Terms& head : align(values.space(), clause.conclusion, shape)) {
    logic::RuleSet rules(values);
    logic::Rule rule = as_rule(rules, clause);
    logic::Terms given = slots;
    for (std::size_t slot = 0; slot < head.size(); ++slot) {
      if (head[slot] == logic::Term::constant(AtomId::none)) given[slot] = head[slot];
    }
    rule.arguments = std::move(head);
    ClauseMiss matcher(search, clause, rules, rule);
    matcher.match(given);
    const auto lacks = [](const NearMiss& miss) { return miss.missing.size() + miss.unknown_rates.size(); };
    if (matcher.best() && (!best || lacks(*matcher.best()) < lacks(*best))) best = matcher.best();
  }
  return best;
}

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

std::vector<NearMiss> find_near_misses(Search& search, AtomId question, const KnownMatches& known) {
  const Program& program = search.state().program();
  const AtomSpace& space = program.space();
  const logic::Term term = read_pattern(program.user_rules().values(), question).term;
  std::vector<NearMiss> misses = misses_of_rules(program.user_rules().rules(), question, known);
  for (const Clause& clause : program.all_clauses()) {
    std::optional<NearMiss> miss = miss_of(search, clause, term);
    // Any built-in rule would do if it had all of its premises, so one that has none is not worth naming.
    if (miss && !miss->present.empty()) misses.push_back(*std::move(miss));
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
