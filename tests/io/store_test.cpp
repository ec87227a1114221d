// The store on one thread: interning, indexes, evidence and retraction.
#include "credence/atomspace/census.hpp"
#include "credence/atomspace/suggest.hpp"
#include "model.hpp"

namespace credence::testing {

TEST_CASE("Each source finds its own statements among those of others") {
  std::mt19937 random(7);
  AtomSpace space;
  std::map<SourceId, std::set<AtomId>> said;
  for (int round = 0; round < 300; ++round) {
    const SourceId source = space.source(std::to_string(random() % 5));
    if (random() % 4 == 0) {
      space.retract({source});
      said.erase(source);
    }
    std::vector<AtomId> atoms(random() % 3 == 0 ? random() % 200 : 1);
    std::vector<Statement> statements;
    for (AtomId& atom : atoms) {
      atom = space.add_node(Type::Concept, std::to_string(random() % 3000));
      statements.push_back({{1, 1}, random() % 8 == 0 ? space.source("other") : source});
      said[statements.back().source].insert(atom);
    }
    AtomSpace::Inserter(space, Tier::Stated).add_statements(atoms, statements);
    REQUIRE(space.sources().size() == said.size());
    std::set<AtomId> visited;
    std::size_t visits = 0;
    space.visit_statements(source, [&](AtomId atom, const auto&... /*statement*/) {
      visited.insert(atom);
      ++visits;
    });
    REQUIRE((visited == (said.contains(source) ? said[source] : std::set<AtomId>())));
    REQUIRE(visits == visited.size());
    REQUIRE(space.count_statements(source) == visits);
  }
}

TEST_CASE("The store agrees with a plain map through telling and retracting") {
  AtomSpace space;
  Model model;
  std::mt19937 random(1);
  for (int round = 0; round < 6; ++round) {
    for (int step = 0; step < 400; ++step) model.add_statement(space, random);
    model.check(space);
    const std::string source = "source " + std::to_string(round % 4);
    space.retract(source);
    model.retract(source);
    model.check(space);
  }
}

TEST_CASE("Evidence does not depend on the order of statements, to the last bit") {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform;
  std::vector<TruthValue> values(30);
  for (TruthValue& value : values) value = {uniform(random), 10 * uniform(random)};
  const auto pooled = [&] {
    AtomSpace space;
    const AtomId atom = space.add_node(Type::Concept, "a");
    for (const TruthValue value : values) space.add_statement(atom, {value, space.source("s")});
    return space.evidence(atom);
  };
  const TruthValue once = pooled();
  values.insert(values.end(), 5, TruthValue(values.front()));
  std::shuffle(values.begin(), values.end(), random);
  CHECK(pooled() == once);
}

TEST_CASE("New evidence is revised into a belief, and retraction forgets the belief") {
  Base base;
  const AtomId atom = base.load(R"((Concept "a" (stv 1 0.5)))").stated.at(0);
  base.space.set_primary(atom, {0.5, 3});
  base.reader.tell(R"((Concept "a" (stv 1 0.5)))", "other");
  CHECK(base.space.primary(atom) == TruthValue{0.625, 4});
  CHECK(base.space.evidence(atom) == TruthValue{1, 2});
  base.reader.retract("other");
  CHECK(base.space.primary(atom) == TruthValue{1, 1});
}

TEST_CASE("The census counts only what sources hold") {
  Base base;
  base.load(R"((Inheritance (Concept "a") (Concept "b")) (Concept "c"))");
  base.load(R"((Inheritance (Concept "a") (Concept "d")))", Format::Atomese, "gone");
  base.atom(R"((Inheritance (Concept "asked") (Concept "b")))");
  base.reader.retract("gone");
  const Census census = take_census(base.space);
  CHECK(census.nodes == 3);
  CHECK(census.links == 1);
  CHECK(census.asserted == 1);
  CHECK(census.statements_by_source == std::map<std::string, std::size_t>{{"text", 2}});
}

TEST_CASE("A mistyped word gets the nearest known one") {
  const std::vector<std::string> known{"--seed", "--sweeps", "--threads"};
  CHECK(did_you_mean("--swep", known) == "; did you mean '--sweeps'?");
  CHECK(did_you_mean("--therads", known) == "; did you mean '--threads'?");
  CHECK(did_you_mean("--format", known).empty());
}

}  // namespace credence::testing
