// The calls, and the rules and tables that answer them. magic_goals.cpp goes through the goals of one rule.
#include "grounding/magic/magic_sets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/rules/positions.hpp"
#include "tuning.hpp"

namespace credence::grounding {
namespace {

using logic::numbered_variables;
using logic::RelationId;
using logic::Term;
using logic::Terms;

/// Hands the new demands of a call to the estimator, and adds what comes back.
class Estimation final : public Task {
 public:
  Estimation(const Estimator& estimator, const logic::Signature& signature, Shape shape,
             const DerivedTable* demands, DerivedTable& found)
      : estimator_(estimator),
        signature_(signature),
        shape_(std::move(shape)),
        demands_(demands),
        found_(found) {}

  [[nodiscard]] std::vector<Input> inputs() const override {
    return demands_ != nullptr ? std::vector{Input{&demands_->table}} : std::vector<Input>();
  }
  [[nodiscard]] const Table& output() const override { return found_.table; }

  void run(Database& database) override {
    const logic::Values& values = database.values();
    std::vector<AtomId> goals;
    for (; seen_ < (demands_ != nullptr ? demands_->table.size() : 1); ++seen_) {
      Terms slots;
      for (std::size_t column = 0; demands_ != nullptr && column < demands_->table.arity(); ++column)
        slots.push_back(Term::constant(demands_->table.row(seen_)[column]));
      goals.push_back(values.build(
          term_of(signature_, filled(shape_, slots, std::bind_front(free_variable, std::cref(values)))), {}));
    }
    if (goals.empty()) return;
    std::vector<Word> row;
    for (const AtomId& atom : estimator_(signature_, goals)) {
      row.clear();
      for (const AtomId column : columns_of(values.space(), signature_, atom))
        row.push_back(values.canonical(column));
      row.push_back(stated_event(atom));
      database.conclude(found_, row.data(), {}, nullptr);
    }
  }

