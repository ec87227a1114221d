// Flattens each object to cells, and lays out a table for each set of keys that it meets.
#include "formats/records/json_cells.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "credence/atomspace/limits.hpp"
#include "formats/records/declared_table.hpp"
#include "formats/records/record_reader.hpp"

namespace credence {
namespace {

/// The keys of so much text stand for those of the file, when a declared column is looked for.
constexpr std::size_t json_sample_bytes = std::size_t{64} << 10U;
constexpr std::size_t most_kept_shapes = 256;

/// The keys of an object, with dots between nested ones, and which of them hold several values.
struct JsonShape {
  std::vector<std::string> names;
  std::vector<bool> is_list;

  friend bool operator<(const JsonShape& left, const JsonShape& right) {
    return std::tie(left.names, left.is_list) < std::tie(right.names, right.is_list);
  }
};

class JsonCells final : public nlohmann::json_sax<nlohmann::json> {
 public:
  void read(std::string_view line, std::size_t offset) {
    offset_ = offset;
    path_.clear();
    shape_.names.clear();
    shape_.is_list.clear();
    texts_.clear();
    nlohmann::json::sax_parse(line, this);
    cells_.assign(texts_.begin(), texts_.end());
  }

  [[nodiscard]] const JsonShape& shape() const { return shape_; }
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }

  bool null() override { return add(""); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& spelling) override { return add(spelling); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return add("") && open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    path_.resize(starts_.back());
    path_.append(path_.empty() ? "" : ".").append(name);
    if (path_.size() > longest_path) throw Fault({offset_, "a key is too long", Error::Kind::Limit});
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    throw invalid_json_at(offset_, position);
  }

 private:
  static constexpr std::size_t longest_path = 1024;

  bool open() {
    starts_.push_back(path_.size());
    if (starts_.size() > limits::nesting) refuse_nesting(offset_);
    return true;
  }

  bool close() {
    path_.resize(starts_.back());
    starts_.pop_back();
    return true;
  }

  bool add(std::string_view value) {
    if (starts_.empty()) throw no_json_object_at(offset_);
    if (texts_.empty() || shape_.names.back() != path_) {
      shape_.names.push_back(path_);
      shape_.is_list.push_back(false);
      texts_.emplace_back();
    } else if (!texts_.back().empty()) {
      shape_.is_list.back() = true;
      texts_.back() += json_item_separator;
    }
    texts_.back() += value;
    return true;
  }

  std::size_t offset_ = 0;
  std::string path_;
  std::vector<std::size_t> starts_;  ///< the length of the path at each open bracket
  JsonShape shape_;
  std::vector<std::string> texts_;
  std::vector<std::string_view> cells_;
};

/// A fact is stated for each item of the one list that it names.
void mark_lists(TableLayout& layout, const JsonShape& shape, std::size_t offset) {
  for (RowFact& fact : layout.facts) {
    fact.separator = '\0';
    fact.pattern.walk([&](const FactPattern& part) {
      if (part.kind != FactPattern::Kind::Cell || part.column >= shape.names.size() ||
          !shape.is_list[part.column])
        return;
      if (fact.separator != '\0' && fact.list != part.column)
        throw Fault({offset, "a fact can take the items of only one array"});
      fact.list = part.column;
      fact.separator = json_item_separator;
    });
  }
  for (std::size_t column = 0; column < shape.names.size(); ++column) {
    if (shape.is_list[column] && layout.columns[column])
      throw Fault(
          {offset, "the " + std::string(name_of(*layout.columns[column])) + " must be a single value"});
  }
}

class JsonRowReader {
 public:
  JsonRowReader(const Document& document, const DeclaredTable& declared, bool is_of_nodes)
      : document_(document), declared_(declared), is_of_nodes_(is_of_nodes) {}

  /// `rows` counts those of all pieces, if they are numbered.
  Piece parse(const Stretch& stretch, std::size_t* rows) {
    if (rows != nullptr) parse_only_in_order(stretch, piece_);
    for_each_json_line(document_, stretch, piece_, [&](std::string_view line, std::size_t offset) {
      object_.read(line, offset);
      try {
        table_at(offset).records->read_row(
            {object_.cells(), offset, piece_.lines, rows != nullptr ? ++*rows : 0});
      } catch (const Error& error) {
        throw Fault({offset, error.message(), error.kind()});
      }
    });
    return std::move(piece_);
  }

 private:
  struct Table {
    TableLayout layout;
    std::optional<RecordReader> records;
  };

  Table& table_at(std::size_t offset) {
    if (const auto found = tables_.find(object_.shape()); found != tables_.end()) return found->second;
    if (tables_.size() == most_kept_shapes) tables_.clear();
    Table& table = tables_[object_.shape()];
    std::vector<std::string> names = object_.shape().names;
    // A node of KGX may lack the category by which the file was known.
    if (is_of_nodes_ && !column_named(names, "category")) names.emplace_back("category");
    table.layout = layout_of_names(names, declared_, UnknownColumn::TakeAsEmpty, offset);
    mark_lists(table.layout, object_.shape(), offset);
    warn_of_lone_confidence(table.layout, offset);
    for (const Remark& remark : table.layout.warnings) piece_.warn(offset, remark.message);
    table.records.emplace(document_, piece_, table.layout);
    return table;
  }

  const Document& document_;
  const DeclaredTable& declared_;
  bool is_of_nodes_;
  Piece piece_;
  JsonCells object_;
  std::map<JsonShape, Table> tables_;
};

bool has_usual_fields(const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [](const std::string& name) {
    return field_named(name) == Field::Head || field_named(name) == Field::Atom;
  });
}

/// The keys of the first object, or if `all`, of the first ones.
std::vector<std::string> first_keys(const Document& document, bool all) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  Piece counted;
  JsonCells object;
  const Stretch sample{0, std::min(document.text.size(), json_sample_bytes)};
  for_each_json_line(document, sample, counted, [&](std::string_view line, std::size_t offset) {
    if (!all && !names.empty()) return;
    object.read(line, offset);
    for (const std::string& name : object.shape().names) {
      if (seen.insert(name).second) names.push_back(name);
    }
  });
  return names;
}

}  // namespace

std::optional<Parsed> parse_json_as_cells(const Document& document) try {
  const DeclaredTable declared(document.options.table);
  const bool is_declared = declared.meaning().names_columns();
  const std::vector<std::string> names = first_keys(document, is_declared);
  if (names.empty() || (has_usual_fields(names) && (!is_declared || declared.is_for_another_table(names))))
    return std::nullopt;
  const TableLayout first = layout_of_names(names, declared, UnknownColumn::Refuse);
  const bool is_of_nodes = first.is_known_export && !first.keys.empty() && column_named(names, "category");
  std::size_t rows = 0;
  return parse_in_pieces(document, 0, [&](const Stretch& stretch) {
    return JsonRowReader(document, declared, is_of_nodes)
        .parse(stretch, first.numbers_rows() ? &rows : nullptr);
  });
} catch (const Fault& fault) {
  throw document.error_of(fault);
}

}  // namespace credence
