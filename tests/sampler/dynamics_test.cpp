// How runs go on and end: convergence, folds, the focus, the four dynamics and a Sampler's memory.
#include <cmath>
#include <stop_token>

#include "catch.hpp"
#include "networks.hpp"

namespace credence::testing {
namespace {

/// Two atoms with evidence, each of which argues that it equals the other.
std::array<NodeId, 2> add_echo(HandMade& network, TruthValue first, TruthValue second, double weight) {
  const std::array pair{network.atom("first", first), network.atom("second", second)};
  network.derive(pair[0], {network.linear(pair[1], 1, 0)}, {.estimate_count = weight});
  network.derive(pair[1], {network.linear(pair[0], 1, 0)}, {.estimate_count = weight});
  return pair;
}

NodeId add_copy(HandMade& network, const std::string& name, NodeId premise) {
  return network.derive(network.atom(name), {network.linear(premise, 1, 0)},
                        {.worth = 10, .estimate_count = 4});
}

TEST_CASE("The reported error is the scatter between seeds") {
  AtomSpace space;
  HandMade network(space);
  const auto [first, second] = add_echo(network, {0.9, 1}, {0.1, 1}, 9);
  // The exact mean. A chained value far from it keeps the sampled one from being replaced.
  const double expected = (0.9 + 0.9 * 0.1) / 1.9;
  network[first].value.strength = network[second].value.strength = 0.3;
  constexpr int seeds = 60;
  double reported = 0;
  double squares = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    reported += network.sample({.sweeps = 400, .seed = seed}).worst_error / seeds;
    squares += std::pow(network.sampled(first).value.strength - expected, 2) / seeds;
  }
  CHECK_THAT(reported, WithinRel(std::sqrt(squares), 0.25));
}

TEST_CASE("A slow loop is named when its sweeps are few, and by default is swept until it settles") {
  AtomSpace space;
  HandMade network(space);
  const auto [first, second] = add_echo(network, {0.9, 1}, {0.1, 1}, 100);

  const SampleReport hurried = network.sample({.sweeps = 40});
  REQUIRE(hurried.unsettled.size() == 2);
  CHECK(hurried.unsettled[0].state == Unsettled::State::Mixing);
  CHECK_THAT(describe(hurried.unsettled[0]), ContainsSubstring("more sweeps"));

  const SampleReport patient = network.sample();
  CHECK(patient.unsettled.empty());
  CHECK(patient.burn_in > 0);
  CHECK_THAT(network.sampled(first).value.strength, WithinAbs(0.5, 0.03));
}

TEST_CASE("Chains that are stuck apart are told from chains that are constant") {
  AtomSpace space;
  HandMade network(space);
  const auto [first, second] = add_echo(network, {0.9, 5}, {0.1, 5}, 5);
  const NodeId level = network.derive(network.atom("level"), {network.linear(first, 0.5, 0.5)});
  const SampleReport report = network.sample({.dynamics = Dynamics::Plain});
  REQUIRE(report.unsettled_count == 2);
  CHECK(report.unsettled[0].state == Unsettled::State::Stuck);
  CHECK(report.worst_r_hat == 1);
  CHECK(network.sampled(level).value.strength == 0.5);
}

TEST_CASE("Atoms that have converged are swept no longer") {
  AtomSpace space;
  HandMade network(space);
  add_echo(network, {0.9, 1}, {0.1, 1}, 100);
  const NodeId sure = network.atom("sure", {0.5, 1e6});
  for (int copy = 0; copy < 100; ++copy) add_copy(network, std::to_string(copy), sure);
  const SampleReport report = network.sample();
  CHECK(report.sweeps > 1000);
  CHECK(report.derivations_run == 2 * report.sweeps + 100 * 128);
}

TEST_CASE("A run that is stopped folds what it has") {
  AtomSpace space;
  HandMade network(space);
  const NodeId copy = add_copy(network, "copy", network.atom("premise", {0.3, 9}));
  std::stop_source source;
  const auto stop_soon = [&](const Progress& progress) {
    if (progress.done == 50) source.request_stop();
  };
  const SampleReport report =
      network.sample({.sweeps = 1'000'000}, {.stop = source.get_token(), .on_progress = stop_soon});
  CHECK(report.stop == StopReason::Interrupted);
  CHECK(report.sweeps == 50);
  CHECK_THAT(mean_of(network.sampled(copy).primary), WithinAbs(0.3, 0.03));
  CHECK(network.sample({}, {.deadline = std::chrono::steady_clock::now()}).stop == StopReason::Timeout);
}

TEST_CASE("Folds") {
  AtomSpace space;
  HandMade network(space);
  const NodeId premise = network.atom("premise", {0.5, 2});
  const NodeId square = network.derive(
      network.atom("square"), {{total_probability, {premise, premise, NodeId::none}}}, {.estimate_count = 2});
  network.sample({.sweeps = 1000});
  const Sampled once = network.sampled(square);

  SECTION("give every sweep an equal say, however often they come") {
    std::vector<Histogram> windows;
    sample(network.sealed(), space, {.sweeps = 1000, .fold_every = 30}, {},
           [&](NodeId node, TruthValue value, auto primary, std::span<const float> bins, double error) {
             network.keeper()(node, value, primary, bins, error);
             windows.emplace_back(bins.begin(), bins.end());
           });
    CHECK(windows.size() == 34);
    const Sampled often = network.sampled(square);
    CHECK(often.instantaneous == windows.back());
    CHECK(distance(often.primary, once.primary) < 1e-5);
    CHECK_THAT(often.value.strength, WithinRel(once.value.strength, 1e-5));
    CHECK_THAT(often.value.count, WithinRel(once.value.count, 1e-5));
  }
  SECTION("leave the chained value the share that their weight does not take") {
    network.sample({.sweeps = 1000, .fold_every = 500, .fold_weight = 0.5});
    CHECK_THAT(network.sampled(square).value.strength, WithinAbs(0.25 * 0.25 + 0.75 / 3, 0.006));
  }
  SECTION("of weight 1 replace the primary value") {
    network.sample({.sweeps = 1000, .fold_every = 100, .fold_weight = 1});
    CHECK(distance(network.sampled(square).primary, network.sampled(square).instantaneous) < 1e-6);
  }
}

TEST_CASE("A focus takes in its readers and their loops, and nothing further") {
  AtomSpace space;
  HandMade network(space);
  const auto [first, second] = add_echo(network, {0.9, 5}, {0.1, 5}, 5);
  const NodeId reader = add_copy(network, "reader", first);
  const NodeId distant = add_copy(network, "distant", reader);
  CHECK(network.sample({.focus = {network[first].atom}}).sampled == 3);
  CHECK(!network.sampled(second).primary.empty());
  CHECK(network.sampled(distant).primary.empty());
}

TEST_CASE("Plain dynamics forget the evidence of an atom that has derivations") {
  AtomSpace space;
  HandMade network(space);
  const NodeId told =
      network.derive(network.atom("told", {0.9, 100}),
                     {network.linear(network.atom("premise", {0.2, 9}), 1, 0)}, {.estimate_count = 1});
  network.sample({.dynamics = Dynamics::Plain});
  CHECK_THAT(network.sampled(told).value.strength, WithinAbs(0.2, 0.01));
}

/// A premise whose evidence changes, its conclusion, and a loop that has nothing to do with them.
struct Stream {
  Stream(AtomSpace& space, double strength) : network(space) {
    conclusion = add_copy(network, "conclusion", network.atom("premise", {strength, 20}));
    bystander = add_echo(network, {0.9, 5}, {0.1, 5}, 5)[0];
  }

