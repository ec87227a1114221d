// Explanations, near misses and conflicts.
#include <algorithm>
#include <cmath>

#include "base.hpp"
#include "catch.hpp"
#include "population.hpp"

namespace credence::testing {
namespace {

/// The documented formulas, written afresh, on nothing but what the explanation lists.
double replay(Base& base, NodeId id) {
  const DerivationGraph& graph = *base.last.graph;
  const Node& node = graph[id];
  const std::span<const AtomId> ends = base.space.children(node.atom);
  const auto rate = [&](AtomId term) { return base.space.evidence(term).strength; };
  const double c = rate(ends[1]);

  double for_squared = 0;
  double against_squared = 0;
  for (const Reason& reason : reasons_for(graph, id)) {
    if (reason.status != Status::Merged) continue;
    const auto overlap = [&](std::size_t place) {
      const Node& premise = graph[reason.premises[place]];
      return rate(base.space.children(premise.atom)[0]) * premise.lent_strength();
    };
    if (graph.rules()[reason.rule].name == "inversion") return std::min(1.0, overlap(0) / rate(ends[0]));
    const std::span<const AtomId> first = base.space.children(graph[reason.premises[0]].atom);
    const double b = rate(first[0] == ends[0] ? first[1] : first[0]);
    const double ab = std::min(1.0, overlap(0) / rate(ends[0]));
    const double bc = std::min(1.0, overlap(1) / b);
    const double said = ab * bc + (1 - ab) * std::clamp((c - b * bc) / (1 - b), 0.0, 1.0);
    CHECK_THAT(reason.value.strength, WithinAbs(said, 1e-6));
    const double value = c + reason.weight * (said - c);
    for_squared += std::pow(std::max(0.0, value - c) / (1 - value), 2);
    against_squared += std::pow(std::max(0.0, c - value) / value, 2);
  }
  const double merged =
      (c + std::sqrt(for_squared)) / (1 + std::sqrt(for_squared) + std::sqrt(against_squared));
  const double estimate = std::clamp<double>(merged, node.low, node.high);
  const double own = node.evidence.count / node.value.count;
  return std::clamp<double>(own * node.evidence.strength + (1 - own) * estimate, node.low, node.high);
}

std::vector<std::string> texts(const Base& base, const std::vector<AtomId>& atoms) {
  std::vector<std::string> all;
  for (const AtomId atom : atoms) all.push_back(base.text(atom));
  return all;
}

}  // namespace

TEST_CASE("replaying an explanation gives its number") {
  std::size_t replayed = 0;
  for (unsigned seed = 0; seed < 6; ++seed) {
    Base base(Population(6 + 2 * seed, seed % 3, seed).survey(0.4), {"syllogisms", "inversion"});
    base.infer();
    for (std::size_t place = 1; place < base.last.graph->node_limit(); ++place) {
      const auto id = static_cast<NodeId>(place);
      const Node& node = (*base.last.graph)[id];
      // Where rivals temper each other or classes are nested, the estimate is not the plain merge.
      if (node.merge == Merge::None || node.is_rescaled) continue;
      CAPTURE(seed, base.text(node.atom));
      CHECK_THAT(node.value.strength, WithinAbs(replay(base, id), 1e-5));
      double shares = 0;
      for (const Reason& reason : reasons_for(*base.last.graph, id)) shares += reason.share;
      CHECK(shares == Approx(1));
      ++replayed;
    }
  }
  CHECK(replayed > 200);
}

TEST_CASE("a question without an answer names what is missing") {
  Base base(rule(link("And", holds("barks", {"$x"}), holds("furry", {"$x"})), holds("dog", {"$x"})) +
            told(holds("furry", {"tom"})) + told(isa("cat", "animal")));
  const auto closest = [&](const std::string& question) {
    return base.chainer().why_not(base.atom(question), base.settings, {}).at(0);
  };
  const NearMiss by_rule = closest(holds("dog", {"tom"}));
  CHECK(texts(base, by_rule.present) == std::vector{holds("furry", {"tom"})});
  CHECK(texts(base, by_rule.missing) == std::vector{holds("barks", {"tom"})});

  const NearMiss by_inversion = closest(isa("animal", "cat"));
  CHECK((*base.rules)[by_inversion.rule].name == "inversion");
  CHECK(texts(base, by_inversion.unknown_rates) == std::vector{term("cat"), term("animal")});
}

TEST_CASE("a premise outside its bounds is set aside, and spoils nothing else") {
  Base base(told("a", 0.5) + told("b", 0.1) + told("c", 0.3) + told(isa("a", "b"), 0.9) +
            told(isa("b", "c"), 0.5));
  const Beliefs beliefs = base.infer();
  CHECK(base.last.set_aside == 1);
  CHECK(!beliefs.contains(isa("a", "c")));
  CHECK(beliefs.at(isa("a", "b")).strength == 0.9);
  CHECK(beliefs.at(isa("c", "b")).strength == Approx(0.5 * 0.1 / 0.3));

  const Audit audit = base.audit();
  REQUIRE(audit.conflicts.size() == 1);
  CHECK(texts(base, audit.conflicts[0].statements) == std::vector{isa("a", "b"), term("a"), term("b")});
  CHECK(audit.conflicts[0].feasible.high == Approx(0.2));
}

TEST_CASE("certain statements that contradict each other are one conflict") {
  Base base(told(isa("a", "b")) + told(isa("b", "c")) + told(isa("a", "c"), 0));
  const Audit audit = base.audit();
  REQUIRE(audit.conflicts.size() == 1);
  CHECK(audit.conflicts[0].statements.size() == 3);
}

TEST_CASE("members bound their And and their Or") {
  const auto conflicts = [](const std::string& junction, double strength) {
    return Base(told("a", 0.7) + told("b", 0.6) + told(junction, strength)).audit().conflicts;
  };
  const auto bounded = [&](const std::string& junction, double low, double high) {
    CAPTURE(junction);
    for (const double strength : {0.0, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0}) {
      const std::vector<Conflict> found = conflicts(junction, strength);
      REQUIRE(found.size() == (strength < low || strength > high ? 1 : 0));
      if (found.empty()) continue;
      CHECK_THAT(found[0].feasible.low, WithinAbs(low, 1e-9));
      CHECK_THAT(found[0].feasible.high, WithinAbs(high, 1e-9));
    }
  };
  bounded(link("And", "a", "b"), 0.3, 0.6);
  bounded(link("And", "a", "unknown"), 0, 0.7);
  bounded(link("Or", "a", "b"), 0.7, 1);
  bounded(link("Or", "(Not (Concept \"a\"))", "b"), 0.6, 0.9);
}

TEST_CASE("statements that disagree about one atom are reported") {
  Base unsure(told(isa("a", "b"), 0.95, 0.99) + told(isa("a", "b"), 0.05, 0.99));
  CHECK(unsure.audit().surprises.at(0).probability < 1e-6);

  Base sure(told(isa("a", "b"), 1) + told(isa("a", "b"), 0) + told(isa("b", "c")));
  CHECK(sure.audit().conflicts.size() == 1);
  CHECK(!sure.infer().contains(isa("a", "c")));
  CHECK(sure.last.set_aside == 1);
}

TEST_CASE("an exception is listed, but is no conflict") {
  Base base(told(isa("penguin", "bird"), 1, 0.99) + told(isa("bird", "flier"), 0.9, 0.99) +
            told(isa("penguin", "flier"), 0, 0.99));
  const Audit audit = base.audit();
  CHECK(audit.conflicts.empty());
  REQUIRE(audit.surprises.size() == 1);
  CHECK(audit.surprises[0].exception);
}

}  // namespace credence::testing
