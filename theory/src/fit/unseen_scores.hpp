// What the hidden facts would have scored, had they been missing while the theory was fitted.
//
// The weights were moved towards each stated fact and away from each missing one. So the stated facts score
// higher than the missing ones do, most of all where few facts fix a weight.
#pragma once

#include <Eigen/Core>

#include "fit/joint_fit.hpp"

namespace credence::theory {

/// By example, without the bias.
[[nodiscard]] Eigen::ArrayXd unseen_scores(const Sample& sample, const JointFit& fit);

}  // namespace credence::theory
