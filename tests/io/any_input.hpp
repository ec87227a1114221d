// What must hold of any bytes in any format. The fuzzers and a seeded test both check it.
#pragma once

#include "base.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/times.hpp"

namespace credence::testing {

/// Either the bytes are refused and nothing is kept, or they give a base that `again` gives back unchanged.
/// Returns what went wrong, if anything.
inline std::string fault_in_reading(std::string_view bytes, Format format, Format again,
                                    const TableMeaning& meaning = {}) {
  Base base;
  try {
    base.reader.load_text(bytes, "text", {.format = format, .table = meaning});
  } catch (const Error&) {
    return base.space.size() == 0 ? "" : "part of a refused input was kept";
  }
  Base copy;
  copy.load(base.exported(again), again, "export");
  return copy.statements(true) == base.statements(true) ? "" : "the export differs";
}

/// The first line serves as a pattern, a key, a span and a time, and the rest is a table or JSON Lines.
inline std::string fault_in_declaring(std::string_view bytes) {
  const std::string first(bytes.substr(0, bytes.find('\n')));
  const std::string_view table = bytes.substr(std::min(first.size() + 1, bytes.size()));
  error_of([&] { return parse_span(first); });
  error_of([&] { return parse_time(first); });
  const Format format = table.starts_with('{') ? Format::JsonLines : Format::Csv;
  return fault_in_reading(table, format, Format::Atomese, {.facts = {first}}) +
         fault_in_reading(table, format, Format::Tsv, {.keys = {first}}) +
         fault_in_reading(table, format, Format::Protobuf, {.keys = {"$0"}});
}

/// Any bytes are a question or get an Error, and what they ask can be printed.
inline void ask_in_short_form(std::string_view bytes) {
  Base base;
  base.load("rain. likes(ann, '[x]'). stv(1, 0.9)::Member(Word:cats, plural).", Format::Prolog);
  error_of([&] {
    for (const AtomId atom : base.reader.parse_questions(bytes, "question"))
      static_cast<void>(to_brief(base.space, atom));
  });
}

}  // namespace credence::testing
