// Runs tasks until none has anything new to read: the least fixed point, stratum by stratum.
#pragma once

#include "grounding/joins/join.hpp"

namespace credence::grounding {

void run_to_fixpoint(std::vector<std::unique_ptr<Task>> tasks, Database& database);

}  // namespace credence::grounding
