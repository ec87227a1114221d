#include "program/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/variables.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/positions.hpp"
#include "credence/theory/theories.hpp"
#include "program/seam.hpp"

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
      statistics_(catalogue_->surveyor.statistics()),
      user_rules_(catalogue_->values, catalogue_->facts, statistics_.rules, *rules_,
                  std::bind_front(&Program::warn, this)),
      clauses_(compile_declared_rules(space_, *rules_)) {
  const AtomSpace& space = space_;
  for (const AtomId link : statistics_.malformed) {
    const std::size_t required = required_arity(space.type(link));
    warn(link,
         fmt::format("{} takes {} {}{}, but has {} here: it is stored, but will not fire",
                     space.type_name(space.type(link)), required, required == 1 ? "part" : "parts",
                     as_binder(space, link) ? " besides its variables" : "", space.children(link).size()));
  }
  for (const AtomId atom : statistics_.with_variables) {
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
  has_rates_ = statistics_.has_asserted_nodes || !open_rates_.empty() ||
               std::ranges::any_of(statistics_.types, is_asserted_term) ||
               (statistics_.of(Type::Member).asserted && grade_of(counted_rate) == Grade::Defined);
  keep_clauses_that_can_fire();
  if (!live_.empty()) space_.intern_rows();
}

void Program::warn(AtomId atom, std::string message) {
  warnings_.push_back({std::move(message), position_of(space_, atom)});
}

void Program::read_open_rates() {
  for (const AtomId atom : statistics_.with_variables) {
    if (const AtomId predicate = predicate_of_open_formula(space_, atom); predicate != AtomId::none)
      open_rates_.try_emplace(predicate, atom);
  }
}

void Program::find_feeding(const std::function<bool(const logic::Signature&)>& keeps) {
  feeding_.clear();
  feeding_heads_.clear();
  const logic::RuleSet& rules = user_rules_.rules();
  for (std::size_t place = 0; place < rules.size(); ++place) {
    const auto id = static_cast<logic::RelationId>(place);
    const logic::Relation& relation = rules[id];
    if (relation.rules.empty() || relation.is_library || !relation.signature.holds_atoms() ||
        !keeps(relation.signature))
      continue;
    feeding_.push_back(id);
    feeding_heads_.emplace(relation.signature.type, relation.signature.head);
  }
}

bool Program::may_be_premise(const logic::Term& pattern) const {
  if (feeding_.empty() || pattern.is_variable()) return !feeding_.empty();
  const Type type = type_of(pattern);
  const logic::Term link = user_rules_.values().opened(pattern);
  const logic::Term& head = type == Type::Evaluation && !link.parts.empty() ? link.parts[0] : link;
  const auto first = feeding_heads_.lower_bound({type, AtomId::none});
  if (first == feeding_heads_.end() || first->first != type) return false;
  return !head.is_constant() || first->second == AtomId::none || feeding_heads_.contains({type, head.atom()});
}

void Program::read_theories() {
  if (rules_->choice(scalar::id_of<scalar::LearnedTheory>()) == Rulebook::Choice::Off) return;
  if (auto stated = theory::read_theories(space_, std::bind_front(&Program::warn, this)))
    theories_ = std::make_shared<Theories>(space_, *std::move(stated));
}

void Program::keep_clauses_that_can_fire() {
  type_exists_.resize(space_.type_limit());
  for (std::size_t type = 0; type < type_exists_.size(); ++type) {
    type_exists_[type] = statistics_.of(static_cast<Type>(type)).stated;
  }
  find_feeding([](const logic::Signature& /*signature*/) { return true; });
  std::vector<Clause*> waiting;
  for (Clause& clause : clauses_) waiting.push_back(&clause);
  const auto note_types = [&](const auto& self, const logic::Term& term) -> void {
    type_exists_[index_of(type_of(term))] = true;
    for (const logic::Term& part : term.parts) self(self, part);
  };
  const auto wake = [&](const Clause* clause) {
    if (!std::ranges::all_of(clause->conditions, std::bind_front(&Program::can_match, this))) return false;
    live_.push_back(clause);
    Grade& nearest = nearest_conclusion_.try_emplace(clause->conclusion.type, clause->grade).first->second;
    nearest = std::min(nearest, clause->grade);
    if (clause->grade != Grade::Asked) note_types(note_types, clause->conclusion);
    return true;
  };
  while (std::erase_if(waiting, wake) > 0) continue;
  find_feeding([&](const logic::Signature& signature) { return feeds_pln(*this, signature); });
  for (Clause& clause : clauses_) plan(clause);
}

bool Program::can_match(const Condition& condition) const {
  const logic::Term& pattern = condition.pattern;
  const Need& need = condition.need;
  if (pattern.is_variable()) {
    return !need.is_premise() || need.up_to > Grade::Counted || has_rates_ ||
           (need.up_to == Grade::Counted && statistics_.of(Type::Member).asserted);
  }
  const auto may_exist = [&](const auto& self, const logic::Term& link) -> bool {
    return std::ranges::all_of(link.parts, [&](const logic::Term& part) {
      return part.kind != logic::Term::Kind::Link || (type_exists_[index_of(part.type)] && self(self, part));
    });
  };
  if (!may_exist(may_exist, pattern)) return false;
  const Occurrence occurrence = statistics_.of(type_of(pattern));
  if (need.kind == Need::Kind::Unasserted) return occurrence.unasserted;
  if (need.kind == Need::Kind::Mentioned) return occurrence.unasserted || occurrence.asserted;
  return occurrence.asserted || is_derivable(pattern, need.up_to);
}

bool Program::concludes(Type type, Grade grade) const {
  const auto nearest = nearest_conclusion_.find(type);
  return nearest != nearest_conclusion_.end() && nearest->second <= grade;
}

bool Program::is_concluded_as_term(const logic::Term& pattern, Grade grade) const {
  return concludes(Type::none, grade) && (pattern.is_variable() || statistics_.of(type_of(pattern)).as_term ||
                                          (pattern.is_constant() && space_.is_node(pattern.atom())));
}

bool Program::has_clause_for(const logic::Term& pattern) const {
  return concludes(type_of(pattern), Grade::Asked) || is_concluded_as_term(pattern, Grade::Asked) ||
         may_be_premise(pattern);
}

bool Program::has_other_sources(Type type) const {
  const auto feeding = feeding_heads_.lower_bound({type, AtomId::none});
  return any_definition_of(type) || (theories_ && theories_->concludes(type)) ||
         (feeding != feeding_heads_.end() && feeding->first == type);
}

bool Program::is_derivable(const logic::Term& pattern, Grade grade) const {
  if (grade == Grade::Asserted) return false;
  const Type type = type_of(pattern);
  if (pattern.is_variable() || concludes(type, grade) || is_concluded_as_term(pattern, grade) ||
      (grade >= Grade::Direct && may_be_premise(pattern)) ||
      (theories_ && grade >= Grade::Chained && !theories_->goals_of(pattern).empty()))
    return true;
  // The hidden factors give the links that lead out of their set; see JointAnswers.
  if (grade >= Grade::Direct && is_conditional(type) && statistics_.has_asserted_nodes &&
      statistics_.of(type).asserted &&
      rules_->choice(scalar::id_of<scalar::HiddenFactors>()) != Rulebook::Choice::Off)
    return true;
  const std::optional<RuleId> definition = definition_of(type);
  if (!definition || grade_of(*definition) > grade) return false;
  return grade == Grade::Asked || statistics_.of(type).stated ||
         rules_->choice(*definition) == Rulebook::Choice::ByName;
}

std::optional<RuleId> Program::any_definition_of(Type type) const {
  using namespace scalar;
  std::optional<RuleId> rule;
  const bool has_members = statistics_.of(Type::Member).asserted;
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

/// Whether each link of the type that can be concluded has a subject that stands first in a stated link too,
/// as under deduction alone.
bool Program::keeps_subjects(Type type) const {
  const auto keeps = [&](const Clause* clause) {
    const logic::Term& conclusion = clause->conclusion;
    return clause->grade == Grade::Asked || !conclusion.is_link(type) || conclusion.parts.empty() ||
           std::ranges::any_of(clause->conditions, [&](const Condition& condition) {
             const logic::Term& link = condition.pattern;
             return link.is_link(type) && !link.parts.empty() && link.parts[0] == conclusion.parts[0];
           });
  };
  return !space_.is_unordered(type) && !has_other_sources(type) && std::ranges::all_of(live_, keeps);
}

void Program::plan(Clause& clause) const {
  for (Condition& condition : clause.conditions)
    condition.is_derivable =
        condition.need.is_premise() && is_derivable(condition.pattern, condition.need.up_to);
  for (const Condition& next : clause.conditions) {
    if (!next.is_derivable || next.pattern.parts.empty() || !keeps_subjects(next.pattern.type)) continue;
    for (Condition& stated : clause.conditions) {
      const logic::Terms& parts = stated.pattern.parts;
      const auto part = std::ranges::find(parts, next.pattern.parts[0]);
      if (!stated.is_derivable && part != parts.end() && !space_.is_unordered(stated.pattern.type))
        stated.need.leads_on = static_cast<std::uint32_t>(part - parts.begin());
    }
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
