// Puts four claims about revision, Gibbs sampling and trails to the test; see docs/experiments.md.
// It prints a table and a verdict for each, in the form that gnuplot reads.
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "credence/session/knowledge_base.hpp"

namespace credence {
namespace {

constexpr std::array<double, 7> sweep_counts{8, 32, 128, 512, 2048, 8192, 32768};
constexpr std::uint64_t seeds = 16;
constexpr std::uint64_t reference_sweeps = 1'000'000;
/// Two values that are this close after the most sweeps count as the same.
constexpr double same = 0.01;

struct Case {
  std::string knowledge;
  std::string question;
};

std::string implies(std::string_view condition, std::string_view consequence, double strength) {
  return fmt::format("(Implication (stv {} 1) {} {})\n", strength, condition, consequence);
}

std::string fact(std::string_view name) { return fmt::format("(Predicate \"{}\")", name); }

std::string told(std::string_view name, double strength, double count) {
  return fmt::format("(Predicate \"{}\" (ctv {} {} {}))\n", name, strength, count / (count + 1), count);
}

/// `effect` holds exactly when `cause` does.
std::string follows(std::string_view cause, std::string_view effect) {
  return implies(fact(cause), fact(effect), 1) + implies("(Not " + fact(cause) + ")", fact(effect), 0);
}

/// The conjunction of two effects. Each cause is told as a coin of unknown bias.
Case two_effects(std::string_view first_cause, std::string_view second_cause) {
  return {told(first_cause, 0.5, 2) + told(second_cause, 0.5, 2) + follows(first_cause, "wet") +
              follows(second_cause, "grey"),
          "(And " + fact("wet") + fact("grey") + ")"};
}

Case separate_causes() { return two_effects("rain", "cloud"); }
Case shared_cause() { return two_effects("rain", "rain"); }

/// One argument for a conclusion and one against. The first is made through so many synonyms.
Case repeated_argument(int synonyms) {
  std::string knowledge = told("rain", 0.8, 10) + told("gritted", 0.8, 10) +
                          implies(fact("gritted"), "(Not " + fact("slippery") + ")", 0.8);
  for (int synonym = 0; synonym < synonyms; ++synonym) {
    const std::string wet = fact(fmt::format("wet {}", synonym));
    knowledge += implies(fact("rain"), wet, 1) + implies(wet, fact("slippery"), 0.9);
  }
  return {knowledge, fact("slippery")};
}

struct Method {
  std::string dynamics;
  double k = 1;
};

Answer ask(const Case& problem, const Method& method, double sweeps, std::uint64_t seed) {
  KnowledgeBase base({.k = method.k});
  base.tell(problem.knowledge);
  return base.ask(
      problem.question,
      {.sweeps = static_cast<std::uint64_t>(sweeps), .seed = seed, .dynamics = method.dynamics})[0];
}

using Curve = std::function<double(double)>;

double mean_over_seeds(const std::function<double(std::uint64_t)>& measure) {
  double total = 0;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) total += measure(seed);
  return total / seeds;
}

/// The share of the mass that lies in other bins.
double distance(const Histogram& first, const Histogram& second) {
  double total = 0;
  for (std::size_t bin = 0; bin < first.size(); ++bin) total += std::abs(first[bin] - second[bin]);
  return total / 2;
}

Histogram gibbs_limit(const Case& problem) { return ask(problem, {"gibbs"}, reference_sweeps, 0).histogram; }

/// By the number of sweeps.
Curve distance_from_gibbs(const Case& problem, const Method& method) {
  return [=, limit = gibbs_limit(problem)](double sweeps) {
    return mean_over_seeds(
        [&](auto seed) { return distance(ask(problem, method, sweeps, seed).histogram, limit); });
  };
}

struct Series {
  std::string name;
  Curve curve;
};

/// Prints the table, and gives its last row.
std::vector<double> tabulate(std::string_view axis, std::span<const double> points,
                             const std::vector<Series>& table) {
  fmt::print("{}", axis);
  for (const Series& series : table) fmt::print("\t{}", series.name);
  std::vector<double> row;
  for (const double point : points) {
    row.clear();
    for (const Series& series : table) row.push_back(series.curve(point));
    fmt::print("\n{:g}\t{:.4f}", point, fmt::join(row, "\t"));
  }
  return row;
}

void conclude(std::string_view claim, bool holds) {
  fmt::print("\n# {}: {}\n\n\n", claim, holds ? "TRUE" : "FALSE");
}

void test_same_distribution() {
  const auto last =
      tabulate("sweeps", sweep_counts,
               {{"revision, shared cause", distance_from_gibbs(shared_cause(), {"revision"})},
                {"revision, separate causes", distance_from_gibbs(separate_causes(), {"revision"})},
                {"gibbs, shared cause", distance_from_gibbs(shared_cause(), {"gibbs"})}});
  conclude("Revision and Gibbs updating reach the same distribution", last[0] < same && last[1] < same);
}

void test_slower() {
  const Case problem = separate_causes();
  const auto last = tabulate("sweeps", sweep_counts,
                             {{"revision, k = 0.1", distance_from_gibbs(problem, {"revision", 0.1})},
                              {"revision, k = 1", distance_from_gibbs(problem, {"revision", 1})},
                              {"gibbs", distance_from_gibbs(problem, {"gibbs"})}});
  conclude("Revision gets there more slowly", last[0] > last[1] && last[1] > last[2]);
}

void test_no_trails() {
  const auto shift = [](const Method& method, int synonyms) -> Curve {
    return [=](double sweeps) {
      return mean_over_seeds([&](std::uint64_t seed) {
        return std::abs(ask(repeated_argument(synonyms), method, sweeps, seed).strength -
                        ask(repeated_argument(1), method, sweeps, seed).strength);
      });
    };
  };
  const auto last = tabulate("sweeps", sweep_counts,
                             {{"no trails, said 5 times", shift({"plain"}, 5)},
                              {"no trails, said twice", shift({"plain"}, 2)},
                              {"trails, said 5 times", shift({"gibbs"}, 5)}});
  conclude("Trails are unnecessary in the long run", last[0] < same && last[1] < same);
}

void test_adventurous() {
  constexpr double adventurous = 100;  // its k, as a multiple of the base's
  const Case problem = shared_cause();
  const Histogram limit = gibbs_limit(problem);
  const auto of_dual = [&](double k) {
    return mean_over_seeds([&](std::uint64_t seed) {
      return distance(ask(problem, {"dual", k / adventurous}, sweep_counts.back(), seed).instantaneous,
                      limit);
    });
  };
  const double noise = distance_from_gibbs(problem, {"gibbs"})(sweep_counts.back());
  const auto last = tabulate("k", std::array{0.1, 1.0, 10.0, 100.0, 1e3, 1e4},
                             {{"adventurous value", of_dual}, {"gibbs", [&](double) { return noise; }}});
  conclude("The adventurous value behaves like Gibbs as k grows", last[0] < same);
}

}  // namespace
}  // namespace credence

int main() {
  credence::test_same_distribution();
  credence::test_slower();
  credence::test_no_trails();
  credence::test_adventurous();
}
