#include "selection.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

/// Strengths and confidences that differ by less are the same but for rounding.
constexpr double no_difference = 1e-6;

/// The count whose confidence lies that share of the way between two others.
double count_between(double first, double second, double share) {
  if (share == 1 || first == second) return second;
  return count_of(std::lerp(confidence_of(first, 1), confidence_of(second, 1), share), 1);
}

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
  contender_.reset();
  is_plain_ = true;
  gather(node);
  if (candidates_.size() > 1) let_exact_stand_alone();
  if (candidates_.size() > 1) keep_one_per_middle_term();
  if (candidates_.size() > 1) let_narrower_classes_decide();
  if (candidates_.size() > 1) keep_independent(node);
  if (candidates_.empty()) return 0;
  summarise(node);
  if (is_plain_ && node.merge == Merge::Single) return candidates_.front().appraisal.argument.value();
  const double merged = estimate_of(graph_, node);
  if (is_plain_) return merged;

  double estimate = estimate_by_cases(node);
  if (contender_) {
    estimate = std::lerp(estimate, contender_->appraisal.argument.value(), contender_->share);
    node.estimate_count = static_cast<float>(
        count_between(node.estimate_count, contender_->appraisal.count, contender_->share));
  }
  node.is_rescaled = std::abs(estimate - merged) > no_difference;
  return node.is_rescaled ? estimate : merged;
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

/// Asks `loses` about every candidate, in order, before any is removed. It may give a loser another fate.
template <class Loses>
void Selection::drop(Fate fate, const Loses& loses) {
  for (Candidate& candidate : candidates_) {
    if (loses(candidate) && candidate.derivation->fate == Fate::Merged) candidate.derivation->fate = fate;
  }
  std::erase_if(candidates_,
                [](const Candidate& candidate) { return candidate.derivation->fate != Fate::Merged; });
}

/// Moves the winner to the average of the two, in which the rival has that say. Returns whether it moved.
bool Selection::temper(Candidate& winner, const Candidate& rival, double say) {
  if (say == 0) return false;
  winner.mass += say;
  scalar::Argument<double>& own = winner.appraisal.argument;
  const scalar::Argument<double>& other = rival.appraisal.argument;
  if (std::abs(own.value() - other.value()) <= no_difference &&
      std::abs(winner.confidence() - rival.confidence()) <= no_difference)
    return false;
  const double share = say / winner.mass;
  // By masses, so that the value is the average of the two values.
  const auto mean_within = [&](double first, double first_mass, double second, double second_mass) {
    const double mass = std::lerp(first_mass, second_mass, share);
    return mass > 0 ? std::lerp(first, second, share * second_mass / mass) : first;
  };
  own = {std::lerp(own.cover, other.cover, share),
         mean_within(own.given, own.cover, other.given, other.cover),
         mean_within(own.otherwise, 1 - own.cover, other.otherwise, 1 - other.cover)};
  winner.appraisal.count = count_between(winner.appraisal.count, rival.appraisal.count, share);
  is_plain_ = false;
  return true;
}

/// Without an identity, belief propagation takes its place: it reads all the facts that the syllogisms do.
void Selection::let_exact_stand_alone() {
  const auto is_exact = [](const Candidate& candidate) { return candidate.rule->voice == Voice::Exact; };
  const auto is_tree = [](const Candidate& candidate) {
    return candidate.derivation->rule == scalar::id_of<scalar::BeliefPropagation>();
  };
  const bool has_exact = std::ranges::any_of(candidates_, is_exact);
  const auto may_stand = [&](const Candidate& candidate) {
    return has_exact ? is_exact(candidate) : is_tree(candidate);
  };
  Candidate& best = *std::ranges::max_element(candidates_, {}, [&](const Candidate& candidate) {
    return std::pair(may_stand(candidate), candidate.confidence());
  });
  if (!may_stand(best)) return;

  const double confidence = best.confidence();
  double others = 0;
  for (const Candidate& candidate : candidates_) {
    if (!may_stand(candidate)) others = std::max(others, candidate.confidence());
  }
  const double share =
      merging::identity(confidence, others) * (has_exact ? 1 : best.derivation->inputs()[1].value());
  for (Candidate& candidate : candidates_) {
    if (&candidate != &best && share > 0 && may_stand(candidate) &&
        temper(best, candidate, merging::rivalry(candidate.confidence(), confidence)))
      candidate.derivation->fate = Fate::Tempering;
  }
  if (share > 0 && share < 1 && others > 0) {
    contender_ = {best.appraisal, share};
    best.derivation->fate = Fate::Tempering;
    is_plain_ = false;
  }
  const bool stands = share == 1 || others == 0;
  drop(Fate::Superseded,
       [&](const Candidate& candidate) { return stands ? &candidate != &best : may_stand(candidate); });
}

