// The evaluation of clauses, against plain enumeration; and theories through their text and back.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <memory>
#include <random>

#include "catch.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/reader.hpp"
#include "credence/theory/predictor.hpp"
#include "credence/theory/theory_text.hpp"

namespace credence::theory {
namespace {

/// A random graph of every kind of relation, and random theories about it.
class RandomTheories {
 public:
  explicit RandomTheories(unsigned seed)
      : random_(seed), facts(load()), graph(facts, FactGraph::Likenesses::With) {}

  Theory next_theory() {
    Theory theory{.head = facts.relations()[0],
                  .bias = -3,
                  .knee = {-2, 0.5F},
                  .level = below(2) == 0 ? 1 : 0.5F,
                  .count = 10};
    while (theory.clauses.size() < 6) {
      Clause clause{.body = {.has_path = below(3) > 0, .conditions = {next_condition(), next_condition()}},
                    .gauge = {static_cast<Gauge::Kind>(below(3)), 1},
                    .weight = static_cast<float>(below(16)) / 4 - 1.125F};
      for (std::size_t steps = clause.body.has_path ? below(5) : 0; steps > 0; --steps)
        clause.body.path.push_back(next_step());
      if (theory.level < 1) clause.vote = {2, 0.25F, 0.5F};
      if (!clause.body.ignores(Subject) || !clause.body.ignores(Object)) theory.clauses.push_back(clause);
    }
    return theory;
  }

  /// Tries every way to satisfy the body.
  [[nodiscard]] Measure enumerate(const Body& body, Entity subject, Entity object) const {
    const Measure path = body.has_path ? ways(body.path.view(), subject, object) : Measure{1, 1, 1};
    return path * met(body.conditions[Subject], subject) * met(body.conditions[Object], object);
  }

  /// A base with the same names, and all the other facts.
  [[nodiscard]] std::unique_ptr<AtomSpace> without(std::span<const Edge> hidden) const {
    std::string text;
    for (const AtomId node : facts.entities()) text += to_atomese(space, node);
    for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
      for (const Fact& fact : facts.of(relation)) {
        if (std::ranges::count(hidden, fact.atom, &Edge::atom) > 0) continue;
        text += to_atomese(space, fact.atom);
        text.insert(text.size() - 1, fmt::format(" (stv {} 0.9)", fact.strength));
      }
    }
    auto rest = std::make_unique<AtomSpace>();
    Reader(*rest).load_text(text, "rest");
    return rest;
  }

 private:
  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  Step next_step() { return below(2 * facts.relations().size()); }
  Condition next_condition() {
    Condition condition;
    while (below(2) == 0) {
      Test test{below(3) == 0 ? no_step : next_step(),
                below(2) == 0 ? no_entity : below(facts.entities().size())};
      if (test.step != no_step && below(3) == 0) test.via = next_step();
      if (test.is_open() && below(2) == 0)
        test.threshold = {static_cast<Threshold::Kind>(below(4)), 1.0 + below(3)};
      condition.add(test);
    }
    return condition;
  }

  const AtomSpace& load() {
    std::string text;
    for (int round = 0; round < 16; ++round) {
      const auto thing = [&] {
        const unsigned number = below(9);
        return fmt::format("(Concept \"{}{}\")", number < 5 ? "" : "e \\\"", number);
      };
      const auto value = [&] { return fmt::format("(stv {} 0.9)", (1 + below(4)) / 4.0); };
      for (const std::string_view head :
           {"Evaluation (Predicate \"p\") (List", "Evaluation (Predicate \"q\") (List"})
        text += fmt::format("({} {} {}) {})", head, thing(), thing(), value());
      text += fmt::format("(Member {} {} {})", thing(), thing(), value());
      text += fmt::format("(Evaluation (Predicate \"u{}\") (List {}) {})", below(2), thing(), value());
    }
    reader.load_text(text, "facts");
    return space;
  }

  [[nodiscard]] float degree(Step step, Entity entity) const {
    return static_cast<float>(std::ranges::count(
        facts.of(relation_of(step)), entity, [&](const Fact& fact) { return fact.ends[start_of(step)]; }));
  }

  [[nodiscard]] Measure ways(std::span<const Step> steps, Entity from, Entity to) const {
    if (steps.empty()) return from == to ? Measure{1, 1, 1} : Measure{};
    Measure all;
    for (const Fact& fact : facts.of(relation_of(steps[0]))) {
      if (fact.ends[start_of(steps[0])] != from) continue;
      const Entity next = fact.ends[opposite(start_of(steps[0]))];
      const Measure rest = ways(steps.subspan(1), next, to);
      all.best = std::max(all.best, fact.strength * rest.best);
      all.count += fact.strength * rest.count;
      all.flow +=
          fact.strength * rest.flow / std::sqrt(degree(steps[0], from) * degree(inverse(steps[0]), next));
    }
    return all;
  }

