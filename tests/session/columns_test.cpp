// Facts go in as columns by the rules of a file, and answers come out as columns that agree with their rows.
#include <array>
#include <cmath>
#include <numeric>

#include "catch.hpp"
#include "credence/credence.hpp"

namespace credence {
namespace {

TEST_CASE("a table in memory says what its rows would as text") {
  const std::vector<std::string> heads{"a \"b\"", "", "c"};
  const std::array<const char*, 3> relations{"isa", "", "likes"};
  const std::vector<double> tails{100000, NAN, 7};
  const std::vector<float> strengths{0.9F, NAN, 0.25F};
  KnowledgeBase kb({.relations = {"isa=Inheritance"}});
  const Loaded loaded = kb.tell_table({{"Subject", heads},
                                       {"relation", relations},
                                       {"tail", tails},
                                       {"strength", strengths},
                                       {"colour", ""}});
  CHECK(loaded.statements == 2);
  REQUIRE(loaded.warnings.size() == 1);
  CHECK(loaded.warnings[0].message == "the column 'colour' is ignored");
  CHECK(kb.ask(inheritance(heads[0], "100000"))[0].asserted == Belief{0.9, 0.9});
  CHECK(kb.explain(evaluation("likes", {"c", "7"})).entries[0].fact.citations[0].line == 3);
}

TEST_CASE("a table with a bad row, or whose load is stopped, leaves nothing behind") {
  std::vector<int> heads(20'000);
  std::iota(heads.begin(), heads.end(), 0);
  std::vector<double> counts(heads.size(), 1);
  const std::vector<TableColumn> table{{"head", heads}, {"relation", "r"}, {"tail", "x"}, {"count", counts}};
  KnowledgeBase kb;
  const std::stop_source source;
  source.request_stop();
  CHECK(kb.tell_table(table, "survey", {.stop = source.get_token()}).stopped == StopReason::Interrupted);
  counts[9000] = counts[19'000] = -1;
  CHECK_THROWS_WITH(kb.tell_table(table, "survey"), "survey:9001: the count '-1' is negative");
  CHECK(kb.stats().nodes == 0);
}

TEST_CASE("columns and draws agree with the answers, across questions and threads") {
  std::vector<int> heads(1100);
  std::iota(heads.begin(), heads.end(), 0);
  KnowledgeBase kb;
  kb.tell_table({{"head", heads}, {"linktype", "Inheritance"}, {"tail", "small"}});
  kb.tell(inheritance("small", "late"), {.strength = 0.3, .confidence = 0.9});
  const Questions questions{.texts = {inheritance("7", variable("$y")).text(),
                                      inheritance("no", "late").text(),
                                      inheritance(variable("$x"), "late").text()}};
  const Answers answers = kb.ask(questions, {.sweeps = 8, .draws = 32});
  const NumberColumns numbers = number_columns(answers);
  const auto atoms = atom_column(answers);
  const auto names = binding_columns(answers, AtomForm::Name);
  const RawDraws draws = raw_draws(answers);
  const std::size_t each = draws.chains * draws.draws;
  REQUIRE(answers.size() == 1103);
  REQUIRE(draws.values.size() == answers.size() * each);

  for (std::size_t row = 0; const Answer& answer : answers) {
    REQUIRE(atoms[row] == answer.atom);
    REQUIRE(names.at(answer.bindings[0].variable)[row] == answer.bindings[0].name);
    REQUIRE(numbers.query[row] == static_cast<std::int64_t>(answer.query));
    REQUIRE(numbers.high[row] == answer.interval.high);
    REQUIRE(std::isnan(numbers.asserted_strength[row]) == !answer.asserted);
    REQUIRE(numbers.histogram[row * numbers.bins + 4] == answer.histogram[4]);
    const auto own = draws.values.subspan(row++ * each, each);
    REQUIRE(std::abs(std::reduce(own.begin(), own.end(), 0.0) / static_cast<double>(each) - answer.strength) <
            0.06);
  }
}

}  // namespace
}  // namespace credence