void Selection::keep_one_per_middle_term() {
  for (Candidate& candidate : candidates_) {
    if (!candidate.rule->has_middle_term) continue;
    candidate.middle = middle_term(graph_, space_, *candidate.derivation);
    const auto doubt = [&](std::size_t place) {
      return 1 / graph_[candidate.derivation->inputs()[place].node()].value.count;
    };
    candidate.belief = 1 / (1 + doubt(0) + doubt(1));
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

/// How far the narrow class overrules the wide one, for the part of the subject that it covers.
double Selection::nesting(const Candidate& narrow, const Candidate& wide) {
  if (narrow.middle == AtomId::none || wide.middle == AtomId::none || narrow.middle == wide.middle) return 0;
  return classes_.inclusion(narrow.middle, wide.middle) * merging::belief(narrow.belief, wide.belief);
}

void Selection::let_narrower_classes_decide() {
  // Classes that say the same thing for certain leave nothing to decide.
  if (std::ranges::all_of(candidates_,
                          [](const Candidate& candidate) { return candidate.appraisal.argument.given == 1; }))
    return;

  std::ranges::sort(candidates_, {}, [&](const Candidate& candidate) {
    return std::pair(-candidate.confidence() * candidate.cover(), candidate.derivation);
  });
  struct Nest {
    const Candidate* narrow;
    std::size_t wide;
    double share;  ///< of the wide class's cover, had the narrow one all of its own
  };
  std::vector<Nest> nests;
  for (Candidate& narrow :
       std::span(candidates_).first(std::min(candidates_.size(), merging::most_compared))) {
    for (std::size_t wide = 0; wide < candidates_.size(); ++wide) {
      const double degree = candidates_[wide].cover() > 0 ? nesting(narrow, candidates_[wide]) : 0;
      if (degree == 0) continue;
      nests.push_back({&narrow, wide, degree * narrow.cover() / candidates_[wide].cover()});
      narrow.narrowness = std::max(narrow.narrowness, degree);
    }
  }
  if (nests.empty()) return;
  is_plain_ = false;

  // Each class keeps what the narrower ones leave. One round settles each level of nesting.
  std::vector<double> taken;
  double change = 1;
  for (std::size_t round = 0; round < candidates_.size() && change > 0; ++round) {
    taken.assign(candidates_.size(), 0);
    for (const Nest& nest : nests) taken[nest.wide] += nest.share * nest.narrow->remainder;
    change = 0;
    for (std::size_t place = 0; place < taken.size(); ++place) {
      const double remainder = merging::Ramp{1, 0}(taken[place]);
      change += std::abs(std::exchange(candidates_[place].remainder, remainder) - remainder);
    }
  }
  // Inclusions that run in a circle may leave nothing at all, and then none counts.
  if (std::ranges::all_of(candidates_, [](const Candidate& candidate) { return candidate.remainder == 0; })) {
    for (Candidate& candidate : candidates_) candidate.remainder = 1;
  }
  drop(Fate::GaveWay, [](const Candidate& candidate) { return candidate.remainder == 0; });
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
    candidate.importance = candidate.confidence() * candidate.remainder * movement;
  }
  std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
    return std::pair(-candidate.importance, candidate.derivation);
  });
  claims_.clear();
  claimants_.clear();
  drop(Fate::SharedTrail, [&](Candidate& candidate) {
    if (claimants_.size() == merging::places) {
      candidate.derivation->fate = Fate::Crowded;
      return true;
    }
    // Nested classes speak for different parts of the subject, so they may share what divides it.
    const auto hold_of = [&](std::size_t claimant) {
      const Candidate& other = *claimants_[claimant];
      const bool may_nest = candidate.narrowness > 0 || other.narrowness > 0;
      return other.independence *
             (may_nest ? 1 - std::max(nesting(candidate, other), nesting(other, candidate)) : 1);
    };
    const auto [independence, claimant] = claims_.claim(*candidate.derivation, std::cref(hold_of));
    candidate.independence = independence;
    if (independence < 1) {
      Candidate& winner = *claimants_[claimant];
      const double say = (1 - independence) * merging::rivalry(candidate.importance, winner.importance);
      if (temper(winner, candidate, say) && independence == 0) candidate.derivation->fate = Fate::Tempering;
    }
    if (independence > 0) claimants_.push_back(&candidate);
    return independence == 0;
  });
}

