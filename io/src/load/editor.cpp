// Adding appends to the stored base. Retracting stores again just the sources that it touches.
#include "load/editor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "load/batch_writer.hpp"
#include "load/overlaps.hpp"
#include "parsing/source_name.hpp"
#include "storage/header.hpp"

namespace credence {
namespace {

/// Joins what a stored base holds beside its claims to the atoms that those claims became.
void fill_in_inference(Parsed& parsed, LoadReport& report) {
  for (std::size_t at = 0; at < parsed.sampled_histograms.size(); ++at) {
    std::tie(report.conclusions[at].primary, report.conclusions[at].instantaneous) =
        std::move(parsed.sampled_histograms[at]);
  }
  auto mentioned = report.questions.begin();
  for (StoredDerivation& derivation : parsed.derivations) {
    derivation.conclusion = *mentioned++;
    for (AtomId& premise : derivation.premises) premise = *mentioned++;
  }
  report.questions.erase(report.questions.begin(), mentioned);
  report.derivations = std::move(parsed.derivations);
}

}  // namespace

LoadReport Editor::attach(Database& database) {
  if (database_ != nullptr || !space_.sources().empty()) {
    throw Error(Error::Kind::Usage, "a stored base can be opened only in an empty space", {database.file()});
  }
  if (const auto k = other_k(database.settings(), space_.k())) {
    throw Error(Error::Kind::Usage, fmt::format("the base was made with --k {}, which cannot change", *k),
                {database.file()});
  }
  LoadReport whole{.source = database.file(), .settings = database.settings()};
  Citations citations(holder_at(database.file()));
  for (auto& [carrier, parsed] : database.read({})) {
    LoadReport report;
    BatchWriter writer(space_, std::move(parsed.batches), carrier, citations);
    originals_.note(writer.sources());
    writer.add_statements(report);
    fill_in_inference(parsed, report);
    move_to_end(whole.stated, report.stated);
    move_to_end(whole.conclusions, report.conclusions);
    move_to_end(whole.derivations, report.derivations);
  }
  database_ = &database;
  if (database.is_of_older_version()) database.upgrade(space_, rewritten(space_.sources(), {}));
  return whole;
}

LoadReport Editor::apply(Parsed parsed, const Source& carrier, Effect effect) {
  LoadReport report{.source = carrier.name,
                    .settings = std::move(parsed.settings),
                    .warnings = std::move(parsed.warnings),
                    .mapped_relations = std::move(parsed.mapped_relations)};
  const bool is_file = carrier.carrier_place != 0;
  Citations citations(is_file ? carrier.name : "");
  BatchWriter writer(space_, std::move(parsed.batches), carrier, citations);
  std::vector<SourceId> replaced;
  if (effect != Effect::Add) replaced = is_file ? loaded_from(carrier.name) : carried_by(carrier.name);
  if (effect == Effect::ReplaceSameBytes) {
    std::erase_if(replaced, [&](SourceId source) {
      return carrier.id == 0 || space_.source_info(source).id != carrier.id;
    });
  }
  writer.number_causes(replaced);
  if (effect == Effect::Add && is_default_source(carrier.name)) {
    // What a base was told under version 1 has no id, and must not count again when it is told again.
    for (const SourceId source : carried_by(carrier.name)) {
      if (space_.source_info(source).name == carrier.name && space_.source_info(source).id == 0)
        writer.credit_repeats_to(source);
    }
  }
  Originals::Verdict verdict =
      originals_.judge(writer.sources(), replaced,
                       [&](const AtomSpace::StatementVisitor& visit) { writer.visit_statements(visit); });
  if (database_ != nullptr) store(writer, carrier.name, replaced, verdict.outdated);

  if (effect != Effect::Add) observed_.merge(writer.sources_of_observations());
  report.retracted = space_.retract(replaced);
  writer.add_statements(report);
  originals_.warn_of_differences(verdict);
  move_to_end(report.warnings, verdict.warnings);
  std::vector<AtomId> outdated = space_.retract(verdict.outdated);
  move_to_end(report.retracted, outdated);
  if (effect != Effect::Add) warn_of_overlap(space_, writer.sources(), observed_, report.warnings);
  fill_in_inference(parsed, report);
  return report;
}

std::vector<SourceId> Editor::carried_by(const std::string& carrier) const {
  std::vector<SourceId> sources = space_.find_sources(carrier);
  std::erase_if(sources, [&](SourceId source) { return space_.source_info(source).carrier != carrier; });
  return sources;
}

std::vector<SourceId> Editor::loaded_from(const std::string& path) const {
  std::set<std::string> carriers = originals_.carriers_from(path);
  carriers.insert(path);
  std::vector<SourceId> sources;
  for (const std::string& carrier : carriers)
    std::ranges::copy(carried_by(carrier), std::back_inserter(sources));
  std::erase_if(sources, [&, place = place_of(path)](SourceId found) {
    return space_.source_info(found).carrier != path && space_.source_info(found).carrier_place != place;
  });
  std::ranges::sort(sources);
  return sources;
}

void Editor::store(const BatchWriter& writer, const std::string& carrier, std::vector<SourceId> replaced,
                   const std::vector<SourceId>& outdated) {
  replaced.insert(replaced.end(), outdated.begin(), outdated.end());
  std::ranges::sort(replaced);
  Database::Change change = rewritten(replaced, replaced);
  if (!transient_.contains(carrier)) {
    writer.visit_statements([&](AtomId atom, const Statement& statement, std::span<const float> bins) {
      if (!std::ranges::binary_search(outdated, statement.source))
        change.rows.push_back({atom, false, statement, bins});
    });
  }
  commit(change);
}

std::vector<AtomId> Editor::retract(std::vector<SourceId> sources) {
  std::ranges::sort(sources);
  commit(rewritten(sources, sources));
  return space_.retract(std::move(sources));
}

void Editor::retract_atoms(std::vector<AtomId> atoms) {
  std::ranges::sort(atoms);
  std::set<SourceId> sources;
  for (const AtomId atom : atoms)
    std::ranges::copy(space_.sources_of(atom), std::inserter(sources, sources.end()));
  commit(rewritten({sources.begin(), sources.end()}, {},
                   [&](AtomId other) { return !std::ranges::binary_search(atoms, other); }));
  for (const AtomId atom : atoms) space_.retract_atom(atom);
}

void Editor::save_setting(const std::string& name, std::string value) {
  if (database_ == nullptr) return;
  StoredSettings settings = database_->settings();
  settings[name] = std::move(value);
  database_->save_settings(settings);
}

Database::Change Editor::rewritten(const std::vector<SourceId>& sources,
                                   const std::vector<SourceId>& left_out, const Filter& keeps) const {
  if (database_ == nullptr) return {};
  std::set<std::string> carriers;
  for (const SourceId source : sources) carriers.insert(space_.source_info(source).carrier);
  Database::Change change;
  for (const std::string& carrier : carriers) {
    if (transient_.contains(carrier)) continue;
    change.dropped.push_back(carrier);
    for (const SourceId source : carried_by(carrier)) {
      if (std::ranges::binary_search(left_out, source)) continue;
      space_.visit_statements(source,
                              [&](AtomId atom, const Statement& statement, std::span<const float> bins) {
                                if (!keeps || keeps(atom))
                                  change.rows.push_back({atom, false, statement, bins});
                              });
    }
  }
  return change;
}

void Editor::commit(const Database::Change& change) {
  if (!change.dropped.empty() || !change.rows.empty()) database_->commit(space_, change);
}

}  // namespace credence
