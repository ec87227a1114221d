// Answers for programs: JSON Lines, TSV and Atomese. Each runs once for each of millions of rows, so the
// text is appended in place, with no document in between.
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <map>
#include <shared_mutex>

#include "credence/atomspace/atomese.hpp"
#include "output/answer_writers.hpp"
#include "output/streaming.hpp"
#include "output/text.hpp"

namespace credence {
namespace {

/// The shortest text that reads back as the same value.
template <class Number>
void append_exact(std::string& out, Number value) {
  std::array<char, 32> text;
  out.append(text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), value));
}

template <class Numbers>
void append_list(std::string& out, const Numbers& numbers, char separator) {
  for (const auto& number : numbers) {
    if (&number != numbers.data()) out += separator;
    append_exact(out, number);
  }
}

/// The readers let only valid UTF-8 into a space.
void append_json_string(std::string& out, std::string_view text) {
  constexpr std::size_t longest_escape = 6;
  std::array<char, 512> piece;
  char* end = piece.data();
  *end++ = '"';
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') *end++ = '\\';
    if (static_cast<unsigned char>(byte) < ' ') [[unlikely]] {
      end = fmt::format_to(end, "\\u{:04x}", static_cast<int>(byte));
    } else {
      *end++ = byte;
    }
    if (end + longest_escape >= piece.data() + piece.size()) [[unlikely]] {
      out.append(piece.data(), end);
      end = piece.data();
    }
  }
  *end++ = '"';
  out.append(piece.data(), end);
}

void append_json_numbers(std::string& out, const Answer& answer) {
  append_exact(out.append(R"(,"strength":)"), answer.strength);
  append_exact(out.append(R"(,"confidence":)"), answer.confidence);
  out += R"(,"count":)";
  if (answer.count == certain) {
    out += "null";
  } else {
    append_exact(out, answer.count);
  }
  append_list(out.append(R"(,"interval":[)"), std::array{answer.interval.low, answer.interval.high}, ',');
  if (!answer.histogram.empty()) {
    append_list(out.append(R"(],"histogram":[)"), answer.histogram, ',');
    append_list(out.append(R"(],"instantaneous":[)"), answer.instantaneous, ',');
  }
  if (answer.asserted) {
    append_exact(out.append(R"(],"asserted":{"strength":)"), answer.asserted->strength);
    append_exact(out.append(R"(,"confidence":)"), answer.asserted->confidence);
    out += "}}";
  } else {
    out += R"(],"asserted":null})";
  }
}

std::string json_opening(std::size_t query) { return fmt::format(R"({{"query":{},"atom":)", query); }

void append_json_binding(std::string& out, std::string_view variable, std::string_view atom) {
  if (out.back() != '{') out += ',';
  append_json_string(out, variable);
  append_json_string(out.append(":"), atom);
}

void print_jsonl(std::string& out, const AnswerTable& table, const RowSlice& slice) {
  const AtomSpace& space = *table.space;
  const AnswerGroup& group = table.groups[slice.query];
  const std::string opening = json_opening(slice.query);
  std::string scratch;
  const auto text_of = [&](AtomId atom) -> std::string_view {
    scratch.clear();
    append_atom(scratch, space, atom);
    return scratch;
  };

  if (group.is_unanswered()) {
    append_json_string(out.append(opening), text_of(group.question));
    out += R"(,"bindings":{},"strength":null,"confidence":null,"count":null,"interval":null,"asserted":null)";
    append_json_string(out.append(R"(,"reason":)"), group.reason);
    out += "}\n";
  }
  NumbersText numbers(table, append_json_numbers);
  for (const AnswerRow& row : slice.rows) {
    prefetch_after(space, row, slice.rows);
    append_json_string(out.append(opening), text_of(row.atom));
    out += R"(,"bindings":{)";
    for (std::size_t place = 0; place < group.variables.size(); ++place) {
      append_json_binding(out, space.name(group.variables[place]),
                          text_of(table.details[row.detail].values[place]));
    }
    out += '}';
    out.append(numbers(row)).push_back('\n');
  }
}

