// A stated fact is data where a fitted strength bears on its relation, and otherwise a part of the model.
#include "strengths/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/copy_atom.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/io/brief.hpp"
#include "credence/rules/logic/arithmetic.hpp"
#include "credence/rules/logic/reader.hpp"
#include "credence/rules/sources/trust.hpp"

namespace credence::fitting {
namespace {

/// By relation: whether it is marked, or is reached from one that is, along or against the rules.
std::vector<bool> closure(const logic::RuleSet& rules, std::vector<bool> is_reached, bool goes_to_heads) {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t head = 0; head < rules.size(); ++head) {
      for (const logic::Rule* rule : rules[static_cast<logic::RelationId>(head)].rules) {
        for (const logic::Goal& goal : rule->body) {
          if (!goal.has_relation()) continue;
          const auto [from, to] = goes_to_heads ? std::pair(index_of(goal.relation), head)
                                                : std::pair(head, index_of(goal.relation));
          if (is_reached[from] && !is_reached[to]) is_reached[to] = has_grown = true;
        }
      }
    }
  }
  return is_reached;
}

logic::Signature signature_in(AtomSpace& to, const AtomSpace& from, logic::Signature signature) {
  if (signature.head != AtomId::none) signature.head = copy_atom(from, signature.head, to);
  if (signature.type >= Type::first_registered) signature.type = to.add_type(from.type_name(signature.type));
  return signature;
}

Statement first_statement(const AtomSpace& space, AtomId atom) {
  const std::vector<Statement> statements = space.statements(atom);
  return statements.empty() ? Statement{} : statements.front();
}

}  // namespace

Problem::Problem(AtomSpace& base, const StrengthTask& task, const FitSettings& settings,
                 const RunControl& control)
    : base_(base),
      settings_(settings),
      poll_(control),
      has_examples_(!task.files.empty() || !task.examples.empty()) {
  for (const SourceId source : base.sources()) sources_[source] = space_.source(base.source_info(source));
  for (const AtomId atom : stated_atoms(base_, poll_))
    (base_.has_evidence(atom) && logic::is_rule(base_, atom) ? rules_ : facts_).push_back(atom);
  for (const AtomId rule : rules_) add_to_model(rule, true);
  study_rules();
  part_facts();
  state_learnables();

  const auto& [given, places] = settings.given;
  for (std::size_t place = 0; place < given.size(); ++place) {
    examples_[0].push_back({copy_atom(base_, given[place].atom, space_), given[place].holds,
                            places[place].file, places[place].line});
  }
  std::ranges::move(read_examples(task, space_), std::back_inserter(examples_));
}

void Problem::add_to_model(AtomId atom, bool may_be_fitted) {
  const AtomId copy = copy_atom(base_, atom, space_);
  try {
    if (std::optional<Learnable> learnable =
            may_be_fitted ? read_learnable(values_, copy, base_.evidence(atom)) : std::nullopt)
      return entries_.push_back({*std::move(learnable), atom, first_statement(base_, atom)});
  } catch (const Error& error) {
    throw Error(error.kind(), error.message(), base_.position(first_statement(base_, atom)));
  }
  for (Statement statement : base_.statements(atom)) {
    statement.source = sources_.at(statement.source);
    space_.add_statement(copy, statement);
  }
}

