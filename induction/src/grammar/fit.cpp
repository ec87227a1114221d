// Expectation maximisation, the same for automata and for context-free grammars.
#include "grammar/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "grammar/parser.hpp"
#include "tuning.hpp"

namespace credence::grammar {
namespace {

/// What one pass over the sample finds.
struct Expectation {
  std::vector<double> counts;        ///< by production
  std::vector<double> removal_bits;  ///< by production
  std::vector<double> lengths;       ///< how many derived examples have each
  std::vector<std::size_t> escaped;
  double bits = 0;
};

/// What a string loses when its share `used` of derivations goes, less what the others gain by it.
double loss_without(double used) {
  if (used < 0.05) return used * used / 2 / std::numbers::ln2;
  return used > 0.9999 ? tuning::indispensable_bits : -(std::log1p(-used) + used) / std::numbers::ln2;
}

Expectation expect(const Grammar& grammar, const Sample& sample, Budget& budget) {
  constexpr std::size_t poll_every = 16;
  const std::size_t size = grammar.productions.size();
  Expectation found{std::vector<double>(size), std::vector<double>(size)};
  const std::unique_ptr<Parser> parser = parser_for(grammar, sample.terminals);
  Uses uses(size);
  // Cubic parsing of many long strings would outlast any budget.
  const double most_work = 1e9 + 10'000 * sample.volume();
  for (std::size_t index = 0; index < sample.examples.size(); ++index) {
    const auto& [symbols, count] = sample.examples[index];
    const double bits = parser->parse(symbols, uses);
    if (parser->gave_up || parser->work > most_work ||
        (parser->work > tuning::work_after_stop && index % poll_every == 0 && budget.stopped())) {
      found.bits = impossible_bits;
      break;
    }
    if (bits == impossible_bits) {
      found.escaped.push_back(index);
      found.bits += count * sample.escape_bits(symbols.size());
      continue;
    }
    found.bits += count * bits;
    found.lengths.resize(symbols.size() + 1);
    found.lengths.back() += count;
    uses.drain([&, weight = count](std::uint32_t production, double used) {
      found.counts[production] += weight * used;
      found.removal_bits[production] += weight * loss_without(used);
    });
  }
  budget.spend(parser->work);
  return found;
}

}  // namespace

double derivation_bits(const Grammar& grammar) {
  double bits = 0;
  std::vector<double> counts;
  for (const std::span<const Production> group : grammar.by_head()) {
    counts.resize(group.size());
    std::ranges::transform(group, counts.begin(), &Production::count);
    bits += adaptive_bits(counts, static_cast<double>(counts.size()));
  }
  return bits;
}

Fit fit(Grammar grammar, const Sample& sample, unsigned rounds, Budget& budget) {
  grammar.tidy();
  Fit result;
  Expectation found;
  for (unsigned round = 0; round < rounds; ++round) {
    const double before = round == 0 ? impossible_bits : found.bits;
    found = expect(grammar, sample, budget);
    if (found.bits == impossible_bits) return {};

    // The choices were priced at fixed probabilities; they are repriced below, as if learned on the way.
    const std::vector<double> probabilities = grammar.probabilities();
    result.data_bits = found.bits;
    result.removal_bits.clear();
    for (std::size_t index = 0; index < probabilities.size(); ++index) {
      Production& production = grammar.productions[index];
      production.count = found.counts[index];
      result.data_bits += production.count * std::log2(probabilities[index]);
      if (production.is_used()) result.removal_bits.push_back(found.removal_bits[index]);
    }
    grammar.tidy();
    if (before - found.bits < tuning::settled_bits || budget.exhausted()) break;
  }
  result.lengths = LengthChoice(grammar, found.lengths);
  result.model_bits = grammar.shape_bits(sample.terminals);
  result.data_bits += derivation_bits(grammar) - result.lengths.saved_bits();
  result.escaped = std::move(found.escaped);
  result.grammar = std::move(grammar);
  budget.spend(5000 + 300 * static_cast<double>(result.removal_bits.size()));
  return result;
}

}  // namespace credence::grammar
