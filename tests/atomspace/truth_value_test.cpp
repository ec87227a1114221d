// Revision, and intervals and histograms against Boost.Math.
#include "credence/atomspace/truth_value.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <numeric>
#include <random>

#include "catch.hpp"

namespace credence {
namespace {

/// Counts from tiny to large, and strengths that crowd towards both ends.
std::vector<TruthValue> awkward_values(std::size_t size) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> uniform;
  std::vector<TruthValue> values;
  while (values.size() < size) {
    const double edge = std::pow(uniform(random), values.size() % 3 == 0 ? 12 : 1);
    values.push_back({values.size() % 2 == 0 ? edge : std::min(1 - edge, 1 - 1e-12),
                      std::pow(10, 9 * uniform(random) - 3)});
  }
  return values;
}

}  // namespace

TEST_CASE("Revision pools by count") {
  CHECK(revise({1, 1}, {0, 3}) == TruthValue{0.25, 4});
  CHECK(revise({0.3, 0}, {0.7, 2}) == TruthValue{0.7, 2});
  CHECK(revise({0.2, 1e9}, {0.9, certain}) == TruthValue{0.9, certain});
  CHECK(revise({0, certain}, {1, certain}) == TruthValue{0.5, certain});
}

TEST_CASE("A confidence is printed as it was written") {
  for (const double k : {1.0, 800.0, 0.3}) {
    for (int thousandths = 0; thousandths <= 1000; ++thousandths) {
      const double confidence = thousandths / 1000.0;
      REQUIRE(written_confidence(count_of(confidence, k), k) == confidence);
    }
  }
}

TEST_CASE("An interval leaves out the right mass on each side") {
  for (const TruthValue value : awkward_values(1500)) {
    CAPTURE(value.strength, value.count);
    const double a = value.strength * value.count + 0.5;
    const double b = (1 - value.strength) * value.count + 0.5;
    const Interval interval = credible_interval(value);
    const double below = boost::math::ibeta(a, b, interval.low);
    const double above = boost::math::ibetac(a, b, interval.high);
    // An end that was moved out to hold the strength leaves out less.
    REQUIRE((interval.low == value.strength ? std::max(below, 0.05) : below) == Approx(0.05).margin(1e-5));
    REQUIRE((interval.high == value.strength ? std::max(above, 0.05) : above) == Approx(0.05).margin(1e-5));
  }
}

TEST_CASE("An inferred interval takes the half observation only where that widens it") {
  for (const TruthValue value : awkward_values(300)) {
    CAPTURE(value.strength, value.count);
    const double a = value.strength * value.count;
    const Interval interval = inferred_interval(value);
    const double below = a < 0.5 ? 0 : boost::math::ibeta(a, value.count - a + 0.5, interval.low);
    if (a < 0.5) {
      REQUIRE(interval.low == 0);
    } else if (interval.low < value.strength) {
      REQUIRE(below == Approx(0.05).margin(1e-4));
    }
    REQUIRE(interval.high ==
            Approx(1 - inferred_interval({1 - value.strength, value.count}).low).margin(1e-6));
  }
}

TEST_CASE("A histogram holds the Beta's mass in each bin") {
  Histogram bins(16);
  for (const TruthValue value : awkward_values(600)) {
    CAPTURE(value.strength, value.count);
    fill_histogram(value, bins);
    double below = 0;
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      below += bins[bin];
      const double edge = static_cast<double>(bin + 1) / 16;
      REQUIRE(below == Approx(boost::math::ibeta(value.strength * value.count,
                                                 (1 - value.strength) * value.count, edge))
                           .margin(2e-5));
    }
  }
}

TEST_CASE("Extreme values give whole histograms and ordered intervals") {
  Histogram bins(7);
  for (const double strength : {0.0, 1e-300, 0.5, 1 - 1e-16, 1.0}) {
    for (const double count : {0.0, 1e-300, 1.0, 1e15, 1e100, certain}) {
      CAPTURE(strength, count);
      const Interval interval = credible_interval({strength, count});
      CHECK(
          (0 <= interval.low && interval.low <= strength && strength <= interval.high && interval.high <= 1));
      fill_histogram({strength, count}, bins);
      CHECK(std::accumulate(bins.begin(), bins.end(), 0.0) == Approx(1));
    }
  }
}

}  // namespace credence
