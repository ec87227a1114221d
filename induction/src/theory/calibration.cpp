#include "theory/calibration.hpp"

#include <boost/math/tools/minima.hpp>

#include <algorithm>
#include <cmath>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/theory/predictor.hpp"

namespace credence::theory {
namespace {

constexpr double bins_per_unit = 4;
constexpr double widest_score = 128;
constexpr std::size_t most_sources = 1000;
constexpr std::size_t fewest_sources = 16;

/// No base is taken to be more or less complete than this.
constexpr std::array completenesses{0.5, 0.55,  0.6,  0.65,  0.7, 0.725, 0.75, 0.775,
                                    0.8, 0.825, 0.85, 0.875, 0.9, 0.925, 0.95};

/// Subjects, each with the number of entities that it stands for. Those that the theory expects to lack a
/// fact, and those that have many, are the likeliest to be drawn.
std::vector<std::pair<Entity, double>> draw_subjects(const FactGraph& graph, Step step, const Theory& theory,
                                                     std::size_t count, Dice& dice) {
  const auto entities = static_cast<Eigen::Index>(graph.entity_count());
  Eigen::ArrayXd expected = Eigen::ArrayXd::Zero(entities);
  std::vector<Reach> members;
  for (const Clause& clause : theory.clauses) {
    if (!clause.body.ignores(Object)) continue;
    list_members(graph, clause.body.conditions[Subject], members);
    for (const auto& [entity, measure] : members)
      expected[entity] += clause.weight * clause.gauge.read(measure);
  }
  expected = (expected - expected.maxCoeff()).exp();
  Eigen::ArrayXd degrees(entities);
  for (Entity entity = 0; entity < entities; ++entity) degrees[entity] = graph.fan(entity, step).size;
  const Eigen::ArrayXd shares =
      (expected / expected.sum() + degrees / degrees.sum() + 1.0 / static_cast<double>(entities)) / 3;

  const double factor = static_cast<double>(count < graph.entity_count() ? count : 4 * count);
  const Eigen::ArrayXf chances = (shares * factor).min(1).cast<float>();
  std::vector<std::pair<Entity, double>> subjects;
  draw_systematically(chances, dice,
                      [&](Entity entity) { subjects.emplace_back(entity, 1 / chances[entity]); });
  return subjects;
}

/// How many unstated pairs with this subject the body holds for.
double count_unstated(Walker& walker, const FactGraph& graph, const Body& body, Entity subject,
                      std::span<const Edge> stated) {
  std::size_t pairs = 0;
  if (!body.ignores(Object)) {
    pairs =
        std::ranges::count_if(walker.reach(body), [](const Reach& reach) { return reach.measure.best > 0; });
  } else if (measure_of(graph, body.conditions[Subject], subject).best > 0) {
    pairs = graph.entity_count();
  }
  for (const Edge& edge : stated)
    pairs -= edge.strength > 0 && walker.measure(body, edge.target).best > 0 ? 1 : 0;
  return static_cast<double>(pairs);
}

}  // namespace

void ScoreCensus::add(double score, double stated, double unstated) {
  score = std::clamp(score, -widest_score, widest_score);
  Bin& bin = bins_[static_cast<std::size_t>((score + widest_score) * bins_per_unit)];
  bin.score += score * (stated + unstated);
  bin.stated += stated;
  bin.unstated += unstated;
}

ScoreCensus::ScoreCensus(const Folds& folds, const Sample& sample, const JointFit& fit, Theory& theory,
                         double allowance, Dice& dice)
    : bins_(static_cast<std::size_t>(2 * widest_score * bins_per_unit) + 1),
      evidence_(sample.share / sample.facts_per_trial) {
  std::vector<double> scores(sample.trials.size());
  double work = 4 * static_cast<double>(folds.whole().entity_count());
  for (std::size_t item = 0; item < theory.clauses.size(); ++item) {
    const Feature& feature = fit.all_but_bias()[item];
    TruthValue& record = theory.clauses[item].record;
    for (std::size_t place = 0; place < feature.values.size(); ++place) {
      const std::size_t trial = feature.column->trials[place];
      scores[trial] += feature.weight * feature.values[place][0];
      if (feature.values[place][0] == 0) continue;
      record.strength += sample.facts_per_trial * sample.trials[trial].strength;
      record.count += sample.facts_per_trial;
    }
    work += 2 * static_cast<double>(feature.column->work) / static_cast<double>(sample.walks);
  }
  for (const double score : scores) add(score, sample.facts_per_trial, 0);

  const FactGraph& graph = folds.whole();
  const Step step = step_of(sample.relation, Subject);
  const auto count = std::clamp(static_cast<std::size_t>(allowance / work), fewest_sources, most_sources);
  Predictor predictor;
  predictor.prepare(graph, theory, Subject);
  Walker walker;
  std::vector<float> all;
  for (const auto& [subject, multiple] : draw_subjects(graph, step, theory, count, dice)) {
    predictor.score_all(subject, all);
    const std::span<const Edge> stated = graph.edges(subject, step);
    auto next = stated.begin();
    for (Entity object = 0; object < all.size(); ++object) {
      const bool is_stated = next != stated.end() && next->target == object && (next++)->strength > 0;
      if (!is_stated) add(all[object], 0, multiple);
    }
    walker.start(graph, subject, Subject);
    for (Clause& clause : theory.clauses)
      clause.record.count += multiple * count_unstated(walker, graph, clause.body, subject, stated);
  }
  for (Clause& clause : theory.clauses) clause.record.strength /= std::max(clause.record.count, 1.0);
  std::erase_if(bins_, [](const Bin& bin) { return bin.stated + bin.unstated == 0; });
  for (Bin& bin : bins_) bin.score /= bin.stated + bin.unstated;
}

ScoreCensus::Line ScoreCensus::fit_line(double completeness) const {
  const double ceiling = completeness / (1 - completeness);
  double stated = 0;
  double centre = 0;
  for (const Bin& bin : bins_) {
    stated += bin.stated;
    centre += bin.stated * bin.score;
  }
  centre /= stated;
  // The ranking has already fitted the slope, so it stays near 1 unless the data insist.
  constexpr double slope_firmness = 1;
  const auto loss = [&](double slope, double height) {
    double total = slope_firmness * std::log(slope) * std::log(slope);
    for (const Bin& bin : bins_) {
      const double ratio = ceiling * logistic(std::max(-600.0, height + slope * (bin.score - centre)));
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

double estimate_completeness(std::span<const ScoreCensus* const> censuses) {
  std::array<double, completenesses.size()> losses{};
  parallel_each(losses.size(), 1, [&](std::size_t place) {
    // Where the data cannot tell a sure rule in a sparse base from a weak rule in a full one, the first wins.
    constexpr double leaning = 10;
    losses[place] = -leaning * std::log(1 - completenesses[place]);
    for (const ScoreCensus* census : censuses) losses[place] += census->fit_line(completenesses[place]).loss;
  });
  return completenesses[std::ranges::min_element(losses) - losses.begin()];
}

}  // namespace credence::theory
