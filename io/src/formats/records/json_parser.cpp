// Reads JSON Lines: one object a line, with the fields of a table's row as its keys.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "credence/atomspace/limits.hpp"
#include "formats/parsers.hpp"
#include "formats/records/json_cells.hpp"
#include "formats/records/record_reader.hpp"
#include "store/content_hash.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// Gathers the fields of one object after another as text, without building a tree of them.
class JsonFields final : public nlohmann::json_sax<nlohmann::json> {
 public:
  void read(std::string_view line, std::size_t offset) {
    offset_ = offset;
    keys_read_ = 0;
    field_.reset();
    answer_ = false;
    others_ = 0;
    relation_key_.clear();
    for (std::string& text : texts_) text.clear();
    unknown_keys_.clear();
    nlohmann::json::sax_parse(line, this);
  }

  [[nodiscard]] Fields fields() const {
    Fields fields{.others = others_};
    std::copy(texts_.begin(), texts_.end(), fields.texts.begin());
    return fields;
  }
  [[nodiscard]] bool is_answer() const { return answer_ && texts_[index_of(Field::Source)].empty(); }
  [[nodiscard]] const std::vector<std::string>& unknown_keys() const { return unknown_keys_; }

  // A strength of null is unknown, which must not read as the default of 1.
  bool null() override { return add(field_ == Field::Strength ? "null" : ""); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& spelling) override {
    // A double would merge the names 1.1 and 1.10, and long ids that differ in their last digits.
    if (field_ == Field::Head || field_ == Field::Relation || field_ == Field::Tail ||
        field_ == Field::Source ||
        std::ranges::count_if(spelling, is_digit) > std::numeric_limits<double>::digits10)
      return add(spelling);
    number_.clear();
    append_number(number_, value);
    return add(number_);
  }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return depth_ > 0 ? open(true) : not_an_object(); }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }

  bool key(string_t& name) override {
    if (depth_ > 1) {
      place_ = mix_hash(place_, text_hash(name));
      return true;
    }
    // Most lines have the keys of the line before them, in the same order.
    Key& known = keys_[keys_read_++ % keys_.size()];
    if (known.name != name) {
      known = {name, field_named(name), marks_answers(name)};
    }
    field_ = known.field;
    // In KGX the `predicate` counts, and the `relation` is only the term that the source used.
    if (field_ == Field::Relation) {
      if (relation_key_ == "relation" && name == "predicate") texts_[index_of(Field::Relation)].clear();
      if (relation_key_ == "predicate" && name == "relation") field_.reset();
      relation_key_ = name;
    }
    if (!field_) place_ = text_hash(name);
    answer_ = answer_ || known.marks_answer;
    if (!known.field && unknown_keys_.size() < most_warnings) unknown_keys_.push_back(name);
    if (field_ && !texts_[index_of(*field_)].empty())
      throw Fault({offset_, fmt::format("the {} is given twice", name_of(*field_))});
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    throw invalid_json_at(offset_, position);
  }

 private:
  struct Key {
    std::string name;
    std::optional<Field> field;
    bool marks_answer = false;
  };

  bool not_an_object() const { throw no_json_object_at(offset_); }

  bool open(bool array) {
    if (field_ && !(array && depth_ == 1 && field_ == Field::Bins)) {
      throw Fault({offset_, fmt::format("the {} must be a single value", name_of(*field_))});
    }
    if (++depth_ > static_cast<int>(limits::nesting)) refuse_nesting(offset_);
    return true;
  }

  bool add(std::string_view value) {
    if (depth_ == 0) return not_an_object();
    if (field_) {
      texts_[index_of(*field_)].append(value).append(depth_ > 1 ? " " : "");
    } else {
      others_ += digest_of_cell(place_++, value);
    }
    return true;
  }

  std::array<Key, 32> keys_;
  std::size_t keys_read_ = 0;
  std::string number_;
  std::string relation_key_;
  std::size_t offset_ = 0;
  int depth_ = 0;
  std::optional<Field> field_;
  std::uint64_t others_ = 0;
  std::uint64_t place_ = 0;  ///< tells apart the values under keys that are no field
  bool answer_ = false;
  std::array<std::string, field_count> texts_;
  std::vector<std::string> unknown_keys_;
};

Piece parse_objects(const Document& document, const Stretch& stretch) {
  Piece piece;
  const TableLayout no_columns;
  RecordReader records(document, piece, no_columns);
  JsonFields object;
  std::set<std::string> warned_keys;
  for_each_json_line(document, stretch, piece, [&](std::string_view line, std::size_t offset) {
    const RecordReader::Place place{offset, piece.lines};
    object.read(line, offset);
    try {
      if (object.is_answer()) return records.read_answer(object.fields(), place);
      records.read(object.fields(), place);
    } catch (const Error& error) {
      const std::size_t key =
          line.find(fmt::format("\"{}\"", name_of(records.blamed().value_or(Field::Head))));
      throw Fault({place.offset + (key == std::string_view::npos ? 0 : key), error.message(), error.kind()});
    }
    for (const std::string& key : object.unknown_keys()) {
      if (warned_keys.size() < most_warnings && warned_keys.insert(key).second)
        piece.warn(place.offset, unknown_field_warning("key", key));
    }
  });
  return piece;
}

}  // namespace

Parsed parse_json_lines(const Document& document) {
  if (std::optional<Parsed> parsed = parse_json_as_cells(document)) return *std::move(parsed);
  return parse_in_pieces(document, 0,
                         [&](const Stretch& stretch) { return parse_objects(document, stretch); });
}

}  // namespace credence
