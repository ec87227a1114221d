// Sequences that repeat themselves: exactly, with any period, or with errors and a short one.
#include <fmt/format.h>

#include <algorithm>

#include "credence/induction/code_length.hpp"
#include "sequence/families.hpp"
#include "tuning.hpp"

namespace credence::sequence {
namespace {

/// For each length, that of the longest proper prefix with which the prefix of that length ends.
std::vector<std::uint32_t> borders_of(std::span<const std::uint8_t> symbols) {
  std::vector<std::uint32_t> borders(symbols.size() + 1);
  for (std::size_t end = 1; end < symbols.size(); ++end) {
    std::uint32_t border = borders[end];
    while (border > 0 && symbols[end] != symbols[border]) border = borders[border];
    borders[end + 1] = border + (symbols[end] == symbols[border] ? 1 : 0);
  }
  return borders;
}

std::string describe_period(const Sequence& sequence, std::size_t period) {
  constexpr std::size_t longest_shown = 24;
  return fmt::format("periodic, period {}: \"{}\"{}", period,
                     sequence.spell(sequence.symbols.first(std::min(period, longest_shown))),
                     period > longest_shown ? "..." : "");
}

}  // namespace

std::vector<Predictor> exact_periods(const Sequence& sequence, const RunControl& /*control*/) {
  const std::size_t size = sequence.size();
  const std::vector<std::uint32_t> borders = borders_of(sequence.symbols);
  std::vector<Predictor> found;
  for (std::size_t border = size; border > 0 && borders[size] - borders[border] <= tuning::period_slack;) {
    border = borders[border];
    const std::size_t period = size - border;
    found.push_back(
        {{describe_period(sequence, period), integer_bits(period - 1) + sequence.raw_bits(period), 0},
         sequence.favour(sequence.symbols[border])});
  }
  found.push_back({{"periodic, with a period longer than the sequence",
                    std::log2(static_cast<double>(size + 1)), sequence.raw_bits(size)},
                   sequence.uniform()});
  return found;
}

std::vector<Predictor> noisy_periods(const Sequence& sequence, const RunControl& control) {
  const std::size_t size = sequence.size();
  std::vector<Predictor> found;
  // Each place in the period has a coin of its own. A period of 1 would be the plain coin.
  for (std::size_t period = 2; period <= tuning::longest_noisy_period && !control.should_stop(); ++period) {
    std::vector<std::uint32_t> tallies(period * sequence.alphabet);
    for (std::size_t start = 0; start < size; start += period) {
      for (std::size_t place = 0; place < std::min(period, size - start); ++place) {
        ++tallies[place * sequence.alphabet + sequence.symbols[start + place]];
      }
    }
    Predictor& predictor = found.emplace_back(
        Model{fmt::format("periodic with noise, period {}", period), integer_bits(period - 2), 0},
        sequence.uniform());
    for (std::size_t place = 0; place < period; ++place) {
      const auto row = std::span(tallies).subspan(place * sequence.alphabet, sequence.alphabet);
      const std::vector<double> counts(row.begin(), row.end());
      predictor.model.data_bits += coin_bits(counts, sequence.alphabet);
      if (place == size % period) predictor.next = coin_forecast(counts);
    }
  }
  return found;
}

}  // namespace credence::sequence
