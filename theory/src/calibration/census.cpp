#include "calibration/census.hpp"

#include <algorithm>
#include <cmath>

#include "credence/theory/predictor.hpp"
#include "fit/unseen_scores.hpp"
#include "sample/systematic_sampler.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

constexpr auto bin_count = static_cast<std::size_t>(2 * tuning::widest_score * tuning::bins_per_unit) + 1;

/// Sources, each with the number of entities that it stands for. Those that the theory expects to lack a
/// fact, and those that have many, are the likeliest to be drawn.
std::vector<std::pair<Entity, double>> draw_sources(const FactGraph& graph, Step step, const Theory& theory,
                                                    std::size_t count, Generator& generator) {
  const auto entities = static_cast<Eigen::Index>(graph.entity_count());
  Eigen::ArrayXd expected = Eigen::ArrayXd::Zero(entities);
  std::vector<Reach> members;
  for (const Clause& clause : theory.clauses) {
    if (!clause.body.ignores(opposite(start_of(step)))) continue;
    list_members(GraphView(graph), clause.body.conditions[start_of(step)], members);
    for (const auto& [entity, measure] : members)
      expected[entity] += clause.weight * clause.gauge.read(measure);
  }
  expected = (expected - expected.maxCoeff()).exp();
  Eigen::ArrayXd degrees(entities);
  for (Entity entity = 0; entity < entities; ++entity) degrees[entity] = graph.fan(entity, step).size;
  const Eigen::ArrayXd shares =
      (expected / expected.sum() + degrees / degrees.sum() + 1.0 / static_cast<double>(entities)) / 3;

  const double factor = static_cast<double>(count < graph.entity_count() ? count : 4 * count);
  std::vector<std::pair<Entity, double>> sources;
  SystematicSampler((shares * factor).cast<float>()).draw(generator, [&](Entity entity, float multiple) {
    sources.emplace_back(entity, multiple);
  });
  return sources;
}

/// How many unstated pairs with this source the body holds for.
double count_unstated(Walker& walker, const FactGraph& graph, const Body& body, End from, Entity source,
                      std::span<const Edge> stated) {
  std::size_t pairs = 0;
  if (!body.ignores(opposite(from))) {
    pairs =
        std::ranges::count_if(walker.reach(body), [](const Reach& reach) { return reach.measure.best > 0; });
  } else if (measure_of(GraphView(graph), body.conditions[from], source).best > 0) {
    pairs = graph.entity_count();
  }
  for (const Edge& edge : stated)
    pairs -= edge.strength > 0 && walker.measure(body, edge.target).best > 0 ? 1 : 0;
  return static_cast<double>(pairs);
}

}  // namespace

void ScoreCensus::add(double score, double stated, double unstated) {
  score = std::clamp(score, -tuning::widest_score, tuning::widest_score);
  Bin& bin = bins_[static_cast<std::size_t>((score + tuning::widest_score) * tuning::bins_per_unit)];
  bin.score += score * (stated + unstated);
  bin.stated += stated;
  stated_ += stated;
  bin.unstated += unstated;
}

