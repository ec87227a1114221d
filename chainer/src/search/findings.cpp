#include "search/findings.hpp"

#include <algorithm>
#include <limits>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/logic/reader.hpp"

namespace credence {
namespace {

constexpr std::size_t nodes_per_task = 4096;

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

Findings::Findings(const Program& program, const ChainSettings& settings, const Premises& premises, Fill fill)
    : program_(program),
      premises_(premises),
      space_(program.space()),
      settings_(settings),
      valuation_{count_of(settings.min_confidence, space_.k())},
      graph_(std::make_shared<DerivationGraph>(program.rules(), fill)),
      reach_{out_of_reach},
      max_atoms_(settings.max_atoms != 0 ? settings.max_atoms : program.capacity().conclusions),
      max_derivations_(std::max(max_atoms_, program.capacity().derivations)) {}

NodeId Findings::add_node(AtomId atom) {
  const NodeId node = graph_->add(atom);
  if (index_of(node) == reach_.size()) reach_.push_back(out_of_reach);
  return node;
}

TruthValue Findings::evidence_of(AtomId atom) const {
  const auto premise = premises_.atoms.find(atom);
  return premise != premises_.atoms.end() ? premise->second.value : space_.evidence(atom);
}

void Findings::read_evidence(NodeId id) {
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
  const bool may_break = program_.has_rates() || program_.survey().of(Type::Not).as_term;
  const bool is_broken = (may_break && broken_bounds(space_, node.atom)) || is_torn(space_, node);
  // A premise that is set aside still answers a question about itself, and so does a user's rule.
  reach_[index_of(id)] = is_broken || logic::is_rule(space_, node.atom) ? Grade::Asked : Grade::Asserted;
  if (settings_.models && settings_.models->absorbs(node.atom)) reach_[index_of(id)] = Grade::Chained;
}

NodeId Findings::node_for(AtomId atom) {
  const std::size_t first_new = reach_.size();
  const NodeId node = add_node(atom);
  if (index_of(node) == first_new) read_evidence(node);
  return node;
}

std::vector<NodeId> Findings::add_all_asserted() {
  for (std::size_t id = 1, limit = space_.id_limit(); id < limit; ++id) {
    const auto atom = static_cast<AtomId>(id);
    if (space_.type(atom) == Type::none || space_.tier(atom) != Tier::Stated) continue;
    const bool may_be_rate =
        program_.has_rates() && (space_.is_node(atom) || program_.survey().of(space_.type(atom)).as_term);
    if (may_be_rate || space_.has_evidence(atom)) add_node(atom);
  }
  parallel_each(reach_.size() - 1, nodes_per_task,
                [&](std::size_t item) { read_evidence(static_cast<NodeId>(item + 1)); });
  std::vector<NodeId> facts;
  for (std::size_t node = 1; node < reach_.size(); ++node) {
    if (reach_[node] <= Grade::Chained) facts.push_back(static_cast<NodeId>(node));
  }
  return facts;
}

bool Findings::is_mentioned(AtomId atom, const Need& need) const {
  return space_.tier(atom) == Tier::Stated && !has_free_variables(space_, atom) &&
         (need.kind == Need::Kind::Stated || !space_.has_evidence(atom));
}

Draft Findings::draft(const Clause& clause, std::span<const AtomId> matched, const Bindings& bindings,
                      InputPool& pool) const {
  const std::span<Input> inputs = pool.allocate(matched.size() + clause.optional_rates.size());
  auto end = inputs.begin();
  for (std::size_t term = 0; term < matched.size(); ++term) {
    if (clause.needs[term].is_premise()) *end++ = Input::of(graph_->find(matched[term]));
  }
  for (const std::size_t slot : clause.optional_rates) {
    *end++ = Input::of(program_.has_rates() ? graph_->find(bindings.values[slot]) : NodeId::none);
  }
  return {.derivation = {.first_input = inputs.data(),
                         .input_count = static_cast<std::uint32_t>(end - inputs.begin()),
                         .worth = std::numeric_limits<float>::infinity(),
                         .rule = clause.rule,
                         .grade = clause.grade}};
}

Frame Findings::frame_of(AtomId atom) const {
  if (!program_.has_rates()) return {};
  const auto rate = [&](AtomId term) {
    const NodeId node = term != AtomId::none ? graph_->find(term) : NodeId::none;
    return (*graph_)[node].grade <= Grade::Defined ? node : NodeId::none;
  };
  const FrameTerms terms = program_.frame_terms(atom);
  return {rate(terms.subject), rate(terms.base)};
}

bool Findings::appraise(Draft& draft) const {
  const Derivation& derivation = draft.derivation;
  if (space_.is_node(draft.atom) && graph_->rules()[derivation.rule].voice != Voice::Exact &&
      space_.has_evidence(draft.atom) && program_.is_applied(draft.atom)) {
    return false;
  }
  draft.depth = 1;
  const Rule& rule = graph_->rules()[derivation.rule];
  for (std::size_t place = 0; place < derivation.input_count; ++place) {
    const Input input = derivation.inputs()[place];
    if (!input.is_node() || rule.role_of(place) == Premise::Role::OptionalRate) continue;
    draft.depth = std::max<std::uint32_t>(draft.depth, (*graph_)[input.node()].depth + 1);
  }
  const TruthValue value = credence::appraise(*graph_, derivation, frame_of(draft.atom)).value();
  draft.strength = static_cast<float>(value.strength);
  draft.count = static_cast<float>(value.count);
  draft.derivation.conclusion = graph_->find(draft.atom);
  return true;
}

Findings::Outcome Findings::commit(Draft draft, Derivation* replaced) {
  NodeId& id = draft.derivation.conclusion;
  if (id == NodeId::none) id = graph_->find(draft.atom);
  const bool is_new = id == NodeId::none || (*graph_)[id].depth == std::numeric_limits<std::uint16_t>::max();
  const auto refuse = [&](StopReason reason) {
    stop(reason);
    return Outcome{};
  };
  if (draft.depth > settings_.depth) return refuse(StopReason::DepthLimit);
  if (derivations_left() == 0 || (is_new && atoms_left() == 0)) return refuse(StopReason::AtomBudget);
  if (is_new && draft.derivation.grade != Grade::Asked &&
      is_overgrown(space_, draft.atom, program_.survey().tallest))
    return refuse(StopReason::TermDepth);
  if (is_new) ++conclusions_;
  if (id == NodeId::none) id = node_for(draft.atom);
  if (replaced != nullptr) {
    *replaced = draft.derivation;
  } else {
    graph_->add(draft.derivation);
  }

  Node& node = (*graph_)[id];
  if (node.grade == Grade::Asserted) return {id, false};
  const auto depth = static_cast<std::uint16_t>(
      std::min<std::uint32_t>(draft.depth, std::numeric_limits<std::uint16_t>::max() - 1));
  const bool is_shallower = depth < node.depth && settings_.depth != ChainSettings::any_depth;
  node.depth = std::min(node.depth, depth);
  node.grade = std::min(node.grade, draft.derivation.grade);
  if (std::pair<double, double>(draft.count, draft.strength) >
      std::pair(node.value.count, node.value.strength)) {
    node.value = {draft.strength, draft.count};
  }
  Grade& reach = reach_[index_of(id)];
  if (reach == out_of_reach && (!node.value.known() || node.value.count < valuation_.min_count))
    return {id, false};
  return {id, std::exchange(reach, node.grade) != node.grade || is_shallower};
}

void Findings::spend(std::size_t units) {
  overhead_ += units;
  if (derivations_left() == 0) stop(StopReason::AtomBudget);
}

void Findings::stop(StopReason reason) {
  if (is_over_) return;
  is_over_ = ends_the_search(reason);
  stop_ = gravest(stop_, reason);
}

void Findings::seal() {
  graph_->seal();
  if (!program_.has_rates() && !std::exchange(was_sealed_, true)) return;
  parallel_each(reach_.size() - 1, nodes_per_task, [&](std::size_t item) {
    Node& node = (*graph_)[static_cast<NodeId>(item + 1)];
    if (node.derivation_count == 0) return;
    const Frame frame = frame_of(node.atom);
    node.subject = frame.subject;
    node.base = frame.base;
    if (node.revised && node.evidence.known()) node.evidence = evidence_of(node.atom);
  });
}

std::vector<NodeId> Findings::conclude() {
  seal();
  cut_echoes(*graph_, space_, premises_);
  value_graph(*graph_, space_, valuation_);

  std::vector<NodeId> woken;
  for (std::size_t item = 1; item < reach_.size(); ++item) {
    const auto id = static_cast<NodeId>(item);
    const Node& node = (*graph_)[id];
    if (reach_[item] != out_of_reach || node.evidence.known()) continue;
    if (node.value.known()) {
      reach_[item] = node.grade;
      woken.push_back(id);
    } else if (std::ranges::any_of(graph_->derivations(node),
                                   [](const Derivation& one) { return one.count > 0; })) {
      has_weak_conclusions_ = true;
    }
  }
  return woken;
}

Inference Findings::publish() const {
  if (settings_.plain) average_everything(*graph_);
  std::atomic<std::size_t> set_aside = 0;
  parallel_each(reach_.size() - 1, nodes_per_task, [&](std::size_t item) {
    const Node& node = (*graph_)[static_cast<NodeId>(item + 1)];
    if (node.revised) space_.set_primary(node.atom, node.value);
    if (node.grade == Grade::Asserted && reach_[item + 1] == Grade::Asked &&
        !logic::is_rule(space_, node.atom))
      ++set_aside;
  });
  return {.graph = graph_, .models = settings_.models, .stop = stop_, .set_aside = set_aside};
}

}  // namespace credence
