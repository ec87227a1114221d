// Whatever a verb gives. Python reads all but Answers through the records that `write` makes of them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "credence/credence.hpp"

namespace credence::python {

/// A result that came out of a pickle. The atoms of the original lie in its base, so this is all text.
struct Unpickled {
  std::vector<OutputFormat> formats;
  std::map<OutputFormat, std::string> texts;
  std::string first_rows;  ///< the table, cut at `shown_rows`
  std::string summary;
  std::string problog;
  /// Of fitted strengths, which take the place of other statements when they are adopted.
  std::optional<std::pair<std::string, std::string>> replaced_and_replacements;
};

/// How many rows a result shows of itself at the prompt.
inline constexpr std::size_t shown_rows = 40;

struct Result {
  std::variant<Answers, Explanation, CheckReport, Learned, LearnedRules, LearnedStrengths, LearnedSources,
               Census, std::vector<SourceInfo>, std::vector<Rule>, Unpickled>
      value;
};

}  // namespace credence::python
