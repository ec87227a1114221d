// Matches consequences against the observation, and binds what is left of the conditions to stated facts.
#include "causes/accounts.hpp"

#include <fmt/core.h>

#include <algorithm>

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

class AccountFinder {
 public:
  AccountFinder(AtomSpace& space, AtomId observation)
      : space_(space), inserter_(space, Tier::Derived), observation_(observation) {}

  std::vector<Account> find() {
    for (const Type type : {Type::Implication, Type::ImplicationScope, Type::ForAll}) {
      for (const AtomId rule : space_.atoms_of_type(type)) {
        if (space_.has_evidence(rule)) read_rule(rule);
      }
    }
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
    std::vector<AtomId> parts{rule};
    Type type = Type::ForAll;
    while (type == Type::ForAll && parts.size() == 1) {
      const AtomId formula = parts[0];
      const std::optional<Binder> binder = as_binder(space_, formula);
      type = space_.type(formula);
      compiler.enter(binder ? binder->declaration : AtomId::none);
      parts = binder ? binder->body
                     : std::vector(space_.children(formula).begin(), space_.children(formula).end());
    }
    if ((type != Type::Implication && type != Type::ImplicationScope) || parts.size() != 2) return;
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

std::vector<Account> accounts_for(AtomSpace& space, AtomId observation) {
  return AccountFinder(space, observation).find();
}

AtomId property_of(const AtomSpace& space, AtomId fact) {
  const std::span<const AtomId> parts = space.children(fact);
  const Type type = space.type(fact);
  if (parts.size() != 2) return AtomId::none;
  if (type == Type::Evaluation) return parts[0];
  return type == Type::Member || type == Type::Inheritance ? parts[1] : AtomId::none;
}

}  // namespace credence::causes
