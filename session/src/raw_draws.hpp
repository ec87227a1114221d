// The raw draws of a run's answers, which are made once it is known which answers are kept.
#pragma once

#include "credence/report/answer_table.hpp"
#include "credence/rules/classes/joint_model.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence {

/// Fills `table.draws`, or leaves it empty and notes the stop. Throws if they would be too many.
void keep_draws(AnswerTable& table, const classes::Models* models, worlds::Settings settings,
                std::uint64_t count, const RunControl& control);

}  // namespace credence
