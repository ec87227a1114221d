// Each chain runs at strengths of its own, a standard deviation from the centre by an orthogonal design. The
// mean of their slopes moves the centre, and the regression of the slopes on the design gives the curvature.
// Probes so wide see it through noise that would drown a small difference, or Louis' formula.
//
// The precision is updated by the improved Bayesian learning rule of Lin, Schmidt and Khan, which keeps it
// positive definite.
#include <bit>

#include "credence/atomspace/hash.hpp"
#include "strengths/climbs.hpp"
#include "tuning.hpp"

namespace credence::fitting {
namespace {

/// Rows of a Hadamard matrix other than the first, each with a random sign.
Matrix orthogonal_design(Eigen::Index rows, std::uint64_t seed) {
  const std::size_t columns = std::max(chain_count, std::bit_ceil(static_cast<std::size_t>(rows) + 1));
  Matrix design(rows, columns);
  for (Eigen::Index row = 0; row < rows; ++row) {
    const std::size_t pattern = (seed % (columns - 1) + row) % (columns - 1) + 1;
    for (std::size_t column = 0; column < columns; ++column)
      design(row, column) = (std::popcount(pattern & column) + mix_hash(seed, row)) % 2 == 0 ? 1 : -1;
  }
  return design;
}

class SampledClimber {
 public:
  SampledClimber(Objective& objective, std::uint64_t seed)
      : objective_(objective),
        seed_(seed),
        centre_(objective.start(0)),
        precision_(objective.complete_information(centre_)) {}

  Mode run(std::uint64_t rounds) && {
    bool has_arrived = false;
    for (std::uint64_t round = 0; round < rounds && targets_.size() < tuning::most_averaged_rounds; ++round) {
      const Reading reading = read(round);
      const auto size = static_cast<double>(centre_.size());
      // Within a standard deviation of the mode, and with no more than twice the precision that is there.
      has_arrived =
          has_arrived || (reading.slope.squaredNorm() < size && reading.curvature.trace() > size / 2);
      if (has_arrived) note(reading);
      if (targets_.size() >= tuning::least_averaged_rounds && worst_error() < tuning::fine_error) break;
      move(reading, has_arrived ? 1 / static_cast<double>(targets_.size() + 2) : tuning::approach_rate);
    }
    const bool is_averaged = targets_.size() >= tuning::least_averaged_rounds;
    if (is_averaged && root_of(curvatures_)) precision_ = curvatures_ / static_cast<double>(targets_.size());
    const Vector place = is_averaged ? mean_target() : centre_;
    return {place, precision_, precision_ - objective_.prior_information(place),
            is_averaged ? errors() : Vector::Zero(place.size()),
            is_averaged && worst_error() < tuning::coarse_error};
  }

 private:
  /// In the coordinates where the precision, which is `root` times its transpose, is the identity.
  struct Reading {
    Matrix root;
    Vector slope;
    Matrix curvature;

    [[nodiscard]] Matrix unwhitened(const Matrix& moves) const {
      return root.transpose().triangularView<Eigen::Upper>().solve(moves);
    }
  };

  Reading read(std::uint64_t round) {
    Reading reading{root_of(precision_).value()};
    const Matrix design = orthogonal_design(centre_.size(), mix_hash(seed_, round));
    const Matrix slopes = reading.root.triangularView<Eigen::Lower>().solve(
        objective_.slopes_at(reading.unwhitened(design).colwise() + centre_));
    reading.slope = slopes.rowwise().mean();
    const Matrix regression = slopes * design.transpose() / static_cast<double>(-design.cols());
    reading.curvature = (regression + regression.transpose()) / 2;
    return reading;
  }

  void move(const Reading& reading, double rate) {
    const Matrix identity = Matrix::Identity(centre_.size(), centre_.size());
    const Matrix change = rate * (reading.curvature - identity);
    precision_ = reading.root * (identity + change + change * change / 2) * reading.root.transpose();
    const Vector step = rate * (inverse_of(precision_) * (reading.root * reading.slope));
    centre_ += step / std::max(1.0, 2 * step.lpNorm<Eigen::Infinity>() / tuning::longest_step);
  }

  /// Each round says where Newton's step would lead.
  void note(const Reading& reading) {
    targets_.emplace_back(centre_ + reading.unwhitened(reading.slope));
    curvatures_ += reading.root * reading.curvature * reading.root.transpose();
  }

  [[nodiscard]] Vector mean_target() const {
    Vector sum = Vector::Zero(centre_.size());
    for (const Vector& target : targets_) sum += target;
    return sum / static_cast<double>(targets_.size());
  }

  [[nodiscard]] Vector errors() const {
    const Vector mean = mean_target();
    Vector squares = Vector::Zero(centre_.size());
    for (const Vector& target : targets_) squares += (target - mean).cwiseAbs2();
    return (squares / static_cast<double>(targets_.size() * (targets_.size() - 1))).cwiseSqrt();
  }

  /// In standard deviations.
  [[nodiscard]] double worst_error() const {
    const Matrix covariance = inverse_of(precision_);
    return errors().cwiseQuotient(covariance.diagonal().cwiseSqrt()).maxCoeff();
  }

  Objective& objective_;
  std::uint64_t seed_;
  Vector centre_;
  Matrix precision_;
  std::vector<Vector> targets_;
  Matrix curvatures_ = Matrix::Zero(centre_.size(), centre_.size());
};

}  // namespace

Mode climb_by_sampling(Objective& objective, std::optional<std::uint64_t> iterations, std::uint64_t seed) {
  return SampledClimber(objective, seed).run(iterations.value_or(tuning::most_rounds));
}

}  // namespace credence::fitting
