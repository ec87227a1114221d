#include "program/declared_rules.hpp"

#include <fmt/core.h>

#include <string_view>

namespace credence {
namespace {

/// Reads the patterns of one declaration, for one family of links.
class DeclarationReader {
 public:
  DeclarationReader(AtomSpace& space, const Rule& rule, const LinkFamily& family)
      : space_(space), rule_(rule), family_(family) {}

  Clause read(RuleId id) {
    Clause clause{.rule = id, .grade = rule_.grade};
    for (const Premise& premise : rule_.premises) {
      Pattern pattern = read_pattern(premise.pattern);
      if (premise.role != Premise::Role::OptionalRate) {
        clause.add_term(std::move(pattern), {.grade = premise.grade});
      } else if (pattern.root()->kind == Cell::Kind::Variable) {
        clause.optional_rates.push_back(pattern.root()->slot());
      } else {
        refuse("an optional rate must be a variable");
      }
    }
    clause.conclusion = read_pattern(rule_.conclusion);
    if (!rule_.consequence.empty()) clause.never_negated = only_variable(slot_of(rule_.consequence));
    clause.variable_count = names_.size();
    if (clause.conclusion.root()->is_loose) refuse("the conclusion holds '...'");
    if (std::popcount(clause.bound_by_terms()) != std::ssize(names_))
      refuse("no premise binds one of its variables");
    return clause;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw Error(Error::Kind::Usage, fmt::format("in the rule '{}', at '{}': {}", rule_.name, whole_, why));
  }

  Pattern read_pattern(std::string_view text) {
    whole_ = rest_ = text;
    Pattern pattern;
    append(pattern, next_token());
    if (!next_token().empty()) refuse("text follows the pattern");
    return pattern;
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

  std::size_t slot_of(std::string_view name) {
    const auto slot = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    if (slot == most_variables) refuse("it has too many variables");
    if (slot == names_.size()) names_.push_back(name);
    return slot;
  }

  Type read_type() {
    const std::string_view name = next_token();
    const std::string_view meant = name == "Link"        ? family_.link
                                   : name == "Symmetric" ? family_.symmetric
                                                         : name;
    if (meant.empty() || meant == "(" || meant == ")") refuse("expected a type");
    return space_.add_type(meant);
  }

  void append(Pattern& pattern, std::string_view token) {
    if (token.starts_with('$')) return pattern.add_variable(slot_of(token));
    if (token != "(") refuse("expected '(' or a variable");
    const Type type = read_type();
    token = next_token();
    if (token.starts_with('"')) {
      pattern.add_constant(space_, space_.add_node(type, token.substr(1, token.size() - 2), Tier::Derived));
      if (next_token() != ")") refuse("expected ')'");
      return;
    }
    const std::size_t link = pattern.begin_link(type, space_.is_unordered(type));
    for (; token != ")" && token != "..."; token = next_token()) append(pattern, token);
    if (token == "..." && (!space_.is_unordered(type) || next_token() != ")"))
      refuse("'...' ends an unordered link");
    pattern.end_link(link, token == "...");
  }

  AtomSpace& space_;
  const Rule& rule_;
  const LinkFamily& family_;
  std::string_view whole_;
  std::string_view rest_;
  std::vector<std::string_view> names_;
};

/// A view of a direct atom takes part in chaining. A view of anything else is only a last resort.
Clause last_resort(Clause clause, const Rule& rule) {
  clause.grade = Grade::Final;
  for (std::size_t term = 0; term < clause.needs.size(); ++term) {
    clause.needs[term].grade = rule.role_of(term) == Premise::Role::Fact ? Grade::Chained : Grade::Counted;
  }
  return clause;
}

}  // namespace

std::vector<Clause> compile_declared_rules(AtomSpace& space, const Rulebook& rules) {
  const std::vector<LinkFamily> no_family(1);
  std::vector<Clause> clauses;
  for (std::size_t place = 0; place < rules.all().size(); ++place) {
    const auto id = static_cast<RuleId>(place);
    const Rule& rule = rules[id];
    if (rules.choice(id) == Rulebook::Choice::Off || rule.scope == Rule::Scope::Special) continue;
    for (const LinkFamily& family : rule.links.empty() ? no_family : rule.links) {
      Clause clause = DeclarationReader(space, rule, family).read(id);
      const bool is_view = rule.voice == Voice::Exact && rule.premises.front().grade == Grade::Direct &&
                           (rule.grade == Grade::View || rule.grade == Grade::Defined);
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
