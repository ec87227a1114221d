// The verbs of a KnowledgeBase that learn concepts, causes, sequences and grammars, and take in the result.
#include "base_state.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/induction/causes.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/composed.hpp"
#include "credence/report/output.hpp"

namespace credence {
namespace {

Learned learn_under(const Options& options, const RunControl& control,
                    const std::function<Learned(const RunControl&)>& learn) {
  validate(Settings{{}, options});
  Learned learned;
  with_threads(static_cast<unsigned>(options.threads.value_or(0)),
               [&] { learned = learn(with_timeout(control, options)); });
  return learned;
}

}  // namespace

Learned KnowledgeBase::learn_concept(const ConceptTask& task, const Options& options,
                                     const RunControl& control) {
  ConceptTask normal = task;
  for (ConceptTask::Example& example : normal.examples) example.item = composed(example.item);
  for (std::string& item : normal.ask) item = composed(item);
  return learn_under(options, control, [&](const RunControl& timed) {
    Learned learned;
    const std::vector<Warning> warnings =
        state_->read_aged(options, [&] { learned = credence::learn_concept(*state_->space, normal, timed); });
    learned.warnings.insert(learned.warnings.begin(), warnings.begin(), warnings.end());
    return learned;
  });
}

Learned KnowledgeBase::learn_causes(const Questions& observations, const Options& options,
                                    const RunControl& control) {
  if (observations.texts.empty() && observations.files.empty()) {
    throw Error(
        Error::Kind::Usage,
        R"(there is no observation; give one such as (Evaluation (Predicate "fever") (Concept "ann")))");
  }
  return learn_under(options, control, [&](const RunControl& timed) {
    AtomSpace& space = *state_->space;
    State::Moment moment(*state_, options, timed);
    return credence::learn_causes(
        space, moment.parse(observations, Reader::Values::Refuse),
        [&](AtomId atom) { return to_brief(space, atom); }, timed);
  });
}

Learned KnowledgeBase::learn_sequence(const SequenceTask& task, const Options& options,
                                      const RunControl& control) {
  return learn_under(options, control,
                     [&](const RunControl& timed) { return credence::learn_sequence(task, timed); });
}

Learned KnowledgeBase::learn_grammar(const GrammarTask& task, const Options& options,
                                     const RunControl& control) {
  return learn_under(options, control, [&](const RunControl& timed) {
    return credence::learn_grammar(task, options.seed, timed);
  });
}

Loaded KnowledgeBase::adopt(const Learned& learned, const std::string& source) {
  std::string text;
  write(learned, {.sink = [&](std::string_view part) { text += part; }, .format = OutputFormat::Scm});
  return state_->change([&] { return state_->reader.load_text(text, source); });
}

}  // namespace credence
