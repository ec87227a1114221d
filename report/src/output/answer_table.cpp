// Answers for people: a table with a one-line histogram in each row.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "credence/io/brief.hpp"
#include "credence/report/text.hpp"
#include "output/row_speller.hpp"
#include "output/writers.hpp"

namespace credence {
namespace {

constexpr std::string_view numbers_heading = "  strength  confidence  90% interval";
constexpr std::string_view asserted_heading = "  asserted";
constexpr std::string_view method_heading = "method";
constexpr std::size_t widest_atom_column = 60;
constexpr std::size_t rows_measured = 1000;
constexpr std::size_t full_histogram = 16;
constexpr std::size_t narrow_histogram = 10;

bool is_exact(Method method) { return method == Method::Asserted || method == Method::Exact; }

std::string method_cell(Method method, double error) {
  return std::string(name_of(method)) + (method == Method::Sampled ? " ±" + show_probability(error) : "");
}

struct Columns {
  std::size_t atom = 4;
  bool asserted = false;
  std::size_t method = 0;  ///< 0 if all is exact, or if there is room only for a mark before the strength
  std::size_t histogram = 0;

  [[nodiscard]] std::size_t after_atom() const {
    return numbers_heading.size() + (asserted ? asserted_heading.size() : 0) + (method > 0 ? method + 2 : 0) +
           (histogram > 0 ? histogram + 2 : 0);
  }
};

/// A narrow terminal costs detail in the histogram, then the asserted column, then that of the method, and
/// only then room for atoms.
Columns fit_columns(const AnswerTable& table, const Output& output) {
  Columns columns{.histogram = table.folds ? full_histogram : 0};
  const Labels labels(*table.space);
  std::size_t measured = 0;
  const auto measure = [&](AtomId atom) {
    if (measured++ >= rows_measured) return;
    const std::size_t width = display_width(to_labelled(labels, atom));
    if (width <= widest_atom_column) columns.atom = std::max(columns.atom, width);
  };
  std::set<Method> inexact;
  for (const AnswerGroup& group : table.groups) {
    if (group.is_unanswered()) measure(group.question);
    const std::size_t shown = output.rows == 0 ? group.size() : std::min(output.rows, group.size());
    table.visit_rows(&group - table.groups.data(), 0, std::min(shown, rows_measured), RowAtoms::Made,
                     [&](const RowSlice& slice) {
                       for (const AnswerRow& row : slice.rows) measure(row.atom);
                     });
    for (const AnswerRow& row : std::span(group.rows).first(std::min(shown, group.rows.size()))) {
      columns.asserted = columns.asserted || table.details[row.detail].evidence.known();
      if (!is_exact(row.method)) inexact.insert(row.method);
    }
  }
  for (const Method method : inexact) {
    columns.method =
        std::max({columns.method, display_width(method_cell(method, 0)), name_of(Method::Asserted).size()});
  }

  const auto overflows = [&] {
    return output.width != 0 && columns.atom + columns.after_atom() > output.width;
  };
  if (overflows()) columns.histogram = std::min(columns.histogram, narrow_histogram);
  if (overflows()) columns.asserted = false;
  if (overflows()) columns.method = 0;
  if (overflows() && columns.after_atom() + 4 > output.width) columns.histogram = 0;
  while (overflows() && columns.atom > 4) --columns.atom;
  return columns;
}

void append_bars(std::string& out, const Histogram& histogram, std::size_t width) {
  constexpr std::array<std::string_view, 9> bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr float least_visible = 0.01F;
  std::array<float, full_histogram> storage{};
  const std::span cells = std::span(storage).first(width);
  rebin(histogram, cells);
  const float tallest = std::ranges::max(cells);
  for (const float mass : cells) {
    const float height = mass / tallest;
    out += bars[height > least_visible ? static_cast<std::size_t>(std::ceil(height * (bars.size() - 1))) : 0];
  }
}

void append_number_cells(std::string& out, const Answer& answer, const Columns& columns) {
  const std::string mark = columns.method == 0 && !is_exact(answer.method) ? "~" : "";
  out += fmt::format("  {:>8}  {:>10}  {:>12}", mark + show_probability(answer.strength),
                     show_probability(answer.confidence), show_interval(answer.interval));
  if (columns.asserted) {
    out += fmt::format("  {:>8}", answer.asserted ? show_probability(answer.asserted->strength) : "");
  }
  if (columns.method > 0)
    out += fmt::format("  {:<{}}", method_cell(answer.method, answer.error), columns.method);
  if (columns.histogram > 0) append_bars(out.append("  "), answer.histogram, columns.histogram);
  out.erase(out.find_last_not_of(' ') + 1);
}

/// Fits the atom that was appended from `start` on. On a terminal, one that is too wide gets a line of its
/// own.
void fit_atom_cell(std::string& out, std::size_t start, std::size_t column, std::size_t width) {
  const std::size_t used = display_width(std::string_view(out).substr(start));
  if (used <= column) {
    out.append(column - used, ' ');
  } else if (width != 0) {
    out.replace(start, std::string::npos, cut_to(std::string_view(out).substr(start), width));
    out.append("\n").append(column, ' ');
  }
}

/// Rows of one atom have the same numbers, so they sort next to each other.
bool has_twin(const AnswerGroup& group, const AnswerRow& row) {
  if (row.block != AnswerRow::none) return false;
  const auto at = static_cast<std::size_t>(&row - group.rows.data());
  return (at > 0 && group.rows[at - 1].atom == row.atom) ||
         (at + 1 < group.rows.size() && group.rows[at + 1].atom == row.atom);
}

std::string bindings_line(const AnswerTable& table, const AnswerGroup& group, const AnswerRow& row) {
  std::string line = "  with";
  for (std::size_t place = 0; place < group.variables.size(); ++place) {
    line += fmt::format("{} {} = {}", place == 0 ? "" : ",", to_brief(*table.space, group.variables[place]),
                        to_labelled(Labels(*table.space), group.values_of(row)[place]));
  }
  return line;
}

std::string_view why_no_rows(const AnswerTable& table) {
  if (table.summary.stop != StopReason::Complete) return "No conclusions so far.\n";
  return table.space->sources().empty() ? "The base is empty: nothing was stated.\n"
                                        : "Nothing new follows.\n";
}

std::string heading_of(const Columns& columns) {
  std::string heading = fmt::format("{:<{}}{}", "atom", columns.atom, numbers_heading);
  if (columns.asserted) heading += asserted_heading;
  if (columns.method > 0)
    heading += fmt::format("  {:<{}}", method_heading, columns.histogram > 0 ? columns.method : 1);
  if (columns.histogram > 0) heading += fmt::format("  0{:·^{}}1", "", columns.histogram - 2);
  return heading + '\n';
}

}  // namespace

void write_answer_table(const AnswerTable& table, const Output& output) {
  const Labels labels(*table.space);
  const Columns columns = fit_columns(table, output);
  const bool has_rows = std::ranges::any_of(table.groups, [](const auto& group) { return !group.empty(); });
  if (has_rows) output.sink(heading_of(columns));

  const RowSpeller speller(table, Notation::Labelled);
  const auto print = [&](std::string& out, const RowSlice& slice) {
    const AnswerGroup& group = table.groups[slice.query];
    if (group.is_unanswered()) {
      const std::size_t start = out.size();
      append_labelled(out, labels, group.question);
      fit_atom_cell(out, start, columns.atom, output.width);
      out += fmt::format("  unknown: {}\n", printable(group.reason));
    } else if (group.empty()) {
      out += why_no_rows(table);
    } else if (slice.first == 0 && table.groups.size() > 1 && !group.variables.empty()) {
      out.append(cut_to("? " + to_labelled(labels, group.question), output.width)).push_back('\n');
    }

    NumbersText numbers(
        table, [&](std::string& text, const Answer& answer) { append_number_cells(text, answer, columns); });
    for (const AnswerRow& row : slice.rows) {
      const std::size_t start = out.size();
      speller.append(out, slice, row);
      fit_atom_cell(out, start, columns.atom, output.width);
      out.append(numbers(row)).push_back('\n');
      if (has_twin(group, row))
        out.append(cut_to(bindings_line(table, group, row), output.width)).push_back('\n');
    }
    if (output.rows != 0 && slice.first + slice.rows.size() == output.rows)
      out += note_hidden(output.rows, group.size());
  };
  stream_rows(table, output.rows, RowAtoms::Spared, print, output);
}

}  // namespace credence
