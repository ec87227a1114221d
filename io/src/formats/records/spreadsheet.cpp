// Which texts a spreadsheet would interpret.
#include "credence/io/spreadsheet.hpp"

#include <algorithm>
#include <array>

#include "text/months.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr auto formula_openings =
    std::to_array<std::string_view>({"=", "+", "-", "@", "#", "＝", "＋", "－", "＠"});

/// The words that may stand between the digits of a number, a date or a time. Months may be cut short.
constexpr auto number_words = std::to_array<std::string_view>({"e", "t", "a", "p", "am", "pm"});

bool is_number_word(std::string_view word) {
  return std::find(number_words.begin(), number_words.end(), word) != number_words.end() ||
         month_named(word) != 0;
}

/// "007", "1e5", "3/4", "12:30 pm", and the genes SEPT2 and MARCH1.
bool looks_like_a_value(std::string_view text) {
  constexpr std::size_t longest_word = 9;
  bool digits = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("0123456789 .,:/-+%$()", at), text.size());
    if (end == at) {
      digits = digits || (text[at] >= '0' && text[at] <= '9');
      ++at;
      continue;
    }
    if (end - at > longest_word) return false;
    const std::string word = lower_case(text.substr(at, end - at));
    if (end - at == text.size()) return word == "true" || word == "false";
    // Only a month can open a value, so "a1" and "p53" are names.
    if (!is_number_word(word) || (at == 0 && word.size() < 3)) return false;
    at = end;
  }
  return digits;
}

/// Apostrophes in front make no difference, so that adding one can always be undone.
bool needs_apostrophe(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' \t\r\n"), text.size()));
  return std::any_of(formula_openings.begin(), formula_openings.end(),
                     [&](std::string_view opening) { return text.starts_with(opening); }) ||
         looks_like_a_value(text);
}

}  // namespace

void append_text_cell(std::string& out, std::string_view text) {
  // Any separator is quoted, since a spreadsheet may split at another one than ours.
  const bool quoted =
      text.starts_with(' ') || text.ends_with(' ') || std::any_of(text.begin(), text.end(), [](char byte) {
        return byte == '"' || byte == ',' || byte == ';' || byte == '\t' || byte == '\r' || byte == '\n';
      });
  if (quoted) out += '"';
  if (needs_apostrophe(text)) out += '\'';
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos;
       text.remove_prefix(quote + 1)) {
    out.append(text.substr(0, quote)).append("\"\"");
  }
  out += text;
  if (quoted) out += '"';
}

std::string_view text_of_cell(std::string_view cell) {
  return cell.starts_with('\'') && needs_apostrophe(cell) ? cell.substr(1) : cell;
}

}  // namespace credence
