#include "theory/joint_fit.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <tuple>

namespace credence::theory {
namespace {

/// The curvature in bits of the prior on a weight, whose standard deviation is 4.
constexpr double prior_curvature = std::numbers::log2e / 16;

constexpr int most_steps = 12;
constexpr double longest_move = 3;
constexpr double negligible_bits = 0.5;

/// Linear between the powers of two, as the bits of a float are.
Row rough_logarithm(const Row& values) {
  constexpr auto one = std::bit_cast<std::int32_t>(1.0F);
  Row result;
  for (int place = 0; place < candidate_count; ++place)
    result[place] = static_cast<float>(std::bit_cast<std::int32_t>(values[place]) - one) *
                    (std::numbers::ln2_v<float> * 0x1p-23F);
  return result;
}

}  // namespace

Feature::Feature(const Column& source, Gauge how, double first_weight)
    : column(&source), gauge(how), weight(first_weight) {
  values.reserve(source.measures.size());
  for (const std::array<Row, 3>& measures : source.measures) {
    const Row& measure = measures[index_of(gauge.kind)];
    values.push_back(gauge.kind == Gauge::Kind::Best ? measure
                                                     : Row((1 + measure * (1 / gauge.scale)).log()));
  }
}

JointFit::Guess::Guess(const Trial& trial, const Row& scores) {
  const Row truths = logistic_of(scores);
  slack = 1 - truths;
  chances = truths * trial.multiples;
  chances *= 1 / chances.sum();
  loss = -std::log(chances[0]);
}

JointFit::JointFit(const Sample& sample, std::vector<Feature> features)
    : sample_(sample),
      features_(std::move(features)),
      scores_(sample.trials.size()),
      guesses_(sample.trials.size()) {
  for (const Trial& trial : sample.trials)
    importance_.push_back(static_cast<float>(trial.strength * sample.share * std::numbers::log2e));
  move_to(weights());
}

void JointFit::set_score(std::size_t trial, const Row& score) {
  scores_[trial] = score;
  guesses_[trial] = {sample_.trials[trial], score};
}

Eigen::VectorXd JointFit::weights() const {
  Eigen::VectorXd all(features_.size());
  std::ranges::transform(features_, all.data(), &Feature::weight);
  return all;
}

std::vector<Row> JointFit::scores_at(const Eigen::VectorXd& weights) const {
  std::vector<Row> scores(sample_.trials.size(), Row::Constant(first_log_odds));
  for (Eigen::Index item = 0; item < weights.size(); ++item) {
    const Feature& feature = features_[item];
    const auto weight = static_cast<float>(weights[item]);
    for (std::size_t place = 0; weight != 0 && place < feature.values.size(); ++place)
      scores[feature.column->trials[place]] += weight * feature.values[place];
  }
  return scores;
}

double JointFit::bits_at(const Eigen::VectorXd& weights) const {
  const std::vector<Row> scores = scores_at(weights);
  double total = prior_curvature * weights.squaredNorm() / 2;
  for (std::size_t trial = 0; trial < scores.size(); ++trial)
    total += importance_[trial] * Guess(sample_.trials[trial], scores[trial]).loss;
  return total;
}

void JointFit::move_to(const Eigen::VectorXd& weights) {
  const std::vector<Row> scores = scores_at(weights);
  for (std::size_t trial = 0; trial < scores.size(); ++trial) set_score(trial, scores[trial]);
  for (Eigen::Index item = 0; item < weights.size(); ++item) features_[item].weight = weights[item];
}

double JointFit::bits() const {
  double total = prior_curvature * weights().squaredNorm() / 2;
  for (std::size_t trial = 0; trial < guesses_.size(); ++trial)
    total += importance_[trial] * guesses_[trial].loss;
  return total;
}

double JointFit::promise(const Column& column, Gauge gauge) const {
  Slope slope{.curvature = prior_curvature};
  for (std::size_t place = 0; place < column.trials.size(); ++place) {
    const std::size_t trial = column.trials[place];
    const Row& measure = column.measures[place][index_of(gauge.kind)];
    slope.add(gauge.kind == Gauge::Kind::Best ? measure : rough_logarithm(1 + measure * (1 / gauge.scale)),
              guesses_[trial], importance_[trial]);
  }
  return slope.gradient * slope.gradient / slope.curvature / 2;
}

void JointFit::Slope::add(const Row& values, const Guess& guess, float importance) {
  const Row effects = values * guess.slack;
  const float mean = (effects * guess.chances).sum();
  gradient += importance * (mean - effects[0]);
  curvature += importance * ((effects - mean).square() * guess.chances).sum();
}

void JointFit::try_out(Feature& feature) const {
  feature.weight = feature.saving = 0;
  double weight = 0;
  for (int step = 0; step < most_steps; ++step) {
    Slope slope{prior_curvature * weight, prior_curvature};
    double saving = -prior_curvature * weight * weight / 2;
    for (std::size_t place = 0; place < feature.values.size(); ++place) {
      const std::size_t trial = feature.column->trials[place];
      const Row& values = feature.values[place];
      const Guess guess =
          step > 0 ? Guess(sample_.trials[trial], scores_[trial] + static_cast<float>(weight) * values)
                   : guesses_[trial];
      saving += importance_[trial] * (guesses_[trial].loss - guess.loss);
      slope.add(values, guess, importance_[trial]);
    }
    if (saving < feature.saving) {
      weight = (weight + feature.weight) / 2;
      continue;
    }
    feature.weight = weight;
    feature.saving = saving;
    if (slope.gradient * slope.gradient / slope.curvature / 2 < negligible_bits + saving / 50) break;
    weight -= std::clamp(slope.gradient / slope.curvature, -longest_move, longest_move);
  }
}

void JointFit::add(Feature feature) {
  for (std::size_t place = 0; place < feature.values.size(); ++place) {
    const std::size_t trial = feature.column->trials[place];
    set_score(trial, scores_[trial] + static_cast<float>(feature.weight) * feature.values[place]);
  }
  features_.push_back(std::move(feature));
}

void JointFit::differentiate(Eigen::VectorXd& gradient, Eigen::MatrixXd& hessian) const {
  const auto size = static_cast<Eigen::Index>(features_.size());
  gradient = prior_curvature * weights();
  hessian = prior_curvature * Eigen::MatrixXd::Identity(size, size);
  std::vector<std::size_t> next(size);
  std::vector<Eigen::Index> present(size);
  std::vector<Row> spreads(size);
  for (std::size_t trial = 0; trial < scores_.size(); ++trial) {
    const Guess& guess = guesses_[trial];
    const Row root = (guess.chances * importance_[trial]).sqrt();
    std::size_t count = 0;
    for (Eigen::Index item = 0; item < size; ++item) {
      const Feature& feature = features_[item];
      if (next[item] == feature.values.size() || feature.column->trials[next[item]] != trial) continue;
      const Row effects = feature.values[next[item]++] * guess.slack;
      const float mean = (effects * guess.chances).sum();
      gradient[item] += importance_[trial] * (mean - effects[0]);
      const Row spread = (effects - mean) * root;
      spreads[count] = spread;
      present[count++] = item;
      for (std::size_t other = 0; other < count; ++other)
        hessian(present[other], item) += (spread * spreads[other]).sum();
    }
  }
}

void JointFit::refit() {
  Eigen::VectorXd gradient;
  for (int step = 0; step < most_steps; ++step) {
    differentiate(gradient, hessian_);
    Eigen::VectorXd move = -hessian_.selfadjointView<Eigen::Upper>().ldlt().solve(gradient);
    const double before = bits();
    const double expected = -gradient.dot(move) / 2;
    const Eigen::VectorXd from = weights();
    move *= std::min(1.0, longest_move / move.lpNorm<Eigen::Infinity>());
    int halvings = 0;
    for (; halvings < most_steps && !(bits_at(from + move) < before); ++halvings) move /= 2;
    if (halvings == most_steps) return;
    move_to(from + move);
    if (expected < 2 * negligible_bits + before / 2000) return;
  }
}

/// When a feature goes the others make up for it, in the direction that the inverse Hessian gives.
bool JointFit::prune_once(const std::function<double(const Feature&)>& price) {
  const auto size = static_cast<Eigen::Index>(features_.size());
  Eigen::MatrixXd inverse =
      hessian_.selfadjointView<Eigen::Upper>().ldlt().solve(Eigen::MatrixXd::Identity(size, size));
  Eigen::VectorXd now = weights();
  double length = bits();
  std::vector<Eigen::Index> waiting(size - 1);
  std::iota(waiting.begin(), waiting.end(), 1);
  while (!waiting.empty()) {
    const auto weakest = std::ranges::min_element(waiting, {}, [&](Eigen::Index item) {
      return now[item] * now[item] / inverse(item, item) / 2 / price(features_[item]);
    });
    const Eigen::Index item = *weakest;
    waiting.erase(weakest);
    Eigen::VectorXd without = now - inverse.col(item) * (now[item] / inverse(item, item));
    without[item] = 0;
    double longer = bits_at(without);
    // That direction can overshoot, where a weight is large.
    Eigen::VectorXd dropped = now;
    dropped[item] = 0;
    if (const double plain = bits_at(dropped); plain < longer)
      std::tie(without, longer) = std::tie(dropped, plain);
    features_[item].saving = longer - length;
    if (features_[item].saving > price(features_[item])) continue;
    now = without;
    length = longer;
    const Eigen::VectorXd column = inverse.col(item);
    inverse -= column * column.transpose() / column[item];
    inverse.row(item).setZero();
  }
  move_to(now);
  const auto gone = std::remove_if(features_.begin() + 1, features_.end(),
                                   [](const Feature& feature) { return feature.weight == 0; });
  features_.erase(gone, features_.end());
  return std::ssize(features_) < size;
}

void JointFit::prune(const std::function<double(const Feature&)>& price) {
  do {
    refit();
  } while (prune_once(price));
}

}  // namespace credence::theory
