// Possible worlds as an embedder meets them: methods, observations, draws, sweeps and kept conclusions.
#include <string>

#include "catch.hpp"
#include "credence/report/columns.hpp"
#include "credence/session/knowledge_base.hpp"

namespace credence::worlds_test {
namespace {

KnowledgeBase base_of(std::string_view clauses) {
  KnowledgeBase base;
  base.tell(clauses);
  return base;
}

std::string exported(KnowledgeBase& base) {
  std::string text;
  base.save([&](std::string_view part) { text += part; }, Format::Atomese);
  return text;
}

TEST_CASE("Answers and their columns name the method") {
  KnowledgeBase base = base_of("0.3::a. 0.4::b. c :- a. c :- b.");
  const Answers answers = base.ask(Questions{.texts = {"a", "c"}}, {.method = "sample"});
  const NumberColumns columns = number_columns(answers);
  CHECK(columns.method == std::vector{Method::Asserted, Method::Sampled});
  CHECK(columns.error == std::vector{0.0, answers[1].error});
  CHECK(answers[1].text == "c");
  CHECK_THAT(answers[1].strength, WithinAbs(0.58, 4 * answers[1].error));
  CHECK(answers.summary().worlds > 0);
  CHECK(base.ask("c")[0].method == Method::Exact);
}

TEST_CASE("An observation holds for one run, and what follows from it is not kept") {
  KnowledgeBase base = base_of("0.3::a. 0.4::b. c :- a. c :- b.");
  CHECK_THAT(base.ask("a", {.given = {"c"}})[0].strength, WithinAbs(0.3 / 0.58, 1e-6));
  CHECK(base.ask("a")[0].strength == 0.3);
  CHECK_THROWS_AS(base.ask("a", {.given = {"a", "Not(c)"}}), Error);

  base.keep(base.infer({.given = {"c"}}));
  CHECK(exported(base).find("@conclusion") == std::string::npos);
  base.keep(base.infer());
  CHECK(exported(base).find("@conclusion") != std::string::npos);
}

TEST_CASE("The draws of a fact and of what follows from it are joint") {
  KnowledgeBase base = base_of("beta(3, 7)::a. 0.5::b :- a.");
  const Answers answers = base.ask(Questions{.texts = {"a", "b"}}, {.draws = 50});
  const RawDraws draws = raw_draws(answers);
  const std::size_t size = draws.chains * draws.draws;
  double mean = 0;
  for (std::size_t at = 0; at < size; ++at) {
    REQUIRE_THAT(draws.values[size + at], WithinAbs(draws.values[at] / 2, 1e-5));
    mean += draws.values[at] / static_cast<double>(size);
  }
  CHECK_THAT(mean, WithinAbs(0.3, 0.02));
  CHECK(draws.values[0] != draws.values[1]);
}

TEST_CASE("A sweep samples again only the worlds that have changed") {
  KnowledgeBase base = base_of("beta(3, 7)::a(1). beta(4, 6)::a(2). 0.5::b(X) :- a(X).");
  CHECK(base.sweep().summary().sampled == 2);
  CHECK(base.sweep().summary().sampled == 0);
  base.tell("beta(5, 5)::a(3).");
  const Answers swept = base.sweep();
  CHECK(swept.summary().sampled == 1);
  CHECK(number_columns(swept).histogram == number_columns(base.infer()).histogram);
}

}  // namespace
}  // namespace credence::worlds_test
