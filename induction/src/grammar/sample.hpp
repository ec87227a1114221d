// The example strings as sequences of symbols, and what they cost with no grammar at all.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace credence::grammar {

/// Terminals count from 0, and nonterminals from `first_nonterminal`.
using Symbol = char32_t;
using Symbols = std::u32string;
inline constexpr Symbol first_nonterminal = 1U << 31U;

[[nodiscard]] constexpr bool is_terminal(Symbol symbol) { return symbol < first_nonterminal; }
[[nodiscard]] constexpr Symbol nonterminal(std::size_t number) {
  return first_nonterminal + static_cast<Symbol>(number);
}
[[nodiscard]] constexpr std::size_t number_of(Symbol nonterminal) { return nonterminal - first_nonterminal; }

/// The characters or words that the examples use, numbered in sorted order.
class Alphabet {
 public:
  Alphabet(std::span<const std::string> strings, bool tokens);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::string& name(Symbol terminal) const { return names_[terminal]; }
  [[nodiscard]] std::vector<std::string_view> split(std::string_view text) const;
  /// One that the examples never use is `size()`.
  [[nodiscard]] Symbol symbol(std::string_view name) const;
  [[nodiscard]] Symbols encode(std::string_view text) const;

 private:
  bool tokens_;
  std::vector<std::string> names_;
};

struct Example {
  Symbols symbols;
  double count = 1;
};

struct Sample {
  Sample(const Alphabet& alphabet, std::span<const std::string> strings);

  /// Each symbol, and the end of the string, is one of equally likely choices.
  [[nodiscard]] double raw_bits(std::size_t length) const;
  /// Any grammar may fall back on `raw_bits` for a string, at a price that grows with the sample.
  [[nodiscard]] double escape_bits(std::size_t length) const;
  /// How many symbols, string ends included, one pass over the examples reads.
  [[nodiscard]] double volume() const;

  /// Every so-manyth string, to a volume of about `most`, without those longer than that allows.
  [[nodiscard]] Sample thinned(double most) const;
  /// All strings but every `period`th, and then those.
  [[nodiscard]] std::pair<Sample, Sample> divided(std::size_t period) const;
  /// The shortest strings, each once.
  [[nodiscard]] Sample shortest(std::size_t count, std::size_t longest) const;

  std::vector<Example> examples;  ///< distinct, shortest first
  std::size_t terminals = 0;
  double size = 0;  ///< with repeats

 private:
  explicit Sample(std::size_t alphabet_size) : terminals(alphabet_size) {}
  void add(const Symbols& symbols, double count);
};

}  // namespace credence::grammar
