// Joins the chainer to the sampler, and gathers what they find into an AnswerTable.
#include "run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/report/ordering.hpp"
#include "credence/report/output.hpp"
#include "misspellings.hpp"
#include "raw_draws.hpp"

namespace credence {
namespace {

constexpr std::size_t questions_spell_checked = 20;

/// The options have been held to their ranges, so each fits its narrower type.
SampleSettings sample_settings_of(const Options& options) {
  const auto names = dynamics_names();
  SampleSettings settings{
      .seed = options.seed,
      .bins = static_cast<std::uint32_t>(options.bins),
      .dynamics = static_cast<Dynamics>(std::ranges::find(names, options.dynamics) - names.begin()),
      .fold_every = static_cast<std::uint32_t>(options.fold_every.value_or(0)),
      .fold_weight = options.fold_weight,
      .decay = options.decay};
  if (options.sweeps > 0) settings.sweeps = static_cast<std::uint32_t>(*options.sweeps);
  validate(settings);
  return settings;
}

std::string reason_for_none(const Matches& found, StopReason stop) {
  if (!found.matches.empty()) return "every answer is asserted, and only new ones were asked for";
  if (stop == StopReason::Complete) return found.reason;
  return "not found before the search ended: " + describe(stop);
}

}  // namespace

std::span<const std::string> dynamics_names() {
  static const std::array<std::string, 4> names{"gibbs", "revision", "dual", "plain"};
  return names;
}

RunControl with_timeout(RunControl control, const Options& options) {
  if (!options.timeout) return control;
  const auto deadline =
      std::chrono::steady_clock::now() +
      std::chrono::ceil<std::chrono::microseconds>(std::chrono::duration<double>(*options.timeout));
  control.deadline = std::min(control.deadline.value_or(deadline), deadline);
  return control;
}

Run::Run(std::shared_ptr<GuardedSpace> space, std::shared_ptr<const Chainer> chainer, const Options& options,
         RunControl control)
    : space_(std::move(space)),
      chainer_(std::move(chainer)),
      options_(options),
      control_(with_timeout(std::move(control), options)),
      sample_settings_(sample_settings_of(options)) {
  chain_settings_ = {.depth = static_cast<std::uint32_t>(options.depth.value_or(ChainSettings::any_depth)),
                     .min_confidence = options.min_confidence,
                     .max_atoms = options.max_atoms.value_or(0),
                     .plain = sample_settings_.dynamics == Dynamics::Plain};

  table_->space = space_;
  table_->threads = static_cast<unsigned>(options.threads.value_or(0));
  table_->summary.warnings.assign(chainer_->warnings().begin(), chainer_->warnings().end());
  if (chain_settings_.plain) {
    warn(
        "the plain dynamics are for experiments: they count evidence twice and wash it out, which breaks the "
        "laws");
  }
  if (options.decay > 0 && !revises(sample_settings_.dynamics)) {
    warn("decay has no effect unless the dynamics are revision or dual");
  }
}

void Run::focus_on(std::span<const AtomId> patterns) {
  if (patterns.empty()) return;
  const Inference found = chainer_->backward(patterns, chain_settings_, control_);
  for (std::size_t place = 0; place < patterns.size(); ++place) {
    const auto& matches = found.answers[place].matches;
    if (matches.empty() && Summary{.stop = found.stop}.finished()) {
      throw Error(Error::Kind::Usage, "the focus matches nothing: " + to_atomese(*space_, patterns[place]) +
                                          misspelling_in(*space_, patterns[place]));
    }
    for (const Match& match : matches) {
      const AtomId atom = (*found.graph)[match.node].atom;
      sample_settings_.focus.push_back(atom);
      // A conjunction may exist only as the answer to this pattern, so its members stand in for it.
      if (space_->type(atom) == Type::And) {
        std::ranges::copy(space_->children(atom), std::back_inserter(sample_settings_.focus));
      }
    }
  }
}

void Run::chain_forward() {
  take(chainer_->forward(chain_settings_, control_));
  list_conclusions();
}

void Run::list_conclusions() {
  std::vector<AnswerRow>& rows = table_->groups.emplace_back().rows;
  rows.reserve(graph().node_limit());
  const auto is_news = [](const Node& node) {
    return node.revised && node.value.known() && node.grade != Grade::Asked;
  };
  for (std::uint32_t id = 1; id < graph().node_limit(); ++id) {
    const Node& node = graph()[NodeId{id}];
    if (is_news(node)) rows.push_back(make_row(node.atom, NodeId{id}, node.value));
  }
  if (!options_.all) return;
  for (std::uint32_t id = 1, limit = static_cast<std::uint32_t>(space_->id_limit()); id < limit; ++id) {
    const AtomId atom{id};
    if (space_->type(atom) == Type::none || !space_->has_evidence(atom)) continue;
    if (!is_news(graph()[graph().find(atom)]))
      rows.push_back(make_row(atom, NodeId::none, space_->evidence(atom)));
  }
}

void Run::chain_backward(std::span<const AtomId> questions) {
  ChainSettings settings = chain_settings_;
  settings.limit = options_.limit.value_or(settings.limit);
  Inference inference = chainer_->backward(questions, settings, control_);
  take(inference);
  std::size_t unmatched = 0;
  for (std::size_t query = 0; query < questions.size(); ++query) {
    Matches& found = inference.answers[query];
    AnswerGroup group{.question = questions[query], .variables = std::move(found.variables)};
    for (Match& match : found.matches) {
      const Node& node = graph()[match.node];
      if (options_.only_new && space_->has_evidence(node.atom)) continue;
      group.rows.push_back(make_row(node.atom, match.node, node.value, std::move(match.values)));
    }
    if (group.rows.empty()) group.reason = reason_for_none(found, inference.stop);
    if (found.matches.empty() && ++unmatched <= questions_spell_checked)
      group.reason += misspelling_in(*space_, group.question);
    table_->groups.push_back(std::move(group));
  }
}

const Audit& Run::audit() {
  audit_ = chainer_->check(chain_settings_, control_);
  take({.graph = audit_->graph, .stop = audit_->stop});
  return *audit_;
}

std::vector<NearMiss> Run::why_not(AtomId question) const {
  return chainer_->why_not(question, chain_settings_, control_);
}

Answers Run::finish(Sampler* sampler) {
  const StopReason stop = table_->summary.stop;
  const bool out_of_time = stop == StopReason::Timeout || stop == StopReason::Interrupted;
  if (audit_) list_conclusions();
  try {
    if (options_.sweeps != 0 && !out_of_time && !audit_) sample_graph(sampler);
  } catch (const std::bad_alloc&) {
    table_->folds.reset();
    table_->summary.stop = StopReason::Memory;
  }

  std::size_t total = 0;
  for (AnswerGroup& group : table_->groups) {
    sort_rows(*space_, group, options_.limit.value_or(group.rows.size()));
    table_->group_ends.push_back(total += group.rows.size());
  }
  if (options_.draws > 0 && !out_of_time) keep_draws(*table_, sample_settings_, options_.draws, control_);
  return Answers(table_);
}

void Run::take(const Inference& inference) {
  table_->graph = inference.graph;
  table_->evidence_version = space_->evidence_version();
  Summary& summary = table_->summary;
  summary.stop = inference.stop;
  summary.atoms = space_->size();
  summary.derivations = graph().merged_total();
  summary.set_aside = inference.set_aside;
  if (inference.set_aside > 0) {
    warn(fmt::format("premises set aside, since they break the bounds of probability: {}; `check` lists them",
                     inference.set_aside));
  }
}

AnswerRow Run::make_row(AtomId atom, NodeId node, TruthValue value, std::vector<AtomId> values) {
  AnswerRow row{.value = value, .atom = atom, .node = node};
  const bool asserted = space_->has_evidence(atom);
  if (!asserted && values.empty()) return row;

  row.detail = static_cast<std::uint32_t>(table_->details.size());
  RowDetail& detail = table_->details.emplace_back(RowDetail{.values = std::move(values)});
  if (asserted) detail.evidence = space_->evidence(atom);
  if (detail.evidence == value) detail.shape = space_->evidence_histogram(atom);
  return row;
}

AnswerRow Run::row_of(AtomId atom) {
  const NodeId node = graph().find(atom);
  const bool is_revised = node != NodeId::none && graph()[node].revised;
  AnswerRow row = make_row(atom, node, is_revised ? graph()[node].value : space_->evidence(atom));
  if (table_->was_sampled(row)) row.value = table_->folds->value(node);
  return row;
}

std::vector<std::pair<std::string, std::string>> Run::changed_settings() const {
  const Settings settings{{.k = space_->k()}, options_};
  std::vector<std::pair<std::string, std::string>> changed;
  for (const Setting& setting : all_settings()) {
    const std::string value = setting.get(settings);
    if (value != setting.get({}) && setting.name != "threads" && setting.name != "report")
      changed.emplace_back(setting.name, value);
  }
  return changed;
}

void Run::sample_graph(Sampler* sampler) {
  table_->folds = std::make_unique<Folds>(graph().node_limit(), options_.bins);
  Folds& folds = *table_->folds;
  const FoldObserver record = std::bind_front(&Folds::record, &folds);
  sample_report_ = sampler != nullptr ? sampler->run(graph(), control_, record)
                                      : sample(graph(), *space_, sample_settings_, control_, record);
  const SampleReport& report = sample_report_;
  for (AnswerGroup& group : table_->groups) {
    parallel_each(group.rows.size(), rows_per_task, [&](std::size_t index) {
      AnswerRow& row = group.rows[index];
      if (table_->was_sampled(row)) row.value = folds.value(row.node);
    });
  }

  Summary& summary = table_->summary;
  if (report.stop != StopReason::Complete) summary.stop = report.stop;
  summary.chains = report.chains;
  summary.sweeps = report.sweeps;
  summary.sampled = report.sampled;
  summary.unsettled = report.unsettled_count;
  summary.worst_r_hat = report.worst_r_hat;
  summary.worst_error = report.worst_error;
  for (const Unsettled& atom : report.unsettled) warn(to_atomese(*space_, atom.atom) + " " + describe(atom));
  if (report.unsettled_count > report.unsettled.size()) {
    warn(fmt::format("{} more atoms did not converge", report.unsettled_count - report.unsettled.size()));
  }
}

void Run::warn(std::string message) { table_->summary.warnings.push_back({.message = std::move(message)}); }

}  // namespace credence
