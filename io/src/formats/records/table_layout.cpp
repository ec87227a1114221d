// Tries each separator on the first rows, and looks among them for a header.
#include "formats/records/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::size_t sample_rows = 30;
constexpr std::size_t most_columns = 1U << 16U;
constexpr std::array triple_fields{Field::Head, Field::Relation, Field::Tail};

std::vector<SampleRow> sample_of(std::string_view text, std::size_t begin, char separator) {
  std::vector<SampleRow> rows;
  try {
    for (CellReader cells(text, begin, separator);
         rows.size() < sample_rows && cells.next_row(text.size());) {
      SampleRow& row = rows.emplace_back(SampleRow{cells.row_offset(), cells.offset()});
      for (std::size_t cell = 0; cell < std::min(cells.size(), most_columns); ++cell)
        row.cells.emplace_back(cells[cell]);
    }
  } catch (const Fault&) {  // under the right separator, a true fault comes up again when the rows are read
  }
  return rows;
}

/// Names that mean a part of the triple only beside each other.
void name_edge_columns(TableLayout& layout) {
  const auto column = [&](std::string_view opening) {
    const auto opens = [&](const std::string& name) { return letters_and_digits(name).starts_with(opening); };
    return static_cast<std::size_t>(std::ranges::find_if(layout.header, opens) - layout.header.begin());
  };
  if (layout.has(Field::Head)) return;
  // Without a target, the source is the witness, and the head is missing.
  if (layout.has(Field::Source) && layout.has(Field::Tail) &&
      letters_and_digits(layout.header[layout.column_of(Field::Tail)]).starts_with("target"))
    layout.columns[layout.column_of(Field::Source)] = Field::Head;
  // Neo4j writes :START_ID, :END_ID and :TYPE.
  const std::size_t start = column("startid");
  const std::size_t end = column("endid");
  if (layout.has(Field::Tail) || std::max(start, end) == layout.header.size()) return;
  layout.columns[start] = Field::Head;
  layout.columns[end] = Field::Tail;
  for (std::size_t type = 0; type < layout.header.size() && !layout.has(Field::Relation); ++type) {
    if (letters_and_digits(layout.header[type]) == "type") layout.columns[type] = Field::Relation;
  }
}

TableLayout layout_under(const SampleRow& header, char separator,
                         std::optional<Field> (*field_of)(std::string_view) = field_named) {
  TableLayout layout{.separator = separator, .first_row = header.end, .header = header.cells};
  for (const std::string& name : header.cells) layout.columns.push_back(field_of(name));
  name_edge_columns(layout);
  layout.gives_strengths = layout.has(Field::Strength);
  layout.answers = layout.has(Field::Atom) && !layout.has(Field::Source) &&
                   std::any_of(header.cells.begin(), header.cells.end(), marks_answers);
  return layout;
}

std::size_t triple_columns(const TableLayout& layout) {
  return std::count_if(triple_fields.begin(), triple_fields.end(),
                       [&](Field field) { return layout.has(field); });
}

bool names_atoms(const TableLayout& layout) {
  return triple_columns(layout) == triple_fields.size() ||
         (layout.has(Field::Atom) && layout.has(Field::Strength));
}

void check_columns(TableLayout& layout, std::size_t offset) {
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const std::optional<Field> field = layout.columns[column];
    const std::string& name = layout.header[column];
    if (field && layout.column_of(*field) != column) {
      throw Fault({offset, fmt::format("the columns {} and {} both name the {}; rename one",
                                       quoted_for_message(layout.header[layout.column_of(*field)]),
                                       quoted_for_message(name), name_of(*field))});
    }
    if (!field && !name.empty() && !layout.answers)
      layout.warnings.push_back({offset, unknown_field_warning("column", name)});
  }
}

[[noreturn]] void refuse_header_below_facts(std::size_t offset) {
  throw Fault({offset,
               "this header has rows above it that could be facts; move it to the top, or start each line of "
               "a title with '# '"});
}

std::optional<TableLayout> layout_with_header(const std::vector<SampleRow>& rows, char separator) {
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    TableLayout layout = layout_under(*row, separator);
    if (!names_atoms(layout)) continue;
    check_columns(layout, row->offset);
    if (std::any_of(rows.begin(), row, std::mem_fn(&SampleRow::could_be_a_fact)))
      refuse_header_below_facts(row->offset);
    return layout;
  }
  return std::nullopt;
}

