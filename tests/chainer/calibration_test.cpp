// Accuracy and error bars on populations whose truth is known.
#include <cmath>

#include "base.hpp"
#include "catch.hpp"
#include "population.hpp"

namespace credence::testing {
namespace {

struct Score {
  double error = 0;
  double error_of_base_rate = 0;
  double coverage = 0;
};

Score score(const Population& population, const std::vector<Population::Pair>& pairs,
            const Beliefs& beliefs) {
  Score sum;
  for (const Population::Pair pair : pairs) {
    const double truth = population.truth(pair);
    const TruthValue value = beliefs.at(pair.text());
    const Interval interval = inferred_interval(value);
    sum.error += std::pow(value.strength - truth, 2);
    sum.error_of_base_rate += std::pow(population.rate(pair.to) - truth, 2);
    sum.coverage += interval.low <= truth && truth <= interval.high ? 1 : 0;
  }
  const auto size = static_cast<double>(pairs.size());
  return {std::sqrt(sum.error / size), std::sqrt(sum.error_of_base_rate / size), sum.coverage / size};
}

}  // namespace

TEST_CASE("inference beats the base rate where classes are related, with honest intervals") {
  Population population(40, 2, GENERATE(1, 2));
  const Beliefs beliefs = Base(population.survey(0.4)).infer();
  for (const auto* pairs : {&population.hidden, &population.surveyed}) {
    const Score result = score(population, *pairs, beliefs);
    CHECK(result.error < 0.85 * result.error_of_base_rate);
    CHECK(result.coverage > 0.8);
    CHECK(result.coverage < 0.99);
  }
}

TEST_CASE("noise alone leads nowhere: among independent classes the base rate stands") {
  Population population(40, 0, GENERATE(1, 2));
  Base base(population.survey(0.4));
  const Score result = score(population, population.hidden, base.infer());
  CHECK(base.chainer().calibration().base_rate_count >= 16);
  CHECK(result.error < 1.1 * result.error_of_base_rate);
}

TEST_CASE("a small base is not fitted") {
  Base base(Population(5, 2, 1).survey(1));
  CHECK(base.chainer().calibration().worth_of(RuleId{}) == Calibration::unfitted_worth);
  CHECK(base.chainer().calibration().base_rate_count == 0);
}

TEST_CASE("wrong surveys rank high among the surprises") {
  Population population(40, 2, 3);
  Base base(population.survey(0.4, 0.05));
  const Audit audit = base.audit();
  double ranks = 0;
  for (const Population::Pair pair : population.wrong) {
    const auto place = std::ranges::find(audit.surprises, base.atom(pair.text()), &Surprise::atom);
    ranks +=
        static_cast<double>(place - audit.surprises.begin()) / static_cast<double>(audit.surprises.size());
  }
  REQUIRE(population.wrong.size() > 5);
  CHECK(ranks / static_cast<double>(population.wrong.size()) < 0.3);
}

}  // namespace credence::testing
