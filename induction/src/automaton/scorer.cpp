// A string is derived by the grammar, or escapes it, or comes from one of its neighbours.
#include "automaton/scorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "automaton/dense_automaton.hpp"
#include "credence/atomspace/error.hpp"

namespace credence::grammar {
namespace {

double neighbours_bits(const Neighbours& neighbours, std::u32string_view string) {
  double bits = impossible_bits;
  for (const auto& automaton : neighbours.automata) bits = either_bits(bits, automaton->bits(string));
  return bits + std::log2(static_cast<double>(neighbours.automata.size()));
}

double shared_bits(double own, double others, double share) {
  return either_bits(own - std::log2(1 - share), others - std::log2(share));
}

}  // namespace

Scorer::Score Scorer::score(std::u32string_view string) {
  const double derivations = parser_->parse(string, uses_);
  if (parser_->gave_up) {
    throw Error(Error::Kind::Limit,
                fmt::format("a string of {} symbols has too many derivations to sum", string.size()));
  }
  const double no_escape = -std::log2(1 - std::exp2(sample_->raw_bits(0) - sample_->escape_bits(0)));
  double bits = either_bits(no_escape + derivations + fit_->lengths.extra_bits(string.size()),
                            sample_->escape_bits(string.size()));
  if (const Neighbours& neighbours = fit_->neighbours; neighbours.share > 0)
    bits = shared_bits(bits, neighbours_bits(neighbours, string), neighbours.share);
  return {bits, derivations != impossible_bits};
}

double share_of(const Neighbours& neighbours, Scorer alone, const Sample& unseen) {
  constexpr std::size_t steps = 16;
  if (neighbours.automata.empty()) return 0;
  // Any share but 0 must pay for being named.
  std::array<double, steps> bits{-std::log2(steps)};
  for (const auto& [symbols, count] : unseen.examples) {
    const double own = alone.score(symbols).bits;
    const double others = neighbours_bits(neighbours, symbols);
    for (std::size_t step = 0; step < steps; ++step)
      bits[step] += count * shared_bits(own, others, static_cast<double>(step) / steps);
  }
  return static_cast<double>(std::ranges::min_element(bits) - bits.begin()) / steps;
}

}  // namespace credence::grammar
