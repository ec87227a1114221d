// A stochastic grammar, the edits that searches make to it, and the length of its description.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grammar/sample.hpp"

#include "tuning.hpp"

namespace credence::grammar {

inline constexpr Symbol start = first_nonterminal;

struct Production {
  Symbol head = start;
  Symbols body;
  double count = 1;  ///< how often the examples use it; its probability is its share among those of its head

  [[nodiscard]] bool is_used() const { return count >= tuning::least_use; }
};

/// An automaton is a grammar whose every body is empty, or a terminal and then a nonterminal.
struct Grammar {
  std::vector<Production> productions;  ///< after `tidy`, distinct and sorted

  /// Every nonterminal's number is below this.
  [[nodiscard]] std::size_t nonterminal_limit() const;
  [[nodiscard]] bool is_automaton() const;
  /// The productions of each head in turn.
  [[nodiscard]] std::vector<std::span<const Production>> by_head() const;
  [[nodiscard]] std::vector<double> probabilities() const;

  /// Sorts, pools equal productions, and drops those that are as good as unused.
  void tidy();
  /// Makes two nonterminals one. It needs `tidy` afterwards.
  void merge(Symbol first, Symbol second);
  /// Numbers the nonterminals in the order in which a reader meets them, and drops those never met.
  void renumber();

  /// The productions without their counts, as one value to compare.
  [[nodiscard]] Symbols shape() const;
  /// The code length of the shape.
  [[nodiscard]] double shape_bits(std::size_t terminals) const;
  /// Such as "S -> a S a [0.3] | b S b [0.3] | ε [0.4]", with "; " between heads.
  [[nodiscard]] std::string describe(const Alphabet& alphabet) const;
};

}  // namespace credence::grammar
