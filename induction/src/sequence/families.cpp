// Runs all the families on a sequence.
#include "sequence/families.hpp"

#include <fmt/format.h>

#include <array>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::sequence {
namespace {

/// The slowest come first.
constexpr std::array<Family, 6> families{blended_contexts, context_trees,       noisy_periods,
                                         exact_periods,    arithmetic_patterns, coins};

}  // namespace

std::string Sequence::spell(std::span<const std::uint8_t> part) const {
  std::string text;
  for (const std::uint8_t symbol : part) {
    if (is_bits()) {
      text += static_cast<char>('0' + symbol);
    } else if (!numbers.empty()) {
      text += fmt::format("{}{}", text.empty() ? "" : " ", numbers[symbol]);
    } else if (symbol == '\n' || symbol == '\t' || symbol == '\r' || (symbol >= ' ' && symbol <= '~')) {
      text += static_cast<char>(symbol);
    } else {
      text += fmt::format("\\x{:02X}", symbol);
    }
  }
  return text;
}

std::vector<Predictor> all_predictors(const Sequence& sequence, const RunControl& control) {
  constexpr std::size_t worth_threads = 10'000;
  std::array<std::vector<Predictor>, families.size()> found;
  parallel_each(families.size(), sequence.size() < worth_threads ? families.size() : 1,
                [&](std::size_t family) { found[family] = families[family](sequence, control); });
  std::vector<Predictor> all;
  for (std::size_t family = 0; family < families.size(); ++family) {
    for (Predictor& predictor : found[family]) {
      predictor.model.model_bits += tuning::family_bits;
      all.push_back(std::move(predictor));
    }
  }
  return all;
}

}  // namespace credence::sequence
