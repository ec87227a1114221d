// Learns stochastic finite-state and context-free grammars from example strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "credence/induction/learned.hpp"

namespace credence {

/// In symbols.
inline constexpr std::size_t longest_string = 100'000;

struct GrammarTask {
  std::vector<std::string> strings;  ///< in UTF-8; repeats count
  std::vector<std::string> ask;
  bool tokens = false;           ///< symbols are the words between blanks, and not characters
  std::string name = "learned";  ///< of the language, in the atoms
};

/// The searches have fixed budgets of work, so the result depends on the task and the seed alone, and not on
/// the order of the strings. A run that is stopped gives the best grammars so far.
[[nodiscard]] Learned learn_grammar(const GrammarTask& task, std::uint64_t seed = 1,
                                    const RunControl& control = {});

}  // namespace credence
