// Competing explanations, against Bayes' rule by hand and against the enumeration of all worlds.
#include "credence/induction/causes.hpp"

#include <fmt/format.h>

#include <array>

#include "credence/io/atomese.hpp"
#include "languages.hpp"
#include "learning_base.hpp"

namespace credence::causes_test {
namespace {

using testing::model_of;

struct Base : testing::LearningBase {
  using LearningBase::LearningBase;

  Learned explain(const std::string& observations) {
    return learn_causes(space, reader.parse_questions(observations, "test"),
                        [&](AtomId atom) { return to_atomese(space, atom); });
  }
  void imply(const std::string& cause, const std::string& effect, double strength) {
    tell(fmt::format("(Implication (stv {} 0.9) {} {})", strength, cause, effect));
  }
};

std::string fact(const auto& name) { return fmt::format(R"((Concept "{}"))", name); }

double chance_of(const Learned& learned, const std::string& item) {
  const auto found = std::ranges::find(learned.predictions, item, &Prediction::item);
  return found == learned.predictions.end() ? 0 : found->probability;
}

TEST_CASE("A second explanation, equally simple, halves the probability of the first") {
  Base base;
  base.tell(R"((Implication (And (Evaluation (Predicate "has-key") (Variable "$who"))
                                 (Evaluation (Predicate "hates") (List (Variable "$who") (Variable "$victim"))))
                            (Evaluation (Predicate "dead") (Variable "$victim")))
               (Evaluation (Predicate "has-key") (Concept "jane")))");
  const std::string death = R"((Evaluation (Predicate "dead") (Concept "max")))";
  const double alone = model_of(base.explain(death), "jane").posterior;
  CHECK(alone > 0.99);
  base.tell(R"((Evaluation (Predicate "has-key") (Concept "john")))");
  CHECK(model_of(base.explain(death), "jane").posterior == Approx(alone / 2).epsilon(0.001));
}

TEST_CASE("Causes follow Bayes' rule, and leave to other causes what the base rate does") {
  Base base;
  base.tell(R"((Concept "bird" (stv 0.2 0.9)) (Concept "flyer" (stv 0.3 0.9))
               (Inheritance (Concept "bird") (Concept "flyer") (stv 0.9 0.9)))");
  const Learned learned = base.explain(R"((Member (Concept "x") (Concept "flyer")))");
  CHECK(learned.models[0].description == R"((Member (Concept "x") (Concept "bird")))");
  CHECK(learned.models[0].posterior == Approx(0.2 * 0.9 / 0.3));
  CHECK(base.explain(R"((Concept "rain"))").warnings.size() == 1);
  CHECK_THROWS_WITH(base.explain(R"((Member (Variable "$x") (Concept "flyer")))"),
                    ContainsSubstring("variable"));
}

TEST_CASE("One cause for two signs is paid for once, and a missing sign counts against its causes") {
  Base base("diagnosis.scm");
  const auto sign = [](const char* name) {
    return fmt::format(R"((Evaluation (Predicate "{}") (Concept "ann")))", name);
  };
  const auto odds = [&](const std::string& more) {
    const Learned learned = base.explain(sign("fever") + sign("headache") + more);
    return model_of(learned, "meningitis").posterior / learned.models[0].posterior;
  };
  CHECK(odds("") == Approx(0.002 * 0.95 * 0.9 / (0.05 * 0.9 * 0.6)).epsilon(0.001));
  CHECK(odds("(Not " + sign("stiff-neck") + ")") == Approx(0.1 * odds("")));
}

TEST_CASE("Causes are traced through a chain of rules, and the links of the chain keep their base rates") {
  Base base;
  base.tell(
      R"((Concept "storm" (stv 0.1 0.9)) (Concept "outage" (stv 0.08 0.9)) (Concept "fuse" (stv 0.02 0.9)))");
  base.imply(fact("storm"), fact("outage"), 0.5);
  base.imply(fact("outage"), fact("dark"), 1);
  base.imply(fact("fuse"), fact("dark"), 1);
  const Learned learned = base.explain(fact("dark"));
  CHECK(learned.models[0].description == fact("storm") + ", via " + fact("outage"));
  CHECK(chance_of(learned, fact("storm")) == Approx(0.5).epsilon(0.002));
  CHECK(chance_of(learned, fact("outage")) == Approx(0.8).epsilon(0.002));

  // One observation may account for another.
  const Learned both = base.explain(fact("dark") + fact("outage"));
  CHECK(both.warnings.empty());
  CHECK(chance_of(both, fact("storm")) == Approx(0.05 / 0.08).epsilon(0.02));
}

