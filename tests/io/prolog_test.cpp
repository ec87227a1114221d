// ProbLog and the short form: the atoms that they make, what they refuse, and that what is written reads
// back.
#include <fmt/ranges.h>

#include <random>

#include "any_input.hpp"
#include "catch.hpp"
#include "credence/atomspace/variables.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace credence::testing {
namespace {

/// The atom of a program of one clause, in Atomese. `f<a b>` stands for an Evaluation, and a word for a node.
std::string clause_atom(std::string_view text) {
  Base base;
  const AtomId root = base.load(text, Format::Prolog).stated.at(0);
  const AtomSpace& space = base.space;
  const auto spell = [&](const auto& self, AtomId atom) -> std::string {
    const Type type = space.type(atom);
    const std::string name(space.name(atom));
    if (type == Type::Concept || type == Type::Variable) return name;
    if (space.is_node(atom)) return type == Type::Number ? "#" + name : to_atomese(space, atom);
    const bool applies = type == Type::Evaluation;
    std::vector<std::string> parts;
    for (const AtomId part : space.children(applies ? space.children(atom)[1] : atom))
      parts.push_back(self(self, part));
    if (space.is_unordered(type)) std::ranges::sort(parts);
    if (applies) return fmt::format("{}<{}>", space.name(space.children(atom)[0]), fmt::join(parts, " "));
    return fmt::format("({}{}{})", space.type_name(type), parts.empty() ? "" : " ", fmt::join(parts, " "));
  };
  return spell(spell, root);
}

TruthValue evidence_of(Base& base, std::string_view atom) { return base.space.evidence(base.atom(atom)); }

std::string random_term(std::mt19937& random, int depth) {
  constexpr std::array leaves{"a",   "b",    "'X y'", "'it''s'", "table", "mod",   "'[]'",       "\"s\"",
                              "é",   "X",    "Xs",    "_",       "_G",    "$x",    "0",          "-1",
                              "2.5", "1e20", "[]",    "f()",     "'+'",   "'\\n'", "Predicate:p"};
  constexpr std::array infixes{",", ";", "->", "=",   "is", "<",  ":", "+",
                               "-", "*", "/",  "mod", "^",  "**", "::"};
  const auto inner = [&] { return "(" + random_term(random, depth - 1) + ")"; };
  const auto pick = [&](const auto& words) { return std::string(words[random() % words.size()]); };
  switch (depth == 0 ? 0 : random() % 7) {
    case 0:
      return pick(leaves);
    case 1:
      return pick(std::array{"f", "not", "'A b'", "-", "Set"}) + "(" + inner() + ")";
    case 2:
      return pick(std::array{"\\+ ", "- "}) + inner();
    case 3:
      return fmt::format("[{}{}{}]", inner(), random() % 2 == 0 ? "," : "|", inner());
    default:
      return fmt::format("{} {} {}", inner(), pick(infixes), inner());
  }
}

std::string random_body(std::mt19937& random, int depth) {
  if (depth == 0) return random() % 3 == 0 ? "rain" : "g(" + random_term(random, 2) + ")";
  const std::string left = random_body(random, depth - 1);
  if (random() % 4 == 0) return "\\+ (" + left + ")";
  return fmt::format("({}) {} ({})", left, std::array{",", ";", "->"}[random() % 3],
                     random_body(random, depth - 1));
}

std::string random_clause(std::mt19937& random) {
  const std::string head = "h(" + random_term(random, 3) + ")";
  const std::array heads{head,
                         "0.25::\\+" + head,
                         "P::" + head,
                         "stv(0.5, 0.9)::" + head,
                         "0.1::k; beta(1, 2)::" + head,
                         "query(" + head + ")",
                         "evidence(" + head + ", false)"};
  const std::string body =
      random() % 3 == 0 ? "" : " :- " + random_body(random, static_cast<int>(random() % 4));
  return heads[random() % heads.size()] + body + ".\n";
}

}  // namespace

