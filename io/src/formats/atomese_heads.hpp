// What the symbol that opens an Atomese form means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace credence {

enum class Form : std::uint8_t {
  Node,
  Link,
  NodeOrLink,  ///< a type that is declared nowhere and has no suffix: a single string makes it a node
  SimpleValue,
  CountValue,
  HistogramValue,
  CountedHistogramValue,
  CauseValue,
  AttentionValue,
  SetValue,
  Define,
  Preamble,
};

struct Head {
  Form form = Form::Link;
  std::string_view type;  ///< for an atom, the short name of its type; it lies within the symbol
};

[[nodiscard]] std::optional<Head> read_head(std::string_view symbol);

/// What must follow the name of a type that is not built in for it to read back: mostly nothing.
[[nodiscard]] std::string_view suffix_to_print(std::string_view type, bool node);

/// Hints for a symbol that opens no known form, and for a new type that looks like a slip.
[[nodiscard]] std::string suggest_head(std::string_view symbol);
[[nodiscard]] std::string suggest_type(std::string_view type);

}  // namespace credence
