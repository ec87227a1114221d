// Rows of one atom share one question to the evaluator.
#include "world_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/report/output.hpp"

namespace credence {

WorldValues::WorldValues(AnswerTable& table)
    : table_(table), ground_(table.worlds->atoms), is_whole_(table.summary.stop == StopReason::Complete) {
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows) {
      if (row.value.known() || row.world == AnswerRow::none || ground_[row.world].literal == ground::never)
        continue;
      if (question_of_.empty()) question_of_.assign(ground_.size(), AnswerRow::none);
      if (question_of_[row.world] != AnswerRow::none) continue;
      question_of_[row.world] = static_cast<std::uint32_t>(literals_.size());
      literals_.push_back(ground_[row.world].literal);
      atoms_.push_back(row.atom);
    }
  }
}

void WorldValues::evaluate(worlds::Settings settings, const RunControl& control, worlds::Memory* memory) {
  const ground::Program& program = table_.worlds->program;
  // Observations that cannot hold are refused even where no row rests on them.
  if (literals_.empty() && program.observations.empty()) return;
  if (const std::vector<AtomId>& focus = settings.sampling.focus; !focus.empty()) {
    settings.focus.emplace();
    for (std::uint32_t question = 0; question < atoms_.size(); ++question) {
      if (std::ranges::binary_search(focus, atoms_[question])) settings.focus->push_back(question);
    }
  }
  table_.estimates = worlds::answer(program, literals_, settings, control, memory);
}

worlds::Estimate WorldValues::estimate_of(const AnswerRow& row) const {
  if (ground_[row.world].literal == ground::never) return {.value = {0, certain}, .is_impossible = true};
  if (question_of_.empty() || question_of_[row.world] == AnswerRow::none) return {};
  return table_.estimates.estimates[question_of_[row.world]];
}

void WorldValues::fill(AnswerRow& row) const {
  if (row.value.known() || row.world == AnswerRow::none) return;
  worlds::Estimate estimate = estimate_of(row);
  if (!estimate.value.known()) return;
  if (!is_whole_) estimate.method = Method::Bound;
  row.take(estimate, ground_[row.world]);
  // The draws say nothing of a count that revision has replaced, so the Beta stands for them there.
  if (!estimate.is_impossible && row.value == estimate.value &&
      table_.estimates.has_histograms(question_of_[row.world]))
    row.drawn = question_of_[row.world];
}

WorldValues::Lack WorldValues::lack_of(const AnswerRow& row, double least_count) const {
  if (row.world == AnswerRow::none) return Lack::None;
  if (!row.value.known())
    return table_.estimates.stop == StopReason::Complete ? Lack::TooWeak : Lack::NotReached;
  if (table_.details[row.detail].evidence.known()) return Lack::None;
  if (row.value.strength == 0 && !ground_[row.world].may_be_impossible && estimate_of(row).is_impossible)
    return Lack::NoWorld;
  return row.value.count < least_count ? Lack::TooWeak : Lack::None;
}

std::string WorldValues::reason_for(Lack lack, double min_confidence) const {
  if (lack == Lack::TooWeak)
    return fmt::format("its confidence is below {}; lower --min-confidence to see it", min_confidence);
  const StopReason stop = lack == Lack::NotReached ? table_.estimates.stop : table_.summary.stop;
  if (lack == Lack::NoWorld && is_whole_) return "the conditions of its rules hold in no world";
  return "not found before the search ended: " + describe(stop);
}

std::size_t WorldValues::fill_rows(double min_confidence) {
  const double least_count = count_of(min_confidence, table_.space->k());
  std::size_t too_weak = 0;
  for (AnswerGroup& group : table_.groups) {
    for (AnswerRow& row : group.rows) fill(row);
    Lack worst = Lack::None;
    std::erase_if(group.rows, [&](const AnswerRow& row) {
      const Lack lack = lack_of(row, least_count);
      worst = std::max(worst, lack);
      too_weak += lack == Lack::TooWeak ? 1 : 0;
      return lack != Lack::None;
    });
    if (worst != Lack::None && group.is_unanswered()) group.reason = reason_for(worst, min_confidence);
  }
  return too_weak;
}

}  // namespace credence
