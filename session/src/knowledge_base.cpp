// The verbs of a KnowledgeBase that change, count and export its evidence.
#include "credence/session/knowledge_base.hpp"

#include <fmt/core.h>

#include "base_state.hpp"
#include "credence/atomspace/export.hpp"
#include "credence/atomspace/output_file.hpp"
#include "credence/atomspace/suggest.hpp"

namespace credence {
namespace {

Loaded outcome_of(LoadReport& report) {
  return {report.stated.size(), std::move(report.warnings), report.stopped};
}

void believe(AtomSpace& space, const AnswerTable& table) {
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows) {
      if (table.was_sampled(row)) {
        const auto masses = table.folds->masses(row.node);
        space.set_sampled(row.atom, row.value, masses.first(masses.size() / 2),
                          masses.last(masses.size() / 2));
      } else {
        space.set_primary(row.atom, row.value);
      }
    }
  }
}

}  // namespace

KnowledgeBase::KnowledgeBase(const BaseOptions& options) : state_(std::make_unique<State>(options)) {}
KnowledgeBase::KnowledgeBase(KnowledgeBase&& other) noexcept = default;
KnowledgeBase& KnowledgeBase::operator=(KnowledgeBase&& other) noexcept = default;
KnowledgeBase::~KnowledgeBase() = default;

Loaded KnowledgeBase::load(const std::string& path, const RunControl& control) {
  LoadReport report;
  state_->change([&] {
    ReadOptions options = state_->read_options;
    options.control = control;
    report = state_->reader.load_file(path, options);
    if (report.stopped) return;
    state_->own_questions[report.source] = std::move(report.questions);
    state_->carried[report.source] = std::move(report.conclusions);
  });
  return outcome_of(report);
}

Loaded KnowledgeBase::tell(std::string_view atomese, const Origin& origin) {
  LoadReport report;
  state_->change([&] {
    report = state_->reader.tell(
        atomese, origin.source,
        {.default_confidence = state_->read_options.default_confidence, .first_line = origin.line});
    state_->carried.clear();
  });
  return outcome_of(report);
}

Loaded KnowledgeBase::tell(std::string_view atom, Belief belief, const Origin& origin) {
  return tell(fmt::format("(cog-set-tv! {} (stv {} {}))", atom, belief.strength, belief.confidence), origin);
}

std::size_t KnowledgeBase::retract(const std::string& source) {
  std::size_t touched = 0;
  state_->change([&] {
    AtomSpace& space = *state_->space;
    const std::string name = space.find_sources(source).empty() ? source_name_of(source) : source;
    if (space.find_sources(name).empty()) {
      std::vector<std::string> names;
      for (const SourceId known : space.sources()) names.push_back(space.source_info(known).name);
      throw Error(Error::Kind::Usage,
                  fmt::format("there is no source '{}'{}", source, did_you_mean(source, names)));
    }
    touched = space.retract(name).size();
    state_->own_questions.erase(name);
    state_->carried.clear();
  });
  return touched;
}

void KnowledgeBase::add_rule(Rule rule) {
  state_->change([&] {
    auto rules = std::make_shared<Rulebook>(state_->rulebook);
    rules->add(std::move(rule));
    // Compiling it for an empty space shows a malformed pattern now, and not in every later run.
    AtomSpace empty;
    const Chainer trial(empty, rules);
    state_->rulebook = *rules;
  });
}

std::vector<Rule> KnowledgeBase::rules() const {
  const std::shared_lock lock(state_->space->evidence_mutex);
  const auto all = state_->rulebook.all();
  return {all.begin(), all.end()};
}

Census KnowledgeBase::stats() const {
  const std::shared_lock lock(state_->space->evidence_mutex);
  return take_census(*state_->space);
}

void KnowledgeBase::save(const std::string& path, std::optional<Format> format, const Answers* conclusions) {
  if (!format) format = format_of(path);
  if (!format) throw Error(Error::Kind::Usage, "its extension names no format, such as .scm", {path});
  OutputFile file(path);
  save([&](std::string_view bytes) { file.write(bytes); }, *format, conclusions);
  file.commit();
}

void KnowledgeBase::save(const std::function<void(std::string_view)>& sink, Format format,
                         const Answers* conclusions) {
  if (conclusions != nullptr && conclusions->table().space != state_->space) {
    throw Error(Error::Kind::Usage, "the conclusions are those of another knowledge base");
  }

  const std::scoped_lock no_runs(state_->beliefs_mutex);
  const std::shared_lock no_changes(state_->space->evidence_mutex);
  AtomSpace& space = *state_->space;
  space.clear_beliefs();
  if (conclusions != nullptr) {
    believe(space, conclusions->table());
  } else {
    for (const auto& [source, carried] : state_->carried) {
      for (const Conclusion& conclusion : carried) space.set_primary(conclusion.atom, conclusion.value);
    }
  }
  export_base(space, {.format = format}, sink);
}

}  // namespace credence
