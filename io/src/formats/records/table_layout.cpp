// Tries each separator on the first rows, and looks among them for a header.
#include "formats/records/table_layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "formats/records/declared_table.hpp"
#include "formats/records/known_exports.hpp"
#include "formats/records/table_advice.hpp"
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

TableLayout layout_under(const SampleRow& header, char separator,
                         std::optional<Field> (*field_of)(std::string_view) = field_named) {
  TableLayout layout{.separator = separator, .first_row = header.end, .header = header.cells};
  for (const std::string& name : header.cells) layout.columns.push_back(field_of(name));
  lay_out_known_export(layout);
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
  return layout.is_known_export || triple_columns(layout) == triple_fields.size() ||
         (layout.has(Field::Atom) && layout.has(Field::Strength));
}

/// One command may load tables of several kinds, and its flags need not be meant for all.
bool is_of_another_meaning(const TableLayout& layout, const DeclaredTable& declared) {
  return names_atoms(layout) && declared.meaning().names_columns() &&
         declared.is_for_another_table(layout.header);
}

/// For a header that was understood without a declared fact or key.
void settle_columns(TableLayout& layout, std::size_t offset, const DeclaredTable& declared,
                    UnknownColumn unknown = UnknownColumn::Refuse) {
  if (unknown == UnknownColumn::Refuse && is_of_another_meaning(layout, declared)) {
    layout.warnings.push_back(
        {offset, "this table has none of the columns that were named, and is read by its header"});
  } else {
    declared.assign_values(layout, offset, unknown);
  }
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const std::optional<Field> field = layout.columns[column];
    const std::string& name = layout.header[column];
    if (field && layout.column_of(*field) != column) {
      throw Fault({offset, fmt::format("the columns {} and {} both name the {}; rename one{}",
                                       quoted_for_message(layout.header[layout.column_of(*field)]),
                                       quoted_for_message(name), name_of(*field), layout.advice)});
    }
    if (!field && !name.empty() && !layout.answers && !layout.is_known_export && layout.edge_type != column)
      layout.warnings.push_back({offset, unknown_field_warning("column", name)});
  }
}

[[noreturn]] void refuse_header_below_facts(std::size_t offset) {
  throw Fault({offset,
               "this header has rows above it that could be facts; move it to the top, or start each line of "
               "a title with '# '"});
}

std::optional<TableLayout> layout_with_header(const std::vector<SampleRow>& rows, char separator,
                                              const DeclaredTable& declared) {
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    TableLayout layout = layout_under(*row, separator);
    // A fact may well be "id, category, x", so a table of nodes has only a title above its header.
    const auto has_several_cells = [](const SampleRow& above) { return above.filled() > 1; };
    if (!names_atoms(layout) || (!layout.has_triples && std::any_of(rows.begin(), row, has_several_cells)))
      continue;
    layout.advice = advice_on_flags({row, rows.end()}, true);
    settle_columns(layout, row->offset, declared);
    if (std::any_of(rows.begin(), row, std::mem_fn(&SampleRow::could_be_a_fact)))
      refuse_header_below_facts(row->offset);
    return layout;
  }
  return std::nullopt;
}

/// Where the text goes on after the lines at its top that open with one of the marks.
std::size_t end_of_remarks(std::string_view text, std::size_t begin, std::string_view marks) {
  while (begin < text.size() && marks.find(text[begin]) != std::string_view::npos)
    begin = std::min(text.find('\n', begin), text.size() - 1) + 1;
  return begin;
}

/// SSSOM opens with any amount of YAML, with a `#` before each line.
std::optional<TableLayout> layout_below_metadata(std::string_view text, std::string_view separators,
                                                 const DeclaredTable& declared) {
  const std::size_t begin = end_of_remarks(text, 0, "#");
  for (const char separator : begin == 0 ? "" : separators) {
    const std::vector<SampleRow> rows = sample_of(text, begin, separator);
    if (!rows.empty() && layout_under(rows.front(), separator).is_known_export)
      return layout_with_header(rows, separator, declared);
  }
  return std::nullopt;
}

/// A row that may be the first of a declared table.
struct Opening {
  char separator = '\t';
  std::vector<SampleRow> rows;  ///< from it on
  bool skips_text = false;
  /// Better is the row with more of the named columns, and then the one above more rows that are wide enough.
  std::tuple<std::size_t, std::size_t, bool> fit;
};

