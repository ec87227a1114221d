// Reads a text as bits, numbers or bytes, and mixes all the families of models.
#include "credence/induction/sequence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "credence/induction/code_length.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/byte_order_mark.hpp"
#include "sequence/numbers.hpp"
#include "tuning.hpp"

namespace credence {
namespace sequence {

namespace {

std::string_view without_framing(std::string_view text) {
  text = without_byte_order_mark(text);
  const std::size_t line_end = std::min(text.find_first_of("\r\n"), text.size());
  const bool one_line = text.find_first_not_of("\r\n", line_end) == std::string_view::npos;
  return one_line ? text.substr(0, line_end) : text;
}

/// Whether numbers such as 1101 1101 11 are rather bits, written in groups of one size.
bool are_grouped_bits(const Numbers& terms) {
  const std::size_t size = std::to_string(terms[0]).size();
  return std::ranges::all_of(terms, [&](const Number& term) {
    const std::size_t own = std::to_string(term).size();
    return own == size || (own < size && &term == &terms.back());
  });
}

/// Empty unless the text holds nothing but bits and what people put between them.
std::vector<std::uint8_t> bits_of(std::string_view text, const Numbers& terms) {
  std::vector<std::uint8_t> bits;
  if (text.find_first_not_of("01,; \t\r\n") != std::string_view::npos) return bits;
  if (!terms.empty() && !are_grouped_bits(terms)) return bits;
  for (const char digit : text) {
    if (digit == '0' || digit == '1') bits.push_back(digit == '1' ? 1 : 0);
  }
  return bits;
}

std::vector<Prediction> forecast(const Sequence& sequence, std::span<const Predictor> predictors,
                                 std::span<const double> posterior) {
  std::vector<Prediction> predictions;
  for (std::size_t symbol = 0; symbol < sequence.alphabet; ++symbol) {
    double probability = 0;
    for (std::size_t index = 0; index < predictors.size(); ++index) {
      probability += posterior[index] * predictors[index].next[symbol];
    }
    predictions.push_back({sequence.spell(std::array{static_cast<std::uint8_t>(symbol)}), probability});
  }
  return predictions;
}

/// The symbols that are at all likely, as `next-symbol(name, symbol)`.
std::vector<LearnedAtom> next_symbol_atoms(std::span<const Prediction> predictions, const std::string& name,
                                           double count) {
  std::vector<LearnedAtom> atoms;
  for (const Prediction& prediction : predictions) {
    if (prediction.probability < tuning::least_stated_probability) break;
    atoms.push_back({fmt::format(R"((Evaluation (Predicate "next-symbol") (List {} {})))", concept_text(name),
                                 concept_text(prediction.item)),
                     {prediction.probability, count}});
  }
  return atoms;
}

Learned mix_families(const Sequence& sequence, const RunControl& control) {
  std::vector<Predictor> predictors = all_predictors(sequence, control);
  std::vector<Model> models(predictors.size());
  std::ranges::transform(predictors, models.begin(), &Predictor::model);
  const Model incompressible{"incompressible", tuning::incompressible_bits,
                             sequence.raw_bits(sequence.size())};
  predictors.push_back({incompressible, sequence.uniform()});

  std::vector<double> bits(predictors.size());
  std::ranges::transform(predictors, bits.begin(), [](const Predictor& each) { return each.model.bits(); });
  return {.models = rank_models(std::move(models), incompressible),
          .predictions = forecast(sequence, predictors, posterior_of(bits)),
          .total_bits = either_bits(bits)};
}

/// The result, and the number of symbols that it rests on.
std::pair<Learned, std::size_t> read_and_mix(std::string_view text, const SequenceTask& task,
                                             const RunControl& control) {
  const Numbers terms = task.bytes ? Numbers{} : numbers_of(text);
  if (const auto bits = task.bytes ? std::vector<std::uint8_t>{} : bits_of(text, terms); !bits.empty())
    return {mix_families({bits, 2}, control), bits.size()};
  if (terms.size() > 1) {
    Numbers candidates;
    for (const std::string& candidate : task.candidates)
      std::ranges::copy(numbers_of(candidate), std::back_inserter(candidates));
    if (std::optional<Learned> learned = learn_numbers(terms, candidates, control))
      return {std::move(*learned), terms.size()};
  }
  Learned learned =
      mix_families({{reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}}, control);
  if (terms.size() > 1)
    learned.warnings.push_back({"the numbers are too varied to serve as symbols, so they are read as text"});
  return {std::move(learned), text.size()};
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
  auto [learned, symbols] = sequence::read_and_mix(text, task, control);
  for (Prediction& prediction : learned.predictions)
    prediction.probability = std::clamp(prediction.probability, std::numeric_limits<double>::min(), 1.0);
  std::ranges::stable_sort(learned.predictions, std::greater{}, &Prediction::probability);
  learned.outcomes = Learned::Outcomes::Rivals;
  learned.atoms = sequence::next_symbol_atoms(learned.predictions, task.name, static_cast<double>(symbols));
  learned.stop = control.should_stop().value_or(StopReason::Complete);
  return std::move(learned);
}

}  // namespace credence
