// A data-flow analysis over the relations, as for the "pivoting" Datalog programs that run without messages.
//
// A relation is *keyed* if it is in the table or reads one that is. It then needs a *key column*: one such
// that a row depends only on the table's facts about the value there. Every column starts as a candidate, and
// each rule strikes out those to which it does not pass the key of its keyed goals, until nothing changes.
// The part that owns a key then has its rows right. A question must also be *anchored*: the other parts give
// no row.
#include "credence/rules/logic/key_split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "credence/io/brief.hpp"
#include "credence/rules/logic/reader.hpp"
#include "credence/rules/positions.hpp"

namespace credence::logic {
namespace {

/// What a part concludes about a key of which it has no facts, from the best to the worst.
enum class Anchoring : std::uint8_t {
  Anchored,  ///< nothing
  Loose,     ///< perhaps rows, from shared facts
  Open,      ///< it negates or aggregates before the key is bound, so its caller must bind the key
};

struct KeyedRelation {
  Signature origin;  ///< a relation of the table that it reads, for messages
  std::set<std::uint32_t> key_columns;
  Anchoring anchoring = Anchoring::Anchored;
};

class SplitChecker {
 public:
  SplitChecker(const RuleSet& base, AtomId key, const BesideRules& beside)
      : rules_(&base),
        space_(base.values().space()),
        stated_(stated_relations(space_, key)),
        beside_(beside) {}

  void check(std::span<const AtomId> asked, std::span<const AtomId> observed) {
    std::vector<Question> questions;
    for (const AtomId atom : asked) questions.push_back(read_question(rules_, atom));
    const std::vector<Rule> constraints = read_constraints(observed);

    std::vector<RelationId> roots;
    for (const Question& question : questions) roots.push_back(question.relation);
    for (const Rule& constraint : constraints) std::ranges::copy(read_by(constraint), back_inserter(roots));
    find_keyed_relations();
    const std::vector<RelationId> needed = rules_.behind(roots);
    refuse_estimates(needed);
    narrow_key_columns(needed);

    for (const Rule& constraint : constraints) check_constraint(constraint);
    for (const Question& question : questions) check_question(question);
  }

 private:
  [[nodiscard]] static std::vector<RelationId> read_by(const Rule& rule) {
    std::vector<RelationId> read;
    for (const Goal& goal : rule.body) {
      if (goal.has_relation()) read.push_back(goal.relation);
    }
    return read;
  }

  [[nodiscard]] const KeyedRelation* keyed(const Goal& goal) const {
    const auto found = goal.has_relation() ? keyed_.find(goal.relation) : keyed_.end();
    return found != keyed_.end() ? &found->second : nullptr;
  }

  /// Of the rule's first keyed goal; null if it has none.
  [[nodiscard]] const KeyedRelation* keyed(const Rule& rule) const {
    const auto goal = std::ranges::find_if(rule.body, [&](const Goal& one) { return keyed(one) != nullptr; });
    return goal != rule.body.end() ? keyed(*goal) : nullptr;
  }

  [[nodiscard]] StatedRelation stated(RelationId relation) const {
    const auto found = stated_.find(rules_[relation].signature);
    return found != stated_.end() ? found->second : StatedRelation{};
  }

  [[noreturn]] void refuse(AtomId statement, std::string_view why) const {
    const Position position = position_of(space_, statement);
    throw Error(position.file.empty() ? Error::Kind::Usage : Error::Kind::Input,
                fmt::format("the table cannot be split for {}: {}",
                            statement != AtomId::none ? to_brief(space_, statement) : "this question", why),
                position);
  }

  /// The constraints, and each observation as the constraint that it does not fail.
  std::vector<Rule> read_constraints(std::span<const AtomId> observed) {
    const Declarations& declared = rules_.declarations();
    std::vector<Rule> constraints;
    const auto observe = [&](Rule rule, Goal goal) {
      goal.kind = Goal::Kind::Absent;
      rule.body.push_back(std::move(goal));
      constraints.push_back(std::move(rule));
    };
    const auto observe_atom = [&](AtomId atom, AtomId statement) {
      const Question question = read_question(rules_, atom);
      observe({.statement = statement}, {.relation = question.relation, .arguments = question.arguments});
    };
    const auto rules_of = [&](std::optional<RelationId> relation) {
      return relation ? rules_[*relation].rules : std::vector<const Rule*>();
    };

    for (const Rule* rule : rules_of(declared.violation)) constraints.push_back(*rule);
    for (const AtomId atom : observed) observe_atom(atom, atom);
    for (const AtomId clause : declared.observations.clauses)
      observe_atom(space_.children(space_.children(clause)[1])[0], clause);
    for (const Rule* rule : rules_of(declared.observations.derived)) {
      Term fact = rules_.values().opened(rules_.values().opened(rule->arguments[0]).parts[0]);
      while (fact.is_link(Type::Not)) fact = rules_.values().opened(Term(fact.parts[0]));
      Tuple tuple = tuple_of(rules_.values(), fact);
      if (tuple.signature.form != Signature::Form::Predicate)
        refuse(rule->statement, "it does not name the predicate that it observes");
      observe(*rule, {.relation = rules_.relation(tuple.signature), .arguments = std::move(tuple.arguments)});
    }
    return constraints;
  }

