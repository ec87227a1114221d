#include "definitions/definitions.hpp"

#include <algorithm>
#include <array>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/joint_share.hpp"
#include "credence/rules/logic/reader.hpp"

namespace credence {
namespace {

using scalar::id_of;

constexpr std::array class_links{Type::Subset, Type::ExtensionalSimilarity, Type::Attraction,
                                 Type::IntensionalInheritance, Type::IntensionalSimilarity};
constexpr std::array other_definable{Type::Concept, Type::And, Type::Or, Type::Not};

bool is_given(const logic::Term& goal) {
  return !goal.is_variable() && std::ranges::all_of(goal.parts, is_given);
}

AtomId given_atom(const logic::Term& part) { return part.is_constant() ? part.atom() : AtomId::none; }

}  // namespace

Definitions::Definitions(GoalSink& search, SearchState& state, const RunControl& control)
    : search_(search),
      state_(state),
      program_(state.program()),
      space_(program_.space()),
      control_(control),
      extensions_(space_, *this),
      individuals_(state),
      pool_(state.graph().new_pool()) {
  if (const auto& models = state.settings().models) joint_.emplace(*models, state, individuals_, control);
  if (program_.statistics().has_asserted_nodes &&
      program_.rules()->choice(id_of<scalar::BeliefPropagation>()) != Rulebook::Choice::Off)
    trees_.emplace(search, state, individuals_);
  for (std::size_t place = 0; place < index_of(Type::first_registered); ++place) {
    const auto type = static_cast<Type>(place);
    if ((is_conditional(type) || is_symmetric(type)) && program_.statistics().of(type).asserted)
      relating_links_.emplace(space_, program_.statistics());
  }
}

bool Definitions::is_chosen_by_name(RuleId rule) const {
  return program_.rules()->choice(rule) == Rulebook::Choice::ByName &&
         (*program_.rules())[rule].grade != Grade::Final;
}

Grade Definitions::grade_of(AtomId atom, RuleId rule) const {
  if (space_.type(atom) == Type::Not && space_.has_evidence(atom)) return Grade::Defined;
  return space_.tier(atom) == Tier::Stated || is_chosen_by_name(rule) ? program_.grade_of(rule)
                                                                      : Grade::Asked;
}

bool Definitions::fits(AtomId atom, RuleId rule) const {
  // A definition assumes independence or a closed world, and evidence knows better. A Not assumes nothing.
  const bool may_revise = space_.type(atom) == Type::Not ||
                          (rule == id_of<scalar::DirectIntroduction>() && is_chosen_by_name(rule));
  if ((space_.has_evidence(atom) && !may_revise) || has_free_variables(space_, atom)) return false;
  if (rule == id_of<scalar::CountedRate>()) return extensions_.has_members(atom);
  // Formulas over facts are left to the worlds.
  if (rule == id_of<scalar::Connectives>())
    return is_connective(space_, atom) && (logic::is_bare_term(space_, atom) || space_.has_evidence(atom));
  return space_.children(atom).size() == 2;
}

bool Definitions::enqueue(AtomId atom, std::optional<RuleId> rule) {
  if (!rule || !fits(atom, *rule)) return false;
  if (!std::exchange(is_requested_.reach(index_of(atom)), true)) {
    open_.push_back(&requests_.emplace_back(Request{atom, *rule}));
    state_.spend(2);
  }
  return true;
}

bool Definitions::request(AtomId atom) { return enqueue(atom, program_.definition_of(space_.type(atom))); }

bool Definitions::request_stated(AtomId atom, Grade grade) {
  const std::optional<RuleId> rule = program_.definition_of(space_.type(atom));
  return rule && grade_of(atom, *rule) <= grade && enqueue(atom, rule);
}

void Definitions::request_all_that_exist() {
  const auto request_type = [&](Type type) {
    if (!program_.definition_of(type)) return;
    std::vector<AtomId> stated;
    std::ranges::copy_if(space_.atoms_of_type(type), std::back_inserter(stated),
                         [&](AtomId atom) { return space_.tier(atom) == Tier::Stated; });
    sort_by_content(space_, stated);
    for (const AtomId atom : stated) request(atom);
  };
  std::ranges::for_each(other_definable, request_type);
  for (const Type type : class_links) {
    request_type(type);
    const std::optional<RuleId> rule = program_.definition_of(type);
    if (rule && is_chosen_by_name(*rule)) request_pairs(type, AtomId::none, AtomId::none);
  }
  if (trees_) {
    for (const AtomId atom : trees_->reached_against_rules()) state_.node_for(atom);
  }
  if (!joint_) return;
  for (const Type family : {Type::Inheritance, Type::Subset, Type::Implication}) {
    for (const Type type : {family, classes::similarity_of(family)}) {
      for (const AtomId link : joint_->links(type, AtomId::none, AtomId::none, Grade::Chained))
        state_.node_for(link);
    }
  }
}

std::vector<AtomId> Definitions::request_goal(const logic::Term& goal, Grade grade) {
  std::vector<AtomId> atoms = request_defined(goal, grade);
  if (joint_) std::ranges::copy(request_joint(goal, grade), std::back_inserter(atoms));
  if (trees_ && grade == Grade::Asked) std::ranges::copy(request_tree(goal), std::back_inserter(atoms));
  return atoms;
}

std::vector<AtomId> Definitions::request_tree(const logic::Term& goal) {
  const bool is_fact = goal.type == Type::Member || goal.type == Type::Evaluation;
  if (is_fact ? !trees_->has_rules() : !is_conditional(goal.type)) return {};
  if (!is_given(goal)) return is_fact ? trees_->reached_against_rules() : std::vector<AtomId>{};
  const AtomId atom = program_.user_rules().values().build(goal, {});
  return trees_->may_originate(atom) ? std::vector{atom} : std::vector<AtomId>{};
}

/// It only makes the atoms. They are answered once they have nodes.
std::vector<AtomId> Definitions::request_joint(const logic::Term& goal, Grade grade) {
  const bool is_link = classes::family_of(goal.type) != Type::none;
  if (!is_link && goal.type != Type::And && goal.type != Type::Or) return {};
  if (is_given(goal)) {
    const AtomId atom = program_.user_rules().values().build(goal, {});
    return joint_->answers(atom, grade) ? std::vector{atom} : std::vector<AtomId>{};
  }
  if (!is_link || goal.parts.size() != 2) return {};
  return joint_->links(goal.type, given_atom(goal.parts[0]), given_atom(goal.parts[1]), grade);
}

std::vector<AtomId> Definitions::request_defined(const logic::Term& goal, Grade grade) {
  const std::optional<RuleId> rule =
      program_.definition_of(goal.is_constant() ? space_.type(goal.atom()) : goal.type);
  if (!rule || (grade != Grade::Asked && (!is_chosen_by_name(*rule) || program_.grade_of(*rule) > grade)))
    return {};
  if (is_given(goal)) {
    const AtomId atom = program_.user_rules().values().build(goal, {});
    return request(atom) ? std::vector{atom} : std::vector<AtomId>{};
  }
  if (std::ranges::count(class_links, goal.type) == 0 || goal.parts.size() != 2) return {};
  return request_pairs(goal.type, given_atom(goal.parts[0]), given_atom(goal.parts[1]));
}

/// Either term may be none, for any.
std::vector<AtomId> Definitions::request_pairs(Type type, AtomId first, AtomId second) {
  const Side side = second != AtomId::none ? Side::Later : Side::First;
  const AtomId given = side == Side::First ? first : second;
  std::vector<AtomId> links;
  for (const AtomId term : given != AtomId::none ? std::vector{given} : extensions_.all()) {
    if (is_over()) break;
    for (const AtomId partner : extensions_.partners(type, term, side)) {
      const AtomId link = space_.add_link(
          type, side == Side::First ? std::array{term, partner} : std::array{partner, term}, Tier::Derived);
      if (request(link)) links.push_back(link);
    }
  }
  return links;
}

bool Definitions::is_over() {
  if (const std::optional<StopReason> reason = control_.should_stop()) state_.stop(*reason);
  return state_.is_over();
}

NodeId Definitions::obtain(AtomId atom) {
  // What one definition needs of another is built even if the other was not chosen.
  if (!space_.has_evidence(atom)) enqueue(atom, program_.any_definition_of(space_.type(atom)));
  const NodeId node = state_.node_for(atom);
  search_.want(atom, Grade::Asked);
  return state_.serves(node, space_.has_evidence(atom) ? Grade::Asserted : Grade::Asked) ? node
                                                                                         : NodeId::none;
}

std::optional<Defined> Definitions::read(const Request& request) {
  if (request.rule == id_of<scalar::Connectives>()) return define_connective(space_, *this, request.atom);
  if (request.rule == id_of<scalar::DirectIntroduction>()) return extensions_.define_overlap(request.atom);
  if (request.rule == id_of<scalar::CountedRate>()) return extensions_.define_rate(request.atom);
  if (request.rule == id_of<scalar::Attraction>()) return extensions_.define_attraction(request.atom);
  return extensions_.define_intensional(request.atom);
}

SearchState::Outcome Definitions::add(AtomId atom, const Defined& defined, Grade grade,
                                      Derivation* replaced) {
  const std::span<Input> inputs = pool_.allocate(defined.expression.size());
  std::ranges::copy(defined.expression, inputs.begin());
  state_.spend(inputs.size() / 32);
  Candidate candidate{.derivation = {.first_input = inputs.data(),
                                     .input_count = static_cast<std::uint32_t>(inputs.size()),
                                     .worth = static_cast<float>(defined.worth),
                                     .rule = defined.rule,
                                     .grade = grade},
                      .atom = atom};
  return state_.appraise(candidate) ? state_.commit(candidate, replaced) : SearchState::Outcome{};
}

/// Returns whether chaining has anything new to go on from.
bool Definitions::answer_new_nodes() {
  const std::size_t first = std::exchange(nodes_seen_, state_.graph().node_limit());
  bool has_delta = false;
  const auto add_answer = [&](AtomId atom, const Defined& defined, Grade grade) {
    const SearchState::Outcome outcome = add(atom, defined, grade);
    if (outcome.is_delta) search_.announce(outcome.node);
    has_delta = has_delta || outcome.is_delta;
  };
  std::vector<bool> is_decided(trees_ ? nodes_seen_ - first : 0);
  for (const auto& [atom, grade, model, estimate] :
       joint_ ? joint_->answer(first, nodes_seen_) : std::vector<JointAnswers::Answer>()) {
    const auto inputs = JointShare{estimate.value, model->weight(), estimate.error}.inputs();
    add_answer(atom, {id_of<scalar::HiddenFactors>(), {inputs.begin(), inputs.end()}}, grade);
    if (trees_) is_decided[index_of(state_.graph().find(atom)) - first] = model->weight() == 1;
  }
  constexpr std::size_t nodes_per_poll = 256;
  for (std::size_t place = 0; place < is_decided.size() && (place % nodes_per_poll != 0 || !is_over());
       ++place) {
    const AtomId atom = state_.graph()[static_cast<NodeId>(first + place)].atom;
    const std::optional<Defined> tree = is_decided[place] ? std::nullopt : trees_->define(atom);
    if (!tree) continue;
    const Grade on_request = space_.tier(atom) == Tier::Stated ? Grade::Final : Grade::Asked;
    add_answer(atom, *tree, as_placement(space_, atom) ? Grade::Chained : on_request);
    // Its premises have been asked for.
    has_delta = true;
  }
  return has_delta && !is_over();
}

/// Returns whether the derivation is new or different.
bool Definitions::record(Request& request, const Defined& defined) {
  Derivation* earlier = request.place ? &state_.graph().added(*request.place) : nullptr;
  if (earlier != nullptr && std::ranges::equal(earlier->inputs(), defined.expression)) return false;
  const Grade grade = grade_of(request.atom, request.rule);
  const std::size_t place = state_.graph().added_total();
  const SearchState::Outcome outcome = add(request.atom, defined, grade, earlier);
  if (outcome.node == NodeId::none) return false;
  if (earlier == nullptr) request.place = place;
  if (program_.has_clause_for(logic::Term::constant(request.atom))) search_.want(request.atom, grade);
  if (outcome.is_delta) search_.announce(outcome.node);
  return true;
}

/// Fetches the records of a request's parts, and then their nodes, a few turns before it is read.
void Definitions::prefetch_after(std::size_t item) const {
  constexpr std::size_t turns = 4;
  if (item + 2 * turns >= open_.size()) return;
  const DerivationGraph& graph = state_.graph();
  for (const AtomId part : space_.children(open_[item + 2 * turns]->atom)) {
    space_.prefetch(part);
    graph.prefetch_find(part);
  }
  for (const AtomId part : space_.children(open_[item + turns]->atom)) graph.prefetch(graph.find(part));
}

bool Definitions::update() {
  bool has_delta = false;
  // Reading one request may add others.
  for (std::size_t item = 0; item < open_.size() && (item % 64 != 0 || !is_over()); ++item) {
    prefetch_after(item);
    Request& request = *open_[item];
    const std::optional<Defined> defined = read(request);
    // The first reading asks for premises, which chaining has yet to find.
    has_delta = !std::exchange(request.was_read, true) || has_delta;
    if (!defined) continue;
    has_delta = record(request, *defined) || has_delta;
    request.is_final = defined->is_final;
  }
  std::erase_if(open_, [](const Request* request) { return request->is_final; });
  return answer_new_nodes() || has_delta;
}

}  // namespace credence
