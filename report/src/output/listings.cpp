// Writes what a base holds: its census, its sources and its rules.
#include <fmt/ranges.h>

#include <algorithm>

#include "credence/io/reader.hpp"
#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {
namespace {

void write_counts(std::string_view heading, std::string_view of,
                  const std::map<std::string, std::size_t>& counts, const Output& output) {
  if (counts.empty()) return;
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second; });
  TextRows cells{{fmt::format("{:>10}", heading), std::string(of)}};
  for (const auto& [name, count] : sorted) cells.push_back({fmt::format("{:>10}", count), printable(name)});
  output.sink("\n");
  write_columns(cells, {.sink = output.sink, .width = output.width});
}

std::vector<std::string> patterns_of(const Rule& rule) {
  std::vector<std::string> patterns;
  for (const Premise& premise : rule.premises) patterns.push_back(premise.pattern);
  return patterns;
}

}  // namespace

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
  TextRows cells{{"statements", "source"}};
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

}  // namespace credence