  [[nodiscard]] Measure met(const Test& test, Entity entity) const {
    if (test.step == no_step) return test.constant == entity ? Measure{1, 1, 1} : Measure{};
    const std::array steps{test.via, test.step};
    float best = 0;
    float total = 0;
    for (Entity other = 0; other < facts.entities().size(); ++other) {
      const std::string name(space.name(facts.entities()[other]));
      const double lead = name.size() == 1 ? std::stod(name) - test.threshold.bound : std::nan("");
      if ((test.constant != no_entity && test.constant != other) ||
          !std::array{lead<0, lead >= 0, lead> 0, lead <= 0, true}[index_of(test.threshold.kind)])
        continue;
      const Measure some = ways(std::span(steps).last(test.via != no_step ? 2 : 1), entity, other);
      best = std::max(best, some.best);
      total += some.count;
    }
    if (!test.is_open()) return {best, total, total};
    // Facts that any will do for add up, to at most 1.
    if (test.via == no_step) return {std::min(total, 1.0F), total, total};
    for (Entity other = 0; other < facts.entities().size(); ++other)
      best = std::max(best,
                      ways(std::span(steps).first(1), entity, other).best * met(Test{test.step}, other).best);
    return {best, total, total};
  }

  [[nodiscard]] Measure met(const Condition& condition, Entity entity) const {
    Measure all{1, 1, 1};
    for (const Test& test : condition.tests()) all = all * met(test, entity);
    return all;
  }

  std::mt19937 random_;

 public:
  AtomSpace space;
  Reader reader{space};
  Facts facts;
  FactGraph graph;
};

std::map<Entity, double> strengths_of(const std::vector<Forecast>& forecasts) {
  std::map<Entity, double> strengths;
  for (const Forecast& forecast : forecasts) strengths[forecast.target] = forecast.strength();
  return strengths;
}

}  // namespace

TEST_CASE("forecasts from either end are those of enumerating every path") {
  RandomTheories world(GENERATE(1U, 2U, 3U));
  const auto entities = static_cast<Entity>(world.facts.entities().size());
  for (int round = 0; round < 12; ++round) {
    const Theory theory = world.next_theory();
    const End from = round % 2 == 0 ? Subject : Object;
    Predictor predictor;
    predictor.prepare(world.graph, theory, from);
    for (Entity source = 0; source < entities; ++source) {
      std::map<Entity, double> expected;
      std::vector<Entity> everyone;
      for (Entity target = 0; target < entities; ++target) {
        everyone.push_back(target);
        double log_odds = theory.bias, say = 1, votes = theory.level;
        for (const Clause& clause : theory.clauses) {
          const Measure measure = from == Subject ? world.enumerate(clause.body, source, target)
                                                  : world.enumerate(clause.body, target, source);
          if (measure.best == 0) continue;
          log_odds += clause.weight * clause.gauge.read(measure);
          say += clause.vote.say;
          votes += clause.vote.say * (0.25 + 0.5 * measure.best);
          expected[target] = logistic(std::min(log_odds, (log_odds - 2) / 2)) * votes / say;
        }
      }
      const std::map<Entity, double> weighed = strengths_of(predictor.weigh(source, everyone, 0));
      REQUIRE(weighed.size() == expected.size());
      for (const auto& [target, strength] : expected)
        CHECK_THAT(weighed.at(target), WithinAbs(strength, 1e-5));

      const std::map<Entity, double> ranked = strengths_of(predictor.rank(source, {}, -1e9F, 3));
      double weakest = 1;
      for (const auto& [target, strength] : ranked) {
        CHECK_THAT(strength, WithinAbs(expected.at(target), 1e-5));
        weakest = std::min(weakest, strength);
        expected.erase(target);
      }
      for (const auto& [target, strength] : expected)
        CHECK((ranked.size() == 3 && strength < weakest + 1e-5));
    }
  }
}

