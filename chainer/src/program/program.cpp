#include "program/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/formulas.hpp"
#include "program/declared_rules.hpp"
#include "program/footing.hpp"
#include "program/positions.hpp"
#include "program/seam.hpp"
#include "theory/theories.hpp"

namespace credence {
namespace {

/// The predicate of an Evaluation, or a Lambda of one, whose arguments are all variables.
AtomId predicate_of_open_formula(const AtomSpace& space, AtomId atom) {
  if (const std::optional<Binder> binder = as_binder(space, atom);
      binder && space.type(atom) == Type::Lambda) {
    if (binder->body.size() == 1) atom = binder->body[0];
  }
  const std::span<const AtomId> parts = space.children(atom);
  const auto is_variable = [&](AtomId argument) { return space.type(argument) == Type::Variable; };
  const bool is_open = space.type(atom) == Type::Evaluation && parts.size() == 2 &&
                       std::ranges::all_of(space.children(parts[1]), is_variable);
  return is_open ? parts[0] : AtomId::none;
}

}  // namespace

Program::Program(std::shared_ptr<Catalogue> catalogue, std::shared_ptr<const Rulebook> rules)
    : catalogue_(std::move(catalogue)),
      space_(catalogue_->values.space()),
      rules_(std::move(rules)),
      survey_(catalogue_->surveyor.survey()),
      user_rules_(catalogue_->values, catalogue_->facts, survey_.rules, *rules_,
                  std::bind_front(&Program::warn, this)),
      clauses_(compile_declared_rules(space_, *rules_)) {
  const AtomSpace& space = space_;
  for (const AtomId link : survey_.malformed) {
    const std::size_t required = required_arity(space.type(link));
    warn(link,
         fmt::format("{} takes {} {}{}, but has {} here: it is stored, but will not fire",
                     space.type_name(space.type(link)), required, required == 1 ? "part" : "parts",
                     as_binder(space, link) ? " besides its variables" : "", space.children(link).size()));
  }
  for (const AtomId atom : survey_.with_variables) {
    if (const std::string type = logic::uninterpreted_type_in(space, atom); !type.empty())
      warn(atom,
           fmt::format(
               "{} is not interpreted: this is stored, but will not fire; write a rule as an Implication",
               type));
  }
  read_open_rates();
  read_theories();
  std::ranges::stable_sort(warnings_, stands_before, &Warning::position);
  const auto is_asserted_term = [](const Occurrence& type) { return type.as_term && type.asserted; };
  const RuleId counted_rate = scalar::id_of<scalar::CountedRate>();
  has_rates_ = survey_.has_asserted_nodes || !open_rates_.empty() ||
               std::ranges::any_of(survey_.types, is_asserted_term) ||
               (survey_.of(Type::Member).asserted && grade_of(counted_rate) == Grade::Defined);
  keep_clauses_that_can_fire();
  if (!live_.empty()) space_.intern_rows();
}

void Program::warn(AtomId atom, std::string message) {
  warnings_.push_back({std::move(message), position_of(space_, atom)});
}

void Program::read_open_rates() {
  for (const AtomId atom : survey_.with_variables) {
    if (const AtomId predicate = predicate_of_open_formula(space_, atom); predicate != AtomId::none)
      open_rates_.try_emplace(predicate, atom);
  }
}

void Program::find_feeding(const std::function<bool(const logic::Signature&)>& keeps) {
  feeding_.clear();
  premises_ = {};
  const logic::RuleSet& rules = user_rules_.rules();
  for (std::size_t place = 0; place < rules.size(); ++place) {
    const auto id = static_cast<logic::RelationId>(place);
    const logic::Relation& relation = rules[id];
    if (relation.rules.empty() || relation.is_library || !relation.signature.holds_atoms() ||
        !keeps(relation.signature))
      continue;
    feeding_.push_back(id);
    premises_.add(space_, pattern_of(space_, relation.signature).root(), id);
  }
}

bool Program::may_be_premise(const Cell* pattern) const {
  bool found = false;
  premises_.visit(space_, pattern, [&](logic::RelationId /*relation*/) { found = true; });
  return found;
}

void Program::read_theories() {
  if (rules_->choice(scalar::id_of<scalar::LearnedTheory>()) == Rulebook::Choice::Off) return;
  if (auto stated = theory::read_theories(space_, std::bind_front(&Program::warn, this)))
    theories_ = std::make_shared<Theories>(space_, *std::move(stated));
}

void Program::keep_clauses_that_can_fire() {
  type_exists_.resize(space_.type_limit());
  for (std::size_t type = 0; type < type_exists_.size(); ++type) {
    type_exists_[type] = survey_.of(static_cast<Type>(type)).stated;
  }
  find_feeding([](const logic::Signature& /*signature*/) { return true; });
  std::vector<Clause*> waiting;
  for (Clause& clause : clauses_) waiting.push_back(&clause);
  const auto wake = [&](Clause* clause) {
    for (std::size_t term = 0; term < clause->terms.size(); ++term) {
      if (!can_match(clause->terms[term], clause->needs[term])) return false;
    }
    live_.push_back(clause);
    by_conclusion_.add(space_, clause->conclusion.root(), clause);
    for (const Cell& cell : clause->conclusion.cells()) {
      if (clause->grade != Grade::Asked) type_exists_[index_of(cell.type)] = true;
    }
    return true;
  };
  while (std::erase_if(waiting, wake) > 0) continue;
  find_feeding([&](const logic::Signature& signature) { return feeds_pln(*this, signature); });
  for (Clause* clause : live_) {
    plan(*clause);
    if (clause->grade != Grade::Asked) index_terms(*clause);
  }
  std::vector<Type> defined;
  for (std::size_t type = 0; type < type_exists_.size(); ++type) {
    if (any_definition_of(static_cast<Type>(type))) defined.push_back(static_cast<Type>(type));
  }
  if (theories_) {
    for (const theory::Theory& theory : theories_->all()) defined.push_back(theory.head.type);
  }
  for (const logic::RelationId relation : feeding_)
    defined.push_back(user_rules_.rules()[relation].signature.type);
  find_footing(live_, defined);
}

bool Program::can_match(const Conjunct& term, const Need& need) const {
  const Cell* root = term.pattern.root();
  if (root->kind == Cell::Kind::Variable) {
    return need.grade > Grade::Counted || has_rates_ ||
           (need.grade == Grade::Counted && survey_.of(Type::Member).asserted);
  }
  for (const Cell& cell : term.pattern.cells()) {
    if (cell.kind == Cell::Kind::Link && &cell != root && !type_exists_[index_of(cell.type)]) return false;
  }
  const Occurrence occurrence = survey_.of(root->type);
  if (need.kind == Need::Kind::Unasserted) return occurrence.unasserted;
  if (need.kind == Need::Kind::Stated) return occurrence.unasserted || occurrence.asserted;
  return occurrence.asserted || is_derivable(root, need.grade);
}

bool Program::is_built(const Cell* pattern, Grade grade) const {
  bool found = grade >= Grade::Direct && may_be_premise(pattern);
  by_conclusion_.visit(space_, pattern,
                       [&](const Clause* clause) { found = found || clause->grade <= grade; });
  if (found || pattern->type == Type::none) return found;
  if (theories_ && grade >= Grade::Chained && !theories_->goals_of(pattern).empty()) return true;
  const std::optional<RuleId> definition = definition_of(pattern->type);
  if (!definition || grade_of(*definition) > grade) return false;
  return grade == Grade::Asked || survey_.of(pattern->type).stated ||
         rules_->choice(*definition) == Rulebook::Choice::ByName;
}

bool Program::has_clause_for(const Cell* pattern) const {
  bool found = may_be_premise(pattern) || (!by_conclusion_.untyped().empty() && may_be_term(pattern));
  by_conclusion_.visit(space_, pattern, [&](const Clause* /*clause*/) { found = true; });
  return found;
}

bool Program::may_be_term(const Cell* pattern) const {
  if (pattern->type == Type::none || survey_.of(pattern->type).as_term) return true;
  return pattern->kind == Cell::Kind::Constant && space_.is_node(pattern->atom());
}

bool Program::is_derivable(const Cell* pattern, Grade grade) const {
  if (grade == Grade::Asserted) return false;
  if (pattern->type == Type::none || is_built(pattern, grade)) return true;
  return may_be_term(pattern) && std::ranges::any_of(by_conclusion_.untyped(), [&](const Clause* clause) {
           return clause->grade <= grade;
         });
}

std::optional<RuleId> Program::any_definition_of(Type type) const {
  using namespace scalar;
  std::optional<RuleId> rule;
  const bool has_members = survey_.of(Type::Member).asserted;
  if (type == Type::And || type == Type::Or || type == Type::Not) rule = id_of<Connectives>();
  if (has_members && (type == Type::Subset || type == Type::ExtensionalSimilarity))
    rule = id_of<DirectIntroduction>();
  if (has_members && type == Type::Concept) rule = id_of<CountedRate>();
  if (type == Type::Attraction) rule = id_of<scalar::Attraction>();
  if (type == Type::IntensionalInheritance || type == Type::IntensionalSimilarity)
    rule = id_of<Intensional>();
  return rule;
}

std::optional<RuleId> Program::definition_of(Type type) const {
  const std::optional<RuleId> rule = any_definition_of(type);
  return rule && rules_->choice(*rule) != Rulebook::Choice::Off ? rule : std::nullopt;
}

Grade Program::grade_of(RuleId definition) const {
  const Grade grade = (*rules_)[definition].grade;
  return grade == Grade::Counted && rules_->choice(definition) == Rulebook::Choice::ByName ? Grade::Defined
                                                                                           : grade;
}

void Program::plan(Clause& clause) const {
  for (std::size_t place = 0; place < clause.terms.size(); ++place) {
    Conjunct& term = clause.terms[place];
    Need& need = clause.needs[place];
    need.is_derivable = need.is_premise() && is_derivable(term.pattern.root(), need.grade);
    term.deepest = need.is_derivable ? Tier::Derived : Tier::Stated;
    // Few stated atoms say nothing of how many will be derived.
    term.breadth = breadth_of(space_, term.pattern) + (need.is_derivable ? 64 : 0);
  }
}

void Program::index_terms(const Clause& clause) {
  std::optional<std::size_t> lead;
  for (std::size_t term = 0; term < clause.terms.size(); ++term) {
    if (!clause.needs[term].is_premise()) continue;
    if (clause.needs[term].is_derivable)
      derivable_terms_.add(space_, clause.terms[term].pattern.root(), {&clause, term});
    if (!lead || cost_of(clause.terms[term], 0) < cost_of(clause.terms[*lead], 0)) lead = term;
  }
  if (lead) {
    leading_terms_.add(space_, clause.terms[*lead].pattern.root(), {&clause, *lead});
  } else {
    unconditional_.push_back(&clause);
  }
}

bool Program::is_applied(AtomId node) const {
  const auto holds = [&](Side side, Type type) {
    return std::ranges::any_of(space_.incoming(node, side, Tier::Stated),
                               [&](AtomId link) { return space_.type(link) == type; });
  };
  std::atomic<Use>& use = uses_.reach(index_of(node));
  if (use == Use::Unread)
    use = holds(Side::First, Type::Evaluation) || holds(Side::Later, Type::Member) ? Use::Applied
                                                                                   : Use::Unapplied;
  return use == Use::Applied;
}

FrameTerms Program::frame_terms(AtomId atom) const {
  const std::span<const AtomId> parts = space_.children(atom);
  if (!has_rates_ || parts.size() != 2) return {};
  const Type type = space_.type(atom);
  if (is_conditional(type)) return {parts[0], parts[1]};
  if (type == Type::Member) return {.base = parts[1]};
  if (type != Type::Evaluation) return {};
  const auto open = space_.has_evidence(parts[0]) ? open_rates_.end() : open_rates_.find(parts[0]);
  return {.base = open != open_rates_.end() ? open->second : parts[0]};
}

}  // namespace credence
