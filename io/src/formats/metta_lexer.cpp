// Each look ahead runs on a copy of the lexer.
#include "formats/metta_lexer.hpp"

#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {

MettaLexer::Opened MettaLexer::open() {
  Opened form{.offset = offset(), .line = line()};
  take();
  if (next_in(form) == Token::Symbol) form.head = take_symbol();
  return form;
}

Token MettaLexer::next_in(const Opened& form) {
  const Token token = peek();
  if (token == Token::End) fail_unclosed(form.offset);
  return token;
}

void MettaLexer::skip_member(const Opened& form) {
  const Token token = next_in(form);
  if (token == Token::Open) skip_form(open().offset);
  if (token == Token::String) take_string();
  if (token == Token::Symbol) take_symbol();
}

std::string_view MettaLexer::take_head() {
  if (peek() != Token::Open) return "";
  take();
  return peek() == Token::Symbol ? take_symbol() : "";
}

std::string_view MettaLexer::next_head() const { return MettaLexer(*this).take_head(); }

bool MettaLexer::has_value_next() const {
  MettaLexer ahead = *this;
  return lower_case(ahead.take_head()) == "stv" && ahead.peek() == Token::Symbol &&
         !ahead.take_symbol().starts_with('$');
}

bool MettaLexer::is_valued(const Opened& form) const {
  if (!form.head.empty() && form.head != ":" && form.head != metta_measure) return false;
  MettaLexer ahead = *this;
  if (form.head == ":") ahead.skip_member(form);
  if (form.head == ":" && ahead.has_measure_next()) ahead.open();
  ahead.skip_member(form);
  return ahead.has_value_next();
}

bool MettaLexer::is_truth_value(const Opened& form) const {
  if (!form.head.ends_with("tv") && !form.head.ends_with("TV") && !form.head.ends_with("TruthValue"))
    return false;
  MettaLexer ahead = *this;
  return ahead.peek() == Token::Symbol && parse_number(ahead.take_symbol());
}

std::optional<std::size_t> MettaLexer::find_value(const Opened& form) const {
  MettaLexer ahead = *this;
  for (std::size_t depth = 1; depth != 0;) {
    const Token token = ahead.next_in(form);
    if (token == Token::Open) {
      if (const Opened inner = ahead.open(); ahead.is_truth_value(inner)) return inner.offset;
      ++depth;
    } else if (token == Token::Close) {
      ahead.take();
      --depth;
    } else {
      ahead.skip_member(form);
    }
  }
  return std::nullopt;
}

std::string_view metta_connective(std::string_view head) {
  using Symbol = std::pair<std::string_view, std::string_view>;
  constexpr auto symbols = std::to_array<Symbol>({{",", "And"},
                                                  {"∧", "And"},
                                                  {"⋀", "And"},
                                                  {"Premises", "And"},
                                                  {"Conclusions", "And"},
                                                  {"∨", "Or"},
                                                  {"⋁", "Or"},
                                                  {"¬", "Not"},
                                                  {"→", "Implication"},
                                                  {"⇒", "Implication"},
                                                  {"⟹", "Implication"},
                                                  {"⟶", "Implication"},
                                                  {"=>", "Implication"},
                                                  {"==>", "Implication"},
                                                  {"↔", "Equivalence"},
                                                  {"⇔", "Equivalence"},
                                                  {"⟺", "Equivalence"},
                                                  {"<=>", "Equivalence"}});
  const auto* found = std::ranges::find(symbols, head, &Symbol::first);
  return found == symbols.end() ? head : found->second;
}

}  // namespace credence
