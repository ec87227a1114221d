// Atoms and truth values from fields, with numbers as spreadsheets spell them.
#include "formats/records/record_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "credence/io/composed.hpp"
#include "credence/io/times.hpp"
#include "formats/atomese_parser.hpp"
#include "formats/records/known_exports.hpp"
#include "store/content_hash.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// SSSOM's way to say that a term has no match.
constexpr std::string_view no_term_found = "sssom:NoTermFound";

std::string with_decimal_point(std::string_view text) {
  std::string number(text);
  std::replace(number.begin(), number.end(), ',', '.');
  return number;
}

/// Whether the mark stands where it could set off thousands, as in "1,234".
bool may_group_digits(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= 3 && text.size() == at + 4 && !text.starts_with('0');
}

std::optional<bool> truth_of(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "yes" || word == "true" || word == "1") return true;
  return word == "no" || word == "false" || word == "0" ? std::optional(false) : std::nullopt;
}

Type link_type_named(Batch& batch, std::string_view name) {
  const std::optional<Head> head = read_head(name);
  return batch.type(head && !head->type.empty() ? head->type : name);
}

}  // namespace

std::optional<Type> mapped_link_type(Piece& piece, const ReadOptions& options, std::string_view relation) {
  const auto& types = options.relation_types;
  auto mapped = types.find(relation);
  if (mapped == types.end() && !types.empty() && !is_ascii(relation)) {
    const std::string name = composed(relation);
    mapped = std::ranges::find_if(types, [&](const auto& entry) { return composed(entry.first) == name; });
  }
  if (mapped == types.end()) return std::nullopt;
  piece.mapped_relations.insert(mapped->first);
  return link_type_named(piece.batch, mapped->second);
}

Batch::Ref add_fact(Batch& batch, std::optional<Type> type, std::string_view relation,
                    std::span<const Batch::Ref> arguments) {
  if (type) return batch.link(*type, arguments);
  return batch.link(Type::Evaluation,
                    {batch.node(Type::Predicate, relation), batch.link(Type::List, arguments)});
}

void RecordReader::read(const Fields& fields, Place place) {
  const Batch::Ref stated = atom(fields, place.offset);
  Batch::Claim claim = claim_of(fields, place);
  claim.atom = stated;
  add(claim, fields);
}

Batch::Claim RecordReader::claim_of(const Fields& fields, Place place) {
  Batch::Claim claim{.value = document_.default_value(), .line = place.line};
  if (!fields[Field::Strength].empty()) claim.value.strength = strength(fields);
  if (!fields[Field::Time].empty()) claim.time = time(fields[Field::Time], place);
  if (!fields[Field::Confidence].empty())
    claim.value.count = count_of(probability(fields, Field::Confidence), document_.k);
  if (!fields[Field::Count].empty()) claim.value.count = count(fields[Field::Count]);
  if (!fields[Field::Count].empty() && !fields[Field::Confidence].empty() && !fields[Field::Source].empty())
    check_k(probability(fields, Field::Confidence), claim.value.count, place);
  const bool negated = is_set(fields, Field::Negated);
  if (negated) claim.value.strength = 1 - claim.value.strength;
  if (!fields[Field::Bins].empty()) shape(claim, fields[Field::Bins], negated);
  if (!fields[Field::CauseNumber].empty()) number_cause(claim, fields[Field::CauseNumber]);
  if (is_set(fields, Field::Conclusion)) claim.role = Batch::Role::Concluded;
  blamed_ = Field::Source;
  if (!fields[Field::Source].empty()) claim.citation = piece_.batch.cite(fields[Field::Source]);
  return claim;
}

void RecordReader::add(const Batch::Claim& claim, const Fields& fields) {
  piece_.batch.claims().push_back(claim);
  const std::uint64_t others =
      fields.others + (claim.time == Time::none ? digest_of_cell(0, fields[Field::Time]) : 0);
  // A link type hides which relation the row named.
  const bool hidden = !fields[Field::Link].empty() || !document_.options.relation_types.empty();
  const std::uint64_t digest = others + (hidden ? text_hash(fields[Field::Relation]) : 0);
  piece_.batch.row_digests().push_back((digest & ~ignored_cells_bit) | (others != 0 ? ignored_cells_bit : 0));
}

