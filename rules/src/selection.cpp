#include "selection.hpp"

#include <algorithm>
#include <tuple>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

/// How many derivations one conclusion keeps.
constexpr std::size_t places = 32;

/// Of so many, the best known are compared in pairs to find the narrower classes.
constexpr std::size_t most_compared = 256;

AtomId middle_term(const DerivationGraph& graph, const AtomSpace& space, const Derivation& derivation) {
  const std::span<const AtomId> second = space.children(graph[derivation.inputs()[1].node()].atom);
  for (const AtomId term : space.children(graph[derivation.inputs()[0].node()].atom)) {
    if (std::ranges::find(second, term) != second.end()) return term;
  }
  return AtomId::none;
}

/// Makes the derivation's optional rates read as absent where they are unknown. Says if the rest is known.
bool settle_premises(const DerivationGraph& graph, const Rule& rule, Derivation& derivation) {
  for (std::size_t place = 0; place < derivation.input_count; ++place) {
    Input& input = derivation.first_input[place];
    if (!input.is_node() || graph[input.node()].value.known()) continue;
    if (rule.role_of(place) != Premise::Role::OptionalRate) return false;
    input = Input::of(NodeId::none);
  }
  return true;
}

}  // namespace

Selection::Selection(DerivationGraph& graph, const AtomSpace& space, const ValuationSettings& settings,
                     const Trails& trails)
    : graph_(graph), space_(space), settings_(settings), claims_(trails), classes_(space) {}

double Selection::select(Node& node) {
  gather(node);
  if (candidates_.size() > 1) let_exact_stand_alone();
  if (candidates_.size() > 1) keep_one_per_middle_term();
  if (candidates_.size() > 1) let_narrower_classes_decide();
  if (candidates_.size() > 1) keep_independent(node);
  if (candidates_.empty()) return 0;
  summarise(node);
  return node.merge == Merge::Single ? candidates_.front().appraisal.argument.value()
                                     : estimate_of(graph_, node);
}

void Selection::gather(Node& node) {
  for (NodeId* rate : {&node.subject, &node.base}) {
    if (!graph_[*rate].value.known()) *rate = NodeId::none;
  }
  candidates_.clear();
  for (Derivation& derivation : graph_.derivations(node)) {
    if (derivation.fate != Fate::Merged) continue;
    const Rule& rule = graph_.rules()[derivation.rule];
    derivation.fate = Fate::Unsupported;
    if (!settle_premises(graph_, rule, derivation)) continue;
    const Appraisal appraisal = appraise(graph_, derivation, frame_of(node));
    derivation.count = static_cast<float>(appraisal.count);
    if (appraisal.count <= 0 || appraisal.count < settings_.min_count) continue;
    derivation.fate = Fate::Merged;
    candidates_.push_back({&derivation, &rule, appraisal});
  }
}

/// Asks `loses` about every candidate, in order, before any is removed.
template <class Loses>
void Selection::drop(Fate fate, const Loses& loses) {
  for (const Candidate& candidate : candidates_) {
    if (loses(candidate)) candidate.derivation->fate = fate;
  }
  std::erase_if(candidates_,
                [](const Candidate& candidate) { return candidate.derivation->fate != Fate::Merged; });
}

void Selection::let_exact_stand_alone() {
  const auto is_exact = [](const Candidate& candidate) { return candidate.rule->voice == Voice::Exact; };
  // An identity needs no assumption, so it prevails unless its premises are far less well known.
  const Candidate& best = *std::ranges::max_element(candidates_, {}, [&](const Candidate& candidate) {
    return candidate.confidence() * (is_exact(candidate) ? 2 : 1);
  });
  drop(Fate::Superseded, [&](const Candidate& candidate) {
    return is_exact(best) ? &candidate != &best : is_exact(candidate);
  });
}