/// Reads the rules with the fitted ones unmarked, only to see which relations rest on which.
void Problem::study_rules() {
  AtomSpace outline(base_.k());
  const logic::Values values(outline);
  std::vector<AtomId> statements;
  const auto add = [&](AtomId atom, double strength) {
    if (!outline.has_evidence(atom)) statements.push_back(atom);
    outline.add_statement(atom, {{strength, certain}, outline.source("outline")});
    return atom;
  };
  std::unordered_set<AtomId> originals;
  std::unordered_set<AtomId> fitted;
  for (const Entry& entry : entries_) {
    originals.insert(entry.original);
    const AtomId rule = entry.learnable.is_clause() ? entry.learnable.stated : entry.learnable.heads[0].atom;
    if (logic::is_rule(space_, rule)) fitted.insert(add(copy_atom(space_, rule, outline), 0.5));
  }
  for (const AtomId rule : rules_) {
    if (!originals.contains(rule) && !is_evidence_clause(base_, rule))
      add(copy_atom(base_, rule, outline), base_.evidence(rule).strength);
  }
  logic::RuleSet rules(values);
  logic::read_rules(rules, statements, *settings_.rules, [](AtomId /*rule*/, const std::string& /*why*/) {});

  std::vector<bool> is_explained(rules.size());
  std::vector<bool> is_constrained(rules.size());
  for (const logic::Rule& rule : rules.own_rules()) {
    if (!fitted.contains(rule.statement) || !rule.concludes) continue;
    if (rule.relation != rules.declarations().violation) is_explained[index_of(rule.relation)] = true;
    for (const logic::Goal& goal : rule.body) {
      if (rule.relation == rules.declarations().violation && goal.has_relation())
        is_constrained[index_of(goal.relation)] = true;
    }
  }
  // A constraint bears on all that is uncertain beneath it.
  is_constrained = closure(rules, is_constrained, false);
  for (const logic::Rule& rule : rules.own_rules()) {
    if (is_constrained[index_of(rule.relation)] && !rule.is_strict())
      is_explained[index_of(rule.relation)] = true;
  }
  is_explained = closure(rules, is_explained, true);

  for (std::size_t id = 0; id < rules.size(); ++id) {
    const logic::Relation& relation = rules[static_cast<logic::RelationId>(id)];
    if (!relation.signature.holds_atoms()) continue;
    Role& role = roles_[signature_in(space_, outline, relation.signature)];
    role = {.is_concluded = !relation.rules.empty(),
            .is_functional = relation.is_functional,
            .is_explained = is_explained[id],
            .is_constrained = is_constrained[id]};
    for (const logic::Rule* rule : relation.rules) {
      const std::span<const AtomId> parts = outline.children(rule->statement);
      const bool is_fact = !rule->is_rate && !rule->prevents && !rule->shares_coins &&
                           rule->instance.empty() && parts.size() == 2 && outline.children(parts[0]).empty();
      role.has_other_rules = role.has_other_rules || !is_fact;
    }
  }
}

Problem::Role Problem::role_of(AtomId atom) const {
  const auto found = roles_.find(logic::signature_of(space_, atom));
  return found != roles_.end() ? found->second : Role{};
}

void Problem::part_facts() {
  // A plain fact of ProbLog is a cause. But where nothing else is observed, it can only have been meant as
  // data.
  const bool takes_causes =
      !has_examples_ && settings_.given.observations.empty() &&
      std::ranges::none_of(rules_, [&](AtomId rule) { return is_evidence_clause(base_, rule); });
  std::map<logic::Signature, std::vector<AtomId>> choices;
  std::vector<AtomId> doubtful;
  for (const AtomId fact : facts_) {
    poll_.step();
    const TruthValue value = base_.evidence(fact);
    const AtomId copy = copy_atom(base_, fact, space_);
    const Role role = value.known() && !has_free_variables(base_, fact) ? role_of(copy) : Role{};
    const bool is_crisp = ground::Strength{value}.is_crisp();
    if (role.is_functional && role.is_constrained && !role.is_concluded) {
      choices[logic::signature_of(space_, copy)].push_back(fact);
    } else if (role.is_explained && (first_statement(base_, fact).cause == 0 || (takes_causes && is_crisp))) {
      is_crisp ? observe(fact, value.strength == 1) : doubtful.push_back(fact);
    } else {
      // Only examples toss the coin of a fact often enough to tell its strength.
      add_to_model(fact, base_.is_node(fact) || (has_examples_ && !role.is_functional && !role.is_concluded));
    }
  }
  for (const auto& [signature, facts] : choices) observe_choices(facts);
  if (doubtful.empty()) return;
  warnings_.push_back({fmt::format("facts that the rules should explain, but whose strength is neither 0 nor "
                                   "1, are left out of the fit: {} of them, such as {}",
                                   doubtful.size(), to_brief(base_, doubtful.front())),
                       base_.position(first_statement(base_, doubtful.front()))});
}