 private:
  Estimator estimator_;
  logic::Signature signature_;
  Shape shape_;
  const DerivedTable* demands_;
  DerivedTable& found_;
  std::uint32_t seen_ = 0;
};

/// The terms, with a Variable in place of each free variable.
Terms closed(const logic::Values& values, const PartialRule& rule, const Terms& terms) {
  const Shaped shaped = shape_of(rule.substitution, terms);
  return filled(shaped.shape, shaped.slots, std::bind_front(free_variable, std::cref(values)));
}

}  // namespace

Term free_variable(const logic::Values& values, std::size_t number) {
  return Term::constant(values.space().add_node(Type::Variable, fmt::format("$_{}", number), Tier::Derived));
}

void MagicSets::want_all(RelationId relation) {
  if (strata_[relation].is_datalog && !wholly_wanted_.insert(relation).second) return;
  // A part of a rule that has no argument cannot be narrowed, so demands for it would only cost.
  for (const logic::Rule* rule :
       strata_[relation].is_datalog ? rules_[relation].rules : std::vector<const logic::Rule*>()) {
    for (const logic::Goal& goal : rule->body) {
      if (goal.has_relation() && rules_[goal.relation].signature == logic::Signature{})
        want_all(goal.relation);
    }
  }
  const Call& all = call(relation, all_free(rules_[relation].signature.arity), Proofs::None);
  if (all.demands != nullptr) add_join(PartialRule().join(*all.demands, {}), 0);
}

Table* MagicSets::all_rows(RelationId relation) {
  if (!wholly_wanted_.contains(relation) || rules_[relation].rules.empty()) return nullptr;
  const std::size_t arity = rules_[relation].signature.arity;
  return &answer_table(call(relation, all_free(arity), Proofs::None), all_slots(arity)).table;
}

Table& MagicSets::want(RelationId relation, const Terms& arguments, std::size_t variables) {
  return add_question({.substitution = logic::Substitution(variables),
                       .goals = {{.relation = relation, .arguments = arguments}},
                       .needed = numbered_variables(variables)});
}

const Table& MagicSets::want_each(RelationId relation, const Table& wanted) {
  const Terms columns = numbered_variables(wanted.arity());
  PartialRule rule{.substitution = logic::Substitution(columns.size()),
                   .goals = {{.relation = relation, .arguments = {columns.begin(), columns.end() - 1}}},
                   .needed = {columns.back()}};
  rule.scan(wanted, columns);
  return add_question(std::move(rule));
}

Table& MagicSets::add_question(PartialRule rule) {
  const bool has_events = !strata_[rule.goals.front().relation].is_certain;
  DerivedTable& found = database_.add_table(rule.needed.size() + (has_events ? 1 : 0), false);
  rule.level = level_of_answers;
  rule.finish = [this, &found, has_events](PartialRule& done) {
    Terms row = closed(database_.values(), done, done.needed);
    if (has_events) row.push_back(done.premises.empty() ? Term::constant(always_event) : done.premises[0]);
    add_join(done.join(found, row), done.level);
  };
  ready_.push_back(std::move(rule));
  return found.table;
}

std::vector<std::unique_ptr<Task>> MagicSets::compile() {
  while (!unopened_.empty() || !ready_.empty()) {
    for (; !unopened_.empty(); unopened_.pop_front()) open(*unopened_.front());
    if (ready_.empty()) break;
    PartialRule rule = std::move(ready_.front());
    ready_.pop_front();
    advance(std::move(rule));
  }
  return std::move(tasks_);
}

MagicSets::Call& MagicSets::call(RelationId relation, const Shape& shape, Proofs proofs) {
  const auto [entry, is_new] = calls_.try_emplace({relation, proofs, shape}, Call{relation, shape, proofs});
  if (!is_new) return entry->second;
  if (proofs != Proofs::None || !wholly_wanted_.contains(relation)) {
    logic::Substitution scratch;
    entry->second.demands = &database_.add_table(with_new_variables(scratch, shape).slots.size(), false);
  }
  count_shape(relation);
  unopened_.push_back(&entry->second);
  return entry->second;
}

void MagicSets::count_shape(RelationId relation) {
  if (++shape_counts_[relation] <= chainer_tuning::most_shapes_of_a_relation) return;
  throw Error(
      Error::Kind::Limit,
      "this predicate builds too many kinds of term with free variables in them, which is not supported",
      position_of(database_.values().space(),
                  rules_[relation].rules.empty() ? AtomId::none : rules_[relation].rules[0]->statement));
}

void MagicSets::open(Call& call) {
  const logic::Relation& relation = rules_[call.relation];
  if (relation.signature.holds_atoms() && stated(call.relation).table->size() > 0) copy_facts(call);
  if (strata_[call.relation].is_estimated) copy_estimates(call);
  for (const logic::Rule* source : relation.rules) {
    std::optional<PartialRule> rule = enter(call, source->arguments, source->variable_count);
    if (!rule) continue;
    rule->goals = source->body;
    rule->statement = source->statement;
    rule->needed.insert(rule->needed.end(), source->chances.begin(), source->chances.end());
    if (!source->is_strict())
      rule->needed.insert(rule->needed.end(), source->instance.begin(), source->instance.end());
    rule->finish = [this, &call, source](PartialRule& done) { conclude(call, *source, done); };
    ready_.push_back(*std::move(rule));
  }
}

/// The start of a rule for this call, unless its head cannot match.
std::optional<PartialRule> MagicSets::enter(const Call& call, const Terms& head,
                                            std::size_t variables) const {
  PartialRule rule{.substitution = logic::Substitution(variables),
                   .needed = head,
                   .proofs = call.proofs,
                   .level = strata_[call.relation].stratum};
  if (call.shape == all_free(head.size()) && strata_[call.relation].is_datalog) rule.listing = call.relation;
  if (call.demands != nullptr && !rule.scan(call.demands->table, call.shape, head)) return std::nullopt;
  return rule;
}

void MagicSets::copy_facts(Call& call) {
  const std::size_t arity = call.shape.size();
  std::optional<PartialRule> rule = enter(call, numbered_variables(arity), arity);
  join_facts(*rule, {.relation = call.relation, .arguments = rule->needed});
  rule->needed.insert(rule->needed.end(), rule->subproofs.begin(), rule->subproofs.end());
  DerivedTable& table = answer_table(call, all_slots(rule->needed.size()));
  add_derivation(*rule, table, rule->needed,
                 {.origin = call.proofs == Proofs::None ? Schema::Origin::Fact : Schema::Origin::Rule});
  add_answers(call, table);
}

void MagicSets::copy_estimates(Call& call) {
  const logic::Signature& signature = rules_[call.relation].signature;
  DerivedTable& table = answer_table(call, all_slots(signature.arity));
  DerivedTable*& found = estimates_[call.relation];
  if (found == nullptr) {
    found = &database_.add_table(signature.arity + 1, false);
    PartialRule rule{.substitution = logic::Substitution(signature.arity + 1),
                     .level = strata_[call.relation].stratum};
    Terms columns = numbered_variables(signature.arity + 1);
    rule.scan(found->table, columns);
    rule.premises = {columns.back()};
    rule.signs = {Sign::Holds};
    columns.pop_back();
    add_derivation(rule, table, columns, {.origin = Schema::Origin::Estimate});
  }
  tasks_.push_back(std::make_unique<Estimation>(estimator_, signature, call.shape, call.demands, *found));
  tasks_.back()->level = strata_[call.relation].stratum;
  add_answers(call, table);
}

void MagicSets::conclude(Call& call, const logic::Rule& source, PartialRule& rule) {
  const logic::Values& values = database_.values();
  Terms head = source.arguments;
  if (call.proofs != Proofs::None) {
    Terms fact = closed(values, rule, head);
    // No argument is a node of this type, so the fact differs from the row of any stated one.
    fact.push_back(Term::constant(
        values.space().add_node(Type::TypeName, fmt::format("${}", index_of(call.relation)), Tier::Derived)));
    Terms proof = rule.subproofs;
    proof.insert(proof.begin(), Term::constant(values.atom_of(std::int64_t{source.place})));
    proof.push_back(Term::list(std::move(fact)));
    head.push_back(Term::list(std::move(proof)));
    if (!rules_[call.relation].is_library)
      rule.call_builtin(values, {.arguments = {head.back()}, .builtin = logic::find_builtin("$acyclic", 1)});
  }

  const Shaped answer = shape_of(rule.substitution, head);
  const bool is_ground = answer.shape == all_slots(head.size());
  if (!is_ground && source.is_rate && !source.is_strict()) return;
  if (!rule.substitution.is_ground(Term::list(source.chances))) {
    rule.refuse("a probability is not ground: nothing gives its variable a value");
  } else if (!is_ground && (!source.is_strict() || source.prevents) && source.concludes) {
    rule.refuse(
        "the head of a probabilistic clause is not ground: nothing gives one of its variables a value");
  } else if (size_of(answer.shape) > head.size() + chainer_tuning::largest_answer_shape &&
             size_of(answer.shape) > size_of(call.shape) + 1) {
    rule.refuse("an answer that has free variables keeps growing, which is not supported");
  }
  if (rule.is_refused()) return advance(std::move(rule));

  DerivedTable& table = answer_table(call, answer.shape);
  add_derivation(rule, table, answer.slots, {.rule = &source});
  add_answers(call, table);
}

DerivedTable& MagicSets::answer_table(const Call& call, const Shape& shape) {
  const RelationId relation = call.relation;
  const bool is_private = strata_[relation].is_modal && call.shape != all_slots(call.shape.size());
  DerivedTable*& table = answer_tables_[{relation, call.proofs, shape, is_private ? &call : nullptr}];
  if (table != nullptr) return *table;
  count_shape(relation);
  logic::Substitution scratch;
  table =
      &database_.add_table(with_new_variables(scratch, shape).slots.size(), !strata_[relation].is_certain);
  table->relation = &rules_[relation];
  if (shape != all_slots(shape.size())) table->shape = shape;
  table->has_proofs = call.proofs != Proofs::None;
  if (is_private) table->call = shape_counts_[relation];
  table->is_plain = strata_[relation].is_plain || strata_[relation].is_crisp;
  table->keeps_one_proof = strata_[relation].keeps_one_proof;
  table->is_crisp = strata_[relation].is_crisp;
  return *table;
}

void MagicSets::add_answers(Call& call, DerivedTable& table) {
  if (std::ranges::count(call.answers, &table) > 0) return;
  call.answers.push_back(&table);
  for (const PartialRule& consumer : call.consumers) resume(consumer, table);
}

void MagicSets::add_join(JoinRule rule, std::uint32_t level) {
  tasks_.push_back(make_join(std::move(rule)));
  tasks_.back()->level = level;
}

void MagicSets::add_derivation(const PartialRule& rule, DerivedTable& head, const Terms& arguments,
                               Schema schema) {
  JoinRule join = rule.join(head, arguments);
  if (head.table.has_events()) {
    join.premises = rule.substitution.resolve(rule.premises);
    schema.signs = rule.signs;
    if (schema.rule != nullptr && !schema.rule->is_strict()) {
      Terms instance = rule.substitution.resolve(schema.rule->instance);
      std::erase_if(instance, [&](const Term& term) { return !rule.substitution.is_ground(term); });
      join.instance = {std::move(instance), schema.rule->key};
      join.chances = rule.substitution.resolve(schema.rule->chances);
      schema.has_key = true;
      schema.chances = static_cast<std::uint32_t>(join.chances.size());
    }
  }
  join.schema = database_.add_schema(std::move(schema));
  add_join(std::move(join), rule.level);
}

}  // namespace credence::grounding
