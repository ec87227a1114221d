// The words that the writers of an explanation share.
#pragma once

#include <fmt/ranges.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "credence/report/text.hpp"

namespace credence {

[[nodiscard]] inline std::string_view name_of(Explanation::Step::Effect effect) {
  constexpr std::array<std::string_view, 4> names{"estimates", "proves", "prevents", "shifts"};
  return names[static_cast<std::size_t>(effect)];
}

/// What stands between the rule of a step and its value.
[[nodiscard]] inline std::string_view verb_of(const Explanation::Step& step) {
  constexpr std::array<std::string_view, 4> verbs{"gives", "gives", "prevents it with probability",
                                                  "sets its odds with probability"};
  return step.rule == "base-rate" ? "gives" : verbs[static_cast<std::size_t>(step.effect)];
}

/// Empty if the entry is whole, and its writer has skipped none of the steps that were set aside.
[[nodiscard]] inline std::string note_left_out(const Explanation::Entry& entry, std::size_t skipped) {
  std::vector<std::string> parts;
  if (entry.fact.more_citations > 0) parts.push_back(counted(entry.fact.more_citations, "more statement"));
  if (entry.more_steps > 0)
    parts.push_back(counted(entry.more_steps, entry.is_cut() ? "derivation" : "weaker derivation"));
  if (skipped + entry.more_set_aside > 0)
    parts.push_back(fmt::format("{} more set aside", skipped + entry.more_set_aside));
  return parts.empty() ? "" : fmt::format("left out: {}", fmt::join(parts, ", "));
}

}  // namespace credence