void RecordReader::read_answer(Fields fields, Place place) {
  piece_.warn(place.offset,
              "these are the answers of a run, which are no evidence; `convert` writes a file that keeps the "
              "evidence");
  if (!parse_number(fields[Field::Strength])) return;
  fields[Field::Count] = fields[Field::Bins] = {};
  fields[Field::Conclusion] = "yes";
  read(fields, place);
}

void RecordReader::read_row(const RowOfCells& row) {
  Fields fields = fields_of(row);
  if (layout_.answers) return read_answer(fields, {row.offset, row.line});
  if (layout_.has_triples) read_triple(fields, row);
  if (!layout_.facts.empty()) read_facts(fields, row);
  if (layout_.gives_strengths && fields[Field::Strength].empty())
    piece_.warn(row.offset, "a row without a strength is taken as true");
}

Fields RecordReader::fields_of(const RowOfCells& row) {
  Fields fields;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view cell = row.cells[column];
    if (column < layout_.columns.size() && layout_.columns[column]) {
      fields[*layout_.columns[column]] = cell;
      continue;
    }
    fields.others += digest_of_cell(column, cell);
    // The annotations of GO and HPO deny a row in this way.
    if (cell.starts_with("NOT") && (cell.size() == 3 || cell[3] == '|') && column < layout_.header.size() &&
        letters_and_digits(layout_.header[column]) == "qualifier" && !layout_.states_cell(column)) {
      blamed_.reset();
      blamed_cell_ = column;
      throw Error(Error::Kind::Input,
                  "this qualifier denies its row, which would be read as true; put the NOT in a column named "
                  "'negated', or name the qualifier in a --fact");
    }
  }
  return fields;
}

void RecordReader::read_triple(Fields& fields, const RowOfCells& row) {
  const Place place{row.offset, row.line};
  if (layout_.skips_partial_triples &&
      (fields[Field::Head].empty() || fields[Field::Tail].empty() || fields[Field::Tail] == no_term_found ||
       fields[Field::Head] == no_term_found))
    return piece_.warn(row.offset, "a mapping that lacks one of its terms is left out");
  if (!layout_.edge_type) return read(fields, place);

  const std::string_view type = *layout_.edge_type < row.cells.size() ? row.cells[*layout_.edge_type] : "";
  const std::optional<bool> is_mutual = is_undirected(type);
  if (!type.empty() && !is_mutual) fields[Field::Relation] = type;
  if (fields[Field::Relation].empty() || is_undirected(fields[Field::Relation]))
    fields[Field::Relation] = "edge";
  read(fields, place);
  if (!is_mutual.value_or(false)) return;
  std::swap(fields[Field::Head], fields[Field::Tail]);
  read(fields, place);
}

void RecordReader::read_facts(const Fields& fields, const RowOfCells& row) {
  Batch::Claim claim = claim_of(fields, {row.offset, row.line});
  blamed_.reset();
  filler_.start_row(row);
  for (const RowFact& fact : layout_.facts) {
    for (const Batch::Ref atom : filler_.atoms_of(fact)) {
      claim.atom = atom;
      if (!fact.is_label) {
        add(claim, fields);
      } else {
        add({.atom = atom, .value = document_.default_value(), .line = row.line}, {});
      }
    }
  }
}

Batch::Ref RecordReader::atom(const Fields& fields, std::size_t offset) {
  if (!fields[Field::Atom].empty()) {
    blamed_ = Field::Atom;
    return parse_lone_atom(document_, fields[Field::Atom], offset, piece_);
  }
  const std::array ends{end_of_triple(fields, Field::Head), end_of_triple(fields, Field::Tail)};
  if (!fields[Field::Link].empty()) {
    blamed_ = Field::Link;
    return piece_.batch.link(link_type_named(piece_.batch, fields[Field::Link]), ends);
  }
  const std::string_view relation = required(fields, Field::Relation);
  return add_fact(piece_.batch, mapped_link_type(piece_, document_.options, relation), relation, ends);
}

