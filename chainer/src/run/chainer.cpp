#include "credence/chainer/chainer.hpp"

#include <algorithm>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/ground/poll.hpp"
#include "credence/rules/logic/key_split.hpp"
#include "credence/theory/audit.hpp"
#include "definitions/joint_audit.hpp"
#include "explain/alternatives.hpp"
#include "explain/audit.hpp"
#include "explain/near_misses.hpp"
#include "program/seam.hpp"
#include "run/counted_rates.hpp"
#include "run/hints.hpp"
#include "run/rounds.hpp"
#include "tuning.hpp"

namespace credence {

namespace {

/// A run that is stopped with millions of derivations cannot make answers of them in time. It starts again,
/// and keeps to so few that it can.
template <class Run>
Inference run_or_salvage(ChainSettings settings, const RunControl& control, const Run& run) {
  std::optional<StopReason> stop;
  for (std::chrono::milliseconds grace(200);; grace /= 2) {
    try {
      Inference inference =
          run(settings, stop ? RunControl{.deadline = std::chrono::steady_clock::now() + grace} : control);
      if (stop && inference.stop != StopReason::Complete) inference.stop = *stop;
      return inference;
    } catch (const ground::Stopped& stopped) {
      stop = stop.value_or(stopped.reason);
      if (settings.max_atoms == 0 || settings.max_atoms > chainer_tuning::salvaged_conclusions)
        settings.max_atoms = chainer_tuning::salvaged_conclusions;
    }
  }
}

}  // namespace

struct Chainer::Compiled {
  Compiled(const std::shared_ptr<Catalogue>& catalogue, std::shared_ptr<const Rulebook> rules)
      : program(catalogue, std::move(rules)) {
    const Rulebook::Choice choice = program.rules()->choice(scalar::id_of<scalar::HiddenFactors>());
    if (!program.statistics().has_asserted_nodes || choice == Rulebook::Choice::Off) return;
    class_sets = catalogue->classes.sets();
    if (class_sets->all().empty()) class_sets.reset();
  }

  Program program;
  std::shared_ptr<const classes::ClassSets> class_sets;
};

Chainer::Chainer(AtomSpace& space, std::shared_ptr<const Rulebook> rules)
    : compiled_(std::make_unique<Compiled>(BaseIndex(space).catalogue(), std::move(rules))) {}

Chainer::Chainer(BaseIndex& base, std::shared_ptr<const Rulebook> rules)
    : compiled_(std::make_unique<Compiled>(base.catalogue(), std::move(rules))) {}

Chainer::~Chainer() = default;

std::shared_ptr<const classes::ClassSets> Chainer::class_sets() const { return compiled_->class_sets; }

std::span<const Warning> Chainer::warnings() const { return compiled_->program.warnings(); }

bool Chainer::has_stated_questions() const {
  const logic::Directives& questions = compiled_->program.user_rules().rules().declarations().questions;
  return !questions.clauses.empty() || questions.derived;
}

Inference Chainer::forward(const ChainSettings& settings, const RunControl& control) const {
  Agenda agenda(compiled_->program, settings, control);
  agenda.ask_everything();
  if (settings.models) settings.models->fit_all();
  return run_or_salvage(settings, control, [&](const ChainSettings& limits, const RunControl& current) {
    return run_forward({compiled_->program, limits, current}, agenda);
  });
}

Inference Chainer::backward(std::span<const AtomId> questions, const ChainSettings& settings,
                            const RunControl& control) const {
  Agenda agenda(compiled_->program, settings, control);
  for (const AtomId question : questions) agenda.ask(question);
  if (settings.asks_stated) agenda.ask_stated();
  Inference inference =
      run_or_salvage(settings, control, [&](const ChainSettings& limits, const RunControl& current) {
        return run_backward({compiled_->program, limits, current}, agenda);
      });
  const auto ask_apart = [&](std::span<const AtomId> parts) {
    return backward(
        parts,
        {.depth = settings.depth, .max_atoms = settings.max_atoms, .marginals_of = settings.marginals_of},
        control);
  };
  count_rates(compiled_->program, inference, ask_apart, settings.marginals_of);
  if (std::optional<Warning> hint = hint_to_observe(compiled_->program, inference, control))
    inference.warnings.push_back(*std::move(hint));
  return inference;
}

std::vector<NearMiss> Chainer::why_not(AtomId question, const ChainSettings& settings,
                                       const RunControl& control) const {
  ChainSettings unobserved = settings;
  unobserved.asks_stated = false;
  unobserved.observations.clear();
  const auto known = [&](AtomId pattern) {
    std::vector<AtomId> atoms;
    const Inference inference = backward(std::span(&pattern, 1), unobserved, control);
    for (const Match& match : inference.answers.front().matches) atoms.push_back(match.atom);
    return atoms;
  };
  const Premises none;
  Search search(compiled_->program, settings, none, control, Search::Direction::Backward);
  return find_near_misses(search, question, known);
}

void Chainer::check_split(std::span<const AtomId> questions, AtomId key,
                          const ChainSettings& settings) const {
  const Program& program = compiled_->program;
  std::vector<AtomId> observed;
  for (const Observation& observation : settings.observations) observed.push_back(observation.atom);
  // PLN's definitions count links of any type, and a theory reads all facts.
  const auto may_be_read = [&](const logic::Signature& signature) {
    return signature.form != logic::Signature::Form::Predicate || program.theories() != nullptr ||
           feeds_pln(program, signature);
  };
  logic::check_split(program.user_rules().rules(), key, questions, observed,
                     {.is_estimated = std::bind_front(is_estimated, std::cref(program)),
                      .may_be_read = may_be_read,
                      .is_chosen = std::bind_front(&UserRules::is_chosen, &program.user_rules())});
}

Audit Chainer::check(const Inference& inference) const {
  Audit others{inference.worlds->conflicts, surprises_by_models(inference)};
  std::ranges::copy(inference.worlds->surprises, std::back_inserter(others.surprises));
  return audit(compiled_->program.space(), *inference.graph, std::move(others));
}

Audit Chainer::check_all(const Inference& forward, const RunControl& control) const {
  Audit others{conflicts_of_alternatives(compiled_->program.user_rules())};
  if (const Theories* theories = compiled_->program.theories()) {
    for (const auto& [atom, estimate] : theory::audit_facts(*theories, control)) {
      const TruthValue evidence = compiled_->program.space().evidence(atom);
      others.surprises.push_back({atom, evidence, estimate, chance_of_gap(evidence, estimate)});
    }
  }
  std::ranges::copy(forward.worlds->conflicts, std::back_inserter(others.conflicts));
  std::ranges::copy(forward.worlds->surprises, std::back_inserter(others.surprises));
  std::ranges::copy(surprises_by_models(forward), std::back_inserter(others.surprises));
  return audit(compiled_->program.space(), *forward.graph, std::move(others));
}

}  // namespace credence
