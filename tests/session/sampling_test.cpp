// The sampler as users meet it: behind the chainers, on knowledge that changes.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "catch.hpp"
#include "credence/session/knowledge_base.hpp"

namespace credence::sampling_test {
namespace {

std::string link(std::string_view first, std::string_view second, std::string_view value = "") {
  return fmt::format(R"((Inheritance {}(Concept "{}") (Concept "{}")))", value, first, second);
}

Answer answer_on(const Answers& answers, const std::string& atom) {
  for (const Answer& answer : answers) {
    if (answer.atom == atom) return answer;
  }
  FAIL("no answer for " << atom);
  return {};
}

/// The mass of the bins that lie between two strengths.
double mass(const Histogram& bins, double low, double high) {
  const auto at = [&](double strength) {
    return bins.begin() + static_cast<std::ptrdiff_t>(strength * static_cast<double>(bins.size()));
  };
  return std::reduce(at(low), at(high), 0.0);
}

TEST_CASE("Under dual dynamics the adventurous value follows a stream of evidence sooner") {
  KnowledgeBase base;
  base.tell(link("b", "c", "(stv 1 0.99)") + link("a", "b", "(stv 0.95 0.95)"));
  const Options options{.sweeps = 8, .dynamics = "dual"};
  base.sweep(options);

  const auto lead_after_report = [&](int report) {
    base.tell(link("a", "b", "(stv 0.05 0.95)"), {.source = std::to_string(report)});
    const Answer answer = answer_on(base.sweep(options), link("a", "c"));
    return mass(answer.instantaneous, 0, 0.5) - mass(answer.histogram, 0, 0.5);
  };
  CHECK(lead_after_report(1) > 0.15);
  CHECK(lead_after_report(2) > 0.1);
  for (int report = 3; report < 30; ++report) lead_after_report(report);
  CHECK_THAT(lead_after_report(30), WithinAbs(0, 0.05));
}

TEST_CASE("An atom's own new evidence enters both of its values at once") {
  KnowledgeBase base;
  base.tell(link("a", "b", "(stv 0.7 0.9)") + link("b", "c", "(stv 0.7 0.9)") +
            link("a", "c", "(stv 0.6 0.5)"));
  const Options options{.sweeps = 4, .dynamics = "dual"};
  base.sweep(options);
  base.tell(link("a", "c", "(stv 0.3 0.995)"), {.source = "survey"});
  const Answer answer = answer_on(base.sweep(options), link("a", "c"));
  CHECK(mass(answer.histogram, 0.125, 0.4375) > 0.95);
  CHECK(mass(answer.instantaneous, 0.125, 0.4375) > 0.95);
}

TEST_CASE("After a change, only what rests on it is swept again") {
  KnowledgeBase base;
  for (const std::string chain : {"x", "y", "z"}) {
    base.tell(link(chain + "1", chain + "2", "(stv 0.8 0.9)") +
              link(chain + "2", chain + "3", "(stv 0.7 0.9)"));
  }
  const Answers before = base.sweep();
  CHECK(before.summary().sampled == 3);
  base.tell(link("x1", "x2", "(stv 0.2 0.9)"));
  const Answers after = base.sweep();
  CHECK(after.summary().sampled == 1);
  CHECK(answer_on(after, link("y1", "y3")).histogram == answer_on(before, link("y1", "y3")).histogram);
  CHECK_THAT(answer_on(after, link("x1", "x3")).strength,
             WithinAbs(answer_on(base.infer(), link("x1", "x3")).strength, 0.01));
  CHECK(base.infer({.focus = {link("z1", "z3")}}).summary().sampled == 1);
}

TEST_CASE("Histogram evidence keeps its peaks, in its interval and in its conclusions") {
  KnowledgeBase base;
  base.tell(link("a", "b", "(htv 0.9 1 0 0 0 0 0 0 1)") + link("b", "c", "(stv 1 0.99)"));
  const Answers answers = base.infer({.all = true});
  const Answer premise = answer_on(answers, link("a", "b"));
  CHECK_THAT(premise.interval.low, WithinAbs(0.0125, 1e-6));
  CHECK_THAT(premise.interval.high, WithinAbs(0.9875, 1e-6));
  const Histogram bins = answer_on(answers, link("a", "c")).histogram;
  CHECK(std::min(mass(bins, 0, 0.25), mass(bins, 0.75, 1)) > 3 * mass(bins, 0.25, 0.75));
}

TEST_CASE("Decay widens a conclusion, and says so where it does not apply") {
  KnowledgeBase base;
  base.tell(link("a", "b", "(stv 0.9 0.99)") + link("b", "c", "(stv 0.95 0.99)"));
  const Answer steady = answer_on(base.infer({.dynamics = "revision"}), link("a", "c"));
  const Answer decayed = answer_on(base.infer({.dynamics = "revision", .decay = 0.5}), link("a", "c"));
  CHECK(decayed.count < steady.count / 2);
  CHECK(mass(decayed.histogram, 0, 0.5) > 2 * mass(steady.histogram, 0, 0.5));

  const std::vector<Warning> warnings = base.infer({.decay = 0.5}).summary().warnings;
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].message, ContainsSubstring("decay"));
}

}  // namespace
}  // namespace credence::sampling_test
