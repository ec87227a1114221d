// L-BFGS whose first guess at the curvature is that of complete data. So its first step is about that of
// expectation-maximisation, and what it remembers makes up for the facts that are hidden.
#include <deque>

#include "strengths/climbs.hpp"
#include "tuning.hpp"

namespace credence::fitting {
namespace {

class Climber {
 public:
  Climber(Objective& objective, const Vector& start) : objective_(objective), here_(objective.at(start)) {}

  [[nodiscard]] const Point& here() const { return here_; }
  [[nodiscard]] bool is_level(double slope) const { return here_.slope.lpNorm<Eigen::Infinity>() < slope; }

  /// Until it is level, or has made so many steps in all.
  void climb(double slope, std::uint64_t iterations) {
    for (; done_ < iterations && !is_level(slope); ++done_) {
      if (advance(direction())) continue;
      if (steps_.empty()) return;
      steps_.clear();
    }
  }

 private:
  struct Step {
    Vector move;
    Vector fall;  ///< of the slope
  };

  /// The two-loop recursion.
  [[nodiscard]] Vector direction() const {
    Vector way = here_.slope;
    std::vector<double> weights(steps_.size());
    for (std::size_t place = steps_.size(); place-- > 0;) {
      const auto& [move, fall] = steps_[place];
      weights[place] = move.dot(way) / move.dot(fall);
      way -= weights[place] * fall;
    }
    way = objective_.natural_step(here_.place, way);
    if (!steps_.empty()) {
      const auto& [move, fall] = steps_.back();
      way *= move.dot(fall) / fall.dot(objective_.natural_step(here_.place, fall));
    }
    for (std::size_t place = 0; place < steps_.size(); ++place) {
      const auto& [move, fall] = steps_[place];
      way += (weights[place] - fall.dot(way) / move.dot(fall)) * move;
    }
    return way;
  }

  /// A search along the line for Wolfe's conditions, with their usual constants. Returns whether it moved.
  bool advance(const Vector& way) {
    constexpr int most_trials = 30;
    const double rise = here_.slope.dot(way);
    if (!(rise > 0)) return false;
    // Near a mode the gain is lost in the rounding of the height, and only the slope shows it.
    const double rounding = 1e-13 * std::abs(here_.height);
    const double longest = tuning::longest_step / way.lpNorm<Eigen::Infinity>();
    std::optional<Point> best;
    bool has_overshot = false;
    double length = std::min(1.0, longest);
    for (int trial = 0; trial < most_trials && !(best && has_overshot); ++trial) {
      Point next = objective_.at(here_.place + length * way);
      if (!(next.height >= (best ? best->height : here_.height + 1e-4 * length * rise) - rounding)) {
        has_overshot = true;
        length /= 3;
        continue;
      }
      best = std::move(next);
      if (best->slope.dot(way) < 0.9 * rise || length == longest) break;
      length = std::min(4 * length, longest);
    }
    if (!best) return false;
    Step step{best->place - here_.place, here_.slope - best->slope};
    if (step.move.dot(step.fall) > 0) steps_.push_back(std::move(step));
    if (steps_.size() > tuning::remembered_steps) steps_.pop_front();
    here_ = *std::move(best);
    return true;
  }

  Objective& objective_;
  Point here_;
  std::deque<Step> steps_;
  std::uint64_t done_ = 0;
};

}  // namespace

Mode climb_exactly(Objective& objective, std::optional<std::uint64_t> iterations) {
  const std::uint64_t steps = iterations.value_or(tuning::most_iterations);
  std::optional<Climber> best;
  for (int attempt = 0; attempt < tuning::most_starts; ++attempt) {
    Climber climber(objective, objective.start(attempt));
    climber.climb(tuning::gentle_slope, steps);
    const double gain = best ? climber.here().height - best->here().height : HUGE_VAL;
    if (std::abs(gain) <= tuning::clearly_higher) break;
    if (gain > 0) best.emplace(std::move(climber));
  }
  best->climb(tuning::level_slope, steps);
  Mode mode{.place = best->here().place,
            .errors = Vector::Zero(objective.size()),
            .has_converged = best->is_level(tuning::level_slope)};

  auto [observed, outer_products] = objective.information_at(mode.place);
  for (const Eigen::Index rest : objective.vanished_rests(mode.place)) {
    observed(rest, rest) += tuning::ample_data;
    outer_products(rest, rest) += tuning::ample_data;
  }
  const Matrix prior = objective.prior_information(mode.place);
  mode.precision = observed + prior;
  // Off a mode, or on a ridge that is level, the curvature may be of either sign.
  if (!root_of(mode.precision)) {
    observed = outer_products;
    mode.precision = observed + prior;
  }
  mode.ample_information = tuning::ample_data * outer_products + observed / tuning::ridge_information;
  return mode;
}

}  // namespace credence::fitting