void Selection::summarise(Node& node) {
  // A well-known reason that claims next to nothing must not lend its count to one that decides the matter.
  // Classes lend theirs together, since one that leaves the base rate as it is says something too.
  const double greatest = candidates_.front().importance;
  const auto is_class = [](const Candidate& candidate) { return candidate.rule->voice == Voice::Class; };
  const auto first_class = std::ranges::find_if(candidates_, is_class);
  const auto lent = [&](const Candidate& candidate) {
    return merging::belief(candidate.independence * candidate.remainder) *
           merging::rivalry((is_class(candidate) ? *first_class : candidate).importance, greatest);
  };
  const Candidate& best = *std::ranges::max_element(
      candidates_, {}, [&](const Candidate& candidate) { return lent(candidate) * candidate.confidence(); });
  const double count = count_between(0, best.appraisal.count, lent(best));
  node.pull = best.rule->pull;
  for (Candidate& candidate : candidates_) {
    candidate.weight =
        candidate.independence * std::min(1.0, candidate.confidence() / confidence_of(count, 1));
    candidate.derivation->weight = static_cast<float>(candidate.weight * candidate.remainder);
    if (candidate.rule->pull != node.pull) node.pull = Pull::Both;
  }
  node.estimate_count = static_cast<float>(count);
  node.worth = static_cast<float>(best.appraisal.worth);
  node.merged_count = static_cast<std::uint16_t>(candidates_.size());

  const std::span<Derivation> derivations = graph_.derivations(node);
  auto next = derivations.begin();
  for (Derivation& derivation : derivations) {
    if (derivation.fate == Fate::Merged) std::swap(derivation, *next++);
  }
  if (candidates_.size() == 1 && best.remainder == 1) {
    node.merge = Merge::Single;
  } else if (node.base != NodeId::none) {
    node.merge = Merge::Lift;
  } else {
    node.merge = is_symmetric(space_.type(node.atom)) ? Merge::Average : Merge::Vote;
  }
}

/// The subject lies in one of the narrower classes, which then overrules those around it, or in none of them.
/// The estimate is the average of the merges of these cases.
double Selection::estimate_by_cases(const Node& node) {
  if (node.merge == Merge::Single) return candidates_.front().appraisal.argument.value();
  const auto merged = [&](const auto& adjust) {
    return scalar::merged_estimate(node.merge, base_rate(graph_, frame_of(node)), [&](auto& merge) {
      for (const Candidate& candidate : candidates_) {
        scalar::Argument<double> argument = candidate.appraisal.argument;
        const double weight = adjust(candidate, argument.cover);
        merge.add(argument, candidate.rule->voice, weight);
      }
    });
  };
  // A similarity has no part that a class covers.
  const auto chance_of = [&](const Candidate& candidate) {
    return node.merge == Merge::Average
               ? 0
               : candidate.narrowness * candidate.independence * candidate.remainder * candidate.cover();
  };

  double inside = 0;
  double sum = 0;
  for (const Candidate& narrow : candidates_) {
    if (chance_of(narrow) == 0) continue;
    inside += chance_of(narrow);
    sum += chance_of(narrow) * merged([&](const Candidate& candidate, double& cover) {
             if (&candidate != &narrow)
               return candidate.weight * candidate.remainder * (1 - nesting(narrow, candidate));
             cover = 1;
             return std::lerp(narrow.weight, 1.0, narrow.narrowness);
           });
  }
  if (inside >= 1) return sum / inside;
  return sum +
         (1 - inside) * merged([&](const Candidate& candidate, double& cover) {
           // With no cover at all, a vote would not even give the prior.
           cover = std::max((cover - chance_of(candidate)) / (1 - chance_of(candidate)), scalar::least_doubt);
           return candidate.weight * std::min(1.0, candidate.remainder / (1 - inside));
         });
}

}  // namespace credence
