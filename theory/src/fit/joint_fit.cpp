#include "fit/joint_fit.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>
#include <numeric>
#include <tuple>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

double prior_curvature_for(const Head& head) {
  const bool has_labels = head.kind == Head::Kind::Values || head.has_denials;
  return std::numbers::log2e /
         (has_labels ? tuning::weight_variance_of_a_classifier : tuning::weight_variance);
}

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

Feature::Feature(const BodyColumn& source, Gauge how, double first_weight)
    : column(&source), gauge(how), weight(first_weight) {
  values.reserve(source.measures.size());
  for (const std::array<Row, 3>& measures : source.measures) {
    const Row& measure = measures[index_of(gauge.kind)];
    values.push_back(gauge.kind == Gauge::Kind::Best ? measure
                                                     : Row((1 + measure * (1 / gauge.scale)).log()));
  }
}

std::size_t Feature::place_of(std::size_t example) const {
  return std::ranges::lower_bound(column->examples, example) - column->examples.begin();
}

double JointFit::data_saving(const Feature& feature) const {
  return feature.saving + prior_curvature_ * feature.weight * feature.weight / 2;
}

JointFit::JointFit(const Sample& sample, std::vector<Feature> features)
    : sample_(sample),
      prior_curvature_(prior_curvature_for(*sample.head)),
      features_(std::move(features)),
      scores_(sample.examples.size()),
      losses_(sample.examples.size()) {
  for (const Example& example : sample.examples)
    importance_.push_back(static_cast<float>(example.strength * sample.share * std::numbers::log2e));
  move_to(weights());
}

bool JointFit::has(const BodyColumn& column, Gauge gauge) const {
  return std::ranges::any_of(
      features_, [&](const Feature& feature) { return feature.column == &column && feature.gauge == gauge; });
}

double JointFit::bits_of(std::size_t example, const ExampleLoss& loss) const {
  return importance_[example] * (loss.nats + leaning_ * loss.doubt);
}

Eigen::VectorXd JointFit::weights() const {
  Eigen::VectorXd all(features_.size());
  std::ranges::transform(features_, all.data(), &Feature::weight);
  return all;
}

void JointFit::score_block(const Eigen::VectorXd& weights, Block block, std::span<Row> scores) const {
  std::ranges::fill(scores.first(block.last - block.first), Row::Constant(first_log_odds));
  for (Eigen::Index item = 0; item < weights.size(); ++item) {
    const Feature& feature = features_[item];
    const std::vector<std::uint32_t>& examples = feature.column->examples;
    const auto weight = static_cast<float>(weights[item]);
    if (weight == 0) continue;
    for (std::size_t place = feature.place_of(block.first);
         place < examples.size() && examples[place] < block.last; ++place)
      scores[examples[place] - block.first] += weight * feature.values[place];
  }
}

template <class Sum, class Part>
Sum JointFit::sum_over_blocks(std::size_t block_size, Sum sum, const Part& part) const {
  std::vector<Sum> parts((scores_.size() + block_size - 1) / block_size);
  parallel_each(parts.size(), 1, [&](std::size_t place) {
    parts[place] = part(Block{place * block_size, std::min((place + 1) * block_size, scores_.size())});
  });
  for (const Sum& one : parts) sum += one;
  return sum;
}

double JointFit::bits_at(const Eigen::VectorXd& weights) const {
  return sum_over_blocks(
      tuning::examples_per_block, prior_curvature_ * weights.squaredNorm() / 2, [&](Block block) {
        std::array<Row, tuning::examples_per_block> scores;
        score_block(weights, block, scores);
        double total = 0;
        for (std::size_t example = block.first; example < block.last; ++example)
          total += bits_of(example, ExampleLoss(sample_.examples[example], scores[example - block.first]));
        return total;
      });
}

void JointFit::move_to(const Eigen::VectorXd& weights) {
  parallel_ranges(scores_.size(), tuning::examples_per_block, [&](std::size_t first, std::size_t last) {
    for (; first < last; first += tuning::examples_per_block) {
      const Block block{first, std::min(first + tuning::examples_per_block, last)};
      score_block(weights, block, std::span(scores_).subspan(first));
      for (std::size_t example = first; example < block.last; ++example)
        losses_[example] = {sample_.examples[example], scores_[example]};
    }
  });
  for (Eigen::Index item = 0; item < weights.size(); ++item) features_[item].weight = weights[item];
}

double JointFit::bits() const {
  double total = prior_curvature_ * weights().squaredNorm() / 2;
  for (std::size_t example = 0; example < losses_.size(); ++example)
    total += bits_of(example, losses_[example]);
  return total;
}

double JointFit::plain_bits() const { return bits_at(Eigen::VectorXd::Zero(weights().size())); }

