// Matches consequences against the observation, and binds what is left of the conditions to stated facts.
#include "causes/accounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "credence/atomspace/match.hpp"
#include "credence/atomspace/variables.hpp"

namespace credence::causes {
namespace {

std::vector<AtomId> members_of(const AtomSpace& space, AtomId atom, Type connective) {
  if (space.type(atom) != connective) return {atom};
  std::vector<AtomId> members;
  for (const AtomId child : space.children(atom)) {
    std::ranges::copy(members_of(space, child, connective), std::back_inserter(members));
  }
  return members;
}

struct OpenRule {
  std::vector<AtomId> declarations;  ///< outermost first
  std::vector<AtomId> parts;         ///< the condition and the consequence; empty if it is no implication
};

OpenRule open_rule(const AtomSpace& space, AtomId rule) {
  OpenRule open{.parts = {rule}};
  Type type = Type::ForAll;
  while (type == Type::ForAll && open.parts.size() == 1) {
    const AtomId formula = open.parts[0];
    const std::optional<Binder> binder = as_binder(space, formula);
    type = space.type(formula);
    open.declarations.push_back(binder ? binder->declaration : AtomId::none);
    open.parts =
        binder ? binder->body : std::vector(space.children(formula).begin(), space.children(formula).end());
  }
  const bool implies =
      (type == Type::Implication || type == Type::ImplicationScope) && open.parts.size() == 2;
  return implies ? open : OpenRule{};
}

class AccountFinder {
 public:
  AccountFinder(AtomSpace& space, AtomId observation)
      : space_(space), inserter_(space, Tier::Derived), observation_(observation) {}

  std::vector<Account> find(const std::set<AtomId>& rules) {
    for (const AtomId rule : rules) read_rule(rule);
    if (const AtomId property = property_of(space_, observation_); property != AtomId::none) {
      for (const AtomId link : space_.incoming(property, Side::Later, Tier::Stated)) {
        if (space_.has_evidence(link)) read_link(link, property);
      }
    }
    return std::move(found_);
  }

 private:
  /// From "ill implies feverish" and feverish(ann), ill(ann); and the same for classes.
  void read_link(AtomId link, AtomId property) {
    const Type type = space_.type(link);
    const bool of_predicates = space_.type(observation_) == Type::Evaluation;
    const std::span<const AtomId> ends = space_.children(link);
    const bool fits =
        of_predicates ? type == Type::Implication : type == Type::Inheritance || type == Type::Subset;
    if (!fits || ends.size() != 2 || ends[1] != property || link == observation_ ||
        space_.has_variables(link))
      return;
    for (const AtomId alternative : members_of(space_, ends[0], Type::Or)) {
      Account& account = found_.emplace_back(Account{{}, space_.evidence(link)});
      for (const AtomId cause : members_of(space_, alternative, Type::And)) {
        std::vector<AtomId> parts(space_.children(observation_).begin(), space_.children(observation_).end());
        parts[of_predicates ? 0 : 1] = cause;
        account.conditions.push_back(inserter_.add_link(space_.type(observation_), parts));
      }
    }
  }

  void read_rule(AtomId rule) {
    PatternCompiler compiler(space_);
    const OpenRule open = open_rule(space_, rule);
    const std::vector<AtomId>& parts = open.parts;
    for (const AtomId declaration : open.declarations) compiler.enter(declaration);
    for (const AtomId consequence : members_of(space_, parts[1], Type::And)) {
      const Pattern pattern = compiler.compile(consequence);
      unify(space_, pattern.root(), observation_, bindings_, [&] {
        for (const AtomId alternative : members_of(space_, parts[0], Type::Or)) {
          std::vector<Pattern> conditions;
          for (const AtomId each : members_of(space_, alternative, Type::And))
            conditions.push_back(compiler.compile(each));
          bind({conditions, compiler.variables(), space_.evidence(rule)}, 0);
        }
        return true;
      });
    }
  }

  struct Instance {
    std::span<const Pattern> conditions;
    std::span<const PatternVariable> variables;
    TruthValue rule;
  };

  /// An open condition that matches stated facts takes each in turn; one that matches none is assumed.
  void bind(const Instance& instance, std::size_t next) {
    constexpr std::size_t most_matches = 1'000'000;
    if (++matches_ > most_matches) {
      throw Error(Error::Kind::Limit,
                  fmt::format("the rules fit the observation in more than {} ways", most_matches));
    }
    if (next == instance.conditions.size()) return add_account(instance);
    const Cell* condition = instance.conditions[next].root();
    bool matched = false;
    if (condition->kind == Cell::Kind::Link && !condition->is_ground(bindings_.bound)) {
      AccessPath(space_, condition, bindings_, Tier::Stated).each(true, [&](AtomId fact) {
        return !space_.has_evidence(fact) || space_.has_variables(fact) ||
               unify(space_, condition, fact, bindings_, [&] {
                 matched = true;
                 bind(instance, next + 1);
                 return true;
               });
      });
    }
    if (!matched) bind(instance, next + 1);
  }

  void add_account(const Instance& instance) {
    Bindings complete = bindings_;
    for (std::size_t slot = 0; slot < instance.variables.size(); ++slot) {
      const auto& [variable, types] = instance.variables[slot];
      if (!complete.has(slot)) {
        complete.bind(slot, variable);
      } else if (!types.empty() && std::ranges::count(types, space_.type(complete.values[slot])) == 0) {
        return;
      }
    }
    Account& account = found_.emplace_back(Account{{}, instance.rule});
    for (const Pattern& condition : instance.conditions)
      account.conditions.push_back(add_instance(inserter_, condition.root(), complete));
  }

  const AtomSpace& space_;
  AtomSpace::Inserter inserter_;
  AtomId observation_;
  Bindings bindings_;
  std::size_t matches_ = 0;
  std::vector<Account> found_;
};

}  // namespace

RuleIndex::RuleIndex(AtomSpace& space) : space_(space) {
  for (const Type type : {Type::Implication, Type::ImplicationScope, Type::ForAll}) {
    for (const AtomId rule : space.atoms_of_type(type)) {
      const std::vector<AtomId> parts = open_rule(space, rule).parts;
      if (parts.empty() || !space.has_evidence(rule)) continue;
      for (AtomId key : members_of(space, parts[1], Type::And)) {
        if (space.has_variables(key)) key = property_of(space, key);
        rules_[key == AtomId::none || space.has_variables(key) ? AtomId::none : key].push_back(rule);
      }
    }
  }
}

std::vector<Account> RuleIndex::accounts_for(AtomId fact) const {
  std::set<AtomId> rules;
  for (const AtomId key : {fact, property_of(space_, fact), AtomId::none}) {
    if (const auto found = rules_.find(key); found != rules_.end())
      rules.insert(found->second.begin(), found->second.end());
  }
  return AccountFinder(space_, fact).find(rules);
}

AtomId property_of(const AtomSpace& space, AtomId fact) {
  const std::span<const AtomId> parts = space.children(fact);
  const Type type = space.type(fact);
  if (parts.size() != 2) return AtomId::none;
  if (type == Type::Evaluation) return parts[0];
  return type == Type::Member || type == Type::Inheritance ? parts[1] : AtomId::none;
}

}  // namespace credence::causes
