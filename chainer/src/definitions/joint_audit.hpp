// Holds each told link against what the hidden factors of its set expect of it.
#pragma once

#include <vector>

#include "credence/chainer/chainer.hpp"

namespace credence {

/// For the sets that the run has fitted.
[[nodiscard]] std::vector<Surprise> surprises_by_models(const Inference& inference);

}  // namespace credence
