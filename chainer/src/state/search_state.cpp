#include "state/search_state.hpp"

#include <algorithm>
#include <limits>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/ground/poll.hpp"
#include "credence/rules/logic/reader.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

constexpr std::size_t nodes_per_task = 4096;

// What a run takes at its peak, as measured: a conclusion with its atom, its node and its printed answer, and
// a derivation with its copy and its place in the ordering of a loop.
constexpr std::size_t bytes_per_graph_node = 320;
constexpr std::size_t bytes_per_derivation = 144;

/// Whether certain statements disagree, so that their average is certain of what nobody said.
bool is_torn(const AtomSpace& space, const Node& node) {
  const TruthValue all = space.evidence(node.atom);
  if (all.count != certain || all.strength == 0 || all.strength == 1) return false;
  return std::ranges::any_of(space.statements(node.atom), [&](const Statement& statement) {
    return statement.cause == 0 && statement.value.count == certain &&
           chance_of_gap(statement.value, all) < exception_chance;
  });
}

}  // namespace

SearchState::SearchState(const Program& program, const ChainSettings& settings, const Premises& premises,
                         const RunControl& control, Fill fill)
    : program_(program),
      premises_(premises),
      space_(program.space()),
      settings_(settings),
      valuation_{count_of(settings.min_confidence, space_.k())},
      graph_(std::make_shared<DerivationGraph>(program.rules(), fill)),
      reach_{out_of_reach},
      control_{control.stop, control.deadline},
      database_(program.user_rules().rules(),
                {.bytes = program.capacity().bytes, .atoms = Input::payload_limit}, control_, false, true) {}

NodeId SearchState::add_node(AtomId atom) {
  const NodeId node = graph_->add(atom);
  if (index_of(node) == reach_.size()) reach_.push_back(out_of_reach);
  return node;
}

TruthValue SearchState::evidence_of(AtomId atom) const {
  const auto premise = premises_.atoms.find(atom);
  return premise != premises_.atoms.end() ? premise->second.value : space_.evidence(atom);
}

void SearchState::read_evidence(NodeId id) {
  Node& node = (*graph_)[id];
  if (!is_given(node.atom)) return;
  node.value = node.evidence = evidence_of(node.atom);
  if (!space_.has_evidence(node.atom)) {
    node.depth = 1;
    reach_[index_of(id)] = node.grade = Grade::Direct;
    return;
  }
  node.grade = Grade::Asserted;
  node.depth = 0;
  if (space_.has_variables(node.atom) && has_free_variables(space_, node.atom)) return;
  const bool may_break = program_.has_rates() || program_.statistics().of(Type::Not).as_term;
  const bool is_broken = (may_break && broken_bounds(space_, node.atom)) || is_torn(space_, node);
  // A premise that is set aside still answers a question about itself, and so does a user's rule.
  reach_[index_of(id)] = is_broken || logic::is_rule(space_, node.atom) ? answers_only : Grade::Asserted;
  if (is_absorbed(node.atom)) reach_[index_of(id)] = Grade::Chained;
}

NodeId SearchState::node_for(AtomId atom) {
  const std::size_t first_new = reach_.size();
  const NodeId node = add_node(atom);
  if (index_of(node) == first_new) read_evidence(node);
  return node;
}

void SearchState::add_all_given() {
  const std::size_t first_new = reach_.size();
  for (std::size_t id = 1, limit = space_.id_limit(); id < limit; ++id) {
    const auto atom = static_cast<AtomId>(id);
    if (space_.type(atom) == Type::none || space_.tier(atom) != Tier::Stated) continue;
    const bool may_be_rate =
        program_.has_rates() && (space_.is_node(atom) || program_.statistics().of(space_.type(atom)).as_term);
    if (may_be_rate || space_.has_evidence(atom)) add_node(atom);
  }
  for (const AtomId atom : concluded_atoms(space_, premises_)) add_node(atom);
  parallel_each(reach_.size() - first_new, nodes_per_task,
                [&](std::size_t item) { read_evidence(static_cast<NodeId>(first_new + item)); });
}

Frame SearchState::frame_of(AtomId atom) const {
  if (!program_.has_rates()) return {};
  const auto rate = [&](AtomId term) {
    const NodeId node = term != AtomId::none ? graph_->find(term) : NodeId::none;
    return may_be_base_rate((*graph_)[node].grade) ? node : NodeId::none;
  };
  const FrameTerms terms = program_.frame_terms(atom);
  return {rate(terms.subject), rate(terms.base)};
}

bool SearchState::appraise(Candidate& candidate) const {
  const Derivation& derivation = candidate.derivation;
  if (space_.is_node(candidate.atom) && graph_->rules()[derivation.rule].polarity != Polarity::Exact &&
      space_.has_evidence(candidate.atom) && program_.is_applied(candidate.atom)) {
    return false;
  }
  candidate.depth = 1;
  const Rule& rule = graph_->rules()[derivation.rule];
  for (std::size_t place = 0; place < derivation.input_count; ++place) {
    const Input input = derivation.inputs()[place];
    if (!input.is_node() || rule.role_of(place) == Premise::Role::OptionalRate) continue;
    candidate.depth = std::max<std::uint32_t>(candidate.depth, (*graph_)[input.node()].depth + 1);
  }
  const TruthValue value = credence::appraise(*graph_, derivation, frame_of(candidate.atom)).value();
  candidate.strength = static_cast<float>(value.strength);
  candidate.count = static_cast<float>(value.count);
  candidate.derivation.conclusion = graph_->find(candidate.atom);
  return true;
}

