// Code lengths, computed in the logarithm.
#include "credence/induction/code_length.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "credence/atomspace/log_gamma.hpp"

namespace credence {

double either_bits(double first, double second) {
  const auto [shorter, longer] = std::minmax(first, second);
  if (longer == impossible_bits) return shorter;
  return shorter - std::log1p(std::exp2(shorter - longer)) / std::numbers::ln2;
}

double either_bits(std::span<const double> ways) {
  double shortest = impossible_bits;
  for (const double bits : ways) shortest = std::min(shortest, bits);
  if (shortest == impossible_bits) return shortest;
  double sum = 0;
  for (const double bits : ways) sum += std::exp2(shortest - bits);
  return shortest - std::log2(sum);
}

double integer_bits(std::uint64_t number) {
  const auto value = static_cast<double>(number);
  return std::log2((value + 1) * (value + 2));
}

double choice_bits(double among, double chosen) {
  return rising_bits(among - chosen + 1, chosen) - rising_bits(1, chosen);
}

double rising_bits(double base, double count) {
  if (count == 0) return 0;
  return (log_gamma(base + count) - log_gamma(base)) / std::numbers::ln2;
}

double adaptive_bits(std::span<const double> counts, double outcomes, double pseudocount) {
  double total = 0;
  double saved = 0;
  for (const double count : counts) {
    total += count;
    saved += rising_bits(pseudocount, count);
  }
  return rising_bits(outcomes * pseudocount, total) - saved;
}

}  // namespace credence
