// Compares whole files only where their names, sizes and first bytes agree.
#include "load/twins.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "load/anchors.hpp"
#include "load/parsing.hpp"
#include "store/content_hash.hpp"
#include "text/input.hpp"

namespace credence {

void TwinFinder::note(const AtomSpace& space, const std::string& carrier, std::vector<Warning>& warnings) {
  constexpr std::uintmax_t hashed_bytes = 65536;
  std::set<std::string_view> files;
  for (const SourceId source : space.find_sources(carrier)) {
    const std::string_view cited = file_of_source(space.source_info(source).name);
    if (!cited.starts_with('/') || !files.insert(cited).second) continue;
    const std::filesystem::path file(cited);
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(file, missing);
    if (missing) continue;

    const Likeness likeness{file.filename(), size,
                            text_hash(start_of_file(file, std::min(size, hashed_bytes)))};
    SourceId& first = first_.try_emplace(likeness, source).first->second;
    const std::string& twin = space.source_info(first).name;
    if (file_of_source(twin) == cited) continue;
    if (space.find_sources(twin).empty()) {
      first = source;
    } else if (warnings.size() < most_warnings && have_same_bytes(file_of_source(twin), file)) {
      warnings.push_back(
          {fmt::format(
               "{} has the same bytes as {}, and both count as evidence; if it is only a copy, leave one out",
               cited == carrier ? "it" : fmt::format("its source {}", cited), file_of_source(twin)),
           {space.source_info(source).carrier}});
    }
  }
}

}  // namespace credence
