// The compiler against the list of all worlds, and against formulas for programs too large to list.
#include "credence/exact/compiler.hpp"

#include "catch.hpp"
#include "credence/exact/first_order.hpp"
#include "credence/rules/ground/best_proofs.hpp"
#include "programs.hpp"

namespace credence::testing {
namespace {

using Clause = ProgramBuilder::Clause;

struct Compilation {
  explicit Compilation(const ground::Program& program, exact::Effort effort = exact::Effort::Brief,
                       std::span<const Literal> joined = {})
      : schedule(program), circuit(program), compiler(schedule, circuit, effort, control, joined) {}

  exact::Wire wire(Literal literal) {
    const auto found = compiler.probability(literal);
    REQUIRE(found.has_value());
    return *found;
  }
  double operator()(Literal literal) { return circuit[wire(literal)].yes; }
  double count(Literal literal) { return exact::FirstOrder(circuit).value_of(wire(literal)).count; }

  RunControl control;
  ground::Schedule schedule;
  exact::Circuit circuit;
  exact::Compiler compiler;
};

TEST_CASE("Compiled probabilities and conjunctions are those of the list of all worlds") {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    ground::Program program = random_program(seed);
    const std::vector<Literal> literals = all_literals(program);
    const Enumeration worlds(program);
    const std::vector joined{literals[seed % literals.size()], literals[seed / 7 % literals.size()]};
    Compilation compiled(program, exact::Effort::Brief, joined);
    for (const Literal literal : literals)
      REQUIRE_THAT(compiled(literal), WithinAbs(worlds.probability(literal), 1e-11));
    program.observations = joined;
    REQUIRE_THAT(compiled.circuit[compiled.compiler.conjunction(joined).value()].yes,
                 WithinAbs(Enumeration(program).probability_of_observations(), 1e-11));
  }
}

TEST_CASE("Gradients and first-order counts agree with finite differences") {
  constexpr double count = 50;
  constexpr double step = 1e-7;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    const ground::Program program = random_program(seed, count);
    if (!program.choices.empty()) continue;  // alternatives that sum to 1 have no derivative
    const Literal last(static_cast<ground::EventId>(program.events.size() - 1));
    Compilation compiled(program);
    const std::vector<double> gradient = compiled.circuit.gradient(compiled.wire(last));
    const double probability = Enumeration(program).probability(last);
    double variance = 0;
    for (std::size_t place = 0; place < program.strengths.size(); ++place) {
      if (program.strengths[place].is_crisp()) continue;
      ground::Program moved = program;
      const double strength = moved.strengths[place].value.strength += step;
      const double slope = (Enumeration(moved).probability(last) - probability) / step;
      REQUIRE_THAT(gradient[place], WithinAbs(slope, 1e-4));
      variance += slope * slope * strength * (1 - strength) / (count + 1);
    }
    REQUIRE_THAT(probability * (1 - probability) / (compiled.count(last) + 1), WithinAbs(variance, 1e-6));
  }
}

TEST_CASE("A shared strength keeps its doubt among many private ones") {
  ProgramBuilder builder;
  const auto rule = builder.strength(0.01, 99);
  std::vector<Clause> causes;
  for (int cause = 0; cause < 100; ++cause) causes.push_back({{builder.fact(0.5, 9)}, rule});
  const Literal effect = builder.any(causes);
  const double others = std::pow(0.995, 99);
  const double variance =
      std::pow(100 * 0.5 * others, 2) * 0.01 * 0.99 / 100 + 100 * std::pow(0.01 * others, 2) * 0.25 / 10;
  const double none = others * 0.995;
  Compilation compiled(builder.program);
  CHECK_THAT(compiled(!effect), WithinRel(none, 1e-12));
  CHECK_THAT(compiled.count(effect), WithinRel(none * (1 - none) / variance - 1, 0.02));
}

TEST_CASE("Rare events keep their relative precision, through sharing and negation") {
  ProgramBuilder builder;
  const Literal pump = builder.fact(1e-40);
  const Literal flood = builder.any({{{pump, builder.fact(2e-30)}}, {{pump, builder.fact(1e-30)}}});
  const Literal dry = builder.all({!flood});
  const Literal damp = builder.all({!dry}, builder.strength(0.5));
  CHECK_THAT(Compilation(builder.program)(damp), WithinRel(1.5e-70, 1e-12));
}

