// What the rows of a table say, for one that is not head, relation and tail.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace credence {

/// A column is named as in the header, or as "$1", "$2" and so on. "$0" is a name for the row itself.
struct TableMeaning {
  /// Each row states each of these patterns, such as "binds(gene, protein)".
  std::vector<std::string> facts;
  /// These columns name the row's case, and each other cell is the fact `column(keys..., cell)`.
  std::vector<std::string> keys;
  std::string strength;
  std::string time;
  /// Whether the first row names the columns. By default it does, unless the facts only number them.
  std::optional<bool> header;
  /// The cells that count as empty, in place of the usual NA, NULL and the like.
  std::vector<std::string> missing;

  /// Whether it says which facts the rows state, and not only with what value.
  [[nodiscard]] bool gives_facts() const { return !facts.empty() || !keys.empty(); }
  [[nodiscard]] bool names_columns() const { return gives_facts() || !strength.empty() || !time.empty(); }
};

}  // namespace credence
