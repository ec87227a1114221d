// Rows as lines of a table, and as JSON objects.
#include "export/records.hpp"

#include <algorithm>
#include <bitset>
#include <nlohmann/json.hpp>

#include "credence/atomspace/controls.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/spreadsheet.hpp"
#include "credence/io/times.hpp"
#include "formats/records/fields.hpp"
#include "parsing/citations.hpp"
#include "text/numbers.hpp"

namespace credence {
namespace {

using FieldSet = std::bitset<field_count>;

constexpr std::array column_order{Field::Head,   Field::Relation, Field::Tail,       Field::Link,
                                  Field::Atom,   Field::Strength, Field::Confidence, Field::Count,
                                  Field::Source, Field::Bins,     Field::Conclusion, Field::CauseNumber,
                                  Field::Time};

bool fits_a_cell(const AtomSpace& space, AtomId atom, Type type) {
  const std::string_view name = space.name(atom);
  return space.type(atom) == type && !name.empty() && !has_control(name);
}

/// The link that holds the head and the tail: an Evaluation's List, or else the atom itself.
AtomId pair_of(const AtomSpace& space, AtomId atom) {
  return space.type(atom) == Type::Evaluation ? space.children(atom).back() : atom;
}

FieldSet fields_of_value(const AtomSpace& space, const ExportRow& row) {
  const double count = row.statement.value.count;
  FieldSet fields;
  fields.set(index_of(Field::Strength)).set(index_of(Field::Confidence));
  // A reader's k is 1 unless it is told otherwise.
  const double confidence = written_confidence(count, space.k());
  fields.set(index_of(Field::Count),
             count_of(confidence, space.k()) != count || count_of(confidence, 1) != count);
  fields.set(index_of(Field::Bins), !row.histogram.empty());
  fields.set(index_of(Field::CauseNumber), row.statement.cause != 0);
  fields.set(index_of(Field::Time), row.statement.time != Time::none);
  return fields.set(index_of(row.concluded ? Field::Conclusion : Field::Source));
}

FieldSet fields_in_table(const AtomSpace& space, const ExportRow& row) {
  FieldSet fields = fields_of_value(space, row);
  if (!is_triple(space, row.atom)) return fields.set(index_of(Field::Atom));
  fields.set(index_of(Field::Head)).set(index_of(Field::Tail));
  return fields.set(index_of(space.type(row.atom) == Type::Evaluation ? Field::Relation : Field::Link));
}

/// By source, its name as the file at `path` writes it.
std::vector<std::string> written_sources(const AtomSpace& space, const std::string& path) {
  const Citations citations(holder_at(path));
  std::vector<std::string> names;
  for (const SourceId source : space.sources()) {
    names.resize(std::max(names.size(), index_of(source) + 1));
    names[index_of(source)] = citations.write_name(space.source_info(source));
  }
  return names;
}

/// How a file spells texts, lists, sources and times.
struct Spelling {
  void (*append_text)(std::string&, std::string_view);
  std::string_view list_open;
  char list_separator;
  std::string_view list_close;
  std::vector<std::string> sources;
  std::string_view time_quote;
};

void append_field(std::string& out, const AtomSpace& space, const ExportRow& row, Field field,
                  const Spelling& spelling) {
  const TruthValue value = row.statement.value;
  switch (field) {
    case Field::Head:
    case Field::Tail:
      return spelling.append_text(
          out, space.name(space.children(pair_of(space, row.atom))[field == Field::Head ? 0 : 1]));
    case Field::Relation:
      return spelling.append_text(out, space.name(space.children(row.atom).front()));
    case Field::Link:
      return spelling.append_text(out, space.type_name(space.type(row.atom)));
    case Field::Atom:
      return spelling.append_text(out, to_atomese(space, row.atom));
    case Field::Source:
      return spelling.append_text(out, spelling.sources[index_of(row.statement.source)]);
    case Field::Strength:
      return append_number(out, value.strength);
    case Field::Confidence:
      return append_number(out, written_confidence(value.count, space.k()));
    case Field::Count:
      return append_number(out, value.count);
    case Field::CauseNumber:
      return append_number(out, row.statement.cause);
    case Field::Time:
      append_time(out += spelling.time_quote, row.statement.time);
      out += spelling.time_quote;
      return;
    case Field::Conclusion:
      out += "true";
      return;
    case Field::Negated:  // the strength says it
      return;
    case Field::Bins:
      out += spelling.list_open;
      for (const float& mass : row.histogram) {
        if (&mass != row.histogram.data()) out += spelling.list_separator;
        append_number(out, mass);
      }
      out += spelling.list_close;
  }
}

}  // namespace

bool is_triple(const AtomSpace& space, AtomId atom) {
  const std::span<const AtomId> members = space.children(atom);
  if (members.size() != 2 || space.type(atom) >= Type::first_registered) return false;
  if (space.type(atom) == Type::Evaluation && !fits_a_cell(space, members[0], Type::Predicate)) return false;
  const std::span<const AtomId> ends = space.children(pair_of(space, atom));
  return ends.size() == 2 && fits_a_cell(space, ends[0], Type::Concept) &&
         fits_a_cell(space, ends[1], Type::Concept);
}

void write_table(const AtomSpace& space, std::span<const ExportRow> rows, char separator,
                 const std::string& path, const Sink& sink) {
  FieldSet columns;
  for (std::size_t field = 0; field <= index_of(Field::Source); ++field) columns.set(field);
  for (const ExportRow& row : rows) columns |= fields_in_table(space, row);
  const auto append_line = [&](std::string& out, const auto& append_cell) {
    for (const Field field : column_order) {
      if (!columns[index_of(field)]) continue;
      append_cell(field);
      out += separator;
    }
    out.back() = '\n';
  };

  std::string header;
  append_line(header, [&](Field field) { header += name_of(field); });
  sink(header);
  const Spelling spelling{append_text_cell, "", ' ', "", written_sources(space, path)};
  const auto print = [&](std::string& out, const ExportRow& row) {
    const FieldSet filled = fields_in_table(space, row);
    append_line(out, [&](Field field) {
      if (filled[index_of(field)]) append_field(out, space, row, field, spelling);
    });
  };
  print_rows(rows, print, sink);
}

void write_json_lines(const AtomSpace& space, std::span<const ExportRow> rows, const std::string& path,
                      const Sink& sink) {
  const auto append_string = [](std::string& out, std::string_view text) {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  const Spelling spelling{append_string, "[", ',', "]", written_sources(space, path), "\""};
  const auto print = [&](std::string& out, const ExportRow& row) {
    const FieldSet filled = fields_of_value(space, row).set(index_of(Field::Atom));
    out += '{';
    for (const Field field : column_order) {
      if (!filled[index_of(field)]) continue;
      out.append("\"").append(name_of(field)).append("\":");
      append_field(out, space, row, field, spelling);
      out += ',';
    }
    out.back() = '}';
    out += '\n';
  };
  print_rows(rows, print, sink);
}

}  // namespace credence
