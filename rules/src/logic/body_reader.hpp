// Turns nested conditions into flat lists of goals. Each Or, quantifier and compound negation becomes an
// auxiliary relation with rules of its own, as in Lloyd and Topor's transformation.
#pragma once

#include <map>

#include "credence/rules/logic/rule_set.hpp"
#include "logic/term_reader.hpp"

namespace credence::logic {

class Library;

enum class Dialect : std::uint8_t {
  Atomese,  ///< the order of conditions means nothing, and an unknown predicate only fails to match
  ProbLog,
  Library,  ///< ProbLog, in which a name means the library's predicate whatever the base defines
};

/// For the rules of one statement or question.
class BodyReader {
 public:
  BodyReader(RuleSet& rules, Library& library, TermReader& terms, Dialect dialect, AtomId statement)
      : rules_(rules),
        values_(rules.values()),
        space_(values_.space()),
        library_(library),
        terms_(terms),
        dialect_(dialect),
        statement_(statement) {}

  /// Gives `rule`, which has its head, the goals for these conditions and its count of variables.
  void read(Rule& rule, const Terms& conditions);

 private:
  /// The goals of one rule, and how often each variable occurs in all of it.
  struct Body {
    std::vector<Goal> goals;
    std::map<VariableId, std::size_t> occurrences;
    bool keeps_locals = false;  ///< every variable tells the instances of the rule apart
  };

  void add_condition(Body& body, const Term& condition);
  void add_negation(Body& body, const Term& formula);
  void add_known(Body& body, const Term& formula);
  void add_for_all(Body& body, const Term& quantifier);
  bool add_control(Body& body, const Compound& call);
  bool add_comparison(Body& body, const Term& link);
  void add_aggregate(Body& body, Aggregate aggregate, const Term& item, const Term& goal, const Term& result);
  void add_call(Body& body, const Term& term);
  void add_builtin(Body& body, std::string_view name, Terms arguments);
  void add_absent(Body& body, const Term& formula);
  void add_type_checks(Body& body);

  /// A goal on an auxiliary relation over `arguments`, which holds where any of the alternatives does. Equal
  /// formulas without variables share one relation.
  [[nodiscard]] Goal define(Terms arguments, const Terms& alternatives, Goal::Kind kind = Goal::Kind::Holds);
  /// The variables of `formula` that the rest of the rule has too.
  [[nodiscard]] static Terms shared_variables(const Body& body, const Term& formula);
  [[nodiscard]] Term computed(Body& body, const Term& term);
  [[nodiscard]] Term marked(std::string_view type, Terms parts) const;
  [[nodiscard]] bool is_defined(const Signature& signature) const;
  [[nodiscard]] bool is_defined_by_atoms(const Signature& signature) const;

  RuleSet& rules_;
  const Values& values_;
  AtomSpace& space_;
  Library& library_;
  TermReader& terms_;
  Dialect dialect_;
  AtomId statement_;
};

}  // namespace credence::logic
