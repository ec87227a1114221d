// A run that cannot finish says so, keeps what it has, and is repeatable.
#include "base.hpp"
#include "catch.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence::testing {
namespace {

std::string chain_of(int links) {
  std::string text;
  for (int step = 0; step < links; ++step) text += told(isa(std::to_string(step), std::to_string(step + 1)));
  return text;
}

std::string hub_of(int spokes) {
  std::string text;
  for (int spoke = 0; spoke < spokes; ++spoke)
    text += told(link("Similarity", "hub", std::to_string(spoke)), 0.9, 0.9);
  return text;
}

std::string cubic_program(int things) {
  const std::string all =
      fmt::format("(And {} {} {})", holds("p", {"$x"}), holds("p", {"$y"}), holds("p", {"$z"}));
  std::string text = rule(all, holds("triple", {"$x", "$y", "$z"}));
  for (int thing = 0; thing < things; ++thing) text += told(holds("p", {std::to_string(thing)}));
  return text;
}

}  // namespace

TEST_CASE("depth counts rule applications") {
  Base base(chain_of(6));
  base.settings.depth = 2;
  CHECK(base.ask(isa("0", "$x")).size() == 3);
  CHECK(base.last.stop == StopReason::DepthLimit);
  CHECK(base.infer().size() == 6 + 5 + 4);
  CHECK(base.last.stop == StopReason::DepthLimit);
  CHECK(base.ask(isa("0", "6")).empty());
  CHECK_THAT(base.last.answers[0].reason, ContainsSubstring("depth"));
}

TEST_CASE("an answer that is too weak is not taken for none") {
  Base base(told(isa("a", "b"), 1, 0.3) + told(isa("b", "c"), 1, 0.3));
  base.settings.min_confidence = 0.25;
  CHECK(base.ask(isa("a", "c")).empty());
  CHECK_THAT(base.last.answers[0].reason, ContainsSubstring("0.25"));
}

TEST_CASE("conclusions that are too weak are counted") {
  Base base(told(isa("a", "b"), 1, 0.3) + told(isa("b", "c"), 1, 0.3) + told(isa("x", "y")) +
            told(isa("y", "z")));
  base.settings.min_confidence = 0.25;
  CHECK(!base.infer().contains(isa("a", "c")));
  CHECK(base.last.too_weak == 1);
  CHECK(base.ask(isa("a", "$x")).size() == 1);
  CHECK(base.last.too_weak == 1);
  CHECK(base.ask(isa("x", "$x")).size() == 2);
  CHECK(base.last.too_weak == 0);
}

