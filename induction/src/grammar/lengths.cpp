// The ranges of lengths are drawn from a Dirichlet process around the grammar's own distribution.
#include "grammar/lengths.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "credence/induction/code_length.hpp"
#include "tuning.hpp"

namespace credence::grammar {
namespace {

bool is_positive(double value) { return value > 0; }

/// By nonterminal, then by length.
using LengthTable = std::vector<std::vector<double>>;

/// The probability that the nonterminals of a body together give a length.
class BodyLengths {
 public:
  BodyLengths(const Symbols& body, std::size_t longest) {
    for (const Symbol symbol : body) {
      if (!is_terminal(symbol)) parts_ += symbol;
    }
    terminals_ = body.size() - parts_.size();
    if (parts_.size() > 1) prefixes_.assign(parts_.size() - 1, std::vector<double>(longest + 1));
  }

  /// Call it for each length in rising order.
  double at(std::size_t length, const LengthTable& table) {
    if (length < terminals_) return 0;
    const std::size_t rest = length - terminals_;
    if (parts_.empty()) return rest == 0 ? 1 : 0;
    const std::vector<double>* prefix = &table[number_of(parts_[0])];
    for (std::size_t part = 1; part < parts_.size(); ++part) {
      const auto last = table[number_of(parts_[part])].rend() - static_cast<std::ptrdiff_t>(rest + 1);
      prefixes_[part - 1][rest] = std::inner_product(prefix->data(), prefix->data() + rest + 1, last, 0.0);
      prefix = &prefixes_[part - 1];
    }
    return (*prefix)[rest];
  }

  [[nodiscard]] bool has_terminals() const { return terminals_ > 0 || parts_.empty(); }

 private:
  Symbols parts_;
  std::size_t terminals_;
  LengthTable prefixes_;
};

}  // namespace

std::vector<double> length_distribution(const Grammar& grammar, std::size_t longest) {
  const std::vector<double> probabilities = grammar.probabilities();
  LengthTable table(grammar.nonterminal_limit(), std::vector<double>(longest + 1));
  std::vector<BodyLengths> bodies;
  for (const Production& production : grammar.productions) bodies.emplace_back(production.body, longest);
  // A body of nonterminals alone may need another's value at the same length; each round settles one more.
  const std::size_t rounds = std::ranges::all_of(bodies, &BodyLengths::has_terminals) ? 1 : table.size() + 1;
  std::vector<double> sums;
  for (std::size_t length = 0; length <= longest; ++length) {
    for (std::size_t round = 0; round < rounds; ++round) {
      sums.assign(table.size(), 0);
      for (std::size_t index = 0; index < bodies.size(); ++index) {
        sums[number_of(grammar.productions[index].head)] +=
            probabilities[index] * bodies[index].at(length, table);
      }
      for (std::size_t head = 0; head < table.size(); ++head) table[head][length] = sums[head];
    }
  }
  return table[0];
}

LengthChoice::LengthChoice(const Grammar& grammar, std::span<const double> tallies) {
  if (tallies.empty() || tallies.size() > tuning::most_lengths) return;
  const std::vector<double> own = length_distribution(grammar, tallies.size() - 1);
  const auto shortest =
      static_cast<std::size_t>(std::ranges::find_if(tallies, is_positive) - tallies.begin());
  const std::size_t span = tallies.size() - shortest;
  const std::size_t ranges = std::clamp<std::size_t>(span / tuning::narrowest_range, 1, tuning::most_ranges);
  const double strings = std::reduce(tallies.begin(), tallies.end());

  LengthChoice apart;
  apart.beyond_bits_ = std::log2(1 + strings / tuning::length_concentration);
  apart.extra_bits_.assign(tallies.size(), apart.beyond_bits_);
  apart.saved_bits_ =
      -integer_bits(shortest) - integer_bits(span) - rising_bits(tuning::length_concentration, strings);
  for (std::size_t range = 0; range < ranges; ++range) {
    const std::size_t first = shortest + span * range / ranges;
    const std::size_t end = shortest + span * (range + 1) / ranges;
    const double seen = std::reduce(tallies.data() + first, tallies.data() + end);
    const double expected = std::reduce(own.data() + first, own.data() + end);
    if (seen == 0) continue;
    if (expected < 1e-100) return;
    apart.saved_bits_ +=
        rising_bits(tuning::length_concentration * expected, seen) - seen * std::log2(expected);

    // A bit says whether the lengths within the range are the grammar's own, or even among those it allows.
    const auto allowed =
        static_cast<double>(std::count_if(own.data() + first, own.data() + end, is_positive));
    const auto evening_bits = [&](std::size_t length) {
      return own[length] > 0 ? std::log2(own[length] * allowed / expected) : 0;
    };
    double all_evening_bits = 0;
    for (std::size_t length = first; length < end; ++length)
      all_evening_bits += tallies[length] * evening_bits(length);
    apart.saved_bits_ -= 1 + std::min(all_evening_bits, 0.0);
    for (std::size_t length = first; length < end; ++length) {
      apart.extra_bits_[length] += (all_evening_bits < 0 ? evening_bits(length) : 0) -
                                   std::log2(1 + seen / (tuning::length_concentration * expected));
    }
  }
  if (apart.saved_bits_ > 0) *this = std::move(apart);
}

}  // namespace credence::grammar