TEST_CASE("Clauses become the atoms of the manual") {
  const auto [text, atom] = GENERATE(table<std::string, std::string>({
      {"rain.", "rain<>"},
      {"road(a, 7, \"b c\", 'd''e', -0.50, 0x1f, 0'a).", "road<a #7 b c d'e #-0.5 #31 #97>"},
      {"p([], [a|[b]], .(a, []), [a, b|c]).", "p<(List) (List a b) (List a) (Cons a (Cons b c))>"},
      {"p(X, _, _, $x, Ärger).", "(CausalRule (SequentialAnd) p<$X $_#1 $_#2 $x $Ärger>)"},
      {"a <- b, (c, d), \\+ e, not(f).",
       "(CausalRule (SequentialAnd b<> c<> d<> (Absent e<>) (Absent f<>)) a<>)"},
      {"a :- (b -> c ; d) ; e ; f.", "(CausalRule (SequentialOr (SequentialOr -><b c> d<>) e<> f<>) a<>)"},
      {"a :- findall(X, (b, \\+c, d ; e), L).", "(CausalRule findall<$X ;<,<b ,<\\+<c> d>> e> $L> a<>)"},
      {"p(1 - 2 - 3 * 4, -2 ** 2, 2 * 3 ^ 2, a=-1).",
       "p<-<-<#1 #2> *<#3 #4>> -<**<#2 #2>> ^<*<#2 #3> #2> =<a #-1>>"},
      {"on(cup, table, -, mod).", "on<cup table - mod>"},
      {"0.5::\\+a.", "(CausalRule (SequentialAnd) (Not a<>))"},
      {"0.5::false.", "(CausalRule (SequentialAnd) false<>)"},
      {"1/4::a; stv(0.5, 0.9)::b.",
       "(CausalRule (SequentialAnd) (AnnotatedDisjunction (Annotated #0.25 a<>) (Annotated stv<#0.5 #0.9> "
       "b<>)))"},
      {"P::a :- w(P).", "(CausalRule w<$P> (Annotated $P a<>))"},
      {"query(\\+a).", "(CausalRule (SequentialAnd) (Question (Absent a<>)))"},
      {"evidence(a) :- b.", "(CausalRule b<> (Observation a<> true))"},
      {":- functional(p/2).", "(Directive functional</<p #2>>)"},
      {"Inheritance(And(a, b), Word:c).", "(Inheritance (And a b) (Word \"c\"))"},
      {"Implication(rain, Not(Predicate:dry)).", "(Implication rain<> (Not (Predicate \"dry\")))"},
      {"0.9::a(X), \\+b ==> c(X).", "(Implication (And (Absent b<>) a<$X>) c<$X>)"},
      {"p(Key:a) :- q(Key), Scope:b.", "(CausalRule (SequentialAnd q<$Key> :<$Scope b>) p<:<$Key a>>)"},
      {"\xEF\xBB\xBF#!/usr/bin/problog\r\n/* a. */ b. % c.\r\n", "b<>"},
  }));
  CHECK(clause_atom(text) == atom);
}

TEST_CASE("A fault in a program has its place and its name") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a.\nb :- c d.", "text:2:8: an operator, a ',' or a full stop is missing at 'd'\n"},
      {"a.\n b :- c", "text:2:2: this clause has no full stop"},
      {"a :- b\nc :- d.", "text:2:1: "},
      {"p('a).", "1:3: a closing quote is missing"},
      {"a. /* b.", "1:4: this comment is never closed"},
      {"p(“a”).", "needs straight quotes"},
      {"a :- X <= 1.", "written =<"},
      {"1.5::a.", "the probability 1.5 is outside [0, 1]"},
      {"1/0::a.", "is outside [0, 1]"},
      {"stv(0.5, 2)::a.", "1:10: the confidence '2' is outside"},
      {"beta(0, 0)::a.", "beta takes two counts"},
      {"0.6::a; 0.5::b.", "1:9: the probabilities of these alternatives sum to 1.1"},
      {"0.6::a; b.", "needs a probability"},
      {"t(high)::a.", "starts from a number"},
      {"?::a.", "decisions"},
      {"x ~ normal(0, 1).", "distributional clauses"},
      {"a :- b, !.", "the cut"},
      {"a --> b.", "grammar rules"},
      {"total(sum<X>) :- p(X).", "aggregates such as"},
      {":- use_module(library(db)).", "the library 'db' is not supported"},
      {":- initialization(main).", "the directive 'initialization/1' is not supported"},
      {":- consult(other).", "only a file can consult"},
      {"Rain.", "a variable cannot be a head"},
      {"a :- 3.", "a number cannot be a goal"},
      {"p(" + repeated("f(", 100000), "nested too deeply"},
      {"p(1" + repeated("+1", 100000) + ").", "nested too deeply"},
      {"p([" + repeated("a,", 100000) + "a|T]).", "nested deeper"},
  }));
  CHECK_THAT(refusal_of(text, Format::Prolog), ContainsSubstring(message));
}

TEST_CASE("Long bodies, choices and lists are not deep") {
  Base base;
  const LoadReport report =
      base.load("a :- b" + repeated(", b", 50000) + ". 0::c" + repeated("; 0::c", 50000) + ". d([e" +
                    repeated(", e", 50000) + "]).",
                Format::Prolog);
  REQUIRE(report.stated.size() == 3);
  for (const AtomId atom : report.stated) CHECK(base.space.height(atom) < 6);
}

