#include "valuation/screening.hpp"

#include <algorithm>
#include <vector>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/joint_share.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

std::uint64_t content_hash(const DerivationGraph& graph, const AtomSpace& space,
                           const Derivation& derivation) {
  std::uint64_t hash = index_of(derivation.rule);
  for (const Input input : derivation.inputs()) {
    const bool has_atom = input.is_node() && input.node() != NodeId::none;
    hash = mix_hash(hash, has_atom ? space.hash(graph[input.node()].atom) + index_of(input.kind())
                                   : std::bit_cast<std::uint32_t>(input));
  }
  return hash;
}

void sort_and_deduplicate(DerivationGraph& graph, const AtomSpace& space, Node& node) {
  const std::span<Derivation> derivations = graph.derivations(node);
  std::vector<std::pair<std::uint64_t, Derivation>> keyed;
  keyed.reserve(derivations.size());
  for (const Derivation& derivation : derivations)
    keyed.emplace_back(content_hash(graph, space, derivation), derivation);
  std::ranges::sort(keyed, {}, [](const auto& item) { return std::pair(item.first, item.second.grade); });
  node.derivation_count = 0;
  for (std::size_t item = 0; item < keyed.size(); ++item) {
    if (item == 0 || keyed[item].first != keyed[item - 1].first)
      derivations[node.derivation_count++] = keyed[item].second;
  }
}

/// Only what is asserted, or follows from it by an identity, is a base rate.
void drop_unfit_rates(const DerivationGraph& graph, Derivation& derivation) {
  const Rule& rule = graph.rules()[derivation.rule];
  for (std::size_t place = 0; place < rule.premises.size(); ++place) {
    if (rule.role_of(place) != Premise::Role::OptionalRate) continue;
    Input& input = derivation.first_input[place];
    if (!may_be_base_rate(graph[input.node()].grade)) input = Input::of(NodeId::none);
  }
}

void set_joint_share_apart(std::span<Derivation> derivations, Node& node) {
  const auto joint =
      std::ranges::find(derivations, scalar::id_of<scalar::HiddenFactors>(), &Derivation::rule);
  node.is_mixed = joint != derivations.end();
  if (!node.is_mixed) return;
  const JointShare share = JointShare::of(*joint);
  if (share.weight == 1) {
    for (Derivation& derivation : derivations) derivation.status = Status::Superseded;
  }
  joint->status = Status::Mixed;
  joint->weight = static_cast<float>(share.weight);
  joint->count = static_cast<float>(share.value.count);
}

}  // namespace

void screen_derivations(DerivationGraph& graph, const AtomSpace& space, NodeId id,
                        const Admissions& admissions) {
  Node& node = graph[id];
  for (Derivation& derivation : graph.derivations(node)) drop_unfit_rates(graph, derivation);
  if (node.derivation_count > 1) sort_and_deduplicate(graph, space, node);
  for (Derivation& derivation : graph.derivations(node)) {
    if (is_last_resort(derivation.grade) && derivation.grade > node.grade)
      derivation.status = Status::Superseded;
    derivation.weight = 1;
    // The other rules can do without any one premise.
    const bool needs_all =
        !admissions.empty() && graph.rules()[derivation.rule].counting == Rule::Counting::Harmonic;
    for_each_premise(derivation, [&](NodeId premise) {
      if (premise == id) derivation.status = Status::Circular;
      if (needs_all && admissions.contains(premise)) derivation.weight *= admissions.at(premise);
    });
  }
  set_joint_share_apart(graph.derivations(node), node);
}

TruthValue pool_views(DerivationGraph& graph, NodeId id) {
  const Node& node = graph[id];
  TruthValue pooled = node.evidence;
  for (Derivation& derivation : graph.derivations(node)) {
    const Rule& rule = graph.rules()[derivation.rule];
    if (derivation.status != Status::Merged || rule.polarity != Polarity::Exact ||
        !is_restatement(derivation.grade))
      continue;

    // Any other restatement of an asserted atom is a guess, or only repeats a view that is pooled.
    derivation.status = Status::Superseded;
    std::size_t facts = 0;
    bool all_asserted = true;
    for (std::size_t place = 0; place < derivation.input_count; ++place) {
      const Input input = derivation.inputs()[place];
      if (!input.is_node()) continue;
      if (rule.role_of(place) == Premise::Role::Fact) ++facts;
      all_asserted = all_asserted && graph[input.node()].evidence.known();
    }
    if (facts != 1 || !all_asserted) continue;

    TruthValue view = appraise(graph, derivation, {}).value();
    view.count = faded(view.count, derivation.weight);
    derivation.count = static_cast<float>(view.count);
    // A view that rests on no base rate, such as a Not, is simply a second report.
    const bool is_report =
        derivation.input_count == 1 && std::min(view.count, node.evidence.count) != certain;
    const double count = is_report ? view.count : count_against(node.evidence, view);
    derivation.status = count > 0 ? Status::Pooled : Status::Overruled;
    pooled = revise(pooled, {view.strength, count});
  }
  return pooled;
}

}  // namespace credence
