// Threads, ids and seeds change nothing that they should not, and others may work beside a run.
#include <numeric>
#include <random>
#include <thread>

#include "catch.hpp"
#include "credence/atomspace/parallel.hpp"
#include "networks.hpp"

namespace credence::testing {
namespace {

/// Atoms with evidence that argue for each other, and conclusions that hang off them. `order` shuffles the
/// ids.
std::vector<Sampled> sample_tangle(std::size_t size, unsigned order, const SampleSettings& settings) {
  AtomSpace space;
  HandMade network(space);
  std::vector<std::size_t> turns(size);
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::shuffle(turns, std::mt19937(order));
  std::vector<NodeId> nodes(size);
  const std::size_t told = size / 2;
  for (const std::size_t atom : turns) {
    const TruthValue evidence{0.1 + 0.08 * static_cast<double>(atom % 11), 5};
    nodes[atom] = network.atom(std::to_string(atom), atom < told ? evidence : TruthValue{});
  }
  const NodeId rate = network.atom("rate", {0.3, 100});
  std::mt19937 random(1);
  for (std::size_t atom = 0; atom < size; ++atom) {
    const auto premise = [&] { return nodes[random() % std::max(atom, told)]; };
    network.derive(
        nodes[atom], {{deduction, {premise(), premise(), rate}}, {deduction, {premise(), premise(), rate}}},
        {.worth = 4, .estimate_count = 3, .merge = atom % 2 == 0 ? Merge::Lift : Merge::Vote, .base = rate});
  }
  network.sample(settings);
  std::vector<Sampled> results;
  for (const NodeId node : nodes) results.push_back(network.sampled(node));
  return results;
}

void check_same_bytes(const SampleSettings& settings) {
  std::vector<Sampled> alone;
  std::vector<Sampled> together;
  with_threads(1, [&] { alone = sample_tangle(4000, 1, settings); });
  with_threads(4, [&] { together = sample_tangle(4000, 2, settings); });
  CHECK(!alone.back().primary.empty());
  CHECK((alone == together));
}

TEST_CASE("One seed gives the same bytes, whatever the threads and the order of ids") {
  const Dynamics dynamics = GENERATE(Dynamics::Gibbs, Dynamics::Dual);
  check_same_bytes({.sweeps = 4, .dynamics = dynamics});
}

TEST_CASE("The same holds where each atom is swept until it settles", "[slow]") { check_same_bytes({}); }

TEST_CASE("Another seed, or many more sweeps, agree within sampling error", "[slow]") {
  const auto usual = sample_tangle(60, 1, {});
  const auto other =
      sample_tangle(60, 1, GENERATE(SampleSettings{.seed = 99}, SampleSettings{.sweeps = 4000}));
  for (std::size_t atom = 0; atom < usual.size(); ++atom) {
    CHECK(usual[atom].primary != other[atom].primary);
    CHECK_THAT(usual[atom].value.strength, WithinAbs(other[atom].value.strength, 0.015));
    CHECK_THAT(usual[atom].value.count, WithinRel(other[atom].value.count, 0.15));
  }
}

TEST_CASE("Others may tell and read while the sweeps go on") {
  AtomSpace space;
  HandMade network(space);
  const NodeId copy =
      network.derive(network.atom("copy"), {network.linear(network.atom("premise", {0.9, 20}), 1, 0)});
  const DerivationGraph& graph = network.sealed();
  std::jthread sweeper([&](const std::stop_token& stop) {
    sample(graph, space, {.sweeps = 100'000'000, .fold_every = 1}, {.stop = stop}, network.keeper());
  });
  const SourceId source = space.source("stream");
  for (int seen = 0; seen < 200;) {
    space.add_statement(space.add_node(Type::Concept, std::to_string(seen)), {{0.5, 1}, source});
    const Histogram bins = network.sampled(copy).primary;
    if (bins.empty()) continue;
    REQUIRE_THAT(std::reduce(bins.begin(), bins.end()), WithinAbs(1, 1e-3));
    ++seen;
  }
}

}  // namespace
}  // namespace credence::testing
