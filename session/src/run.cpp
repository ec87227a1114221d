// Joins the chainer to the samplers, and gathers what they find into an AnswerTable.
#include "run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "class_draws.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/report/ordering.hpp"
#include "listing.hpp"
#include "misspellings.hpp"
#include "raw_draws.hpp"

namespace credence {
namespace {

/// A product such as 0.7 * 0.1 falls just short of the 0.07 that it is printed as.
constexpr double rounding_slack = 1e-12;

}  // namespace

Run::Run(std::shared_ptr<GuardedSpace> space, std::shared_ptr<const Chainer> chainer, const Options& options,
         RunControl control, classes::Fits& fits)
    : space_(std::move(space)),
      chainer_(std::move(chainer)),
      options_(options),
      control_(with_timeout(std::move(control), options)),
      chain_settings_(chain_settings_of(options, control_)),
      settings_(worlds_settings_of(options)) {
  validate(settings_.sampling);
  if (const auto sets = chainer_->class_sets(); sets && options.sweeps != 0U && !chain_settings_.plain) {
    const classes::FitSettings fitting{options.seed, settings_.sampling.sweeps.value_or(0)};
    chain_settings_.models = std::make_shared<classes::Models>(
        sets, [this, &fits, fitting](const auto& set) { return fits.of(set, fitting, control_); });
  }
  table_->space = space_;
  table_->threads = static_cast<unsigned>(options.threads.value_or(0));
  table_->summary.warnings.assign(chainer_->warnings().begin(), chainer_->warnings().end());
  if (chain_settings_.plain) {
    warn(
        "the plain dynamics are for experiments: they count evidence twice and wash it out, which breaks the "
        "laws");
  }
  if (options.decay > 0 && !revises(settings_.sampling.dynamics)) {
    warn("decay has no effect unless the dynamics are revision or dual");
  }
}

void Run::observe(Given given) {
  given_ = std::move(given);
  chain_settings_.observations = given_.observations;
  table_->rests_on_given = true;
}

void Run::focus_on(std::span<const AtomId> patterns) {
  if (patterns.empty()) return;
  std::vector<AtomId>& focus = settings_.sampling.focus;
  const Inference found = chainer_->backward(patterns, chain_settings_, control_);
  for (const Matches& answer : found.answers) {
    if (answer.matches.empty() && Summary{.stop = found.stop}.finished()) {
      throw Error(Error::Kind::Usage, "the focus matches nothing: " + to_atomese(*space_, answer.question) +
                                          misspelling_in(*space_, answer.question));
    }
    for (const Match& match : answer.matches) {
      focus.push_back(match.atom);
      // A conjunction may exist only as the answer to this pattern, so its members stand in for it.
      if (space_->type(match.atom) == Type::And)
        std::ranges::copy(space_->children(match.atom), std::back_inserter(focus));
    }
  }
  std::ranges::sort(focus);
}

ChainSettings Run::listing_settings() const {
  ChainSettings settings = chain_settings_;
  settings.leaves_rows = options_.draws == 0;  // each row has draws of its own
  return settings;
}

void Run::chain_forward() {
  take(chainer_->forward(listing_settings(), control_));
  Listing(*table_).list_conclusions(inference_.conclusions, std::move(inference_.rows), options_.all);
}

void Run::chain_backward(std::span<const AtomId> questions) {
  ChainSettings settings = listing_settings();
  settings.limit = options_.limit.value_or(settings.limit);
  take(chainer_->backward(questions, settings, control_));
  Listing(*table_).list_matches(std::exchange(inference_.answers, {}), options_.only_new);
}

const Audit& Run::audit(std::span<const Conflict> contradictions) {
  settings_.sampling.sweeps = 0;
  Inference forward = chainer_->forward(listing_settings(), control_);
  forward.set_aside = 0;  // the audit lists them as conflicts, so they need no warning
  take(std::move(forward));
  audit_ = chainer_->check_all(inference_, control_);
  audit_->conflicts.insert(audit_->conflicts.end(), contradictions.begin(), contradictions.end());
  if (const auto stop = control_.should_stop()) table_->summary.stop = *stop;
  if (!worlds().observations.empty())
    observation_check_->refuse(worlds::answer(worlds().program, {}, settings_, control_).impossible);
  return *audit_;
}

std::vector<NearMiss> Run::why_not(AtomId question) const {
  return chainer_->why_not(question, chain_settings_, control_);
}

Answers Run::finish(SweepMemory* memory) {
  if (audit_)
    Listing(*table_).list_conclusions(inference_.conclusions, std::move(inference_.rows), options_.all);
  const bool samples = settings_.sampling.sweeps != 0U && !is_out_of_time();
  evaluate_worlds(memory != nullptr ? &memory->worlds : nullptr);
  try {
    if (samples) sample_graph(memory != nullptr ? &memory->sampler : nullptr);
  } catch (const std::bad_alloc&) {
    table_->folds.reset();
    table_->summary.stop = StopReason::Memory;
  }

  std::size_t total = 0;
  for (AnswerGroup& group : table_->groups) {
    // The rows of blocks are certain.
    const auto is_weak = [&](const AnswerRow& row) {
      return row.value.strength < options_.min_strength - rounding_slack;
    };
    if (options_.min_strength > 0 && std::erase_if(group.rows, is_weak) > 0 && group.is_unanswered())
      group.reason = fmt::format("every answer is weaker than --min-strength {}", options_.min_strength);
    sort_rows(*space_, group, options_.limit.value_or(std::numeric_limits<std::size_t>::max()));
    table_->group_ends.push_back(total += group.size());
  }
  if (inference_.models) sample_classes();
  summarise_sampling();
  if (options_.draws > 0 && !is_out_of_time())
    keep_draws(*table_, inference_.models.get(), settings_, options_.draws, control_);
  return Answers(table_);
}

void Run::take(Inference inference) {
  inference_ = std::move(inference);
  table_->graph = inference_.graph;
  table_->worlds = inference_.worlds;
  table_->evidence_version = space_->evidence_version();
  observation_check_.emplace(*space_, worlds().observations, given_);

  Summary& summary = table_->summary;
  summary.stop = inference_.stop;
  summary.atoms = space_->size();
  const auto applies_a_rule = [](const ground::Derivation& derivation) {
    return derivation.literal_count > 0;
  };
  summary.derivations =
      graph().merged_total() + std::ranges::count_if(worlds().program.derivations, applies_a_rule);
  summary.set_aside = inference_.set_aside;
  summary.warnings.insert(summary.warnings.end(), inference_.warnings.begin(), inference_.warnings.end());
  if (summary.set_aside > 0) {
    warn(fmt::format("statements set aside, since they conflict with others: {}; `check` lists them",
                     summary.set_aside));
  }
  if (inference_.too_weak > 0 && options_.min_confidence == Options{}.min_confidence) {
    warn(fmt::format(
        "conclusions left out with all that follows from them, since their confidence is below {}: {}; "
        "--min-confidence 0 keeps them",
        options_.min_confidence, inference_.too_weak));
  }
}

AnswerRow Run::row_of(AtomId atom) {
  if (world_of_atom_.empty()) {
    for (std::uint32_t world = 0; const GroundAtom& ground : worlds().atoms)
      world_of_atom_.emplace(ground.atom, world++);
  }
  Listing listing(*table_);
  const NodeId node = graph().find(atom);
  const bool is_revised = node != NodeId::none && graph()[node].revised;
  if (const auto found = world_of_atom_.find(atom); found != world_of_atom_.end()) {
    AnswerRow row = listing.row_of_world(found->second);
    if (world_values_) world_values_->fill(row);
    if (row.value.known() && !(is_revised && row.method == Method::Asserted)) return row;
  }
  AnswerRow row = is_revised ? listing.row_of_node(node) : listing.row_of_evidence(atom);
  row.node = node;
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

void Run::evaluate_worlds(worlds::Memory* memory) {
  // Explanations cite rows past the limit, and a raised bar of confidence is judged on the sampled counts.
  worlds::Settings settings = settings_;
  if (options_.limit && table_->groups.size() == 1 && !chain_settings_.cites_grounds &&
      options_.min_confidence <= Options{}.min_confidence)
    settings.strongest = {*options_.limit, count_of(options_.min_confidence, space_->k())};
  WorldValues& values = world_values_.emplace(*table_);
  values.evaluate(std::move(settings), control_, memory);
  observation_check_->refuse(table_->estimates.impossible);
  const std::size_t too_weak = values.fill_rows(options_.min_confidence);
  if (too_weak > 0 && options_.min_confidence == Options{}.min_confidence) {
    warn(
        fmt::format("answers left out, since their confidence is below {}: {}; --min-confidence 0 lists them",
                    options_.min_confidence, too_weak));
  }
  if (!values.empty() && settings_.sampling.dynamics != Dynamics::Gibbs)
    warn("the dynamics move only what PLN estimates; answers from facts and rules are as under gibbs");
}

void Run::sample_graph(Sampler* sampler) {
  table_->folds = std::make_unique<Folds>(graph().node_limit(), options_.bins);
  Folds& folds = *table_->folds;
  const FoldObserver record = std::bind_front(&Folds::record, &folds);
  sample_report_ = sampler != nullptr ? sampler->run(graph(), control_, record)
                                      : sample(graph(), *space_, settings_.sampling, control_, record);
  table_->summary.chains = sample_report_.chains;
  for (AnswerGroup& group : table_->groups) {
    parallel_each(group.rows.size(), rows_per_task, [&](std::size_t index) {
      AnswerRow& row = group.rows[index];
      if (!folds.value(row.node).known()) return;
      row.value = folds.value(row.node);
      row.error = std::hypot(row.error, folds.error(row.node));
    });
  }
}

void Run::sample_classes() {
  const classes::Models& models = *inference_.models;
  if (table_->folds) sample_report_.sampled += fold_class_links(*table_, models, control_);
  sample_report_.stop = control_.should_stop().value_or(sample_report_.stop);
  for (const AnswerGroup& group : table_->groups) {
    for (const AnswerRow& row : group.rows) {
      if (row.node != NodeId::none)
        sample_report_.worst_error = std::max<double>(sample_report_.worst_error, row.error);
    }
  }
  for (std::uint32_t set = 0; set < models.sets().all().size(); ++set) {
    if (const classes::JointModel* model = models.if_fitted(set))
      sample_report_.sweeps = std::max(sample_report_.sweeps, model->sweeps());
    if (!models.is_abridged(set)) continue;
    const std::span<const classes::Class> members = models.sets().all()[set].set->classes();
    warn(
        fmt::format("{} is one of {} connected classes, so only the links between told pairs are listed; ask "
                    "for any other",
                    to_atomese(*space_, members.front().atom), members.size()));
  }
}

void Run::summarise_sampling() {
  SampleReport& report = sample_report_;
  const worlds::Results& results = table_->estimates;
  if (report.stop == StopReason::Complete) report.stop = results.stop;
  report.sweeps = std::max(report.sweeps, results.sweeps);
  report.sampled += results.sampled;
  report.reused += results.reused;
  report.worst_r_hat = std::max(report.worst_r_hat, results.worst_r_hat);
  report.worst_error = std::max(report.worst_error, results.worst_error);
  report.unsettled_count += results.unsettled_count;
  for (const auto& [question, unsettled] : results.unsettled)
    report.unsettled.emplace_back(unsettled).atom = world_values_->atom_of(question);

  Summary& summary = table_->summary;
  if (report.stop != StopReason::Complete && !is_out_of_time()) summary.stop = report.stop;
  summary.sweeps = report.sweeps;
  summary.worlds = results.worlds;
  summary.sampled = report.sampled;
  summary.unsettled = report.unsettled_count;
  summary.worst_r_hat = report.worst_r_hat;
  summary.worst_error = report.worst_error;
  for (const Unsettled& atom : report.unsettled) warn(to_brief(*space_, atom.atom) + " " + describe(atom));
  if (report.unsettled_count > report.unsettled.size()) {
    warn(fmt::format("{} more atoms did not converge", report.unsettled_count - report.unsettled.size()));
  }
}

bool Run::is_out_of_time() const {
  const StopReason stop = table_->summary.stop;
  return stop == StopReason::Timeout || stop == StopReason::Interrupted;
}

void Run::warn(std::string message) { table_->summary.warnings.push_back({.message = std::move(message)}); }

}  // namespace credence
