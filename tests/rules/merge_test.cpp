// What the merge promises, on random arguments.
#include <random>
#include <vector>

#include "catch.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/formulas.hpp"

namespace credence {
namespace {

struct Said {
  scalar::Argument<double> argument;
  Polarity polarity = Polarity::Class;
  double weight = 1;
};

double merged(Merge kind, double base, const std::vector<Said>& all) {
  return scalar::merged_estimate(kind, base, [&](auto& merge) {
    for (const Said& said : all) merge.add(said.argument, said.polarity, said.weight);
  });
}

}  // namespace

TEST_CASE("against a base rate, one argument gives its value and an idle one changes nothing") {
  std::mt19937 random(1);
  std::uniform_real_distribution chance(0.001, 0.999);
  for (int trial = 0; trial < 200; ++trial) {
    const double base = chance(random);
    const double value = chance(random);
    const Said said{scalar::outright(value)};
    CHECK(merged(Merge::Lift, base, {said}) == Approx(value));
    CHECK(merged(Merge::Lift, base, {said, {scalar::outright(base)}}) == Approx(value));
    const double twice = merged(Merge::Lift, base, {said, said});
    CHECK((twice - value) * (value - base) > 0);
  }
}

TEST_CASE("two reasons give more than either, and no more than independent causes") {
  std::mt19937 random(2);
  std::uniform_real_distribution chance(0.05, 0.95);
  for (int trial = 0; trial < 200; ++trial) {
    const double first = chance(random);
    const double second = chance(random);
    const double both =
        merged(Merge::Vote, 0, {{{1, first, 0}, Polarity::For}, {{1, second, 0}, Polarity::For}});
    CHECK(both > std::max(first, second));
    CHECK(both <= 1 - (1 - first) * (1 - second));
    CHECK(merged(Merge::Vote, 0, {{{1, first, 0}, Polarity::For}, {{1, 1 - first, 0}, Polarity::Against}}) ==
          Approx(0.5));
  }
}

TEST_CASE("no extreme makes a merge leave [0, 1]") {
  const Merge kind = GENERATE(Merge::Lift, Merge::Vote, Merge::Average);
  const Polarity polarity = GENERATE(Polarity::Class, Polarity::For, Polarity::Against);
  for (unsigned bits = 0; bits < 64; ++bits) {
    const auto bit = [&](unsigned place) { return static_cast<double>(bits >> place & 1U); };
    const double estimate =
        merged(kind, bit(0),
               {{{bit(1), bit(2), bit(0)}, polarity}, {{bit(3), bit(4), bit(0)}, Polarity::For, bit(5)}});
    CHECK((estimate >= 0 && estimate <= 1));
  }
}

TEST_CASE("the feasible range is what joint distributions can reach") {
  constexpr int people = 12;
  for (int a = 1; a <= people; ++a) {
    for (int b = 1; b <= people; ++b) {
      Interval conditional{1, 0};
      Interval similarity{1, 0};
      for (int both = 0; both <= std::min(a, b); ++both) {
        if (a + b - both > people) continue;
        const auto widen = [&](Interval& range, double whole) {
          range = {std::min(range.low, both / whole), std::max(range.high, both / whole)};
        };
        widen(conditional, a);
        widen(similarity, a + b - both);
      }
      const auto rate = [](double members) { return Interval{members / people, members / people}; };
      for (const auto& [type, expected] :
           {std::pair(Type::Inheritance, conditional), std::pair(Type::Similarity, similarity)}) {
        CHECK_THAT(feasible_range(type, rate(a), rate(b)).low, WithinAbs(expected.low, 1e-12));
        CHECK_THAT(feasible_range(type, rate(a), rate(b)).high, WithinAbs(expected.high, 1e-12));
      }
    }
  }
}

}  // namespace credence
