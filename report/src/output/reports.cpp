// Writes the summary of a run, a census, the lists of sources and rules, and what `check` found.
#include <fmt/format.h>

#include <array>

#include "credence/io/reader.hpp"
#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {
namespace {

using Cells = std::vector<std::vector<std::string>>;

void write_counts(std::string_view heading, std::string_view of,
                  const std::map<std::string, std::size_t>& counts, const Output& output) {
  if (counts.empty()) return;
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second; });
  Cells cells{{fmt::format("{:>10}", heading), std::string(of)}};
  for (const auto& [name, count] : sorted) cells.push_back({fmt::format("{:>10}", count), printable(name)});
  output.sink("\n");
  write_columns(cells, {.sink = output.sink, .width = output.width});
}

std::vector<std::string> patterns_of(const Rule& rule) {
  std::vector<std::string> patterns;
  for (const Premise& premise : rule.premises) patterns.push_back(premise.pattern);
  return patterns;
}

void write_conflicts(const CheckReport& report, const Output& output) {
  const std::size_t total = report.conflicts.size();
  const std::size_t shown = output.rows == 0 ? total : std::min(total, output.rows);
  std::string text = total > 0                   ? counted(total, "conflict") + "\n"
                     : report.summary.finished() ? "No conflicts.\n"
                                                 : "No conflicts so far.\n";
  for (const CheckReport::Conflict& conflict : std::span(report.conflicts).first(shown)) {
    text += conflict.statements.size() == 1
                ? "\nThese statements are sure, and they disagree:\n"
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
  Cells cells{{"asserted", "expected", "chance", "atom"}};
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

std::string end_of_entry(std::uint32_t line, std::string_view status, std::string_view message) {
  Record record{{"kind", "end"}, {"line", line}, {"status", status}};
  if (!message.empty()) record["message"] = message;
  return dump(record) + '\n';
}

std::string to_json(const Summary& summary) {
  constexpr std::array stop_names{"complete", "depth-limit", "atom-budget", "term-depth",
                                  "timeout",  "interrupted", "memory",      "exact-budget"};
  Record warnings = Record::array();
  for (const auto& [message, position] : summary.warnings) {
    Record& warning = warnings.emplace_back(Record{{"message", message}});
    if (position.line != 0) warning.update({{"file", position.file}, {"line", position.line}});
  }
  const Record record{{"atoms", summary.atoms},
                      {"derivations", summary.derivations},
                      {"set_aside", summary.set_aside},
                      {"chains", summary.chains},
                      {"sweeps", summary.sweeps},
                      {"worlds", summary.worlds},
                      {"sampled", summary.sampled},
                      {"unsettled", summary.unsettled},
                      {"worst_r_hat", summary.worst_r_hat},
                      {"worst_error", summary.worst_error},
                      {"stop", stop_names.at(static_cast<std::size_t>(summary.stop))},
                      {"warnings", std::move(warnings)}};
  return dump(record) + '\n';
}

std::string describe(StopReason stop) {
  switch (stop) {
    case StopReason::Complete:
      return "";
    case StopReason::DepthLimit:
      return "more follows beyond the limit of depth; raise --depth to see it";
    case StopReason::AtomBudget:
      return "the budget of atoms ran out, which by default is what fits in memory; narrow the run with "
             "--depth or --rules, or raise --max-atoms";
    case StopReason::TermDepth:
      return "a rule builds ever deeper terms; bound it with --depth, or ask a narrower question";
    case StopReason::Timeout:
      return "time ran out; raise --timeout";
    case StopReason::Interrupted:
      return "interrupted";
    case StopReason::ExactBudget:
      return "some answers are too costly to compute exactly, and have only their best proof; use --method "
             "auto";
    case StopReason::Memory:
      return "there is not enough memory to sample, so these are the chained values; --focus samples a part";
  }
  return "";
}

void write(const Census& census, const Output& output) {
  require_format(output, report_formats);
  const std::size_t atoms = census.nodes + census.links;
  if (output.format != OutputFormat::Table) {
    const Record record{{"atoms", atoms},
                        {"nodes", census.nodes},
                        {"links", census.links},
                        {"asserted", census.asserted},
                        {"types", census.atoms_by_type},
                        {"sources", census.statements_by_source}};
    return write_records({&record, 1}, output);
  }
  output.sink(fmt::format("{}: {} and {}; {} asserted\n", counted(atoms, "atom"),
                          counted(census.nodes, "node"), counted(census.links, "link"), census.asserted));
  write_counts("atoms", "type", census.atoms_by_type, output);
  write_counts("statements", "source", census.statements_by_source, output);
}

void write(std::span<const SourceInfo> sources, const Output& output) {
  require_format(output, report_formats);
  std::vector<Record> records;
  Cells cells{{"statements", "source"}};
  for (const auto& [name, loaded, statements] : sources) {
    const std::string carrier = loaded == name ? name : shown_source(loaded);
    records.push_back({{"source", name}, {"carrier", carrier}, {"statements", statements}});
    cells.push_back(
        {fmt::format("{:>10}", statements), printable(name == carrier ? name : name + " in " + carrier)});
  }
  if (output.format == OutputFormat::Table) return write_columns(cells, {.sink = output.sink});
  write_records(records, output);
}

void write(std::span<const Rule> rules, const Output& output) {
  require_format(output, report_formats);
  std::vector<Record> records;
  std::string text;
  for (const Rule& rule : rules) {
    records.push_back({{"name", rule.name},
                       {"set", rule.set},
                       {"premises", patterns_of(rule)},
                       {"conclusion", rule.conclusion},
                       {"formula", rule.formula_text},
                       {"assumption", rule.assumption}});
    text += fmt::format("{}{} (set {})\n  from     {}\n  follows  {}\n  formula  {}\n",
                        text.empty() ? "" : "\n", rule.name, rule.set, fmt::join(patterns_of(rule), ", "),
                        rule.conclusion, rule.formula_text);
    if (!rule.assumption.empty()) text += fmt::format("  assumes  {}\n", rule.assumption);
  }
  if (output.format == OutputFormat::Table) return output.sink(text);
  write_records(records, output);
}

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
