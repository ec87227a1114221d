#include "search/relation_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "credence/atomspace/hash.hpp"
#include "fit/votes.hpp"
#include "search/clause_choice.hpp"
#include "search/proposals.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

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
    return is_named(step) ? relation_of(step) == sample.head->relation : step != no_step;
  };
  double cost = tuning::bits_of_a_theory;
  double surcharge = 0;
  for (const Feature& feature : fit.all_but_bias()) {
    const Body& body = feature.column->body;
    const auto others = std::ranges::count_if(body.path.view(), is_own) +
                        std::ranges::count_if(body.conditions, [&](const Condition& condition) {
                          return sample.head->kind == Head::Kind::Pairs &&
                                 std::ranges::any_of(condition.tests(), is_own, &Test::step);
                        });
    const double bits = clause_bits(code, sample, feature, fit.all_but_bias().size());
    cost += bits;
    surcharge = std::max(surcharge, static_cast<double>(others) * bits);
  }
  return !fit.all_but_bias().empty() && fit.plain_bits() - fit.bits() > cost + surcharge;
}

/// For a classifier: the share of the candidates that the clause holds for which are the answer.
TruthValue record_of(const Sample& sample, const Feature& feature) {
  TruthValue record;
  for (std::size_t place = 0; place < feature.values.size(); ++place) {
    const Example& example = sample.examples[feature.column->examples[place]];
    const double weight = example.strength * (example.candidates[0] != no_entity ? sample.facts_per_example
                                                                                 : sample.others_per_example);
    record.strength += feature.values[place][0] > 0 ? weight : 0;
    record.count += weight * static_cast<double>((feature.values[place] > 0).count());
  }
  record.strength /= std::max(record.count, 1.0);
  return record;
}

/// Whether the clauses that link the two ends say more than the degrees and kinds of the ends do. If not, the
/// facts may as well be a random graph, in which the best-supported pairs are no surer than the others.
bool finds_structure(const ClauseCode& code, const Sample& sample, const JointFit& fit) {
  std::vector<Feature> features;
  double cost = 0;
  for (const Feature& feature : fit.features()) {
    const Body& body = feature.column->body;
    const bool links = body.has_path ? body.path.length > 1 || feature.weight > 0
                                     : !body.ignores(Subject) && !body.ignores(Object) &&
                                           !body.has_test(std::mem_fn(&Test::is_open));
    if (links) cost += clause_bits(code, sample, feature, fit.all_but_bias().size());
    if (!links) features.push_back(feature);
  }
  if (cost == 0) return false;
  for (const Body& body : degree_bodies(sample.head->relation)) {
    if (!code.language().allows(*sample.head, body)) continue;
    for (const Gauge::Kind kind : {Gauge::Kind::Best, Gauge::Kind::Count})
      features.emplace_back(sample.column_of(body), Gauge{kind});
  }
  JointFit plain(sample, std::move(features));
  plain.refit();
  plain.refit();
  return plain.bits() - fit.bits() > tuning::structure_margin * cost;
}

/// A clause that names an entity can learn its count of facts by heart, and one against counts then tells
/// whose fact is hidden. Where there is no structure beside that, this chooses again without such names.
JointFit choose_without_leak(const ClauseCode& code, Sample& sample, std::span<const Clause> clauses) {
  JointFit fit = reconsider_clauses(code, sample, clauses, 1);
  const auto names_entity = [&](const Body& body) {
    return body.has_test([&](const Test& test) {
      return test.constant != no_entity &&
             (test.step == no_step || relation_of(test.step) == sample.head->relation);
    });
  };
  const auto is_against_counts = [](const Feature& feature) {
    return feature.weight < 0 && feature.gauge.kind != Gauge::Kind::Best &&
           feature.column->body.has_test(std::mem_fn(&Test::is_open));
  };
  if (sample.head->kind != Head::Kind::Pairs || std::ranges::none_of(fit.features(), is_against_counts) ||
      finds_structure(code, sample, fit))
    return fit;
  for (BodyColumn& column : sample.columns) {
    if (names_entity(column.body)) column = {column.body};
  }
  return choose_clauses(code, sample, std::array<Clause, 1>{}, 1);
}

}  // namespace

RelationSearch::RelationSearch(const LinkedFacts& base, const ClauseCode& code, const Head& head,
                               double allowance, std::uint64_t seed)
    : base_(base),
      code_(code),
      head_(head),
      allowance_(allowance),
      generator_(mix_hash(seed, head.relation)),
      clauses_(1),
      proposals_(first_bodies(head)) {}

Sample RelationSearch::try_bodies(std::vector<Body> bodies, SampleBudget budget, const RunControl& control) {
  const auto add = [&](const std::vector<Body>& more) {
    bodies.insert(bodies.end(), more.begin(), more.end());
  };
  add(head_.candidates);
  if (head_.kind == Head::Kind::Values && head_.values.size() <= tuning::most_categories)
    add(first_bodies(head_));
  if (head_.kind != Head::Kind::Pairs) add(combinations(clauses_));
  add(code_.common_bodies(head_.relation));
  for (const Clause& clause : clauses_) add(code_.language().with_bounds_moved(clause.body));
  std::erase_if(bodies, [&](const Body& body) { return !code_.language().allows(head_, body); });
  return draw_sample(base_, head_, clauses_, bodies, budget, generator_, control);
}

