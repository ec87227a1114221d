// The parser and the encoder of ProbLog, with the scanner in its other mode.
#include "prolog/short_form.hpp"

#include <algorithm>

#include "prolog/encoder.hpp"

namespace credence {
namespace {

/// Nearly any text is a name, so a sentence or the name of a file that is told by mistake must not become a
/// fact.
void check_told(const prolog::Term& term, std::string_view text, const AtomSpace& base) {
  if (term.is("\\+", 1)) prolog::refuse(term.offset, "to say that something is false, put it in Not(...)");
  std::string word(term.text);
  std::ranges::replace(word, '-', '_');
  const bool is_one_name = !term.is_compound && (prolog::is_plain_name(word) || stated_type(base, term.text));
  if (!is_one_name && text.find_first_of("(\"") == std::string_view::npos)
    prolog::refuse(0,
                   "this is no atom; a proposition that is not one word in lower case needs double quotes");
}

}  // namespace

Parsed parse_short_form(const Document& document, const AtomeseScope& scope, const AtomSpace& base) {
  const bool asking = scope.purpose != AtomeseScope::Purpose::Statements;
  return parse_in_pieces(document, 0, [&](const Stretch& /*stretch*/) {
    Piece piece{.end = document.text.size()};
    prolog::Scanner scanner(document.text, 0, &base);
    prolog::TermParser parser(scanner);
    const prolog::Term term = parser.read();
    if (!stated_type(base, term.text) && lacks_full_stop(document.text))
      prolog::refuse(document.text.size(), "a clause ends in a full stop");
    if (!asking) check_told(term, document.text, base);
    prolog::Encoder encoder(document, parser, piece, prolog::Encoder::ShortForm{base, asking});
    try {
      const Batch::Ref atom = encoder.formula(term, prolog::Place::Outermost);
      const Type type = piece.batch.builtin_type(atom);
      // The value of a class is a base rate, and no one means a base rate of 1 by leaving it out.
      const bool is_fact = piece.batch.is_node(atom) ? type == Type::Predicate : type != Type::Lambda;
      piece.batch.claims().push_back({.atom = atom,
                                      .role = asking ? Batch::Role::Asked : Batch::Role::Implied,
                                      .value = is_fact ? document.default_value() : TruthValue{}});
    } catch (const Error& error) {
      throw Fault({encoder.blame(), error.message(), error.kind()});
    }
    return piece;
  });
}

AtomId with_stated_scope(const AtomSpace& base, AtomId atom, std::string_view text) {
  const std::span<const AtomId> sides = base.children(atom);
  const bool has_arrow = text.find(prolog::printed_arrow) != std::string_view::npos ||
                         text.find(prolog::typed_arrow) != std::string_view::npos;
  if (!has_arrow || base.type(atom) != Type::Implication || sides.size() != 2 || base.has_statements(atom))
    return atom;
  AtomId found = atom;
  for (const AtomId link : base.incoming(sides[0], Side::Later, Tier::Stated)) {
    const bool matches = base.type(link) == Type::ImplicationScope &&
                         std::ranges::equal(base.children(link).subspan(1), sides);
    if (matches && (found == atom || base.hash(link) < base.hash(found))) found = link;
  }
  return found;
}

}  // namespace credence
