#include "fit/example_loss.hpp"

#include <cmath>

namespace credence::theory {

ExampleLoss::ExampleLoss(const Example& example, const Row& scores) {
  const Row truths =
      example.is_choice ? Row((scores - scores[0]).max(-40).min(40).exp()) : Row(logistic_of(scores));
  slack = example.is_choice ? Row(Row::Ones()) : Row(1 - truths);
  doubt = -std::log(truths[0]);

  const float part = 1 / example.answers;
  const float others = example.answers - 1;
  const Row each = truths * (1 / (truths * example.multiples).sum());
  Row chances = each * example.multiples;
  const Row odds = others * each;
  const Row unstated = (1 + odds).inverse();
  nats = std::log(part * (1 / chances[0] + others));
  shares = chances * unstated.square();
  shares[0] *= example.answers;
  firmness = shares.sum();
  shares *= 1 / firmness;

  // From here on, of the negatives alone. Borchardt's form of ln(1 + x) is quick, and exact for the smallest
  // x.
  chances[0] = 0;
  nats += part * others * (6 * chances / (odds + 2 + 4 * (1 + odds).sqrt())).sum();
  const Row expected = part * others * chances * unstated;
  gradient = expected + (unstated[0] - expected.sum()) * chances;
  gradient[0] = -gradient.sum();
}

}  // namespace credence::theory
