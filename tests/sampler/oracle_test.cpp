// Sampled histograms against two oracles: the Markov matrix of a small loop, and JAGS on an acyclic network.
#include <boost/math/special_functions/beta.hpp>
#include <functional>
#include <numeric>

#include "catch.hpp"
#include "jags.hpp"
#include "networks.hpp"

namespace credence::testing {
namespace {

constexpr std::size_t bins = 16;
constexpr std::size_t cells = 96;

using Matrix = std::vector<std::vector<double>>;

/// Row i is the distribution of an atom whose one premise lies in cell i.
Matrix transitions(double count, const std::function<double(double)>& mean_given) {
  Matrix matrix(cells, std::vector<double>(cells));
  for (std::size_t from = 0; from < cells; ++from) {
    const double mean = mean_given((static_cast<double>(from) + 0.5) / cells);
    double below = 0;
    for (std::size_t to = 0; to < cells; ++to) {
      const double upto =
          boost::math::ibeta(mean * count, (1 - mean) * count, static_cast<double>(to + 1) / cells);
      matrix[from][to] = upto - std::exchange(below, upto);
    }
  }
  return matrix;
}

std::vector<double> step(const std::vector<double>& distribution, const Matrix& matrix) {
  std::vector<double> next(cells);
  for (std::size_t from = 0; from < cells; ++from) {
    for (std::size_t to = 0; to < cells; ++to) next[to] += distribution[from] * matrix[from][to];
  }
  return next;
}

Histogram coarsened(const std::vector<double>& distribution) {
  Histogram histogram(bins);
  for (std::size_t cell = 0; cell < cells; ++cell)
    histogram[cell * bins / cells] += static_cast<float>(distribution[cell]);
  return histogram;
}

void check_against(const Sampled& sampled, const Histogram& expected, double mean, double square) {
  CHECK(distance(sampled.primary, expected) < 0.02);
  CHECK_THAT(sampled.value.strength, WithinAbs(mean, 0.005));
  CHECK_THAT(sampled.value.count, WithinRel((mean - square) / (square - mean * mean), 0.05));
}

TEST_CASE("A ring settles into the stationary distribution of its Markov matrix") {
  const std::size_t size = GENERATE(2, 3);
  const Dynamics dynamics = GENERATE(Dynamics::Gibbs, Dynamics::Revision);
  CAPTURE(size, dynamics);
  const std::vector<TruthValue> evidence{{0.8, 2}, {0.3, 1}, {0.6, 3}};
  constexpr double weight = 6;

  // Each atom is the deduction of the one before with itself, which is far from linear.
  AtomSpace space(10);
  HandMade network(space);
  std::vector<NodeId> ring;
  std::vector<Matrix> matrices;
  for (std::size_t atom = 0; atom < size; ++atom)
    ring.push_back(network.atom(std::to_string(atom), evidence[atom]));
  for (std::size_t atom = 0; atom < size; ++atom) {
    const NodeId before = ring[(atom + size - 1) % size];
    network.derive(ring[atom], {{deduction, {before, before, NodeId::none}}},
                   {.estimate_count = weight, .base = network.constant(0.25)});
    const TruthValue told = evidence[atom];
    matrices.push_back(transitions(told.count + weight, [&](double premise) {
      const double estimate = premise * premise + (1 - premise) * 0.25;
      return (told.strength * told.count + estimate * weight) / (told.count + weight);
    }));
  }
  const SampleReport report = network.sample({.sweeps = 8000, .dynamics = dynamics});
  CHECK(report.unsettled.empty());

  constexpr std::size_t laps = 50;
  std::vector<double> distribution(cells, 1.0 / cells);
  for (std::size_t visit = 0; visit < laps * size; ++visit) {
    distribution = step(distribution, matrices[visit % size]);
    if (visit < (laps - 1) * size) continue;
    double mean = 0;
    double square = 0;
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const double middle = (static_cast<double>(cell) + 0.5) / cells;
      mean += distribution[cell] * middle;
      square += distribution[cell] * middle * middle;
    }
    check_against(network.sampled(ring[visit % size]), coarsened(distribution), mean, square);
  }
}

TEST_CASE("An acyclic network with shared premises agrees with JAGS", "[slow]") {
  constexpr std::string_view model = R"(model {
    b ~ dbeta(0.3 * 50, 0.7 * 50)
    c ~ dbeta(0.4 * 50, 0.6 * 50)
    ab ~ dbeta(0.7 * 5, 0.3 * 5)
    bc ~ dbeta(0.8 * 10, 0.2 * 10)
    cd ~ dbeta(0.6 * 4, 0.4 * 4)

    ac <- ab * bc + (1 - ab) * max(0, min(1, (c - b * bc) / (1 - b)))
    x[1] ~ dbeta(ac * 8, (1 - ac) * 8)

    first <- x[1] * cd + (1 - x[1]) * max(0, min(1, (rate - c * cd) / (1 - c)))
    second <- rate + 0.5 * (ab * x[1] + (1 - ab) * max(0, min(1, (rate - b * x[1]) / (1 - b))) - rate)
    for.it <- sqrt((max(0, first - rate) / (1 - first))^2 + (max(0, second - rate) / (1 - second))^2)
    against <- sqrt((max(0, rate - first) / first)^2 + (max(0, rate - second) / second)^2)
    ad <- (2 * 0.9 + 6 * (rate + for.it) / (1 + for.it + against)) / 8
    x[2] ~ dbeta(ad * 8, (1 - ad) * 8)

    x[3] <- x[1] * x[2] + (1 - x[1]) * ab
  })";
  constexpr std::size_t iterations = 60'000;
  const std::vector<double> draws = run_jags(model, "rate <- 0.35\n", "x", iterations);
  REQUIRE(draws.size() == 3 * iterations);

  AtomSpace space;
  HandMade network(space);
  const NodeId b = network.atom("b", {0.3, 50});
  const NodeId c = network.atom("c", {0.4, 50});
  const NodeId ab = network.atom("ab", {0.7, 5});
  const NodeId bc = network.atom("bc", {0.8, 10});
  const NodeId cd = network.atom("cd", {0.6, 4});
  const NodeId ac = network.derive(network.atom("ac"), {{deduction, {ab, bc, b}}},
                                   {.worth = 8, .merge = Merge::Single, .base = c});
  const NodeId ad =
      network.derive(network.atom("ad", {0.9, 2}), {{deduction, {ac, cd, c}}, {deduction, {ab, ac, b}, 0.5}},
                     {.estimate_count = 6, .merge = Merge::Lift, .base = network.constant(0.35)});
  const NodeId mixture = network.derive(network.atom("mixture"), {{total_probability, {ac, ad, ab}}});
  network.sample({.sweeps = 5000});

  auto next = draws.begin();
  for (const NodeId node : {ac, ad, mixture}) {
    const std::span own(next, iterations);
    next += iterations;
    Histogram expected(bins);
    for (const double draw : own)
      expected[std::min(static_cast<std::size_t>(draw * bins), bins - 1)] += 1.0F / iterations;
    check_against(network.sampled(node), expected, std::reduce(own.begin(), own.end()) / iterations,
                  std::transform_reduce(own.begin(), own.end(), own.begin(), 0.0) / iterations);
  }
}

}  // namespace
}  // namespace credence::testing
