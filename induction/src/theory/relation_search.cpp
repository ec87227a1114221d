#include "theory/relation_search.hpp"

#include <algorithm>
#include <cmath>

#include "credence/atomspace/hash.hpp"
#include "theory/clause_choice.hpp"
#include "theory/degrees.hpp"
#include "theory/proposals.hpp"

namespace credence::theory {
namespace {

struct Round {
  double share;         ///< of the allowance
  std::size_t longest;  ///< of the paths that are proposed for it
  bool is_loose = false;
};

/// Simple bodies come first, so that a longer one is kept only for what it adds to them.
constexpr std::array<Round, RelationSearch::round_count> rounds{
    {{0.02, 0}, {0.05, 2}, {0.04, 2}, {0.13, 3}, {0.18, longest_path, true}, {0.13, longest_path}}};
/// After the short paths, which say more of why a fact holds.
constexpr std::size_t first_round_of_analogies = 2;
constexpr double deciding_share = 0.4;
constexpr double census_share = 0.05;

constexpr double bits_of_a_theory = 8;
constexpr double exploring_strictness = 0.4;

std::vector<Clause> clauses_of(std::span<const Feature> features) {
  std::vector<Clause> clauses;
  for (const Feature& feature : features)
    clauses.push_back({feature.column->body, feature.gauge, static_cast<float>(feature.weight)});
  return clauses;
}

/// Each fact is predicted from all the others, so a coincidence among k facts of the relation is credited k
/// times. A theory must save enough to show that it is more than one such coincidence.
bool is_beyond_chance(const ClauseCode& code, const Sample& sample, const JointFit& fit) {
  const auto is_own = [&](Step step) {
    return is_named(step) ? relation_of(step) == sample.relation : step != no_step;
  };
  double cost = bits_of_a_theory;
  double surcharge = 0;
  for (const Feature& feature : fit.all_but_bias()) {
    const Body& body = feature.column->body;
    const auto others = std::ranges::count_if(body.path.view(), is_own) +
                        std::ranges::count_if(body.conditions, is_own, &Condition::step);
    const double bits = clause_bits(code, sample, feature, fit.all_but_bias().size());
    cost += bits;
    surcharge = std::max(surcharge, static_cast<double>(others) * bits);
  }
  return !fit.all_but_bias().empty() && fit.plain_bits() - fit.bits() > cost + surcharge;
}

}  // namespace

RelationSearch::RelationSearch(const LinkedFacts& base, const ClauseCode& code, std::size_t relation,
                               double allowance, std::uint64_t seed)
    : base_(base),
      code_(code),
      relation_(relation),
      allowance_(allowance),
      dice_(mix_hash(seed, relation)),
      clauses_(1),
      proposals_(first_bodies(relation)) {}

void RelationSearch::explore(std::size_t round, const RunControl& control) {
  const auto [share, longest, is_loose] = rounds[round];
  const auto propose = [&](const std::vector<Body>& bodies) {
    proposals_.insert(proposals_.end(), bodies.begin(), bodies.end());
  };
  const bool adds_analogies = round == first_round_of_analogies;
  if (round >= first_round_of_analogies) propose(analogies(relation_));
  if (longest > 2) propose(generalisations(relation_, clauses_));
  if (is_loose) propose(loose_bodies(relation_, clauses_));
  propose(code_.common_bodies(relation_));
  const Sample sample =
      draw_sample(base_, relation_, clauses_, proposals_, share * allowance_, dice_, control);
  if (sample.trials.empty() || control.should_stop()) return;
  const JointFit fit =
      (adds_analogies ? reconsider_clauses : choose_clauses)(code_, sample, clauses_, exploring_strictness);
  clauses_ = clauses_of(fit.features());
  proven_.clear();
  if (is_beyond_chance(code_, sample, fit)) {
    for (const Feature& feature : fit.all_but_bias()) {
      if (feature.saving > clause_bits(code_, sample, feature, fit.all_but_bias().size()))
        proven_.push_back({feature.column->body});
    }
  }
  if (round + 1 < rounds.size())
    proposals_ = propose_bodies(base_, code_, sample, fit, rounds[round + 1].longest, tried_, dice_);
}

Finding RelationSearch::decide(const RunControl& control) {
  Finding finding{.theory = {.head = base_.facts().relations()[relation_]}};
  constexpr double last_allowance = 1e7;
  const double allowed = deciding_share * allowance_;
  const Sample sample =
      draw_sample(base_, relation_, clauses_, code_.common_bodies(relation_),
                  control.should_stop() ? std::min(allowed, last_allowance) : allowed, dice_, {});
  if (sample.trials.empty()) return finding;

  JointFit fit = reconsider_clauses(code_, sample, clauses_, 1);
  confirm_clauses(code_, sample, fit);
  const double to_all_facts = sample.facts_per_trial / sample.share;
  finding.data_bits = finding.plain_bits = fit.plain_bits() * to_all_facts;
  if (!is_beyond_chance(code_, sample, fit)) return finding;

  finding.data_bits = fit.bits() * to_all_facts;
  fit.lean_to_certainty();
  Theory& theory = finding.theory;
  theory.clauses = clauses_of(fit.all_but_bias());
  theory.count = sample.share * static_cast<double>(sample.trials.size());
  for (std::size_t place = 0; place < theory.clauses.size(); ++place) {
    const Feature& feature = fit.all_but_bias()[place];
    const double cost = clause_bits(code_, sample, feature, theory.clauses.size());
    theory.clauses[place].bits = feature.saving * to_all_facts - cost;
    // Its cost is that of the last clause to be named. The earlier ones had fewer orders to choose from.
    finding.model_bits +=
        cost + std::log2(static_cast<double>(theory.clauses.size()) / static_cast<double>(place + 1));
  }
  finding.census.emplace(base_, sample, fit, theory, census_share * allowance_, dice_);
  finding.model_bits += fit_degrees(sample, theory);
  return finding;
}

}  // namespace credence::theory