void Selection::keep_one_per_middle_term() {
  for (Candidate& candidate : candidates_) {
    if (candidate.rule->has_middle_term)
      candidate.middle = middle_term(graph_, space_, *candidate.derivation);
  }
  const auto group = [&](const Candidate& candidate) {
    const std::uint64_t middle = candidate.middle != AtomId::none ? space_.hash(candidate.middle) : 0;
    return std::pair(middle, candidate.rule->voice);
  };
  // Within a group, the premises that lie nearest to the evidence come first.
  std::ranges::sort(candidates_, {}, [&](const Candidate& candidate) {
    const std::span<const Input> inputs = candidate.derivation->inputs();
    const std::size_t distance =
        candidate.middle == AtomId::none
            ? 0
            : index_of(graph_[inputs[0].node()].grade) + index_of(graph_[inputs[1].node()].grade);
    return std::tuple(group(candidate), distance, candidate.derivation->rule, candidate.derivation);
  });
  drop(Fate::Superseded, [&](const Candidate& candidate) {
    return candidate.middle != AtomId::none && &candidate != candidates_.data() &&
           group(candidate) == group(*std::prev(&candidate));
  });
}

void Selection::let_narrower_classes_decide() {
  const auto given = [](const Candidate& candidate) { return candidate.appraisal.argument.given; };
  const auto cover = [](const Candidate& candidate) { return candidate.appraisal.argument.cover; };
  // Classes that say the same thing for certain leave nothing to decide.
  if (std::ranges::all_of(candidates_, [&](const Candidate& candidate) { return given(candidate) == 1; }))
    return;

  std::ranges::sort(candidates_, {}, [&](const Candidate& candidate) {
    return std::pair(-candidate.confidence() * cover(candidate), candidate.derivation);
  });
  const std::span<const Candidate> rivals =
      std::span(candidates_).first(std::min(candidates_.size(), most_compared));
  drop(Fate::GaveWay, [&](const Candidate& wide) {
    return wide.middle != AtomId::none && std::ranges::any_of(rivals, [&](const Candidate& narrow) {
             // A class that holds less of the subject, or is barely believed, cannot speak for all of it.
             return narrow.middle != AtomId::none && narrow.middle != wide.middle &&
                    cover(narrow) >= 0.9 * cover(wide) && narrow.confidence() >= 0.5 * wide.confidence() &&
                    classes_.lies_inside(narrow.middle, wide.middle);
           });
  });
}

void Selection::keep_independent(const Node& node) {
  const double base = base_rate(graph_, frame_of(node));
  for (Candidate& candidate : candidates_) {
    const scalar::Argument<double>& argument = candidate.appraisal.argument;
    const Voice voice = candidate.rule->voice;
    const double claim = voice == Voice::For       ? argument.given
                         : voice == Voice::Against ? 1 - argument.given
                                                   : 1;
    const double movement =
        node.base != NodeId::none ? std::abs(argument.value() - base) : argument.cover * claim;
    candidate.importance = candidate.confidence() * movement;
  }
  std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
    return std::pair(-candidate.importance, candidate.derivation);
  });
  claims_.clear();
  std::size_t kept = 0;
  drop(Fate::SharedTrail, [&](const Candidate& candidate) {
    if (kept == places) return false;
    const bool is_independent = claims_.claim(*candidate.derivation);
    kept += is_independent ? 1 : 0;
    return !is_independent;
  });
  drop(Fate::Crowded, [&](const Candidate& candidate) { return &candidate >= candidates_.data() + kept; });
}

void Selection::summarise(Node& node) {
  // A well-known reason that claims next to nothing must not lend its count to one that decides the matter.
  const auto count = [](const Candidate& candidate) { return candidate.appraisal.count; };
  const Candidate& weightiest = candidates_.front();
  const Candidate& best =
      weightiest.rule->voice != Voice::Class ? weightiest : *std::ranges::max_element(candidates_, {}, count);
  node.pull = best.rule->pull;
  for (const Candidate& candidate : candidates_) {
    candidate.derivation->weight =
        static_cast<float>(std::min(1.0, candidate.confidence() / best.confidence()));
    if (candidate.rule->pull != node.pull) node.pull = Pull::Both;
  }
  node.estimate_count = static_cast<float>(best.appraisal.count);
  node.worth = static_cast<float>(best.appraisal.worth);
  node.merged_count = static_cast<std::uint16_t>(candidates_.size());

  const std::span<Derivation> derivations = graph_.derivations(node);
  auto next = derivations.begin();
  for (Derivation& derivation : derivations) {
    if (derivation.fate == Fate::Merged) std::swap(derivation, *next++);
  }
  if (candidates_.size() == 1) {
    node.merge = Merge::Single;
  } else if (node.base != NodeId::none) {
    node.merge = Merge::Lift;
  } else {
    node.merge = is_symmetric(space_.type(node.atom)) ? Merge::Average : Merge::Vote;
  }
}

}  // namespace credence
