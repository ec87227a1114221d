// Tables as spreadsheets save them, and JSON Lines.
#include <sstream>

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

TEST_CASE("Rows that differ in any cell are separate observations, and repeats only weigh in the strength") {
  const auto [rows, value] = GENERATE(table<std::string, std::string>({
      {"1,0.5,may\n1,0.5,june\n1,0.5,july\n0,0.5,may\n", "0.75 0.8"},
      {"1,0.5,may\n1,0.5,may\n1,0.5,may\n0,0.5,may\n", "0.75 0.666667"},
      {"1,0.5,may\n1,0.5,may\n", "1 0.5"},
      {"1,0.5,may\n1,0.5,\n", "1 0.666667"},
      // Two counts of 1 must not be taken for a repeat of the count of 2.
      {"1,0.5,may\n1,0.5,june\n1,0.66666666666666667,may\n", "1 0.8"},
      {"1,1,may\n1,1,june\n1,1,june\n0,1,may\n0,0.5,may\n", "0.75 1"},
  }));
  std::string text = "head,relation,tail,strength,confidence,month\n";
  std::istringstream lines(rows);
  for (std::string line; std::getline(lines, line);) text += "a,eats,b," + line + "\n";
  CAPTURE(text);
  const Lines expected{row_fact("a", "b", value)};
  CHECK(facts_of(text, Format::Csv) == expected);

  for (const Format format :
       {Format::Atomese, Format::Tsv, Format::JsonLines, Format::Protobuf, Format::Store}) {
    Base base;
    base.load(text, Format::Csv);
    const std::string bytes = base.exported(format);
    CHECK(facts_of(bytes, format) == expected);
    base.load(bytes, format, "export");
    CHECK(base.facts() == expected);
  }
}

TEST_CASE("Rows are compared across all of a long table") {
  std::string text = "head,relation,tail,count,visit\n";
  for (int row = 0; row < 60000; ++row) text += fmt::format("a,eats,b,1,{}\n", row % 50000);
  Base base;
  const LoadReport report = base.load(text, Format::Csv);
  CHECK(base.space.evidence(report.stated.front()) == TruthValue{1, 50000});
}

TEST_CASE("Objects differ by any other key, whatever the order of the keys") {
  std::string text;
  for (const char* rest : {R"("x": 1, "y": 2)", R"("y": 2, "x": 1)", R"("x": 2, "y": 1)",
                           R"("x": {"z": [1, 2]})", R"("x": {"z": [2, 1]})"})
    text += fmt::format(R"({{"head": "a", "relation": "eats", "tail": "b", "count": 1, {}}})"
                        "\n",
                        rest);
  CHECK(facts_of(text, Format::JsonLines) == Lines{row_fact("a", "b", "1 0.8")});
}

TEST_CASE("Neo4j's relationships are facts") {
  const std::string header = GENERATE("start_id,end_id,type", ":START_ID(Bird),:END_ID(Food),:TYPE");
  CHECK(facts_of(header + "\npip,krill,eats\n", Format::Csv) == Lines{row_fact("pip", "krill", "1 0.9")});
}

TEST_CASE("A negated row gives the strength of the opposite") {
  CHECK(facts_of("subject,predicate,object,score,negated\na,eats,b,0.75,True\nc,eats,d,0.75,\n",
                 Format::Csv) == Lines{row_fact("a", "b", "0.25 0.9"), row_fact("c", "d", "0.75 0.9")});
  CHECK(facts_of("subject_id\tpredicate_id\tobject_id\tpredicate_modifier\na\teats\tb\tNot\n", Format::Tsv) ==
        Lines{row_fact("a", "b", "0 0.9")});
  CHECK(facts_of(R"({"head": "a", "relation": "eats", "tail": "b", "histogram": [0, 1], "negated": true})",
                 Format::JsonLines) == Lines{row_fact("a", "b", "0.25 0.9")});
}

TEST_CASE("A table without a header may have numbers among its names") {
  const std::string text =
      GENERATE("ann,age,34\nbo,age,9\nann,height,1.7\n", "0,1,2\n1,0,2\n2,1,0\n",
               "ann,likes,bo\nann,age,34\nbo,age,9\n", "a,risk,0.5\nb,risk,0.1\nc,risk,1\n");
  Base base;
  CHECK(base.load(text, Format::Csv).warnings.empty());
  CHECK(base.facts().size() == 3);
}

TEST_CASE("A note of several lines is read, with a warning if they could be rows") {
  const std::string start = "head,relation,tail,note\na,r,b,\"one, two\n";
  CHECK(facts_of("ann,lives,\"1 Main St\nBoston, MA, USA\"\n", Format::Csv).size() == 1);
  CHECK(Base().load(start + "three\"\n", Format::Csv).warnings.size() == 1);
  CHECK_THAT(Base().load(start + "c,r,d,12\"\n", Format::Csv).warnings.at(1).message,
             ContainsSubstring("quote"));
}

TEST_CASE("A stray quote does not hide a row that omits its optional cells") {
  const std::string rows = GENERATE("a\tr\tb\t\"hi\nc\tr\td\"\n", "a\tr\tb\t\"hi\nc\tr\"\td\n");
  CHECK_THAT(Base().load("head\trelation\ttail\tnote\tday\n" + rows, Format::Tsv).warnings.back().message,
             ContainsSubstring("a quote here closes"));
}

TEST_CASE("An unknown header of a small table gets a warning") {
  const std::string text =
      GENERATE("x_name,display_relation,y_name\na,mag,b\n", "gene,interaction,disease\na,mag,b\nc,hasst,d\n",
               "wer,tut,wem\na,mag,b\nb,hasst,c\n");
  CHECK_THAT(Base().load(text, Format::Csv).warnings.at(0).message, ContainsSubstring("may be a header"));
}

TEST_CASE("A JSON number that is a name keeps its spelling") {
  CHECK(facts_of(R"({"head": 1.1, "relation": "eats", "tail": 1.10})", Format::JsonLines) ==
        Lines{row_fact("1.1", "1.10", "1 0.9")});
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
      {"relation,object,source\nr,b,ann\n", "no column is named 'head'"},
      {"head,relation,tail,negated\na,r,b,maybe\n", "2:7: 'negated' must be yes or no"},
      {"name,city,age\nann,paris,34\nbo,oslo,9\n", "1:1: this looks like a header"},
      {"head,relation,tail,Qualifier\na,r,b,\nc,r,d,NOT\n", "3:7: this qualifier denies"},
      {"ada,bo,3\nbo,cy,12\n", "two nodes and a weight"},
      {"1;2;0,5\n2;3;1,5\n", "two nodes and a weight"},
      {"ada,tea,0.5\nbo,milk,-0.1\n", "two nodes and a weight"},
      {"a,by,b\nc,by,\"Heroes\nd,by,Mix 12\"\n", "2:6: a quote here closes"},
      {"\"Heroes\tby\ta\nb\tby\tMix 12\"\nc\tby\td\n", "1:1: a quote here closes"},
      {"head\trelation\ttail\tnote\na\tr\tb\t\"x\nc\tr\td\t12\"\n", "2:7: a quote here closes"},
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
