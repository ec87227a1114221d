// Arithmetic models see the numbers themselves. The others see a label for each different number, which is
// spelled out where it first occurs.
#include "sequence/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <numeric>

#include "credence/induction/code_length.hpp"
#include "tuning.hpp"

namespace credence::sequence {
namespace {

/// The sign, the number of binary digits, and all of them but the first.
double number_bits(Number number) {
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? -(number + 1) : number);
  const auto digits = std::bit_width(magnitude);
  return 1 + integer_bits(digits) + std::max(static_cast<double>(digits) - 1, 0.0);
}

/// Sums and differences wrap round, so that every list has its steps.
Number wrapped(Number first, Number second, int sign) {
  return static_cast<Number>(static_cast<std::uint64_t>(first) +
                             static_cast<std::uint64_t>(sign) * static_cast<std::uint64_t>(second));
}

struct NumberPredictor {
  Model model;
  std::map<Number, double> favoured;
  double any = 0;     ///< the probability that the next number is spelled out instead
  Number origin = 0;  ///< both count from here

  [[nodiscard]] double probability(Number number) const {
    const Number offset = wrapped(number, origin, -1);
    return (favoured.contains(offset) ? favoured.at(offset) : 0) + any * std::exp2(-number_bits(offset));
  }
};

void add_recurrences(const Numbers& terms, std::vector<NumberPredictor>& found) {
  for (std::size_t rank = 0; rank < recurrences.size(); ++rank) {
    const Recurrence& rule = recurrences[rank];
    if (terms.size() < rule.order) continue;
    const auto next_after = [&](std::size_t count) { return rule.after(std::span(terms).first(count)); };
    std::size_t count = rule.order;
    while (count < terms.size() && next_after(count) == terms[count]) ++count;
    const std::optional<Number> next = next_after(count);
    if (count < terms.size() || !next) continue;
    double bits = tuning::recurrence_bits + integer_bits(rank) + number_bits(terms[0]);
    for (std::size_t place = 1; place < rule.order; ++place)
      bits += number_bits(wrapped(terms[place], terms[place - 1], -1));
    NumberPredictor& predictor = found.emplace_back();
    predictor.model = {fmt::format("arithmetic: numbers with {}", rule.name), bits};
    predictor.favoured[*next] = 1;
  }
}

/// Label 0 stands for what lies before the sequence, and for no number.
void add_labelled(const Numbers& terms, std::vector<NumberPredictor>& found, const RunControl& control) {
  constexpr std::size_t most_labels = 255;
  std::map<Number, std::uint8_t> labels;
  Numbers names{0};
  std::vector<std::uint8_t> symbols;
  double spelling_bits = 0;
  for (const Number term : terms) {
    if (!labels.contains(term)) {
      if (labels.size() == most_labels) return;
      // Any free label would have done as well, so the choice of one is refunded.
      spelling_bits += number_bits(term) - std::log2(static_cast<double>(most_labels - labels.size()));
      labels[term] = static_cast<std::uint8_t>(names.size());
      names.push_back(term);
    }
    symbols.push_back(labels[term]);
  }
  for (auto& [model, next] : all_predictors({.symbols = symbols, .numbers = names}, control)) {
    (model.data_bits == 0 ? model.model_bits : model.data_bits) += spelling_bits;
    NumberPredictor& predictor = found.emplace_back(NumberPredictor{std::move(model)});
    for (const auto& [number, label] : labels) predictor.favoured[number] = next[label];
    predictor.any = std::reduce(next.data() + names.size(), next.data() + next.size(), next[0]);
  }
}

std::vector<NumberPredictor> predictors_of(const Numbers& terms, const RunControl& control) {
  std::vector<NumberPredictor> found;
  add_recurrences(terms, found);
  add_labelled(terms, found, control);
  return found;
}

std::vector<NumberPredictor> predictors_of_terms_and_steps(const Numbers& terms, const RunControl& control) {
  std::vector<NumberPredictor> found = predictors_of(terms, control);
  for (NumberPredictor& predictor : found) predictor.model.model_bits += tuning::terms_bits;
  Numbers steps;
  for (std::size_t place = 1; place < terms.size(); ++place)
    steps.push_back(wrapped(terms[place], terms[place - 1], -1));
  for (NumberPredictor& predictor : predictors_of(steps, control)) {
    predictor.model.description.insert(0, "in the steps, ");
    predictor.model.model_bits += tuning::steps_bits + number_bits(terms[0]);
    predictor.origin = terms.back();
    found.push_back(std::move(predictor));
  }
  return found;
}

}  // namespace

Numbers numbers_of(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,;";
  Numbers terms;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    if (text.empty()) return terms;
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    const auto [end, error] = std::from_chars(word.begin(), word.end(), terms.emplace_back());
    // A zero in front marks a code, or the thousands of a longer number.
    if (error != std::errc{} || end != word.end() || (word.size() > 1 && word[0] == '0')) return {};
    text.remove_prefix(word.size());
  }
}

std::optional<Learned> learn_numbers(const Numbers& terms, std::span<const Number> candidates,
                                     const RunControl& control) {
  std::vector<NumberPredictor> predictors = predictors_of_terms_and_steps(terms, control);
  if (predictors.empty()) return {};
  std::vector<Model> models(predictors.size());
  std::ranges::transform(predictors, models.begin(), &NumberPredictor::model);
  Model incompressible{"incompressible", tuning::incompressible_bits};
  for (const Number term : terms) incompressible.data_bits += number_bits(term);
  predictors.push_back({incompressible, {}, 1});

  std::vector<double> bits;
  std::map<Number, double> shares;
  for (const Number number : candidates) shares[number] = 0;
  for (const NumberPredictor& predictor : predictors) {
    bits.push_back(predictor.model.bits());
    for (const auto& [offset, probability] : predictor.favoured)
      shares[wrapped(predictor.origin, offset, 1)] = 0;
  }
  const std::vector<double> posterior = posterior_of(bits);
  Learned learned{.models = rank_models(std::move(models), incompressible), .total_bits = either_bits(bits)};
  for (auto& [number, share] : shares) {
    for (std::size_t index = 0; index < predictors.size(); ++index)
      share += posterior[index] * predictors[index].probability(number);
    learned.predictions.push_back({std::to_string(number), share});
  }
  return learned;
}

}  // namespace credence::sequence
