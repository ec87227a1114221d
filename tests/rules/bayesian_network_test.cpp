// ConditionalTable atoms as a checked network.
#include "credence/rules/bayesian_network.hpp"

#include "../io/base.hpp"
#include "../io/samples.hpp"
#include "catch.hpp"

namespace credence::testing {
namespace {

TEST_CASE("a network is read with its parents first and its rows scaled") {
  Base base;
  CHECK(read_bayesian_network(base.space).empty());
  base.reader.load_file(sample_path("lawn.bif"), {});
  const std::vector<NetworkVariable> network = read_bayesian_network(base.space);
  REQUIRE(network.size() == 3);
  CHECK(base.space.name(network[0].predicate) == "rain");
  CHECK(base.space.name(network[0].states[2]) == "5+");
  CHECK(std::abs(network[0].table.rows[0] - 1.0 / 3) < 1e-15);
  CHECK(network[1].table.rows == std::vector{0.5, 0.5, 0.2, 0.8, 0.1, 0.9});
  CHECK(network[2].table.parents == std::vector<std::uint32_t>{0, 1});
  CHECK(base.space.statements(network[2].atom).at(0).line == 13);
}

TEST_CASE("tables that were written by hand are checked") {
  const auto table = [](std::string_view parents, std::string_view rows) {
    return fmt::format(
        R"((ConditionalTable (Predicate "x") (List (Concept "a") (Concept "b")) (List {}) (List (Number "{}"))))",
        parents, rows);
  };
  const auto check = [](const std::string& text, const std::string& message) {
    Base base;
    base.load(text);
    CHECK_THAT(error_of([&] { return read_bayesian_network(base.space); }), ContainsSubstring(message));
  };
  check(table("", "0.5 0.5"), "no error");
  check(table("", "0.5 0.4"), ":1: the table of 'x' has a row, number 1, that sums to 0.9, not 1");
  check(table("", "0.5 0.5 1"), "needs 2 probabilities, not 3");
  check(table(R"((Predicate "y"))", "1 0"), "a parent 'y' without a table");
  check(table(R"((Predicate "x"))", "1 0 1 0"), "its own ancestor");
  check(table("", "1 0") + table("", "0 1"), "differs from the one at");
  check(R"((ConditionalTable (Predicate "x")))", "a Predicate and three Lists");
}

}  // namespace
}  // namespace credence::testing
