// The probability of a string under a grammar, summed over all its derivations.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "grammar/productions.hpp"

namespace credence::grammar {

/// How often the derivations of one string use each production, on average.
class Uses {
 public:
  explicit Uses(std::size_t productions) : amounts_(productions) {}

  void add(std::uint32_t production, double amount) {
    if (amounts_[production] == 0) touched_.push_back(production);
    amounts_[production] += amount;
  }
  /// Calls `visit(production, amount)`, and forgets all.
  template <class Visit>
  void drain(const Visit& visit) {
    for (const std::uint32_t production : touched_) visit(production, std::exchange(amounts_[production], 0));
    touched_.clear();
  }

 private:
  std::vector<double> amounts_;
  std::vector<std::uint32_t> touched_;
};

/// For one thread. It keeps no reference to its grammar.
class Parser {
 public:
  virtual ~Parser() = default;

  /// The code length of the string, which is `impossible_bits` if it has no derivation or the parser gives
  /// up.
  virtual double parse(std::u32string_view string, Uses& uses) = 0;

  /// Whether the last string had endless derivations, or too many to hold.
  bool gave_up = false;
  /// All the work so far, in steps of about a nanosecond.
  double work = 0;
};

/// The forward-backward algorithm, in time linear in the string.
[[nodiscard]] std::unique_ptr<Parser> automaton_parser(const Grammar& automaton, std::size_t terminals);
/// Earley's algorithm, then inside and outside probabilities over the forest that it finds.
[[nodiscard]] std::unique_ptr<Parser> chart_parser(const Grammar& grammar);

[[nodiscard]] inline std::unique_ptr<Parser> parser_for(const Grammar& grammar, std::size_t terminals) {
  return grammar.is_automaton() ? automaton_parser(grammar, terminals) : chart_parser(grammar);
}

}  // namespace credence::grammar