Opening best_opening(std::string_view text, std::size_t begin, std::string_view separators,
                     const DeclaredTable& declared) {
  Opening best;
  const std::size_t width = std::max<std::size_t>(declared.least_width(), 2);
  const auto is_wide = [&](const SampleRow& row) { return row.cells.size() >= width; };
  const std::size_t below_remarks = end_of_remarks(text, begin, "#%!");
  for (const std::size_t start : {below_remarks, begin}) {
    for (const char separator : separators) {
      const std::vector<SampleRow> rows = sample_of(text, start, separator);
      const auto wide = static_cast<std::size_t>(std::ranges::count_if(rows, is_wide));
      const auto first_wide =
          std::ranges::find_if(rows, [](const SampleRow& row) { return row.filled() > 1; });
      for (auto row = rows.begin(); row != rows.end(); ++row) {
        const std::size_t found = declared.count_found(row->cells);
        const bool is_first = row == (first_wide == rows.end() ? rows.begin() : first_wide);
        // A line that opens with a mark, as "#node1" does, is a header only if it names the columns.
        if (found == 0 && !(is_first && start == below_remarks)) continue;
        // Blanks part the words of any text, so they are the separator only where nothing else is.
        const std::tuple fit(found, separator == ' ' ? std::min<std::size_t>(wide, 1) : wide,
                             row->filled() > 1);
        if (best.rows.empty() || fit > best.fit)
          best = {separator, {row, rows.end()}, start != begin || row != rows.begin(), fit};
      }
    }
  }
  return best;
}

/// Nothing if the table has a known header, and the declaration is for another.
std::optional<TableLayout> declared_layout(std::string_view text, std::size_t begin,
                                           std::string_view separators, const DeclaredTable& declared) {
  const auto [separator, rows, skips_text, fit] = best_opening(text, begin, separators, declared);
  if (rows.empty()) return std::nullopt;
  const SampleRow& first = rows.front();
  if (is_of_another_meaning(layout_under(first, separator), declared)) return std::nullopt;

  TableLayout layout{.separator = separator, .first_row = first.offset};
  const std::optional<bool> told = declared.meaning().header;
  const bool is_sure = told || declared.needs_header() || std::get<0>(fit) > 0;
  if (told.value_or(is_sure || looks_like_a_header(rows))) {
    layout.header = first.cells;
    layout.first_row = first.end;
    if (!is_sure)
      layout.warnings.push_back(
          {first.offset, "this is taken as a header; if it is a row, pass --header no"});
  } else if (!declared.meaning().keys.empty()) {
    throw Fault({first.offset, "a table with a key needs a header, which names its relations"});
  }
  if (skips_text) layout.warnings.push_back({begin, "this is taken as a title, and skipped"});
  std::size_t width = layout.header.size();
  for (const SampleRow& row : layout.header.empty() ? std::span(rows) : std::span<const SampleRow>())
    width = std::max(width, row.cells.size());
  layout.columns.resize(width);
  declared.lay_out(layout, first.offset, UnknownColumn::Refuse);
  return layout;
}

TableLayout layout_without_header(const std::vector<SampleRow>& rows, char separator, std::size_t begin,
                                  const DeclaredTable& declared) {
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

  const std::span<const SampleRow> table(first, rows.end());
  layout.advice = advice_on_flags(table, looks_like_a_header(table));

  if (TableLayout hinted = layout_under(*first, separator, field_hinted_by);
      triple_columns(hinted) == triple_fields.size() && !first->holds_a_number()) {
    hinted.advice = advice_on_flags(table, true);
    settle_columns(hinted, first->offset, declared);
    hinted.warnings.push_back(
        {first->offset, "this is taken as a header; if it is a fact, put head, relation, tail above it"});
    return hinted;
  }
  const TableLayout named = layout_under(*first, separator);
  if (triple_columns(named) == 2) {
    const Field missing = *std::find_if(triple_fields.begin(), triple_fields.end(),
                                        [&](Field field) { return !named.has(field); });
    throw Fault({first->offset, fmt::format("this looks like a header, but no column is named '{}'{}",
                                            name_of(missing), advice_on_flags(table, true))});
  }
  if (declared.meaning().names_columns())
    declared.assign_values(layout, first->offset, UnknownColumn::Refuse);
  layout.first_rows.assign(first, rows.end());
  return layout;
}

}  // namespace

