// Compares what two carriers hold of one source, atom by atom.
#include "load/overlaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "parsing/source_name.hpp"

namespace credence {
namespace {

using SaidValues = std::set<std::pair<double, double>>;

std::map<AtomId, SaidValues> values_said_by(const AtomSpace& space, SourceId source) {
  std::map<AtomId, SaidValues> values;
  space.visit_statements(source, [&](AtomId atom, const Statement& said, std::span<const float> /*bins*/) {
    if (said.value.known() && said.cause == 0) values[atom].emplace(said.value.strength, said.value.count);
  });
  return values;
}

/// Why the values that two carriers give one atom may be miscounted, or nothing.
std::string_view doubt_about(const SaidValues& one, bool one_observed, const SaidValues& other,
                             bool other_observed) {
  if (one_observed && other_observed) {
    return "rows are compared only within a file, so the count may be too low or too high; join them in one "
           "table";
  }
  const bool one_adds = !std::ranges::includes(other, one);
  const bool other_adds = !std::ranges::includes(one, other);
  if ((one_adds && other_adds) || (one_observed && other_adds) || (other_observed && one_adds))
    return "both count, so if one is an older copy, leave it out";
  return {};
}

/// The earlier sources that are the same witness as `source`, speak of one of its atoms, and are in doubt.
std::set<SourceId> twins_of(const AtomSpace& space, SourceId source, std::span<const SourceId> added,
                            const std::set<SourceId>& observed) {
  const Source& own = space.source_info(source);
  const bool told = own.id != 0 && is_default_source(own.name);
  if (!told && (own.id != 0 || observed.empty())) return {};
  std::set<SourceId> candidates;
  for (const SourceId id : space.find_sources(own.name)) {
    const Source& other = space.source_info(id);
    const bool same_bytes = own.original && other.original && own.original->digest == other.original->digest;
    if (other.name == own.name && other.id == own.id && !same_bytes &&
        !std::ranges::binary_search(added, id) &&
        (told || observed.contains(source) || observed.contains(id)))
      candidates.insert(id);
  }
  std::set<SourceId> twins;
  if (candidates.empty()) return twins;
  space.visit_statements(source,
                         [&](AtomId atom, const Statement& /*said*/, std::span<const float> /*bins*/) {
                           for (const SourceId id : space.sources_of(atom)) {
                             if (candidates.contains(id)) twins.insert(id);
                           }
                         });
  return twins;
}

}  // namespace

void warn_of_overlap(const AtomSpace& space, std::span<const SourceId> added,
                     const std::set<SourceId>& observed, std::vector<Warning>& warnings) {
  for (const SourceId source : added) {
    const std::set<SourceId> twins = twins_of(space, source, added, observed);
    if (twins.empty()) continue;
    const Source& own = space.source_info(source);
    const auto own_values = values_said_by(space, source);
    for (const SourceId twin : twins) {
      for (const auto& [atom, values] : values_said_by(space, twin)) {
        const auto found = own_values.find(atom);
        if (found == own_values.end()) continue;
        const std::string_view doubt =
            doubt_about(found->second, observed.contains(source), values, observed.contains(twin));
        if (doubt.empty()) continue;
        return warnings.push_back(
            {fmt::format("it and {} give the source {} for the same fact; {}",
                         shown_source(space.source_info(twin).carrier), quoted_for_message(own.name), doubt),
             {shown_source(own.carrier)}});
      }
    }
  }
}

}  // namespace credence
