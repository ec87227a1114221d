// Runs tasks until none has anything new to read: the least fixed point, stratum by stratum.
#pragma once

#include "grounding/join.hpp"

namespace credence::grounding {

void run_to_fixpoint(std::span<const std::unique_ptr<Task>> tasks, Store& store);

}  // namespace credence::grounding
