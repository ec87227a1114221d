// Adding appends to the stored base. Retracting stores again just the sources that it touches.
#include "load/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/batch_writer.hpp"
#include "load/originals.hpp"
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
  AnchorResolver anchors(database.holder());
  std::set<std::string> carriers;
  std::set<std::string> moved;
  for (Database::Part& part : database.read({})) {
    const std::string carrier = anchors.resolve(part.carrier);
    carriers.insert(carrier);
    if (anchored(carrier, database.holder()) != part.carrier) moved.insert(part.carrier);
    LoadReport report = apply(std::move(part.parsed), {carrier, carrier, carrier}, Effect::Add, anchors);
    move_to_end(whole.stated, report.stated);
    move_to_end(whole.conclusions, report.conclusions);
    move_to_end(whole.derivations, report.derivations);
  }
  // Twins that are in the base were reported when they came.
  std::vector<Warning> known;
  for (const std::string& carrier : carriers) twins_.note(space_, carrier, known);
  database_ = &database;
  anchor_anew(moved, anchors);
  return whole;
}

void Editor::anchor_anew(const std::set<std::string>& written, AnchorResolver& anchors) {
  std::vector<SourceId> sources;
  for (const std::string& carrier : written) {
    std::vector<SourceId> carried = space_.find_sources(anchors.resolve(carrier));
    move_to_end(sources, carried);
  }
  Database::Change change = rewritten(sources, [](AtomId /*atom*/, SourceId /*source*/) { return true; });
  change.renamed.assign(written.begin(), written.end());
  commit(change);
}

LoadReport Editor::apply(Parsed parsed, const Source& carrier, Effect effect) {
  AnchorResolver anchors(carrier.name);
  LoadReport report = apply(std::move(parsed), carrier, effect, anchors);
  if (effect == Effect::Replace) twins_.note(space_, carrier.name, report.warnings);
  return report;
}

LoadReport Editor::apply(Parsed parsed, const Source& carrier, Effect effect, AnchorResolver& anchors) {
  LoadReport report{.source = carrier.name,
                    .settings = std::move(parsed.settings),
                    .warnings = std::move(parsed.warnings),
                    .mapped_relations = std::move(parsed.mapped_relations)};
  BatchWriter writer(space_, std::move(parsed.batches), carrier, anchors);
  std::vector<SourceId> replaced;
  if (effect == Effect::Replace) replaced = space_.find_sources(carrier.name);
  std::erase_if(replaced, [&](SourceId old) { return space_.source_info(old).carrier != carrier.name; });
  const std::vector<SourceId> copies = superseded_copies(space_, writer, carrier.name);
  if (database_ != nullptr) store(writer, carrier.name, replaced, copies);

  report.retracted = space_.retract(replaced);
  writer.add_statements(report);
  drop_copies(space_, copies, report);
  fill_in_inference(parsed, report);
  return report;
}

void Editor::store(const BatchWriter& writer, const std::string& carrier,
                   const std::vector<SourceId>& replaced, const std::vector<SourceId>& copies) {
  const auto is_copy = [&](SourceId source) {
    return std::binary_search(copies.begin(), copies.end(), source);
  };
  std::vector<SourceId> others = copies;
  std::erase_if(others, [&](SourceId copy) { return space_.source_info(copy).carrier == carrier; });
  Database::Change change =
      rewritten(others, [&](AtomId /*atom*/, SourceId source) { return !is_copy(source); });
  if (!transient_.contains(carrier)) {
    if (!replaced.empty()) change.dropped.push_back(carrier);
    writer.visit_statements([&](AtomId atom, const Statement& statement, std::span<const float> bins) {
      if (!is_copy(statement.source)) change.rows.push_back({atom, false, statement, bins});
    });
  }
  commit(change);
}

std::vector<AtomId> Editor::retract(const std::vector<SourceId>& sources) {
  const std::set<SourceId> doomed(sources.begin(), sources.end());
  commit(rewritten(sources, [&](AtomId /*atom*/, SourceId source) { return !doomed.contains(source); }));
  return space_.retract(sources);
}

void Editor::retract_atom(AtomId atom) {
  commit(
      rewritten(space_.sources_of(atom), [&](AtomId other, SourceId /*source*/) { return other != atom; }));
  space_.retract_atom(atom);
}

Database::Change Editor::rewritten(const std::vector<SourceId>& sources, const Filter& keeps) const {
  if (database_ == nullptr) return {};
  std::set<std::string> carriers;
  for (const SourceId source : sources) carriers.insert(space_.source_info(source).carrier);
  Database::Change change;
  for (const std::string& carrier : carriers) {
    if (transient_.contains(carrier)) continue;
    change.dropped.push_back(carrier);
    for (const SourceId source : space_.find_sources(carrier)) {
      if (space_.source_info(source).carrier != carrier) continue;
      space_.visit_statements(source,
                              [&](AtomId atom, const Statement& statement, std::span<const float> bins) {
                                if (keeps(atom, source))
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
