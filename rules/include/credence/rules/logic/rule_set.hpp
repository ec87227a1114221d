// The one form of a user's rule: a row of a relation that follows from a list of goals. Clauses of ProbLog,
// Implications of Atomese and compound questions are all read into it.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "credence/rules/logic/builtins.hpp"
#include "credence/rules/logic/relation.hpp"

namespace credence::logic {

enum class RelationId : std::uint32_t {};

/// What `findall` and `aggregate_all` make of the solutions of a goal.
enum class Aggregate : std::uint8_t { List, Count, Sum, Min, Max };

struct Goal {
  enum class Kind : std::uint8_t {
    Holds,
    KnownFalse,  ///< Atomese's Not: the row is known, and does not hold
    Known,       ///< the row is known, whether it holds or not
    Absent,      ///< no row that matches holds
    Builtin,
    Aggregate,  ///< over the rows that match
    Refused,    ///< reaching it is an error
  };

  Kind kind = Kind::Holds;
  RelationId relation{};
  Terms arguments;
  std::span<const Builtin> builtin;  ///< its modes
  Aggregate aggregate = Aggregate::List;
  Terms item_and_result;  ///< of an aggregate
  std::string refusal;

  [[nodiscard]] bool has_relation() const { return kind != Kind::Builtin && kind != Kind::Refused; }
  /// Whether it is joined with its relation, which binds its variables.
  [[nodiscard]] bool is_joined() const { return kind <= Kind::Known; }
};

struct Rule {
  RelationId relation{};
  Terms arguments;
  std::vector<Goal> body;
  std::uint32_t variable_count = 0;

  /// The stated rule that it is, or is a part of. It is none for a part of a question.
  AtomId statement = AtomId::none;
  /// Whether it says what `statement` concludes, and is not only a part of its conditions.
  bool concludes = false;
  bool is_rate = false;  ///< it states a conditional rate, and not a cause
  bool prevents = false;
  bool has_sole_condition = false;  ///< as it was written, it has one goal, which is a fact
  std::uint32_t place = 0;          ///< among the clauses of its relation, for the order of `findall`

  /// Each ground instance tosses a coin of this strength.
  TruthValue strength{1, certain};
  /// Or it makes a choice with these chances, and the rule applies where that falls on `alternative`.
  Terms chances;
  std::uint32_t alternative = 0;
  /// From content alone. Rules with the same key share the coin of each instance.
  std::uint64_t key = 0;
  bool shares_coins = false;
  /// The variables whose values tell instances apart.
  Terms instance;

  [[nodiscard]] bool is_strict() const { return strength.strength == 1 && chances.empty(); }
};

struct Relation {
  Signature signature;
  std::vector<const Rule*> rules;
  bool is_library = false;
  bool is_functional = false;
  bool is_weighed = false;   ///< its statements are votes, so even a certain one may fail
  bool is_question = false;  ///< its rows are the answers to a compound question
  /// Each row is only as well tested as its derivations are many, as a ForAll is.
  bool counts_instances = false;
};

/// A question, as a goal whose variables are those of `term`.
struct Question {
  AtomId atom = AtomId::none;
  Term term;
  std::vector<AtomId> variables;  ///< their names, in the order of their numbers
  RelationId relation{};
  Terms arguments;
};

/// ProbLog's `query` and `evidence` clauses, or those with conditions.
struct Directives {
  std::vector<AtomId> clauses;        ///< those without conditions
  std::optional<RelationId> derived;  ///< of the others: the one column is the head
};

/// What a base says beside its rules.
struct Declarations {
  Directives questions;     ///< each head is a Question link
  Directives observations;  ///< each head is an Observation link
  /// It has no column, and holds where a constraint is violated.
  std::optional<RelationId> violation;
  /// The relations that a clause may call although they have no fact: heads of rules, and dynamic predicates.
  std::set<Signature> defined;
  bool unknown_fails = false;
};

/// A variable that the goals before its use leave free, when the rule is run with a free head. `binds` says
/// whether a goal on a relation binds its variables; by default each does.
[[nodiscard]] std::optional<VariableId> unbound_variable(const Rule& rule,
                                                         const std::function<bool(RelationId)>& binds = {});

/// Read-only once it is made, so any threads may use it. A run extends it with a set of its own.
class RuleSet {
 public:
  explicit RuleSet(const Values& values) : values_(values) {}
  /// What is added here does not change `base`, which must outlive it.
  explicit RuleSet(const RuleSet* base) : values_(base->values_), base_(base), first_(base->size()) {}
  RuleSet(const RuleSet&) = delete;
  RuleSet& operator=(const RuleSet&) = delete;
  ~RuleSet() = default;

  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] std::size_t size() const { return first_ + relations_.size(); }
  [[nodiscard]] const Relation& operator[](RelationId id) const {
    return index_of(id) < first_ ? (*base_)[id] : relations_[index_of(id) - first_];
  }
  [[nodiscard]] std::optional<RelationId> find(const Signature& signature) const;
  /// Whether some rule concludes rows of that relation.
  [[nodiscard]] bool concludes(const Signature& signature) const;

  /// `roots`, and all that their rules read, directly or through others; each once.
  [[nodiscard]] std::vector<RelationId> behind(std::span<const RelationId> roots) const;

  /// The relation with that signature, which is added if it is new.
  RelationId relation(const Signature& signature);
  /// A relation that no signature finds.
  RelationId add_relation(const Signature& signature);
  RelationId add_auxiliary(std::size_t arity) {
    return add_relation({.arity = static_cast<std::uint32_t>(arity)});
  }
  /// The auxiliary relation that was made for a formula, here or in the base.
  [[nodiscard]] std::optional<RelationId> find_auxiliary(const Term& formula) const;
  void name_auxiliary(Term formula, RelationId relation) {
    by_formula_.emplace(std::move(formula), relation);
  }
  /// One that was added to this set, and not to its base.
  [[nodiscard]] Relation& edit(RelationId id) { return relations_[index_of(id) - first_]; }
  /// The rule's relation belongs to this set.
  Rule& add(Rule rule);
  [[nodiscard]] std::deque<Rule>& own_rules() { return rules_; }

  /// Whether the stated atoms define a relation, once that was worked out for the rules of this set.
  [[nodiscard]] std::optional<bool>& known_to_be_defined(const Signature& signature) {
    return is_defined_[signature];
  }

  /// What the base declares, for its extensions too.
  [[nodiscard]] const Declarations& declarations() const {
    return base_ != nullptr ? base_->declarations() : declarations_;
  }
  [[nodiscard]] Declarations& edit_declarations() { return declarations_; }

 private:
  const Values& values_;
  const RuleSet* base_ = nullptr;
  std::size_t first_ = 0;
  Declarations declarations_;
  std::deque<Relation> relations_;
  std::deque<Rule> rules_;
  std::map<Signature, RelationId> by_signature_;
  std::unordered_map<Term, RelationId, TermHash> by_formula_;
  std::map<Signature, std::optional<bool>> is_defined_;
};

}  // namespace credence::logic
