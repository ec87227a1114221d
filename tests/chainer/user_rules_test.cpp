// Rules as users write them, in Atomese and in C++.
#include "base.hpp"
#include "catch.hpp"

namespace credence::testing {

TEST_CASE("the three styles of a rule say the same") {
  const std::string barks = holds("barks", {"$x"});
  const std::string dog = isa("$x", "dog");
  const std::string style = GENERATE_COPY(link("Implication", barks, dog),
                                          fmt::format("(ImplicationScope {} {} {})", term("$x"), barks, dog),
                                          link("ForAll", "$x", link("Implication", barks, dog)));
  Base base(told(style, 0.8) + told(holds("barks", {"rex"})));
  CHECK(base.value(isa("rex", "dog")).strength == Approx(0.8));
  CHECK(base.infer().at(isa("rex", "dog")).strength == Approx(0.8));
}

TEST_CASE("a typed variable stands only for atoms of its type") {
  const std::string declaration = link("TypedVariable", "$x", "(Type \"ConceptNode\")");
  Base base(
      told(fmt::format("(ImplicationScope {} {} {})", declaration, holds("p", {"$x"}), holds("q", {"$x"}))) +
      told(holds("p", {"a"})) + told(holds("p", {"(Number \"3\")"})));
  CHECK(base.ask(holds("q", {"$y"})).size() == 1);
  CHECK(!base.infer().contains(holds("q", {"(Number \"3\")"})));
}

TEST_CASE("a consequence may be an And, a Not or another rule") {
  const auto of = [](const char* predicate, const char* who) { return holds(predicate, {who}); };
  Base base(rule(of("p", "$x"), link("And", of("q", "$x"), fmt::format("(Not {})", of("r", "$x"))), 0.9) +
            rule(of("q", "$x"), link("Implication", of("s", "$y"), holds("t", {"$x", "$y"}))) +
            told(of("p", "a")) + told(of("s", "b")));
  CHECK(base.value(of("q", "a")).strength == Approx(0.9));
  CHECK(base.value(of("r", "a")).strength == Approx(0.1));
  CHECK_THAT(base.value(holds("t", {"a", "b"})).strength, WithinAbs(0.9, 0.01));
}

TEST_CASE("a question's variables are not those of the rule") {
  Base base(rule(holds("parent", {"$x", "$y"}), holds("child", {"$y", "$x"})) +
            told(holds("parent", {"a", "b"})));
  CHECK(base.ask(holds("child", {"$x", "$y"})).contains(holds("child", {"b", "a"})));
  CHECK(base.ask(holds("child", {"$x", "$x"})).empty());
}

TEST_CASE("a negated condition needs the fact to be known") {
  const std::string is_sound = fmt::format("(Not {})", holds("injured", {"$x"}));
  Base base(rule(link("And", holds("bird", {"$x"}), is_sound), holds("flies", {"$x"})) +
            told(holds("bird", {"a"})) + told(holds("injured", {"a"}), 0) + told(holds("bird", {"b"})));
  CHECK(base.value(holds("flies", {"a"})).strength == 1);
  CHECK(!base.value(holds("flies", {"b"})).known());
}

TEST_CASE("meeting both sides of an Or is meeting the condition once") {
  Base base(rule(link("Or", holds("p", {"$x"}), holds("q", {"$x"})), holds("r", {"$x"}), 0.6) +
            told(holds("p", {"a"})) + told(holds("q", {"a"})) + told(holds("q", {"b"})));
  CHECK(base.value(holds("r", {"a"})).strength == Approx(0.6));
  CHECK(base.value(holds("r", {"b"})).strength == Approx(0.6));
}

TEST_CASE("a rule of strength 0 argues against, and a weak one takes nothing away") {
  const auto flies = [](double strength) {
    return Base(rule(holds("bird", {"$x"}), holds("flies", {"$x"}), 0.9, 0.9) + told(holds("bird", {"pip"})) +
                rule(holds("penguin", {"$x"}), holds("flies", {"$x"}), strength, 0.99) +
                told(holds("penguin", {"pip"})))
        .value(holds("flies", {"pip"}));
  };
  CHECK(flies(0).strength < 0.01);
  CHECK_THAT(flies(0.05).strength, WithinAbs(1 - 0.1 * 0.95, 1e-9));
}

TEST_CASE("rules for a condition and for its Not reason by cases") {
  const double otherwise = GENERATE(0.0, 0.3, 1.0);
  Base base(rule(holds("p", {"$x"}), holds("r", {"$x"}), 0.9) + told(holds("p", {"a"}), 0.6, 0.9) +
            rule(fmt::format("(Not {})", holds("p", {"$y"})), holds("r", {"$y"}), otherwise));
  CHECK(base.value(holds("r", {"a"})).strength == Approx(0.6 * 0.9 + 0.4 * otherwise));
  CHECK(base.infer().at(holds("r", {"a"})).strength == Approx(0.6 * 0.9 + 0.4 * otherwise));
}

TEST_CASE("a certain equivalence carries any strength") {
  const double strength = GENERATE(0.0, 0.5, 1.0);
  Base base(told(link("Equivalence", holds("p", {"$x"}), holds("q", {"$x"}))) +
            told(holds("p", {"a"}), strength));
  CHECK(base.value(holds("q", {"a"})).known());
  CHECK_THAT(base.value(holds("q", {"a"})).strength, WithinAbs(strength, 1e-9));
}

TEST_CASE("a statement is not confirmed by its echo through a rule and a link") {
  const std::string fact = holds("p", {"a"});
  const std::string p = R"((Predicate "p"))";
  const std::string q = R"((Predicate "q"))";
  const std::string there_and_back =
      GENERATE_COPY(rule(holds("p", {"$x"}), holds("q", {"$x"}), 0.9, 0.99) + rule(q, p, 0.9, 0.99),
                    rule(p, q, 0.9, 0.99) + rule(holds("q", {"$x"}), holds("p", {"$x"}), 0.9, 0.99));
  Base base(told(fact, 0.5, 0.5) + there_and_back);
  for (const TruthValue value : {base.value(fact), base.infer().at(fact)}) {
    CHECK(value.strength == Approx(0.5));
    CHECK(value.count == Approx(1));
  }
}

TEST_CASE("a negated Equal keeps two variables apart") {
  const std::string siblings = fmt::format("(And {} {} (Not {}))", holds("parent", {"$p", "$x"}),
                                           holds("parent", {"$p", "$y"}), link("Equal", "$x", "$y"));
  Base base(rule(siblings, holds("sibling", {"$x", "$y"})) + told(holds("parent", {"p", "a"})) +
            told(holds("parent", {"p", "b"})));
  CHECK(base.ask(holds("sibling", {"$a", "$b"})).size() == 2);
  CHECK(base.ask(siblings).size() == 2);
  CHECK(base.infer().size() == 4);
}

TEST_CASE("a rule or link that cannot fire is named with its line, and the rest works") {
  Base base(rule(holds("p", {"$x"}), holds("q", {"$x", "$loose"})) +
            told("(Not (Inheritance (Concept \"a\")))", 0, 0) + rule(holds("p", {"$x"}), holds("r", {"$x"})) +
            told(holds("p", {"a"})));
  const std::span<const Warning> warnings = base.chainer().warnings();
  REQUIRE(warnings.size() == 2);
  CHECK(warnings[0].position.line == 1);
  CHECK_THAT(warnings[0].message, ContainsSubstring("$loose"));
  CHECK(warnings[1].position.line == 2);
  CHECK(base.value(holds("r", {"a"})).known());
}

TEST_CASE("only the chosen rules fire") {
  const std::string text = told(isa("a", "b")) + told(isa("b", "c")) + told(link("Member", "x", "a"));
  CHECK(Base(text, {"syllogisms"}).infer().size() == 4);
  CHECK(Base(text, {"deduction", "membership"}).infer().size() == 6);
  CHECK_THROWS_WITH(Base(text, {"dedcution"}), ContainsSubstring("deduction"));
}

TEST_CASE("an embedder's rule works in both directions") {
  Base base(told(link("Near", "a", "b"), 0.9) + told(link("Near", "b", "c"), 0.7) +
            told(link("Near", "c", "d"), 0.8));
  base.rules->add({.name = "nearness",
                   .premises = {{"(Near $a $b)", Grade::Asserted}, {"(Near $b $c)"}},
                   .conclusion = "(Near $a $c)",
                   .formula = [](std::span<const double> in) { return std::min(in[0], in[1]); }});
  CHECK(base.value(link("Near", "a", "d")).strength == Approx(0.7));
  CHECK(base.infer().size() == 6);
}

TEST_CASE("an embedder's rule may match inside unordered links, and may ask for ever larger terms") {
  const auto same = [](std::span<const double> in) { return in[0]; };
  Base base(told(link("Holds", "box", "(Set (Concept \"a\") (Concept \"b\") (Concept \"c\"))"), 0.9) +
            told(link("Inside", "(Wrapped (Wrapped (Concept \"d\")))", "box"), 0.7));
  base.rules->add({.name = "unpacking",
                   .premises = {{"(Holds $box (Set $thing ...))"}},
                   .conclusion = "(Inside $thing $box)",
                   .formula = same});
  base.rules->add({.name = "unwrapping",
                   .premises = {{"(Inside (Wrapped $thing) $box)"}},
                   .conclusion = "(Inside $thing $box)",
                   .formula = same});
  CHECK(base.value(link("Inside", "b", "box")).strength == Approx(0.9));
  CHECK(base.value(link("Inside", "d", "box")).strength == Approx(0.7));
  CHECK(!base.value(link("Inside", "e", "box")).known());
  CHECK(base.last.stop == StopReason::Complete);
  CHECK(base.ask(link("Inside", "$x", "box")).size() == 6);
  CHECK(base.infer().size() == 7);
}

TEST_CASE("a rule with an Or applies wherever any of its alternatives holds") {
  const double strength = GENERATE(1.0, 0.8);
  const std::string either = link("Or", holds("a", {"$x"}), "(Not " + holds("b", {"$x"}) + ")");
  const std::string text = rule(link("And", either, holds("c", {"$x"})), holds("d", {"$x"}), strength, 0.99) +
                           told(holds("a", {"ann"}), 0.5, 0.9) + told(holds("b", {"ann"}), 0.4, 0.9) +
                           told(holds("c", {"ann"}), 0.9, 0.9);
  const double met = (1 - 0.5 * 0.4) * 0.9;
  const TruthValue value = Base(text).infer().at(holds("d", {"ann"}));
  CHECK_THAT(value.strength, WithinAbs(met * strength, 0.01));
  CHECK(Base(text).value(holds("d", {"ann"})) == value);
}

TEST_CASE("quantifiers have the same value in a condition as in a question") {
  const std::string has = holds("has", {"$x", "$y"});
  const std::string some = link("Exists", "$y", has);
  const std::string person = holds("person", {"$x"});
  std::string text = rule(some, holds("owner", {"$x"})) +
                     rule(link("And", person, "(Not " + some + ")"), holds("poor", {"$x"})) +
                     rule(link("And", person, link("ForAll", "$y", has)), holds("rich", {"$x"})) +
                     told(holds("person", {"ann"}));
  for (const char* thing : {"a", "b", "c"}) text += told(holds("has", {"ann", thing}), 0.5, 0.9);
  const Beliefs beliefs = Base(text).infer();
  for (const auto& [name, expected] : {std::pair{"owner", 0.875}, {"poor", 0.125}, {"rich", 0.125}}) {
    CAPTURE(name);
    CHECK_THAT(beliefs.at(holds(name, {"ann"})).strength, WithinAbs(expected, 0.02));
    CHECK(Base(text).value(holds(name, {"ann"})) == beliefs.at(holds(name, {"ann"})));
  }
  CHECK_THAT(Base(text).value(some).strength, WithinAbs(0.875, 1e-6));
}

TEST_CASE("no reason overrides a certain rule") {
  const double penguin = GENERATE(0.5, 0.9, 0.99);
  Base base(rule(holds("penguin", {"$x"}), "(Not " + holds("flies", {"$x"}) + ")") +
            rule(holds("bird", {"$x"}), holds("flies", {"$x"}), 1, 0.99) + told(holds("bird", {"pip"})) +
            told(holds("penguin", {"pip"}), penguin));
  CHECK_THAT(base.value(holds("flies", {"pip"})).strength, WithinAbs(1 - penguin, 1e-6));
}

TEST_CASE("an asserted Not is a second report on its atom") {
  const std::string up = holds("up", {"db"});
  const TruthValue direct = Base(told(up, 0.9, 0.9) + told(up, 0, 0.9)).value(up);
  const TruthValue negated = Base(told(up, 0.9, 0.9) + told("(Not " + up + ")", 1, 0.9)).value(up);
  CHECK_THAT(negated.strength, WithinAbs(direct.strength, 1e-6));
  CHECK(negated.count == Approx(direct.count));
}

TEST_CASE("an alternative that only follows from another adds nothing") {
  const std::string text = rule(link("Or", holds("a", {"$x"}), holds("b", {"$x"})), holds("d", {"$x"})) +
                           rule(holds("a", {"$x"}), holds("b", {"$x"})) + told(holds("a", {"ann"}), 0.5, 0.9);
  CHECK_THAT(Base(text).value(holds("d", {"ann"})).strength, WithinAbs(0.5, 0.025));
}

}  // namespace credence::testing
