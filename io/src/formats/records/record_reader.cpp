// Atoms and truth values from fields, with numbers as spreadsheets spell them.
#include "formats/records/record_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "credence/io/composed.hpp"
#include "formats/atomese_parser.hpp"
#include "formats/records/repeated_rows.hpp"
#include "store/content_hash.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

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

Batch::Ref add_triple(Batch& batch, std::optional<Type> type, std::string_view relation,
                      std::array<Batch::Ref, 2> ends) {
  if (type) return batch.link(*type, ends);
  return batch.link(Type::Evaluation, {batch.node(Type::Predicate, relation), batch.link(Type::List, ends)});
}

void RecordReader::read(const Fields& fields, Place place) {
  Batch::Claim claim{
      .atom = atom(fields, place.offset), .value = document_.default_value(), .line = place.line};
  if (!fields[Field::Strength].empty()) claim.value.strength = probability(fields, Field::Strength);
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
  piece_.batch.claims().push_back(claim);
  // A link type hides which relation the row named.
  const bool hidden = !fields[Field::Link].empty() || !document_.options.relation_types.empty();
  const std::uint64_t digest = fields.others + (hidden ? text_hash(fields[Field::Relation]) : 0);
  piece_.batch.row_digests().push_back((digest & ~ignored_cells_bit) |
                                       (fields.others != 0 ? ignored_cells_bit : 0));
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

void RecordReader::read_row(const Fields& fields, const TableLayout& layout, Place place) {
  if (layout.answers) return read_answer(fields, place);
  read(fields, place);
  if (layout.gives_strengths && fields[Field::Strength].empty())
    piece_.warn(place.offset, "a row without a strength is taken as true");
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
  return add_triple(piece_.batch, mapped_link_type(piece_, document_.options, relation), relation, ends);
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
  if (may_group_digits(text, ',') || (decimal_commas_ && may_group_digits(text, '.'))) {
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
  const std::string word = lower_case(fields[flag]);
  // SSSOM marks a negated mapping with "Not".
  if (word == "yes" || word == "true" || word == "1" || (word == "not" && flag == Field::Negated))
    return true;
  if (word == "no" || word == "false" || word == "0") return false;
  throw Error(Error::Kind::Input,
              fmt::format("'{}' must be yes or no, not {}", name_of(flag), quoted_for_message(fields[flag])));
}

}  // namespace credence
