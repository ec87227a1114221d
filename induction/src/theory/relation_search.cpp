#include "theory/relation_search.hpp"

#include <algorithm>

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
constexpr std::array<Round, 6> rounds{
    {{0.02, 0}, {0.05, 2}, {0.04, 2}, {0.13, 3}, {0.18, longest_path, true}, {0.13, longest_path}}};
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

std::vector<Clause> explore(const Folds& folds, const ClauseCode& code, std::size_t relation,
                            double allowance, Dice& dice, const RunControl& control) {
  std::vector<Body> proposals = first_bodies(relation);
  std::set<Body> tried;
  std::vector<Clause> clauses(1);  // the bias
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    if (rounds[round].is_loose)
      std::ranges::copy(loose_bodies(relation, clauses), std::back_inserter(proposals));
    const Sample sample =
        draw_sample(folds, relation, clauses, proposals, rounds[round].share * allowance, dice, control);
    if (sample.trials.empty() || control.should_stop()) break;
    const JointFit fit = choose_clauses(code, sample, clauses, exploring_strictness);
    clauses = clauses_of(fit.features());
    if (round + 1 < rounds.size())
      proposals = propose_bodies(folds, code, sample, fit, rounds[round + 1].longest, tried, dice);
  }
  return clauses;
}

/// Each fact is predicted from all the others, so a coincidence among k facts of the relation is credited k
/// times. A theory must save enough to show that it is more than one such coincidence.
bool is_beyond_chance(const ClauseCode& code, const Sample& sample, const JointFit& fit) {
  const auto is_own = [&](Step step) { return step == any_step || relation_of(step) == sample.relation; };
  double cost = bits_of_a_theory;
  double surcharge = 0;
  for (const Feature& feature : fit.all_but_bias()) {
    const Body& body = feature.column->body;
    const auto others = std::ranges::count_if(body.path.view(), is_own) +
                        std::ranges::count_if(body.conditions, is_own, &Condition::step);
    const double bits = clause_bits(code, sample, *feature.column, feature.gauge);
    cost += bits;
    surcharge = std::max(surcharge, static_cast<double>(others) * bits);
  }
  return !fit.all_but_bias().empty() && sample.plain_bits - fit.bits() > cost + surcharge;
}

}  // namespace

Finding search_relation(const Folds& folds, const ClauseCode& code, std::size_t relation, double allowance,
                        std::uint64_t seed, const RunControl& control) {
  Dice dice(mix_hash(seed, relation));
  const std::vector<Clause> explored = explore(folds, code, relation, allowance, dice, control);
  // A search that is stopped still decides on what it has, but on a small sample.
  constexpr double last_allowance = 1e8;
  const double allowed = deciding_share * allowance;
  const Sample sample =
      draw_sample(folds, relation, explored, {},
                  control.should_stop() ? std::min(allowed, last_allowance) : allowed, dice, {});
  Finding finding{.theory = {.head = folds.facts().relations()[relation]}};
  if (sample.trials.empty()) return finding;

  const JointFit fit = choose_clauses(code, sample, explored, 1);
  const double to_all_facts = sample.facts_per_trial / sample.share;
  finding.data_bits = finding.plain_bits = sample.plain_bits * to_all_facts;
  if (!is_beyond_chance(code, sample, fit)) return finding;

  Theory& theory = finding.theory;
  theory.clauses = clauses_of(fit.all_but_bias());
  theory.count = sample.share * static_cast<double>(sample.trials.size());
  for (std::size_t place = 0; place < theory.clauses.size(); ++place) {
    const Feature& feature = fit.all_but_bias()[place];
    const double cost = clause_bits(code, sample, *feature.column, feature.gauge);
    theory.clauses[place].bits = feature.saving * to_all_facts - cost;
    finding.model_bits += cost;
  }
  finding.data_bits = fit.bits() * to_all_facts;
  finding.census.emplace(folds, sample, fit, theory, census_share * allowance, dice);
  finding.model_bits += fit_degrees(sample, theory);
  return finding;
}

}  // namespace credence::theory
