// Finds and drops the second-hand statements of files that are loaded at first hand.
#include "load/originals.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace credence {
namespace {

/// Only a path names one thing everywhere; "session" in an export may be any session.
bool cites_a_file(const Source& source) {
  return source.name != source.carrier && source.name.starts_with('/');
}

bool is_first_hand(const AtomSpace& space, SourceId source, std::string_view file) {
  return space.source_info(source).name == file && space.source_info(source).carrier == file;
}

}  // namespace

std::vector<SourceId> superseded_copies(const AtomSpace& space, const BatchWriter& writer,
                                        const std::string& carrier) {
  std::vector<SourceId> copies = space.find_sources(carrier);
  std::erase_if(copies, [&](SourceId old) {
    return space.source_info(old).name != carrier || !cites_a_file(space.source_info(old));
  });
  for (const SourceId cited : writer.cited_sources()) {
    const Source& copy = space.source_info(cited);
    if (!cites_a_file(copy)) continue;
    const std::vector<SourceId> present = space.find_sources(copy.name);
    if (std::any_of(present.begin(), present.end(),
                    [&](SourceId source) { return is_first_hand(space, source, copy.name); }))
      copies.push_back(cited);
  }
  std::sort(copies.begin(), copies.end());
  return copies;
}

void drop_copies(AtomSpace& space, const std::vector<SourceId>& copies, LoadReport& report) {
  for (const SourceId copy : copies) {
    // Of equal statements only the first-hand one is listed, so any that is listed from the copy differs.
    std::size_t differing = 0;
    space.visit_statements(copy, [&](AtomId atom, const Statement& said, std::span<const float> /*bins*/) {
      const std::vector<Statement> listed = space.statements(atom);
      differing += std::count_if(listed.begin(), listed.end(), [&](const Statement& statement) {
        return statement.source == copy && statement.value == said.value;
      });
    });
    if (differing == 0) continue;
    const Source& source = space.source_info(copy);
    report.warnings.push_back(
        {fmt::format(
             "{} of the statements that it cites from {} are no longer in that file, and were left out",
             differing, source.name),
         {source.carrier}});
  }
  const std::vector<AtomId> atoms = space.retract(copies);
  report.retracted.insert(report.retracted.end(), atoms.begin(), atoms.end());
}

}  // namespace credence
