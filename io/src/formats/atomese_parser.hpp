// Reads Atomese. Nothing in it is executed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "formats/atomese_heads.hpp"
#include "formats/written_value.hpp"
#include "parsing/parsing.hpp"

namespace credence {

/// Another name for the symbol that opens a form.
struct Alias {
  std::string symbol;
};

using Definition = std::variant<std::shared_ptr<Batch::Shared>, WrittenValue, Alias>;
using Definitions = std::map<std::string, Definition, std::less<>>;

struct AtomeseScope {
  enum class Purpose : std::uint8_t {
    Statements,
    Questions,
    MettaQuestions,  ///< as well, a bare symbol is a Concept or a variable, and any head a type
  };

  const Definitions& earlier;
  Purpose purpose = Purpose::Statements;
  /// Of this text. They join the earlier ones once it is loaded.
  Definitions fresh;
  /// The sources that an export has numbered.
  std::map<std::string, std::string, std::less<>> sources;
  /// What the confidences of an export were worked out with, if it says so.
  std::optional<double> k;
  bool refuses_values = false;
};

[[nodiscard]] Parsed parse_atomese(const Document& document, AtomeseScope& scope);

/// An atom without truth values that another format holds as text, at `offset` of its document.
/// Throws an Error without a position.
[[nodiscard]] Batch::Ref parse_lone_atom(const Document& document, std::string_view text, std::size_t offset,
                                         Piece& piece);

}  // namespace credence
