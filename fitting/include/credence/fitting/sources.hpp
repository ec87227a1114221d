// What `learn sources` finds.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "credence/fitting/fit_status.hpp"

namespace credence {

struct RatedSource {
  std::string name;
  double reliability = 0;  ///< how often what it says is true
  double confidence = 0;
  double count = 0;  ///< less than its votes where the truth is in doubt
  Interval interval;
  std::size_t votes = 0;
  FitStatus status = FitStatus::Fitted;
};

struct LearnedSources {
  std::vector<RatedSource> sources;    ///< the most reliable first; none after a stop
  std::vector<std::string> relations;  ///< such as "label/2"
  std::size_t items = 0;               ///< facts, or the subjects of a functional relation
  std::size_t gold = 0;                ///< the items whose truth was given
  std::size_t unconverged = 0;         ///< of the sources

  /// The trust in each source. Load either beside the facts.
  std::string problog;
  std::string atomese;

  StopReason stop = StopReason::Complete;
  std::vector<Warning> warnings;
};

}  // namespace credence
