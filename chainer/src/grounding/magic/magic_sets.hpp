// Rewrites rules into plain Datalog that derives only what some calls need: supplementary magic sets.
//
// Each relation is compiled once for each shape of call. A table of demands holds the calls, and a rule's
// goals up to a call are kept in a supplementary table, which the call's answers then join. Forward chaining
// is the case in which every relation is called with no argument given, and then the rules stay as they were.
#pragma once

#include <deque>
#include <map>
#include <unordered_set>

#include "grounding/magic/partial_rule.hpp"
#include "grounding/magic/strata.hpp"

namespace credence::grounding {

/// The atoms that PLN or a theory concludes, among those that match the goals. It may give more.
using Estimator = std::function<std::vector<AtomId>(const logic::Signature&, std::span<const AtomId> goals)>;

class MagicSets {
 public:
  MagicSets(const logic::RuleSet& rules, const Facts& facts, const Strata& strata, Database& database,
            Estimator estimator)
      : rules_(rules),
        facts_(facts),
        strata_(strata),
        database_(database),
        estimator_(std::move(estimator)) {}

  /// Asks for all rows of a relation. Do so for each such relation before any other call.
  void want_all(logic::RelationId relation);

  /// The table that gets all rows of a relation, if it has rules and all its rows are wanted.
  [[nodiscard]] Table* all_rows(logic::RelationId relation);

  /// Asks for the rows that match. The table that it returns gets one for each: the values of the variables
  /// below `variables`, with a Variable for one that stays free, and then the row's event unless the relation
  /// is certain.
  Table& want(logic::RelationId relation, const logic::Terms& arguments, std::size_t variables);

  /// The same for each row of `wanted`: all arguments, and then a tag. The table that it returns gets tags
  /// in place of values.
  const Table& want_each(logic::RelationId relation, const Table& wanted);

  /// Throws a limit error if the rules have too many shapes of call.
  [[nodiscard]] std::vector<std::unique_ptr<Task>> compile();

 private:
  struct Call {
    logic::RelationId relation;
    Shape shape;
    Proofs proofs;
    DerivedTable* demands = nullptr;  ///< null where all rows are wanted in any case
    std::vector<DerivedTable*> answers;
    /// Each waits with the goal that made the call as its first.
    std::vector<PartialRule> consumers;
  };

  [[nodiscard]] const StatedRows& stated(logic::RelationId relation) const {
    const logic::Signature& signature = rules_[relation].signature;
    return database_.keeps_order() ? facts_.rows(signature) : facts_.rows_in_any_order(signature);
  }
  [[nodiscard]] bool has_only_facts(logic::RelationId relation) const;
  [[nodiscard]] Proofs proofs_for(logic::RelationId relation, Proofs of_caller) const;
  [[nodiscard]] std::optional<Sign> sign_for(const logic::Goal& goal, PartialRule& rule) const;
  [[nodiscard]] Shaped call_shape(PartialRule& rule, const logic::Goal& goal) const;
  [[nodiscard]] std::optional<Shaped> known_call(const PartialRule& rule, const logic::Goal& goal,
                                                 const Shaped& shaped) const;

  Call& call(logic::RelationId relation, const Shape& shape, Proofs proofs);
  Table& add_question(PartialRule rule);
  void count_shape(logic::RelationId relation);
  void open(Call& call);
  [[nodiscard]] std::optional<PartialRule> enter(const Call& call, const logic::Terms& head,
                                                 std::size_t variables) const;
  void copy_facts(Call& call);
  void copy_estimates(Call& call);
  void conclude(Call& call, const logic::Rule& source, PartialRule& rule);
  DerivedTable& answer_table(const Call& call, const Shape& shape);
  void add_answers(Call& call, DerivedTable& table);

  void advance(PartialRule rule);
  void choose_next_goal(PartialRule& rule) const;
  void join_facts(PartialRule& rule, const logic::Goal& goal);
  Call& demand(PartialRule& rule, const logic::Goal& goal, Proofs proofs);
  void resume(PartialRule rule, const DerivedTable& answers);
  void negate(PartialRule& rule, const logic::Goal& goal);
  void aggregate(PartialRule& rule, const logic::Goal& goal);
  [[nodiscard]] PartialRule ask_inside(PartialRule& rule, const logic::Goal& goal, const logic::Terms& group,
                                       DerivedTable& groups);
  void store_so_far(PartialRule& rule, const logic::Goal& goal);
  void add_join(JoinRule rule, std::uint32_t level);
  void add_derivation(const PartialRule& rule, DerivedTable& head, const logic::Terms& arguments,
                      Schema schema);

  const logic::RuleSet& rules_;
  const Facts& facts_;
  const Strata& strata_;
  Database& database_;
  Estimator estimator_;

  std::unordered_set<logic::RelationId> wholly_wanted_;
  std::map<std::tuple<logic::RelationId, Proofs, Shape>, Call> calls_;
  std::map<std::tuple<logic::RelationId, Proofs, Shape, const Call*>, DerivedTable*> answer_tables_;
  std::map<logic::RelationId, DerivedTable*> estimates_;
  std::map<logic::RelationId, std::size_t> shape_counts_;
  std::deque<Call*> unopened_;
  std::deque<PartialRule> ready_;
  std::vector<std::unique_ptr<Task>> tasks_;
};

/// The Variable that stands for a free variable in an answer or a goal.
[[nodiscard]] logic::Term free_variable(const logic::Values& values, std::size_t number);

}  // namespace credence::grounding
