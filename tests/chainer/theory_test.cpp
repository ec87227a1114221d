// A theory at work in the chainers. It is written out here, so that each answer can be worked out.
#include <cmath>

#include "base.hpp"
#include "catch.hpp"

namespace credence::testing {
namespace {

double from_log_odds(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

std::string clause_text(double weight, const std::string& conditions) {
  return fmt::format("\n(Clause (stv 0.8 0.9) (Weight (Number {})) (Given {}))", weight, conditions);
}

std::string theory_text(const std::string& head, const std::string& clauses) {
  return fmt::format("(Theory (stv 1 0.99) {} (Bias (Number -4)) {})\n", head, clauses);
}

std::string knows(const std::string& first, const std::string& second) {
  return holds("knows", {first, second});
}

/// Each of five people knows the next. A friend's friend is likely known, but less so if shy.
std::string acquaintances() {
  return knows("a", "b") + knows("b", "c") + knows("c", "d") + knows("d", "e") + holds("shy", {"d"}) + "\n" +
         theory_text(knows("$x", "$y"), clause_text(6, knows("$x", "$m") + knows("$m", "$y")) +
                                            clause_text(-1.5, holds("shy", {"$y"})));
}

}  // namespace

TEST_CASE("the weights of a theory add in log-odds, as one derivation") {
  Base base(acquaintances());
  CHECK_THAT(base.value(knows("a", "c")).strength, WithinAbs(from_log_odds(2), 1e-6));
  CHECK_THAT(base.value(knows("b", "d")).strength, WithinAbs(from_log_odds(0.5), 1e-6));
  CHECK(base.last.graph->merged_total() == 1);
  CHECK_FALSE(base.value(knows("e", "a")).known());
  CHECK_FALSE(base.value(knows("a", "stranger")).known());
  CHECK_FALSE(Base(acquaintances(), {"deduction"}).value(knows("a", "c")).known());
}

TEST_CASE("predictions feed neither one another nor the facts") {
  Base base(acquaintances());
  const Beliefs beliefs = base.infer();
  CHECK_FALSE(beliefs.contains(knows("a", "e")));
  CHECK(beliefs.at(knows("a", "d")).strength < 0.01);

  Base closed(acquaintances() + knows("a", "c"));
  CHECK(closed.infer().at(knows("a", "c")) == closed.space.evidence(closed.atom(knows("a", "c"))));
}

TEST_CASE("a theory gives one answer forward, and backward from either end") {
  Base base(acquaintances() + told(knows("c", "a"), 0.5, 0.6));
  const Beliefs forward = base.infer();
  for (const std::string& question :
       {knows("$x", "$y"), knows("b", "$y"), knows("$x", "a"), knows("c", "b")}) {
    const Beliefs backward = base.ask(question);
    CHECK_FALSE(backward.empty());
    for (const auto& [atom, value] : backward) {
      CHECK_THAT(value.strength, WithinAbs(forward.at(atom).strength, 1e-6));
      CHECK_THAT(value.count, WithinRel(forward.at(atom).count, 1e-5));
    }
  }
  CHECK(base.ask(knows("$x", "$y")).size() + 1 == forward.size());
}

TEST_CASE("a premise counts by its strength, and lends its count") {
  const auto predicted = [](double strength, double confidence) {
    return Base(acquaintances() + told(knows("z", "a"), strength, confidence)).value(knows("z", "b"));
  };
  CHECK_THAT(predicted(0.5, 0.9).strength, WithinAbs(from_log_odds(-1), 1e-6));
  CHECK(predicted(1, 0.1).count < predicted(1, 0.9).count / 10);
}

TEST_CASE("other rules use predictions, and merge with them") {
  Base base(acquaintances() + rule(knows("$x", "$y"), holds("greets", {"$x", "$y"})) +
            rule(holds("met", {"$x", "$y"}), knows("$x", "$y"), 0.8, 0.9) + holds("met", {"b", "d"}));
  CHECK_THAT(base.value(holds("greets", {"a", "c"})).strength, WithinAbs(from_log_odds(2), 0.01));
  const double predicted = Base(acquaintances()).value(knows("b", "d")).strength;
  CHECK(base.value(knows("b", "d")).strength == Approx(1 - 0.2 * (1 - predicted)));
  const std::string both = holds("greets", {"b", "d"});
  CHECK_THAT(base.infer().at(both).strength, WithinAbs(base.value(both).strength, 1e-6));
}

TEST_CASE("a limit keeps the strongest predictions") {
  Base base(acquaintances());
  CHECK(base.ask(knows("$x", "d")).size() > 3);
  base.settings.limit = 1;
  const Beliefs beliefs = base.ask(knows("$x", "d"));
  CHECK(beliefs.size() == 2);
  CHECK(beliefs.contains(knows("b", "d")));
}

TEST_CASE("a prediction names its clauses and their paths, and keeps its value") {
  Base base(acquaintances());
  const TruthValue plain = base.value(knows("b", "d"));
  base.settings.cites_grounds = true;
  CHECK(base.value(knows("b", "d")) == plain);
  const std::vector<Reason> reasons = reasons_for(*base.last.graph, base.last.answers[0].matches.at(0).node);
  std::vector<std::string> cited;
  for (const NodeId premise : reasons.at(0).premises)
    cited.push_back(base.text((*base.last.graph)[premise].atom));
  REQUIRE(cited.size() == 5);
  CHECK_THAT(cited[0], ContainsSubstring("(Weight (Number \"6\"))"));
  CHECK(cited[1] == knows("b", "c"));
  CHECK(cited[2] == knows("c", "d"));
  CHECK(cited[4] == holds("shy", {"d"}));
}

TEST_CASE("check lists the facts that a theory contradicts") {
  Base base(acquaintances() + told(knows("a", "c"), 0, 0.9) + knows("c", "e"));
  const Audit audit = base.audit();
  std::map<std::string, double> chances;
  for (const Surprise& surprise : audit.surprises) chances[base.text(surprise.atom)] = surprise.probability;
  CHECK(chances.at(knows("a", "c")) < 0.1);
  CHECK(chances.at(knows("c", "e")) > 0.3);
  CHECK(audit.conflicts.empty());
}

TEST_CASE("a theory applies to classes and constants that no fact names yet") {
  const std::string equal = link("Equal", "$y", "bird");
  Base base(holds("flies", {"pip"}) +
            theory_text(link("Member", "$x", "$y"), clause_text(5, holds("flies", {"$x"}) + equal)));
  CHECK_THAT(base.ask(link("Member", "pip", "$c")).at(link("Member", "pip", "bird")).strength,
             WithinAbs(from_log_odds(1), 1e-6));
}

TEST_CASE("an edit that breaks a clause is named with its line, and the rest still works") {
  const auto [clause, complaint] = GENERATE(table<std::string, std::string>({
      {"\n(Clause (stv 1 0.9) (Given " + knows("$y", "$x") + "))", "no Weight"},
      {"\n(Clause (stv 1 0.9) (Weight (Concept \"big\")) (Given " + knows("$y", "$x") + "))",
       "takes one Number"},
      {clause_text(1e30, knows("$y", "$x")), "takes one Number"},
      {clause_text(1, ""), "no Given"},
      {clause_text(1, knows("$y", "$x") + knows("$x", "$y")), "must be a path"},
      {clause_text(1, knows("$p", "$q")), "must be a path"},
      {clause_text(1, link("Not", "$x", "$y")), "each condition"},
      {clause_text(1, link("ResembleLink", "$x", "$y")), "'Resembles'"},
      {clause_text(1, link("ResemblesLink", "$x", "$a")), "only be a step"},
      {"\n(Clause (stv 1 0.9) (Weight (Number 1)) (Weight (Number 2)) (Given " + knows("$y", "$x") + "))",
       "more than one Weight"},
  }));
  Base base(knows("a", "b") + theory_text(knows("$x", "$y"), clause + clause_text(5, knows("$y", "$x"))));
  const auto& warnings = base.chainer().warnings();
  CHECK(std::ranges::count_if(warnings, [&, complaint = complaint](const Warning& warning) {
          return warning.message.find(complaint) != std::string::npos && warning.position.line == 2;
        }) == 1);
  CHECK_THAT(base.value(knows("b", "a")).strength, WithinAbs(from_log_odds(1), 1e-6));
}

}  // namespace credence::testing
