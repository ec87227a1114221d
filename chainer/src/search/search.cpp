#include "search/search.hpp"

#include <algorithm>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/logic/pattern.hpp"

namespace credence {

Search::Search(const Program& program, const ChainSettings& settings, const Premises& premises,
               const RunControl& control, Direction direction)
    : space_(program.space()),
      program_(program),
      control_(control),
      depth_limit_(settings.depth),
      state_(program, settings, premises, control,
             direction == Direction::Forward ? Fill::Dense : Fill::Sparse),
      goals_(state_.database(),
             depth_limit_ != ChainSettings::any_depth ? std::optional(depth_limit_) : std::nullopt),
      known_(state_),
      joins_(*this, goals_, known_),
      definitions_(*this, state_, control),
      predictions_(*this, state_, control) {
  for (const AtomId atom : concluded_atoms(space_, premises)) known_.add(atom, Grade::Direct, 1);
  if (direction == Direction::Forward) ask(logic::Term::variable(0), Grade::Final);
}

const Goals* Search::ask(const logic::Term& term, Grade up_to) {
  if (term.is_constant()) {
    request_atom(term.atom(), up_to, depth_limit_);
    return nullptr;
  }
  const auto [shape, slots] = shape_goal(space_, term, {});
  std::vector<AtomId> row;
  for (const logic::Term& slot : slots) row.push_back(program_.user_rules().values().build(slot, {}));
  Goals& goals = goals_.of(shape, up_to);
  request(goals, row, depth_limit_);
  return &goals;
}

std::vector<NodeId> Search::answers(const logic::Term& term, Grade up_to, const Goals* goals) const {
  std::vector<NodeId> nodes;
  const auto add = [&](AtomId atom) {
    const NodeId node = state_.serving(atom, up_to);
    if (node == NodeId::none) return;
    if (goals == nullptr || state_.graph()[node].grade != Grade::Asked || goals->built.contains(atom))
      nodes.push_back(node);
  };
  logic::visit_candidates(space_, {.term = term, .deepest = Tier::Derived}, std::cref(add));
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

void Search::want(AtomId atom, Grade up_to) {
  if (asks_everything_) return;
  // What only a question would build gives way to any other derivation.
  if (space_.has_evidence(atom) || state_.serving(atom, std::min(up_to, Grade::Chained)) != NodeId::none)
    return complete(state_.node_for(atom));
  if (state_.is_given(atom)) state_.node_for(atom);
  wanted_.emplace_back(atom, up_to);
}

std::vector<AtomId> Search::estimate(const logic::Signature& signature, std::span<const AtomId> goals) {
  logic::Terms terms;
  for (const AtomId goal : goals)
    ask(terms.emplace_back(read_pattern(program_.user_rules().values(), goal).term), Grade::Final);
  saturate();
  std::vector<AtomId> atoms;
  for (const logic::Term& term : terms) {
    for (const NodeId node : answers(term, Grade::Final, nullptr)) {
      const AtomId atom = state_.graph()[node].atom;
      if (state_.is_derived(node) && logic::signature_of(space_, atom) == signature) atoms.push_back(atom);
    }
  }
  sort_by_content(space_, atoms);
  return atoms;
}

void Search::complete(NodeId id) {
  if (is_complete_.size() <= index_of(id)) is_complete_.resize(2 * index_of(id) + 1);
  if (is_complete_[index_of(id)]) return;
  is_complete_[index_of(id)] = true;
  const Node& node = state_.graph()[id];
  if (has_free_variables(space_, node.atom)) return;
  // Last resorts count only for an atom that has nothing better.
  const Grade up_to = node.value.known() ? std::max(node.grade, Grade::Chained) : Grade::Chained;
  if (program_.is_derivable(logic::Term::constant(node.atom), up_to)) wanted_.emplace_back(node.atom, up_to);
}

void Search::announce(NodeId id) {
  const Node& node = state_.graph()[id];
  if (announced_.size() <= index_of(id)) announced_.resize(2 * index_of(id));
  known_.add(node.atom, node.grade, node.depth, std::exchange(announced_[index_of(id)], node.grade));
}

/// A link is spelled out, so that it is the same goal before and after the link exists.
void Search::request_atom(AtomId atom, Grade up_to, std::uint32_t depth) {
  if (space_.is_node(atom)) return request(goals_for_atoms(Type::none, 0, up_to), {&atom, 1}, depth);
  const std::span<const AtomId> parts = space_.children(atom);
  request(goals_for_atoms(space_.type(atom), parts.size(), up_to), parts, depth);
}

/// Those that give all parts of a link, or without a type those that give a whole atom.
Goals& Search::goals_for_atoms(Type type, std::size_t arity, Grade up_to) {
  Goals*& goals = goals_for_atoms_[{type, arity, up_to}];
  if (goals != nullptr) return *goals;
  const logic::Term given = logic::Term::variable(0);
  const logic::Term pattern = type == Type::none ? given : logic::Term::link(type, {arity, given});
  return *(goals = &goals_.of(shape_goal(space_, pattern, {true}).shape, up_to));
}

void Search::request(Goals& goals, std::span<const AtomId> row, std::uint32_t depth) {
  const bool is_everything = goals.shape.term.is_variable() && goals.shape.is_wide();
  if (depth == 0 && !is_everything) {
    if (program_.is_derivable(goals.shape.goal(row), goals.up_to)) state_.stop(StopReason::DepthLimit);
    return;
  }
  if (!goals_.add(goals, row, depth)) return;
  if (goals.rows.table.size() == 1) apply_clauses(goals);
  if (!is_everything) return open(goals, row, depth);
  if (goals.up_to == Grade::Final) return open_everything();
  request(goals_.of(goals.shape, Grade::Final), {}, depth_limit_);
}

/// A question's own goals get the clauses that build for it. All other clauses work for goals that may be
/// shared.
void Search::apply_clauses(Goals& goals) {
  const bool is_for_links = !goals.shape.term.is_variable();
  for (const Clause* clause : program_.live_clauses()) {
    const bool concludes_link = clause->conclusion.kind == logic::Term::Kind::Link;
    if (clause->grade <= goals.up_to && (clause->grade == Grade::Asked) == (goals.up_to == Grade::Asked) &&
        (concludes_link == is_for_links || (!is_for_links && goals.shape.is_wide())))
      joins_.apply(*clause, goals);
  }
}

void Search::open(Goals& goals, std::span<const AtomId> row, std::uint32_t depth) {
  const bool is_whole_atom = goals.shape.term.is_variable();
  if (is_whole_atom && !space_.is_node(row[0])) {
    if (goals.up_to == Grade::Asked) request(goals_.of(goals.shape, Grade::Final), row, depth);
    return request_atom(row[0], goals.up_to, depth);
  }
  open_stated(goals, row, depth);
  const Type type = is_whole_atom ? space_.type(row[0]) : goals.shape.term.type;
  if (goals.up_to != Grade::Asked && !program_.has_other_sources(type) && !state_.settings().models) return;

  const logic::Term goal = goals.shape.goal(row);
  needs_premises_ = needs_premises_ || (goals.up_to >= Grade::Direct && program_.may_be_premise(goal));
  for (const AtomId atom :
       goals.shape.is_open ? std::vector<AtomId>() : definitions_.request_goal(goal, goals.up_to)) {
    state_.node_for(atom);
    if (goals.up_to == Grade::Asked && goals.shape.frees > 0) goals.built.insert(atom);
  }
  if (goals.up_to == Grade::Asked && program_.has_clause_for(goal)) {
    if (goals.shared == nullptr) goals.shared = &goals_.of(goals.shape, Grade::Final);
    request(*goals.shared, row, depth);
  } else if (goals.up_to >= Grade::Chained) {
    predictions_.request(goal, goals.up_to == Grade::Asked ? state_.settings().limit : Predictions::no_limit);
  }
}

/// Definitions, and clauses that conclude a bare variable, conclude only atoms that a source mentions.
void Search::open_stated(const Goals& goals, std::span<const AtomId> row, std::uint32_t depth) {
  const logic::Term& shape = goals.shape.term;
  if (shape.is_variable()) return void(definitions_.request_stated(row[0], goals.up_to));
  const bool may_be_term = program_.is_concluded_as_term(shape, goals.up_to);
  if (!may_be_term && !program_.definition_of(shape.type)) return;
  std::vector<AtomId> registers;
  goals.shape.fill(row, registers);
  for (const AtomId atom : logic::candidates(space_, {shape, registers, goals.shape.is_open},
                                             [](AtomId /*atom*/) { return true; })) {
    definitions_.request_stated(atom, goals.up_to);
    if (!may_be_term) continue;
    // This goal has done all else that a goal for the atom would.
    Goals& of_atom = goals_for_atoms(Type::none, 0, goals.up_to);
    if (goals_.add(of_atom, {&atom, 1}, depth) && of_atom.rows.table.size() == 1) apply_clauses(of_atom);
  }
}

void Search::open_everything() {
  asks_everything_ = needs_premises_ = true;
  state_.add_all_given();
  definitions_.request_all_that_exist();
  predictions_.request(logic::Term::variable(0));
}

bool Search::poll() {
  control_.report({"chaining", state_.conclusions()});
  if (const std::optional<StopReason> reason = control_.should_stop()) state_.stop(*reason);
  return !state_.is_over();
}

void Search::chain() {
  constexpr std::size_t rounds_per_poll = 16;
  constexpr std::size_t goals_per_poll = 4096;
  for (std::size_t round = 0; round % rounds_per_poll == 0 ? poll() : !state_.is_over(); ++round) {
    for (std::size_t place = 0; place < wanted_.size() && ((place + 1) % goals_per_poll != 0 || poll());
         ++place)
      request_atom(wanted_[place].first, wanted_[place].second, depth_limit_);
    wanted_.clear();
    if (joins_.run_round()) continue;
    if (!predictions_.has_requests()) return;
    predictions_.answer();
  }
}

void Search::saturate() {
  do {
    chain();
  } while (!state_.is_over() && definitions_.update());
}

bool Search::conclude() {
  control_.report({"valuing"});
  const std::vector<NodeId> woken = state_.conclude();
  for (const NodeId node : woken) announce(node);
  return !woken.empty() && !state_.is_over();
}

void Search::finish() {
  do {
    saturate();
  } while (conclude());
}

}  // namespace credence