double JointFit::score_variance() const {
  const auto count = static_cast<double>(features_.size());
  double information = count / tuning::widest_score_variance;
  for (std::size_t example = 0; example < losses_.size(); ++example)
    information -= importance_[example] * std::numbers::ln2 * losses_[example].gradient[0] / 2;
  return count / information;
}

double JointFit::promise(const BodyColumn& column, Gauge gauge) const {
  Slope slope{.curvature = prior_curvature_};
  for (std::size_t place = 0; place < column.examples.size(); ++place) {
    const std::size_t example = column.examples[place];
    const Row& measure = column.measures[place][index_of(gauge.kind)];
    slope.add(gauge.kind == Gauge::Kind::Best ? measure : rough_logarithm(1 + measure * (1 / gauge.scale)),
              losses_[example], importance_[example]);
  }
  const double saving = slope.gradient * slope.gradient / slope.curvature / 2;
  return gauge.kind == Gauge::Kind::Best ? std::max(saving, veto_by(column).promise) : saving;
}

JointFit::Veto JointFit::veto_by(const BodyColumn& column) const {
  if (sample_.head->kind != Head::Kind::Pairs) return {};
  double gradient = 0;
  double curvature = prior_curvature_;
  double blame = 0;
  double height = 0;
  for (std::size_t place = 0; place < column.examples.size(); ++place) {
    const std::size_t example = column.examples[place];
    const ExampleLoss& loss = losses_[example];
    const Row& values = column.measures[place][index_of(Gauge::Kind::Best)];
    const Row slopes = importance_[example] * values * loss.gradient;
    gradient += slopes.sum();
    curvature += importance_[example] * loss.firmness *
                 ((values - (values * loss.shares).sum()).square() * loss.shares).sum();
    blame += slopes.max(0).sum();
    height += (slopes.max(0) * scores_[example]).sum();
  }
  if (gradient <= 0 || height <= 0) return {};
  // To second order, but no more than those negatives cost.
  return {std::min(gradient * gradient / curvature / 2, tuning::bits_per_blame * blame),
          -height / blame - tuning::longest_move};
}

void JointFit::Slope::add(const Row& values, const ExampleLoss& loss, float importance) {
  const Row effects = values * loss.slack;
  const float mean = (effects * loss.shares).sum();
  gradient += importance * (effects * loss.gradient).sum();
  curvature += importance * loss.firmness * ((effects - mean).square() * loss.shares).sum();
}

void JointFit::try_out(Feature& feature) const {
  feature.weight = feature.saving = 0;
  descend(feature, 0);
  if (feature.gauge.kind != Gauge::Kind::Best) return;
  if (const Veto veto = veto_by(*feature.column); veto.promise > 2 * feature.saving + 1)
    descend(feature, veto.weight);
}

void JointFit::descend(Feature& feature, double weight) const {
  for (int step = 0; step < tuning::most_steps; ++step) {
    Slope slope{prior_curvature_ * weight, prior_curvature_};
    double saving = -prior_curvature_ * weight * weight / 2;
    for (std::size_t place = 0; place < feature.values.size(); ++place) {
      const std::size_t example = feature.column->examples[place];
      const Row& values = feature.values[place];
      const ExampleLoss loss =
          weight != 0
              ? ExampleLoss(sample_.examples[example], scores_[example] + static_cast<float>(weight) * values)
              : losses_[example];
      saving += importance_[example] * (losses_[example].nats - loss.nats);
      slope.add(values, loss, importance_[example]);
    }
    if (saving < feature.saving) {
      if (step == 0) return;
      weight = (weight + feature.weight) / 2;
      continue;
    }
    feature.weight = weight;
    feature.saving = saving;
    feature.weight_bits = std::log2(slope.curvature / prior_curvature_) / 2;
    if (slope.gradient * slope.gradient / slope.curvature / 2 <
        tuning::negligible_bits + tuning::close_to_a_saving * saving)
      break;
    weight -= std::clamp(slope.gradient / slope.curvature, -tuning::longest_move, tuning::longest_move);
  }
}

void JointFit::add(Feature feature) {
  for (std::size_t place = 0; place < feature.values.size(); ++place) {
    const std::size_t example = feature.column->examples[place];
    scores_[example] += static_cast<float>(feature.weight) * feature.values[place];
    losses_[example] = {sample_.examples[example], scores_[example]};
  }
  features_.push_back(std::move(feature));
}

void JointFit::try_instead(std::size_t item, const BodyColumn& column) {
  const double before = bits();
  Feature other(column, features_[item].gauge, features_[item].weight);
  std::swap(features_[item], other);
  if (bits_at(weights()) < before - tuning::negligible_bits / 2) return move_to(weights());
  std::swap(features_[item], other);
}

