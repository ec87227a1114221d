#include "fit/unseen_scores.hpp"

#include <Eigen/Cholesky>

#include "tuning.hpp"

namespace credence::theory {
namespace {

/// A row for each example, and a column for each feature.
Eigen::MatrixXd readings_of_answers(const Sample& sample, const JointFit& fit) {
  Eigen::MatrixXd readings = Eigen::MatrixXd::Zero(std::ssize(sample.examples), std::ssize(fit.features()));
  for (Eigen::Index item = 0; item < readings.cols(); ++item) {
    const Feature& feature = fit.features()[item];
    for (std::size_t place = 0; place < feature.values.size(); ++place)
      readings(feature.column->examples[place], item) = feature.values[place][0];
  }
  return readings;
}

}  // namespace

/// One step of Newton's method for each fact: a force on its log-odds moves them by their posterior variance.
Eigen::ArrayXd unseen_scores(const Sample& sample, const JointFit& fit) {
  const Eigen::MatrixXd readings = readings_of_answers(sample, fit);
  const Eigen::ArrayXd scores = readings * fit.weights();
  const Eigen::ArrayXd truths = logistic_of(scores + first_log_odds);
  // The pull that the fact had while it was stated, and the push of a pair that is not.
  const Eigen::ArrayXd forces = (1 - truths) / (1 - tuning::stated_share * truths);
  // Each stated fact stands for the information of the pairs that are like it. Near certainty that vanishes,
  // and its own curvature is what holds the weights.
  const Eigen::VectorXd curvatures = sample.share * (1 - truths) * forces.max(truths);
  Eigen::MatrixXd precision = readings.transpose() * curvatures.asDiagonal() * readings;
  precision.diagonal().array() += 1 / tuning::weight_variance;
  const Eigen::ArrayXd variances =
      precision.llt().matrixL().solve(readings.transpose()).colwise().squaredNorm();
  return scores - tuning::freedom_per_weight * variances * forces - fit.features()[0].weight;
}

}  // namespace credence::theory