TEST_CASE("PLN meets the atom budget with the same results on any number of threads") {
  const bool is_forward = GENERATE(true, false);
  std::vector<Beliefs> results;
  for (const unsigned threads : {1, 4}) {
    with_threads(threads, [&] {
      Base base(hub_of(300));
      base.settings.max_atoms = 20'000;
      results.push_back(is_forward ? base.infer() : base.ask(link("Similarity", "$x", "$y")));
      CHECK(base.last.stop == StopReason::AtomBudget);
    });
  }
  CHECK(results[0].size() == 20'300);
  CHECK((results[0] == results[1]));
}

TEST_CASE("a stop while a large graph is valued ends the run, and what it keeps is right") {
  constexpr std::size_t links = 900;
  Base base(chain_of(links));
  const std::stop_source source;
  base.control.stop = source.get_token();
  base.control.on_progress = [&](const Progress& progress) {
    if (progress.stage == "valuing") source.request_stop();
  };
  const Inference inference = base.chainer().forward(base.settings, base.control);
  CHECK(inference.stop == StopReason::Interrupted);
  CHECK(inference.conclusions.size() < links * (links - 1) / 2);
  CHECK(std::ranges::all_of(inference.conclusions, [&](NodeId node) {
    return (*inference.graph)[node].value == TruthValue{1, certain};
  }));
}

TEST_CASE("a rule that builds ever deeper terms stops, and the rest is complete") {
  const std::string next = GENERATE("(Set (Variable \"$x\"))", "(List (Variable \"$x\") (Variable \"$x\"))");
  Base base(rule(holds("n", {"$x"}), holds("n", {next})) + told(holds("n", {"zero"})) + chain_of(100));
  CHECK(base.infer().contains(isa("0", "100")));
  CHECK(base.last.stop == StopReason::TermDepth);
  CHECK(base.ask(holds("n", {"$y"})).size() > 8);
  CHECK(base.last.stop == StopReason::TermDepth);
}

// A walk along the hub's list for each of its facts would take billions of steps.
TEST_CASE("the few rules about a hub are found among its many facts") {
  constexpr std::size_t facts = 30'000;
  std::string text =
      told(link("Implication", "(Predicate \"p\")", "(Predicate \"q\")")) + told("effect", 0.5, 0.1);
  for (std::size_t fact = 0; fact < facts; ++fact) {
    const std::string name = std::to_string(fact);
    text += told(holds("p", {name})) + told(name) + rule(name, "effect");
  }
  const Beliefs beliefs = Base(text, {"predication", "modus-ponens"}).infer();
  CHECK(beliefs.at(holds("q", {"7"})).strength == 1);
  CHECK(beliefs.size() == 4 * facts + 2);
}

TEST_CASE("a goal about a term that nobody states does not open every link") {
  std::string text = rule("(Predicate \"p\")", "(Predicate \"q\")") + told(holds("p", {"ann"}));
  for (int other = 0; other < 200; ++other) text += told(holds("p", {std::to_string(other)}));
  for (int step = 0; step < 200; ++step) text += rule(std::to_string(step), std::to_string(step + 1));
  Base base(text + rule("(Not (Concept \"0\"))", "never"));
  CHECK(base.value(holds("q", {"ann"})).strength == 1);
  CHECK(base.last.graph->node_limit() < 20);
}

TEST_CASE("a cubic rule meets the atom budget, with the same results on any number of threads") {
  std::vector<Beliefs> results;
  for (const unsigned threads : {1, 4}) {
    with_threads(threads, [&] {
      Base base(cubic_program(2000));
      base.settings.max_atoms = 500;
      results.push_back(base.infer());
      CHECK(base.last.stop == StopReason::AtomBudget);
      CHECK(base.ask(holds("triple", {"$a", "$b", "$c"})).size() == 500);
      CHECK(base.last.stop == StopReason::AtomBudget);
      CHECK(base.value(holds("triple", {"1", "2", "3"})).known());
      CHECK(base.last.stop == StopReason::Complete);
    });
  }
  CHECK(results[0].size() == 2500);
  CHECK((results[0] == results[1]));
}

TEST_CASE("a conjunctive question with too many answers gives those that fit") {
  Base base(cubic_program(2000), {"connectives"});
  base.settings.max_atoms = 500;
  CHECK(base.ask(link("And", holds("p", {"$x"}), holds("p", {"$y"}))).size() == 500);
  CHECK(base.last.stop == StopReason::AtomBudget);
}

TEST_CASE("a stop request or a deadline ends the run") {
  Base base(cubic_program(2000));
  const bool by_request = GENERATE(true, false);
  const std::stop_source source;
  source.request_stop();
  if (by_request) {
    base.control.stop = source.get_token();
  } else {
    base.control.deadline = std::chrono::steady_clock::now();
  }
  const StopReason expected = by_request ? StopReason::Interrupted : StopReason::Timeout;
  CHECK(base.infer().size() >= 2000);
  CHECK(base.last.stop == expected);
  base.ask(holds("triple", {"$a", "$b", "$c"}));
  CHECK(base.last.stop == expected);
}

TEST_CASE("a question touches only what bears on it") {
  const auto touched = [](int distractors) {
    std::string text = chain_of(8);
    for (int other = 0; other < distractors; ++other) {
      const std::string name = fmt::format("other{}", other);
      const std::string step = std::to_string(other % 9);
      text += other % 2 == 0 ? told(isa(name, step)) : told(isa(step, name));
    }
    Base base(text);
    CHECK(base.value(isa("0", "8")).strength == 1);
    return base.last.graph->node_limit();
  };
  CHECK(touched(1000) == touched(0));
}

}  // namespace credence::testing