TEST_CASE("a classifier's forecasts from either end are the softmax of enumerating every path") {
  RandomTheories world(GENERATE(9U, 10U));
  const auto entities = static_cast<Entity>(world.facts.entities().size());
  for (int round = 0; round < 12; ++round) {
    Theory theory = world.next_theory();
    theory.head = {Type::Subset};
    theory.values = {1, 2, 5};
    std::array<Predictor, 2> predictors;
    for (const End from : {Subject, Object}) predictors[from].prepare(world.graph, theory, from);
    for (Entity subject = 0; subject < entities; ++subject) {
      double presence = theory.bias;
      std::map<Entity, double> odds;
      double total = 0;
      for (const Entity value : theory.values) {
        double sum = 0;
        for (const Clause& clause : theory.clauses) {
          const double part = clause.weight * clause.gauge.read(world.enumerate(clause.body, subject, value));
          if (!clause.body.ignores(Object)) sum += part;
          if (clause.body.ignores(Object) && value == 1) presence += part;
        }
        total += odds[value] = std::exp(sum);
      }
      const std::map<Entity, double> forth = strengths_of(predictors[Subject].rank(subject, {}, -1e9F, 9));
      for (const Entity value : theory.values) {
        const double expected =
            logistic(theory.knee.bend(presence)) * (10 * odds[value] / total + 0.5 / 3) / 10.5;
        CHECK_THAT(forth.at(value), WithinAbs(expected, 1e-5));
        CHECK_THAT(strengths_of(predictors[Object].rank(value, {}, -1e9F, entities)).at(subject),
                   WithinAbs(expected, 1e-5));
      }
    }
  }
}

TEST_CASE("a view without some facts measures as a graph of the others does") {
  RandomTheories world(GENERATE(6U, 7U, 8U));
  const std::size_t entities = world.facts.entities().size();
  std::size_t compared = 0;
  for (Step step = 0; step < 2 * world.facts.relations().size(); ++step) {
    const Entity source = world.facts.of(relation_of(step))[step].ends[start_of(step)];
    const std::span<const Edge> stated = world.graph.edges(source, step);
    const std::span<const Edge> hidden = stated.first((stated.size() + 1) / 2);
    const std::unique_ptr<AtomSpace> rest = world.without(hidden);
    std::vector<AtomId> names;
    for (const AtomId node : world.facts.entities())
      names.push_back(rest->find_node(world.space.type(node), world.space.name(node)));
    const Facts facts(*rest, names);
    const FactGraph graph(facts, FactGraph::Likenesses::With);
    std::array<Walker, 2> walkers;
    walkers[0].start(GraphView(world.graph, source, step, hidden), source, Subject);
    walkers[1].start(GraphView(graph), source, Subject);
    for (int round = 0; round < 10; ++round) {
      for (Clause clause : world.next_theory().clauses) {
        if (clause.body.path.length > 0 && round % 5 < 4)
          clause.body.path.steps[0] =
              std::array{step, any_step, any_onward_step, inverse(any_onward_step)}[round % 5];
        for (Entity target = 0; target < entities; ++target) {
          const Measure seen = walkers[0].measure(clause.body, target);
          const Measure expected = walkers[1].measure(clause.body, target);
          for (const auto part : {&Measure::best, &Measure::count, &Measure::flow})
            CHECK_THAT(seen.*part, WithinAbs(expected.*part, 1e-4));
          compared += expected.best > 0 ? 1 : 0;
        }
      }
    }
  }
  CHECK(compared > 100);
}

TEST_CASE("the facts that a ground cites are a strongest path") {
  RandomTheories world(4);
  Walker walker;
  std::size_t traced = 0;
  for (int round = 0; round < 20; ++round) {
    for (Clause clause : world.next_theory().clauses) {
      clause.body.conditions = {};
      walker.start(GraphView(world.graph), 1, Object);
      if (clause.body.path.length == 0 || walker.measure(clause.body, 2).best == 0) continue;
      double product = 1;
      AtomId here = world.facts.entities()[2];
      const Step* step = clause.body.path.steps.data();
      for (const Edge& edge : walker.trace(clause.body, 2)) {
        const Literal literal = *as_literal(world.space, edge.atom);
        CHECK(literal.relation == world.facts.relations()[relation_of(*step)]);
        CHECK(literal.ends[start_of(*step)] == here);
        here = literal.ends[opposite(start_of(*step++))];
        product *= world.space.evidence(edge.atom).strength;
      }
      CHECK(here == world.facts.entities()[1]);
      CHECK_THAT(product, WithinRel(double{world.enumerate(clause.body, 2, 1).best}, 1e-5));
      ++traced;
    }
  }
  CHECK(traced > 5);
}

TEST_CASE("a theory reads back as it was written") {
  RandomTheories world(5);
  for (int round = 0; round < 40; ++round) {
    Theory theory = world.next_theory();
    Path& path = theory.clauses[0].body.path;
    if (path.length > 0) path.steps[0] = likeness_step + round % 5;
    std::string text;
    append_theory(text, world.space, world.facts, theory);
    world.reader.load_text(text, "theory");
    CAPTURE(text);
    const auto stated = read_theories(world.space, [](AtomId, const std::string& warning) { FAIL(warning); });
    REQUIRE(stated->theories.size() == 1);
    std::string again;
    append_theory(again, world.space, stated->facts, stated->theories[0]);
    CHECK(again == text);
  }
}

}  // namespace credence::theory
