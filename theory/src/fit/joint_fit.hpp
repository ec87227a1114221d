// The weights of a relation's clauses, fitted together to shorten the code of a sample's answers.
#pragma once

#include <Eigen/Core>

#include <functional>
#include <vector>

#include "fit/example_loss.hpp"

namespace credence::theory {

/// A clause with its readings on a sample.
struct Feature {
  const BodyColumn* column;
  Gauge gauge;
  std::vector<Row> values;  ///< parallel to the column's examples
  double weight = 0;
  double saving = 0;       ///< in bits, before its cost
  double weight_bits = 0;  ///< to state the weight as precisely as the sample fixes it

  Feature(const BodyColumn& source, Gauge how, double first_weight = 0);

  /// Of the first of its values from that example on.
  [[nodiscard]] std::size_t place_of(std::size_t example) const;
};

/// The code includes the weights under a wide normal prior, which keeps a clause that never fails finite.
class JointFit {
 public:
  using Price = std::function<double(const Feature&)>;

  /// The first feature is the bias: a clause with an empty body, which always stays.
  JointFit(const Sample& sample, std::vector<Feature> features);

  [[nodiscard]] const std::vector<Feature>& features() const { return features_; }
  [[nodiscard]] std::span<const Feature> all_but_bias() const { return std::span(features_).subspan(1); }
  [[nodiscard]] bool has(const BodyColumn& column, Gauge gauge) const;
  [[nodiscard]] Eigen::VectorXd weights() const;
  [[nodiscard]] double bits() const;
  /// The same, were all entities equally likely.
  [[nodiscard]] double plain_bits() const;
  /// Of a typical score, from the uncertainty of the weights: their number over the information in the
  /// examples.
  [[nodiscard]] double score_variance() const;
  [[nodiscard]] const ExampleLoss& loss_of(std::size_t example) const { return losses_[example]; }

  /// The part of a feature's saving that comes of the data, and not of the size of its weight.
  [[nodiscard]] double data_saving(const Feature& feature) const;
  /// What a new feature would save, to second order. It is quick, and often too hopeful.
  [[nodiscard]] double promise(const BodyColumn& column, Gauge gauge) const;
  /// Gives a new feature the weight that saves most while the others stay, and that saving.
  void try_out(Feature& feature) const;
  void add(Feature feature);

  /// Puts the other column in the place of a feature's own, at the same weight, if that shortens the code.
  void try_instead(std::size_t item, const BodyColumn& column);

  /// Fisher scoring on all the weights.
  void refit();
  /// Drops the features that save less than `price` given the others, and gives the rest their savings.
  /// Measuring one takes a pass over the sample, so those that are clearly enough are only estimated.
  void prune(const Price& price);
  /// After that: measures them all.
  void measure_savings(const Price& price);

  /// Among weights that rank about equally well, moves to those by which the answers are likeliest to be
  /// true.
  void lean_to_certainty();

 private:
  struct Block {
    std::size_t first;
    std::size_t last;  ///< one past
  };

  struct Slope {
    double gradient = 0;
    double curvature = 0;

    void add(const Row& values, const ExampleLoss& loss, float importance);
  };

  /// A penalty for negatives that are taken for sure has no slope in its weight, until it is large enough.
  struct Veto {
    double promise = 0;
    double weight = 0;  ///< that would bring those negatives into doubt
  };

  [[nodiscard]] Veto veto_by(const BodyColumn& column) const;
  /// From that weight, by Newton's method. The feature changes only for the better.
  void descend(Feature& feature, double weight) const;
  [[nodiscard]] double bits_of(std::size_t example, const ExampleLoss& loss) const;

  /// Adds `part(block)` to `sum`, for blocks of examples in parallel but always in one order.
  template <class Sum, class Part>
  [[nodiscard]] Sum sum_over_blocks(std::size_t block_size, Sum sum, const Part& part) const;
  /// `scores` start at the block's first example.
  void score_block(const Eigen::VectorXd& weights, Block block, std::span<Row> scores) const;
  [[nodiscard]] double bits_at(const Eigen::VectorXd& weights) const;
  void move_to(const Eigen::VectorXd& weights);
  /// The upper half of the Hessian, with the gradient as one more column.
  [[nodiscard]] Eigen::MatrixXd differentiate(Block block) const;
  /// A saving that is estimated at over `margin` times its price is not measured. Returns whether any feature
  /// went.
  bool prune_once(const Price& price, double margin);

  const Sample& sample_;
  double prior_curvature_;  ///< in bits
  std::vector<Feature> features_;
  std::vector<float> importance_;  ///< by example: turns its loss into bits
  std::vector<Row> scores_;
  float leaning_ = 0;  ///< what the doubt about an answer counts for, beside its loss
  std::vector<ExampleLoss> losses_;
  Eigen::MatrixXd hessian_;  ///< as of the last refit
};

}  // namespace credence::theory