void append_tsv_numbers(std::string& out, const Answer& answer) {
  append_list(out.append("\t"), std::array{answer.strength, answer.confidence}, '\t');
  out += '\t';
  if (answer.count != certain) append_exact(out, answer.count);
  append_list(out.append("\t"), std::array{answer.interval.low, answer.interval.high}, '\t');
  out += '\t';
  if (answer.asserted) {
    append_list(out, std::array{answer.asserted->strength, answer.asserted->confidence}, '\t');
  } else {
    out += '\t';
  }
  if (answer.histogram.empty()) return;
  append_list(out.append("\t"), answer.histogram, ' ');
  append_list(out.append("\t"), answer.instantaneous, ' ');
}

/// Atomese opens with a parenthesis and escapes tabs and line breaks, so it is a safe cell as it stands.
void write_tsv(const AnswerTable& table, const Output& output) {
  const AtomSpace& space = *table.space;
  std::string heading =
      "query\tatom\tstrength\tconfidence\tcount\tlow\thigh\tasserted_strength\tasserted_confidence";
  if (table.folds) heading += "\thistogram\tinstantaneous";
  const std::string no_numbers(std::ranges::count(heading, '\t') - 1, '\t');
  std::map<AtomId, std::size_t> column_of;
  for (const AnswerGroup& group : table.groups) {
    for (const AtomId variable : group.variables) {
      if (column_of.emplace(variable, column_of.size()).second)
        heading += '\t' + text_cell(space.name(variable));
    }
  }
  output.sink(heading + "\treason\n");

  const auto print = [&](std::string& out, const RowSlice& slice) {
    const AnswerGroup& group = table.groups[slice.query];
    const std::string opening = fmt::format("{}\t", slice.query);
    if (group.is_unanswered()) {
      append_atom(out.append(opening), space, group.question);
      out.append(no_numbers)
          .append(column_of.size() + 1, '\t')
          .append(text_cell(group.reason))
          .push_back('\n');
    }
    NumbersText numbers(table, append_tsv_numbers);
    std::vector<AtomId> cells(column_of.size(), AtomId::none);
    for (const AnswerRow& row : slice.rows) {
      prefetch_after(space, row, slice.rows);
      append_atom(out.append(opening), space, row.atom);
      out += numbers(row);
      for (std::size_t place = 0; place < group.variables.size(); ++place) {
        cells[column_of.at(group.variables[place])] = table.details[row.detail].values[place];
      }
      for (const AtomId cell : cells) {
        out += '\t';
        if (cell != AtomId::none) append_atom(out, space, cell);
      }
      out += "\t\n";
    }
  };
  stream_rows(table, 0, print, output);
}

void write_scm(const AnswerTable& table, const Output& output) {
  const GuardedSpace& space = *table.space;
  const std::shared_lock lock(space.evidence_mutex);
  const AtomeseWriter writer(space);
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
      }
    }
  };
  stream_rows(table, 0, print, output);
}

}  // namespace

std::string to_json(const Answer& answer) {
  std::string out = json_opening(answer.query);
  append_json_string(out, answer.atom);
  out += R"(,"bindings":{)";
  for (const Binding& binding : answer.bindings) append_json_binding(out, binding.variable, binding.atom);
  append_json_numbers(out.append("}"), answer);
  return out;
}

void write(const Answers& answers, const Output& output) {
  require_format(output, answer_formats);
  const AnswerTable& table = answers.table();
  if (output.format == OutputFormat::Table) return write_answer_table(table, output);
  if (output.format == OutputFormat::Tsv) return write_tsv(table, output);
  if (output.format == OutputFormat::Scm) return write_scm(table, output);
  stream_rows(
      table, 0, [&](std::string& out, const RowSlice& slice) { print_jsonl(out, table, slice); }, output);
}

}  // namespace credence
