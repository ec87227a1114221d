// Arithmetic patterns: the recurrences, and digits, letters or bytes that count round by them.
#include <fmt/format.h>

#include <limits>
#include <numeric>

#include "credence/induction/code_length.hpp"
#include "sequence/families.hpp"
#include "sequence/recurrences.hpp"

namespace credence::sequence {
namespace {

/// Symbols that wrap round.
struct Wheel {
  std::string_view name;
  Number first;
  Number size;
};

constexpr std::array<Wheel, 4> wheels{
    {{"digits", '0', 10}, {"small letters", 'a', 26}, {"capitals", 'A', 26}, {"bytes", 0, 256}}};

std::optional<Predictor> count_round(const Sequence& sequence, const Wheel& wheel, const Recurrence& rule) {
  if (rule.is_ratio() || sequence.size() < rule.order) return {};
  Numbers recent;
  const auto expected = [&] {
    return (rule.after(recent).value_or(0) % wheel.size + wheel.size) % wheel.size;
  };
  for (const std::uint8_t symbol : sequence.symbols) {
    const Number term = symbol - wheel.first;
    if (term < 0 || term >= wheel.size) return {};
    if (recent.size() == rule.order) {
      if (term != expected()) return {};
      recent.erase(recent.begin());
    }
    recent.push_back(term);
  }
  const double start_bits = static_cast<double>(rule.order) * std::log2(static_cast<double>(wheel.size));
  return Predictor{
      {fmt::format("arithmetic: {} with {}", wheel.name, rule.name), std::log2(wheels.size()) + start_bits},
      sequence.favour(static_cast<std::uint8_t>(wheel.first + expected()))};
}

std::optional<Number> after_ratio(std::span<const Number> terms) {
  constexpr Number lowest = std::numeric_limits<Number>::min();
  if (terms[0] == 0 || terms[0] == lowest || terms[1] == lowest || terms.back() == lowest) return {};
  const Number common = std::gcd(terms[0], terms[1]);
  const Number divisor = terms[0] / common;
  Number next = 0;
  if (terms.back() % divisor != 0 || __builtin_mul_overflow(terms.back() / divisor, terms[1] / common, &next))
    return {};
  return next;
}

}  // namespace

std::optional<Number> Recurrence::after(std::span<const Number> terms) const {
  if (is_ratio()) return after_ratio(terms);
  Number sum = 0;
  for (std::size_t back = 0; back < order; ++back) {
    Number part = 0;
    if (__builtin_mul_overflow(weights[back], terms[terms.size() - 1 - back], &part) ||
        __builtin_add_overflow(sum, part, &sum)) {
      return {};
    }
  }
  return sum;
}

std::vector<Predictor> arithmetic_patterns(const Sequence& sequence, const RunControl& /*control*/) {
  std::vector<Predictor> found;
  // Among bits all these patterns are periodic, and labels have no order.
  if (sequence.is_bits() || !sequence.numbers.empty()) return found;
  for (std::size_t rank = 0; rank < recurrences.size(); ++rank) {
    for (const Wheel& wheel : wheels) {
      std::optional<Predictor> predictor = count_round(sequence, wheel, recurrences[rank]);
      if (!predictor) continue;
      predictor->model.model_bits += integer_bits(rank);
      found.push_back(std::move(*predictor));
    }
  }
  return found;
}

}  // namespace credence::sequence
