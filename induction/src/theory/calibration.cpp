#include "theory/calibration.hpp"

#include <boost/math/tools/minima.hpp>

#include <algorithm>
#include <cmath>

#include "credence/rules/theory/predictor.hpp"
#include "theory/lottery.hpp"

namespace credence::theory {
namespace {

constexpr double bins_per_unit = 4;
constexpr double widest_score = 128;
constexpr std::size_t most_sources = 1000;
constexpr std::size_t fewest_sources = 16;

/// Subjects, each with the number of entities that it stands for. Those that the theory expects to lack a
/// fact, and those that have many, are the likeliest to be drawn.
std::vector<std::pair<Entity, double>> draw_subjects(const FactGraph& graph, Step step, const Theory& theory,
                                                     std::size_t count, Dice& dice) {
  const auto entities = static_cast<Eigen::Index>(graph.entity_count());
  Eigen::ArrayXd expected = Eigen::ArrayXd::Zero(entities);
  std::vector<Reach> members;
  for (const Clause& clause : theory.clauses) {
    if (!clause.body.ignores(Object)) continue;
    list_members(GraphView(graph), clause.body.conditions[Subject], members);
    for (const auto& [entity, measure] : members)
      expected[entity] += clause.weight * clause.gauge.read(measure);
  }
  expected = (expected - expected.maxCoeff()).exp();
  Eigen::ArrayXd degrees(entities);
  for (Entity entity = 0; entity < entities; ++entity) degrees[entity] = graph.fan(entity, step).size;
  const Eigen::ArrayXd shares =
      (expected / expected.sum() + degrees / degrees.sum() + 1.0 / static_cast<double>(entities)) / 3;

  const double factor = static_cast<double>(count < graph.entity_count() ? count : 4 * count);
  std::vector<std::pair<Entity, double>> subjects;
  Lottery((shares * factor).cast<float>()).draw(dice, [&](Entity entity, float multiple) {
    subjects.emplace_back(entity, multiple);
  });
  return subjects;
}

/// How many unstated pairs with this subject the body holds for.
double count_unstated(Walker& walker, const FactGraph& graph, const Body& body, Entity subject,
                      std::span<const Edge> stated) {
  std::size_t pairs = 0;
  if (!body.ignores(Object)) {
    pairs =
        std::ranges::count_if(walker.reach(body), [](const Reach& reach) { return reach.measure.best > 0; });
  } else if (measure_of(GraphView(graph), body.conditions[Subject], subject).best > 0) {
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
  stated_ += stated;
  bin.unstated += unstated;
}

ScoreCensus::ScoreCensus(const LinkedFacts& base, const Sample& sample, const JointFit& fit, Theory& theory,
                         double allowance, Dice& dice)
    : bins_(static_cast<std::size_t>(2 * widest_score * bins_per_unit) + 1),
      evidence_(sample.share / sample.facts_per_trial) {
  std::vector<double> scores(sample.trials.size());
  double work = 4 * static_cast<double>(base.graph().entity_count());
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

  const FactGraph& graph = base.graph();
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
    walker.start(GraphView(graph), subject, Subject);
    for (Clause& clause : theory.clauses)
      clause.record.count += multiple * count_unstated(walker, graph, clause.body, subject, stated);
  }
  for (Clause& clause : theory.clauses) clause.record.strength /= std::max(clause.record.count, 1.0);
  std::erase_if(bins_, [](const Bin& bin) { return bin.stated + bin.unstated == 0; });
  for (Bin& bin : bins_) bin.score /= bin.stated + bin.unstated;
}

ScoreCensus::Line ScoreCensus::fit_line(double completeness) const {
  const double ceiling = completeness / (1 - completeness);
  double centre = 0;
  for (const Bin& bin : bins_) centre += bin.stated * bin.score / stated_;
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

double ScoreCensus::excess_over(double completeness) const {
  double stated = 0;
  double unstated = 1e-9;
  double most = 0;
  for (auto bin = bins_.rbegin(); bin != bins_.rend(); ++bin) {
    stated += bin->stated;
    unstated += bin->unstated;
    const double pairs = stated + unstated;
    if (stated <= completeness * pairs) continue;
    most = std::max(most, stated * std::log(stated / pairs / completeness) +
                              unstated * std::log(unstated / pairs / (1 - completeness)));
  }
  return evidence_ * most;
}

double ScoreCensus::top_share() const {
  double stated = 0;
  double pairs = 0;
  double share = 0;
  for (auto bin = bins_.rbegin(); bin != bins_.rend(); ++bin) {
    stated += bin->stated;
    pairs += bin->stated + bin->unstated;
    if (3 * stated >= stated_) share = std::max(share, stated / (pairs + 1 / evidence_));
  }
  return share;
}

}  // namespace credence::theory