std::size_t TableLayout::column_of(Field field) const {
  return static_cast<std::size_t>(std::find(columns.begin(), columns.end(), field) - columns.begin());
}

bool TableLayout::states_cell(std::size_t column) const {
  bool found = false;
  for (const RowFact& fact : facts) {
    fact.pattern.walk([&](const FactPattern& part) {
      found = found || (part.kind == FactPattern::Kind::Cell && part.column == column);
    });
  }
  return found;
}

void warn_of_lone_confidence(TableLayout& layout, std::size_t offset) {
  if (!layout.has(Field::Confidence) || layout.has(Field::Strength) || layout.has(Field::Bins)) return;
  const std::string name = quoted_for_message(layout.header[layout.column_of(Field::Confidence)]);
  layout.warnings.push_back(
      {offset,
       fmt::format("no column gives a strength, so each row is true, and {0} is its amount of evidence; if "
                   "that is its probability, pass --strength {0}",
                   name)});
}

bool is_later_header(const CellReader& cells, const TableLayout& layout) {
  SampleRow row;
  for (std::size_t cell = 0; cell < std::min(cells.size(), most_columns); ++cell)
    row.cells.emplace_back(cells[cell]);
  const TableLayout later = layout_under(row, layout.separator);
  if (!names_atoms(later) || !later.has_triples || row.holds_a_number()) return false;
  if (layout.header.empty()) refuse_header_below_facts(cells.row_offset());
  if (later.columns == layout.columns) return true;
  throw Fault({cells.row_offset(),
               "this header has other columns than the first; give each table a file of its own"});
}

TableLayout layout_of_names(const std::vector<std::string>& names, const DeclaredTable& declared,
                            UnknownColumn unknown, std::size_t offset) {
  SampleRow header{.offset = offset, .cells = names};
  if (declared.meaning().gives_facts() && (unknown == UnknownColumn::TakeAsEmpty ||
                                           !is_of_another_meaning(layout_under(header, '\t'), declared))) {
    TableLayout layout{.columns = std::vector<std::optional<Field>>(names.size()), .header = names};
    declared.lay_out(layout, offset, unknown);
    return layout;
  }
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
    if (!names_atoms(layout) && !layout.has(Field::Atom) && !(has_ends && layout.has(Field::Link))) continue;
    settle_columns(layout, offset, declared, unknown);
    return layout;
  }
  throw Fault(
      {offset, fmt::format("a table needs the columns head, relation and tail, or atom; this one has {}{}",
                           header.filled() == 0 ? fmt::format("{} without names", names.size())
                                                : printable(fmt::format("{}", fmt::join(names, ", "))),
                           advice_on_flags({&header, 1}, true))});
}

TableLayout find_layout(std::string_view text, const DeclaredTable& declared) {
  // Commas come after semicolons, since a row with decimal commas splits under both.
  std::string_view separators = declared.meaning().gives_facts() ? "\t;,| " : "\t;,|";
  std::size_t begin = 0;
  if (text.starts_with("sep=") && text.find_first_of("\r\n") == 5) {  // as Excel declares it
    separators = text.substr(4, 1);
    begin = 5;
  }
  if (declared.meaning().gives_facts()) {
    if (std::optional<TableLayout> layout = declared_layout(text, begin, separators, declared))
      return *std::move(layout);
  }
  if (std::optional<TableLayout> layout = layout_below_metadata(text, separators, declared))
    return *std::move(layout);
  char best = separators.front();
  std::ptrdiff_t best_facts = -1;
  std::vector<SampleRow> best_rows;
  for (const char separator : separators) {
    std::vector<SampleRow> rows = sample_of(text, begin, separator);
    if (std::optional<TableLayout> layout = layout_with_header(rows, separator, declared))
      return *std::move(layout);
    const std::ptrdiff_t facts =
        std::count_if(rows.begin(), rows.end(), std::mem_fn(&SampleRow::could_be_a_fact)) +
        std::count_if(rows.begin(), rows.end(), [](const SampleRow& row) { return row.filled() > 1; });
    if (facts <= best_facts) continue;
    best = separator;
    best_facts = facts;
    best_rows = std::move(rows);
  }
  return layout_without_header(best_rows, best, begin, declared);
}

}  // namespace credence
