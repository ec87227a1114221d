// Derivations yield to each other in turn: to an identity, to a nearer argument through the same middle term,
// to a narrower class, and to a stronger derivation that rests on the same facts.
#include "valuation/selection.hpp"

#include <algorithm>
#include <cmath>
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

Merge merge_for(const AtomSpace& space, const Node& node) {
  if (node.base != NodeId::none) return Merge::Lift;
  return is_symmetric(space.type(node.atom)) ? Merge::Average : Merge::Vote;
}

void Selection::Average::add(const Appraisal& appraisal, double weight) {
  const auto [cover, given, otherwise] = appraisal.argument;
  mass_ += weight;
  cover_ += weight * cover;
  inside_ += weight * cover * given;
  outside_ += weight * (1 - cover) * otherwise;
  doubt_ += weight / (appraisal.count + 1);
  worth_doubt_ += weight / (appraisal.worth + 1);
}

Appraisal Selection::Average::mean() const {
  return {{cover_ / mass_, scalar::fraction(inside_, cover_), scalar::fraction(outside_, mass_ - cover_)},
          mass_ / doubt_ - 1,
          mass_ / worth_doubt_ - 1};
}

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
  if (candidates_.size() > 1) {
    rank_by_importance(node);
    use_each_trail_once();
  }
  if (candidates_.empty()) return 0;
  summarise(node);
  if (is_plain_ && node.merge == Merge::Single) return candidates_.front().appraisal.argument.value();
  const double merged = estimate_of(graph_, node);
  if (is_plain_) return merged;

  double estimate = candidates_.size() == 1 && node.merge == Merge::Single
                        ? candidates_.front().appraisal.argument.value()
                        : estimate_by_cases(node);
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
    if (derivation.status != Status::Merged) continue;
    const Rule& rule = graph_.rules()[derivation.rule];
    derivation.status = Status::Unsupported;
    if (!settle_premises(graph_, rule, derivation)) continue;
    Appraisal appraisal = appraise(graph_, derivation, frame_of(node));
    appraisal.count = faded(appraisal.count, derivation.weight);
    derivation.count = static_cast<float>(appraisal.count);
    if (appraisal.count <= 0 || appraisal.count < settings_.min_count) continue;
    derivation.status = Status::Merged;
    candidates_.push_back({&derivation, &rule, appraisal});
  }
}

/// Asks `loses` about every candidate, in order, before any is removed. It may give a loser another status.
template <class Loses>
void Selection::drop(Status status, const Loses& loses) {
  for (Candidate& candidate : candidates_) {
    if (loses(candidate) && candidate.derivation->status == Status::Merged)
      candidate.derivation->status = status;
  }
  std::erase_if(candidates_,
                [](const Candidate& candidate) { return candidate.derivation->status != Status::Merged; });
}

/// Without an identity, belief propagation takes its place: it reads all the facts that the syllogisms do.
void Selection::let_exact_stand_alone() {
  const auto is_exact = [](const Candidate& candidate) {
    return candidate.rule->polarity == Polarity::Exact;
  };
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
  Average rivals;
  for (Candidate& candidate : candidates_) {
    const double say = may_stand(candidate) ? merging::rivalry(candidate.confidence(), confidence) : 0;
    if (share == 0 || say == 0) continue;
    rivals.add(candidate.appraisal, say);
    if (&candidate == &best) continue;
    candidate.derivation->status = Status::Tempering;
    candidate.derivation->weight = static_cast<float>(say * share);
  }
  if (rivals.mass() > 1) {
    best.appraisal = rivals.mean();
    is_plain_ = false;
  }
  if (share > 0 && share < 1 && others > 0) {
    contender_ = {best.appraisal, share};
    best.derivation->status = Status::Tempering;
    best.derivation->weight = static_cast<float>(share);
    is_plain_ = false;
  }
  const bool stands = share == 1 || others == 0;
  drop(Status::Superseded,
       [&](const Candidate& candidate) { return stands ? &candidate != &best : may_stand(candidate); });
}

