// One condition is at least as strong as another if it θ-subsumes it: with its variables frozen, what strict
// rules make of its goals holds an instance of the other's.
#include "logic/narrower.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "credence/atomspace/hash.hpp"

namespace credence::logic {
namespace {

/// Strict rules may build terms without end, and conditions may match each other in factorially many ways.
constexpr std::size_t most_implied_goals = 1024;
constexpr std::size_t most_matching_steps = std::size_t{1} << 16U;

bool have_same_form(const Goal& first, const Goal& second) {
  return first.kind == second.kind && first.relation == second.relation &&
         first.builtin.data() == second.builtin.data();
}

/// A comparison of a term with a number, as in `Age > 60`.
struct Threshold {
  Term term;
  Number number;
  bool is_lower;
  bool is_strict;

  /// Whether `value` meets it, or with `may_equal`, all values just inside it do.
  [[nodiscard]] bool admits(Number value, bool may_equal) const {
    const auto order = is_lower ? compare(value, number) : compare(number, value);
    return std::is_gt(order) || (std::is_eq(order) && (may_equal || !is_strict));
  }
};

bool is_inequality(const Goal& goal) {
  constexpr std::array<std::string_view, 4> names{"<", "=<", ">", ">="};
  return goal.kind == Goal::Kind::Builtin && std::ranges::count(names, goal.builtin[0].name) > 0;
}

std::optional<Number> number_of(const Values& values, const Term& term) {
  return term.is_constant() ? values.number(term.atom()) : std::nullopt;
}

/// `arguments` stand in for the goal's own.
std::optional<Threshold> threshold_of(const Values& values, const Goal& goal, const Terms& arguments) {
  if (!is_inequality(goal)) return std::nullopt;
  const std::string_view name = goal.builtin[0].name;
  for (const std::size_t side : {1U, 0U}) {
    if (const std::optional<Number> number = number_of(values, arguments[side]))
      return Threshold{arguments[1 - side], *number, name.starts_with('>') == (side == 1), name.size() == 1};
  }
  return std::nullopt;
}

bool is_strict_link(const AtomSpace& space, AtomId link) {
  return space.children(link).size() == 2 && space.evidence(link).strength == 1;
}

/// What lets one goal imply another.
struct Strict {
  std::multimap<RelationId, const Rule*> rules;  ///< by the relation of each condition
  std::multimap<AtomId, AtomId> wider;           ///< by predicate: those that a link of strength 1 leads to
};

/// The goals that hold wherever a rule's condition does, over that rule's own variables.
class Implied {
 public:
  Implied(RuleSet& rules, const Strict& strict, const Rule& rule)
      : rules_(rules), frozen_(rule.variable_count), goals_(rule.body) {
    for (VariableId variable = 0; variable < rule.variable_count; ++variable)
      frozen_.make_ground(Term::variable(variable));
    for (std::size_t next = 0; next < goals_.size() && goals_.size() < most_implied_goals; ++next) {
      if (goals_[next].kind != Goal::Kind::Holds) continue;
      follow_strict_links(strict, Goal(goals_[next]));
      for (auto [entry, end] = strict.rules.equal_range(goals_[next].relation); entry != end; ++entry)
        apply(*entry->second);
    }
  }

  [[nodiscard]] const std::vector<Goal>& goals() const { return goals_; }

  /// The values of `other`'s instance variables under which it concludes `head` from these goals.
  [[nodiscard]] std::optional<Terms> instance_of(const Rule& other, const Terms& head) {
    std::optional<Terms> instance;
    each_match(other, &head, [&](const Substitution& match, VariableId offset) {
      if (!instance) instance = match.resolve(renamed(Term::list(other.instance), offset)).parts;
    });
    return instance;
  }

 private:
  using Found = std::function<void(const Substitution&, VariableId offset)>;

  static bool matches(Substitution& match, const Terms& pattern, VariableId offset, const Terms& terms) {
    std::vector<Equation> equations;
    return std::ranges::equal(pattern, terms, [&](const Term& part, const Term& term) {
      return match.unify(renamed(part, offset), term, equations) && equations.empty();
    });
  }

  void each_match(const Rule& rule, const Terms* head, const Found& found) {
    Substitution match = frozen_;
    const VariableId offset = match.add_variables(rule.variable_count);
    steps_ = 0;
    if (head == nullptr || matches(match, rule.arguments, offset, *head))
      extend(rule.body, match, offset, found);
  }

