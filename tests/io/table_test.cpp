// Tables as spreadsheets save them, and JSON Lines.
#include "any_input.hpp"
#include "catch.hpp"
#include "credence/io/spreadsheet.hpp"

namespace credence::testing {
namespace {

std::string row_fact(std::string_view head, std::string_view tail, std::string_view value) {
  return fmt::format(R"((Evaluation (Predicate "eats") (List (Concept "{}") (Concept "{}"))) {})", head, tail,
                     value);
}

}  // namespace

TEST_CASE("Every layout of a table gives the same facts") {
  const std::string text = GENERATE(
      "pip\teats\tkrill\t0.9\t0.8\nrex\teats\tmeat\t0.07\t0.5\n",
      "pip,eats,krill,0.9,0.8\r\n\r\n,,,,\r\nrex, eats , meat,0.07,0.5,",
      "\xEF\xBB\xBF\"pip\",\"eats\",\"krill\",\"0,9\",\"0.8\"\n\"rex\",eats,meat,7%,50 %\n",
      "pip;eats;krill;0,9;0,8\nrex;eats;meat;0,07;0,5\n",
      "sep=;\r\nSubject;Predicate;Object;Score;Count\r\npip;eats;krill;0,9;4\r\nrex;eats;meat;0,07;1\r\n",
      "Diets, 2024\n\n Confidence "
      ",TAIL,note,head,Relation,probability\n0.8,krill,x,pip,eats,0.9\n0.5,meat,,rex,eats,0.07\n",
      "Diets\npip\teats\tkrill\t0.9\t0.8\n# checked\nrex\teats\tmeat\t0.07\t0.5\n",
      "source|relation|target|weight|conf\npip|eats|krill|.9|.8\nsource|relation|target|weight|conf\nrex|"
      "eats|meat|.07|.5\n");
  CAPTURE(text);
  CHECK(facts_of(text, Format::Csv) ==
        Lines{row_fact("pip", "krill", "0.9 0.8"), row_fact("rex", "meat", "0.07 0.5")});
}

TEST_CASE("Quotes are characters where they cannot be quoting") {
  CHECK(facts_of("\"Big\" Al\teats\t12\" pizza\n'tis\teats\t\"a\tb\"\n", Format::Tsv) ==
        Lines{row_fact(R"(\"Big\" Al)", R"(12\" pizza)", "1 0.9"), row_fact("'tis", R"(a\tb)", "1 0.9")});
}

TEST_CASE("Rows from different sources are revised, and repeats count once") {
  CHECK(facts_of("a,eats,b,1,0.5,x\na,eats,b,1,0.5,x\na,eats,b,1,0.5,y\na,eats,b,0,0.5,y\n", Format::Csv) ==
        Lines{row_fact("a", "b", "0.666667 0.75")});
}

TEST_CASE("A relation can stand for a link type") {
  Base base;
  base.reader.load_text("a\tisa\tb\n", "text",
                        {.format = Format::Tsv, .relation_types = {{"isa", "InheritanceLink"}}});
  CHECK(base.facts() == Lines{R"((Inheritance (Concept "a") (Concept "b")) 1 0.9)"});
}

TEST_CASE("A table that is bad or ambiguous is refused at the cell") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a,r,b,0.5\nc,r,d,1.5\n", "text:2:7: the strength '1.5' is outside [0, 1]"},
      {"\"a,\",r,b,2\n", "1:10: the strength '2'"},
      {"a,r,b,1,1,caf\xE9\n", "1:11: the source 'caf?' is not UTF-8"},
      {"a,r,b,N/A\n", "'N/A' is not a number"},
      {"a,r,b\nc,r\n", "2:4: the tail is missing"},
      {"a,r,b\nc,r,\"d\ne,r,f\n", "2:1: a quote in this row is never closed"},
      {"a,r,b\nc,r,\"d\"e\n", "a quote is out of place"},
      {"head,relation,tail,score\na,r,b,0,9\n", "2:9: this cell has no column"},
      {"head;relation;tail;count\na;r;b;1.234\n", "ambiguous"},
      {"head,relation,thing\na,r,b\n", "no column is named 'tail'"},
      {"head,relation,tail,score,strength\n", "both name the strength"},
      {"caf\xE9,r,b\n", "not UTF-8"},
      {std::string("PK\3\4\0\0", 6), "workbook"},
  }));
  CHECK_THAT(refusal_of(text, Format::Csv), ContainsSubstring(message));
}

TEST_CASE("What is passed over is said") {
  const LoadReport report = Base().load("head,relation,tail,strength,confidense\na,r,b,,0.5\n", Format::Csv);
  REQUIRE(report.warnings.size() == 2);
  CHECK(report.warnings[0].message == "the column 'confidense' is ignored; did you mean 'confidence'?");
  CHECK(report.warnings[1].position.line == 2);
}

TEST_CASE("A spreadsheet leaves a written name alone") {
  const auto cell = [](std::string_view text) {
    std::string out;
    append_text_cell(out, text);
    return out;
  };
  for (const std::string text :
       {"=1+1", "+a", "-a", "@a", "007", "1e5", "3/4", "SEPT2", "TRUE", "#N/A", "'=a"})
    CHECK(cell(text) == "'" + text);
  for (const std::string text : {"pip", "p53", "'tis", "3rd", "March", "a=b"}) CHECK(cell(text) == text);
  CHECK(cell(" =a;\"") == "\"' =a;\"\"\"");
}

TEST_CASE("The answers of a run do not come back as evidence") {
  const auto [text, format] = GENERATE(table<std::string, Format>({
      {"query\tatom\tstrength\tconfidence\tlow\n0\t(Concept \"a\")\t0.5\t0.5\t0.1\n", Format::Tsv},
      {R"x({"atom": "(Concept \"a\")", "strength": 0.5, "confidence": 0.5, "interval": [0, 1], "asserted": null})x",
       Format::JsonLines},
  }));
  Base base;
  const LoadReport report = base.load(text, format);
  CHECK(base.facts().empty());
  CHECK(report.conclusions.size() == 1);
  CHECK(report.warnings.size() == 1);
}

TEST_CASE("a histogram keeps its very count through Atomese") {
  const std::string count = GENERATE("12", "0.3", "1e30");
  const std::string record =
      R"x({"atom": "(Concept \"a\")", "histogram": [0.25, 0.75], "count": )x" + count + "}";
  CHECK(fault_in_reading(record, Format::JsonLines, Format::Atomese).empty());
}

TEST_CASE("JSON Lines have the fields of a table") {
  CHECK(facts_of("{\"Subject\": \"pip\", \"relation\": \"eats\", \"tail\": 7, \"count\": 3, \"note\": "
                 "{\"tail\": [1]}}\r\n\n",
                 Format::JsonLines) == Lines{row_fact("pip", "7", "1 0.75")});
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\n{\"head\": ", "text:2:10: this is not valid JSON"},
      {"[{}]", "one JSON object"},
      {R"({"head": ["a"]})", "single value"},
      {R"x({"atom": "(Concept \"a\" (stv 1 1))"})x", "beside the atom"},
      {R"x({"atom": "(Concept \"a\")", "strength": 2})x", "1:29: the strength '2' is outside"},
      {"{\"a\":" + repeated("[", 5000), "nested deeper"},
  }));
  CHECK_THAT(refusal_of(text, Format::JsonLines), ContainsSubstring(message));
}

}  // namespace credence::testing
