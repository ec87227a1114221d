#include "program/declared_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "credence/atomspace/atom_space.hpp"

namespace credence {
namespace {

using logic::Term;

/// Reads the patterns of one declaration, for one family of links.
class DeclarationReader {
 public:
  DeclarationReader(AtomSpace& space, const Rule& rule, const LinkFamily& family)
      : space_(space), rule_(rule), family_(family) {}

  Clause read(RuleId id) {
    Clause clause{.rule = id, .grade = rule_.grade};
    for (const Premise& premise : rule_.premises) {
      Condition condition = read_pattern(premise.pattern);
      condition.need.up_to = premise.up_to;
      if (premise.role != Premise::Role::OptionalRate) {
        clause.conditions.push_back(std::move(condition));
      } else if (condition.pattern.is_variable()) {
        clause.optional_rates.push_back(condition.pattern.id);
      } else {
        refuse("an optional rate must be a variable");
      }
    }
    std::ranges::move(std::exchange(inner_links_, {}), std::back_inserter(clause.conditions));
    const Condition conclusion = read_pattern(rule_.conclusion);
    if (conclusion.need.is_open || !inner_links_.empty()) refuse("the conclusion holds '...'");
    clause.conclusion = conclusion.pattern;
    if (!rule_.consequence.empty()) clause.never_negated = variable_of(rule_.consequence);
    clause.named_variables = clause.variable_count = static_cast<std::uint32_t>(names_.size());

    logic::Terms patterns;
    for (Condition& condition : clause.conditions) {
      patterns.push_back(condition.pattern);
      if (condition.need.is_premise())
        condition.atom = condition.pattern.is_variable() ? condition.pattern.id : clause.variable_count++;
    }
    if (logic::variables_of(patterns).size() != names_.size())
      refuse("no premise binds one of its variables");
    return clause;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw Error(Error::Kind::Usage, fmt::format("in the rule '{}', at '{}': {}", rule_.name, whole_, why));
  }

  Condition read_pattern(std::string_view text) {
    whole_ = rest_ = text;
    Condition condition = read_term(next_token());
    if (!next_token().empty()) refuse("text follows the pattern");
    return condition;
  }

  std::string_view next_token() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    std::size_t length = std::max<std::size_t>(1, rest_.find_first_of("() \t\n"));
    if (rest_.starts_with('"')) {
      length = rest_.find('"', 1) + 1;
      if (length == 0) refuse("a name is not closed");
    }
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(token.size());
    return token;
  }

  logic::VariableId variable_of(std::string_view name) {
    const auto variable = static_cast<logic::VariableId>(std::ranges::find(names_, name) - names_.begin());
    if (variable == names_.size()) names_.push_back(name);
    return variable;
  }

  Type read_type() {
    const std::string_view name = next_token();
    const std::string_view meant = name == "Link"        ? family_.link
                                   : name == "Symmetric" ? family_.symmetric
                                                         : name;
    if (meant.empty() || meant == "(" || meant == ")") refuse("expected a type");
    return space_.add_type(meant);
  }

  Condition read_term(std::string_view token) {
    if (token.starts_with('$')) return {Term::variable(variable_of(token))};
    if (token != "(") refuse("expected '(' or a variable");
    const Type type = read_type();
    token = next_token();
    if (token.starts_with('"')) {
      const AtomId node = space_.add_node(type, token.substr(1, token.size() - 2), Tier::Derived);
      if (next_token() != ")") refuse("expected ')'");
      return {Term::constant(node)};
    }
    Term link = Term::link(type, {});
    for (; token != ")" && token != "..."; token = next_token()) link.parts.push_back(read_part(token));
    if (token == "..." && (!space_.is_unordered(type) || next_token() != ")"))
      refuse("'...' ends an unordered link");
    return {std::move(link), {.is_open = token == "..."}};
  }

  /// An inner link with '...' becomes a variable, and a condition of its own gives that its members.
  Term read_part(std::string_view token) {
    Condition part = read_term(token);
    if (!part.need.is_open) return std::move(part.pattern);
    part.need.kind = Need::Kind::Mentioned;
    part.atom = static_cast<logic::VariableId>(names_.size());
    names_.emplace_back();
    return Term::variable(inner_links_.emplace_back(std::move(part)).atom);
  }

  AtomSpace& space_;
  const Rule& rule_;
  const LinkFamily& family_;
  std::string_view whole_;
  std::string_view rest_;
  std::vector<std::string_view> names_;
  std::vector<Condition> inner_links_;
};

/// A view of a direct atom takes part in chaining. A view of anything else is only a last resort.
Clause last_resort(Clause clause, const Rule& rule) {
  clause.grade = Grade::Final;
  for (std::size_t place = 0; Condition & condition : clause.conditions) {
    if (condition.need.is_premise())
      condition.need.up_to = rule.role_of(place++) == Premise::Role::Fact ? Grade::Chained : Grade::Counted;
  }
  return clause;
}

/// Adds the two forms of a clause that works on request: one for questions, one for atoms that exist.
void add_on_request(Clause clause, std::vector<Clause>& clauses) {
  clauses.push_back(clause);
  clauses.back().grade = Grade::Asked;
  const Need::Kind kind = clause.grade == Grade::Final ? Need::Kind::Unasserted : Need::Kind::Mentioned;
  const logic::VariableId atom =
      clause.conclusion.is_variable() ? clause.conclusion.id : clause.variable_count++;
  clause.conditions.push_back({clause.conclusion, {.kind = kind}, atom});
  clauses.push_back(std::move(clause));
}

}  // namespace

bool Clause::allows(const AtomSpace& space, std::span<const AtomId> registers) const {
  const std::span<const AtomId> named = registers.first(named_variables);
  for (auto value = named.begin(); value != named.end(); ++value) {
    if (*value != AtomId::none && std::find(named.begin(), value, *value) != value) return false;
  }
  return !never_negated || named[*never_negated] == AtomId::none ||
         space.type(named[*never_negated]) != Type::Not;
}

std::vector<Clause> compile_declared_rules(AtomSpace& space, const Rulebook& rules) {
  const std::vector<LinkFamily> no_family(1);
  std::vector<Clause> clauses;
  for (std::size_t place = 0; place < rules.all().size(); ++place) {
    const auto id = static_cast<RuleId>(place);
    const Rule& rule = rules[id];
    if (rules.choice(id) == Rulebook::Choice::Off || rule.scope == Rule::Scope::Special) continue;
    for (const LinkFamily& family : rule.links.empty() ? no_family : rule.links) {
      Clause clause = DeclarationReader(space, rule, family).read(id);
      const bool is_view = rule.polarity == Polarity::Exact && rule.premises.front().up_to == Grade::Direct &&
                           is_restatement(rule.grade);
      if (is_view) add_on_request(last_resort(clause, rule), clauses);
      if (rule.scope == Rule::Scope::OnRequest && rules.choice(id) != Rulebook::Choice::ByName) {
        add_on_request(std::move(clause), clauses);
      } else {
        clauses.push_back(std::move(clause));
      }
    }
  }
  return clauses;
}

}  // namespace credence
