// A breadth-first tree grows from the class in question, and stops at each class that is known. Where the
// told links form a tree, this is that tree and the answer is exact. Elsewhere each known class speaks by its
// shortest path, the strongest of several.
#include "definitions/trees.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "credence/atomspace/content_order.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

/// The phi coefficient, up to its sign. Along a path of a tree these multiply.
double correlation_of(const AtomSpace& space, const ClassEdge& edge) {
  const double a = space.evidence(edge.link.first).strength;
  const double b = space.evidence(edge.link.second).strength;
  return scalar::fraction(std::abs(edge.both - a * b), std::sqrt(a * (1 - a) * b * (1 - b)));
}

}  // namespace

Trees::Trees(GoalSink& search, SearchState& state, Individuals& individuals)
    : search_(search),
      state_(state),
      space_(state.program().space()),
      individuals_(individuals),
      edges_(state.program()) {}

/// Empty unless the link leads to a class from an And of other classes and their Nots.
std::vector<Trees::Evidence> Trees::conjuncts_of(AtomId link) const {
  const std::span<const AtomId> terms = space_.children(link);
  if (!is_conditional(space_.type(link)) || terms.size() != 2 || space_.type(terms[0]) != Type::And ||
      !classes::is_class(space_, terms[1]))
    return {};
  std::vector<Evidence> conjuncts;
  for (const AtomId member : space_.children(terms[0])) {
    const bool is_negated = space_.type(member) == Type::Not && space_.children(member).size() == 1;
    const AtomId term = is_negated ? space_.children(member)[0] : member;
    if (!classes::is_class(space_, term) || term == terms[1] ||
        std::ranges::count(conjuncts, term, &Evidence::term) > 0)
      return {};
    conjuncts.push_back({term, AtomId::none, {is_negated ? 0.0 : 1.0, certain}});
  }
  return conjuncts;
}

/// Empty where they are not all that is known of the individual, or hold the placement itself.
std::vector<Trees::Evidence> Trees::facts_beside(const Placement& placement) {
  const Profile& profile = individuals_.profile_of(placement);
  // Along links, one fact gives what the syllogisms give.
  if (!profile.is_whole || profile.facts.size() < (has_rules() ? 1 : 2)) return {};
  std::vector<Evidence> evidence;
  for (const Profile::Fact& fact : profile.facts) {
    if (fact.term == placement.term) return {};
    evidence.push_back({fact.term, fact.atom, fact.value});
  }
  return evidence;
}

bool Trees::may_originate(AtomId atom) {
  const std::optional<Placement> placement = has_rules() ? as_placement(space_, atom) : std::nullopt;
  if (!placement) return !conjuncts_of(atom).empty();
  const std::vector<Evidence> facts = facts_beside(*placement);
  return !facts.empty() && grow(placement->term, placement->type, facts) && prune().is_against_rule;
}

std::optional<Defined> Trees::define(AtomId atom) {
  if (space_.is_node(atom) || state_.is_given(atom)) return std::nullopt;
  if (const std::vector<Evidence> conjuncts = conjuncts_of(atom); !conjuncts.empty())
    return propagate(space_.children(atom)[1], space_.type(atom), conjuncts, true);

  const std::optional<Placement> placement = as_placement(space_, atom);
  if (!placement) return std::nullopt;
  const std::vector<Evidence> facts = facts_beside(*placement);
  return facts.empty() ? std::nullopt : propagate(placement->term, placement->type, facts, false);
}

/// Returns whether it found all of the evidence, or all that is connected.
bool Trees::grow(AtomId root, Type placement, std::span<const Evidence> evidence) {
  branches_.assign(1, {root});
  branch_of_ = {{root, 0}};
  std::size_t missing = evidence.size();
  std::size_t links_read = 0;
  for (std::size_t place = 0; place < branches_.size(); ++place) {
    const Branch from = branches_[place];
    if (missing == 0 && from.level == branches_.back().level) break;
    if (from.evidence != nullptr) continue;
    const std::vector<ClassEdge>& edges = edges_.around(from.term, placement);
    if ((links_read += edges.size()) > defining::widest_tree) return missing == 0;
    for (const ClassEdge& edge : edges) {
      Branch next{edge.other_than(from.term),
                  place,
                  &edge,
                  from.level + 1,
                  from.correlation * correlation_of(space_, edge),
                  from.doubt + 1 / edge.count};
      const auto known = std::ranges::find(evidence, next.term, &Evidence::term);
      if (known != evidence.end()) next.evidence = &*known;
      const auto [entry, is_new] = branch_of_.try_emplace(next.term, branches_.size());
      if (is_new) {
        missing -= next.evidence != nullptr ? 1 : 0;
        branches_.push_back(next);
      } else if (Branch& other = branches_[entry->second];
                 other.level == next.level && other.correlation < next.correlation) {
        other = next;
      }
    }
  }
  return true;
}

