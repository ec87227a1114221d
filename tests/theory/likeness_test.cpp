// Likenesses, against a comparison of every two entities.
#include "credence/theory/likeness.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <random>

#include "catch.hpp"
#include "credence/io/reader.hpp"
#include "credence/theory/walker.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

constexpr Entity population = 60;

/// By trait, for each entity.
using Profiles = std::vector<std::map<std::pair<Step, Entity>, double>>;

Facts random_facts(AtomSpace& space, unsigned seed) {
  std::mt19937 random(seed);
  std::string text;
  for (int round = 0; round < 500; ++round) {
    const std::array draws{random() % 2, random() % population, random() % population, 1 + random() % 2};
    text +=
        fmt::format("(Evaluation (Predicate \"p{}\") (List (Concept \"{}\") (Concept \"{}\")) (stv {} 0.9))",
                    draws[0], draws[1], draws[2], static_cast<double>(draws[3]) / 2);
  }
  Reader(space).load_text(text, "facts");
  return Facts(space);
}

Profiles profiles_without(const Facts& facts, std::span<const Edge> hidden) {
  Profiles profiles(population);
  for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
    for (const Fact& fact : facts.of(relation)) {
      if (std::ranges::count(hidden, fact.atom, &Edge::atom) > 0) continue;
      for (const End end : {Subject, Object})
        profiles[fact.ends[end]][{step_of(relation, end), fact.ends[opposite(end)]}] = fact.strength;
    }
  }
  return profiles;
}

/// The other entity counts with all its facts, which `whole` has.
double likeness(const Profiles& profiles, const Profiles& whole, Entity one, Entity other) {
  double shared = 0;
  std::array<double, 2> totals{};
  for (const auto& trait : whole[other]) totals[1] += trait.second;
  for (const auto& trait : profiles[one]) {
    totals[0] += trait.second;
    if (!profiles[other].contains(trait.first)) continue;
    const auto holders =
        std::ranges::count_if(profiles, [&](const auto& any) { return any.contains(trait.first); });
    shared += trait.second * profiles[other].at(trait.first) *
              std::log(1 + population / static_cast<double>(holders)) / std::log(1 + population / 2.0);
  }
  return shared / std::sqrt(totals[0] * totals[1]);
}

/// By entity: its likeness where it is among the nearest, and else 0.
std::vector<double> nearest_by_comparison(const Profiles& profiles, const Profiles& whole, Entity entity) {
  std::vector<double> all(population);
  for (Entity other = 0; other < population; ++other)
    all[other] = other == entity ? 0 : likeness(profiles, whole, entity, other);
  std::vector<double> sorted = all;
  std::ranges::sort(sorted, std::greater());
  for (double& one : all) one = one > sorted[tuning::most_alike] * 1.00005 ? one : 0;
  return all;
}

Body one_step(Step step) {
  Body body{.has_path = true};
  body.path.push_back(step);
  return body;
}

}  // namespace

TEST_CASE("the nearest entities are those of comparing every two") {
  AtomSpace space;
  const Facts facts = random_facts(space, GENERATE(1U, 2U));
  const FactGraph graph(facts, FactGraph::Likenesses::With);
  const Profiles profiles = profiles_without(facts, {});
  Walker walker;
  for (Entity entity = 0; entity < population; ++entity) {
    const std::vector<double> expected = nearest_by_comparison(profiles, profiles, entity);
    float flows = 0;
    for (Entity other = 0; other < population; ++other) {
      walker.start(GraphView(graph), other, Object);
      const Measure measure = walker.measure(one_step(likeness_step), entity);
      CHECK_THAT(measure.best, WithinAbs(expected[other], 1e-5));
      flows += measure.flow;
    }
    CHECK_THAT(flows, WithinAbs(1, 1e-4));
  }
}

TEST_CASE("a hidden fact makes neither of its ends like anything") {
  AtomSpace space;
  const Facts facts = random_facts(space, 3);
  const FactGraph graph(facts, FactGraph::Likenesses::With);
  const Profiles whole = profiles_without(facts, {});
  Walker walker;
  for (Entity source = 0; source < population; ++source) {
    const Step step = source % 4;
    const std::span<const Edge> stated = graph.edges(source, step);
    const std::span<const Edge> hidden = stated.first((stated.size() + 1) / 2);
    const Profiles profiles = profiles_without(facts, hidden);
    walker.start(GraphView(graph, source, step, hidden), source, Subject);
    const std::vector<double> expected = nearest_by_comparison(profiles, whole, source);
    for (Entity other = 0; other < population; ++other) {
      CHECK_THAT(walker.measure(one_step(likeness_step), other).best, WithinAbs(expected[other], 1e-5));
      if (expected[other] == 0) continue;
      const std::vector<Edge> cited = walker.trace(one_step(likeness_step), other);
      REQUIRE(cited.size() == 2);
      CHECK(cited[0].target == cited[1].target);
      CHECK(std::ranges::count(hidden, cited[0].atom, &Edge::atom) == 0);
    }
    // The source's facts, and then those who are like their targets.
    Body analogy = one_step(step);
    analogy.path.push_back(inverse(likeness_step));
    for (const Edge& answer : hidden) {
      const std::vector<double> alike = nearest_by_comparison(profiles, whole, answer.target);
      double count = 0;
      for (const Edge& other : stated.subspan(hidden.size())) count += other.strength * alike[other.target];
      CHECK_THAT(walker.measure(analogy, answer.target).count, WithinAbs(count, 1e-5));
    }
  }
}

}  // namespace credence::theory
