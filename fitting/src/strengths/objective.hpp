// The log-posterior of strengths that observations tie together, as a function of their log-odds. Each
// outcome of a parameter but the first has a coordinate: the logarithm of its odds against the first.
//
// In these coordinates the mode of a Dirichlet is its mean, and the curvature there is its count. So for data
// that are fully observed, a mode and its curvature are just what counting gives.
#pragma once

#include <span>
#include <vector>

#include "credence/fitting/learners.hpp"
#include "credence/sampler/likelihood.hpp"
#include "matrices.hpp"
#include "strengths/pieces.hpp"

namespace credence::fitting {

struct Point {
  Vector place;
  double height = 0;
  Vector slope;
};

class Objective {
 public:
  /// The slots of the pieces are places in `parameters`. `total_size` is the events of all pieces of the fit.
  Objective(std::vector<Parameter> parameters, std::span<Piece> pieces, double total_size,
            const FitSettings& settings, const RunControl& control);

  [[nodiscard]] Eigen::Index size() const { return firsts_.back(); }
  [[nodiscard]] bool is_exact() const { return is_exact_; }

  /// The first attempt takes the user's starts, where there are any.
  [[nodiscard]] Vector start(int attempt) const;
  /// Only where it is exact. Throws an Error if observations are impossible.
  [[nodiscard]] Point at(const Vector& place);
  /// A slope for each column, of which there must be a multiple of `chain_count`.
  [[nodiscard]] Matrix slopes_at(const Matrix& places);

  struct Information {
    Matrix observed;        ///< minus the Hessian of the log-likelihood
    Matrix outer_products;  ///< of the pieces' slopes, none of which points along a ridge
  };
  /// Only where it is exact.
  [[nodiscard]] Information information_at(const Vector& place);
  [[nodiscard]] Matrix prior_information(const Vector& place) const;
  /// As it would be if every coin were observed, which is more than it is.
  [[nodiscard]] Matrix complete_information(const Vector& place) const;
  /// Solves that matrix for a slope, which gives about the step of expectation-maximisation.
  [[nodiscard]] Vector natural_step(const Vector& place, const Vector& slope) const;

  /// The coordinates of the rests that have all but vanished.
  [[nodiscard]] std::vector<Eigen::Index> vanished_rests(const Vector& place) const;

  struct Spread {
    double strength;
    double variance;
  };
  /// Of each outcome but the rests, in order, by the delta method.
  [[nodiscard]] std::vector<Spread> spreads(const Vector& place, const Matrix& covariance) const;

 private:
  /// A piece, in the coordinates of the parameters that it has.
  struct Term {
    std::optional<worlds::Likelihood> likelihood;
    double weight = 0;
    const Seen* witness = nullptr;
    std::vector<std::uint32_t> parameters;  ///< rising
    std::vector<Eigen::Index> coordinates;
    /// For each fitted strength: its place in the program, and its slot among `parameters`.
    std::vector<std::pair<std::size_t, Slot>> strengths;
  };
  struct Evaluation {
    double log_likelihood = 0;  ///< of the first column
    Matrix slopes;
  };

  void add_term(Piece& piece);
  [[nodiscard]] Evaluation evaluate(Term& term, const Matrix& places) const;
  /// Evaluates each term at `places_of(term)` on all workers, and shows the results in order.
  template <class PlacesOf, class Show>
  void evaluate_all(double columns, const PlacesOf& places_of, const Show& show);
  [[nodiscard]] Vector shares_of(std::size_t parameter, const Vector& place) const;
  void add_prior(Point& point) const;
  [[nodiscard]] Matrix dirichlet_information(const Vector& place, bool with_coins) const;

  std::vector<Parameter> parameters_;
  std::vector<Eigen::Index> firsts_{0};  ///< of each parameter's coordinates, and their end
  std::vector<double> coins_;            ///< by parameter, how often it is tossed
  std::vector<Term> terms_;
  double work_ = 0;
  bool is_exact_ = true;
  std::uint64_t seed_;
};

}  // namespace credence::fitting
