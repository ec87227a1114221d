// One run from options to answers: chain, list the rows, sample, sort.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "credence/chainer/chainer.hpp"
#include "credence/report/finished_run.hpp"
#include "credence/sampler/sampler.hpp"
#include "credence/session/options.hpp"

namespace credence {

/// In the order of `Dynamics`.
[[nodiscard]] std::span<const std::string> dynamics_names();

/// Starts the clock of the options' timeout, if they have one.
[[nodiscard]] RunControl with_timeout(RunControl control, const Options& options);

/// It reads values only from its own graph and folds, never from the beliefs of the space, so runs with
/// different options may overlap. The evidence must stand still until `finish`.
class Run final : public FinishedRun {
 public:
  Run(std::shared_ptr<GuardedSpace> space, std::shared_ptr<const Chainer> chainer, const Options& options,
      RunControl control);

  /// Call it before chaining. Throws a usage error if the patterns match nothing.
  void focus_on(std::span<const AtomId> patterns);

  /// Call it before chaining, if the derivations are to be shown.
  void cite_all_grounds() { chain_settings_.cites_grounds = true; }

  void chain_forward();
  void chain_backward(std::span<const AtomId> questions);
  /// Chains forward, and checks the whole base. `finish` then gives the chained values.
  [[nodiscard]] const Audit& audit();
  [[nodiscard]] std::vector<NearMiss> why_not(AtomId question) const override;

  /// Samples, with `sampler` if one is given, and sorts. Call it once.
  [[nodiscard]] Answers finish(Sampler* sampler = nullptr);

  [[nodiscard]] Audit findings() const override { return audit_ ? *audit_ : chainer_->check(graph()); }
  [[nodiscard]] bool was_audited() const override { return audit_.has_value(); }
  [[nodiscard]] AnswerRow row_of(AtomId atom) override;
  [[nodiscard]] const DerivationGraph& graph() const override { return *table_->graph; }
  [[nodiscard]] const SampleSettings& sample_settings() const override { return sample_settings_; }
  [[nodiscard]] const SampleReport& sample_report() const override { return sample_report_; }
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> changed_settings() const override;
  [[nodiscard]] const Summary& summary() const { return table_->summary; }
  /// Adds a warning to the summary.
  void warn(std::string message);

 private:
  void take(const Inference& inference);
  void list_conclusions();
  [[nodiscard]] AnswerRow make_row(AtomId atom, NodeId node, TruthValue value,
                                   std::vector<AtomId> values = {});
  void sample_graph(Sampler* sampler);

  std::shared_ptr<GuardedSpace> space_;
  std::shared_ptr<const Chainer> chainer_;
  Options options_;
  RunControl control_;
  ChainSettings chain_settings_;
  SampleSettings sample_settings_;
  SampleReport sample_report_;
  std::optional<Audit> audit_;
  std::shared_ptr<AnswerTable> table_ = std::make_shared<AnswerTable>();
};

}  // namespace credence
