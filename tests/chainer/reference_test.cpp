// Both chainers against a naive evaluator, and against each other, on random programs.
#include <algorithm>
#include <random>
#include <set>

#include "base.hpp"
#include "catch.hpp"
#include "credence/atomspace/parallel.hpp"
#include "population.hpp"

namespace credence::testing {
namespace {

const std::vector<std::string> constants{"a", "b", "c", "d"};
const std::vector<std::string> variables{"$x", "$y", "$z"};

/// Relation 0 is Inheritance, which is transitive; 1 is an unordered link; the rest are predicates.
constexpr unsigned relations = 5;

struct Literal {
  unsigned relation;
  std::array<std::string, 2> arguments;

  [[nodiscard]] std::string text(const std::map<std::string, std::string>& values = {}) const {
    auto [first, second] = arguments;
    for (std::string* argument : {&first, &second}) {
      if (values.contains(*argument)) *argument = values.at(*argument);
    }
    if (relation == 0) return isa(first, second);
    if (relation == 1) return link("Set", std::min(first, second), std::max(first, second));
    return holds(fmt::format("p{}", relation), {first, second});
  }
};

struct HornClause {
  Literal head;
  std::vector<Literal> body;
};

class RandomProgram {
 public:
  RandomProgram(unsigned seed, bool is_crisp) : random_(seed), is_crisp_(is_crisp) {
    for (int fact = 0; fact < 8; ++fact) {
      facts_.insert(literal(constants).text());
    }
    for (const std::string& fact : facts_) lines.push_back(state(fact));
    for (int count = 0; count < 4; ++count) add_rule();
  }

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const std::string& line : lines) all += line;
    return all;
  }

  /// Tries every assignment on every rule until nothing changes.
  [[nodiscard]] std::set<std::string> closure() const {
    std::set<std::string> known = facts_;
    const HornClause deduction{{0, {"$x", "$z"}}, {{0, {"$x", "$y"}}, {0, {"$y", "$z"}}}};
    for (std::size_t before = 0; before != known.size();) {
      before = known.size();
      for (std::size_t code = 0; code < 64; ++code) {
        const std::string& x = constants[code % 4];
        const std::string& y = constants[code / 4 % 4];
        const std::string& z = constants[code / 16];
        const std::map<std::string, std::string> values{{"$x", x}, {"$y", y}, {"$z", z}};
        const auto apply = [&](const HornClause& clause) {
          const auto is_known = [&](const Literal& one) { return known.contains(one.text(values)); };
          if (std::ranges::all_of(clause.body, is_known)) known.insert(clause.head.text(values));
        };
        std::ranges::for_each(clauses_, apply);
        if (x != y && y != z && x != z) apply(deduction);
      }
    }
    return known;
  }

  std::vector<std::string> lines;

 private:
  Literal literal(const std::vector<std::string>& terms) {
    const auto relation = static_cast<unsigned>(random_() % relations);
    return {relation, {terms[random_() % terms.size()], terms[random_() % terms.size()]}};
  }

  std::string state(const std::string& atom) {
    if (is_crisp_) return told(atom);
    const double strength = 0.5 + static_cast<double>(random_() % 500) / 1000;
    return told(atom, strength, 0.5 + static_cast<double>(random_() % 490) / 1000);
  }

  void add_rule() {
    std::vector<std::string> terms = variables;
    terms.push_back(constants[random_() % constants.size()]);
    HornClause clause;
    std::vector<std::string> bound;
    std::string conditions;
    for (std::size_t left = 1 + random_() % 3; left > 0; --left) {
      const Literal& condition = clause.body.emplace_back(literal(clause.body.empty() ? variables : terms));
      bound.insert(bound.end(), condition.arguments.begin(), condition.arguments.end());
      conditions += " " + condition.text();
    }
    clause.head = literal(bound);
    lines.push_back(state(link("Implication", fmt::format("(And{})", conditions), clause.head.text())));
    clauses_.push_back(clause);
  }

  std::mt19937 random_;
  bool is_crisp_;
  std::set<std::string> facts_;
  std::vector<HornClause> clauses_;
};

