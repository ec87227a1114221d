// A space with its reader, and ways to see all that it holds as text.
#pragma once

#include <fmt/ranges.h>

#include <set>
#include <string>

#include "credence/io/atomese.hpp"
#include "credence/io/export.hpp"
#include "credence/io/reader.hpp"
#include "credence/io/syntax.hpp"

namespace credence::testing {

using Lines = std::multiset<std::string>;

struct Base {
  explicit Base(double k = 1) : space(k) {}

  LoadReport load(std::string_view text, Format format = Format::Atomese,
                  const std::string& source = "text") {
    return reader.load_text(text, source, {.format = format});
  }

  AtomId atom(std::string_view text) { return reader.parse_questions(text, "question").at(0); }

  [[nodiscard]] std::string exported(Format format) const {
    std::string bytes;
    export_base(space, {.format = format}, [&](std::string_view part) { bytes += part; });
    return bytes;
  }

  /// "atom strength confidence" for each atom with evidence.
  [[nodiscard]] Lines facts() const {
    Lines lines;
    for_each_atom([&](AtomId atom) {
      const TruthValue value = space.evidence(atom);
      if (value.known())
        lines.insert(fmt::format("{} {:.6g} {:.6g}", to_atomese(space, atom), value.strength,
                                 confidence_of(value.count, space.k())));
    });
    return lines;
  }

  /// Every statement with its source, to the last bit. An export leaves out the folder of a distant file, so
  /// `files_by_bytes` names each file by its digest.
  [[nodiscard]] Lines statements(bool files_by_bytes = false) const {
    const auto name_of = [&](const Source& source) {
      return files_by_bytes && source.original ? std::to_string(source.id) : source.name;
    };
    Lines lines;
    for_each_atom([&](AtomId stated) {
      space.visit_statements(stated, [&](AtomId atom, const Statement& said, std::span<const float> bins) {
        lines.insert(
            fmt::format("{} {} {} [{}] {}{}{}", to_atomese(space, atom), said.value.strength,
                        said.value.count, fmt::join(bins, " "), name_of(space.source_info(said.source)),
                        said.cause == 0 ? "" : fmt::format(" cause {}", said.cause),
                        said.time == Time::none ? "" : fmt::format(" time {}", index_of(said.time))));
      });
    });
    return lines;
  }

  template <class Visit>
  void for_each_atom(const Visit& visit) const {
    for (std::uint32_t id = 1; id < space.id_limit(); ++id) {
      if (space.type(AtomId{id}) != Type::none) visit(AtomId{id});
    }
  }

  AtomSpace space;
  Reader reader{space};
};

inline Lines facts_of(std::string_view text, Format format = Format::Atomese) {
  Base base;
  base.load(text, format);
  return base.facts();
}

/// The message of the Error that `work` throws, or "no error".
template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// The message for a bad text, of which nothing may be kept.
inline std::string refusal_of(std::string_view text, Format format = Format::Atomese) {
  Base base;
  const std::string message = error_of([&] { base.load(text, format); });
  return message == "no error" || base.space.size() == 0 ? message : "part of the text was kept";
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace credence::testing
