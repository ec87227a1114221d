// Branch and bound over a rule's goals: each is met by a known atom or counted as missing, and the match that
// misses the fewest wins.
#include "rule_misses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "credence/atomspace/content_order.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/logic/reader.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

namespace miss_budget {
constexpr std::size_t runs = 256;             ///< for one question; each is a search of its own
constexpr std::size_t runs_per_rule = 32;     ///< after its first match, so that later rules get their turn
constexpr std::size_t steps_per_rule = 4096;  ///< bounds the backtracking among atoms that were found already
}  // namespace miss_budget

/// Asks for each pattern once, and counts the runs.
class KnownAtoms {
 public:
  KnownAtoms(const logic::Values& values, const KnownMatches& known) : values_(values), known_(known) {}

  [[nodiscard]] std::size_t runs() const { return runs_; }

  const std::vector<AtomId>& matching(AtomId pattern) {
    const auto [entry, is_new] = found_.try_emplace(pattern);
    if (is_new) entry->second = find(pattern);
    return entry->second;
  }

 private:
  std::vector<AtomId> find(AtomId pattern) {
    if (values_.space().has_evidence(pattern) && !has_free_variables(values_.space(), pattern))
      return {pattern};
    ++runs_;
    try {
      std::vector<AtomId> atoms = known_(pattern);
      sort_by_content(values_.space(), atoms);
      return atoms;
    } catch (const Error&) {
      // A clause may need an argument that only a missing goal would have bound.
      return {};
    }
  }

  const logic::Values& values_;
  const KnownMatches& known_;
  std::unordered_map<AtomId, std::vector<AtomId>> found_;
  std::size_t runs_ = 0;
};

class RuleMatcher {
 public:
  /// `names` are those of the rule's variables, as far as they have any.
  RuleMatcher(const logic::RuleSet& rules, const logic::Rule& rule, std::vector<AtomId> names,
              KnownAtoms& known)
      : rules_(rules),
        values_(rules.values()),
        rule_(rule),
        known_(known),
        names_(std::move(names)),
        registers_(rule.variable_count, AtomId::none) {
    names_.resize(rule.variable_count, AtomId::none);
    for (std::size_t variable = 0; variable < names_.size(); ++variable) {
      if (names_[variable] != AtomId::none) continue;
      names_[variable] =
          values_.space().add_node(Type::Variable, fmt::format("${}", variable + 1), Tier::Derived);
    }
  }

  /// Nothing if the head cannot have these arguments. Those that are not ground are left open.
  std::optional<NearMiss> best_for(std::span<const logic::Term> asked) && {
    bind_head(asked, 0);
    return std::move(best_);
  }

 private:
  using Goal = logic::Goal;
  using Goals = std::vector<const Goal*>;

  /// What is done with a goal next, the most pressing first.
  enum class Turn : std::uint8_t { Test, Check, Join, Branch, Scan, Never };

  void bind_head(std::span<const logic::Term> asked, std::size_t place) {
    if (place == asked.size()) return extend(with_body_of(rule_, {}));
    if (!asked[place].is_constant()) return bind_head(asked, place + 1);
    values_.match(rule_.arguments[place], asked[place].atom(), registers_,
                  [&] { bind_head(asked, place + 1); });
  }

  static Goals with_body_of(const logic::Rule& rule, Goals goals) {
    for (const Goal& goal : rule.body) goals.push_back(&goal);
    return goals;
  }

  [[nodiscard]] bool is_spent() const {
    if (known_.runs() >= miss_budget::runs || steps_ >= miss_budget::steps_per_rule) return true;
    return best_ && (best_->missing.empty() || known_.runs() - first_run_ >= miss_budget::runs_per_rule);
  }

  void extend(Goals goals) {
    if (is_spent() || (best_ && missing_.size() >= best_->missing.size())) return;
    ++steps_;
    const auto next = std::ranges::min_element(goals, {}, [&](const Goal* goal) { return turn_of(*goal); });
    const Turn turn = next == goals.end() ? Turn::Never : turn_of(**next);
    if (turn == Turn::Never) return keep(goals);

    const Goal& goal = **next;
    goals.erase(next);
    if (turn == Turn::Test) return test(goal, goals);
    if (turn != Turn::Branch) return join(goal, goals);
    // The parts of one statement share its variables.
    for (const logic::Rule* alternative : rules_[goal.relation].rules)
      extend(with_body_of(*alternative, goals));
  }

  [[nodiscard]] Turn turn_of(const Goal& goal) const {
    if (goal.kind == Goal::Kind::Builtin)
      return mode_of(goal) != nullptr || is_assignment(goal) ? Turn::Test : Turn::Never;
    if (!goal.is_joined() || rules_[goal.relation].is_library) return Turn::Never;
    if (rules_[goal.relation].signature.form == logic::Signature::Form::Auxiliary) return Turn::Branch;
    const auto ground =
        std::ranges::count_if(goal.arguments, [&](const logic::Term& term) { return is_ground(term); });
    return ground == std::ssize(goal.arguments) ? Turn::Check : ground > 0 ? Turn::Join : Turn::Scan;
  }

  [[nodiscard]] bool is_ground(const logic::Term& term) const {
    bool all_bound = true;
    for_each_variable(term,
                      [&](logic::VariableId variable) { all_bound &= registers_[variable] != AtomId::none; });
    return all_bound;
  }