std::set<std::string> atoms_of(const Beliefs& beliefs) {
  std::set<std::string> atoms;
  for (const auto& [atom, value] : beliefs) atoms.insert(atom);
  return atoms;
}

Beliefs ask_for_every_relation(Base& base) {
  Beliefs all;
  for (unsigned relation = 0; relation < relations; ++relation) {
    all.merge(base.ask(Literal{relation, {"$first", "$second"}}.text()));
  }
  return all;
}

void check_same(const std::string& atom, TruthValue actual, TruthValue expected) {
  CAPTURE(atom);
  CHECK_THAT(actual.strength, WithinAbs(expected.strength, 1e-6));
  CHECK(actual.count == Approx(expected.count));
}

}  // namespace

TEST_CASE("both chainers derive what a naive evaluator does") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    const RandomProgram program(seed, seed % 2 == 0);
    CAPTURE(seed, program.text());
    Base base(program.text(), {"deduction", "instantiation"});
    base.settings.min_confidence = 0;
    const std::set<std::string> expected = program.closure();
    REQUIRE(atoms_of(ask_for_every_relation(base)) == expected);
    REQUIRE(atoms_of(base.infer()) == expected);
  }
}

TEST_CASE("a question gets the value that chaining forward gives") {
  for (unsigned seed = 1000; seed < 1100; ++seed) {
    const RandomProgram program(seed, false);
    CAPTURE(seed, program.text());
    Base asked(program.text());
    for (const auto& [atom, value] : Base(program.text()).infer()) check_same(atom, asked.value(atom), value);
  }
}

TEST_CASE("the same holds among classes with base rates") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const std::string text = Population(7, 2, seed).survey(0.2 + 0.05 * seed);
    CAPTURE(seed, text);
    Base asked(text);
    for (const auto& [atom, value] : Base(text).infer()) check_same(atom, asked.value(atom), value);
  }
}

TEST_CASE("questions that name no term, and those that they feed, get the values of chaining forward") {
  constexpr std::array types{"Inheritance", "Inheritance", "Similarity", "Member", "Implication"};
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto name = [&] { return std::to_string(random() % 7); };
    std::string text;
    for (int fact = 0; fact < 12; ++fact) {
      const std::string first = name();
      text += told(link(types[random() % types.size()], first, name()), 0.5 + 0.04 * fact, 0.9);
      if (seed % 2 == 0 && fact % 2 == 0) text += told(first, 0.3, 0.9);
    }
    CAPTURE(seed, text);
    const Beliefs expected = Base(text).infer();
    for (const std::string type : types) {
      Base base(text);
      const std::array questions{base.atom(link(type, "$x", "$y")), base.atom(link(type, "3", "$y"))};
      const Inference found = base.chainer().backward(questions, {}, {});
      std::array<Beliefs, 2> answers;
      for (std::size_t question = 0; question < questions.size(); ++question) {
        for (const Match& match : found.answers[question].matches) {
          const Node& node = (*found.graph)[match.node];
          answers[question][base.text(node.atom)] = node.value;
        }
      }
      for (const auto& [atom, value] : expected) {
        if (atom.starts_with("(" + type)) check_same(atom, answers[0][atom], value);
      }
      CHECK(atoms_of(answers[1]) == atoms_of(Base(text).ask(link(type, "3", "$y"))));
    }
  }
}

TEST_CASE("neither the order of statements nor chaining again changes a value") {
  for (unsigned seed = 2000; seed < 2100; ++seed) {
    RandomProgram program(seed, false);
    CAPTURE(seed, program.text());
    Base base(program.text());
    const Beliefs first = base.infer();
    CHECK(base.infer() == first);
    std::ranges::shuffle(program.lines, std::mt19937(seed));
    CHECK(Base(program.text()).infer() == first);
  }
}

TEST_CASE("threads change no value") {
  const std::string text = Population(48, 3, 1).survey(0.3);
  std::array<Beliefs, 2> results;
  with_threads(1, [&] { results[0] = Base(text).infer(); });
  with_threads(4, [&] { results[1] = Base(text).infer(); });
  CHECK(results[0].size() >= 48 * 48);
  CHECK((results[0] == results[1]));
}

}  // namespace credence::testing
