// How the conditions that name no relation are spelled.
#pragma once

#include <array>
#include <string_view>

#include "credence/theory/theory.hpp"

namespace credence::theory {

struct UnnamedStep {
  Step step;  ///< from its first argument to its second
  std::string_view type;
  std::string_view sign;
};

inline constexpr std::array<UnnamedStep, 4> unnamed_spellings{{{no_step, "Equal", "="},
                                                               {any_step, "Related", "~"},
                                                               {any_onward_step, "RelatedTo", "~>"},
                                                               {likeness_step, "Resembles", "~="}}};

/// By Threshold::Kind. Atomese says the two that include their bound as the Not of their opposites.
struct ComparisonSpelling {
  std::string_view type;
  bool is_negated;
  std::string_view sign;  ///< as in ProbLog
};

inline constexpr std::array<ComparisonSpelling, 4> comparison_spellings{{{"LessThan", false, "<"},
                                                                         {"LessThan", true, ">="},
                                                                         {"GreaterThan", false, ">"},
                                                                         {"GreaterThan", true, "=<"}}};

}  // namespace credence::theory