Eigen::MatrixXd JointFit::differentiate(Block block) const {
  const auto size = static_cast<Eigen::Index>(features_.size());
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(size, size + 1);
  std::vector<std::size_t> next;
  for (const Feature& feature : features_) next.push_back(feature.place_of(block.first));
  std::vector<Eigen::Index> present(size);
  std::vector<Row> spreads(size);
  for (std::size_t example = block.first; example < block.last; ++example) {
    const ExampleLoss& loss = losses_[example];
    const Row root = (loss.shares * (loss.firmness * importance_[example])).sqrt();
    std::size_t count = 0;
    for (Eigen::Index item = 0; item < size; ++item) {
      const Feature& feature = features_[item];
      if (next[item] == feature.values.size() || feature.column->examples[next[item]] != example) continue;
      const Row effects = feature.values[next[item]++] * loss.slack;
      const float mean = (effects * loss.shares).sum();
      sums(item, size) += importance_[example] * ((effects * loss.gradient).sum() - leaning_ * effects[0]);
      const Row spread = (effects - mean) * root;
      spreads[count] = spread;
      present[count++] = item;
      for (std::size_t other = 0; other < count; ++other)
        sums(present[other], item) += (spread * spreads[other]).sum();
    }
  }
  return sums;
}

void JointFit::refit() {
  const auto size = static_cast<Eigen::Index>(features_.size());
  for (int step = 0; step < tuning::most_steps; ++step) {
    Eigen::MatrixXd sums(size, size + 1);
    sums << prior_curvature_ * Eigen::MatrixXd::Identity(size, size), prior_curvature_ * weights();
    sums = sum_over_blocks(4 * tuning::examples_per_block, sums,
                           [&](Block block) { return differentiate(block); });
    hessian_ = sums.leftCols(size);
    const Eigen::VectorXd gradient = sums.col(size);
    Eigen::VectorXd move = -hessian_.selfadjointView<Eigen::Upper>().ldlt().solve(gradient);
    const double before = bits();
    const double expected = -gradient.dot(move) / 2;
    const Eigen::VectorXd from = weights();
    move *= std::min(1.0, tuning::longest_move / move.lpNorm<Eigen::Infinity>());
    int halvings = 0;
    for (; halvings < tuning::most_steps && !(bits_at(from + move) < before); ++halvings) move /= 2;
    if (halvings == tuning::most_steps) return;
    move_to(from + move);
    if (expected < 2 * tuning::negligible_bits + tuning::close_to_a_length * before) return;
  }
}

/// When a feature goes the others make up for it, in the direction that the inverse Hessian gives.
bool JointFit::prune_once(const Price& price, double margin) {
  const auto size = static_cast<Eigen::Index>(features_.size());
  Eigen::MatrixXd inverse =
      hessian_.selfadjointView<Eigen::Upper>().ldlt().solve(Eigen::MatrixXd::Identity(size, size));
  Eigen::VectorXd now = weights();
  double length = bits();
  std::vector<Eigen::Index> waiting(size - 1);
  std::iota(waiting.begin(), waiting.end(), 1);
  while (!waiting.empty()) {
    for (const Eigen::Index item : waiting)
      features_[item].weight_bits = std::max(0.0, -std::log2(inverse(item, item) * prior_curvature_) / 2);
    const auto estimate = [&](Eigen::Index item) { return now[item] * now[item] / inverse(item, item) / 2; };
    const auto weakest = std::ranges::min_element(
        waiting, {}, [&](Eigen::Index item) { return estimate(item) / price(features_[item]); });
    const Eigen::Index item = *weakest;
    waiting.erase(weakest);
    features_[item].saving = estimate(item);
    if (features_[item].saving > margin * price(features_[item])) continue;
    Eigen::VectorXd without = now - inverse.col(item) * (now[item] / inverse(item, item));
    without[item] = 0;
    double longer = bits_at(without);
    // That direction can overshoot, where a weight is large.
    if (longer - length > features_[item].saving) {
      Eigen::VectorXd dropped = now;
      dropped[item] = 0;
      if (const double plain = bits_at(dropped); plain < longer)
        std::tie(without, longer) = std::tie(dropped, plain);
    }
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

void JointFit::prune(const Price& price) {
  do {
    refit();
  } while (prune_once(price, tuning::sure_margin));
}

void JointFit::measure_savings(const Price& price) {
  if (prune_once(price, std::numeric_limits<double>::infinity())) refit();
}

void JointFit::lean_to_certainty() {
  const double facts = std::reduce(importance_.begin(), importance_.end(), 0.0) * std::numbers::ln2;
  leaning_ = static_cast<float>(std::min(tuning::leaning_facts / facts, tuning::most_leaning));
  for (int pass = 0; pass < tuning::leaning_refits; ++pass) refit();
}

}  // namespace credence::theory
