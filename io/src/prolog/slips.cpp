// Each test gives up at its first byte or term, since every fact of a file comes here.
#include "prolog/slips.hpp"

#include "text/unicode.hpp"

namespace credence::prolog {

void refuse_foreign_opening(std::string_view text, std::size_t start) {
  const std::string_view rest = text.substr(start);
  if (rest.starts_with("# ")) refuse(start, "a comment opens with '%', not with '#'");
  if (is_digit(rest[0]) &&
      rest.substr(std::min(rest.find_first_not_of("0123456789."), rest.size())).starts_with("%::"))
    refuse(start, "'%' opens a comment; write a probability such as 30% as 0.3");
}

void check_for_slips(TermParser& parser, const Term& head, std::string_view text, Piece& piece) {
  const std::span<const Term> arguments = parser.arguments(head);
  if (head.is(":", 2) && arguments[0].kind == Term::Kind::Number && arguments[0].text.starts_with("0."))
    refuse(head.offset, "a probability takes two colons, as in 0.3::rain");
  if (head.is("functional", 1) && arguments[0].is("/", 2))
    piece.warn(head.offset, "this is read as a fact; as a directive, it needs ':-' before it");
  for (const Term& argument : arguments) {
    if (!argument.is("-", 2)) continue;
    const std::span<const Term> sides = parser.arguments(argument);
    const bool looks_like_a_name = argument.offset > sides[0].offset && sides[0].kind == Term::Kind::Name &&
                                   sides[1].kind != Term::Kind::Variable &&
                                   text[argument.offset - 1] != ' ' && text[argument.offset + 1] != ' ';
    if (looks_like_a_name)
      piece.warn(
          argument.offset,
          "this '-' joins two terms; a name with a hyphen needs single quotes, and a pair may have blanks");
  }
}

}  // namespace credence::prolog