ScoreCensus::ScoreCensus(const LinkedFacts& base, const Sample& sample, const JointFit& fit, Theory& theory,
                         bool has_structure, double allowance, Generator& generator)
    : bins_(bin_count),
      has_structure_(has_structure),
      sampled_share_(sample.share / sample.facts_per_example) {
  double work = 4 * static_cast<double>(base.graph().entity_count());
  for (std::size_t item = 0; item < theory.clauses.size(); ++item) {
    const Feature& feature = fit.all_but_bias()[item];
    TruthValue& record = theory.clauses[item].record;
    for (std::size_t place = 0; place < feature.values.size(); ++place) {
      if (feature.values[place][0] == 0) continue;
      record.strength += sample.facts_per_example * sample.examples[feature.column->examples[place]].strength;
      record.count += sample.facts_per_example;
    }
    work += 2 * static_cast<double>(feature.column->work) / static_cast<double>(sample.walks);
  }
  for (const double score : unseen_scores(sample, fit)) add(score, sample.facts_per_example, 0);

  const FactGraph& graph = base.graph();
  const auto room_at = [&](End end) {
    return std::ranges::max(graph.fans(step_of(sample.head->relation, end)), {}, &FactGraph::Fan::size).size;
  };
  const End from = room_at(Object) < room_at(Subject) ? Object : Subject;
  const Step step = step_of(sample.head->relation, from);
  const auto count =
      std::clamp(static_cast<std::size_t>(allowance / work), tuning::fewest_sources, tuning::most_sources);
  Predictor predictor;
  predictor.prepare(graph, theory, from);
  Walker walker;
  std::vector<float> all;
  // Their ratio is the chance that the source of a stated fact is drawn.
  double multiples = 0;
  double squared_multiples = 0;
  for (const auto& [source, multiple] : draw_sources(graph, step, theory, count, generator)) {
    predictor.score_all(GraphView(graph), source, all);
    const std::span<const Edge> stated = graph.edges(source, step);
    multiples += multiple * static_cast<double>(stated.size());
    squared_multiples += multiple * multiple * static_cast<double>(stated.size());
    auto next = stated.begin();
    for (Entity target = 0; target < all.size(); ++target) {
      const bool is_stated = next != stated.end() && next->target == target && (next++)->strength > 0;
      if (!is_stated) add(all[target], 0, multiple);
    }
    walker.start(GraphView(graph), source, from);
    for (Clause& clause : theory.clauses)
      clause.record.count += multiple * count_unstated(walker, graph, clause.body, from, source, stated);
  }
  if (multiples > 0) sampled_share_ = std::min(sampled_share_, multiples / squared_multiples);
  for (Clause& clause : theory.clauses) clause.record.strength /= std::max(clause.record.count, 1.0);
  drop_empty_bins();
}

ScoreCensus::ScoreCensus(const Sample& sample, const JointFit& fit)
    : bins_(bin_count), sampled_share_(1 / sample.facts_per_example) {
  std::vector<double> scores(sample.examples.size());
  for (const Feature& feature : fit.all_but_bias()) {
    has_structure_ = has_structure_ || feature.column->body.has_test([](const Test& test) {
      return !test.is_open() || test.via != no_step;
    });
    for (std::size_t place = 0; place < feature.values.size(); ++place)
      scores[feature.column->examples[place]] += feature.weight * feature.values[place].maxCoeff();
  }
  for (std::size_t place = 0; place < scores.size(); ++place) {
    const Example& example = sample.examples[place];
    const bool is_holder = example.candidates[0] != no_entity;
    add(scores[place], is_holder ? example.strength * sample.facts_per_example : 0,
        is_holder ? 0 : example.strength * sample.others_per_example);
  }
  drop_empty_bins();
}

void ScoreCensus::drop_empty_bins() {
  std::erase_if(bins_, [](const Bin& bin) { return bin.stated + bin.unstated == 0; });
  for (Bin& bin : bins_) bin.score /= bin.stated + bin.unstated;
}

ScoreCensus::Bin ScoreCensus::best_group() const {
  Bin group;
  Bin best;
  double highest = -1;
  for (auto bin = bins_.rbegin(); bin != bins_.rend(); ++bin) {
    group.stated += sampled_share_ * bin->stated;
    group.unstated += sampled_share_ * bin->unstated;
    if (group.stated == 0) continue;
    group.score = std::lerp(group.score, bin->score, sampled_share_ * bin->stated / group.stated);
    // Wilson's score interval.
    constexpr double z = tuning::best_group_deviations;
    const double pairs = group.stated + group.unstated;
    const double bound =
        (group.stated + z * z / 2 - z * std::sqrt(group.stated * group.unstated / pairs + z * z / 4)) /
        (pairs + z * z);
    if (bound > highest) best = group;
    highest = std::max(highest, bound);
  }
  return best;
}

double ScoreCensus::quantile(double share) const {
  double below = 0;
  for (const Bin& bin : bins_) {
    below += bin.stated;
    if (below > share * stated_) return bin.score;
  }
  return 0;
}

}  // namespace credence::theory
