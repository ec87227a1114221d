// Atomese as people write it, and as they get it wrong.
#include "base.hpp"
#include "catch.hpp"
#include "credence/atomspace/limits.hpp"

namespace credence::testing {

TEST_CASE("Every spelling of a statement gives the same fact") {
  const std::string text = GENERATE(
      R"((Inheritance (stv 0.9 0.8) (Concept "a") (Concept "b")))",
      R"((InheritanceLink (ConceptNode "a") (ConceptNode "b") (SimpleTruthValue .9 8e-1)))",
      R"((Inheritance (av 1 2 3) (cog-new-stv 0.9 0.8) (Concept "a") (Concept "b")))",
      R"((Inheritance (ctv 0.9 0.1 4) (Concept "a") (Concept "b")))",
      R"((cog-set-tv! (Inheritance (Concept "a") (Concept "b")) (stv 0.9 0.8)))",
      R"((define ab (Inheritance (Concept "a") (Concept "b"))) (cog-set-tv! ab (stv 0.9 0.8)))",
      R"((define C ConceptNode) (define tv (stv 0.9 0.8)) (define a (C "a")) (Inheritance a (C "b") tv))",
      R"((use-modules (opencog)) (setlocale LC_ALL "") #! ) !# #| #| ( |# |# #;(Concept "c" (stv 1 1)) ; )
         (Inheritance (stv 0.9 0.8) (Concept "a") (Concept "b")))",
      "\xEF\xBB\xBF(Inheritance\r\n\t(stv 0.9 0.8)\xC2\xA0(Concept \"a\")(Concept \"b\"))\r\n",
      R"((Inheritance (stv 0.9 0.8) (Concept "a") (Concept "b")) (Inheritance (stv .9 .8) (Concept "a") (Concept "b")))");
  CAPTURE(text);
  CHECK(facts_of(text) == Lines{R"((Inheritance (Concept "a") (Concept "b")) 0.9 0.8)"});
}

TEST_CASE("Only a top-level link is a fact without a truth value") {
  CHECK(facts_of(R"((Concept "a") (Not (Member (GeneNode "g" (stv 0.2 1)) (Concept "b" (stv 1 0)))))") ==
        Lines{R"((Gene "g") 0.2 1)", R"((Not (Member (Gene "g") (Concept "b"))) 1 0.9)"});
}

TEST_CASE("Equal atoms are one") {
  Base base;
  CHECK(base.atom(R"((Number "1"))") == base.atom("(Number 1.0)"));
  CHECK(base.atom(R"((Number "12345678901234567890"))") != base.atom(R"((Number "12345678901234567891"))"));
  CHECK(base.atom(R"((Evaluation (Predicate "p") (Concept "a")))") ==
        base.atom(R"((Evaluation (Predicate "p") (List (Concept "a"))))"));
  CHECK(base.atom(R"((Similarity (Concept "a") (Concept "b")))") ==
        base.atom(R"((Similarity (Concept "b") (Concept "a")))"));
  CHECK(base.atom(R"((Type "ConceptNode"))") == base.atom("(Type 'Concept)"));
  CHECK(base.space.name(base.atom(R"x((Concept "; (\"a\") \{ "))x")) == R"(; ("a") \{ )");
}

TEST_CASE("Rules that differ only in the names of their variables are one") {
  const auto rule = [](std::string_view x, std::string_view y, std::string_view z) {
    return fmt::format(
        R"((Implication (And (List (Variable "{0}") (Variable "{1}")) (List (Variable "{1}") (Variable "{2}"))) (List (Variable "{0}") (Variable "{2}"))))",
        x, y, z);
  };
  CHECK(facts_of(rule("$x", "$y", "$z") + rule("?C", "?A", "?B")).size() == 1);
  CHECK(facts_of(rule("$x", "$y", "$z") + rule("$x", "$y", "$x")).size() == 2);
}

TEST_CASE("A histogram gives its mean and its shape") {
  Base base;
  const AtomId atom = base.load(R"((Concept "a" (htv 0.5 0 1 1 2)))").stated.at(0);
  CHECK(base.space.evidence(atom) == TruthValue{0.6875, 1});
  CHECK(base.space.evidence_histogram(atom) == Histogram{0, 0.25, 0.25, 0.5});
}

TEST_CASE("Later files use a definition, unless its file was refused") {
  Base base;
  base.load(R"((define a (Concept "a")))");
  CHECK_THROWS(base.load(R"((define b (Concept "b")) (oops))", Format::Atomese, "bad"));
  CHECK_THAT(error_of([&] { base.reader.tell("(Not b)", "later"); }),
             ContainsSubstring("'b' is not defined"));
  base.reader.tell("(Not a)", "later");
  CHECK(base.facts() == Lines{R"((Not (Concept "a")) 1 0.9)"});
}

TEST_CASE("Loading a source again replaces it, unless the new text is bad") {
  Base base;
  base.load(R"((Concept "a" (stv 1 0.5)) (Concept "b" (stv 1 0.5)))");
  base.load(R"((Concept "a" (stv 0 0.5)))");
  CHECK_THROWS(base.load(R"((Concept "c" (stv 1 0.5)) (Concept "a" (stv 0.)"));
  CHECK(base.facts() == Lines{R"((Concept "a") 0 0.5)"});
}

TEST_CASE("A fault is shown with its file, line and a caret") {
  CHECK(refusal_of("(Concept \"a\")\n(Concept \"é\" (stv 1.5 1))\n") ==
        "text:2:19: the strength '1.5' is outside [0, 1]\n"
        "  (Concept \"é\" (stv 1.5 1))\n"
        "                    ^");
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {R"((Concept "a" (stv 0.9 0.)", "1:14: this parenthesis is never closed"},
      {R"((Concept "a)", "1:10: this string is never closed"},
      {R"((Concept "a" (stv nan 1)))", "'nan' is not a number"},
      {R"((Concept "a" (stv 0,9 1)))", "decimal point"},
      {R"((Concept "a")))", "closes nothing"},
      {R"((system "ls"))", "'system' is not Atomese"},
      {R"((define (f x) x))", "code is never run"},
      {R"((List "a"))", "is a link"},
      {"(Concept “a”)", "curly quote"},
      {"(Concept \"\xE9\")", "not UTF-8"},
  }));
  CHECK_THAT(refusal_of(text), ContainsSubstring(message));
}

TEST_CASE("Input past a limit is refused, and input at it is read") {
  const auto nested = [](std::size_t depth) {
    return repeated("(Not ", depth) + "(Concept \"a\")" + repeated(")", depth);
  };
  CHECK(facts_of(nested(limits::nesting)).size() == 1);
  CHECK_THAT(refusal_of(nested(limits::nesting + 1)), ContainsSubstring("nested deeper"));
  CHECK_THAT(refusal_of(repeated("(Not ", 100000)), ContainsSubstring("nested deeper"));
  CHECK_THAT(refusal_of("(Concept \"" + std::string(limits::name_bytes + 1, 'a') + "\")"),
             ContainsSubstring("longer than"));
  CHECK_THAT(refusal_of("(define a (Concept \"a\"))" + repeated("(define a (List a a))", 60)),
             ContainsSubstring("written out"));
}

TEST_CASE("A shell can tell whether to read on") {
  CHECK(is_unfinished("(List (Concept \"a\")"));
  CHECK(is_unfinished("(Concept \"a)"));
  CHECK_FALSE(is_unfinished("(Concept \"(\") ; ("));
}

}  // namespace credence::testing