  void find_keyed_relations() {
    std::vector<RelationId> waiting;
    for (const auto& [signature, facts] : stated_) {
      if (!facts.in_table) continue;
      waiting.push_back(rules_.relation(signature));
      keyed_[waiting.back()] = {signature, facts.key_columns};
    }
    for (std::size_t place = 0; place < rules_.size(); ++place) {
      for (const Rule* rule : rules_[static_cast<RelationId>(place)].rules) {
        for (const RelationId read : read_by(*rule)) readers_[read].insert(rule->relation);
      }
    }
    for (std::size_t next = 0; next < waiting.size(); ++next) {
      for (const RelationId reader : readers_[waiting[next]]) {
        const auto [entry, is_new] = keyed_.try_emplace(reader, KeyedRelation{keyed_[waiting[next]].origin});
        if (!is_new) continue;
        waiting.push_back(reader);
        for (std::uint32_t column = 0; column < rules_[reader].signature.arity; ++column)
          entry->second.key_columns.insert(column);
      }
    }
  }

  /// PLN counts the members of classes, and a theory reads the whole graph, so neither keeps to one key.
  void refuse_estimates(std::span<const RelationId> needed) const {
    const auto read = std::ranges::find_if(keyed_, [&](const auto& entry) {
      const Signature& signature = rules_[entry.first].signature;
      return signature.holds_atoms() && beside_.may_be_read(signature);
    });
    if (read == keyed_.end()) return;
    for (const RelationId relation : needed) {
      const Signature& signature = rules_[relation].signature;
      if (signature.holds_atoms() && beside_.is_estimated(signature))
        refuse(AtomId::none,
               fmt::format("PLN or a learned theory estimates {}, and may read {} of any key to do so",
                           describe(space_, signature), describe(space_, rules_[read->first].signature)));
    }
  }

  /// The terms that every keyed goal of the rule has in a key column. It has such a goal.
  [[nodiscard]] Terms keys_of(const Rule& rule) const {
    std::optional<Terms> keys;
    for (const Goal& goal : rule.body) {
      const KeyedRelation* relation = keyed(goal);
      if (relation == nullptr) continue;
      Terms own;
      for (const std::uint32_t column : relation->key_columns) {
        if (!keys || std::ranges::count(*keys, goal.arguments[column]) > 0)
          own.push_back(goal.arguments[column]);
      }
      if (own.empty())
        refuse(rule.statement,
               fmt::format("it joins {} and {} of different keys", describe(space_, keyed(rule)->origin),
                           describe(space_, relation->origin)));
      keys = std::move(own);
    }
    return *keys;
  }

  [[nodiscard]] Anchoring anchoring_of(const Rule& rule) const {
    for (const Goal& goal : rule.body) {
      const KeyedRelation* relation = keyed(goal);
      if (relation == nullptr) continue;
      if (!goal.is_joined()) return Anchoring::Open;
      if (relation->anchoring != Anchoring::Loose) return relation->anchoring;
    }
    return Anchoring::Loose;
  }

  /// What the relation's facts and declarations allow, before any rule.
  void start(RelationId id, KeyedRelation& keyed) const {
    const Relation& relation = rules_[id];
    const auto refuse_relation = [&](std::string_view why) {
      refuse(AtomId::none, fmt::format("{} {}", describe(space_, relation.signature), why));
    };
    if (stated(id).has_shared_facts) keyed.anchoring = Anchoring::Loose;
    if (relation.is_weighed)
      refuse_relation("is weighed by the trust in its sources, which reads the votes on every key");
    if (stated(id).in_table && keyed.key_columns.empty()) refuse_relation("has the key at no fixed place");
    if (relation.is_functional && keyed.key_columns.erase(relation.signature.arity - 1) > 0 &&
        keyed.key_columns.empty())
      refuse_relation("is functional with the key as its value, so different keys exclude each other");
  }

  /// Returns whether that changed anything.
  bool narrow_by(const Rule& rule, KeyedRelation& head) const {
    const Anchoring before = std::exchange(head.anchoring, std::max(head.anchoring, anchoring_of(rule)));
    if (keyed(rule) == nullptr) return head.anchoring != before;
    const Terms keys = keys_of(rule);
    const std::size_t struck = std::erase_if(head.key_columns, [&](std::uint32_t column) {
      return std::ranges::count(keys, rule.arguments[column]) == 0;
    });
    if (head.key_columns.empty())
      refuse(rule.statement, fmt::format("it draws on {} of other keys than that of its conclusion",
                                         describe(space_, keyed(rule)->origin)));
    return struck > 0 || head.anchoring != before;
  }

