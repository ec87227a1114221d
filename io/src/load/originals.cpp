// Finds and drops the second-hand statements of files that are loaded at first hand.
#include "load/originals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

/// Only a path names one thing everywhere; "session" in an export may be any session.
bool cites_a_file(const Source& source) {
  return source.name != source.carrier && source.name.starts_with('/');
}

bool is_first_hand(const AtomSpace& space, SourceId source, std::string_view file) {
  return space.source_info(source).name == file && space.source_info(source).carrier == file;
}

std::uint64_t digest_of(AtomId atom, const Statement& said, std::span<const float> bins) {
  std::uint64_t digest = mix_hash(index_of(atom), std::bit_cast<std::uint64_t>(said.value.strength));
  digest = mix_hash(digest, std::bit_cast<std::uint64_t>(said.value.count));
  for (const float mass : bins) digest = mix_hash(digest, std::bit_cast<std::uint32_t>(mass));
  return digest;
}

/// What a file says at first hand, in order. Asking each atom instead would be slow where many files speak of
/// it.
std::vector<std::uint64_t> first_hand_digests(const AtomSpace& space, const std::string& file) {
  std::vector<std::uint64_t> digests;
  for (const SourceId source : space.find_sources(file)) {
    if (is_first_hand(space, source, file))
      space.visit_statements(source, [&](const auto&... said) { digests.push_back(digest_of(said...)); });
  }
  parallel_sort(digests);
  return digests;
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
  std::map<std::string_view, std::vector<std::uint64_t>> originals;
  for (const SourceId copy : copies) {
    const Source& source = space.source_info(copy);
    const auto [known, fresh] = originals.try_emplace(source.name);
    std::vector<std::uint64_t>& original = known->second;
    if (fresh) original = first_hand_digests(space, source.name);
    std::size_t differing = 0;
    space.visit_statements(copy, [&](AtomId atom, const Statement& said, std::span<const float> bins) {
      if (said.value.known() &&
          !std::binary_search(original.begin(), original.end(), digest_of(atom, said, bins)))
        ++differing;
    });
    if (differing == 0) continue;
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
