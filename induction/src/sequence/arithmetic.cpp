// Arithmetic patterns: digits, letters or bytes that count round, and lists of whole numbers.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

#include "credence/induction/code_length.hpp"
#include "sequence/families.hpp"

namespace credence::sequence {
namespace {

using Number = std::int64_t;
using Numbers = std::vector<Number>;

/// How a term follows from the `order` terms before it.
struct Recurrence {
  std::string_view name;
  std::size_t order;
  std::array<Number, 4> weights;  ///< from the latest term back; all 0 for a constant ratio

  [[nodiscard]] bool is_ratio() const { return weights[0] == 0; }

  /// None where it overflows, or a ratio is not whole.
  [[nodiscard]] std::optional<Number> after(const Numbers& terms) const {
    const auto latest = terms.rbegin();
    Number sum = 0;
    if (is_ratio()) {
      const bool whole =
          terms[0] != 0 && terms[1] != std::numeric_limits<Number>::min() && terms[1] % terms[0] == 0;
      if (!whole || __builtin_mul_overflow(terms[1] / terms[0], latest[0], &sum)) return {};
    }
    for (std::ptrdiff_t back = 0; back < std::ssize(weights) && weights[back] != 0; ++back) {
      Number part = 0;
      if (__builtin_mul_overflow(weights[back], latest[back], &part) ||
          __builtin_add_overflow(sum, part, &sum)) {
        return {};
      }
    }
    return sum;
  }
};

constexpr std::array<Recurrence, 5> recurrences{{{"a constant step", 2, {2, -1}},
                                                 {"a constant ratio", 2, {}},
                                                 {"Fibonacci's rule", 2, {1, 1}},
                                                 {"a constant second difference", 3, {3, -3, 1}},
                                                 {"a constant third difference", 4, {4, -6, 4, -1}}}};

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

/// The sign, the number of binary digits, and all of them but the first.
double number_bits(Number number) {
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? -(number + 1) : number);
  const auto digits = std::bit_width(magnitude);
  return 1 + integer_bits(digits) + std::max(static_cast<double>(digits) - 1, 0.0);
}

/// The first `count` numbers of a list, and what stands between the first two.
std::pair<Numbers, std::string_view> opening_of(std::string_view text, std::size_t count) {
  Numbers terms;
  std::string_view separator;
  while (terms.size() < count) {
    Number term = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), term);
    if (error != std::errc{}) break;
    text = {end, text.end()};
    if (terms.empty()) separator = text.substr(0, text.find_first_of("-0123456789"));
    if (separator.empty() || !text.starts_with(separator)) break;
    text.remove_prefix(separator.size());
    terms.push_back(term);
  }
  return {terms, separator};
}

std::optional<Predictor> list_numbers(const Sequence& sequence, const Recurrence& rule) {
  const std::string_view text(reinterpret_cast<const char*>(sequence.symbols.data()), sequence.size());
  auto [terms, separator] = opening_of(text, rule.order);
  if (terms.size() < rule.order) return {};
  double bits = integer_bits(separator.size() - 1) + sequence.raw_bits(separator.size());
  for (const Number term : terms) bits += number_bits(term);

  // The list is written out until a term starts at or past the end of the text.
  std::optional<char> next;
  for (std::size_t place = 0, index = 0;; ++index) {
    if (index == terms.size()) {
      const std::optional<Number> term = rule.after(terms);
      if (!term) return {};
      terms.push_back(*term);
    }
    const std::string written = fmt::format("{}{}", terms[index], separator);
    const std::string_view rest = text.substr(std::min(place, text.size()));
    if (!written.starts_with(rest.substr(0, written.size()))) return {};
    if (!next && rest.size() < written.size()) next = written[rest.size()];
    if (rest.empty()) {
      return Predictor{
          {fmt::format("arithmetic: numbers with {}; then comes {}", rule.name, terms[index]), bits},
          sequence.favour(static_cast<std::uint8_t>(next.value_or(0)))};
    }
    place += written.size();
  }
}

}  // namespace

std::vector<Predictor> arithmetic_patterns(const Sequence& sequence, const RunControl& /*control*/) {
  std::vector<Predictor> found;
  if (sequence.is_bits()) return found;  // there all these patterns are periodic
  for (std::size_t rank = 0; rank < recurrences.size(); ++rank) {
    const auto keep = [&](std::optional<Predictor> predictor) {
      if (!predictor) return;
      predictor->model.model_bits += 1 + integer_bits(rank);
      found.push_back(std::move(*predictor));
    };
    for (const Wheel& wheel : wheels) keep(count_round(sequence, wheel, recurrences[rank]));
    keep(list_numbers(sequence, recurrences[rank]));
  }
  return found;
}

}  // namespace credence::sequence
