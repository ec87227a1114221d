// The laws that a run of the sampler keeps, on graphs whose answers are known.
#include <cmath>
#include <numeric>
#include <random>

#include "catch.hpp"
#include "networks.hpp"

namespace credence::testing {
namespace {

TEST_CASE("The count comes from the spread, and is capped by the chained count") {
  AtomSpace space;
  HandMade network(space);
  const NodeId premise = network.atom("premise", {0.4, 9});
  const NodeId copy = network.derive(network.atom("copy"), {network.linear(premise, 1, 0)});
  const NodeId capped =
      network.derive(network.atom("capped"), {network.linear(premise, 1, 0)}, {.estimate_count = 3});
  const NodeId noisy = network.derive(network.atom("noisy"), {network.linear(premise, 1, 0)}, {.worth = 4});
  const SampleReport report = network.sample({.sweeps = 2000});

  CHECK(report.sampled == 3);
  CHECK(report.sweeps == 2000);
  CHECK(report.burn_in == 0);
  CHECK(network.sampled(premise).primary.empty());
  CHECK_THAT(network.sampled(copy).value.count, WithinRel(9, 0.03));
  CHECK(network.sampled(capped).value.count == 3);
  // The variance is 1/10 + (9/10)/5 of the greatest.
  CHECK_THAT(network.sampled(noisy).value.count, WithinRel(1 / 0.28 - 1, 0.03));
}

TEST_CASE("A premise that is used twice is the same draw both times") {
  AtomSpace space;
  HandMade network(space);
  const NodeId premise = network.atom("premise", {0.5, 2});
  const NodeId square =
      network.derive(network.atom("square"), {{total_probability, {premise, premise, NodeId::none}}});
  network.sample();
  CHECK_THAT(network.sampled(square).value.strength, WithinAbs(1.0 / 3, 0.01));
}

TEST_CASE("A tiny strength survives") {
  const TruthValue rare = GENERATE(TruthValue{1e-3, 9}, TruthValue{1e-7, 9}, TruthValue{1e-7, 1e9});
  AtomSpace space;
  HandMade network(space);
  const NodeId half = network.derive(network.atom("half"),
                                     {network.linear(network.atom("rare", rare), 0.5, 0)}, {.worth = 2});
  network.sample();
  CHECK_THAT(network.sampled(half).value.strength, WithinRel(rare.strength / 2, 0.02));
}

TEST_CASE("What cannot vary is not swept") {
  AtomSpace space;
  HandMade network(space);
  const NodeId crisp = network.atom("crisp", {1, 9});
  const NodeId follows =
      network.derive(network.atom("follows"), {{deduction, {crisp, crisp, NodeId::none}}}, {.worth = 2});
  network.atom("unread", {0.5, 9});
  const SampleReport report = network.sample();
  CHECK(report.constant == 1);
  CHECK(report.sweeps == 0);
  CHECK(network.sampled(follows).primary.empty());
}

TEST_CASE("Others read an atom inside its bounds") {
  AtomSpace space;
  HandMade network(space);
  const NodeId premise = network.atom("premise", {0.5, 2});
  network[premise].high = 0.49F;
  const NodeId copy = network.derive(network.atom("copy"), {network.linear(premise, 1, 0)});
  network.sample({.bins = 2});
  CHECK(network.sampled(copy).primary == Histogram{1, 0});
  CHECK_THAT(network.sampled(copy).value.strength, WithinAbs(0.49 - 0.49 * 0.49 / 2, 0.01));
}

TEST_CASE("An argument that pulls up never lowers the evidence") {
  AtomSpace space;
  HandMade network(space);
  const NodeId told = network.atom("told", {0.7, 4});
  network[told].monotonicity = Monotonicity::Up;
  network.derive(told, {network.linear(network.atom("premise", {0.5, 2}), 1, 0)}, {.estimate_count = 4});
  network.sample();
  CHECK_THAT(network.sampled(told).value.strength, WithinAbs(0.7 + 0.3 * 0.3 / 4, 0.005));
}

TEST_CASE("A premise with two peaks gives a conclusion with two peaks") {
  AtomSpace space;
  HandMade network(space);
  const NodeId premise = network.atom("premise", {0.5, 9});
  const Histogram peaks{0, 0.5, 0, 0, 0, 0, 0.5, 0};
  space.add_statement(network[premise].atom, {{0.5, 9}, space.source("test")}, peaks);
  const NodeId copy = network.derive(network.atom("copy"), {network.linear(premise, 1, 0)});
  const NodeId blurred =
      network.derive(network.atom("blurred"), {network.linear(premise, 1, 0)}, {.worth = 20});

  SECTION("where the evidence stands alone") {
    network.sample({.bins = 8});
    CHECK(distance(network.sampled(copy).primary, peaks) < 0.02);
  }
  SECTION("where a weak argument revises it") {
    network.derive(premise, {network.linear(network.atom("hint", {0.5, 9}), 1, 0)}, {.estimate_count = 1});
    network.sample({.bins = 8});
  }
  const Histogram seen = network.sampled(blurred).primary;
  CHECK(std::min(seen[1], seen[6]) > 4 * std::max(seen[3], seen[4]));
}

TEST_CASE("An embedder's formula runs on each chain's draws") {
  Rulebook rules;
  const RuleId cube = rules.add({.name = "cube",
                                 .premises = {{"(Not $a)"}},
                                 .conclusion = "$a",
                                 .formula = [](std::span<const double> in) { return std::pow(in[0], 3); }});
  AtomSpace space;
  HandMade network(space, rules);
  const NodeId cubed = network.derive(network.atom("cubed"), {{cube, {network.atom("flat", {0.5, 2})}}});
  network.sample();
  CHECK_THAT(network.sampled(cubed).value.strength, WithinAbs(0.25, 0.01));
}

TEST_CASE("Extreme strengths and counts give sound values under every dynamics") {
  const Dynamics dynamics = GENERATE(Dynamics::Gibbs, Dynamics::Revision, Dynamics::Dual, Dynamics::Plain);
  AtomSpace space;
  HandMade network(space);
  std::vector<NodeId> told;
  for (const double strength : {0.0, 1e-12, 0.5, 1 - 1e-12, 1.0}) {
    for (const double count : {0.001, 1.0, 1e9})
      told.push_back(network.atom(std::to_string(told.size()), {strength, count}));
  }
  std::mt19937 random(3);
  const auto any = [&] { return told[random() % told.size()]; };
  std::vector<NodeId> derived(told.begin(), told.begin() + 6);
  while (derived.size() < 60) derived.push_back(network.atom("derived" + std::to_string(derived.size())));
  for (const NodeId node : derived) {
    const double count = std::array{0.001, 2.0, 1e9}[random() % 3];
    const Merge merge = std::array{Merge::Lift, Merge::Vote, Merge::Average}[random() % 3];
    network.derive(node, {{deduction, {any(), any(), any()}}, {total_probability, {any(), any(), any()}}},
                   {count, count, merge, any()});
  }
  CHECK(network.sample({.dynamics = dynamics}).sampled > 40);
  for (const NodeId node : derived) {
    const auto [value, primary, instantaneous] = network.sampled(node);
    if (primary.empty()) continue;
    CHECK((value.strength >= 0 && value.strength <= 1));
    CHECK((value.count > 0 && value.count < certain));
    CHECK_THAT(std::reduce(primary.begin(), primary.end()), WithinAbs(1, 1e-4));
    CHECK_THAT(std::reduce(instantaneous.begin(), instantaneous.end()), WithinAbs(1, 1e-4));
  }
}

TEST_CASE("A setting out of range is refused by name") {
  CHECK_THROWS_WITH(validate({.sweeps = 4'000'000'000}), ContainsSubstring("sweeps"));
  CHECK_THROWS_WITH(validate({.bins = 1}), ContainsSubstring("bins"));
  CHECK_THROWS_WITH(validate({.fold_weight = 0}), ContainsSubstring("fold-weight"));
  CHECK_THROWS_WITH(validate({.decay = std::nan("")}), ContainsSubstring("decay"));
}

}  // namespace
}  // namespace credence::testing
