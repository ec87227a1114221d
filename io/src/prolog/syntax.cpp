// Judges a text by how it opens and ends, with no more than the scanner.
#include "credence/io/syntax.hpp"

#include "credence/io/byte_order_mark.hpp"
#include "formats/lexer.hpp"
#include "prolog/names.hpp"
#include "prolog/scanner.hpp"
#include "prolog/short_form.hpp"

namespace credence {
namespace {

/// How a text ends, if it is read as ProbLog.
enum class TextEnd : std::uint8_t { FullStop, WithinClause, Other };

TextEnd end_of(std::string_view text) try {
  using Kind = prolog::Lexeme::Kind;
  prolog::Scanner scanner(text, 0);
  prolog::Lexeme last{.kind = Kind::FullStop};
  bool in_clause = false;
  std::ptrdiff_t depth = 0;
  for (prolog::Lexeme next; scanner.next(next), next.kind != Kind::End; last = next) {
    if (next.kind == Kind::Open || next.kind == Kind::OpenList) ++depth;
    if (next.kind == Kind::Close || next.kind == Kind::CloseList) --depth;
    if (next.kind == Kind::FullStop) in_clause = false;
    if (depth != 0 || next.op == nullptr) continue;
    // A name may hold `::`, as `std::vector` does, but hardly after a number or a parenthesis.
    const bool annotates = next.text == "::" && (last.kind == Kind::Number || last.kind == Kind::Close);
    in_clause = in_clause || annotates || next.text == ":-" || next.text == "?-" || next.text == "<-";
  }
  if (in_clause) return TextEnd::WithinClause;
  return last.kind == Kind::FullStop && depth == 0 ? TextEnd::FullStop : TextEnd::Other;
} catch (const Fault&) {
  return TextEnd::Other;
}

bool opens_as_atomese(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  // No type starts with a digit, but a probability such as `(1/3)::a` does.
  if (text.size() > 1 && text[0] == '(' && text[1] >= '0' && text[1] <= '9') return false;
  return text.find_first_not_of("();#!") != 0 || text.starts_with("\xC2\xA0");
}

}  // namespace

Syntax syntax_of(std::string_view text) {
  text = without_byte_order_mark(text);
  if (opens_as_atomese(text)) return Syntax::Atomese;
  const bool stops = prolog::without_final_blanks(text).ends_with('.') || end_of(text) == TextEnd::FullStop;
  return stops ? Syntax::Clauses : Syntax::ShortForm;
}

bool is_unfinished(std::string_view text) {
  const TextEnd end = opens_as_atomese(text) ? TextEnd::Other : end_of(text);
  if (end == TextEnd::Other) return is_unfinished_expression(text);
  return end == TextEnd::WithinClause;
}

bool lacks_full_stop(std::string_view text) { return end_of(text) == TextEnd::WithinClause; }

}  // namespace credence
