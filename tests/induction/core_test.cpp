// Code lengths against plain probability, and the posterior that follows from them.
#include <array>
#include <cmath>
#include <vector>

#include "catch.hpp"
#include "credence/induction/code_length.hpp"
#include "credence/induction/posterior.hpp"

using namespace credence;

TEST_CASE("ways of sending a message add as probabilities, at any length") {
  CHECK(either_bits(2, 2) == Approx(1));
  CHECK(either_bits(1e6, 1e6) == 1e6 - 1);
  CHECK(either_bits(3, impossible_bits) == 3);
  CHECK(either_bits(std::array{1.0, 2.0, 3.0}) == Approx(-std::log2(0.875)));
  CHECK(either_bits(std::vector<double>{}) == impossible_bits);
}

TEST_CASE("the codes for numbers and choices are complete") {
  double total = 0;
  for (unsigned number = 0; number < 999; ++number) total += std::exp2(-integer_bits(number));
  CHECK(total == Approx(0.999));
  CHECK(std::exp2(choice_bits(52, 5)) == Approx(2598960));
  CHECK(choice_bits(7, 0) == 0);
}

TEST_CASE("the adaptive code is the product of its predictions") {
  std::array<double, 3> counts{};
  double bits = 0;
  double seen = 0;
  for (const int outcome : {0, 0, 2, 0, 1, 2, 2, 0}) {
    bits -= std::log2((counts[outcome]++ + 0.25) / (seen++ + 5 * 0.25));
  }
  CHECK(adaptive_bits(counts, 5, 0.25) == Approx(bits));
}

TEST_CASE("models that do not compress merge into the incompressible one") {
  const std::vector<Model> ranked = rank_models(
      {{"useless", 3, 5000}, {"good", 9, 4990}, {"refuted", 1, impossible_bits}}, {"raw", 1, 5000});
  REQUIRE(ranked.size() == 2);
  CHECK(ranked[0].description == "good");
  CHECK(ranked[0].posterior == Approx(16.0 / 21));
  CHECK(ranked[1].posterior == Approx(5.0 / 21));
}
