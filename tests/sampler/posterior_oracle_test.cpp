// Every method under observations against the enumeration of all worlds, on seeded random programs.
#include "catch.hpp"
#include "credence/sampler/worlds.hpp"
#include "observed_models.hpp"
#include "posterior/gibbs.hpp"

namespace credence::testing {
namespace {

/// A random program, with a small network beside it, a wide event over both, observations and constraints.
ObservedModel random_observed_model(std::uint64_t seed) {
  ObservedModel model{{random_program(seed)}};
  std::mt19937_64 random(~seed);
  const auto some_literal = [&] {
    return Literal(static_cast<ground::EventId>(1 + random() % (model.program.events.size() - 1)),
                   random() % 2 == 0);
  };
  // Diagrams take no tables, so only programs without loops get any.
  if (seed % 6 == 0) {
    const auto first = static_cast<std::uint32_t>(model.program.choices.size());
    model.variable(3, {{}, {0.2, 0.5, 0.3}});
    model.variable(2, {{first}, {1, 0, 0.3, 0.7, 0, 1}});
    model.variable(2, {{first + 1, first}, {0.9, 0.1, 0.5, 0.5, 1, 0, 0.2, 0.8, 0, 1, 0.6, 0.4}});
  }
  if (random() % 2 == 0) {
    std::vector<ObservedModel::Clause> clauses(5);
    for (auto& clause : clauses)
      std::generate_n(std::back_inserter(clause.body), 1 + random() % 5, some_literal);
    clauses[0].strength = model.strength(0.6);
    model.any(clauses);
  }
  for (std::size_t more = 1 + random() % 3; more > 0; --more) {
    const Literal one = some_literal();
    const Literal other = some_literal();
    const std::size_t kind = random() % 4;
    if (kind < 2) model.observe(one);
    if (kind == 2)
      model.forbid({{{one, other}, random() % 2 == 0 ? model.strength(0.8) : ground::StrengthId::sure}});
    if (kind == 3) model.forbid({{{one, !other}}, {{!one, other}}});  // no single flip gets past this
  }
  model.questions = all_literals(model.program);
  return model;
}

/// Layers of annotated disjunctions, whose bodies are the values of earlier layers. Some bodies overlap, some
/// rows leave a rest, and some heads are missing, so that not all layers are tables.
ObservedModel random_layers(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  ObservedModel model;
  std::vector<Literal> values = model.choice({0.3, 0.7});
  for (int layer = 0; layer < 3; ++layer) {
    if (random() % 6 == 0) values.push_back(model.fact(0.4));
    std::vector<std::vector<ObservedModel::Clause>> reasons(2);
    for (const Literal value : values) {
      const double first = static_cast<double>(random() % 5) / 5;
      const auto outcomes = model.choice({first, (1 - first) * (random() % 3 == 0 ? 0.5 : 1)});
      for (std::size_t head = 0; head < 2; ++head) {
        if (random() % 12 != 0) reasons[head].push_back({{value, outcomes[head]}});
      }
    }
    values = {model.any(reasons[0]), model.any(reasons[1])};
    if (random() % 2 == 0) model.observe(Literal(values[random() % 2].event(), random() % 2 == 0));
    model.questions.insert(model.questions.end(), values.begin() + static_cast<std::ptrdiff_t>(random() % 2),
                           values.end());
  }
  return model;
}

ObservedModel model_of_seed(std::uint64_t seed) {
  return seed < 200 ? random_observed_model(seed) : random_layers(seed);
}

bool can_hold(ground::Program program, const std::vector<std::uint32_t>& places) {
  const std::vector<Literal> all = std::exchange(program.observations, {});
  for (const std::uint32_t place : places) program.observations.push_back(all[place]);
  return Enumeration(program).probability_of_observations() > 0;
}

void check_is_smallest_conflict(const ground::Program& program, const std::vector<std::uint32_t>& conflict) {
  CHECK_FALSE(can_hold(program, conflict));
  for (std::uint32_t subset = 1; subset < 1U << program.observations.size(); ++subset) {
    std::vector<std::uint32_t> places;
    for (std::uint32_t place = 0; place < program.observations.size(); ++place) {
      if ((subset >> place) % 2 != 0) places.push_back(place);
    }
    if (places.size() < conflict.size()) CHECK(can_hold(program, places));
  }
}

TEST_CASE("posteriors agree with enumeration, exactly and by sampling", "[slow]") {
  std::size_t refused = 0;
  for (std::uint64_t seed = 0; seed < 320; ++seed) {
    CAPTURE(seed);
    const ObservedModel model = model_of_seed(seed);
    const Enumeration oracle(model.program);
    const worlds::Results exact = worlds::answer(model.program, model.questions, {}, {});
    const worlds::Results sampled =
        worlds::answer(model.program, model.questions,
                       {.approach = worlds::Approach::Sample, .sampling = {.sweeps = 200}}, {});
    REQUIRE(exact.impossible.empty() == (oracle.probability_of_observations() > 0));
    REQUIRE(sampled.impossible.size() == exact.impossible.size());
    if (!exact.impossible.empty()) {
      check_is_smallest_conflict(model.program, exact.impossible);
      ++refused;
      continue;
    }
    for (std::size_t question = 0; question < model.questions.size(); ++question) {
      CAPTURE(question);
      const double expected = oracle.probability(model.questions[question]);
      REQUIRE(exact.estimates[question].method == Method::Exact);
      REQUIRE_THAT(exact.estimates[question].value.strength, WithinAbs(expected, 1e-10));
      REQUIRE_THAT(sampled.estimates[question].value.strength,
                   WithinAbs(expected, 5 * sampled.estimates[question].error + 2e-3));
    }
  }
  CHECK(refused > 10);
  CHECK(refused < 120);
}

TEST_CASE("Gibbs sampling alone agrees with enumeration, or through a loop says that it does not", "[slow]") {
  std::size_t settled_loops = 0;
  for (std::uint64_t seed = 0; seed < 320; ++seed) {
    CAPTURE(seed);
    const ObservedModel model = model_of_seed(seed);
    const Enumeration oracle(model.program);
    if (oracle.probability_of_observations() == 0) continue;
    junction::Shape shape = posterior::sampled_gates;
    shape.fan_in = 2 + static_cast<std::uint32_t>(seed % 5);
    const junction::FactorGraph graph(ground::Schedule(model.program), model.program.observations,
                                      model.questions, shape);
    std::vector<junction::Test> tests;
    for (const Literal question : model.questions) tests.push_back(graph.test_of(question));
    const posterior::LaneModel lanes(graph, junction::StrengthValues(model.program));
    const RunControl control;
    posterior::Gibbs gibbs({.model = lanes, .questions = tests, .control = control, .sweeps = 600});
    REQUIRE(gibbs.burn_in());
    const posterior::Estimates estimates = gibbs.run();
    if (std::ranges::any_of(estimates.diagnoses, &sampling::Diagnosis::disagrees)) {
      REQUIRE(graph.has_loops);
      continue;
    }
    settled_loops += graph.has_loops ? 1 : 0;
    for (std::size_t question = 0; question < tests.size(); ++question) {
      CAPTURE(question);
      CHECK_THAT(estimates.means[question], WithinAbs(oracle.probability(model.questions[question]),
                                                      5 * estimates.diagnoses[question].error + 2e-3));
    }
  }
  CHECK(settled_loops > 70);
}

}  // namespace
}  // namespace credence::testing
