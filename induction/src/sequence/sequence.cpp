// Reads a text as symbols, and mixes all the families of models.
#include "credence/induction/sequence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "credence/atomspace/atomese.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/induction/code_length.hpp"
#include "sequence/families.hpp"

namespace credence {
namespace sequence {

std::string Sequence::spell(std::span<const std::uint8_t> part) const {
  std::string text;
  for (const std::uint8_t symbol : part) {
    if (is_bits()) {
      text += static_cast<char>('0' + symbol);
    } else if (symbol == '\n' || symbol == '\t' || symbol == '\r' || (symbol >= ' ' && symbol <= '~')) {
      text += static_cast<char>(symbol);
    } else {
      text += fmt::format("\\x{:02X}", symbol);
    }
  }
  return text;
}

namespace {

struct PricedFamily {
  Family predictors;
  double bits;
};

/// With the incompressible model, the prices make a complete code. The slowest families come first.
constexpr double incompressible_bits = 2;
constexpr std::array<PricedFamily, 6> families{{{blended_contexts, 3},
                                                {context_trees, 3},
                                                {noisy_periods, 3},
                                                {exact_periods, 3},
                                                {arithmetic_patterns, 3},
                                                {coins, 3}}};

std::string_view without_framing(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const std::size_t line_end = std::min(text.find_first_of("\r\n"), text.size());
  const bool one_line = text.find_first_not_of("\r\n", line_end) == std::string_view::npos;
  return one_line ? text.substr(0, line_end) : text;
}

/// Empty unless the text holds nothing but bits and what people put between them.
std::vector<std::uint8_t> bits_of(std::string_view text) {
  std::vector<std::uint8_t> bits;
  if (text.find_first_not_of("01, \t\r\n") != std::string_view::npos) return bits;
  for (const char digit : text) {
    if (digit == '0' || digit == '1') bits.push_back(digit == '1' ? 1 : 0);
  }
  return bits;
}

std::vector<Predictor> all_predictors(const Sequence& sequence, const RunControl& control) {
  constexpr std::size_t worth_threads = 10'000;
  std::array<std::vector<Predictor>, families.size()> found;
  parallel_each(families.size(), sequence.size() < worth_threads ? families.size() : 1,
                [&](std::size_t family) { found[family] = families[family].predictors(sequence, control); });
  std::vector<Predictor> all;
  for (std::size_t family = 0; family < families.size(); ++family) {
    for (Predictor& predictor : found[family]) {
      predictor.model.model_bits += families[family].bits;
      all.push_back(std::move(predictor));
    }
  }
  return all;
}

std::vector<Prediction> forecast(const Sequence& sequence, std::span<const Predictor> predictors,
                                 std::span<const double> posterior) {
  std::vector<Prediction> predictions;
  for (std::size_t symbol = 0; symbol < sequence.alphabet; ++symbol) {
    double probability = 0;
    for (std::size_t index = 0; index < predictors.size(); ++index) {
      probability += posterior[index] * predictors[index].next[symbol];
    }
    predictions.push_back({sequence.spell(std::array{static_cast<std::uint8_t>(symbol)}),
                           std::clamp(probability, std::numeric_limits<double>::min(), 1.0)});
  }
  std::ranges::stable_sort(predictions, std::greater{}, &Prediction::probability);
  return predictions;
}

/// The symbols that are at all likely, as `next-symbol(name, symbol)`.
std::vector<LearnedAtom> next_symbol_atoms(std::span<const Prediction> predictions, const std::string& name,
                                           double count) {
  constexpr double least_probability = 0.001;
  std::vector<LearnedAtom> atoms;
  for (const Prediction& prediction : predictions) {
    if (prediction.probability < least_probability) break;
    atoms.push_back({fmt::format(R"((Evaluation (Predicate "next-symbol") (List {} {})))", concept_text(name),
                                 concept_text(prediction.item)),
                     {prediction.probability, count}});
  }
  return atoms;
}

Learned mix_families(const Sequence& sequence, const std::string& name, const RunControl& control) {
  std::vector<Predictor> predictors = all_predictors(sequence, control);
  std::vector<Model> models(predictors.size());
  std::ranges::transform(predictors, models.begin(), &Predictor::model);
  const Model incompressible{"incompressible", incompressible_bits, sequence.raw_bits(sequence.size())};
  predictors.push_back({incompressible, sequence.uniform()});

  std::vector<double> bits(predictors.size());
  std::ranges::transform(predictors, bits.begin(), [](const Predictor& each) { return each.model.bits(); });
  const std::vector<Prediction> predictions = forecast(sequence, predictors, posterior_of(bits));
  return {.models = rank_models(std::move(models), incompressible),
          .predictions = predictions,
          .outcomes = Learned::Outcomes::Rivals,
          .total_bits = either_bits(bits),
          .atoms = next_symbol_atoms(predictions, name, static_cast<double>(sequence.size())),
          .stop = control.should_stop().value_or(StopReason::Complete)};
}

}  // namespace
}  // namespace sequence

Learned learn_sequence(const SequenceTask& task, const RunControl& control) {
  if (task.text.size() > longest_sequence) {
    throw Error(Error::Kind::Limit, fmt::format("a sequence may have at most {} bytes", longest_sequence));
  }
  const std::string_view text = sequence::without_framing(task.text);
  if (text.empty())
    throw Error(Error::Kind::Input, "the sequence is empty, so there is nothing to learn from");
  const std::vector<std::uint8_t> bits = sequence::bits_of(text);
  if (!bits.empty()) return sequence::mix_families({bits, 2}, task.name, control);
  return sequence::mix_families({{reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}},
                                task.name, control);
}

}  // namespace credence
