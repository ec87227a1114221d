// What `learn strengths` is given, and what it finds.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/method.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "credence/fitting/fit_status.hpp"

namespace credence {

/// Each example is what was seen of one world. What the base itself observes is one more.
struct StrengthTask {
  /// ProbLog's `evidence` lines, with a line of `---` between examples; or a table with a row for each.
  std::vector<std::string> files;
  /// Each holds atoms such as `alarm` or `Not(calls(ann))`.
  std::vector<std::vector<std::string>> examples;
};

/// Whether the file has ProbLog's examples, and so is no part of a base.
[[nodiscard]] bool holds_examples(const std::string& path);

struct FittedStrength {
  std::string description;  ///< the clause, with only this one of its alternatives
  Position position;
  double strength = 0;
  double confidence = 0;
  double count = 0;  ///< what the data and the prior together are worth
  Interval interval;
  Method method = Method::Exact;
  FitStatus status = FitStatus::Fitted;
};

struct LearnedStrengths {
  std::vector<FittedStrength> strengths;  ///< in the order of the text; none after a stop
  std::size_t examples = 0;
  std::size_t observations = 0;
  std::size_t unconverged = 0;  ///< of the strengths

  /// All that the files with fitted strengths say, but for their `evidence`, with the new strengths in place.
  /// Load either instead of those files.
  std::string problog;
  std::string atomese;

  /// For `KnowledgeBase::adopt`, in Atomese: the atoms that were fitted, and the statements that replace
  /// them.
  std::string replaced;
  std::string replacements;

  StopReason stop = StopReason::Complete;
  std::vector<Warning> warnings;
};

}  // namespace credence