SearchState::Outcome SearchState::commit(Candidate candidate, Derivation* replaced) {
  NodeId& id = candidate.derivation.conclusion;
  if (id == NodeId::none) id = graph_->find(candidate.atom);
  const bool is_new = id == NodeId::none || (*graph_)[id].depth == std::numeric_limits<std::uint16_t>::max();
  const auto refuse = [&](StopReason reason) {
    stop(reason);
    return Outcome{};
  };
  if (candidate.depth > settings_.depth) return refuse(StopReason::DepthLimit);
  if (is_new && settings_.max_atoms != 0 && conclusions_ == settings_.max_atoms)
    return refuse(StopReason::AtomBudget);
  if (is_new && candidate.derivation.grade != Grade::Asked &&
      is_overgrown(space_, candidate.atom, program_.statistics().tallest))
    return refuse(StopReason::TermDepth);
  if (is_new) {
    ++conclusions_;
    spend_on_answer();
  }
  spend(1);
  if (id == NodeId::none) id = node_for(candidate.atom);
  if (replaced != nullptr) {
    *replaced = candidate.derivation;
  } else {
    graph_->add(candidate.derivation);
  }

  if (is_derived_.size() <= index_of(id)) is_derived_.resize(2 * index_of(id));
  is_derived_[index_of(id)] = true;

  Node& node = (*graph_)[id];
  if (node.grade == Grade::Asserted) return {id, false};
  const auto depth = static_cast<std::uint16_t>(
      std::min<std::uint32_t>(candidate.depth, std::numeric_limits<std::uint16_t>::max() - 1));
  const bool is_shallower = depth < node.depth && settings_.depth != ChainSettings::any_depth;
  node.depth = std::min(node.depth, depth);
  node.grade = std::min(node.grade, candidate.derivation.grade);
  if (std::pair<double, double>(candidate.count, candidate.strength) >
      std::pair(node.value.count, node.value.strength)) {
    node.value = {candidate.strength, candidate.count};
  }
  Grade& reach = reach_[index_of(id)];
  if (reach == out_of_reach && (!node.value.known() || node.value.count < valuation_.min_count))
    return {id, false};
  return {id, std::exchange(reach, node.grade) != node.grade || is_shallower};
}

void SearchState::spend(std::size_t units) {
  database_.spend(units * bytes_per_derivation / sizeof(grounding::Word));
}

void SearchState::spend_on_answer() {
  database_.spend((bytes_per_graph_node + settings_.bytes_to_sample) / sizeof(grounding::Word));
}

void SearchState::value() {
  const std::function<void()> poll = [&] {
    const std::optional<StopReason> reason = control_.should_stop();
    if (reason && graph_->added_total() > chainer_tuning::derivations_after_stop)
      throw ground::Stopped(*reason);
  };
  graph_->seal(poll);
  if (std::exchange(was_sealed_, true) || program_.has_rates()) {
    parallel_each(reach_.size() - 1, nodes_per_task, [&](std::size_t item) {
      Node& node = (*graph_)[static_cast<NodeId>(item + 1)];
      if (node.revised && node.evidence.known()) node.evidence = evidence_of(node.atom);
      if (node.derivation_count == 0) return;
      const Frame frame = frame_of(node.atom);
      node.subject = frame.subject;
      node.base = frame.base;
    });
  }
  cut_echoes(*graph_, space_, premises_);
  value_graph(*graph_, space_, {valuation_.min_count, poll});
}

std::vector<NodeId> SearchState::conclude() {
  value();
  too_weak_ = 0;
  std::vector<NodeId> woken;
  for (std::size_t item = 1; item < reach_.size(); ++item) {
    const auto id = static_cast<NodeId>(item);
    const Node& node = (*graph_)[id];
    if (!node.value.known()) {
      const auto has_support = [](const Derivation& one) { return one.count > 0; };
      too_weak_ += std::ranges::any_of(graph_->derivations(node), has_support) ? 1 : 0;
    } else if (reach_[item] == out_of_reach && !node.evidence.known()) {
      reach_[item] = node.grade;
      woken.push_back(id);
    }
  }
  return woken;
}

Inference SearchState::publish() const {
  if (settings_.plain) average_everything(*graph_);
  std::atomic<std::size_t> set_aside = 0;
  parallel_each(reach_.size() - 1, nodes_per_task, [&](std::size_t item) {
    const Node& node = (*graph_)[static_cast<NodeId>(item + 1)];
    if (node.grade == Grade::Asserted && reach_[item + 1] == answers_only &&
        !logic::is_rule(space_, node.atom))
      ++set_aside;
  });
  return {.graph = graph_,
          .models = settings_.models,
          .stop = stop_reason(),
          .set_aside = set_aside,
          .too_weak = too_weak_};
}

}  // namespace credence
