// The verbs of a KnowledgeBase that open, keep and save: what goes to a file beside the evidence.
#include <fmt/format.h>

#include "base_state.hpp"
#include "credence/io/export.hpp"
#include "credence/io/output_file.hpp"
#include "stored_settings.hpp"

namespace credence {
namespace {

void believe(AtomSpace& space, const AnswerTable& table) {
  for (const AnswerGroup& group : table.groups) {
    table.for_each_row(group, [&](const AnswerRow& row) {
      if (table.was_sampled(row)) {
        const auto masses = table.masses(row);
        space.set_sampled(row.atom, row.value, masses.first(masses.size() / 2),
                          masses.last(masses.size() / 2));
      } else {
        space.set_primary(row.atom, row.value);
      }
    });
  }
}

void believe(AtomSpace& space, std::span<const Conclusion> conclusions) {
  for (const auto& [atom, value, primary, instantaneous] : conclusions) {
    if (primary.empty()) {
      space.set_primary(atom, value);
    } else {
      space.set_sampled(atom, value, primary, instantaneous);
    }
  }
}

/// Those that count for the rows.
std::vector<StoredDerivation> derivations_behind(const AnswerTable& table) {
  const DerivationGraph& graph = *table.graph;
  std::vector<StoredDerivation> stored;
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows) {
      for (const Derivation& derivation : graph.merged(graph[row.node])) {
        stored.push_back({.rule = graph.rules()[derivation.rule].name, .conclusion = row.atom});
        for_each_premise(derivation,
                         [&](NodeId premise) { stored.back().premises.push_back(graph[premise].atom); });
      }
    }
  }
  return stored;
}

}  // namespace

void KnowledgeBase::State::with_kept_beliefs(Format format,
                                             const std::function<void(const ExportOptions&)>& use) {
  const std::scoped_lock no_runs(beliefs_mutex);
  const auto no_changes = hold_atoms();
  space->clear_beliefs();
  const bool holds_all = format == Format::Store || format == Format::Protobuf;
  ExportOptions exported{.format = format,
                         .settings = holds_all ? to_stored(options) : StoredSettings{},
                         .derivations = loaded_derivations};
  if (holds_all) exported.settings.merge(reader.settings());
  std::vector<StoredDerivation> derivations;
  if (kept) {
    believe(*space, kept->table());
    if (holds_all) derivations = derivations_behind(kept->table());
    exported.derivations = derivations;
  } else {
    believe(*space, loaded_conclusions);
  }
  use(exported);
}

BaseOptions as_stored_in(const std::string& path, const BaseOptions& options) {
  return from_stored(stored_settings(path), options);
}

KnowledgeBase KnowledgeBase::open(const std::string& path, const BaseOptions& options) {
  auto file = std::make_unique<StoreFile>(path);
  const BaseOptions merged = from_stored(file->settings(), options);
  KnowledgeBase base(merged);
  if (file->settings().empty() || merged.relations != stored_relations(file->settings()))
    file->save_settings(to_stored(merged));
  State& state = *base.state_;
  state.file = std::move(file);
  state.change([&] { return state.reader.attach(*state.file); });
  return base;
}

BaseOptions KnowledgeBase::options() const {
  const std::shared_lock lock(state_->space->evidence_mutex);
  return state_->options;
}

void KnowledgeBase::set_options(const BaseOptions& options) {
  ReadOptions read_options = State::read_options_of(options);
  const std::scoped_lock lock(state_->space->evidence_mutex);
  if (options.k != state_->options.k) {
    throw Error(Error::Kind::Usage,
                fmt::format("k is {} for the life of this base; start a new one with `credence shell --k {}`",
                            state_->options.k, options.k));
  }
  if (state_->file && to_stored(options) != to_stored(state_->options))
    state_->file->save_settings(to_stored(options));
  state_->options = options;
  state_->read_options = std::move(read_options);
}

void KnowledgeBase::keep(const Answers& conclusions) {
  {
    const std::scoped_lock lock(state_->space->evidence_mutex);
    const AnswerTable& table = conclusions.table();
    if (table.space != state_->space || table.evidence_version != state_->space->evidence_version() ||
        table.rests_on_given)
      return;
    state_->kept = conclusions;
  }
  if (!state_->file) return;
  state_->with_kept_beliefs(Format::Store, [&](const ExportOptions& exported) {
    state_->file->save_inference(*state_->space, exported.derivations);
  });
}

void KnowledgeBase::save(const std::string& path, std::optional<Format> format, const Warn& warn) {
  if (!format) format = format_of(path);
  if (!format) throw Error(Error::Kind::Usage, "its extension names no format, such as .scm", {path});
  OutputFile file(path);
  save([&](std::string_view bytes) { file.write(bytes); }, *format, warn, path);
  file.commit();
}

void KnowledgeBase::save(const std::function<void(std::string_view)>& sink, Format format, const Warn& warn,
                         const std::string& path) {
  state_->with_kept_beliefs(format, [&](ExportOptions exported) {
    exported.path = path;
    if (warn) {
      for (std::string& loss : export_losses(*state_->space, exported)) warn({std::move(loss)});
    }
    export_base(*state_->space, exported, sink);
  });
}

}  // namespace credence
