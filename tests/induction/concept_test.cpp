// Concepts and causes, on bases small enough to work out by hand.
#include "credence/induction/concept.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "catch.hpp"
#include "credence/atomspace/atomese.hpp"
#include "credence/atomspace/reader.hpp"
#include "credence/induction/causes.hpp"

namespace credence::concept_test {
namespace {

struct Base {
  AtomSpace space;
  Reader reader{space};

  explicit Base(const std::string& example = "") {
    if (!example.empty()) reader.load_file(CREDENCE_SOURCE_DIR "/examples/learning/" + example);
  }
  void tell(const std::string& text) { reader.tell(text, "test"); }

  Learned learn(const std::vector<std::string>& yes, const std::vector<std::string>& no = {},
                ConceptTask task = {}) {
    for (const std::string& item : yes) task.examples.push_back({item, true});
    for (const std::string& item : no) task.examples.push_back({item, false});
    return learn_concept(space, task);
  }
  std::string best(const std::vector<std::string>& yes, const std::vector<std::string>& no = {}) {
    return learn(yes, no).models[0].description;
  }
  Learned explain(const std::string& observations) {
    return learn_causes(space, reader.parse_questions(observations, "test"),
                        [&](AtomId atom) { return to_atomese(space, atom); });
  }
};

const Model& model_of(const Learned& learned, const std::string& part) {
  const auto found = std::ranges::find_if(
      learned.models, [&](const Model& model) { return model.description.find(part) != std::string::npos; });
  REQUIRE(found != learned.models.end());
  return *found;
}

TEST_CASE("Apple and orange give fruit, and more examples of one kind narrow it") {
  Base base("food.scm");
  const Learned learned = base.learn({"apple", "orange"}, {}, {.ask = {"pear", "leek", "apple"}});
  CHECK(learned.models[0].description == "fruit");
  CHECK(learned.models[0].data_bits == Approx(2 * std::log2(10)));
  CHECK(learned.predictions[0].probability > 0.8);
  CHECK(learned.predictions[1].probability < 0.5);
  CHECK(learned.predictions[2].probability == 1);
  CHECK(base.best({"orange", "lemon", "lime"}) == "citrus");
}

TEST_CASE("Examples that are merely consistent favour the simplest class, not the smallest") {
  Base base("food.scm");
  const Learned learned = base.learn({"orange", "lemon", "lime"}, {}, {.typical = false});
  CHECK(learned.models[0].description == "anything");
  CHECK(model_of(learned, "fruit").data_bits == 0);
}

TEST_CASE("Unions and negations appear once they pay for themselves") {
  Base base("food.scm");
  CHECK(base.best({"apple", "pear", "quince", "rice", "oats", "rye", "barley"}) == "grain or pome");
  const Learned rest =
      base.learn({"apple", "lime", "rice", "leek", "beet", "oats"}, {"milk", "butter"}, {.typical = false});
  CHECK(rest.models[0].description == "not dairy");
}

TEST_CASE("Of two classes with the same members, the one in more use wins") {
  Base base;
  for (const char* name : {"a", "b"}) {
    for (int member = 0; member < 3; ++member)
      base.tell(fmt::format(R"((Member (Concept "{}") (Concept "{}")))", member, name));
  }
  base.tell(
      R"((Evaluation (Predicate "costly") (Concept "b")) (Member (Concept "9") (Concept "a") (stv 0.1 0.9)))");
  const Learned learned = base.learn({"0", "1"});
  CHECK(model_of(learned, "b").model_bits ==
        Approx(std::ranges::find(learned.models, "a", &Model::description)->model_bits - 1));
}

TEST_CASE("Copies of a class share its prior, and leave that of an unrelated class as it was") {
  const auto bits_with = [](int copies, const std::string& name) {
    Base base;
    for (int thing = 0; thing < 8; ++thing) {
      const auto add = [&](const std::string& set) {
        base.tell(fmt::format(R"((Member (Concept "{}") (Concept "{}")))", thing, set));
      };
      add(thing % 2 == 0 ? "even" : "odd");
      for (int copy = 0; copy < copies && thing < 4; ++copy) add(fmt::format("small{}", copy));
    }
    return model_of(base.learn({"0", "2"}), name).model_bits;
  };
  CHECK(bits_with(4, "even") == Approx(bits_with(1, "even")));
  CHECK(bits_with(4, "small0") == Approx(bits_with(1, "small0") + 2));
}

TEST_CASE("The arch is learned from near misses, by the four kinds of update") {
  using enum Update::Kind;
  Base base("arch.scm");
  const Learned learned =
      learn_concept(base.space, {.examples = {{"brick+on-both+standing+apart", true},
                                              {"brick+beside+standing+apart", false},
                                              {"wedge+on-both+standing+apart", true},
                                              {"brick+on-both+standing+touching", false},
                                              {"brick+on-both+lying+apart", false},
                                              {"ball+on-both+standing+apart", false},
                                              {"wedge+on-both+standing+apart", true},
                                              {"wedge+beside+lying+apart", false}},
                                 .ask = {"wedge+on-both+standing+touching", "cone+on-both+standing+apart"},
                                 .trace = true});
  CHECK(learned.models[0].description == "prism + on-both + standing + apart");
  for (const Prediction& prediction : learned.predictions) CHECK(prediction.probability < 0.2);
  REQUIRE(learned.updates.size() == 8);
  CHECK(learned.updates[0].kind == Started);
  CHECK(learned.updates[6].kind == Reweighed);
  CHECK(learned.updates[7].kind == Kept);

  Base food("food.scm");
  const Learned steps = food.learn({"orange", "lemon", "lime", "apple"}, {"blueberry"}, {.trace = true});
  CHECK(steps.updates[3].kind == Widened);
  CHECK(steps.updates[4].kind == Narrowed);
}

TEST_CASE("A cycle of classes is no obstacle") {
  Base base;
  base.tell(R"((Inheritance (Concept "a") (Concept "b")) (Inheritance (Concept "b") (Concept "a")))");
  CHECK(base.best({"a"}, {"b"}) == "incompressible");
}

TEST_CASE("Bad examples are named") {
  Base base("food.scm");
  base.tell(R"((Member (Concept "kiwi.01") (Concept "berry")))");
  CHECK_THROWS_WITH(base.best({"aple"}), ContainsSubstring("did you mean 'apple'"));
  CHECK_THROWS_WITH(base.best({"kiwi"}), ContainsSubstring("did you mean 'kiwi.01'"));
  CHECK_THROWS_WITH(base.best({"apple", "pear"}, {"pear"}), ContainsSubstring("'pear' is both"));
  CHECK_THROWS_WITH(base.best({"apple", "pear+rice"}), ContainsSubstring("number of parts"));
  CHECK_THROWS_WITH(base.best({}, {"pear"}), ContainsSubstring("positive example"));
  CHECK_THROWS_WITH(Base().best({"pear"}), ContainsSubstring("no classes"));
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

}  // namespace
}  // namespace credence::concept_test