  HandMade network;
  NodeId conclusion;
  NodeId bystander;
};

/// The conclusion after its premise has fallen from 0.9 to 0.1.
Sampled after_a_change(const SampleSettings& settings, int runs) {
  AtomSpace space;
  Sampler sampler(space, settings);
  Stream(space, 0.9).network.run(sampler);
  Stream changed(space, 0.1);
  for (int run = 0; run < runs; ++run) changed.network.run(sampler);
  return changed.network.sampled(changed.conclusion);
}

TEST_CASE("Revision keeps the share n / (n + k) in each sweep, and less of it under decay") {
  const Sampled steady = after_a_change({.sweeps = 3, .dynamics = Dynamics::Revision}, 1);
  CHECK_THAT(steady.value.strength, WithinAbs(0.1 + 0.8 * std::pow(0.8, 3), 0.02));

  // At a count of 2, a decay of 0.5 takes as much as the new estimate brings.
  const SampleSettings decaying{.sweeps = 3, .dynamics = Dynamics::Revision, .decay = 0.5};
  CHECK_THAT(after_a_change(decaying, 1).value.strength, WithinAbs(0.1 + 0.8 * std::pow(2.0 / 3, 3), 0.02));
  CHECK_THAT(after_a_change(decaying, 20).value.count, WithinRel(2, 1e-9));
}

TEST_CASE("Under dual dynamics the adventurous value follows a change sooner") {
  const SampleSettings settings{.sweeps = 10, .dynamics = Dynamics::Dual};
  const Sampled soon = after_a_change(settings, 1);
  CHECK_THAT(mean_of(soon.instantaneous), WithinAbs(0.1, 0.04));
  CHECK(soon.value.strength > 0.6);
  CHECK_THAT(after_a_change(settings, 30).value.strength, WithinAbs(0.1, 0.02));
}

TEST_CASE("A Sampler sweeps only what a change bears on, and ends as a fresh run does") {
  AtomSpace space;
  Sampler sampler(space, {});
  CHECK(Stream(space, 0.9).network.run(sampler).sampled == 3);
  CHECK(Stream(space, 0.9).network.run(sampler).derivations_run == 0);

  space.clear_beliefs();
  Stream changed(space, 0.1);
  const SampleReport report = changed.network.run(sampler);
  CHECK(report.sampled == 1);
  CHECK(report.reused == 2);

  AtomSpace fresh_space;
  Stream fresh(fresh_space, 0.1);
  fresh.network.sample();
  CHECK(changed.network.sampled(changed.bystander) == fresh.network.sampled(fresh.bystander));
  CHECK_THAT(changed.network.sampled(changed.conclusion).value.strength, WithinAbs(0.1, 0.01));
}

TEST_CASE("A Sampler does not reuse a run that was cut short") {
  AtomSpace space;
  Sampler sampler(space, {});
  Stream stream(space, 0.9);
  std::stop_source source;
  const auto stop_soon = [&](const Progress& progress) {
    if (progress.done == 12) source.request_stop();
  };
  sampler.run(stream.network.sealed(), {.stop = source.get_token(), .on_progress = stop_soon});
  CHECK(stream.network.run(sampler).sampled == 3);
}

}  // namespace
}  // namespace credence::testing
