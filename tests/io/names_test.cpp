// A name is the same however it is spelled, and is safe to show.
#include "base.hpp"
#include "catch.hpp"
#include "credence/io/printable.hpp"

namespace credence::testing {
namespace {

std::string name_read_from(const std::string& quoted, Format format) {
  Base base;
  const LoadReport report = base.load("(Inheritance (Concept " + quoted + ") (Concept \"b\"))", format);
  return std::string(base.space.name(base.space.children(report.stated.at(0)).front()));
}

}  // namespace

TEST_CASE("Composed and decomposed accents are one name in every format") {
  Base base;
  base.load("cafe\u0301,r,b\n", Format::Csv, "table");
  base.load(R"({"head": "cafe\u0301", "relation": "r", "tail": "b"})", Format::JsonLines, "objects");
  base.load("(Evaluation (Predicate r) caf\u00e9 b)", Format::Metta, "metta");
  CHECK(base.facts().size() == 1);
  CHECK(base.space.statements(base.atom("(Evaluation (Predicate \"r\") cafe\u0301 b)")).size() == 3);
  CHECK(facts_of("(Cafe\u0301 a b) (Caf\u00e9 a b)", Format::Metta).size() == 1);
}

TEST_CASE("A mapped relation matches however its accents are spelled") {
  Base base;
  base.reader.load_text("a,e\u0301s,b\n", "text",
                        {.format = Format::Csv, .relation_types = {{"\u00e9s", "Member"}}});
  CHECK(base.facts() == facts_of(R"((Member (Concept "a") (Concept "b")))"));
}

TEST_CASE("A stored base whose names are not composed opens whole") {
  // Enough for the way that large bases take. U+0958 grows when it is normalised.
  constexpr int count = 20000;
  Base old;
  for (int number = 0; number < count; ++number) {
    for (const char* stem : {"e\u0301\u0958", "\u00e9\u0958"}) {
      const AtomId node = old.space.add_node(Type::Concept, stem + std::to_string(number));
      old.space.add_statement(node, {{0.5, 1}, old.space.source(std::to_string(std::string(stem).size()))});
    }
  }
  const Format format = GENERATE(Format::Protobuf, Format::Store);
  Base base;
  base.load(old.exported(format), format);
  CHECK(base.space.size() == count);
  CHECK(base.space.evidence(base.atom("(Concept \"e\u0301\u09587\")")) == TruthValue{0.5, 2});
}

TEST_CASE("Strings have the escapes of their own language") {
  CHECK(name_read_from("\"a\\\nb\\\r\n c\"", Format::Atomese) == "ab c");
  CHECK(name_read_from(R"x("\|\(\0\'\u{41}")x", Format::Atomese) == std::string("|(\0\\'\\u{41}", 11));
  CHECK(name_read_from(R"("\'\u{e9}\u{1F427}\x41\b\u{}\u{D800}")", Format::Metta) == R"('é🐧A\b\u{}\u{D800})");
  CHECK_THAT(refusal_of("(Concept \"a\\\nb\")\n)"), ContainsSubstring("text:3:"));
}

TEST_CASE("No control character reaches a terminal") {
  const std::string code = GENERATE("009b", "0085", "061c", "2028", "202e", "2066");
  const std::string quoted = fmt::format(R"("a\u{}é…")", code);
  const std::string name = name_read_from(quoted, Format::Atomese);
  CHECK(printable(name) == "a?é…");
  CHECK_THAT(refusal_of(name + ",r,b,2\n", Format::Csv), ContainsSubstring("\n  a?é…,r,b,2\n           ^"));

  Base base;
  base.load(name + ",r,b\n", Format::Csv);
  CHECK_THAT(base.exported(Format::Atomese), ContainsSubstring(quoted));
  CHECK_THAT(base.exported(Format::Tsv), !ContainsSubstring(name));
}

}  // namespace credence::testing
