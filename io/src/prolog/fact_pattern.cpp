// Reads a pattern with the parser of the short form.
#include "prolog/fact_pattern.hpp"

#include <fmt/format.h>

#include "prolog/term_parser.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

FactPattern pattern_of(prolog::TermParser& parser, const prolog::Term& term) {
  using enum prolog::Term::Kind;
  const std::span<const prolog::Term> arguments = parser.arguments(term);
  if (term.kind == Typed && !arguments[0].is_compound) {
    FactPattern node = pattern_of(parser, arguments[0]);
    node.type = term.text;
    return node;
  }
  if (term.kind == Typed || term.kind == PartialList || term.is("\\+", 1) || term.is_implication())
    prolog::refuse(term.offset,
                   "a pattern is a fact, such as likes(person, food) or Not(likes(person, food))");
  FactPattern word{.kind = term.kind == Quoted ? FactPattern::Kind::Quoted : FactPattern::Kind::Word,
                   .text = std::string(term.text)};
  if (!term.is_compound) return word;
  FactPattern compound = term.kind == List ? FactPattern{.kind = FactPattern::Kind::Link, .type = "List"}
                                           : FactPattern::relation({std::move(word)});
  for (const prolog::Term& argument : arguments) compound.parts.push_back(pattern_of(parser, argument));
  return compound;
}

}  // namespace

std::vector<FactPattern> parse_fact_patterns(std::string_view text) try {
  // The short form asks a base about names, but a pattern must mean the same in any.
  static const AtomSpace no_base;
  prolog::Scanner scanner(text, 0, &no_base);
  prolog::TermParser parser(scanner);
  const prolog::Term whole = parser.read();
  std::vector<FactPattern> facts;
  for (const prolog::Term& term :
       whole.is_chain(",") ? std::span<const prolog::Term>(parser.arguments(whole)) : std::span(&whole, 1)) {
    facts.push_back(pattern_of(parser, term));
    if (facts.back().parts.empty())
      prolog::refuse(term.offset, "a pattern is a relation with its columns, such as likes(person, food)");
  }
  return facts;
} catch (const Fault& fault) {
  throw Error(Error::Kind::Usage,
              fmt::format("the fact {} cannot be read: {}", quoted_for_message(text), fault.remark.message));
}

}  // namespace credence
