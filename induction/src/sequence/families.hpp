// The families of models for a sequence. Each takes time linear in its length.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/induction/posterior.hpp"
#include "tuning.hpp"

namespace credence::sequence {

struct Sequence {
  std::span<const std::uint8_t> symbols;  ///< never empty
  std::size_t alphabet = 256;             ///< or 2
  std::span<const std::int64_t> numbers;  ///< by symbol, where the symbols are labels for numbers

  [[nodiscard]] std::size_t size() const { return symbols.size(); }
  [[nodiscard]] bool is_bits() const { return alphabet == 2; }
  /// The length of `count` symbols sent as they are.
  [[nodiscard]] double raw_bits(std::size_t count) const {
    return static_cast<double>(count) * std::log2(static_cast<double>(alphabet));
  }
  /// Gives `symbol` this probability, and the others equal shares of the rest.
  [[nodiscard]] std::vector<double> favour(std::uint8_t symbol, double probability = 1) const {
    std::vector<double> next(alphabet, (1 - probability) / static_cast<double>(alphabet - 1));
    next[symbol] = probability;
    return next;
  }
  [[nodiscard]] std::vector<double> uniform() const {
    return std::vector<double>(alphabet, 1 / static_cast<double>(alphabet));
  }
  /// The symbols as text: bits as digits, labels as their numbers, and bytes that are not printable ASCII as
  /// escapes.
  [[nodiscard]] std::string spell(std::span<const std::uint8_t> part) const;
};

/// A model, whose `model_bits` count from within its family, and its forecast of the next symbol.
struct Predictor {
  Predictor(Model described, std::vector<double> forecast)
      : model(std::move(described)), next(std::move(forecast)) {}

  Model model;
  std::vector<double> next;
};

/// A coin with a side for each symbol and an unknown bias, given how often each side has come up. For the
/// bits, the sides that never did may be left out.
[[nodiscard]] double coin_bits(std::span<const double> counts, std::size_t sides);
[[nodiscard]] std::vector<double> coin_forecast(std::span<const double> counts);

/// Models that the sequence refutes are left out.
using Family = std::vector<Predictor> (*)(const Sequence&, const RunControl&);

std::vector<Predictor> coins(const Sequence& sequence, const RunControl& control);
std::vector<Predictor> context_trees(const Sequence& sequence, const RunControl& control);
std::vector<Predictor> exact_periods(const Sequence& sequence, const RunControl& control);
std::vector<Predictor> noisy_periods(const Sequence& sequence, const RunControl& control);
std::vector<Predictor> arithmetic_patterns(const Sequence& sequence, const RunControl& control);
/// For bytes only.
std::vector<Predictor> blended_contexts(const Sequence& sequence, const RunControl& control);

/// Those of all families, with the price of its family in each.
[[nodiscard]] std::vector<Predictor> all_predictors(const Sequence& sequence, const RunControl& control);

}  // namespace credence::sequence
