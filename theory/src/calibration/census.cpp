#include "calibration/census.hpp"

#include <boost/math/tools/minima.hpp>

#include <algorithm>
#include <cmath>

#include "credence/theory/predictor.hpp"
#include "fit/unseen_scores.hpp"
#include "sample/systematic_sampler.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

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

ScoreCensus::Bin& ScoreCensus::bin_of(double score) {
  return bins_[static_cast<std::size_t>(
      (std::clamp(score, -tuning::widest_score, tuning::widest_score) + tuning::widest_score) *
      tuning::bins_per_unit)];
}

void ScoreCensus::add(double score, double stated, double unstated) {
  Bin& bin = bin_of(score);
  bin.score += std::clamp(score, -tuning::widest_score, tuning::widest_score) * (stated + unstated);
  bin.stated += stated;
  stated_ += stated;
  bin.unstated += unstated;
}

ScoreCensus::ScoreCensus(const LinkedFacts& base, const Sample& sample, const JointFit& fit, Theory& theory,
                         bool has_structure, double allowance, Generator& generator)
    : bins_(static_cast<std::size_t>(2 * tuning::widest_score * tuning::bins_per_unit) + 1),
      has_structure_(has_structure),
      evidence_(sample.share / sample.facts_per_example) {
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
  if (multiples > 0) evidence_ = std::min(evidence_, multiples / squared_multiples);
  for (Clause& clause : theory.clauses) clause.record.strength /= std::max(clause.record.count, 1.0);
  drop_empty_bins();
}

ScoreCensus::ScoreCensus(const Sample& sample, const JointFit& fit)
    : bins_(static_cast<std::size_t>(2 * tuning::widest_score * tuning::bins_per_unit) + 1),
      evidence_(1 / sample.facts_per_example) {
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

ScoreCensus::Line ScoreCensus::fit_line(double completeness, Knee knee) const {
  const double highest_ratio = completeness / (1 - completeness);
  double centre = 0;
  for (const Bin& bin : bins_) centre += bin.stated * bin.score / stated_;
  const auto loss = [&](double slope, double height) {
    double total = tuning::slope_firmness * std::log(slope) * std::log(slope);
    for (const Bin& bin : bins_) {
      const double ratio =
          highest_ratio * logistic(std::max(-600.0, knee.bend(height + slope * (bin.score - centre))));
      total += evidence_ * ((bin.stated + bin.unstated) * std::log1p(ratio) - bin.stated * std::log(ratio));
    }
    return total + height * height / 200;
  };
  constexpr int digits = 10;
  const auto best_height = [&](double slope) {
    return boost::math::tools::brent_find_minima([&](double height) { return loss(slope, height); }, -30.0,
                                                 15.0, digits);
  };
  const auto [slope, least] = boost::math::tools::brent_find_minima(
      [&](double any) { return best_height(any).second; }, 0.25, 5.0, digits);
  return {slope, best_height(slope).first - slope * centre, least};
}

double ScoreCensus::share_in_bulk() const {
  double stated = 0;
  double pairs = 0;
  for (auto bin = bins_.rbegin(); bin != bins_.rend() && stated < tuning::bulk_of_the_facts * stated_;
       ++bin) {
    stated += bin->stated;
    pairs += bin->stated + bin->unstated;
  }
  return stated / (pairs + 1 / evidence_);
}

Knee ScoreCensus::choose_knee(double completeness) const {
  if (const double share = share_in_bulk(); share >= tuning::ample_share)
    completeness = std::min(completeness, share);
  Knee best = tuning::usual_knee;
  double least = fit_line(completeness, best).loss - tuning::nats_of_a_knee;
  for (const float start : tuning::knee_starts) {
    for (const float share : tuning::knee_shares) {
      // A knee that is all but flat hides the surest clauses, and so needs more to speak for it.
      const double loss = fit_line(completeness, {start, share}).loss +
                          (share == tuning::knee_shares.back() ? 2 * tuning::nats_of_a_knee : 0);
      if (loss < least) best = {start, share};
      least = std::min(least, loss);
    }
  }
  return best;
}

ScoreCensus::Group ScoreCensus::best_group() const {
  Group group;
  Group best;
  double highest = -1;
  for (auto bin = bins_.rbegin(); bin != bins_.rend(); ++bin) {
    group.stated += evidence_ * bin->stated;
    group.unstated += evidence_ * bin->unstated;
    if (group.stated == 0) continue;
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
