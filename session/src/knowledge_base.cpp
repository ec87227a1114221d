// The verbs of a KnowledgeBase that change and survey its evidence and rules.
#include "credence/session/knowledge_base.hpp"

#include <fmt/format.h>

#include "base_state.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/io/atomese.hpp"
#include "retraction.hpp"

namespace credence {

KnowledgeBase::KnowledgeBase(const BaseOptions& options) : state_(std::make_unique<State>(options)) {}
KnowledgeBase::KnowledgeBase(KnowledgeBase&& other) noexcept = default;
KnowledgeBase& KnowledgeBase::operator=(KnowledgeBase&& other) noexcept = default;
KnowledgeBase::~KnowledgeBase() = default;

Loaded KnowledgeBase::load(const std::string& path, const RunControl& control) {
  return load_table(path, table_meaning_of(options()), control);
}

Loaded KnowledgeBase::load_table(const std::string& path, const TableMeaning& meaning,
                                 const RunControl& control) {
  return state_->change([&] {
    ReadOptions options = state_->read_options_for(meaning, control);
    options.leaves_rows = !state_->file;
    LoadReport report = state_->reader.load_file(path, options);
    if (!report.stopped) state_->own_questions[report.source] = std::move(report.questions);
    return report;
  });
}

Loaded KnowledgeBase::load_bytes(std::string_view bytes, Format format, const std::string& source) {
  return state_->change([&] {
    ReadOptions options = state_->read_options;
    options.format = format;
    LoadReport report = state_->reader.load_text(bytes, source, options);
    state_->own_questions[report.source] = std::move(report.questions);
    return report;
  });
}

Loaded KnowledgeBase::tell(std::string_view atomese, const Origin& origin) {
  return state_->change(
      [&] { return state_->reader.tell(atomese, origin.source, state_->read_options_for(origin)); });
}

Loaded KnowledgeBase::tell(std::string_view atom, Belief belief, const Origin& origin) {
  return state_->change([&] {
    return state_->reader.tell(atom, belief.strength, belief.confidence, origin.source,
                               state_->read_options_for(origin));
  });
}

Loaded KnowledgeBase::tell_table(const std::vector<TableColumn>& columns, const std::string& source,
                                 const RunControl& control) {
  return tell_table(columns, table_meaning_of(options()), source, control);
}

Loaded KnowledgeBase::tell_table(const std::vector<TableColumn>& columns, const TableMeaning& meaning,
                                 const std::string& source, const RunControl& control) {
  return state_->change(
      [&] { return state_->reader.tell_table(columns, source, state_->read_options_for(meaning, control)); });
}

std::size_t KnowledgeBase::retract(const std::string& source) {
  std::size_t touched = 0;
  state_->change([&] {
    const AtomSpace& space = *state_->space;
    const std::optional<std::string> name = state_->reader.find_source(source);
    if (!name) {
      std::vector<std::string> names;
      for (const SourceId known : space.sources()) names.push_back(shown_name_of(space.source_info(known)));
      throw Error(Error::Kind::Usage,
                  fmt::format("there is no source '{}'{}", source, did_you_mean(source, names)));
    }
    LoadReport report{.retracted = state_->reader.retract(*name)};
    touched = report.retracted.size();
    state_->own_questions.erase(*name);
    return report;
  });
  return touched;
}

std::size_t KnowledgeBase::retract_atoms(std::string_view atomese) {
  std::vector<AtomId> atoms;
  state_->change([&] {
    const AtomSpace& space = *state_->space;
    const std::string origin = "<retraction>";
    for (const AtomId named : state_->reader.parse_questions(atomese, origin)) {
      const AtomId atom = space.find_rule(named);
      space.intern_rows_like(atom);
      const std::vector<AtomId> found = space.has_statements(atom)  ? std::vector{atom}
                                        : space.has_variables(atom) ? stated_instances(space, atom)
                                                                    : std::vector<AtomId>();
      if (found.empty()) throw Error(Error::Kind::Usage, "nothing is said of " + to_atomese(space, atom));
      atoms.insert(atoms.end(), found.begin(), found.end());
    }
    std::ranges::sort(atoms);
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
    state_->reader.retract_atoms(atoms);
    return LoadReport{.retracted = atoms};
  });
  return atoms.size();
}

std::vector<SourceInfo> KnowledgeBase::sources() const {
  const AtomSpace& space = *state_->space;
  const std::shared_lock lock(state_->space->evidence_mutex);
  std::vector<SourceInfo> sources;
  for (const SourceId source : space.sources()) {
    sources.push_back({shown_name_of(space.source_info(source)), space.source_info(source).carrier,
                       space.count_statements(source)});
  }
  return sources;
}

bool KnowledgeBase::has_loaded(const std::string& path) const {
  const std::shared_lock lock(state_->space->evidence_mutex);
  return state_->reader.has_loaded(path);
}

void KnowledgeBase::add_rule(Rule rule) {
  state_->change([&] {
    auto rules = std::make_shared<Rulebook>(state_->rulebook);
    rules->add(std::move(rule));
    // Compiling it for an empty space shows a malformed pattern now, and not in every later run.
    AtomSpace empty;
    const Chainer trial(empty, rules);
    state_->rulebook = *rules;
    return LoadReport{};
  });
}

std::vector<Rule> KnowledgeBase::rules() const {
  const std::shared_lock lock(state_->space->evidence_mutex);
  const auto all = state_->rulebook.all();
  return {all.begin(), all.end()};
}

Census KnowledgeBase::stats() const {
  const auto reading = state_->hold_atoms();
  const AtomSpace& space = *state_->space;
  Census census = take_census(space);
  std::map<std::string, std::size_t> shown;
  // MeTTa gives a file a source for each evidence id. They stand together, and are counted as the file.
  const FileVersion* file = nullptr;
  std::string shown_file;
  for (const SourceId id : space.sources()) {
    const Source& source = space.source_info(id);
    auto entry = census.statements_by_source.extract(source.name);
    if (!entry) continue;
    if (source.original && source.name.starts_with(source.original->path)) {
      if (std::exchange(file, source.original.get()) != source.original.get())
        shown_file = shown_source(file->path);
      entry.key() = shown_file;
    }
    shown.try_emplace(shown.end(), std::move(entry.key()))->second += entry.mapped();
  }
  census.statements_by_source = std::move(shown);
  return census;
}

std::vector<std::string> KnowledgeBase::type_names() const {
  const AtomSpace& space = *state_->space;
  std::vector<std::string> names;
  for (std::size_t type = 1; type < space.type_limit(); ++type)
    names.emplace_back(space.type_name(static_cast<Type>(type)));
  return names;
}

std::vector<std::string> KnowledgeBase::node_names(std::string_view start) const {
  const AtomSpace& space = *state_->space;
  const std::shared_lock lock(state_->space->evidence_mutex);
  std::vector<std::string> names;
  for (std::size_t id = 1; id < space.id_limit(); ++id) {
    const auto atom = static_cast<AtomId>(id);
    const bool is_stated_node =
        space.type(atom) != Type::none && space.is_node(atom) && space.tier(atom) == Tier::Stated;
    if (is_stated_node && space.name(atom).starts_with(start)) names.emplace_back(space.name(atom));
  }
  return names;
}

}  // namespace credence