TEST_CASE("Causes are a noisy-or, which statements cannot lower") {
  Base base;
  base.load("0.3::leak. 0.3::leak.", Format::Prolog);
  CHECK(evidence_of(base, "leak").strength == Approx(0.51));
  CHECK(evidence_of(base, "leak").count == certain);
  base.load("0.3::leak. 0.3::leak.", Format::Prolog);
  CHECK(base.space.statements(base.atom("leak")).size() == 2);

  base.reader.tell("beta(1, 9)::leak.", "survey");
  CHECK(evidence_of(base, "leak").strength == Approx(0.51));
  CHECK(evidence_of(base, "leak").count == 10);
  base.reader.tell("beta(30, 0)::leak.", "survey");
  CHECK(evidence_of(base, "leak").strength == Approx(31.0 / 40));

  base.reader.retract("survey");
  base.reader.tell(R"((Evaluation (cause 0.5) (Predicate "leak") (List)))", "text");
  CHECK(base.space.statements(base.atom("leak")).back().cause == 3);
  CHECK(evidence_of(base, "leak").strength == Approx(1 - 0.49 * 0.5));
}

TEST_CASE("Clauses that differ only in the names of their variables are one atom") {
  Base base;
  const LoadReport report =
      base.load("0.5::p(X) :- q(X, _). 0.5::p(Y) :- q(Y, Z). p(X) :- q(X, X).", Format::Prolog);
  CHECK(report.stated[0] == report.stated[1]);
  CHECK(report.stated[0] != report.stated[2]);
  CHECK(base.space.statements(report.stated[0]).size() == 2);
  CHECK_FALSE(has_free_variables(base.space, report.stated[0]));
  CHECK(base.atom("p(A) :- q(A, B).") == report.stated[0]);
}

TEST_CASE("A large program keeps its lines and its order, wherever its parts are cut") {
  constexpr std::uint32_t clauses = 40000;
  std::string text;
  for (std::uint32_t at = 0; at < clauses; ++at)
    text += fmt::format(fmt::runtime(at % 3 == 0 ? "p({}, '\nq. \n').\n" : "p({}) /*\nr.\n*/.\n"), at);
  Base base;
  const LoadReport report = base.load(text, Format::Prolog);
  REQUIRE(report.stated.size() == clauses);
  std::size_t misplaced = 0;
  for (std::uint32_t at = 0; at < clauses; ++at) {
    const Statement said = base.space.statements(report.stated[at]).at(0);
    misplaced += said.line != 3 * at + 1 || said.cause != at + 1 ? 1 : 0;
  }
  CHECK(misplaced == 0);
}

TEST_CASE("Every format carries causes, and an export beside its original adds none") {
  const Format format = GENERATE(Format::Prolog, Format::Atomese, Format::Tsv, Format::Csv, Format::JsonLines,
                                 Format::Protobuf, Format::Store);
  Base base;
  base.reader.load_file(sample_path("birds.pl"));
  base.reader.tell("0.3::leak. 0.3::leak. 0.5::near(a, b). 0.5::near(a, b). cause(0.5)::a ==> b.", "notes");
  const Lines statements = base.statements();
  const Lines facts = base.facts();
  const std::string bytes = base.exported(format);
  Base copy;
  copy.load(bytes, format, "export");
  CHECK(copy.facts() == facts);
  CHECK(copy.statements().size() == statements.size());
  base.load(bytes, format, "export");
  CHECK(base.statements() == statements);
}

TEST_CASE("A consulted file counts once, and must lie beside the one that consults it") {
  const Scratch folder;
  folder.write("main.pl", ":- consult(part). :- ['part.pl', main]. 0.5::a.");
  folder.write("part.pl", "\n0.5::a. :- consult(main).");
  folder.write("far.pl", ":- consult('../part').");
  Base base;
  base.reader.load_file(folder.path("main.pl"));
  CHECK(evidence_of(base, "a").strength == 0.75);
  const Position place = base.space.position(base.space.statements(base.atom("a")).back());
  CHECK((place.file.ends_with("part.pl") && place.line == 2));
  base.reader.load_file(folder.path("part.pl"));
  CHECK(evidence_of(base, "a").strength == 0.75);
  CHECK_THAT(error_of([&] { base.reader.load_file(folder.path("far.pl")); }), ContainsSubstring("folder"));
}

