// Turns the entries of the graph of reasons, which `explain` prints too, into the page's JSON.
#include "page/atom_index.hpp"

#include <algorithm>
#include <cmath>

#include "credence/io/reader.hpp"
#include "output/explanation_words.hpp"

namespace credence {
namespace {

/// A histogram's masses are whole numbers that sum to about this.
constexpr float whole_mass = 1000;

Record page_step(const Explanation::Step& step) {
  Record shown{{"rule", step.rule}, {"value", pair_of(step.value)}};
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
  for (const auto& [premise, log_odds, without] : step.parts)
    shown["log_odds"][std::to_string(premise)] = log_odds;
  shown["premises"] = first_of(step.premises, step.premises.size(), step.premises.size() + step.more_premises,
                               std::identity());
  return shown;
}

void add_statements(Record& entry, const Fact& fact) {
  entry["asserted"] = pair_of(fact.asserted.value_or(Belief{}));
  const auto cite = [](const Citation& citation) {
    Record cited{{"value", pair_of(citation.value)}, {"place", page_place(citation)}};
    if (citation.source != shown_source(citation.file)) cited["source"] = clipped(citation.source);
    return cited;
  };
  entry["statements"] =
      first_of(fact.citations, paged::members, fact.citations.size() + fact.more_citations, cite);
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

AtomIndex::AtomIndex(FinishedRun& run, const AnswerTable& table)
    : run_(run),
      table_(table),
      space_(*table.space),
      reasons_(run, space_, paged::lists),
      bins_(std::min<std::size_t>(run.sample_settings().bins, paged::bins)) {}

void AtomIndex::add_to(Record& page) {
  Record entries = Record::array();
  reasons_.explore(paged::atoms);
  entries_ = reasons_.finish();
  for (const Explanation::Entry& reasons : entries_)
    entries.push_back(entry_of(reasons_.atoms()[entries.size()], reasons));
  page["atoms"] = std::move(entries);
  Record::array_t histograms(histogram_ids_.size());
  for (const auto& [masses, id] : histogram_ids_) histograms[id] = masses;
  page["histograms"] = std::move(histograms);
}

std::optional<double> AtomIndex::prior_of(AtomId atom) {
  const std::optional<Belief>& value = entries_[id_of(atom)].value;
  return value ? std::optional(value->strength) : std::nullopt;
}

Record AtomIndex::entry_of(AtomId atom, const Explanation::Entry& reasons) {
  Record entry{{"name", clipped(reasons.fact.atom.labelled)},
               {"atomese", clipped(reasons.fact.atom.atomese)}};
  AnswerRow row = run_.row_of(atom);
  // The run gave no value to a step on the way to an answer.
  const bool is_concluded = reasons.is_cut() || !row.value.known() ||
                            (!reasons.steps.empty() && reasons.steps[0].set_aside.empty());
  const bool is_on_the_way =
      row.world == AnswerRow::none && row.method == Method::Asserted && reasons.value && is_concluded;
  const bool is_conditioned = !run_.worlds().observations.empty();
  if (is_on_the_way) {
    row.value = {reasons.value->strength, count_of(reasons.value->confidence, space_.k())};
    if (reasons.is_approximate) entry["method"] = credence::name_of(Method::Sampled);
  }
  if (is_conditioned && reasons.value && instances().literal_of(atom)) {
    if (row.world != AnswerRow::none) {
      entry["prior"] = reasons.value->strength;
    } else if (*reasons.value != Belief{}) {
      entry["is_prior"] = true;
    }
  }
  if (!row.value.known()) return entry;

  Answer answer;
  table_.read_numbers(row, answer);
  entry["value"] = pair_of({answer.strength, answer.confidence});
  if (!is_on_the_way) entry["method"] = credence::name_of(row.method);
  if (row.method == Method::Sampled) entry["error"] = row.error;
  if (answer.asserted) add_statements(entry, reasons.fact);
  add_page_steps(entry, reasons);
  // A value without doubt has no spread to show.
  if (answer.count == certain) return entry;

  entry["count"] = answer.count;
  entry["interval"] = {answer.interval.low, answer.interval.high};
  const Histogram& given = table_.folds ? answer.histogram : table_.details[row.detail].shape;
  entry["primary"] = given.empty() ? histogram_id(row.value) : histogram_id(given);
  if (table_.was_sampled(row)) entry["instantaneous"] = histogram_id(answer.instantaneous);
  if (answer.asserted) {
    const Histogram stated = space_.evidence_histogram(atom);
    entry["evidence"] = stated.empty() ? histogram_id(space_.evidence(atom)) : histogram_id(stated);
  }
  return entry;
}

std::size_t AtomIndex::histogram_id(std::span<const float> masses) {
  Histogram bins(bins_);
  rebin(masses, bins);
  std::vector<int> rounded;
  for (const float mass : bins) rounded.push_back(static_cast<int>(std::lround(mass * whole_mass)));
  return histogram_ids_.try_emplace(std::move(rounded), histogram_ids_.size()).first->second;
}

std::size_t AtomIndex::histogram_id(TruthValue value) {
  Histogram bins(bins_);
  fill_histogram(value, bins);
  return histogram_id(bins);
}

}  // namespace credence
