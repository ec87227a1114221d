// Copies atoms out of the space and the graph, within bounds on every list and text.
#include "page/atom_index.hpp"

#include <algorithm>
#include <cmath>

#include "credence/io/brief.hpp"
#include "credence/io/labels.hpp"
#include "credence/io/reader.hpp"
#include "credence/report/text.hpp"
#include "output/explanation_words.hpp"

namespace credence {
namespace {

/// Once the index holds so many, it takes in no more premises.
constexpr std::size_t indexed_atoms = 20000;
constexpr Width indexed_width{
    .estimates = 6, .proofs = 4, .set_aside = 3, .premises = AtomIndex::most_members, .unused_premises = 4};
constexpr std::size_t indexed_bins = 64;
constexpr std::size_t clipped_end_bytes = 300;
/// A histogram's masses are whole numbers that sum to about this.
constexpr float whole_mass = 1000;

Record page_step(const Explanation::Step& step) {
  Record shown{{"rule", step.rule}, {"value", {step.value.strength, step.value.confidence}}};
  if (!step.set_aside.empty()) {
    shown["why"] = step.set_aside;
    shown["premises"] = first_of(step.unused_premises, step.unused_premises.size(),
                                 step.unused_premises.size() + step.more_premises,
                                 [](const Wording& premise) { return clipped(premise.labelled); });
    return shown;
  }
  if (step.effect == Explanation::Step::Effect::Estimates) {
    shown["share"] = step.pooled ? Record() : Record(step.share);
  } else {
    shown["effect"] = name_of(step.effect);
  }
  if (step.is_approximate) shown["approximate"] = true;
  if (!step.negated.empty()) shown["negated"] = step.negated;
  shown["premises"] = first_of(step.premises, step.premises.size(), step.premises.size() + step.more_premises,
                               std::identity());
  return shown;
}

void add_page_steps(Record& entry, const Explanation::Entry& reasons) {
  for (const bool counts : {true, false}) {
    Record shown = Record::array();
    for (const Explanation::Step& step : reasons.steps) {
      if (step.set_aside.empty() == counts) shown.push_back(page_step(step));
    }
    const std::size_t total = shown.size() + (counts ? reasons.more_steps : reasons.more_set_aside);
    if (total > 0) entry[counts ? "steps" : "set_aside"] = {{"total", total}, {"shown", std::move(shown)}};
  }
}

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

AtomIndex::AtomIndex(FinishedRun& run, const AnswerTable& table)
    : run_(run), table_(table), space_(*table.space), reasons_(run, space_, indexed_width) {}

Record AtomIndex::ids_of(const std::vector<AtomId>& atoms) {
  return first_of(atoms, most_members, [&](AtomId atom) { return id_of(atom); });
}

std::string AtomIndex::name_of(AtomId atom) const { return clipped(to_labelled(Labels(space_), atom)); }

void AtomIndex::add_to(Record& page) && {
  Record entries = Record::array();
  reasons_.explore(indexed_atoms);
  for (const Explanation::Entry& reasons : reasons_.finish())
    entries.push_back(entry_of(reasons_.atoms()[entries.size()], reasons));
  page["atoms"] = std::move(entries);
  Record::array_t histograms(histogram_ids_.size());
  for (const auto& [masses, id] : histogram_ids_) histograms[id] = masses;
  page["histograms"] = std::move(histograms);
}

Record AtomIndex::entry_of(AtomId atom, const Explanation::Entry& reasons) {
  Record entry{{"name", clipped(reasons.fact.atom.labelled)},
               {"atomese", clipped(reasons.fact.atom.atomese)}};
  AnswerRow row = run_.row_of(atom);
  // The run gave no value to a step on the way to an answer.
  const bool is_on_the_way =
      row.world == AnswerRow::none && row.method == Method::Asserted && reasons.value &&
      (reasons.is_cut() || (!reasons.steps.empty() && reasons.steps[0].set_aside.empty()));
  if (is_on_the_way) {
    row.value = {reasons.value->strength, count_of(reasons.value->confidence, space_.k())};
    if (reasons.is_approximate) entry["method"] = credence::name_of(Method::Sampled);
    if (!run_.worlds().observations.empty()) entry["is_prior"] = true;
  }
  if (!row.value.known()) return entry;

  Answer answer;
  table_.read_numbers(row, answer);
  entry["value"] = pair_of(space_, row.value);
  if (!is_on_the_way) entry["method"] = credence::name_of(row.method);
  if (row.method == Method::Sampled) entry["error"] = row.error;
  entry["count"] = answer.count;
  entry["interval"] = {answer.interval.low, answer.interval.high};
  const Histogram& given = table_.folds ? answer.histogram : table_.details[row.detail].shape;
  entry["primary"] = given.empty() ? histogram_id(row.value) : histogram_id(given);
  if (table_.was_sampled(row)) entry["instantaneous"] = histogram_id(answer.instantaneous);
  if (answer.asserted) add_evidence(entry, atom);
  add_page_steps(entry, reasons);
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
