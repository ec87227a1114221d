#include "credence/rules/rulebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/rules/formulas.hpp"

namespace credence {
namespace {

constexpr std::string_view denial_suffix = "-against";

/// A rule and its denial are one rule to the user.
bool is_named(const Rule& rule, const std::string& name) {
  return rule.name == name || rule.name == name + std::string(denial_suffix);
}

/// In the order of `WorldsRule`.
std::vector<Rule> rules_of_the_worlds() {
  const auto declare = [](const char* name, const char* set, const char* premises, const char* conclusion,
                          const char* formula, const char* assumption) {
    return Rule{.name = name,
                .set = set,
                .premises = {{premises}},
                .conclusion = conclusion,
                .scope = Rule::Scope::Special,
                .formula_text = formula,
                .assumption = assumption};
  };
  return {declare("instantiation", "application", "a user's rule and its conditions", "its consequence",
                  "its probability over all worlds",
                  "each fact and each instance of a rule is a coin of its own"),
          declare("equivalence-instantiation", "application", "an equivalence of facts and one side",
                  "the other side", "instantiation with sAB = 2m / (1 + m)",
                  "both sides have the same base rate"),
          declare("quantifier", "quantifiers", "its known instances", "a ForAll or an Exists",
                  "the And or the Or of the instances, over all worlds",
                  "the known instances are all there are")};
}

}  // namespace

RuleId id_of(WorldsRule rule) {
  return static_cast<RuleId>(std::tuple_size_v<scalar::BuiltInRules> + index_of(rule));
}

Rule denial_of(Rule rule) {
  rule.name += denial_suffix;
  rule.polarity = Polarity::Against;
  rule.monotonicity = Monotonicity::Down;
  rule.formula_text = "the same, with 1 − sAB for sAB";
  for (Premise& premise : rule.premises) {
    const std::size_t place =
        rule.consequence.empty() ? std::string::npos : premise.pattern.find(rule.consequence);
    if (place != std::string::npos) {
      premise.pattern.replace(place, rule.consequence.size(), "(Not " + rule.consequence + ")");
    }
  }
  rule.consequence.clear();
  return rule;
}

Rulebook::Rulebook()
    : rules_(std::apply([](auto... rule) { return std::vector<Rule>{rule.declare()...}; },
                        scalar::BuiltInRules())) {
  std::ranges::move(rules_of_the_worlds(), std::back_inserter(rules_));
  choices_.assign(rules_.size(), Choice::On);
}

RuleId Rulebook::add(Rule rule) {
  const auto refuse = [&](std::string_view why) {
    throw Error(Error::Kind::Usage, fmt::format("cannot add the rule '{}': {}", rule.name, why));
  };
  const auto is_optional = [](const Premise& premise) { return premise.role == Premise::Role::OptionalRate; };
  if (rule.name.empty()) refuse("it has no name");
  if (std::ranges::any_of(rules_, [&](const Rule& other) { return other.name == rule.name; })) {
    refuse("the name is taken");
  }
  if (!rule.formula) refuse("it has no formula");
  if (rule.scope == Rule::Scope::Special) refuse("only built-in rules have the special scope");
  if (rule.premises.empty() || is_optional(rule.premises.front())) refuse("it has no premise");
  if (!std::ranges::is_sorted(rule.premises, {}, is_optional)) refuse("optional rates must come last");
  if (rule.grade == Grade::Asserted) refuse("a conclusion cannot have the grade Asserted");
  if (rules_.size() > std::numeric_limits<std::uint16_t>::max()) refuse("there are 65,536 rules already");
  rules_.push_back(std::move(rule));
  choices_.push_back(Choice::On);
  return static_cast<RuleId>(rules_.size() - 1);
}

void Rulebook::choose(std::span<const std::string> names) {
  const bool all = names.empty() || std::ranges::find(names, "default") != names.end();
  std::vector<Choice> choices(rules_.size(), all ? Choice::On : Choice::Off);
  std::vector<std::string> known{"default"};
  for (const Rule& rule : rules_) known.insert(known.end(), {rule.name, rule.set});
  for (const std::string& name : names) {
    if (name.empty() || std::ranges::find(known, name) == known.end()) {
      throw Error(Error::Kind::Usage,
                  fmt::format("no rule or set is named '{}'{}", name, did_you_mean(name, known)));
    }
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      if (is_named(rules_[rule], name) || rules_[rule].set == name) choices[rule] = Choice::ByName;
    }
  }
  choices_ = std::move(choices);
}

}  // namespace credence
