// How the conditions that name no relation are spelled.
#pragma once

#include <array>
#include <string_view>

#include "credence/rules/theory/fact_graph.hpp"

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

}  // namespace credence::theory
