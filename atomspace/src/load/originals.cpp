// Drops the second-hand statements of files that are loaded at first hand.
#include "load/originals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace credence {

void prefer_originals(AtomSpace& space, const std::string& loaded, LoadReport& report) {
  // Only a path names one thing everywhere; "session" in an export may be any session.
  std::set<std::string> files;
  for (const SourceId source : space.find_sources(loaded)) {
    const Source& cited = space.source_info(source);
    if (cited.name != cited.carrier && cited.name.starts_with('/')) files.insert(cited.name);
  }
  for (const std::string& file : files) {
    std::vector<SourceId> copies = space.find_sources(file);
    std::erase_if(copies, [&](SourceId source) { return space.source_info(source).name != file; });
    if (std::erase_if(copies, [&](SourceId source) { return space.source_info(source).carrier == file; }) ==
        0)
      continue;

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
      report.warnings.push_back(
          {fmt::format(
               "{} of the statements that it cites from {} are no longer in that file, and were left out",
               differing, file),
           {space.source_info(copy).file}});
    }
    const std::vector<AtomId> atoms = space.retract(copies);
    report.retracted.insert(report.retracted.end(), atoms.begin(), atoms.end());
  }
}

}  // namespace credence
