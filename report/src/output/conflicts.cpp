// Writes what `check` found: conflicts, and evidence that the rest of the base does not expect.
#include <fmt/format.h>

#include <algorithm>

#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {
namespace {

void write_conflicts(const CheckReport& report, const Output& output) {
  const std::size_t total = report.conflicts.size();
  const std::size_t shown = output.rows == 0 ? total : std::min(total, output.rows);
  std::string text = total > 0                   ? counted(total, "conflict") + "\n"
                     : report.summary.finished() ? "No conflicts.\n"
                                                 : "No conflicts so far.\n";
  for (const CheckReport::Conflict& conflict : std::span(report.conflicts).first(shown)) {
    text += conflict.statements.size() == 1 ? "\nThese statements are sure, and they disagree:\n"
            : conflict.feasible.high == 0
                ? "\nThese cannot hold together:\n"
                : fmt::format("\nThese cannot hold together; the rest leave {} for the first:\n",
                              show_interval(conflict.feasible));
    for (const Fact& fact : conflict.statements) {
      text += fmt::format("  {}\n", fact.atom.labelled);
      for (const Citation& citation : fact.citations) {
        text += fmt::format("    {} at {}\n", show_belief(citation.value), show_place(citation));
      }
    }
  }
  output.sink(text + note_hidden(shown, total));
}

void write_surprises(const CheckReport& report, const Output& output) {
  // What would be shown with a chance of 1.000 is only counted.
  const auto is_expected = [](const CheckReport::Surprise& surprise) {
    return surprise.probability >= 0.9995;
  };
  TextRows cells{{"asserted", "expected", "chance", "atom"}};
  for (const CheckReport::Surprise& surprise : report.surprises) {
    if (is_expected(surprise)) continue;
    const Fact& fact = surprise.fact;
    cells.push_back({fact.asserted ? show_probability(fact.asserted->strength) : "",
                     show_probability(surprise.estimate.strength), show_probability(surprise.probability),
                     fmt::format("{}  {}{}", fact.atom.labelled,
                                 fact.citations.empty() ? "" : show_place(fact.citations[0]),
                                 surprise.exception ? "  (stands as an exception)" : "")});
  }
  if (cells.size() > 1) {
    output.sink("\nEvidence beside what the rest of the base expects, least likely first:\n");
    write_columns(cells, output);
  }
  if (const auto expected = std::ranges::count_if(report.surprises, is_expected); expected > 0)
    output.sink(fmt::format("\n{} {} just what the rest of the base expects.\n", expected,
                            expected == 1 ? "atom is" : "atoms are"));
}

}  // namespace

void write(const CheckReport& report, const Output& output) {
  require_format(output, report_formats);
  if (output.format == OutputFormat::Table) {
    write_conflicts(report, output);
    return write_surprises(report, output);
  }
  std::vector<Record> records;
  for (const auto& [statements, feasible] : report.conflicts) {
    Record& record = records.emplace_back(Record{{"kind", "conflict"},
                                                 {"atom", statements.front().atom.atomese},
                                                 {"feasible", {feasible.low, feasible.high}}});
    for (const Fact& fact : statements) record["statements"].push_back(record_of(fact));
  }
  for (const CheckReport::Surprise& surprise : report.surprises) {
    Record& record = records.emplace_back(Record{{"kind", "surprise"}});
    record.update(record_of(surprise.fact));
    record.update({{"estimate", record_of(surprise.estimate)},
                   {"probability", surprise.probability},
                   {"exception", surprise.exception}});
  }
  write_records(records, output);
}

}  // namespace credence