Trees::Paths Trees::prune() {
  Paths paths;
  for (std::size_t place = branches_.size() - 1; place > 0; --place) {
    Branch& branch = branches_[place];
    if (branch.evidence == nullptr && branch.children.empty()) continue;
    branches_[branch.parent].children.push_back(place);
    paths.has_rule = paths.has_rule || branch.edge->is_rule;
    paths.is_against_rule =
        paths.is_against_rule || (branch.edge->is_rule && branch.edge->link.second == branch.term);
    if (branch.evidence == nullptr) continue;
    branch.doubt += 1 / branch.evidence->value.count;
    paths.leaves.push_back(&branch);
  }
  return paths;
}

/// How far the evidence only repeats that of a narrower class, with which a told link closes a cycle.
double Trees::redundancy_of(const Evidence& wide, Type placement) {
  double redundancy = 0;
  const double rate = space_.evidence(wide.term).strength;
  for (const ClassEdge& edge : edges_.around(wide.term, placement)) {
    const auto other = branch_of_.find(edge.other_than(wide.term));
    if (other == branch_of_.end() || branches_[other->second].evidence == nullptr) continue;
    const Evidence& narrow = *branches_[other->second].evidence;
    const double up = merging::inclusion(scalar::fraction(edge.both, space_.evidence(narrow.term).strength));
    const double down = merging::inclusion(scalar::fraction(edge.both, rate));
    // Classes that lie inside each other are one piece of evidence, and each gives half.
    redundancy = std::max(redundancy, merging::inclusion_count(edge.count) * up * (1 - down / 2) *
                                          merging::belief(narrow.value.strength));
  }
  return redundancy;
}

std::optional<Defined> Trees::propagate(AtomId root, Type placement, std::span<const Evidence> evidence,
                                        bool is_conjunction) {
  if (!grow(root, placement, evidence)) return std::nullopt;
  const auto [leaves, has_rule, is_against_rule] = prune();
  // The worlds carry evidence along rules, and only they know what other rules conclude.
  const bool is_needed = has_rule ? is_against_rule && !edges_.has_other_rules(root, placement)
                                  : !leaves.empty() && (is_conjunction || evidence.size() > 1);
  if (!is_needed) return std::nullopt;

  const double doubt = std::ranges::min(leaves, {}, &Branch::doubt)->doubt;
  // The syllogisms know better how a narrower class decides, so this yields to them as far as classes are
  // nested.
  double standing = 1;
  for (Branch* leaf : leaves) {
    const double redundancy = redundancy_of(*leaf->evidence, placement);
    leaf->weight = (1 - redundancy) * merging::belief(1 + doubt, 1 + leaf->doubt);
    standing = std::min(standing, 1 - redundancy);
  }
  Expression inputs{Input::constant(static_cast<float>(doubt)),
                    Input::constant(static_cast<float>(standing))};
  write(branches_.front(), inputs);
  return Defined{scalar::id_of<scalar::BeliefPropagation>(), std::move(inputs)};
}

Input Trees::input_for(AtomId atom, bool is_negated) {
  const NodeId node = state_.node_for(atom);
  search_.want(atom, Grade::Chained);
  return Input::of(node, is_negated);
}

void Trees::write(const Branch& branch, Expression& inputs) {
  inputs.insert(inputs.end(), {Input::of(Operator::Product, branch.children.size()), input_for(branch.term)});
  if (const Evidence* known = branch.evidence)
    inputs.push_back(known->atom != AtomId::none
                         ? input_for(known->atom)
                         : Input::constant(static_cast<float>(known->value.strength)));
  for (const std::size_t place : branch.children) {
    const Branch& child = branches_[place];
    const classes::ClassLink& link = child.edge->link;
    inputs.insert(inputs.end(),
                  {scalar::BeliefPropagation::edge_code(link.measure, link.first == branch.term),
                   Input::constant(static_cast<float>(child.weight)),
                   input_for(child.edge->statement, link.is_complement)});
    write(child, inputs);
  }
}

const std::vector<AtomId>& Trees::reached_against_rules() {
  if (reached_) return *reached_;
  std::vector<AtomId>& atoms = reached_.emplace();
  for (const ClassEdge& rule : edges_.rules()) {
    const Type type = rule.link.family;
    const bool is_predicate = type == Type::Evaluation;
    const Evidence behind{rule.link.second};
    const Evidence nowhere{AtomId::none};  // so that the tree grows on in all other directions
    grow(rule.link.first, type, std::array{behind, nowhere});
    for (const AtomId fact :
         space_.incoming(rule.link.second, is_predicate ? Side::First : Side::Later, Tier::Stated)) {
      const std::optional<Placement> placement = as_placement(space_, fact);
      if (!placement || placement->type != type || individuals_.profile_of(*placement).facts.empty())
        continue;
      for (const Branch& branch : branches_) {
        const std::array parts = is_predicate ? std::array{branch.term, placement->individual}
                                              : std::array{placement->individual, branch.term};
        if (branch.term != rule.link.second) atoms.push_back(space_.add_link(type, parts, Tier::Derived));
      }
    }
  }
  sort_by_content(space_, atoms);
  return atoms;
}

}  // namespace credence
