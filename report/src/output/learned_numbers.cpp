// Writes what `learn strengths` and `learn sources` found.
#include <fmt/format.h>

#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {

void write(const LearnedStrengths& learned, const Output& output) {
  require_format(output, answer_formats);
  if (output.format == OutputFormat::Scm) return output.sink(learned.atomese);
  if (output.format != OutputFormat::Table) {
    std::vector<Record> records;
    for (const FittedStrength& one : learned.strengths) {
      records.push_back({{"description", one.description},
                         {"strength", one.strength},
                         {"confidence", one.confidence},
                         {"count", one.count},
                         {"low", one.interval.low},
                         {"high", one.interval.high},
                         {"method", name_of(one.method)},
                         {"status", name_of(one.status)},
                         {"file", one.position.file},
                         {"line", one.position.line}});
    }
    return write_records(records, output);
  }
  if (learned.strengths.empty()) return;
  TextRows cells{{"strength", "90% interval", "count", "fit", "clause"}};
  for (const FittedStrength& one : learned.strengths) {
    cells.push_back({fmt::format("{:>8}", show_probability(one.strength)), show_interval(one.interval),
                     fmt::format("{:>5.0f}", one.count),
                     std::string(one.status == FitStatus::Fitted ? name_of(one.method) : name_of(one.status)),
                     printable(one.description)});
  }
  // A clause that is cut short says something else, so a narrow terminal wraps it.
  write_columns(cells, {.sink = output.sink, .rows = output.rows});
  output.sink(fmt::format("Fitted {} to {}{}.\n", counted(learned.strengths.size(), "strength"),
                          counted(learned.observations, "observation"),
                          learned.examples > 1 ? " in " + counted(learned.examples, "example") : ""));
}

void write(const LearnedSources& learned, const Output& output) {
  require_format(output, answer_formats);
  if (output.format == OutputFormat::Scm) return output.sink(learned.atomese);
  if (output.format != OutputFormat::Table) {
    std::vector<Record> records;
    for (const RatedSource& one : learned.sources) {
      records.push_back({{"source", one.name},
                         {"reliability", one.reliability},
                         {"confidence", one.confidence},
                         {"count", one.count},
                         {"low", one.interval.low},
                         {"high", one.interval.high},
                         {"votes", one.votes},
                         {"status", name_of(one.status)}});
    }
    return write_records(records, output);
  }
  if (learned.sources.empty()) return;
  TextRows cells{{"reliability", "90% interval", "votes", "source"}};
  for (const RatedSource& one : learned.sources) {
    cells.push_back({fmt::format("{:>11}", show_probability(one.reliability)), show_interval(one.interval),
                     fmt::format("{:>5}", one.votes),
                     printable(one.name) +
                         (one.status == FitStatus::Fitted ? "" : fmt::format(" ({})", name_of(one.status)))});
  }
  write_columns(cells, output);
  output.sink(fmt::format("Rated {} on {} of {}, with {}.\n", counted(learned.sources.size(), "source"),
                          counted(learned.items, "item"),
                          learned.relations.size() == 1 ? printable(learned.relations[0])
                                                        : counted(learned.relations.size(), "relation"),
                          learned.gold == 0 ? "no gold labels" : counted(learned.gold, "gold label")));
}

}  // namespace credence