TableLayout layout_without_header(const std::vector<SampleRow>& rows, char separator, std::size_t begin) {
  TableLayout layout{.separator = separator, .first_row = begin};
  for (std::size_t field = 0; field <= index_of(Field::Source); ++field)
    layout.columns.emplace_back(static_cast<Field>(field));
  const auto first =
      std::find_if(rows.begin(), rows.end(), [](const SampleRow& row) { return row.filled() > 1; });
  if (first == rows.end()) return layout;
  layout.first_row = first->offset;
  layout.gives_strengths = std::any_of(
      first, rows.end(), [](const SampleRow& row) { return row.cells.size() > triple_fields.size(); });
  for (const SampleRow& title : std::span(rows.begin(), first)) {
    if (swallows_rows(title.cells.back(), separator, triple_fields.size()))
      throw Fault({title.offset, std::string(stray_quote_message)});
  }
  if (first != rows.begin())
    layout.warnings.push_back({rows.front().offset, "this is taken as a title, and skipped"});

  if (TableLayout hinted = layout_under(*first, separator, field_hinted_by);
      triple_columns(hinted) == triple_fields.size() && !first->holds_a_number()) {
    check_columns(hinted, first->offset);
    hinted.warnings.push_back(
        {first->offset, "this is taken as a header; if it is a fact, put head, relation, tail above it"});
    return hinted;
  }
  const TableLayout named = layout_under(*first, separator);
  if (triple_columns(named) == 2) {
    const Field missing = *std::find_if(triple_fields.begin(), triple_fields.end(),
                                        [&](Field field) { return !named.has(field); });
    throw Fault({first->offset,
                 fmt::format("this looks like a header, but no column is named '{}'", name_of(missing))});
  }
  layout.first_rows.assign(first, rows.end());
  return layout;
}

}  // namespace

std::size_t TableLayout::column_of(Field field) const {
  return static_cast<std::size_t>(std::find(columns.begin(), columns.end(), field) - columns.begin());
}

bool is_later_header(const CellReader& cells, const TableLayout& layout) {
  SampleRow row;
  for (std::size_t cell = 0; cell < std::min(cells.size(), most_columns); ++cell)
    row.cells.emplace_back(cells[cell]);
  const TableLayout later = layout_under(row, layout.separator);
  if (!names_atoms(later) || row.holds_a_number()) return false;
  if (layout.header.empty()) refuse_header_below_facts(cells.row_offset());
  if (later.columns == layout.columns) return true;
  throw Fault({cells.row_offset(),
               "this header has other columns than the first; give each table a file of its own"});
}

TableLayout layout_of_names(const std::vector<std::string>& names) {
  SampleRow header{.cells = names};
  const auto unnamed = static_cast<std::size_t>(
      std::find_if(names.begin(), names.end(), [](const std::string& name) { return !name.empty(); }) -
      names.begin());
  if (unnamed >= triple_fields.size() && unnamed <= index_of(Field::Source) + 1) {
    for (std::size_t field = 0; field < unnamed; ++field)
      header.cells[field] = name_of(static_cast<Field>(field));
  }
  for (const auto field_of : {field_named, field_hinted_by}) {
    TableLayout layout = layout_under(header, '\t', field_of);
    const bool has_ends = layout.has(Field::Head) && layout.has(Field::Tail);
    if (!layout.has(Field::Atom) && !(has_ends && (layout.has(Field::Relation) || layout.has(Field::Link))))
      continue;
    check_columns(layout, 0);
    return layout;
  }
  throw Fault({0, fmt::format("a table needs the columns head, relation and tail, or atom; this one has {}",
                              header.filled() == 0 ? fmt::format("{} without names", names.size())
                                                   : fmt::format("{}", fmt::join(names, ", ")))});
}

TableLayout find_layout(std::string_view text) {
  // Commas come after semicolons, since a row with decimal commas splits under both.
  std::string_view separators = "\t;,|";
  std::size_t begin = 0;
  if (text.starts_with("sep=") && text.find_first_of("\r\n") == 5) {  // as Excel declares it
    separators = text.substr(4, 1);
    begin = 5;
  }
  char best = separators.front();
  std::ptrdiff_t best_facts = -1;
  std::vector<SampleRow> best_rows;
  for (const char separator : separators) {
    std::vector<SampleRow> rows = sample_of(text, begin, separator);
    if (std::optional<TableLayout> layout = layout_with_header(rows, separator)) return *std::move(layout);
    const std::ptrdiff_t facts =
        std::count_if(rows.begin(), rows.end(), std::mem_fn(&SampleRow::could_be_a_fact)) +
        std::count_if(rows.begin(), rows.end(), [](const SampleRow& row) { return row.filled() > 1; });
    if (facts <= best_facts) continue;
    best = separator;
    best_facts = facts;
    best_rows = std::move(rows);
  }
  return layout_without_header(best_rows, best, begin);
}

}  // namespace credence
