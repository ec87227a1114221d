// The library as an embedder uses it.
#include <stdexcept>

#include "catch.hpp"
#include "credence/credence.hpp"
#include "scratch.hpp"

namespace credence {
namespace {

KnowledgeBase penguins() {
  KnowledgeBase base;
  base.tell(inheritance("pip", "penguin"), {.strength = 1, .confidence = 0.9});
  base.tell(inheritance("penguin", "bird"), {.strength = 0.8, .confidence = 0.99}, {.source = "book"});
  return base;
}

/// Two people who each know a third may know each other.
Rule acquaintance() {
  return {.name = "acquaintance",
          .premises = {{"(Knows $a $b)", Grade::Asserted}, {"(Knows $b $c)", Grade::Asserted}},
          .conclusion = "(Knows $a $c)",
          .formula = [](std::span<const double> strengths) { return strengths[0] * strengths[1] / 2; }};
}

TEST_CASE("atoms built in code are told and asked, whatever their names hold") {
  const std::string name = "a \"b\" \\ (c) ;d\n";
  KnowledgeBase base;
  base.tell(evaluation("likes", {name, "tea"}), {.strength = 0.25, .confidence = 0.75});
  const Answers answers = base.ask(evaluation("likes", {name, variable("$x")}));
  REQUIRE(answers.size() == 1);
  CHECK(answers[0].asserted == Belief{0.25, 0.75});
  CHECK(answers[0].bindings[0].atom == AtomText("tea").text());
  CHECK(base.node_names("a ") == std::vector{name});
  CHECK_THROWS_AS(answers[1], std::out_of_range);
  CHECK_THROWS_AS(node("Two words", "x"), Error);
}

TEST_CASE("answers stay as they were when the base changes or ends") {
  std::optional base = penguins();
  const Answers answers = base->infer();
  const Answer before = answers[0];
  CHECK(base->retract("book") == 1);
  CHECK(base->infer().empty());
  base.reset();
  CHECK(answers[0].atom == inheritance("pip", "bird").text());
  CHECK(answers[0].strength == before.strength);
  CHECK(answers[0].histogram == before.histogram);
}

TEST_CASE("a call that fails changes nothing") {
  KnowledgeBase base = penguins();
  const std::string good = inheritance("bird", "animal").text();
  CHECK_THROWS_AS(base.tell(good + "(Concept"), Error);
  CHECK_THROWS_AS(base.tell(good, {.strength = 1.5}), Error);
  CHECK_THROWS_AS(base.infer({.assume = {good, "(Concept"}}), Error);
  CHECK_THROWS_AS(base.ask("(Concept", {.assume = {good}}), Error);
  CHECK_THROWS_AS(base.retract_atoms(inheritance("pip", "penguin").text() + good), Error);
  CHECK_THROWS_WITH(base.infer({.bins = 1}), ContainsSubstring("bins"));
  CHECK(base.stats().asserted == 2);
  CHECK(base.infer().size() == 1);
}

TEST_CASE("an embedder's rule works forward, backward, in the sampler and in explanations") {
  KnowledgeBase base;
  base.add_rule(acquaintance());
  base.tell(link("Knows", {"ann", "bob"}), {0.8, 0.99});
  base.tell(link("Knows", {"bob", "cy"}), {0.5, 0.99});
  const AtomText question = link("Knows", {"ann", "cy"});

  CHECK(base.infer({.sweeps = 0})[0].strength == Approx(0.2));
  const Answers sampled = base.ask(question);
  CHECK(sampled.summary().sampled == 1);
  CHECK_THAT(sampled[0].strength, WithinAbs(0.2, 0.02));
  CHECK(base.explain(question).entries[0].steps[0].rule == "acquaintance");
  CHECK(base.rules().back().name == "acquaintance");
  CHECK(base.ask(question, {.rules = {"deduction"}}).unanswered().size() == 1);
}

TEST_CASE("a malformed rule is refused when it is added") {
  KnowledgeBase base = penguins();
  Rule rule = acquaintance();
  rule.conclusion = GENERATE("(Knows $a", "(Knows $a $unbound)");
  CHECK_THROWS_AS(base.add_rule(rule), Error);
  CHECK(base.infer().size() == 1);
}

TEST_CASE("a sweep samples only what a change bears on") {
  KnowledgeBase base = penguins();
  CHECK(base.sweep().summary().sampled == 1);
  CHECK(base.sweep().summary().sampled == 0);
  base.tell(inheritance("oak", "tree"), {0.9, 0.9});
  base.tell(inheritance("tree", "tall"), {0.7, 0.9});
  const Answers answers = base.sweep();
  CHECK(answers.size() == 2);
  CHECK(answers.summary().sampled == 1);
}

TEST_CASE("a stop token ends a run with what it has") {
  KnowledgeBase base = penguins();
  std::stop_source source;
  const RunControl control{.stop = source.get_token(), .on_progress = [&](const Progress& progress) {
                             if (progress.stage == "sampling") source.request_stop();
                           }};
  const Answers answers = base.infer({.sweeps = 100'000'000}, control);
  CHECK(answers.summary().stop == StopReason::Interrupted);
  CHECK(answers.size() == 1);
}

TEST_CASE("conclusions of other evidence are never saved") {
  KnowledgeBase base = penguins();
  const auto saves_a_conclusion = [&](const Answers& answers) {
    base.keep(answers);
    std::string text;
    base.save([&](std::string_view piece) { text += piece; }, Format::Atomese);
    return text.find(R"((Concept "pip") (Concept "bird"))") != std::string::npos;
  };
  CHECK_FALSE(saves_a_conclusion(base.infer({.assume = {inheritance("a", "b").text()}})));
  const Answers answers = base.infer();
  CHECK(saves_a_conclusion(answers));
  base.retract("book");
  CHECK_FALSE(saves_a_conclusion(answers));
}

TEST_CASE("an open base is there again when it is reopened") {
  const testing::Scratch scratch;
  KnowledgeBase::open(scratch.path("zoo.kb"), {.k = 4}).tell(inheritance("pip", "penguin"), {0.5, 0.5});
  CHECK(KnowledgeBase::open(scratch.path("zoo.kb")).ask(inheritance("pip", "penguin"))[0].count == 4);
}

TEST_CASE("every setting reads back what it shows") {
  for (const Setting& setting : all_settings()) {
    Settings settings;
    const std::string shown = setting.get(settings);
    if (!shown.empty()) setting.set(settings, shown);
    CHECK(find_setting(setting.name).get(settings) == shown);
  }
}

}  // namespace
}  // namespace credence
