// A base that got its evidence change by change, with questions between, answers as one that got it at once.
#include <fmt/format.h>

#include <map>
#include <random>
#include <string>

#include "catch.hpp"
#include "credence/report/output.hpp"
#include "credence/session/knowledge_base.hpp"

namespace credence::changes_test {
namespace {

const std::string standing_rules = R"(
  :- dynamic(road/2). :- dynamic(closed/1).
  reach(X, Y) :- road(X, Y).  reach(X, Z) :- reach(X, Y), road(Y, Z), \+ closed(Y).
  loop(X, Y, Z) :- road(X, Y), road(Y, Z), road(Z, X).
  near(X, Y) :- Similarity(X, Y).  far(X) :- road(X, N), number(N), N > 1.
)";

/// An atom, and a statement about it.
std::pair<std::string, std::string> random_statement(std::mt19937& random) {
  const auto name = [&] {
    const auto number = random() % 8;
    return number < 6 ? fmt::format("n{}", number) : random() % 4 == 0 ? "'2'" : std::to_string(number - 5);
  };
  const auto kind = random() % 8;
  const std::string first = name();
  const std::string atom = kind == 0   ? fmt::format("closed({}).", first)
                           : kind == 1 ? fmt::format("Similarity(n{}, m).", random() % 4)
                           : kind == 2 ? fmt::format("Inheritance(n{}, m).", random() % 4)
                                       : fmt::format("road({}, {}).", first, name());
  constexpr std::array values{"", "", "0.5::", "stv(0.8, 0.9)::", "stv(1, 0.9)::"};
  return {atom, values[random() % values.size()] + atom};
}

std::string answers_of(KnowledgeBase& base, const std::string& question, const Options& options) {
  std::string text;
  write(question.empty() ? base.infer(options) : base.ask(question, options),
        {.sink = [&](std::string_view part) { text += part; }, .format = OutputFormat::Tsv});
  return text;
}

TEST_CASE("Tells, retractions and assumptions leave a base as if it were loaded afresh") {
  constexpr std::array questions{
      "",        "reach(n0, $y)",      "reach($x, n1)", "loop($x, $y, $z)", "near(m, $y)",
      "far($x)", "Inheritance($x, m)", "road(n2, $y)"};
  std::mt19937 random(GENERATE(1, 2, 3, 4));
  KnowledgeBase changed;
  changed.tell(standing_rules, {.source = "rules"});
  std::map<std::string, std::string> told;
  for (int turn = 0; turn < 80; ++turn) {
    const auto [atom, statement] = random_statement(random);
    Options options{.sweeps = 0};
    if (told.size() > 10 && random() % 2 == 0) {
      const auto gone = std::next(told.begin(), static_cast<long>(random() % told.size()));
      random() % 2 == 0 ? changed.retract(gone->first) : changed.retract_atoms(gone->first);
      told.erase(gone);
    } else if (random() % 4 == 0) {
      options.assume = {statement};
    } else if (told.emplace(atom, statement).second) {
      changed.tell(statement, {.source = atom});
    }

    KnowledgeBase fresh;
    fresh.tell(standing_rules, {.source = "rules"});
    for (const auto& [source, text] : told) fresh.tell(text, {.source = source});
    const std::string question = questions[random() % questions.size()];
    CAPTURE(turn, question, told);
    REQUIRE(answers_of(changed, question, options) == answers_of(fresh, question, options));
  }
}

}  // namespace
}  // namespace credence::changes_test