/// A value of strength 1 is the observed outcome of a choice among all that the relation takes, with even
/// chances.
void Problem::observe_choices(std::span<const AtomId> facts) {
  const logic::Signature signature = logic::signature_of(base_, facts.front());
  const auto subject_of = [&](AtomId fact) {
    const std::span<const AtomId> columns = logic::columns_of(base_, signature, fact);
    return std::vector(columns.begin(), columns.end() - 1);
  };
  std::vector<AtomId> domain;
  std::set<std::vector<AtomId>> observed;
  for (const AtomId& fact : facts) {
    domain.push_back(logic::columns_of(base_, signature, fact).back());
    if (base_.evidence(fact).strength == 1) observed.insert(subject_of(fact));
  }
  sort_by_content(base_, domain);
  const logic::Values values(base_);
  for (const AtomId fact : facts) {
    std::vector<AtomId> columns = subject_of(fact);
    if (!observed.contains(columns)) add_to_model(fact, false);
    if (base_.evidence(fact).strength != 1) continue;
    observe(fact, true);
    columns.emplace_back();
    for (const AtomId value : domain) {
      poll_.step();
      columns.back() = value;
      const AtomId rival = values.build(logic::general_term_of(signature), columns);
      state(copy_atom(base_, rival, space_), 1 / static_cast<double>(domain.size()),
            first_statement(base_, fact));
    }
  }
}

void Problem::observe(AtomId atom, bool holds) {
  const Statement statement = first_statement(base_, atom);
  const double freshness =
      std::ranges::max(sources::aged_statements(base_, atom), {}, &sources::AgedStatement::freshness)
          .freshness;
  examples_[0].push_back({copy_atom(base_, atom, space_), holds, base_.source_info(statement.source).file,
                          statement.line, freshness});
}

void Problem::state_learnables() {
  for (std::uint32_t entry = 0; entry < entries_.size(); ++entry) {
    const Learnable& learnable = entries_[entry].learnable;
    const Parameter& parameter = learnable.parameter;
    if (!learnable.is_clause()) {
      restate(entry, parameter.start[0] > 0 ? parameter.start[0] : 0.5);
      continue;
    }
    const AtomId even = values_.atom_of(parameter.mass / static_cast<double>(parameter.prior.size()));
    std::vector<AtomId> chances;
    for (std::uint32_t outcome = 0; outcome < parameter.size(); ++outcome) {
      std::vector<AtomId> tag{values_.name(fmt::format("strength {}", labels_.size()))};
      labels_[tag.front()] = {entry, outcome};
      tag.insert(tag.end(), learnable.variables.begin(), learnable.variables.end());
      chances.push_back(
          values_.link(space_.add_type(logic::tagged_type), std::array{even, values_.list(tag)}));
    }
    state(clause_with(values_, learnable, chances), 1, entries_[entry].statement);
  }
}

void Problem::state(AtomId atom, double strength, const Statement& like) {
  space_.add_statement(atom, {{strength, certain}, sources_.at(like.source), like.line});
}

void Problem::restate(std::size_t entry, double strength) {
  // No other strength, and not its own complement, then has just this value.
  constexpr double nudge = 1 - 0x1p-30;
  const AtomId atom = entries_[entry].learnable.heads[0].atom;
  if (space_.has_statements(atom)) space_.retract_atom(atom);
  state(atom, entries_[entry].placeholder = strength * nudge, entries_[entry].statement);
}

std::optional<Slot> Problem::slot_of_label(AtomId label) const {
  const auto found = labels_.find(label);
  return found != labels_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<AtomId> Problem::closed_patterns() {
  std::vector<AtomId> patterns;
  for (const std::string& wanted : settings_.closed) {
    std::vector<std::string> names;
    const std::size_t before = patterns.size();
    for (const auto& [signature, role] : roles_) {
      if (!role.is_explained || signature.form != logic::Signature::Form::Predicate) continue;
      if (names.emplace_back(space_.name(signature.head)) != wanted && describe(space_, signature) != wanted)
        continue;
      std::vector<AtomId> variables;
      while (variables.size() < signature.arity)
        variables.push_back(
            space_.add_node(Type::Variable, fmt::format("${}", variables.size()), Tier::Derived));
      patterns.push_back(values_.compound(names.back(), variables));
    }
    if (patterns.size() > before) continue;
    throw Error(Error::Kind::Usage,
                fmt::format("--closed takes a predicate that the fitted rules bear on, and '{}' is none{}",
                            wanted, did_you_mean(wanted, names)));
  }
  return patterns;
}

bool Problem::must_stay_a_clause(AtomId fact) const {
  const Role role = role_of(fact);
  return role.has_other_rules || role.is_functional || space_.has_evidence(fact) ||
         space_.type(fact) != Type::Evaluation;
}

}  // namespace credence::fitting
