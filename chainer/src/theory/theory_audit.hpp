// Sets each stated fact beside what its relation's theory would expect without it.
#pragma once

#include <vector>

#include "credence/chainer/explanation.hpp"
#include "program/program.hpp"

namespace credence {

/// In no particular order. If `control` stops it, the facts so far.
[[nodiscard]] std::vector<Surprise> surprises_by_theories(const Program& program, const RunControl& control);

}  // namespace credence