TEST_CASE("With rare causes, the probabilities are those of all worlds of a random network") {
  constexpr unsigned roots = 3;
  constexpr unsigned size = 10;
  testing::Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Base base;
    std::array<double, roots> rates{};
    std::array<std::array<double, size>, size> strengths{};
    for (unsigned root = 0; root < roots; ++root) {
      rates[root] = 1e-4 * (1 + testing::uniform(random));
      base.tell(fmt::format(R"((Concept "{}" (stv {} 0.9)))", root, rates[root]));
    }
    for (unsigned effect = roots; effect < size; ++effect) {
      for (unsigned cause = 0; cause < std::min(effect, size - 3); ++cause) {
        if (cause != effect % roots && random() % 2 == 0) continue;
        strengths[effect][cause] = 0.3 + 0.5 * testing::uniform(random);
        base.imply(fact(cause), fact(effect), strengths[effect][cause]);
      }
    }
    // Facts 7 and 8 were seen, and 9 was missing.
    std::array<double, size> with{};
    for (unsigned world = 3U << 7U; world < 4U << 7U; ++world) {
      const auto holds = [&](unsigned each) { return (world >> each & 1U) == 1; };
      double weight = 1;
      for (unsigned effect = 0; effect < size; ++effect) {
        double all_fail = effect < roots ? 1 - rates[effect] : 1;
        for (unsigned cause = 0; cause < effect; ++cause)
          all_fail *= holds(cause) ? 1 - strengths[effect][cause] : 1;
        weight *= holds(effect) ? 1 - all_fail : all_fail;
      }
      for (unsigned each = 0; each < size; ++each) with[each] += holds(each) ? weight : 0;
    }
    const Learned learned = base.explain(fact(7) + fact(8) + "(Not " + fact(9) + ")");
    for (const Prediction& prediction : learned.predictions) {
      const auto each = static_cast<unsigned>(prediction.item[prediction.item.size() - 3] - '0');
      CHECK_THAT(prediction.probability, WithinAbs(with[each] / with[7], 0.02));
    }
  }
}

TEST_CASE("A comparison must hold, and a rule need not bind the variables of its consequence") {
  Base base;
  base.tell(R"((Evaluation (Predicate "age") (List (Concept "ann") (Number 70)))
               (Evaluation (Predicate "age") (List (Concept "bo") (Number 20)))
               (Implication (And (Evaluation (Predicate "age") (List (Variable "$x") (Variable "$n")))
                                 (GreaterThan (Variable "$n") (Number 60)))
                            (Evaluation (Predicate "falls") (List (Variable "$x"))) (stv 0.1 0.9))
               (Implication (Concept "ice") (Evaluation (Predicate "falls") (List (Variable "$x"))) (stv 0.5 0.9))
               (Concept "ice" (stv 0.2 0.9)))");
  const auto ice_if = [&](const char* name) {
    return chance_of(
        base.explain(fmt::format(R"((Evaluation (Predicate "falls") (List (Concept "{}"))))", name)),
        fact("ice"));
  };
  CHECK(ice_if("ann") == Approx(0.5).epsilon(0.1));
  CHECK(ice_if("bo") > 0.99);
}

TEST_CASE("No fact explains itself, and an endless regress is cut off with a warning") {
  Base base;
  base.imply(fact("a"), fact("b"), 0.9);
  base.imply(fact("b"), fact("a"), 0.9);
  base.imply(fact("a"), fact("sign"), 0.9);
  CHECK(base.explain(fact("sign")).models[0].description == fact("b") + ", via " + fact("a"));
  CHECK_THAT(base.explain(fact("sign")).warnings.at(0).message, ContainsSubstring("close a cycle"));

  base.imply(R"((Evaluation (Predicate "p") (List (List (Variable "$x") (Variable "$x")))))",
             R"((Evaluation (Predicate "p") (Variable "$x")))", 0.5);
  const Learned learned = base.explain(R"((Evaluation (Predicate "p") (Concept "a")))");
  REQUIRE(learned.warnings.size() == 1);
  CHECK_THAT(learned.warnings[0].message, ContainsSubstring("not traced"));
}

}  // namespace
}  // namespace credence::causes_test
