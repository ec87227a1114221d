// The BIF reader: its atoms, their way through every export, and what it refuses.
#include <fstream>
#include <sstream>

#include "any_input.hpp"
#include "catch.hpp"
#include "samples.hpp"

namespace credence::testing {
namespace {

std::string lawn_with(std::string_view old_text = "", std::string_view new_text = "") {
  std::string text = (std::ostringstream() << std::ifstream(sample_path("lawn.bif")).rdbuf()).str();
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

/// A variable with so many binary parents, and one default row.
std::string wide_network(int parents) {
  std::string text = "variable x { type discrete [2] {a, b}; }";
  std::string family = "x";
  for (int parent = 0; parent < parents; ++parent) {
    text += fmt::format(
        "variable p{0} {{ type discrete [2] {{a, b}}; }} probability (p{0}) {{ table .5, .5; }}", parent);
    family += fmt::format(" p{}", parent);
  }
  return text + fmt::format("probability ({}) {{ default 0.123456789012345, 0.876543210987655; }}", family);
}

TEST_CASE("a BIF variable is one certain table") {
  CHECK(format_of_content(lawn_with()) == Format::Bif);
  CHECK(facts_of(lawn_with(), Format::Bif) == facts_of(R"(
    (ConditionalTable (stv 1 1) (Predicate "rain") (List (Concept "none") (Concept "<5mm") (Concept "5+"))
      (List) (List (Number "0.33 0.33 0.33")))
    (ConditionalTable (stv 1 1) (Predicate "sprinkler") (List (Concept "on") (Concept "off"))
      (List (Predicate "rain")) (List (Number "0.5 0.5 0.2 0.8 0.1 0.9")))
    (ConditionalTable (stv 1 1) (Predicate "wet") (List (Concept "yes") (Concept "no"))
      (List (Predicate "rain") (Predicate "sprinkler"))
      (List (Number "0.99 0.01 0 1 0.99 0.01 0.6 0.4 0.99 0.01 0.99 0.01"))))"));
}

TEST_CASE("characters that cannot be seen are blanks in BIF") {
  const std::string unseen = GENERATE("\xC2\xA0", "\xEF\xBB\xBF", "\x1A");
  CHECK(facts_of(lawn_with("variable wet", unseen + "variable" + unseen + "wet") + unseen, Format::Bif) ==
        facts_of(lawn_with(), Format::Bif));
}

TEST_CASE("tables survive every export, even those too long for one name") {
  for (const Format format :
       {Format::Atomese, Format::Tsv, Format::Csv, Format::JsonLines, Format::Protobuf}) {
    for (const std::string& text : {lawn_with(), wide_network(15)}) {
      CHECK(refusal_of(text, Format::Bif) == "no error");
      CHECK(fault_in_reading(text, Format::Bif, format).empty());
    }
  }
}

TEST_CASE("a bad network is refused at its line and column") {
  const auto check = [](std::string_view old_text, std::string_view new_text, const std::string& message) {
    CHECK_THAT(refusal_of(lawn_with(old_text, new_text), Format::Bif), ContainsSubstring(message));
  };
  check("0.6, 0.4", "0.6, 0.39", ":15:3: the row (<5mm, off) of 'wet' sums to 0.99, not 1");
  check("0.6, 0.4", "1.6, -0.6", "holds 1.6, which is outside [0, 1]");
  check("0.6, 0.4", "0.6, 0.3, 0.1", "'wet' needs 2 probabilities here, not 3");
  check("0.6, 0.4;", "0.6, 0.4", ":16:3: expected a probability or ';', not 'default'");
  check("default 0.99, 1e-2;", "", ":13:15: the row (none, on) of 'wet' is missing");
  check("(<5mm, off)", "(none, off)", "the row (none, off) of 'wet' is given twice");
  check("(none, off)", "(nome, off)", ":14:4: 'nome' is not a state of 'rain'; did you mean 'none'?");
  check("(none, off)", "(none)", "a state for each of its 2 parents");
  check("| rain,", "| rein,", "'rein' is not a declared variable");
  check("| rain,", "| sprinkler,", "'sprinkler' is a parent twice");
  check("( rain )", "( rain | wet )", "is its own ancestor");
  check("( rain )", "( wet )", "'wet' has probabilities already");
  check("variable wet", "variable sun { type discrete [1] {up}; } variable wet",
        "'sun' has no probabilities");
  check("[ 3 ]", "[ 4 ]", "'rain' lists 3 states, not '4'");
  check("on, off", "on, on", "'on' is declared twice");
  check("on, off", "on, ", ":8:30: expected the name of a state");
  check("type discrete", "type continuous", ":5:8: expected 'discrete'");
  check("slowest. */", "", ":21:3: expected '*/'");
  check("variable wet", "varaible wet", ":10:1: expected 'network', 'variable' or 'probability'");
  CHECK_THAT(refusal_of(wide_network(70), Format::Bif), ContainsSubstring("more than the limit"));
}

}  // namespace
}  // namespace credence::testing
