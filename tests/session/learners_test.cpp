// A learner's result, taken into the base that it was learned from.
#include "catch.hpp"
#include "credence/credence.hpp"

namespace credence::learners_test {
namespace {

TEST_CASE("An adopted concept answers questions, counts once, and can be retracted") {
  KnowledgeBase base;
  base.load(CREDENCE_SOURCE_DIR "/examples/learning/food.scm");
  const Learned learned = base.learn_concept({.examples = {{"orange"}, {"lemon"}, {"lime"}}, .name = "sour"});
  const auto ask = [&] { return base.ask(member("grapefruit", "sour"), {.sweeps = 0}); };
  CHECK(ask().empty());

  base.adopt(learned);
  const Answer first = ask()[0];
  CHECK(first.strength > 0.9);
  base.adopt(learned);
  CHECK(ask()[0].confidence == first.confidence);

  base.retract("learned");
  CHECK(ask().empty());
}

}  // namespace
}  // namespace credence::learners_test
