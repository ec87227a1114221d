// The verbs of a KnowledgeBase that fit strengths and trust, and take in the result.
#include "base_state.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/fitting/learners.hpp"

namespace credence {

std::vector<Warning> KnowledgeBase::State::fit(const Options& run_options, const RunControl& control,
                                               const Fit& learn) {
  credence::validate(Settings{{}, run_options});
  const RunControl timed = with_timeout(control, run_options);
  const auto fit_all = [&] {
    std::unique_lock parsing(reader_mutex);
    const Given given = read_given(run_options.given, *space, reader, read_options);
    parsing.unlock();
    auto rules = std::make_shared<Rulebook>(rulebook);
    rules->choose(run_options.rules);
    learn({std::move(rules),
           chain_settings_of(run_options, timed),
           worlds_settings_of(run_options).approach,
           run_options.seed,
           run_options.iterations,
           run_options.closed,
           {given.observations, given.places}},
          timed);
  };
  return read_aged(run_options,
                   [&] { with_threads(static_cast<unsigned>(run_options.threads.value_or(0)), fit_all); });
}

LearnedStrengths KnowledgeBase::learn_strengths(const StrengthTask& task, const Options& options,
                                                const RunControl& control) const {
  LearnedStrengths learned;
  const std::vector<Warning> warnings =
      state_->fit(options, control, [&](const FitSettings& settings, const RunControl& timed) {
        learned = credence::learn_strengths(*state_->space, task, settings, timed);
      });
  learned.warnings.insert(learned.warnings.begin(), warnings.begin(), warnings.end());
  return learned;
}

LearnedSources KnowledgeBase::learn_sources(const Options& options, const RunControl& control) const {
  LearnedSources learned;
  const std::vector<Warning> warnings =
      state_->fit(options, control, [&](const FitSettings& settings, const RunControl& timed) {
        learned = credence::learn_sources(*state_->space, settings, timed);
      });
  learned.warnings.insert(learned.warnings.begin(), warnings.begin(), warnings.end());
  return learned;
}

Loaded KnowledgeBase::adopt(const LearnedStrengths& learned, const std::string& source) {
  if (learned.replaced.empty()) return {};
  return state_->change([&] {
    std::vector<AtomId> replaced = state_->reader.parse_questions(learned.replaced, source);
    for (AtomId& atom : replaced) atom = state_->space->find_rule(atom);
    std::erase_if(replaced, [&](AtomId atom) { return !state_->space->has_statements(atom); });
    for (const AtomId atom : replaced) state_->reader.retract_atom(atom);
    LoadReport report = state_->reader.tell(learned.replacements, source);
    report.retracted = std::move(replaced);
    return report;
  });
}

Loaded KnowledgeBase::adopt(const LearnedSources& learned, const std::string& source) {
  return state_->change([&] { return state_->reader.load_text(learned.atomese, source); });
}

}  // namespace credence
