// Answers for programs: JSON Lines, TSV, CSV and Atomese. Each runs once for each of millions of rows, so the
// text is appended in place, with no document in between.
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <map>
#include <shared_mutex>
#include <sstream>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/spreadsheet.hpp"
#include "credence/io/statement_writer.hpp"
#include "credence/report/text.hpp"
#include "output/row_speller.hpp"
#include "output/writers.hpp"

namespace credence {
namespace {

/// The shortest text that reads back as the same value.
template <class Number>
void append_exact(std::string& out, Number value) {
  std::array<char, 32> text;
  out.append(text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), value) - text.data());
}

template <class Numbers>
void append_list(std::string& out, const Numbers& numbers, char separator) {
  for (const auto& number : numbers) {
    if (&number != numbers.data()) out += separator;
    append_exact(out, number);
  }
}

/// After a single fold the two are equal, and their text is most of a record.
void append_histograms(std::string& out, const Answer& answer, char separator, std::string_view between) {
  const std::size_t start = out.size();
  append_list(out, answer.histogram, separator);
  const std::size_t length = out.size() - start;
  out += between;
  if (answer.instantaneous == answer.histogram) {
    out.append(out, start, length);
  } else {
    append_list(out, answer.instantaneous, separator);
  }
}

/// The inside of a JSON string. The readers let only valid UTF-8 into a space.
void append_escaped(std::string& out, std::string_view text) {
  constexpr std::size_t longest_escape = 6;
  std::array<char, 512> piece;
  char* end = piece.data();
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') *end++ = '\\';
    if (static_cast<unsigned char>(byte) < ' ') [[unlikely]] {
      end = fmt::format_to(end, "\\u{:04x}", static_cast<int>(byte));
    } else {
      *end++ = byte;
    }
    if (end + longest_escape >= piece.data() + piece.size()) [[unlikely]] {
      out.append(piece.data(), end - piece.data());
      end = piece.data();
    }
  }
  out.append(piece.data(), end - piece.data());
}

void escape_from(std::string& out, std::size_t start) {
  thread_local std::string text;  // only to keep its capacity
  text.assign(out, start);
  out.resize(start);
  append_escaped(out, text);
}

