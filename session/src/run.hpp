// One run from options to answers: chain, list the rows, evaluate the worlds, sample PLN's graph, sort.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "credence/chainer/chainer.hpp"
#include "credence/report/finished_run.hpp"
#include "credence/sampler/classes.hpp"
#include "credence/sampler/sampler.hpp"
#include "credence/session/options.hpp"
#include "observations.hpp"
#include "run_settings.hpp"
#include "world_values.hpp"

namespace credence {

/// What one `sweep` leaves for the next.
struct SweepMemory {
  SweepMemory(AtomSpace& space, SampleSettings settings) : sampler(space, std::move(settings)) {}

  Sampler sampler;
  worlds::Memory worlds;
};

/// It reads values only from its own graph and folds, never from the beliefs of the space, so runs with
/// different options may overlap. The evidence must stand still until `finish`.
class Run final : public FinishedRun {
 public:
  Run(std::shared_ptr<GuardedSpace> space, std::shared_ptr<const Chainer> chainer, const Options& options,
      RunControl control, classes::Fits& fits);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // Before chaining

  void observe(Given given);
  /// Throws a usage error if the patterns match nothing.
  void focus_on(std::span<const AtomId> patterns);
  /// For derivations that are to be shown.
  void cite_all_grounds() { chain_settings_.cites_grounds = true; }
  /// Adds the base's `query` clauses to the questions, and says whether there are any.
  bool ask_stated_questions() { return chain_settings_.asks_stated = chainer_->has_stated_questions(); }

  /// See `KnowledgeBase::check_split`.
  void check_split(std::span<const AtomId> questions, AtomId key) const {
    chainer_->check_split(questions, key, chain_settings_);
  }

  void chain_forward();
  void chain_backward(std::span<const AtomId> questions);
  /// Chains forward, and checks the whole base. `finish` then gives the values without sampling.
  [[nodiscard]] const Audit& audit(std::span<const Conflict> contradictions);
  [[nodiscard]] std::vector<NearMiss> why_not(AtomId question) const override;

  /// Evaluates, samples and sorts. Call it once.
  [[nodiscard]] Answers finish(SweepMemory* memory = nullptr);

  [[nodiscard]] Audit findings() const override { return audit_ ? *audit_ : chainer_->check(inference_); }
  [[nodiscard]] bool was_audited() const override { return audit_.has_value(); }
  [[nodiscard]] AnswerRow row_of(AtomId atom) override;
  [[nodiscard]] const DerivationGraph& graph() const override { return *table_->graph; }
  [[nodiscard]] const Worlds& worlds() const override { return *table_->worlds; }
  [[nodiscard]] const classes::Models* models() const override { return inference_.models.get(); }
  [[nodiscard]] const worlds::Settings& worlds_settings() const override { return settings_; }
  [[nodiscard]] const RunControl& control() const override { return control_; }
  [[nodiscard]] const SampleSettings& sample_settings() const override { return settings_.sampling; }
  [[nodiscard]] const SampleReport& sample_report() const override { return sample_report_; }
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> changed_settings() const override;
  [[nodiscard]] const Summary& summary() const { return table_->summary; }
  /// Adds a warning to the summary.
  void warn(std::string message);

 private:
  [[nodiscard]] ChainSettings listing_settings() const;
  void take(Inference inference);
  void evaluate_worlds(worlds::Memory* memory);
  void sample_graph(Sampler* sampler);
  void sample_classes();
  void summarise_sampling();
  [[nodiscard]] bool is_out_of_time() const;

  std::shared_ptr<GuardedSpace> space_;
  std::shared_ptr<const Chainer> chainer_;
  Options options_;
  RunControl control_;
  ChainSettings chain_settings_;
  worlds::Settings settings_;
  Given given_;

  Inference inference_;  ///< its matches move into the table
  std::optional<ObservationCheck> observation_check_;
  std::optional<Audit> audit_;
  std::shared_ptr<AnswerTable> table_ = std::make_shared<AnswerTable>();
  std::optional<WorldValues> world_values_;
  SampleReport sample_report_;                               ///< of the graph and the worlds together
  std::unordered_map<AtomId, std::uint32_t> world_of_atom_;  ///< filled by the first `row_of`
};

}  // namespace credence
