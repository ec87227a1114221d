// Telling, retracting, asking, saving and sweeping in the background, all at once.
#include <atomic>
#include <map>
#include <thread>

#include "catch.hpp"
#include "credence/credence.hpp"

namespace credence {
namespace {

constexpr int ring_size = 6;

/// Each class is linked to the next two, so that the links feed each other in loops.
void tell_ring(KnowledgeBase& base, const std::string& prefix) {
  for (int at = 0; at < 2 * ring_size; ++at) {
    const auto name = [&](int place) { return prefix + std::to_string(place % ring_size); };
    base.tell(inheritance(name(at / 2), name(at / 2 + 1 + at % 2)), {0.9 - 0.01 * at, 0.9}, {prefix});
  }
}

std::map<std::string, double> strengths_by_atom(const Answers& answers) {
  std::map<std::string, double> strengths;
  for (const Answer& answer : answers) strengths[answer.atom] = answer.strength;
  return strengths;
}

TEST_CASE("a background sweep among other threads ends in the state of a fresh run") {
  KnowledgeBase base;
  const BackgroundSweep sweep(base);
  std::atomic<int> leaked_assumptions = 0;
  {
    const auto repeat = [](auto work) {
      return std::jthread([work](const std::stop_token& stop) {
        do {
          work();
        } while (!stop.stop_requested());
      });
    };
    const std::jthread asking = repeat([&] {
      base.ask(inheritance("a0", variable("$x")), {.sweeps = 8});
      leaked_assumptions += static_cast<int>(base.ask(inheritance("if", "then")).size());
    });
    const std::jthread assuming = repeat([&] {
      base.explain(inheritance("if", "then"), {.assume = {inheritance("if", "then").text()}});
      base.keep(base.infer({.sweeps = 0}));
      base.save([](std::string_view /*piece*/) {}, Format::Atomese);
    });
    const std::jthread reading = repeat([&] {
      if (const auto latest = sweep.latest())
        write(*latest, {[](std::string_view /*piece*/) {}, OutputFormat::Scm});
    });
    const std::jthread telling([&] { tell_ring(base, "a"); });
    tell_ring(base, "gone");
    tell_ring(base, "b");
    base.retract("gone");
  }
  CHECK(leaked_assumptions == 0);

  KnowledgeBase fresh;
  tell_ring(fresh, "b");
  tell_ring(fresh, "a");
  const auto expected = strengths_by_atom(fresh.infer());
  const auto reached = strengths_by_atom(sweep.settled());
  REQUIRE(expected.size() > 4 * ring_size);
  REQUIRE(reached.size() == expected.size());
  for (const auto& [atom, strength] : expected) CHECK_THAT(reached.at(atom), WithinAbs(strength, 0.03));
}

TEST_CASE("a background sweep hands on a failure, and recovers") {
  KnowledgeBase base;
  const BackgroundSweep sweep(base, {.focus = {inheritance("a0", variable("$x")).text()}});
  CHECK_THROWS_AS(sweep.settled(), Error);
  tell_ring(base, "a");
  CHECK_FALSE(sweep.settled().empty());
}

}  // namespace
}  // namespace credence
