// Writes what the concept, cause, sequence and grammar learners found.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "credence/report/text.hpp"
#include "output/writers.hpp"

namespace credence {
namespace {

std::string update_name(Update::Kind kind) {
  constexpr std::array names{"started", "kept", "reweighed", "widened", "narrowed"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<Record> learned_records(const Learned& learned) {
  std::vector<Record> records;
  for (const auto& [item, kind, description] : learned.updates) {
    records.push_back(
        {{"kind", "update"}, {"item", item}, {"update", update_name(kind)}, {"description", description}});
  }
  for (const Model& model : learned.models) records.push_back(record_of(model));
  for (const auto& [item, probability, bits, accepted] : learned.predictions) {
    records.push_back({{"kind", "prediction"}, {"item", item}, {"probability", probability}});
    if (bits) records.back()["bits"] = *bits;
    if (accepted) records.back()["accepted"] = *accepted;
  }
  if (learned.total_bits) records.push_back({{"kind", "total"}, {"bits", *learned.total_bits}});
  add_decision_records(records, learned.decisions, learned.outcomes);
  return records;
}

/// Counts are written out, so the atoms mean the same under any k.
std::string learned_atomese(const Learned& learned) {
  std::string text;
  if (learned.atoms.empty() && !learned.models.empty()) {
    text = fmt::format("; No atoms follow from the best model: {:?}\n", learned.models.front().description);
  }
  for (const auto& [atom, value] : learned.atoms) {
    text += value.count == certain ? fmt::format("(cog-set-tv! {} (stv {} 1))\n", atom, value.strength)
                                   : fmt::format("(cog-set-tv! {} (ctv {} {} {}))\n", atom, value.strength,
                                                 confidence_of(value.count, 1), value.count);
  }
  return text;
}

/// Blanks at either end would be invisible without quotes.
std::string shown_item(const std::string& item) {
  const bool plain =
      !item.empty() && !item.starts_with(' ') && !item.ends_with(' ') && printable(item) == item;
  return plain ? item : fmt::format("{:?}", item);
}

/// How many of these, which come best first, a person would want to see.
template <class Each>
std::size_t worth_showing(const std::vector<Each>& all, double Each::*share) {
  constexpr std::size_t least = 3;
  constexpr std::size_t most = 10;
  constexpr double negligible = 0.001;
  const auto notable = static_cast<std::size_t>(
      std::ranges::count_if(all, [&](const Each& each) { return each.*share >= negligible; }));
  return std::min(std::clamp(notable, least, most), all.size());
}

std::string note_rest(std::size_t hidden, std::string_view noun) {
  return hidden == 0 ? "" : fmt::format("… and {}; --format tsv lists all\n", counted(hidden, noun));
}

void write_models(const std::vector<Model>& models, const Output& output) {
  const std::size_t shown = worth_showing(models, &Model::posterior);
  TextRows rows{{"posterior", "model bits", "data bits", "model"}};
  for (const Model& model : std::span(models).first(shown)) {
    rows.push_back({show_probability(model.posterior), fmt::format("{:>10.1f}", model.model_bits),
                    fmt::format("{:>9.1f}", model.data_bits)});
    // A grammar gets a line for each nonterminal.
    const bool is_grammar = model.description.starts_with("S ->");
    for (std::string_view rest = model.description;; rows.emplace_back(3)) {
      const std::size_t end = is_grammar ? rest.find("; ") : std::string_view::npos;
      rows.back().push_back(printable(rest.substr(0, end)));
      if (end == std::string_view::npos) break;
      rest.remove_prefix(end + 2);
    }
  }
  write_columns(rows, {.sink = output.sink});
  output.sink(note_rest(models.size() - shown, "less probable model"));
}

void write_predictions(const Learned& learned, const Output& output) {
  const std::vector<Prediction>& all = learned.predictions;
  if (all.empty()) return;
  const std::size_t shown = learned.outcomes == Learned::Outcomes::Rivals
                                ? worth_showing(all, &Prediction::probability)
                                : all.size();
  TextRows rows{{"probability", "item"}};
  if (all[0].bits) rows = {{"accepted", "bits", "string"}};
  for (const auto& [item, probability, bits, accepted] : std::span(all).first(shown)) {
    rows.push_back({show_probability(accepted.value_or(probability))});
    if (bits) rows.back().push_back(fmt::format("{:.1f}", *bits));
    rows.back().push_back(shown_item(item));
  }
  output.sink("\n");
  write_columns(rows, output);
  output.sink(note_rest(all.size() - shown, "less probable item"));
}

void write_updates(const std::vector<Update>& updates, const Output& output) {
  if (updates.empty()) return;
  TextRows rows{{"example", "update", "best model"}};
  for (const auto& [item, kind, description] : updates)
    rows.push_back({shown_item(item), update_name(kind), printable(description)});
  write_columns(rows, output);
  output.sink("\n");
}

}  // namespace

void add_decision_records(std::vector<Record>& records, std::span<const Decision> decisions,
                          Learned::Outcomes outcomes) {
  for (const auto& [item, actions] : decisions) {
    Record& record = records.emplace_back(Record{{"kind", "decision"}});
    if (outcomes == Learned::Outcomes::YesOrNo || !item.empty()) record["item"] = item;
    record.update({{"action", actions[0].name}, {"expected_loss", actions[0].expected_loss}});
    for (const auto& [name, loss] : actions) record["expected_losses"][name] = loss;
  }
}

void write_decisions(std::span<const Decision> decisions, Learned::Outcomes outcomes, const Output& output) {
  if (decisions.empty()) return;
  const bool by_item = outcomes == Learned::Outcomes::YesOrNo;
  TextRows rows{{"expected loss", "action", by_item ? "for" : ""}};
  for (const auto& [item, actions] : decisions) {
    std::string note = by_item        ? shown_item(item)
                       : item.empty() ? "← best"
                                      : "← best for " + shown_item(item);
    for (const Decision::Action& action : std::span(actions).first(by_item ? 1 : actions.size()))
      rows.push_back(
          {fmt::format("{:.4g}", action.expected_loss), printable(action.name), std::exchange(note, "")});
  }
  output.sink("\n");
  write_columns(rows, output);
}

void write(const Learned& learned, const Output& output) {
  require_format(output, answer_formats);
  if (output.format == OutputFormat::Scm) return output.sink(learned_atomese(learned));
  if (output.format != OutputFormat::Table) return write_records(learned_records(learned), output);
  write_updates(learned.updates, output);
  write_models(learned.models, output);
  if (learned.total_bits)
    output.sink(fmt::format("The mixture takes {:.1f} bits in all.\n", *learned.total_bits));
  write_predictions(learned, output);
  write_decisions(learned.decisions, learned.outcomes, output);
}

}  // namespace credence
