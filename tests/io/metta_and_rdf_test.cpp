// The two formats that are only read.
#include "base.hpp"
#include "catch.hpp"
#include "samples.hpp"

namespace credence::testing {

TEST_CASE("MeTTa gives sentences, base rates and queries") {
  Base base;
  const LoadReport report = base.reader.load_file(sample_path("birds.metta"));
  CHECK(base.facts() == facts_of(R"(
      (Concept "bird" (stv 0.1 0.9))
      (Inheritance (stv 1 0.9) (Concept "penguin") (Concept "bird"))
      (Implication (stv 0.9 0.8) (Inheritance (Variable "$1") (Concept "bird"))
                   (Not (Inheritance (Variable "$1") (IntSet (Concept "furry")))))
      (Evaluation (stv 0.5 0.5) (Predicate "swims") (Concept "pip")))"));
  CHECK(report.warnings.empty());
  CHECK(report.questions == std::vector{base.atom("(Inheritance penguin bird)")});
  CHECK(base.space.statements(report.stated.back()).at(0).line == 5);
}

TEST_CASE("An evidence id is a source") {
  const auto sentence = [](int id) { return fmt::format("(Sentence ((likes a b) (stv 1 0.5)) ({}))", id); };
  CHECK(facts_of(sentence(1) + sentence(1) + sentence(2), Format::Metta) ==
        Lines{R"((likesLink (Concept "a") (Concept "b")) 1 0.666667)"});
}

TEST_CASE("MeTTa code is skipped with a warning, and damage is refused") {
  CHECK(Base().load("(= (double $x) (* 2 $x))\n!(println! a)\n(: a Type)", Format::Metta).warnings.size() ==
        3);
  CHECK_THAT(refusal_of("(= (kb) (\n(Sentence (a (stv 2 1)) (1))))", Format::Metta),
             ContainsSubstring("text:2:19: the strength"));
  CHECK_THAT(refusal_of("(= (kb) ((Sentence (a (stv 1 1)) (1))", Format::Metta),
             ContainsSubstring("never closed"));
  CHECK_THAT(refusal_of("(= (kb) " + repeated("(", 100000), Format::Metta),
             ContainsSubstring("nested deeper"));
  CHECK_THAT(refusal_of(repeated("(f ", 100000), Format::Metta), ContainsSubstring("nested deeper"));
}

TEST_CASE("A truth value in MeTTa is read or refused, and never becomes a link") {
  CHECK(facts_of("(≞ (Inheritance a b) (STV 0.2 0.9))", Format::Metta) ==
        facts_of(R"((Inheritance (stv 0.2 0.9) (Concept "a") (Concept "b")))"));
  for (const char* text : {"(holds (likes a b) (STV 0.2 0.9))", "(likes a b (CTV 0.2 0.9 4))"})
    CHECK_THAT(refusal_of(text, Format::Metta), ContainsSubstring("a truth value belongs in"));
}

TEST_CASE("Each usual way to state a sentence in MeTTa gives the same fact") {
  const std::string text = GENERATE(
      "(: proof (Inheritance a b) (STV 0.2 0.9))", "(: proof (≞ (Inheritance a b) (STV 0.2 0.9)))",
      "!(add-atom &kb (: proof (Inheritance a b) (STV 0.2 0.9)))",
      "!(add-atom &self ((Inheritance a b) (stv 0.2 0.9)))",
      "(= (kb) (superpose ((: one (≞ (Inheritance a b) (STV 0.2 0.9))))))\n(: rule (-> (≞ $p (STV 1 0)) $p))",
      "!(add-atom &self (Sentence ((Inheritance a b) (stv 0.2 0.9)) (1)))\n!(add-atom &kb (⊢ $p (≞ $p (STV 1 "
      "0))))");
  CAPTURE(text);
  CHECK(facts_of(text, Format::Metta) ==
        facts_of(R"((Inheritance (stv 0.2 0.9) (Concept "a") (Concept "b")))"));
}

TEST_CASE("The usual symbols of MeTTa are connectives") {
  const std::string text = GENERATE("(⟹ (∧ a b) (¬ c))", "(=> (, a b) (Not c))",
                                    "(Implication (Premises a b) (Conclusions (¬ c)))");
  CHECK(facts_of(text, Format::Metta) == facts_of("(Implication (And a b) (Not c))", Format::Metta));
}

TEST_CASE("A default base rate goes to each term that has none, wherever it stands") {
  CHECK(facts_of("(Inheritance a b) (Inheritance b c) (Implication (in x y) c)\n(= (STV $x) (stv 0.4 0.9)) "
                 "(= (STV b) (stv 0.1 0.5))",
                 Format::Metta) ==
        facts_of("(Inheritance a b) (Inheritance b c) (Implication (in x y) c)\n"
                 "(= (STV a) (stv 0.4 0.9)) (= (STV b) (stv 0.1 0.5)) (= (STV c) (stv 0.4 0.9))",
                 Format::Metta));
}

TEST_CASE("A query is found within commands that only show it") {
  Base base;
  const LoadReport report = base.load(
      R"(! "title" !(println! ("answer" (collapse (PLN.Query (kb) (Inheritance a b) 10)))))", Format::Metta);
  CHECK(report.warnings.empty());
  CHECK(report.questions == std::vector{base.atom("(Inheritance a b)")});
}

TEST_CASE("Turtle gives classes, members and other triples") {
  Base base;
  base.reader.load_file(sample_path("birds.ttl"));
  const auto line_of = [&](std::string_view atom) {
    return base.space.statements(base.atom(atom)).at(0).line;
  };
  CHECK(base.facts().size() == 11);
  CHECK(line_of(
            R"((Inheritance (Concept "http://example.org/Penguin") (Concept "http://example.org/Bird")))") ==
        4);
  CHECK(line_of(R"((Member (Concept "http://example.org/pip") (Concept "http://example.org/Penguin")))") ==
        5);
  CHECK(
      line_of(
          R"((Evaluation (Predicate "http://example.org/weighs") (Concept "http://example.org/pip") (Number 4.5)))") ==
      6);
  CHECK(
      line_of(
          R"((Evaluation (Predicate "http://www.w3.org/2000/01/rdf-schema#label") (Concept "http://example.org/pip") (Concept "Pépin@fr")))") ==
      7);
}

TEST_CASE("Blank nodes of different files stay apart") {
  Base base;
  for (const char* source : {"one", "two"})
    base.load("_:a <x:p> <x:b> .\n_:a <x:p> <x:b> .\n", Format::NTriples, source);
  CHECK(base.facts().size() == 2);
}

TEST_CASE("What is local to a document stays apart, though one source tells both") {
  Base base;
  for (const char* text :
       {"_:a <x:p> 1 . [] <x:p> 1 . <#me> <x:p> 1 .", "_:a <x:p> 1. [] <x:p> 1. <#me> <x:p> 1."})
    CHECK(base.reader.tell(text, "<stdin>", {.format = Format::Turtle}).warnings.size() == 1);
  CHECK(base.facts().size() == 6);
}

TEST_CASE("Each RDF term has the name that it should") {
  const auto [term, node] = GENERATE(table<std::string, std::string>({
      {"1", "Number 1"},
      {"-.5e1", "Number -5"},
      {"1.e1", "Number 10"},
      {"'07'^^xsd:int", "Number 7"},
      {"'7'", R"(Concept "7")"},
      {"'7'^^xsd:string", R"(Concept "7")"},
      {"'7'^^<x:kg>", R"(Concept "7^^x:kg")"},
      {"'7^^x:kg'", R"(Concept "\"7^^x:kg\"")"},
      {"'chat'@FR-ca", R"(Concept "chat@fr-ca")"},
      {"'chat@fr'", R"(Concept "\"chat@fr\"")"},
      {"'ann@example.org'", R"(Concept "ann@example.org")"},
      {"'x:o'", R"(Concept "\"x:o\"")"},
      {"'Note: none'", R"(Concept "Note: none")"},
      {"true", R"(Concept "true")"},
      {"'true'", R"(Concept "\"true\"")"},
      {"'2024-03-01'^^xsd:date", R"(Concept "2024-03-01")"},
      {R"('''a'b\u00E9\n''')", R"(Concept "a'bé\n")"},
      {R"(a:b.c\~%20)", R"(Concept "http://h/1/2/#b.c~%20")"},
      {"<../x/./y/..>", R"(Concept "http://h/1/x/")"},
      {"<../../../x>", R"(Concept "http://h/x")"},
      {"<#f>", R"(Concept "http://h/1/2/3?q#f")"},
      {"<//g>", R"(Concept "http://g")"},
      {"()", R"(Concept "http://www.w3.org/1999/02/22-rdf-syntax-ns#nil")"},
  }));
  const std::string start =
      "BASE <http://h/1/2/3?q> prefix a: <./#> @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n<x:s> "
      "<x:p> ";
  CHECK(facts_of(start + term + ".", Format::Turtle) ==
        facts_of(fmt::format(R"((Evaluation (Predicate "x:p") (Concept "x:s") ({})))", node)));
}

TEST_CASE("No label of a blank node meets another, or a node without one") {
  CHECK(facts_of("<x:s> <x:p> _:B1, _:b1, _:1, [], [] ; ; .", Format::Turtle).size() == 5);
}

TEST_CASE("An RDF relation can stand for a link type by its local name") {
  Base base;
  base.reader.load_text("<x:a> <http://example.org/ns#broader> <x:b> .", "text",
                        {.format = Format::NTriples, .relation_types = {{"broader", "Inheritance"}}});
  CHECK(base.facts() == Lines{R"((Inheritance (Concept "x:a") (Concept "x:b")) 1 0.9)"});
}

TEST_CASE("Bad RDF is refused at its line") {
  CHECK_THAT(refusal_of("<x:a> <x:p> <x:b> .\n<x:a> <x:p> oops .\n", Format::NTriples),
             ContainsSubstring("text:2:"));
  CHECK_THAT(refusal_of("<x:a> <x:p> <x:b> .\n<x:a> <x:p>", Format::NTriples), ContainsSubstring("text:2:"));
  CHECK_THAT(refusal_of("<x:a> <x:p> <x:b> ;\n<x:q> <x:c>", Format::Turtle), ContainsSubstring("text:2:"));
  CHECK_THAT(refusal_of("<x:a> ex:p <x:b> .", Format::Turtle),
             ContainsSubstring("no @prefix declares 'ex:p'"));
  for (const char* text :
       {"<x:a> <x:p> <a b> .", "<x:a> <x:p> '\\uD800' .", "<x:a> <x:p> 'a\nb' .", "1 <x:p> 2 .", "[] ."})
    CHECK_THAT(refusal_of(text, Format::Turtle), ContainsSubstring("not valid RDF"));
  for (const char* text : {"<a> <x:p> <x:b> .", "<x:a> <x:p> 1 .", "<x:a> <x:p> <x:b>, <x:c> ."})
    CHECK_THAT(refusal_of(text, Format::NTriples), ContainsSubstring("not valid RDF"));
  for (const char* opening : {"[ <x:p> ", "( ", "( <x:a> ", "( [ <x:p> ", "[ <x:p> (), [], ( <x:a> ), "}) {
    CHECK_THAT(refusal_of("<x:a> <x:p> " + repeated(opening, 100000), Format::Turtle),
               ContainsSubstring("nested deeper"));
  }
  CHECK(facts_of(repeated("<x:a> <x:p> ( [ <x:p> ( 1 ) ] ) .\n", 1500), Format::Turtle).size() == 6 * 1500);
}

TEST_CASE("A type declaration is skipped, unless it holds a truth value") {
  CHECK(facts_of("(: f (-> (stv $s $c) \"a)\" ()))\n(Inheritance a b)", Format::Metta).size() == 1);
  CHECK_THAT(refusal_of("(: f1 (Inheritance a b) (CTV 0.2 0.9 4))", Format::Metta),
             ContainsSubstring("1:25: a truth value belongs"));
}

}  // namespace credence::testing