  void extend(std::span<const Goal> rest, const Substitution& match, VariableId offset, const Found& found) {
    if (rest.empty()) return found(match, offset);
    if (is_implied_threshold(rest[0], match, offset)) return extend(rest.subspan(1), match, offset, found);
    for (const Goal& goal : goals_) {
      if (!have_same_form(goal, rest[0]) || ++steps_ > most_matching_steps) continue;
      Substitution longer = match;
      if (matches(longer, rest[0].arguments, offset, goal.arguments))
        extend(rest.subspan(1), longer, offset, found);
    }
  }

  /// `Age > 40` holds where `Age > 60` does, and where the age is written out as 70.
  [[nodiscard]] bool is_implied_threshold(const Goal& goal, const Substitution& match,
                                          VariableId offset) const {
    if (!is_inequality(goal)) return false;
    const Values& values = rules_.values();
    const std::optional<Threshold> wanted =
        threshold_of(values, goal, match.resolve(renamed(Term::list(goal.arguments), offset)).parts);
    if (!wanted) return false;
    if (const std::optional<Number> value = number_of(values, wanted->term))
      return wanted->admits(*value, false);
    return std::ranges::any_of(goals_, [&](const Goal& other) {
      const std::optional<Threshold> known = threshold_of(values, other, other.arguments);
      return known && known->term == wanted->term && known->is_lower == wanted->is_lower &&
             wanted->admits(known->number, known->is_strict);
    });
  }

  void add(Goal goal) {
    const auto is_same = [&](const Goal& known) {
      return have_same_form(known, goal) && known.arguments == goal.arguments;
    };
    if (frozen_is_closed(goal) && std::ranges::none_of(goals_, is_same)) goals_.push_back(std::move(goal));
  }

  [[nodiscard]] bool frozen_is_closed(const Goal& goal) const {
    return std::ranges::all_of(variables_of(goal.arguments),
                               [&](const Term& variable) { return variable.id < frozen_.size(); });
  }

  void apply(const Rule& strict) {
    std::vector<Goal> heads;
    each_match(strict, nullptr, [&](const Substitution& match, VariableId offset) {
      heads.push_back({.relation = strict.relation,
                       .arguments = match.resolve(renamed(Term::list(strict.arguments), offset)).parts});
    });
    for (Goal& head : heads) add(std::move(head));
  }

  /// A link of strength 1 from a class or a predicate is a strict rule too.
  void follow_strict_links(const Strict& strict, const Goal& goal) {
    Signature signature = rules_[goal.relation].signature;
    if (signature.form == Signature::Form::Predicate) {
      for (auto [entry, end] = strict.wider.equal_range(signature.head); entry != end; ++entry) {
        signature.head = entry->second;
        add({.relation = rules_.relation(signature), .arguments = goal.arguments});
      }
    }
    const bool is_class = (signature.type == Type::Member || signature.type == Type::Inheritance) &&
                          signature.arity == 2 && goal.arguments[1].is_constant();
    if (!is_class) return;
    const AtomSpace& space = rules_.values().space();
    for (const AtomId link : space.incoming(goal.arguments[1].atom(), Side::First, Tier::Stated)) {
      if ((space.type(link) == Type::Inheritance || space.type(link) == Type::Subset) &&
          is_strict_link(space, link))
        add({.relation = goal.relation,
             .arguments = {goal.arguments[0], Term::constant(space.children(link)[1])}});
    }
  }

