// Concepts, on bases small enough to work out by hand.
#include "credence/induction/concept.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "catch.hpp"
#include "learning_base.hpp"

namespace credence::concept_test {
namespace {

using testing::model_of;

struct Base : testing::LearningBase {
  using LearningBase::LearningBase;

  Learned learn(const std::vector<std::string>& yes, const std::vector<std::string>& no = {},
                ConceptTask task = {}) {
    for (const std::string& item : yes) task.examples.push_back({item, true});
    for (const std::string& item : no) task.examples.push_back({item, false});
    return learn_concept(space, task);
  }
  std::string best(const std::vector<std::string>& yes, const std::vector<std::string>& no = {}) {
    return learn(yes, no).models[0].description;
  }
};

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

}  // namespace
}  // namespace credence::concept_test
