#include "theory/guess.hpp"

#include <cmath>

namespace credence::theory {

Guess::Guess(const Trial& trial, const Row& scores) {
  const Row truths =
      trial.is_choice ? Row((scores - scores[0]).max(-40).min(40).exp()) : Row(logistic_of(scores));
  slack = trial.is_choice ? Row(Row::Ones()) : Row(1 - truths);
  doubt = -std::log(truths[0]);

  const float part = 1 / trial.answers;
  const float others = trial.answers - 1;
  const Row each = truths * (1 / (truths * trial.multiples).sum());
  Row chances = each * trial.multiples;
  const Row odds = others * each;
  const Row unstated = (1 + odds).inverse();
  loss = std::log(part * (1 / chances[0] + others));
  shares = chances * unstated.square();
  shares[0] *= trial.answers;
  firmness = shares.sum();
  shares *= 1 / firmness;

  // From here on, of the rivals alone. Borchardt's form of ln(1 + x) is quick, and exact for the smallest x.
  chances[0] = 0;
  loss += part * others * (6 * chances / (odds + 2 + 4 * (1 + odds).sqrt())).sum();
  const Row expected = part * others * chances * unstated;
  pulls = expected + (unstated[0] - expected.sum()) * chances;
  pulls[0] = -pulls.sum();
}

}  // namespace credence::theory