  void narrow_key_columns(std::span<const RelationId> needed) {
    std::set<RelationId> all;
    for (const RelationId relation : needed) {
      if (!keyed_.contains(relation)) continue;
      all.insert(relation);
      start(relation, keyed_[relation]);
    }
    for (std::set<RelationId> waiting = all; !waiting.empty();) {
      const RelationId relation = waiting.extract(waiting.begin()).value();
      for (const Rule* rule : rules_[relation].rules) {
        if (!narrow_by(*rule, keyed_[relation])) continue;
        std::ranges::copy_if(readers_[relation], std::inserter(waiting, waiting.end()),
                             [&](RelationId reader) { return all.contains(reader); });
      }
    }
  }

  /// Conditioning on one key's rows moves whatever is uncertain behind them. If keys share that, it moves
  /// all.
  void check_constraint(const Rule& constraint) const {
    const KeyedRelation* first = keyed(constraint);
    if (first == nullptr) return;
    std::ignore = keys_of(constraint);
    if (anchoring_of(constraint) != Anchoring::Anchored)
      refuse(
          constraint.statement,
          fmt::format("it would bind in parts that lack the key's rows of {}; begin it with a condition on "
                      "the table, as in `evidence(F(K)) :- seen(K).`",
                      describe(space_, first->origin)));

    const auto has_own_coins = [&](const Rule* rule) {
      return rule->is_strict() || std::ranges::any_of(rule->body, [&](const Goal& goal) {
               return goal.is_joined() && keyed(goal) != nullptr;
             });
    };
    for (const RelationId id : rules_.behind(read_by(constraint))) {
      const Relation& relation = rules_[id];
      const bool has_atoms = relation.signature.holds_atoms();
      const auto shared = std::ranges::find_if_not(relation.rules, has_own_coins);
      const bool is_uncertain =
          has_atoms && (stated(id).has_uncertain_shared_facts || beside_.is_estimated(relation.signature) ||
                        (beside_.is_chosen(relation.signature) && !keyed_.contains(id)));
      if (!is_uncertain && shared == relation.rules.end()) continue;
      refuse(constraint.statement,
             fmt::format(
                 "through it each key is evidence about {}, which is uncertain and which all keys share",
                 has_atoms ? describe(space_, relation.signature) : to_brief(space_, (*shared)->statement)));
    }
  }

  void check_question(const Question& question) const {
    const auto found = keyed_.find(question.relation);
    if (found == keyed_.end()) refuse(question.atom, "it reads no fact of the table, so ask the base itself");
    if (found->second.anchoring != Anchoring::Anchored)
      refuse(
          question.atom,
          fmt::format("it may hold of a key that has no row in the table; ask for a rule that begins with a "
                      "condition on the table, such as {}, and state that relation in the table alone",
                      describe(space_, found->second.origin)));
  }

  RuleSet rules_;
  const AtomSpace& space_;
  std::map<Signature, StatedRelation> stated_;
  const BesideRules& beside_;
  std::map<RelationId, KeyedRelation> keyed_;
  std::map<RelationId, std::set<RelationId>> readers_;
};

}  // namespace

std::map<Signature, StatedRelation> stated_relations(const AtomSpace& space, AtomId key) {
  space.intern_rows();
  std::map<Signature, StatedRelation> relations;
  for (std::uint32_t id = 1; id < space.id_limit(); ++id) {
    const AtomId atom{id};
    if (space.type(atom) == Type::none || !space.has_evidence(atom) || is_rule(space, atom)) continue;
    const Signature signature = signature_of(space, atom);
    StatedRelation& relation = relations[signature];
    const std::span<const AtomId> cells = signature.form == Signature::Form::Predicate
                                              ? columns_of(space, signature, atom)
                                              : space.children(atom);
    if (std::ranges::count(cells, key) == 0) {
      const double strength = space.evidence(atom).strength;
      relation.has_shared_facts = true;
      relation.has_uncertain_shared_facts |= strength != 0 && strength != 1;
      continue;
    }
    if (!std::exchange(relation.in_table, true) && !space.is_unordered(signature.type)) {
      for (std::uint32_t column = 0; column < cells.size(); ++column) relation.key_columns.insert(column);
    }
    std::erase_if(relation.key_columns, [&](std::uint32_t column) { return cells[column] != key; });
  }
  return relations;
}

void check_split(const RuleSet& rules, AtomId key, std::span<const AtomId> questions,
                 std::span<const AtomId> observed, const BesideRules& beside) {
  SplitChecker(rules, key, beside).check(questions, observed);
}

}  // namespace credence::logic