void Selection::keep_one_per_middle_term() {
  for (Candidate& candidate : candidates_) {
    if (!candidate.rule->has_middle_term) continue;
    candidate.middle = middle_term(graph_, space_, *candidate.derivation);
    const auto doubt = [&](std::size_t place) {
      return 1 / graph_[candidate.derivation->inputs()[place].node()].value.count;
    };
    candidate.belief = candidate.derivation->weight / (1 + doubt(0) + doubt(1));
  }
  const auto group = [&](const Candidate& candidate) {
    const std::uint64_t middle = candidate.middle != AtomId::none ? space_.hash(candidate.middle) : 0;
    return std::pair(middle, candidate.rule->polarity);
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
  double nearer = 0;  // the best belief in the group so far
  drop(Status::Superseded, [&](Candidate& candidate) {
    if (candidate.middle == AtomId::none) return false;
    if (&candidate == candidates_.data() || group(candidate) != group(*std::prev(&candidate))) nearer = 0;
    const double left = 1 - merging::bearing(nearer, candidate.belief);
    nearer = std::max(nearer, candidate.belief);
    candidate.appraisal.count = faded(candidate.appraisal.count, left);
    candidate.belief *= left;
    return left == 0;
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
  const double best = std::ranges::max_element(candidates_, {}, &Candidate::belief)->belief;
  for (Candidate& narrow :
       std::span(candidates_).first(std::min(candidates_.size(), merging::most_compared))) {
    for (std::size_t wide = 0; wide < candidates_.size(); ++wide) {
      const double degree = candidates_[wide].cover() > 0 ? nesting(narrow, candidates_[wide]) : 0;
      if (degree == 0) continue;
      nests.push_back({&narrow, wide, degree * narrow.cover() / candidates_[wide].cover()});
      const double belief = std::min(narrow.belief, candidates_[wide].belief);
      narrow.narrowness = std::max(narrow.narrowness, degree * merging::bearing(belief, best));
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
  drop(Status::GaveWay, [](const Candidate& candidate) { return candidate.remainder == 0; });
}

void Selection::rank_by_importance(const Node& node) {
  const double base = base_rate(graph_, frame_of(node));
  for (Candidate& candidate : candidates_) {
    const scalar::Argument<double>& argument = candidate.appraisal.argument;
    const Polarity polarity = candidate.rule->polarity;
    const double claim = polarity == Polarity::For       ? argument.given
                         : polarity == Polarity::Against ? 1 - argument.given
                                                         : 1;
    const double movement =
        node.base != NodeId::none ? std::abs(argument.value() - base) : argument.cover * claim;
    candidate.importance = candidate.confidence() * candidate.remainder * movement;
  }
  std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
    return std::pair(-candidate.importance, candidate.derivation);
  });
}

/// The candidate yields to the claimants that are clearly stronger, and is pooled with those that are about
/// as strong. At a tie there is only pooling, which treats both alike.
void Selection::meet_claimants(Candidate& candidate) {
  const std::span<double> dependence = claims_.dependence_of(*candidate.derivation);
  const auto rivalry_with = [&](const Candidate& other) {
    return merging::rivalry(candidate.importance, other.importance);
  };
  for (std::size_t place = 0; place < dependence.size() && candidate.standing > 0; ++place) {
    const Candidate& other = *claimants_[place];
    if (dependence[place] == 0) continue;
    // Nested classes speak for different parts of the subject, so they may share what divides it.
    if (candidate.narrowness > 0 || other.narrowness > 0)
      dependence[place] *= 1 - std::max(nesting(candidate, other), nesting(other, candidate));
    candidate.standing =
        std::min(candidate.standing, 1 - dependence[place] * other.standing * (1 - rivalry_with(other)));
  }
  for (std::size_t place = 0; place < dependence.size() && candidate.standing > 0; ++place) {
    Candidate& other = *claimants_[place];
    const double closeness = dependence[place] * std::min(1.0, rivalry_with(other) / candidate.standing);
    if (closeness == 0) continue;
    candidate.rivals.add(other.appraisal, closeness * other.standing);
    other.rivals.add(candidate.appraisal, closeness * candidate.standing);
    if (closeness > 1 - no_difference && !other.is_stood_for) candidate.is_stood_for = true;
  }
}

void Selection::use_each_trail_once() {
  claims_.clear();
  claimants_.clear();
  std::size_t merged = 0;
  drop(Status::SharedTrail, [&](Candidate& candidate) {
    if (merged == merging::places || claimants_.size() == merging::most_compared) {
      candidate.derivation->status = Status::Crowded;
      return true;
    }
    meet_claimants(candidate);
    if (candidate.standing == 0) return true;
    claims_.add(*candidate.derivation);
    claimants_.push_back(&candidate);
    merged += candidate.is_stood_for ? 0 : 1;
    return false;
  });
  for (Candidate& candidate : candidates_) {
    if (candidate.rivals.mass() == 0) continue;
    candidate.rivals.add(candidate.appraisal, candidate.standing);
    candidate.appraisal = candidate.rivals.mean();
    const double mass = candidate.rivals.mass();
    candidate.part = {candidate.standing / mass, candidate.standing / std::min(1.0, mass)};
    is_plain_ = false;
  }
}

void Selection::summarise(Node& node) {
  // A well-known reason that claims next to nothing must not lend its count to one that decides the matter.
  // Classes lend theirs together, since one that leaves the base rate as it is says something too.
  const auto is_class = [](const Candidate& candidate) {
    return candidate.rule->polarity == Polarity::Class;
  };
  double of_classes = 0;
  for (const Candidate& candidate : candidates_) {
    if (is_class(candidate)) of_classes = std::max(of_classes, candidate.standing * candidate.importance);
  }
  const auto lent = [&](const Candidate& candidate) {
    return merging::belief(candidate.standing * candidate.remainder) *
           merging::rivalry(is_class(candidate) ? of_classes : candidate.importance,
                            candidates_.front().importance);
  };
  const Candidate& best = *std::ranges::max_element(
      candidates_, {}, [&](const Candidate& candidate) { return lent(candidate) * candidate.confidence(); });
  const double count = faded(best.appraisal.count, lent(best));
  node.monotonicity = best.rule->monotonicity;
  node.estimate_count = static_cast<float>(count);
  node.worth = static_cast<float>(best.appraisal.worth);
  for (Candidate& candidate : candidates_) {
    const double weight =
        candidate.standing * std::min(1.0, candidate.confidence() / confidence_of(count, 1));
    candidate.weight = weight / candidate.part.presence;
    candidate.derivation->weight = static_cast<float>(weight * candidate.remainder);
    if (candidate.is_stood_for) candidate.derivation->status = Status::Tempering;
    if (candidate.rule->monotonicity != node.monotonicity) node.monotonicity = Monotonicity::None;
  }

  const std::span<Derivation> derivations = graph_.derivations(node);
  auto next = derivations.begin();
  const auto bring_forward = [&](Status status) {
    for (auto derivation = next; derivation != derivations.end(); ++derivation) {
      if (derivation->status == status) std::swap(*derivation, *next++);
    }
  };
  bring_forward(Status::Merged);
  node.merged_count = static_cast<std::uint16_t>(next - derivations.begin());
  if (!is_plain_) bring_forward(Status::Tempering);
  const bool is_single = node.merged_count == 1 && candidates_.front().remainder == 1;
  node.merge = is_single ? Merge::Single : merge_for(space_, node);
}

/// The subject lies in one of the narrower classes, which then overrules those around it, or in none of them.
/// The estimate is the average of the merges of these cases.
double Selection::estimate_by_cases(const Node& node) {
  const Merge kind = merge_for(space_, node);
  const auto merged = [&](const auto& adjust) {
    return scalar::merged_estimate(kind, base_rate(graph_, frame_of(node)), [&](auto& merge) {
      for (const Candidate& candidate : candidates_) {
        scalar::Argument<double> argument = candidate.appraisal.argument;
        const double weight = adjust(candidate, argument.cover);
        merge.add(argument, candidate.rule->polarity, weight, candidate.part);
      }
    });
  };
  // A similarity has no part that a class covers.
  const auto chance_of = [&](const Candidate& candidate) {
    return kind == Merge::Average ? 0
                                  : candidate.narrowness * candidate.part.share * candidate.standing /
                                        candidate.part.presence * candidate.remainder * candidate.cover();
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
