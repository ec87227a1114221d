// Gives the links that a hidden-factor model answers alone their histograms and intervals, from its own
// draws.
#pragma once

#include <span>

#include "credence/report/answer_table.hpp"
#include "credence/rules/classes/joint_model.hpp"

namespace credence {

/// Fills `draws` as `JointModel::draw` does, if the row is such a link, and says whether it is.
bool draw_class_link(const AnswerTable& table, const classes::Models& models, const AnswerRow& row,
                     std::span<float> draws);

/// Records them in the table's folds, and in the space. Returns their number.
std::size_t fold_class_links(AnswerTable& table, const classes::Models& models, const RunControl& control);

}  // namespace credence