/// From the end of the bindings to that of the record.
void append_json_numbers(std::string& out, const Answer& answer) {
  append_exact(out.append(R"(},"strength":)"), answer.strength);
  append_exact(out.append(R"(,"confidence":)"), answer.confidence);
  out += R"(,"count":)";
  if (answer.count == certain) {
    out += "null";
  } else {
    append_exact(out, answer.count);
  }
  out.append(R"(,"method":")").append(name_of(answer.method));
  append_exact(out.append(R"(","error":)"), static_cast<float>(answer.error));
  append_list(out.append(R"(,"interval":[)"), std::array{answer.interval.low, answer.interval.high}, ',');
  if (!answer.histogram.empty()) {
    append_histograms(out.append(R"(],"histogram":[)"), answer, ',', R"(],"instantaneous":[)");
  }
  if (answer.asserted) {
    append_exact(out.append(R"(],"asserted":{"strength":)"), answer.asserted->strength);
    append_exact(out.append(R"(,"confidence":)"), answer.asserted->confidence);
    out += "}}";
  } else {
    out += R"(],"asserted":null})";
  }
}

constexpr std::string_view before_json_text = R"(","text":")";
constexpr std::string_view after_json_text = R"(","bindings":{)";

std::string before_json_atom(std::size_t query) { return fmt::format(R"({{"query":{},"atom":")", query); }

void open_json_binding(std::string& out, std::string_view variable) {
  append_escaped(out.append(out.back() == '{' ? "\"" : ",\""), variable);
  out += R"(":")";
}

void write_jsonl(const AnswerTable& table, const Output& output) {
  const AtomSpace& space = *table.space;
  const RowSpeller atomese(table, Notation::Atomese, escape_from);
  const RowSpeller brief(table, Notation::Brief, escape_from);
  const auto print = [&](std::string& out, const RowSlice& slice) {
    const AnswerGroup& group = table.groups[slice.query];
    const std::string opening = before_json_atom(slice.query);
    if (group.is_unanswered()) {
      atomese.append(out.append(opening), group.question);
      brief.append(out.append(before_json_text), group.question);
      out.append(after_json_text).append(R"(},"strength":null,"confidence":null,"count":null)");
      append_escaped(out.append(R"(,"method":null,"error":null,"interval":null,"asserted":null,"reason":")"),
                     group.reason);
      out += "\"}\n";
    }
    NumbersText numbers(table, append_json_numbers);
    for (const AnswerRow& row : slice.rows) {
      atomese.append(out.append(opening), slice, row);
      brief.append(out.append(before_json_text), slice, row);
      out += after_json_text;
      for (std::size_t place = 0; place < group.variables.size(); ++place) {
        open_json_binding(out, space.name(group.variables[place]));
        atomese.append_value(out, slice, row, place);
        out += '"';
      }
      out.append(numbers(row)).push_back('\n');
    }
  };
  stream_rows(table, 0, RowAtoms::Spared, print, output);
}

void append_separated_numbers(std::string& out, const Answer& answer, char separator) {
  append_list(out += separator, std::array{answer.strength, answer.confidence}, separator);
  out += separator;
  if (answer.count != certain) append_exact(out, answer.count);
  append_list(out += separator, std::array{answer.interval.low, answer.interval.high}, separator);
  out += separator;
  if (answer.asserted) {
    append_list(out, std::array{answer.asserted->strength, answer.asserted->confidence}, separator);
  } else {
    out += separator;
  }
  if (answer.histogram.empty()) return;
  append_histograms(out += separator, answer, ' ', {&separator, 1});
}

void write_separated(const AnswerTable& table, const Output& output, char separator) {
  // Atomese opens with a parenthesis and escapes tabs and line breaks, so between tabs it is a safe cell as
  // it stands.
  const auto close_atom = [&](std::string& out, std::size_t start) {
    if (separator != '\t')
      out.replace(start, std::string::npos, text_cell(std::string_view(out).substr(start)));
  };
  const AtomSpace& space = *table.space;
  std::string heading =
      "query\tatom\tstrength\tconfidence\tcount\tlow\thigh\tasserted_strength\tasserted_confidence";
  if (table.folds) heading += "\thistogram\tinstantaneous";
  std::ranges::replace(heading, '\t', separator);
  const std::string no_numbers(std::ranges::count(heading, separator) - 1, separator);
  std::map<AtomId, std::size_t> column_of;
  std::string name_headings;
  for (const AnswerGroup& group : table.groups) {
    for (const AtomId variable : group.variables) {
      if (!column_of.emplace(variable, column_of.size()).second) continue;
      heading += separator + text_cell(space.name(variable));
      name_headings += separator + text_cell(fmt::format("{}_name", space.name(variable)));
    }
  }
  output.sink(fmt::format("{1}{0}reason{0}text{0}method{0}error{2}\n", separator, heading, name_headings));

  const RowSpeller atomese(table, Notation::Atomese);
  const RowSpeller brief(table, Notation::Brief);
  const auto print = [&](std::string& out, const RowSlice& slice) {
    const AnswerGroup& group = table.groups[slice.query];
    const std::string opening = fmt::format("{}{}", slice.query, separator);
    if (group.is_unanswered()) {
      const std::size_t start = out.append(opening).size();
      atomese.append(out, group.question);
      close_atom(out, start);
      out.append(no_numbers).append(column_of.size() + 1, separator).append(text_cell(group.reason));
      (out += separator)
          .append(text_cell(to_brief(space, group.question)))
          .append(2 + column_of.size(), separator)
          .push_back('\n');
    }
    NumbersText numbers(table, [&](std::string& text, const Answer& answer) {
      append_separated_numbers(text, answer, separator);
    });
    std::vector<std::optional<std::size_t>> variable_in(column_of.size());
    for (std::size_t place = 0; const AtomId variable : group.variables)
      variable_in[column_of.at(variable)] = place++;
    std::string text;
    for (const AnswerRow& row : slice.rows) {
      const std::size_t start = out.append(opening).size();
      atomese.append(out, slice, row);
      close_atom(out, start);
      out += numbers(row);
      for (const std::optional<std::size_t> place : variable_in) {
        const std::size_t cell = (out += separator).size();
        if (!place) continue;
        atomese.append_value(out, slice, row, *place);
        close_atom(out, cell);
      }
      text.clear();
      brief.append(text, slice, row);
      append_text_cell(out.append(2, separator), text);
      (out += separator).append(name_of(row.method)).push_back(separator);
      append_exact(out, row.error);
      for (const std::optional<std::size_t> place : variable_in) {
        out += separator;
        if (place) out += text_cell(name_or_atomese(space, group.values_of(row)[*place]));
      }
      out += '\n';
    }
  };
  stream_rows(table, 0, RowAtoms::Spared, print, output);
}

void write_scm(const AnswerTable& table, const Output& output) {
  const GuardedSpace& space = *table.space;
  const std::shared_lock lock(space.evidence_mutex);
  const StatementWriter writer(space, Format::Atomese, output.path);
  std::string header;
  writer.append_header(header);
  output.sink(header);

  const auto print = [&](std::string& out, const RowSlice& slice) {
    const AnswerGroup& group = table.groups[slice.query];
    if (group.is_unanswered()) {
      out += fmt::format("; unknown: {}: {}\n", to_atomese(space, group.question), printable(group.reason));
    }
    for (const AnswerRow& row : slice.rows) {
      prefetch_after(space, row, slice.rows);
      if (space.has_statements(row.atom)) writer.append_evidence(out, row.atom);
      if (!space.has_evidence(row.atom) || row.value != space.evidence(row.atom)) {
        writer.append_conclusion(out, row.atom, row.value);
        out.pop_back();  // the comment that marks it goes on
        append_brief(out += ' ', space, row.atom);
        out.append(": ").append(name_of(row.method));
        if (row.error > 0) append_exact(out.append(", error "), row.error);
        out += '\n';
      }
    }
  };
  stream_rows(table, 0, RowAtoms::Made, print, output);
}

void write_rows(const AnswerTable& table, const Output& output) {
  with_threads(table.threads, [&] {
    if (output.format == OutputFormat::Table) return write_answer_table(table, output);
    if (output.format == OutputFormat::Tsv) return write_separated(table, output, '\t');
    if (output.format == OutputFormat::Csv) return write_separated(table, output, ',');
    if (output.format == OutputFormat::Scm) return write_scm(table, output);
    write_jsonl(table, output);
  });
}

/// Records of two kinds, as the learners write them.
void write_decided_records(const AnswerTable& table, const Decisions& decided, const Output& output) {
  std::string jsonl;
  write_rows(table, {.sink = [&](std::string_view part) { jsonl += part; }, .format = OutputFormat::Jsonl});
  std::vector<Record> records;
  std::istringstream lines(std::move(jsonl));
  for (std::string line; std::getline(lines, line);)
    records.emplace_back(Record{{"kind", "answer"}}).update(Record::parse(line));
  add_decision_records(records, decided.decisions, decided.outcomes);
  write_records(records, output);
}

}  // namespace

std::string to_json(const Answer& answer) {
  std::string out = before_json_atom(answer.query);
  append_escaped(out, answer.atom);
  append_escaped(out.append(before_json_text), answer.text);
  out += after_json_text;
  for (const Binding& binding : answer.bindings) {
    open_json_binding(out, binding.variable);
    append_escaped(out, binding.atom);
    out += '"';
  }
  append_json_numbers(out, answer);
  return out;
}

void write(const Answers& answers, const Output& output) {
  require_format(output, answer_formats);
  const Decisions* decided = answers.decision_table();
  if (decided == nullptr) return write_rows(answers.table(), output);
  if (output.format == OutputFormat::Scm)
    throw Error(Error::Kind::Usage, "Atomese cannot hold decisions; write a table, jsonl, tsv or csv");
  if (output.format != OutputFormat::Table) return write_decided_records(answers.table(), *decided, output);
  write_rows(answers.table(), output);
  write_decisions(decided->decisions, decided->outcomes, output);
}

}  // namespace credence
