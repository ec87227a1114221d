// The verbs of a KnowledgeBase that reason.
#include <limits>

#include "base_state.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/report/explaining.hpp"

namespace credence {
namespace {

template <class Work>
auto with_threads_of(const Options& options, const Work& work) {
  std::optional<decltype(work())> result;
  with_threads(static_cast<unsigned>(options.threads.value_or(0)), [&] { result.emplace(work()); });
  return *std::move(result);
}

/// Each `Contradiction([A, B, ...])` that rules conclude, and that is more likely than not.
std::vector<Conflict> find_contradictions(KnowledgeBase& base, const AtomSpace& space, Options options,
                                          const RunControl& control) {
  std::vector<Conflict> conflicts;
  if (!space.find_type("Contradiction")) return conflicts;
  options.limit.reset();
  options.report.clear();
  options.sweeps = 0;
  const Answers answers = base.ask(R"((Contradiction (Variable "$facts")))", options, control);
  const AnswerTable& table = answers.table();
  table.visit_rows(0, 0, answers.size(), RowAtoms::Made, [&](const RowSlice& slice) {
    for (const AnswerRow& row : slice.rows) {
      const std::span<const AtomId> facts = space.children(space.children(row.atom).front());
      if (row.value.strength > 0.5 && !facts.empty())
        conflicts.push_back({facts.front(), {facts.begin(), facts.end()}, {0, 0}});
    }
  });
  return conflicts;
}

}  // namespace

Answers KnowledgeBase::infer(const Options& options, const RunControl& control) {
  return with_threads_of(options, [&] {
    State::Moment moment(*state_, options, control, State::Moment::Rows::Left);
    moment.run().chain_forward();
    moment.release_evidence();
    return moment.finish();
  });
}

Answers KnowledgeBase::sweep(const Options& options, const RunControl& control) {
  const std::scoped_lock turn(state_->sweep_mutex);
  return with_threads_of(options, [&] {
    State::Moment moment(*state_, options, control, State::Moment::Rows::Left);
    moment.run().chain_forward();
    moment.release_evidence();
    // What a focus matches changes with the evidence, so a focused sweep starts afresh.
    if (!state_->sweep_memory || state_->sweep_options != options || !options.focus.empty()) {
      state_->sweep_memory = std::make_unique<SweepMemory>(*state_->space, moment.run().sample_settings());
      state_->sweep_options = options;
    }
    return moment.finish(state_->sweep_memory.get());
  });
}

Answers KnowledgeBase::ask(std::string_view questions, const Options& options, const RunControl& control) {
  return ask(Questions{.texts = {std::string(questions)}}, options, control);
}

Answers KnowledgeBase::ask(const Questions& questions, const Options& options, const RunControl& control) {
  return with_threads_of(options, [&] {
    State::Moment moment(*state_, options, control, State::Moment::Rows::Left);
    moment.run().chain_backward(moment.parse(questions));
    moment.release_evidence();
    return moment.finish();
  });
}

Explanation KnowledgeBase::explain(std::string_view questions, const Options& options,
                                   const RunControl& control) {
  return explain(Questions{.texts = {std::string(questions)}}, options, control);
}

Explanation KnowledgeBase::explain(const Questions& questions, const Options& options,
                                   const RunControl& control) {
  return with_threads_of(options, [&] {
    State::Moment moment(*state_, options, control);
    moment.run().cite_all_grounds();
    moment.run().chain_backward(moment.parse(questions));
    return explain_answers(moment.run(), moment.finish());
  });
}

void KnowledgeBase::validate(const Options& options) {
  const State::Moment moment(*state_, options, {}, State::Moment::Rows::Left);
}

CheckReport KnowledgeBase::check(const Options& options, const RunControl& control) {
  return with_threads_of(options, [&] {
    const std::vector<Conflict> contradictions = find_contradictions(*this, *state_->space, options, control);
    State::Moment moment(*state_, options, control);
    CheckReport report = report_audit(*state_->space, moment.run().audit(contradictions),
                                      options.limit.value_or(std::numeric_limits<std::size_t>::max()));
    report.summary = moment.run().summary();
    if (!options.report.empty()) moment.finish();
    return report;
  });
}

}  // namespace credence
