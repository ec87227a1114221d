// What explanations and the page need of a run, beside its answers.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "credence/chainer/chainer.hpp"
#include "credence/report/answer_table.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence {

/// What the evidence of a run's assumptions is cited as.
inline constexpr std::string_view assumed_source = "<assumed>";

/// The evidence must not have changed since the run began.
class FinishedRun {
 public:
  virtual ~FinishedRun() = default;

  /// The whole base's conflicts after `check`, or else those among the atoms that the run touched.
  [[nodiscard]] virtual Audit findings() const = 0;
  [[nodiscard]] virtual bool was_audited() const = 0;
  [[nodiscard]] virtual std::vector<NearMiss> why_not(AtomId question) const = 0;
  /// Any atom as if it were an answer.
  [[nodiscard]] virtual AnswerRow row_of(AtomId atom) = 0;
  [[nodiscard]] virtual const DerivationGraph& graph() const = 0;
  [[nodiscard]] virtual const Worlds& worlds() const = 0;
  /// Null where it had none.
  [[nodiscard]] virtual const classes::Models* models() const = 0;
  [[nodiscard]] virtual const worlds::Settings& worlds_settings() const = 0;
  [[nodiscard]] virtual const RunControl& control() const = 0;
  [[nodiscard]] virtual const SampleSettings& sample_settings() const = 0;
  [[nodiscard]] virtual const SampleReport& sample_report() const = 0;
  /// The name and value of each setting that differs from its default and can change a result.
  [[nodiscard]] virtual std::vector<std::pair<std::string, std::string>> changed_settings() const = 0;
};

}  // namespace credence