void RelationSearch::explore(std::size_t round, const RunControl& control) {
  const auto [share, longest, is_loose] = tuning::rounds[round];
  const auto propose = [&](const std::vector<Body>& bodies) {
    proposals_.insert(proposals_.end(), bodies.begin(), bodies.end());
  };
  const bool is_pairs = head_.kind == Head::Kind::Pairs;
  const bool adds_analogies = round == tuning::first_round_of_analogies;
  // A classifier first has time to build conjunctions, which are easier to read than analogies.
  if (is_pairs ? round >= tuning::first_round_of_analogies : round + 1 == tuning::rounds.size())
    propose(analogies(head_.relation));
  if (longest > 2) propose(generalisations(head_.relation, clauses_));
  if (is_loose) propose(loose_bodies(head_.relation, clauses_));
  // What a classifier's earlier clauses kept out may pay beside its later ones, and is cheap to try again.
  if (!is_pairs) tried_.clear();
  const auto examples = static_cast<std::size_t>(tuning::most_examples * share / tuning::deciding_share);
  const Sample sample = try_bodies(
      std::move(proposals_), {share * allowance_, std::max(examples, tuning::fewest_examples)}, control);
  proposals_.clear();
  if (sample.examples.empty() || control.should_stop()) return;
  const JointFit fit = (adds_analogies || !is_pairs ? reconsider_clauses : choose_clauses)(
      code_, sample, clauses_, tuning::exploring_strictness);
  clauses_ = clauses_of(fit.features());
  proven_.clear();
  if (is_beyond_chance(code_, sample, fit)) {
    for (const Feature& feature : fit.all_but_bias()) {
      if (feature.saving > clause_bits(code_, sample, feature, fit.all_but_bias().size()))
        proven_.push_back({feature.column->body});
    }
  }
  if (round + 1 < tuning::rounds.size() || !is_pairs)
    proposals_ = propose_bodies(base_, code_, sample, fit,
                                round + 1 < tuning::rounds.size() ? tuning::rounds[round + 1].longest : 0,
                                tried_, generator_);
}

Finding RelationSearch::decide(const RunControl& control) {
  Finding finding{&head_, {.head = base_.facts().relations()[head_.relation]}};
  const bool is_pairs = head_.kind == Head::Kind::Pairs;
  if (control.should_stop() && clauses_.size() == 1) return finding;
  const double allowed = tuning::deciding_share * allowance_;
  Sample sample = try_bodies(
      is_pairs ? degree_bodies(head_.relation) : proposals_,
      {control.should_stop() ? std::min(allowed, tuning::last_allowance) : allowed, tuning::most_examples},
      {});
  if (sample.examples.empty()) return finding;

  JointFit fit = choose_without_leak(code_, sample, clauses_);
  confirm_clauses(code_, sample, fit);
  const double to_all_facts = sample.facts_per_example / sample.share;
  finding.data_bits = finding.plain_bits = fit.plain_bits() * to_all_facts;
  Theory& theory = finding.theory;
  theory.count = sample.share * static_cast<double>(sample.examples.size());
  theory.bias = static_cast<float>(sample.base_log_odds);
  if (!is_beyond_chance(code_, sample, fit)) {
    if (head_.kind == Head::Kind::Holders)
      finding.census.emplace(sample, JointFit(sample, {Feature(sample.column_of({}), {})}));
    return finding;
  }

  finding.data_bits = fit.bits() * to_all_facts;
  const bool has_structure = is_pairs && finds_structure(code_, sample, fit);
  if (is_pairs) fit.lean_to_certainty();
  theory.clauses = clauses_of(fit.all_but_bias());
  theory.spread.log_odds = static_cast<float>(std::sqrt(fit.score_variance() + tuning::least_score_variance));
  for (std::size_t place = 0; place < theory.clauses.size(); ++place) {
    const Feature& feature = fit.all_but_bias()[place];
    const double cost = clause_bits(code_, sample, feature, theory.clauses.size());
    theory.clauses[place].bits = feature.saving * to_all_facts - cost;
    // Its cost is that of the last clause to be named. The earlier ones had fewer orders to choose from.
    finding.model_bits +=
        cost + std::log2(static_cast<double>(theory.clauses.size()) / static_cast<double>(place + 1));
  }
  if (is_pairs) {
    finding.census.emplace(base_, sample, fit, theory, has_structure, tuning::census_share * allowance_,
                           generator_);
    finding.model_bits += fit_votes(sample, theory);
    return finding;
  }
  for (std::size_t place = 0; place < theory.clauses.size(); ++place)
    theory.clauses[place].record = record_of(sample, fit.all_but_bias()[place]);
  if (head_.kind == Head::Kind::Holders) {
    theory.bias += static_cast<float>(fit.features()[0].weight);
    finding.census.emplace(sample, fit);
  }
  return finding;
}

}  // namespace credence::theory