  RuleSet& rules_;
  Substitution frozen_;
  std::vector<Goal> goals_;
  std::size_t steps_ = 0;
};

/// A goal's relation, alone or with one of its constants. Two rules are compared only where one has the
/// other's rarest key, so that thousands of rules take linear time.
using GoalKey = std::pair<RelationId, Term>;

std::vector<GoalKey> keys_of(const Goal& goal) {
  if (is_inequality(goal)) return {};
  std::vector<GoalKey> keys{{goal.relation, {}}};
  for (const Term& argument : goal.arguments) {
    if (argument.is_constant()) keys.emplace_back(goal.relation, argument);
  }
  return keys;
}

/// The rules that may help to meet a rule's condition.
std::set<const Rule*> rules_behind(const RuleSet& rules, const Rule& rule) {
  const auto may_match = [](const Term& first, const Term& second) {
    return !first.is_constant() || !second.is_constant() || first == second;
  };
  std::set<const Rule*> behind;
  for (std::vector waiting{&rule}; !waiting.empty();) {
    const Rule* next = waiting.back();
    waiting.pop_back();
    for (const Goal& goal : next->body) {
      if (!goal.has_relation()) continue;
      for (const Rule* other : rules[goal.relation].rules) {
        if (std::ranges::equal(goal.arguments, other->arguments, may_match) && behind.insert(other).second)
          waiting.push_back(other);
      }
    }
  }
  return behind;
}

struct Override {
  Rule* wide;
  const Rule* narrow;
  Terms instance;  ///< of the wide rule, over the narrow one's variables
};

void find_overrides(RuleSet& rules, const Strict& strict, const std::vector<Rule*>& rivals,
                    std::vector<Override>& overrides) {
  std::map<GoalKey, std::size_t> frequency;
  const auto for_each_key = [](const std::vector<Goal>& goals, const auto& visit) {
    for (const Goal& goal : goals) std::ranges::for_each(keys_of(goal), visit);
  };
  for (const Rule* rule : rivals) for_each_key(rule->body, [&](const GoalKey& key) { ++frequency[key]; });

  std::multimap<std::optional<GoalKey>, std::size_t> by_rarest;
  std::deque<Implied> implied;
  for (std::size_t place = 0; place < rivals.size(); ++place) {
    implied.emplace_back(rules, strict, *rivals[place]);
    std::optional<GoalKey> rarest;
    for_each_key(rivals[place]->body, [&](const GoalKey& key) {
      if (!rarest || frequency[key] < frequency[*rarest]) rarest = key;
    });
    if (!rivals[place]->is_strict()) by_rarest.emplace(rarest, place);
  }

  for (std::size_t narrow = 0; narrow < rivals.size(); ++narrow) {
    std::set<std::size_t> candidates;
    const auto consider = [&](const std::optional<GoalKey>& key) {
      for (auto [entry, end] = by_rarest.equal_range(key); entry != end; ++entry)
        candidates.insert(entry->second);
    };
    consider(std::nullopt);
    for_each_key(implied[narrow].goals(), consider);
    std::optional<std::set<const Rule*>> behind;
    for (const std::size_t wide : candidates) {
      if (rivals[wide]->statement == rivals[narrow]->statement) continue;
      std::optional<Terms> instance = implied[narrow].instance_of(*rivals[wide], rivals[narrow]->arguments);
      if (!instance || implied[wide].instance_of(*rivals[narrow], rivals[wide]->arguments)) continue;
      // A rule cannot give way to one that it may itself have set off.
      if (!behind) behind = rules_behind(rules, *rivals[narrow]);
      if (!behind->contains(rivals[wide]))
        overrides.push_back({rivals[wide], rivals[narrow], *std::move(instance)});
    }
  }
}

}  // namespace

void let_narrower_rules_decide(RuleSet& rules) {
  const AtomSpace& space = rules.values().space();
  Strict strict;
  // A predicate's incoming links are mostly its facts, which are many.
  for (const AtomId link : space.atoms_of_type(Type::Implication)) {
    if (is_strict_link(space, link)) strict.wider.emplace(space.children(link)[0], space.children(link)[1]);
  }
  std::map<RelationId, std::vector<Rule*>> rivals;
  for (Rule& rule : rules.own_rules()) {
    if (rule.is_rate) rivals[rule.relation].push_back(&rule);
    if (!rule.is_strict() || rule.prevents) continue;
    for (const Goal& goal : rule.body) {
      if (goal.kind == Goal::Kind::Holds) strict.rules.emplace(goal.relation, &rule);
    }
  }

  std::vector<Override> overrides;
  for (const auto& [relation, some] : rivals) {
    if (some.size() > 1) find_overrides(rules, strict, some, overrides);
  }

  // All are copied before any rule gains a condition, since a rule overrides even where it gives way itself.
  std::map<Rule*, RelationId> overridden;
  for (const auto& [wide, narrow, instance] : overrides) {
    if (!overridden.contains(wide)) overridden[wide] = rules.add_auxiliary(instance.size());
    rules.add({.relation = overridden[wide],
               .arguments = instance,
               .body = narrow->body,
               .variable_count = narrow->variable_count,
               .statement = narrow->statement,
               .strength = {confidence_of(narrow->strength.count, space.k()), certain},
               .key = mix_hash(narrow->key, 0),
               .shares_coins = true,
               .instance = narrow->instance});
  }
  for (const auto& [wide, relation] : overridden)
    wide->body.push_back({.kind = Goal::Kind::Absent, .relation = relation, .arguments = wide->instance});
}

}  // namespace credence::logic