  [[nodiscard]] const logic::Builtin* mode_of(const Goal& goal) const {
    const auto fits = [&](const logic::Builtin& builtin) {
      return std::ranges::equal(builtin.mode, goal.arguments, [&](char mode, const logic::Term& term) {
        return mode == '-' || is_ground(term);
      });
    };
    const auto found = std::ranges::find_if(goal.builtin, fits);
    return found != goal.builtin.end() ? &*found : nullptr;
  }

  [[nodiscard]] bool is_assignment(const Goal& goal) const {
    return goal.builtin[0].kind == logic::Builtin::Kind::Unify &&
           is_ground(goal.arguments[0]) != is_ground(goal.arguments[1]);
  }

  void test(const Goal& goal, const Goals& rest) {
    if (is_assignment(goal)) {
      const std::size_t value = is_ground(goal.arguments[0]) ? 0 : 1;
      return values_.match(goal.arguments[1 - value], values_.build(goal.arguments[value], registers_),
                           registers_, [&] { extend(rest); });
    }
    const logic::Builtin& builtin = *mode_of(goal);
    const std::vector<AtomId> before = registers_;
    bool holds = false;
    try {
      builtin.run({values_, goal.arguments, registers_, [&] {
                     holds = true;
                     ++steps_;
                     extend(rest);
                     return !is_spent();
                   }});
    } catch (const Error&) {
      // Out of their written order, goals may meet values of a type that they would never see.
      std::ranges::copy(before, registers_.begin());
    }
    // A failed comparison, such as 12 >= 18, is worth naming. Two names that differ are just no match.
    if (!holds && builtin.kind == logic::Builtin::Kind::Computed && !builtin.name.starts_with('$'))
      go_without(goal, rest);
  }

  void join(const Goal& goal, const Goals& rest) {
    const logic::Term term = term_of(rules_[goal.relation].signature, goal.arguments);
    for (const AtomId atom : known_.matching(instance_of(term))) {
      if (is_spent()) break;
      present_.push_back(atom);
      values_.match(term, values_.canonical(atom), registers_, [&] { extend(rest); });
      present_.pop_back();
    }
    go_without(goal, rest);
  }

  void go_without(const Goal& goal, const Goals& rest) {
    missing_.push_back(&goal);
    extend(rest);
    missing_.pop_back();
  }

  [[nodiscard]] AtomId instance_of(const logic::Term& term) const {
    std::vector<AtomId> values = registers_;
    for (std::size_t variable = 0; variable < values.size(); ++variable) {
      if (values[variable] == AtomId::none) values[variable] = names_[variable];
    }
    return values_.build(term, values);
  }

  [[nodiscard]] AtomId instance_of(const Goal& goal) const {
    if (goal.has_relation()) return instance_of(term_of(rules_[goal.relation].signature, goal.arguments));
    return values_.compound(goal.builtin[0].name,
                            values_.space().children(instance_of(logic::Term::list(goal.arguments))));
  }

  void keep(const Goals& untried) {
    NearMiss miss{.statement = rule_.statement, .present = present_};
    for (const Goal* goal : missing_) miss.missing.push_back(instance_of(*goal));
    // Where all else is there, what stands in the way is something that had to be absent.
    for (const Goal* goal : missing_.empty() ? untried : Goals()) {
      if (goal->kind != Goal::Kind::Absent || !rules_[goal->relation].signature.holds_atoms()) continue;
      const std::vector<AtomId>& found = known_.matching(instance_of(*goal));
      if (!found.empty())
        miss.missing.push_back(values_.link(values_.space().add_type("Absent"), {found.data(), 1}));
    }
    if (!best_ || miss.missing.size() < best_->missing.size()) best_ = std::move(miss);
  }

  const logic::RuleSet& rules_;
  const logic::Values& values_;
  const logic::Rule& rule_;
  KnownAtoms& known_;
  std::size_t first_run_ = known_.runs();
  std::size_t steps_ = 0;
  std::vector<AtomId> names_;
  std::vector<AtomId> registers_;
  std::vector<AtomId> present_;
  Goals missing_;
  std::optional<NearMiss> best_;
};

RuleId rule_for(const AtomSpace& space, AtomId statement) {
  if (statement == AtomId::none) return scalar::id_of<scalar::Connectives>();
  return id_of(space.type(statement) == Type::Equivalence ? WorldsRule::Equivalence
                                                          : WorldsRule::Instantiation);
}

}  // namespace

std::vector<NearMiss> misses_of_rules(const logic::RuleSet& rules, AtomId question,
                                      const KnownMatches& known) {
  logic::RuleSet extended(&rules);
  const logic::Question asked = logic::read_question(extended, question);
  const bool is_compound = extended[asked.relation].signature.form == logic::Signature::Form::Auxiliary;
  KnownAtoms atoms(rules.values(), known);
  std::vector<NearMiss> misses;
  for (const logic::Rule* rule : extended[asked.relation].rules) {
    if (atoms.runs() >= miss_budget::runs) break;
    const bool may_conclude = rule->concludes && (rule->is_rate || !rule->prevents);
    if (!may_conclude && !is_compound) continue;
    std::vector<AtomId> names =
        is_compound ? asked.variables : logic::variables_of_rule(rules.values(), rule->statement);
    std::optional<NearMiss> miss =
        RuleMatcher(extended, *rule, std::move(names), atoms).best_for(asked.arguments);
    // A question that lacks only itself needs no note.
    if (!miss || (is_compound && miss->present.empty() && miss->missing == std::vector{question})) continue;
    miss->rule = rule_for(rules.values().space(), miss->statement);
    misses.push_back(*std::move(miss));
  }
  return misses;
}

}  // namespace credence
