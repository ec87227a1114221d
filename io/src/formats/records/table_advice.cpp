// Spells out a pattern and a key from the table's own columns, so that the flags can be pasted.
#include "formats/records/table_advice.hpp"

#include <fmt/ranges.h>

#include <set>

#include "formats/records/fields.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::size_t most_advised_columns = 4;

class Adviser {
 public:
  Adviser(std::span<const SampleRow> rows, bool has_header)
      : first_(rows.front().cells), has_header_(has_header), body_(rows.subspan(has_header ? 1 : 0)) {}

  [[nodiscard]] std::string fact_flags() const {
    std::string relation = "row";
    std::string strength;
    std::vector<std::string> arguments;
    const bool names_ends = has_header_ && std::ranges::count(first_, Field::Tail, field_hinted_by) != 0;
    for (std::size_t column = 0; column < first_.size(); ++column) {
      const Field field = field_hinted_by(has_header_ ? first_[column] : "").value_or(Field::Atom);
      const bool is_end = field == Field::Head || field == Field::Tail || field == Field::Source;
      const bool is_last_of_edge = !has_header_ && column == 2 && first_.size() == 3;
      if ((field == Field::Strength || is_last_of_edge) && holds_probabilities(column)) {
        strength = fmt::format(" --strength '{}'", name_of_column(column));
      } else if (field == Field::Relation) {
        relation = name_of_column(column);
      } else if (arguments.size() < most_advised_columns && (is_end || !names_ends)) {
        arguments.insert(field == Field::Head ? arguments.begin() : arguments.end(), name_of_column(column));
      }
    }
    if (relation == "row" && arguments.size() == 2) relation = "edge";
    return fmt::format("--fact '{}({})'{}", relation, fmt::join(arguments, ", "), strength);
  }

  /// The first column, unless its cells repeat.
  [[nodiscard]] std::string key() const {
    std::set<std::string_view> seen;
    const auto is_new = [&](const SampleRow& row) { return seen.insert(row.cells.front()).second; };
    return std::ranges::all_of(body_, is_new) ? name_of_column(0) : "$0";
  }

 private:
  [[nodiscard]] std::string name_of_column(std::size_t column) const {
    const std::string& name = first_[column];
    const bool is_plain = has_header_ && !name.empty() && name.size() <= 40 && printable(name) == name &&
                          name.find_first_of("()[],\"'\\$") == std::string::npos;
    return is_plain ? name : fmt::format("${}", column + 1);
  }

  [[nodiscard]] bool holds_probabilities(std::size_t column) const {
    return std::ranges::all_of(body_, [&](const SampleRow& row) {
      const std::optional<double> value = column < row.cells.size() ? parse_number(row.cells[column]) : 1;
      return value >= 0 && value <= 1;
    });
  }

  std::span<const std::string> first_;
  bool has_header_;
  std::span<const SampleRow> body_;
};

}  // namespace

std::string advice_on_flags(std::span<const SampleRow> rows, bool has_header) {
  if (rows.empty() || rows.front().filled() < 2) return "";
  const Adviser adviser(rows, has_header);
  const std::string advice = ". To say what a row means, pass " + adviser.fact_flags();
  return has_header ? fmt::format("{}; or for a fact in each cell, --key '{}'", advice, adviser.key())
                    : advice;
}

}  // namespace credence
