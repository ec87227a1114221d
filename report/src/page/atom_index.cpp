// Copies atoms out of the space and the graph, within bounds on every list and text.
#include "page/atom_index.hpp"

#include <algorithm>
#include <cmath>

#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/reader.hpp"
#include "credence/report/explaining.hpp"
#include "credence/report/text.hpp"

namespace credence {
namespace {

/// Once the index holds so many, it takes in no more premises.
constexpr std::size_t indexed_atoms = 20000;
constexpr std::size_t indexed_steps = 6;
constexpr std::size_t indexed_unused_steps = 3;
constexpr std::size_t indexed_unused_premises = 4;
constexpr std::size_t indexed_bins = 64;
constexpr std::size_t clipped_end_bytes = 300;
/// A histogram's masses are whole numbers that sum to about this.
constexpr float whole_mass = 1000;

}  // namespace

std::string clipped(std::string_view text) {
  if (text.size() <= 2 * clipped_end_bytes) return std::string(text);
  const auto start_of_character = [&](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
    return at;
  };
  return std::string(text.substr(0, start_of_character(clipped_end_bytes)))
      .append(" … ")
      .append(text.substr(start_of_character(text.size() - clipped_end_bytes)));
}

Record pair_of(const AtomSpace& space, TruthValue value) {
  const Belief belief = belief_of(space, value);
  return {belief.strength, belief.confidence};
}

std::size_t AtomIndex::id_of(AtomId atom) {
  const auto [found, is_new] = ids_.try_emplace(atom, atoms_.size());
  if (is_new) atoms_.push_back(atom);
  return found->second;
}

Record AtomIndex::ids_of(const std::vector<AtomId>& atoms) {
  return first_of(atoms, most_members, [&](AtomId atom) { return id_of(atom); });
}

std::string AtomIndex::name_of(AtomId atom) const { return clipped(to_brief(space_, atom)); }

void AtomIndex::add_to(Record& page) && {
  Record entries = Record::array();
  while (entries.size() < atoms_.size()) entries.push_back(entry_of(atoms_[entries.size()]));
  page["atoms"] = std::move(entries);
  Record::array_t histograms(histogram_ids_.size());
  for (const auto& [masses, id] : histogram_ids_) histograms[id] = masses;
  page["histograms"] = std::move(histograms);
}

Record AtomIndex::entry_of(AtomId atom) {
  Record entry{{"name", name_of(atom)}, {"atomese", clipped(to_atomese(space_, atom))}};
  const AnswerRow row = run_.row_of(atom);
  if (!row.value.known()) return entry;

  Answer answer;
  table_.read_numbers(row, answer);
  entry["value"] = pair_of(space_, row.value);
  entry["count"] = answer.count;
  entry["interval"] = {answer.interval.low, answer.interval.high};
  const Histogram& given = table_.folds ? answer.histogram : table_.details[row.detail].shape;
  entry["primary"] = given.empty() ? histogram_id(row.value) : histogram_id(given);
  if (table_.was_sampled(row)) entry["instantaneous"] = histogram_id(answer.instantaneous);
  if (answer.asserted) add_evidence(entry, atom);
  if (row.node != NodeId::none) add_derivations(entry, row.node);
  return entry;
}

void AtomIndex::add_evidence(Record& entry, AtomId atom) {
  const TruthValue evidence = space_.evidence(atom);
  const Histogram given = space_.evidence_histogram(atom);
  entry["asserted"] = pair_of(space_, evidence);
  entry["evidence"] = given.empty() ? histogram_id(evidence) : histogram_id(given);
  entry["statements"] = first_of(space_.statements(atom), most_members, [&](const Statement& statement) {
    const Position position = space_.position(statement);
    const Source& source = space_.source_info(statement.source);
    Record cited{
        {"value", pair_of(space_, statement.value)},
        {"place", clipped(show_place({.file = shown_source(position.file), .line = position.line}))}};
    if (source.name != source.carrier) cited["source"] = clipped(shown_name_of(source));
    return cited;
  });
}

void AtomIndex::add_derivations(Record& entry, NodeId node) {
  const DerivationGraph& graph = *table_.graph;
  std::vector<Reason> used;
  std::vector<Reason> unused;
  for (Reason& reason : reasons_for(graph, node)) {
    if (reason.value.known())
      (why_set_aside(reason.fate).empty() ? used : unused).push_back(std::move(reason));
  }
  const bool has_room = atoms_.size() < indexed_atoms;
  const auto step_of = [&](const Reason& reason) {
    return Record{{"rule", graph.rules()[reason.rule].name}, {"value", pair_of(space_, reason.value)}};
  };
  if (!used.empty()) {
    entry["steps"] = first_of(used, has_room ? indexed_steps : 0, [&](const Reason& reason) {
      Record step = step_of(reason);
      step["share"] = reason.fate == Fate::Pooled ? Record() : Record(reason.share);
      step["premises"] =
          first_of(reason.premises, most_members, [&](NodeId premise) { return id_of(graph[premise].atom); });
      return step;
    });
  }
  if (!unused.empty()) {
    entry["set_aside"] = first_of(unused, has_room ? indexed_unused_steps : 0, [&](const Reason& reason) {
      Record step = step_of(reason);
      step["why"] = why_set_aside(reason.fate);
      step["premises"] = first_of(reason.premises, indexed_unused_premises,
                                  [&](NodeId premise) { return name_of(graph[premise].atom); });
      return step;
    });
  }
}

std::size_t AtomIndex::histogram_id(std::span<const float> masses) {
  Histogram bins(std::min<std::size_t>(run_.sample_settings().bins, indexed_bins));
  rebin(masses, bins);
  std::vector<int> rounded;
  for (const float mass : bins) rounded.push_back(static_cast<int>(std::lround(mass * whole_mass)));
  return histogram_ids_.try_emplace(std::move(rounded), histogram_ids_.size()).first->second;
}

std::size_t AtomIndex::histogram_id(TruthValue value) {
  Histogram bins(std::min<std::size_t>(run_.sample_settings().bins, indexed_bins));
  fill_histogram(value, bins);
  return histogram_id(bins);
}

}  // namespace credence