TEST_CASE("A Markov chain of thousands of steps compiles") {
  ProgramBuilder builder;
  std::vector<Literal> state = builder.choice({0.9, 0.1});
  double up = 0.9;
  for (int step = 0; step < 20'000; ++step) {
    const auto from_up = builder.choice({0.95, 0.05});
    const auto from_down = builder.choice({0.4, 0.6});
    const auto next = [&](std::size_t to) {
      return builder.any({{{state[0], from_up[to]}}, {{state[1], from_down[to]}}});
    };
    state = {next(0), next(1)};
    up = 0.95 * up + 0.4 * (1 - up);
  }
  CHECK_THAT(Compilation(builder.program)(state[0]), WithinRel(up, 1e-9));
}

TEST_CASE("A deep chain needs no deep stack, with or without a diagram") {
  constexpr int depth = 200'000;
  ProgramBuilder builder;
  const auto link = builder.strength(1 - 1e-6);
  const Literal first = builder.fact(0.5);
  Literal last = first;
  for (int step = 0; step < depth; ++step) last = builder.all({last}, link);
  const Literal broken = builder.all({first, !last});
  Compilation compiled(builder.program);
  CHECK_THAT(compiled(last), WithinRel(0.5 * std::pow(1 - 1e-6, depth), 1e-9));
  CHECK_THAT(compiled(broken), WithinRel(0.5 - compiled(last), 1e-9));
}

TEST_CASE("Proofs that share nothing have closed forms, whatever other questions share with them") {
  constexpr std::size_t size = 100;
  ProgramBuilder builder;
  std::vector<Literal> facts(2 * size);
  std::ranges::generate(facts, [&] { return builder.fact(0.1); });
  std::vector<Literal> effects;
  for (const std::size_t stride : {1, 7, 31}) {
    std::vector<Clause> pairs;
    for (std::size_t place = 0; place < size; ++place)
      pairs.push_back({{facts[place], facts[size + place * stride % size]}});
    effects.push_back(builder.any(pairs));
  }
  Compilation compiled(builder.program);
  for (const Literal effect : effects) CHECK_THAT(compiled(!effect), WithinRel(std::pow(0.99, size), 1e-12));
}

TEST_CASE("Two effects of the same hundred causes compile together") {
  ProgramBuilder builder;
  const auto half = builder.strength(0.5);
  std::vector<Clause> causes;
  for (int cause = 0; cause < 100; ++cause) causes.push_back({{builder.fact(0.05)}, half});
  const Literal neither = builder.all({!builder.any(causes), !builder.any(causes)});
  CHECK_THAT(Compilation(builder.program)(neither), WithinRel(std::pow(1 - 0.05 * 0.75, 100), 1e-12));
}

TEST_CASE("A long path that runs both ways is a loop that compiles") {
  ProgramBuilder builder;
  std::vector<Literal> nodes(2000);
  std::ranges::generate(nodes, [&] { return builder.declare(); });
  std::vector<std::vector<Clause>> clauses(nodes.size());
  clauses[0].push_back({{}, builder.strength(0.5)});
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    const Literal road = builder.fact(0.999);
    clauses[node].push_back({{road, nodes[node - 1]}});
    clauses[node - 1].push_back({{road, nodes[node]}});
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) builder.define(nodes[node], clauses[node]);
  CHECK_THAT(Compilation(builder.program)(nodes.back()), WithinRel(0.5 * std::pow(0.999, 1999), 1e-9));
}

TEST_CASE("What does not fit the budget gives nothing, and leaves room for what does") {
  ProgramBuilder builder;
  const Literal hard = builder.roads(400, 1).back();
  const Literal cause = builder.fact(0.5);
  const Literal easy = builder.any({{{cause, builder.fact(0.5)}}, {{cause, builder.fact(0.5)}}});
  Compilation compiled(builder.program);
  CHECK_FALSE(compiled.compiler.probability(hard));
  CHECK(compiled(easy) == 0.375);
}

TEST_CASE("A best proof is the best of all derivations, and no more probable than its event") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const ground::Program program = random_program(seed);
    const Enumeration worlds(program);
    const ground::Schedule schedule(program);
    ground::BestProofs proofs(schedule);
    for (std::uint32_t place = 0; place < program.events.size(); ++place) {
      const ground::EventId event{place};
      const ground::Proof proof = proofs.of(Literal(event));
      if (proof.is_bound) REQUIRE(proof.probability() <= worlds.probability(Literal(event)) + 1e-12);
      for (const ground::Derivation& derivation : program.derivations_of(program[event]))
        REQUIRE(proof.cost <= proofs.through(event, derivation).cost);
      if (proof.derivation != ground::Proof::no_derivation)
        REQUIRE(proof.cost == proofs.through(event, program.derivations[proof.derivation]).cost);
    }
  }
}

}  // namespace
}  // namespace credence::testing
