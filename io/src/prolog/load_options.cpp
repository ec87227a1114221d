// Spells each option's term as the command line would have it.
#include "prolog/load_options.hpp"

#include "formats/lexer.hpp"
#include "prolog/fact_pattern.hpp"

namespace credence::prolog {
namespace {

/// In the short form, where a capital opens a column's name like any other letter.
void append_pattern(std::string& out, TermParser& parser, const Term& term) {
  const bool is_list = term.kind == Term::Kind::List;
  term.kind == Term::Kind::Quoted ? append_quoted(out, term.text) : static_cast<void>(out += term.text);
  if (!term.is_compound) return;
  out += is_list ? '[' : '(';
  for (const Term& argument : parser.arguments(term)) {
    if (&argument != parser.arguments(term).data()) out += ", ";
    append_pattern(out, parser, argument);
  }
  out += is_list ? ']' : ')';
}

std::string word_of(const Term& term) {
  if (term.is_compound) refuse(term.offset, "this must be one name; put it in quotes");
  return (term.is_negative ? "-" : "") + std::string(term.text);
}

void apply_option(TermParser& parser, const Term& option, ReadOptions& options) {
  const std::span<const Term> arguments = parser.arguments(option);
  TableMeaning& table = options.table;
  if (option.kind == Term::Kind::List) {
    for (const Term& item : arguments) apply_option(parser, item, options);
  } else if (option.is("fact", 1)) {
    std::string& pattern = table.facts.emplace_back(arguments[0].is_compound ? "" : arguments[0].text);
    if (arguments[0].is_compound) append_pattern(pattern, parser, arguments[0]);
    static_cast<void>(parse_fact_patterns(pattern));  // so that a fault is shown here
  } else if (option.is("key", 1)) {
    table.keys.push_back(word_of(arguments[0]));
  } else if (option.is("strength", 1)) {
    table.strength = word_of(arguments[0]);
  } else if (option.is("time", 1)) {
    table.time = word_of(arguments[0]);
  } else if (option.is("missing", 1)) {
    table.missing.push_back(word_of(arguments[0]));
  } else if (option.is("header", 1) && (arguments[0].is("yes", 0) || arguments[0].is("no", 0))) {
    table.header = arguments[0].is("yes");
  } else if (option.is("relation", 2)) {
    options.relation_types[word_of(arguments[0])] = word_of(arguments[1]);
  } else if (option.is("format", 1) && format_named(arguments[0].text)) {
    options.format = format_named(arguments[0].text);
  } else {
    refuse(
        option.offset,
        "load takes the options fact(PATTERN), key(COLUMN), strength(COLUMN), time(COLUMN), missing(CELL), "
        "header(yes) or header(no), relation(NAME, TYPE) and format(EXTENSION)");
  }
}

}  // namespace

ReadOptions load_options(TermParser& parser, std::span<const Term> terms, const ReadOptions& outer) {
  ReadOptions options = outer;
  options.format.reset();
  options.table = {};
  for (const Term& term : terms) {
    try {
      apply_option(parser, term, options);
    } catch (const Error& error) {
      refuse(term.offset, error.message());
    }
  }
  return options;
}

}  // namespace credence::prolog