TEST_CASE("Random clauses are written as clauses that read back, in exports and in tables") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  std::string text;
  for (int clause = 0; clause < 500; ++clause) text += random_clause(random);
  Base base;
  const LoadReport report = base.load(text, Format::Prolog);
  const std::string written = base.exported(Format::Prolog);
  CHECK(written.find("Atomese(") == std::string::npos);
  Base copy;
  copy.load(written, Format::Prolog, "export");
  CHECK(copy.statements() == base.statements());
  for (const AtomId atom : report.stated) {
    const std::string brief = to_brief(base.space, atom);
    CAPTURE(brief, to_atomese(base.space, atom));
    // Without a body or a probability, `h(X).` asks for the instances of `h`.
    const bool is_lone_head =
        brief.ends_with('.') && brief.find(":-") == std::string::npos && brief.find('h') <= 2;
    REQUIRE(base.atom(is_lone_head ? "1::" + brief : brief) == atom);
  }
}

TEST_CASE("The short form takes its types from the base") {
  Base base;
  base.load(R"((Predicate "windy" (stv 0.5 0.9)) (Member (Concept "[deleted]") (Concept "34"))
               (Evaluation (Predicate "rain") (List)) (Evaluation (Predicate "Set") (List (Concept "X"))))");
  const auto [text, atom] = GENERATE(table<std::string, std::string>({
      {"rain", R"((Evaluation (Predicate "rain") (List)))"},
      {"snow", R"((Evaluation (Predicate "snow") (List)))"},
      {"windy", R"((Predicate "windy"))"},
      {"\\+rain", R"((Absent (Evaluation (Predicate "rain") (List))))"},
      {"Or(rain, cat)", R"((Or (Concept "cat") (Evaluation (Predicate "rain") (List))))"},
      {"dead-end(Ann, old oak, 1-2)",
       R"((Evaluation (Predicate "dead-end") (Concept "Ann") (Concept "old oak") (Concept "1-2")))"},
      {"Member(34, 35)", R"((Member (Concept "34") (Number 35)))"},
      {"Member(007, -2.5)", R"((Member (Concept "007") (Number -2.5)))"},
      {"Member([deleted], [a b, f(c]d)|$t])", R"((Member (Concept "[deleted]") (Cons (Concept "a b")
           (Cons (Evaluation (Predicate "f") (Concept "c]d")) (Variable "$t")))))"},
      {"Set(X, Y)", R"((Evaluation (Predicate "Set") (Concept "X") (Variable "$Y")))"},
      {"p($x), rain ==> q($x)", R"((Implication (And (Evaluation (Predicate "p") (Variable "$x"))
           (Evaluation (Predicate "rain") (List))) (Evaluation (Predicate "q") (Variable "$x"))))"},
      {"?- p(Ann), 1 < 2.", R"((And (Evaluation (Predicate "p") (Variable "$Ann"))
           (Evaluation (Predicate "<") (Number 1) (Number 2))))"},
  }));
  const AtomId asked = base.atom(text);
  CHECK(to_atomese(base.space, asked) == to_atomese(base.space, base.atom(atom)));
  CHECK(base.atom(to_brief(base.space, asked)) == asked);
}

TEST_CASE("A typed text is a clause if it ends in a full stop") {
  CHECK(syntax_of("p(X) :- q(X). % why") == Syntax::Clauses);
  CHECK(syntax_of("(1/3)::a.") == Syntax::Clauses);
  CHECK(syntax_of("(Concept \"a\") ; done.") == Syntax::Atomese);
  CHECK(syntax_of("owns(Acme Inc. % of it)") == Syntax::ShortForm);
  CHECK(is_unfinished("p(X) :-\n q(X)"));
  CHECK(is_unfinished("0.5::a;"));
  CHECK_FALSE(is_unfinished("p :- (a ; b)."));
  CHECK_FALSE(is_unfinished("std::vector(a)"));
  Base base;
  for (const char* text : {"0.3::rain", "p(X) :- q(X)", "wet :- rain"})
    CHECK_THAT(error_of([&] { base.reader.tell(text, "typed"); }), ContainsSubstring("ends in a full stop"));
}

TEST_CASE("Only what is meant as an atom is told") {
  Base base;
  for (const char* text : {"facts.scm", "hello, world", "\\+wet(lawn)"})
    CHECK_THROWS_AS(base.reader.tell(text, "typed"), Error);
  base.reader.tell("power-cut", "typed");
  base.reader.tell(R"("it rains")", 0.25, 0.5, "typed");
  base.reader.tell("wet :- rain.", 0.75, 0.5, "typed");
  CHECK(evidence_of(base, "power-cut").strength == 1);
  CHECK(evidence_of(base, "it rains") == TruthValue{0.25, 1});
  CHECK(evidence_of(base, "wet :- rain.") == TruthValue{0.75, 1});
}

}  // namespace credence::testing
