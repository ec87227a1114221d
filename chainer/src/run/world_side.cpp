#include "run/world_side.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/io/brief.hpp"
#include "credence/rules/positions.hpp"
#include "run/grounding_context.hpp"
#include "run/stated_rows.hpp"
#include "tuning.hpp"
#include "worlds/dependence.hpp"

namespace credence {
namespace {

constexpr std::size_t atoms_per_task = 4096;

void give_up_if_stopped(const grounding::Database& database, std::size_t rows) {
  if (rows <= chainer_tuning::rows_after_stop) return;
  if (const std::optional<StopReason> reason = database.control().should_stop())
    throw ground::Stopped(*reason);
}

bool has_new_name(const AtomSpace& space, AtomId atom) {
  if (space.is_node(atom)) return space.tier(atom) != Tier::Stated && space.type(atom) != Type::Number;
  return std::ranges::any_of(space.children(atom), [&](AtomId part) { return has_new_name(space, part); });
}

}  // namespace

WorldSide::WorldSide(const Agenda& agenda, Search& search, const ChainSettings& settings,
                     const RunControl& control)
    : agenda_(agenda), program_(search.state().program()), space_(program_.space()), settings_(settings) {
  ground(search, control);
  if (!grounder_) return;
  give_up_if_stopped(grounder_->database(), grounder_->database().event_limit());
  if (has_heads_)
    loops_ = assembly::find_seam_loops(grounder_->database(), search.state().graph(), program_.user_rules());
  loops_.ever_looping = search.state().premises().ever_looping;
  for (const auto& [atom, loop] : loops_.of_atoms) loops_.ever_looping.insert(atom);
  assembly_.emplace(
      program_, grounder_->database(), search.state().graph(), loops_, *worlds_,
      assembly::Assembly::Settings{settings.cites_grounds, grounder_->strata().repeats_instances()});
  if (has_heads_ || assembly_->has_revisions()) marginals_ = settings.marginals_of(worlds_->program);
  assembly_->revise_statements(marginals_);
  negations_in_loops_ = assembly_->negations_in_loops();
  // The ground program has them all now, and the atoms of the answers are about to need their memory.
  assembly_->release_derivations();
  grounder_->database().release_records();
}

void WorldSide::ground(Search& search, const RunControl& control) {
  grounding::Wants wants{.relations = {agenda_.relations().begin(), agenda_.relations().end()},
                         .takes_any_order = true};
  for (const Observed& observed : agenda_.observations()) wants.questions.push_back(&observed.goal);
  for (const Asked& asked : agenda_.questions()) {
    places_.push_back(wants.questions.size());
    if (asked.for_worlds) wants.questions.push_back(&*asked.for_worlds);
  }
  first_head_ = wants.questions.size();

  bool has_grown = false;
  const auto estimator = [&](const logic::Signature& signature, std::span<const AtomId> goals) {
    const std::size_t before = search.state().graph().added_total() + search.state().graph().node_limit();
    std::vector<AtomId> atoms = search.estimate(signature, goals);
    has_grown =
        has_grown || search.state().graph().added_total() + search.state().graph().node_limit() > before;
    return atoms;
  };
  grounding::Context context = grounding_context(program_, settings_, estimator);
  // All proofs of all conclusions may be a hundred times as many as those, and one shows that each is
  // certain.
  if (settings_.cites_grounds && !wants.relations.empty())
    context.certain_proofs = grounding::CertainProofs::One;
  const auto lacks_heads = [&] { return !has_heads_ && search.needs_premises() && !agenda_.heads().empty(); };
  for (bool is_due = true; is_due;) {
    if (lacks_heads()) {
      for (const logic::Question& head : agenda_.heads()) wants.questions.push_back(&head);
      has_heads_ = true;
    }
    if (wants.relations.empty() && wants.questions.empty()) return;
    grounder_.reset();
    grounder_ = std::make_unique<grounding::Grounder>(agenda_.rules(), wants, context, control);
    // Valuing may show more to be known than the joins were told.
    is_due = std::exchange(has_grown, false) && search.conclude();
    if (is_due) search.finish();
    // What a spent budget keeps must not depend on the threads.
    const bool is_cut_by_chance =
        stop_reason() == StopReason::AtomBudget && !grounder_->database().keeps_order();
    if (is_cut_by_chance) wants.takes_any_order = false;
    is_due = is_due || is_cut_by_chance || lacks_heads();
  }
}

std::vector<AtomId> WorldSide::atoms_of(const logic::Question& question, grounding::AnswerRows rows) const {
  const UserRules& base = program_.user_rules();
  const bool is_row = agenda_.rules()[question.relation].signature.holds_atoms();
  std::vector<AtomId> atoms(rows.size());
  parallel_each(atoms.size(), atoms_per_task, [&](std::size_t number) {
    if (number % atoms_per_task == 0) give_up_if_stopped(grounder_->database(), atoms.size());
    if (is_row && grounding::is_stated(rows.event(number))) {
      atoms[number] = grounding::stated_atom(rows.event(number));
    } else {
      const AtomId atom = rows.variables == 0 && question.atom != AtomId::none && !is_row
                              ? question.atom
                              : base.values().build(question.term, rows.values(number));
      atoms[number] = is_row ? base.as_stated(atom) : atom;
    }
  });
  return atoms;
}

Premises WorldSide::premises(const Premises& read) {
  Premises premises{.loops = loops_.of_atoms, .ever_looping = loops_.ever_looping};
  std::uint32_t round = 1;
  for (const auto& [atom, conclusion] : read.atoms) round = std::max(round, conclusion.round + 1);
  for (std::size_t head = 0; has_heads_ && head < agenda_.heads().size(); ++head) {
    const logic::Question& question = agenda_.heads()[head];
    const grounding::AnswerRows rows = grounder_->answers(first_head_ + head);
    const std::vector<AtomId> atoms = atoms_of(question, rows);
    for (std::size_t number = 0; number < atoms.size(); ++number) {
      const Word event = rows.event(number);
      const std::optional<ground::Literal> literal = assembly_->by_rules(event);
      if (!literal || has_free_variables(space_, atoms[number]) || premises.atoms.contains(atoms[number]))
        continue;
      GroundAtom premise = assembly_->describe(atoms[number], event);
      if (premise.is_asserted) continue;
      premise.literal = *literal;
      TruthValue value = marginals_(*literal);
      if (premise.count > 0) value.count = premise.count;
      if (!value.known() || (value.strength == 0 && !premise.may_be_impossible)) continue;
      const auto earlier = read.atoms.find(premise.atom);
      premises.atoms[premise.atom] = {value, earlier != read.atoms.end() ? earlier->second.round : round};
      worlds_->premises.push_back(premise);
    }
  }
  marginals_ = {};
  return premises;
}

std::uint32_t WorldSide::add_atom(const GroundAtom& atom) {
  std::uint32_t& place = place_of_atom_.reach(index_of(atom.atom));
  if (place == 0) {
    worlds_->atoms.push_back(atom);
    return (place = static_cast<std::uint32_t>(worlds_->atoms.size())) - 1;
  }
  // A rule whose head keeps a variable proves the atom by an event of its own.
  GroundAtom& known = worlds_->atoms[place - 1];
  if (known.literal != atom.literal)
    known = {.atom = atom.atom,
             .literal = assembly_->either(known.literal, atom.literal),
             .may_be_impossible = known.may_be_impossible};
  known.may_be_impossible = known.may_be_impossible || atom.may_be_impossible;
  return place - 1;
}

bool WorldSide::leaves_rows(logic::RelationId relation) const {
  const grounding::Traits& traits = grounder_->strata()[relation];
  const logic::Signature& signature = agenda_.rules()[relation].signature;
  return settings_.leaves_rows && traits.is_certain && traits.is_datalog && agenda_.observations().empty() &&
         signature.arity > 0 &&
         (signature.form == logic::Signature::Form::Predicate ||
          signature.form == logic::Signature::Form::Link);
}

CertainRows WorldSide::take_certain_answers(std::size_t question) {
  const std::optional<logic::Question>& asked = agenda_.questions()[question].for_worlds;
  if (!asked || asked->variables.empty() || !leaves_rows(asked->relation)) return {};
  const logic::Signature& signature = agenda_.rules()[asked->relation].signature;
  // An answer is spelled as its question is, and that may write a number in another way than its row.
  const logic::Terms spelled = tuple_of(program_.user_rules().values(), asked->term).arguments;
  const auto is_nested = [](const logic::Term& argument) { return !argument.parts.empty(); };
  if (spelled != asked->arguments || std::ranges::any_of(spelled, is_nested)) return {};
  CertainRows rows{&space_, signature, spelled, asked->variables.size(),
                   grounder_->release_answers(places_[question])};
  stated_answers_[question] = take_stated(rows, program_.user_rules().facts());
  return rows;
}

std::vector<Match> WorldSide::matches(std::size_t question) {
  const Asked& asked = agenda_.questions()[question];
  if (!asked.for_worlds) return {};
  grounding::AnswerRows rows = grounder_->answers(places_[question]);
  if (const auto stated = stated_answers_.find(question); stated != stated_answers_.end())
    rows.words = stated->second;
  const std::vector<AtomId> atoms = atoms_of(*asked.for_worlds, rows);
  const bool is_formula = logic::is_formula(space_, asked.atom);

  std::vector<Match> matches;
  matches.reserve(atoms.size());
  for (std::size_t number = 0; number < atoms.size(); ++number) {
    if (number % atoms_per_task == 0) give_up_if_stopped(grounder_->database(), atoms.size());
    if (!assembly_->is_known(rows.event(number))) continue;
    GroundAtom atom = assembly_->describe(atoms[number], rows.event(number));
    if (rows.variables > 0 && space_.has_variables(atom.atom) && has_free_variables(space_, atom.atom)) {
      if (is_formula) continue;
      if (atom.literal != ground::always && !grounder_->strata()[asked.for_worlds->relation].is_crisp)
        throw Error(
            Error::Kind::Input,
            "an uncertain answer to this question is not ground: nothing gives one of its variables a value",
            position_of(space_, asked.clause));
    }
    atom.may_be_impossible = atom.may_be_impossible || is_formula || asked.clause != AtomId::none;
    const std::size_t before = worlds_->atoms.size();
    const std::span<const Word> values = rows.values(number);
    Match match{.atom = atom.atom, .world = add_atom(atom), .values = {values.begin(), values.end()}};
    const bool may_repeat = match.world < before && assembly_->has_open_answers();
    if (!may_repeat ||
        std::ranges::none_of(matches, [&](const Match& other) { return other.values == match.values; }))
      matches.push_back(std::move(match));
  }
  const bool is_closed =
      asked.clause != AtomId::none && rows.variables == 0 && stop_reason() == StopReason::Complete;
  if (matches.empty() && is_closed)
    matches.push_back(
        {.atom = asked.atom,
         .world = add_atom({.atom = asked.atom, .literal = ground::never, .may_be_impossible = true})});
  return matches;
}

void WorldSide::add_atoms(const logic::Signature& signature, std::span<const Word> rows, std::size_t count) {
  if (count == 0) return;
  const std::size_t width = rows.size() / count;
  std::vector<AtomId> atoms(count);
  parallel_ranges(count, atoms_per_task, [&](std::size_t begin, std::size_t end) {
    AtomSpace::Inserter inserter(space_, Tier::Derived);
    for (std::size_t first = begin; first < end; first += atoms_per_task) {
      give_up_if_stopped(grounder_->database(), count);
      logic::add_atoms(inserter, signature, rows.data() + first * width, width,
                       std::span(atoms).subspan(first, std::min(atoms_per_task, end - first)));
    }
  });
  const bool has_aliases = program_.user_rules().facts().rows(signature).has_aliases;
  if (worlds_->atoms.empty()) reserve_dense(worlds_->atoms, count);
  for (std::size_t number = 0; number < count; ++number) {
    const Word event =
        width > signature.arity ? rows[number * width + signature.arity] : grounding::always_event;
    if (assembly_->is_known(event))
      add_atom(assembly_->describe(
          has_aliases ? program_.user_rules().as_stated(atoms[number]) : atoms[number], event));
  }
}

std::vector<CertainRows> WorldSide::add_conclusions() {
  if (!grounder_) return {};
  std::map<const logic::Relation*, logic::RelationId> wanted;
  for (const logic::RelationId relation : agenda_.relations()) {
    if (grounder_->strata()[relation].is_enumerable) wanted[&agenda_.rules()[relation]] = relation;
  }
  const bool is_observed = !agenda_.observations().empty();
  std::vector<CertainRows> left;
  std::set<logic::Signature> left_signatures;
  for (grounding::DerivedTable& derived : grounder_->database().tables()) {
    if (!derived.holds_atoms() || derived.relation->is_library) continue;
    const logic::Signature& signature = derived.relation->signature;
    grounding::Table& table = derived.table;
    const auto found = wanted.find(derived.relation);
    if (found != wanted.end() && leaves_rows(found->second)) {
      CertainRows& rows =
          left.emplace_back(CertainRows{&space_, signature, logic::numbered_variables(signature.arity),
                                        signature.arity, table.release_rows()});
      // The stated ones are no conclusions, since certain rules leave them as they are.
      std::ignore = take_stated(rows, program_.user_rules().facts());
      left_signatures.insert(signature);
    } else if (found != wanted.end() || (is_observed && derived.relation->rules.empty())) {
      add_atoms(signature, {table.row(0), table.size() * table.width()}, table.size());
    }
  }
  if (!is_observed) {
    // A `query` clause may have asked for some of those rows.
    std::erase_if(worlds_->atoms, [&](const GroundAtom& atom) {
      return atom.literal == ground::always &&
             left_signatures.contains(logic::signature_of(space_, atom.atom));
    });
    return left;
  }
  add_observations();
  for (std::size_t place = 0; place < assembly_->facts().size(); ++place) {
    const AtomId fact = assembly_->facts()[place];
    if (place_of_atom_.reach(index_of(fact)) == 0)
      add_atom(assembly_->describe(fact, grounding::stated_event(fact)));
  }
  return left;
}

void WorldSide::add_observations() {
  for (std::size_t place = worlds_->observations.size(); place < agenda_.observations().size(); ++place) {
    Observation& observation = worlds_->observations.emplace_back(agenda_.observations()[place].observation);
    ground::Literal holds = ground::never;
    bool is_known = false;
    for (const Word event : grounder_->answers(place).words) {
      holds = assembly_->either(holds, assembly_->literal_of(event));
      is_known = is_known || assembly_->is_known(event);
    }
    const bool is_given = observation.statement == AtomId::none && observation.atom != AtomId::none;
    observation.is_unknown =
        !is_known && is_given && (observation.holds || has_new_name(space_, observation.atom));
    worlds_->program.observations.push_back(observation.holds ? holds : !holds);
  }
}

std::shared_ptr<Worlds> WorldSide::finish(std::vector<Warning>& warnings) {
  if (!grounder_) return worlds_;
  for (const AtomId statement : negations_in_loops_) {
    if (space_.type(statement) == Type::CausalRule)
      throw Error(Error::Kind::Input,
                  "negation through a loop: a fact depends on its own negation by this clause",
                  position_of(space_, statement));
    warnings.push_back(
        {"negation through a loop: a fact depends on its own negation by this rule, so what that leaves open "
         "counts as false",
         position_of(space_, statement)});
  }
  if (!worlds_->conflicts.empty()) {
    const AtomId first = worlds_->conflicts.front().atom;
    warnings.push_back({fmt::format("{} is stated as certain, but certain rules contradict it and prevail; "
                                    "`check` lists all such conflicts",
                                    to_brief(space_, first)),
                        position_of(space_, first)});
  }
  for (const logic::RelationId relation : agenda_.relations()) {
    const logic::Relation& listed = agenda_.rules()[relation];
    if (grounder_->strata()[relation].is_enumerable) continue;
    warnings.push_back(
        {fmt::format(
             "{} is not listed, since its rules need an argument to be given; ask for what you want of it",
             describe(space_, listed.signature)),
         position_of(space_, listed.rules.front()->statement)});
  }

  // Observations that were cut short would seem to be impossible.
  const bool is_cut_short = stop_reason() != StopReason::Complete && stop_reason() != StopReason::DepthLimit;
  if (is_cut_short && !agenda_.observations().empty()) {
    worlds_->observations.clear();
    worlds_->program.observations.clear();
    for (GroundAtom& atom : worlds_->atoms) atom = {.atom = atom.atom};
    return worlds_;
  }
  add_observations();
  if (worlds_->observations.empty() && assembly_->guesses().empty()) return worlds_;
  const std::vector<bool> is_guessed = assembly::resting_on(worlds_->program, assembly_->guesses());
  const std::vector<bool> is_moved = assembly::meeting_observations(worlds_->program);
  for (GroundAtom& atom : worlds_->atoms) {
    atom.rests_on_estimate = is_guessed[index_of(atom.literal.event())];
    atom.meets_observation = is_moved[index_of(atom.literal.event())];
  }
  return worlds_;
}

}  // namespace credence