Batch::Ref RecordReader::end_of_triple(const Fields& fields, Field field) {
  return piece_.batch.node(Type::Concept, required(fields, field));
}

std::string_view RecordReader::required(const Fields& fields, Field field) {
  blamed_ = field;
  if (!fields[field].empty()) return fields[field];
  throw Error(Error::Kind::Input,
              fmt::format("the {} is missing; a fact needs a head, a relation and a tail", name_of(field)));
}

/// A column that was named for the strengths may say yes and no.
double RecordReader::strength(const Fields& fields) {
  if (!document_.options.table.strength.empty()) {
    if (const std::optional<bool> holds = truth_of(fields[Field::Strength])) return *holds ? 1 : 0;
  }
  return probability(fields, Field::Strength);
}

Time RecordReader::time(std::string_view text, Place place) {
  blamed_ = Field::Time;
  const Time found = parse_time_if_dated(text);
  if (found != Time::none) return found;
  if (layout_.requires_dates) return parse_time(text);
  piece_.warn(place.offset, "this time has no date, so it only tells the rows apart");
  return Time::none;
}

double RecordReader::probability(const Fields& fields, Field field) {
  blamed_ = field;
  const std::string_view text = fields[field];
  if (!text.ends_with('%') && text.find(',') == std::string_view::npos)
    return parse_probability(text, name_of(field));

  std::string number = with_decimal_point(text);
  // An exponent gives the very number that "0.07" does; dividing 7 by 100 may not.
  if (text.ends_with('%'))
    number.replace(number.find_last_not_of("% \xC2\xA0") + 1, std::string::npos, "e-2");
  const std::optional<double> value = parse_number(number);
  if (value && *value >= 0 && *value <= 1) return *value;
  throw Error(Error::Kind::Input,
              fmt::format("the {} {} is not a number in [0, 1]", name_of(field), quoted_for_message(text)));
}

double RecordReader::count(std::string_view text) {
  blamed_ = Field::Count;
  if (may_group_digits(text, ',') || (layout_.separator == ';' && may_group_digits(text, '.'))) {
    throw Error(
        Error::Kind::Input,
        fmt::format(
            "the count {} is ambiguous; write it without a thousands separator, or with a fourth decimal",
            quoted_for_message(text)));
  }
  const std::string number = with_decimal_point(text);
  return parse_amount(parse_number(number) ? number : text, "count");
}

/// An export gives both numbers, and together they tell its k.
void RecordReader::check_k(double confidence, double amount, Place place) {
  if (noted_k_ || confidence == 0 || confidence == 1 || amount == 0) return;
  noted_k_ = std::abs(confidence - amount / (amount + document_.k)) > 1e-6;
  if (noted_k_)
    piece_.warn(place.offset, note_on_k(fmt::format("{:.6g}", amount * (1 - confidence) / confidence)));
}

void RecordReader::shape(Batch::Claim& claim, std::string_view masses, bool negated) {
  blamed_ = Field::Bins;
  std::vector<double> bins;
  for_each_word(masses, [&](std::string_view mass) { bins.push_back(parse_amount(mass, "mass of a bin")); });
  if (negated) std::ranges::reverse(bins);
  shape_claim(piece_.batch, claim, bins);
}

void RecordReader::number_cause(Batch::Claim& claim, std::string_view number) {
  blamed_ = Field::CauseNumber;
  claim.cause = parse_cause_number(number);
  if (claim.value.count != certain || claim.histogram != 0)
    throw Error(Error::Kind::Input, "a cause has confidence 1, and no count or histogram");
}

bool RecordReader::is_set(const Fields& fields, Field flag) {
  if (fields[flag].empty()) return false;
  blamed_ = flag;
  // SSSOM marks a negated mapping with "Not".
  if (flag == Field::Negated && lower_case(fields[flag]) == "not") return true;
  if (const std::optional<bool> holds = truth_of(fields[flag])) return *holds;
  throw Error(Error::Kind::Input,
              fmt::format("'{}' must be yes or no, not {}", name_of(flag), quoted_for_message(fields[flag])));
}

}  // namespace credence
