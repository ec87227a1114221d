// Atoms and truth values from fields, with numbers as spreadsheets spell them.
#include "formats/records/record_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/atomese_parser.hpp"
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

Batch::Ref add_triple(Piece& piece, const ReadOptions& options, std::string_view key,
                      std::string_view relation, std::array<Batch::Ref, 2> ends) {
  Batch& batch = piece.batch;
  if (const auto mapped = options.relation_types.find(key); mapped != options.relation_types.end()) {
    piece.mapped_relations.insert(mapped->first);
    return batch.link(link_type_named(batch, mapped->second), ends);
  }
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
  if (!fields[Field::Bins].empty()) shape(claim, fields[Field::Bins]);
  if (!fields[Field::Conclusion].empty() && is_conclusion(fields[Field::Conclusion]))
    claim.role = Batch::Role::Concluded;
  blamed_ = Field::Source;
  if (!fields[Field::Source].empty()) claim.citation = piece_.batch.cite(fields[Field::Source]);
  piece_.batch.claims().push_back(claim);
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
  return add_triple(piece_, document_.options, relation, relation, ends);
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

void RecordReader::shape(Batch::Claim& claim, std::string_view masses) {
  blamed_ = Field::Bins;
  std::vector<double> bins;
  for_each_word(masses, [&](std::string_view mass) { bins.push_back(parse_amount(mass, "mass of a bin")); });
  shape_claim(piece_.batch, claim, bins);
}

bool RecordReader::is_conclusion(std::string_view text) {
  blamed_ = Field::Conclusion;
  const std::string word = lower_case(text);
  if (word == "yes" || word == "true") return true;
  if (word == "no" || word == "false") return false;
  throw Error(Error::Kind::Input, "the conclusion must be yes or no, not " + quoted_for_message(text));
}

}  // namespace credence
