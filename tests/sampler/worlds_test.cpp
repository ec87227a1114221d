// The answers of ground programs, against the list of all worlds and against plain simulations of their
// strengths.
#include "credence/sampler/worlds.hpp"

#include <hwy/targets.h>

#include "catch.hpp"
#include "credence/atomspace/parallel.hpp"
#include "programs.hpp"

namespace credence::testing {
namespace {

using worlds::Approach;
using worlds::Results;

Results solve(const ground::Program& program, const std::vector<Literal>& questions,
              const worlds::Settings& settings = {}, worlds::Memory* memory = nullptr) {
  return worlds::answer(program, questions, settings, {}, memory);
}

worlds::Settings with_sweeps(std::uint32_t sweeps, Approach approach = Approach::Auto) {
  return {.approach = approach, .sampling = {.sweeps = sweeps}};
}

/// All that a caller can read of one question.
std::vector<double> numbers_of(const Results& results, std::size_t question) {
  const worlds::Estimate& estimate = results.estimates[question];
  std::vector<double> numbers{estimate.value.strength, estimate.value.count, estimate.error,
                              static_cast<double>(estimate.method)};
  if (!results.has_histograms(question)) return numbers;
  numbers.insert(numbers.end(), results.histograms(question).begin(), results.histograms(question).end());
  numbers.insert(numbers.end(), {results.interval(question).low, results.interval(question).high});
  return numbers;
}

double draw_beta(TruthValue value, std::mt19937_64& random) {
  const double yes = std::gamma_distribution(value.strength * value.count)(random);
  return yes / (yes + std::gamma_distribution((1 - value.strength) * value.count)(random));
}

/// Five instances of one rule, and two effects of one cause.
struct Doubtful : ProgramBuilder {
  Literal infected = any(std::vector<Clause>(5, {{}, strength(0.2, 49)}));
  Literal storm = fact(0.4, 99);
  Literal both = all({all({storm}, strength(0.7, 99)), all({storm}, strength(0.8, 99))});
};

TEST_CASE("Exact and sampled answers agree with the list of all worlds") {
  double squared_errors = 0;
  double count = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    const ground::Program program = random_program(seed, seed % 2 == 0 ? certain : 30);
    const std::vector<Literal> questions = all_literals(program);
    const Enumeration truth(program);
    const Results exact = solve(program, questions, with_sweeps(2));
    const Results sampled =
        solve(program, questions, {.approach = Approach::Sample, .sampling = {.sweeps = 4, .seed = seed}});
    const RunControl control;
    worlds::Priors priors(program, control);
    for (std::size_t question = 0; question < questions.size(); ++question) {
      CAPTURE(question);
      const double probability = truth.probability(questions[question]);
      REQUIRE(exact.estimates[question].method == Method::Exact);
      REQUIRE_THAT(exact.estimates[question].value.strength, WithinAbs(probability, 1e-11));
      REQUIRE_THAT(priors.of(questions[question]).value.strength, WithinAbs(probability, 1e-11));
      if (exact.estimates[question].is_impossible) REQUIRE(probability < 1e-11);
      const worlds::Estimate& estimate = sampled.estimates[question];
      REQUIRE_THAT(estimate.value.strength, WithinAbs(probability, 5 * estimate.error + 1e-11));
      if (probability < 0.01 || probability > 0.99) continue;
      REQUIRE(estimate.method == Method::Sampled);
      squared_errors += std::pow((estimate.value.strength - probability) / estimate.error, 2);
      ++count;
    }
  }
  // The stated errors are the true ones, or a little above where a best proof is the whole answer.
  CHECK(squared_errors / count > 0.6);
  CHECK(squared_errors / count < 1.1);
}

TEST_CASE("What is certain is folded away, through loops and negation") {
  ProgramBuilder builder;
  const Literal left = builder.declare();
  const Literal right = builder.all({left});
  builder.define(left, {{{right}}, {{builder.fact(0), builder.fact(0.5)}}});
  const Literal free = builder.all({!left, builder.fact(1)});
  const Results results =
      solve(builder.program, {right, free, ground::always}, {.approach = Approach::Sample});
  CHECK(results.estimates[0].is_impossible);
  CHECK(results.estimates[0].value == TruthValue{0, certain});
  CHECK(results.estimates[1].value == TruthValue{1, certain});
  CHECK(results.estimates[2].method == Method::Exact);
  CHECK(results.worlds + results.sweeps == 0);
}

TEST_CASE("Certain strengths give a certain answer, and a lone fact keeps its value") {
  ProgramBuilder builder;
  const Literal fact = builder.fact(0.3, 7);
  const Literal effect = builder.all({builder.fact(0.5)}, builder.strength(0.5));
  const Literal hard = builder.roads(400, 1).back();
  const Results results = solve(builder.program, {fact, effect, hard});
  CHECK(results.estimates[0].value == TruthValue{0.3, 7});
  CHECK(results.estimates[1].value == TruthValue{0.25, certain});
  CHECK(results.estimates[2].value.count == certain);
  CHECK_FALSE(results.has_histograms(1));
  CHECK_FALSE(results.has_histograms(2));
}

TEST_CASE("Crisp strengths on the best proof lower the count harmonically") {
  ProgramBuilder builder;
  const Literal crisp =
      builder.any({{{builder.fact(1, 2)}}, {{builder.fact(1, 10)}, builder.strength(1, 10)}});
  const Literal mixed = builder.all({crisp, builder.fact(0.5, 20)});
  const Literal denied = builder.all({builder.fact(0, 8), builder.fact(0, 4), mixed});
  for (const worlds::Settings& settings : {worlds::Settings{}, with_sweeps(0)}) {
    const Results results = solve(builder.program, {crisp, mixed, denied, !denied}, settings);
    CHECK(results.estimates[0].value == TruthValue{1, 5});
    CHECK(results.estimates[1].value == TruthValue{0.5, 4});
    CHECK(results.estimates[2].value == TruthValue{0, 8});
    CHECK(results.estimates[3].value == TruthValue{1, 8});
  }
}

TEST_CASE("Intervals and histograms are those of the answer as its strengths vary") {
  const Doubtful base;
  std::mt19937_64 random(1);
  std::array<std::vector<double>, 2> truths;
  for (int draw = 0; draw < 100'000; ++draw) {
    truths[0].push_back(1 - std::pow(1 - draw_beta({0.2, 49}, random), 5));
    truths[1].push_back(draw_beta({0.4, 99}, random) * draw_beta({0.7, 99}, random) *
                        draw_beta({0.8, 99}, random));
  }
  const Approach approach = GENERATE(Approach::Exact, Approach::Sample);
  const Results results = solve(base.program, {base.infected, base.both}, {.approach = approach});
  for (std::size_t question = 0; question < truths.size(); ++question) {
    std::vector<double>& truth = truths[question];
    std::ranges::sort(truth);
    REQUIRE(results.has_histograms(question));
    CHECK_THAT(results.interval(question).low, WithinAbs(truth[5'000], 0.01));
    CHECK_THAT(results.interval(question).high, WithinAbs(truth[95'000], 0.01));
    double mass = 0;
    for (std::size_t bin = 0; bin < 16; ++bin) {
      mass += results.histograms(question)[bin];
      const auto below = std::ranges::lower_bound(truth, static_cast<double>(bin + 1) / 16) - truth.begin();
      CHECK_THAT(mass, WithinAbs(static_cast<double>(below) / 1e5, 0.03));
    }
  }
}

TEST_CASE("Intervals hold the truth nine times in ten", "[slow]") {
  std::mt19937_64 random(2);
  std::array<double, 2> held{};
  double trials = 0;
  for (std::uint64_t seed = 0; seed < 900; ++seed) {
    const ground::Program program = random_program(seed, 20);
    const Literal last(static_cast<ground::EventId>(program.events.size() - 1));
    const std::array results{solve(program, {last}, with_sweeps(32)),
                             solve(program, {last}, with_sweeps(16, Approach::Sample))};
    if (!results[0].has_histograms(0) || !results[1].has_histograms(0)) continue;
    ground::Program drawn = program;
    for (ground::Strength& strength : drawn.strengths) {
      if (strength.varies())
        strength.value.strength = std::clamp(draw_beta(strength.value, random), 1e-9, 1 - 1e-9);
    }
    const double truth = Enumeration(drawn).probability(last);
    for (std::size_t method = 0; method < 2; ++method)
      held[method] +=
          results[method].interval(0).low <= truth && truth <= results[method].interval(0).high ? 1 : 0;
    ++trials;
  }
  REQUIRE(trials > 400);
  for (const double count : held) CHECK_THAT(count / trials, WithinAbs(0.9, 0.04));
}

TEST_CASE("The worlds' noise is not taken for doubt, and more sweeps raise no confidence") {
  const double evidence = GENERATE(10.0, 1000.0);
  ProgramBuilder builder;
  const std::vector<Literal> last{builder.roads(20, 3, evidence).back()};
  const double first_order = solve(builder.program, last, with_sweeps(0)).estimates[0].value.count;
  for (const std::uint32_t sweeps : {32U, 512U}) {
    CHECK(solve(builder.program, last, with_sweeps(sweeps)).estimates[0].value.count <= first_order);
    CHECK_THAT(solve(builder.program, last, with_sweeps(sweeps, Approach::Sample)).estimates[0].value.count,
               WithinRel(first_order, 0.25));
  }
}

TEST_CASE("A histogram with two peaks gives an answer with two peaks") {
  ProgramBuilder builder;
  const Literal effect = builder.all({builder.fact(0.625, 1)}, builder.strength(0.99));
  builder.program.shapes.push_back({1.0F / 3, 0, 0, 2.0F / 3});
  for (ground::Strength& strength : builder.program.strengths) strength.shape = strength.varies() ? 1 : 0;
  const Results results = solve(builder.program, {effect}, {.sampling = {.bins = 4}});
  CHECK_THAT(results.histograms(0)[0], WithinAbs(1.0 / 3, 0.02));
  CHECK(results.histograms(0)[1] == 0);
  CHECK_THAT(results.histograms(0)[3], WithinAbs(2.0 / 3, 0.04));
}

TEST_CASE("The fold averages windows, and a weight keeps part of the start") {
  const Doubtful base;
  const auto histograms = [&](SampleSettings sampling) {
    const Results results = solve(base.program, {base.infected}, {.sampling = std::move(sampling)});
    return std::vector(results.histograms(0).begin(), results.histograms(0).end());
  };
  const auto once = histograms({.sweeps = 40});
  const auto often = histograms({.sweeps = 40, .fold_every = 16});
  const auto weighted = histograms({.sweeps = 40, .fold_weight = 0.25});
  Histogram start(16);
  fill_histogram(solve(base.program, {base.infected}, with_sweeps(0)).estimates[0].value, start);
  for (std::size_t bin = 0; bin < 16; ++bin) {
    CHECK(once[16 + bin] == once[bin]);
    CHECK_THAT(often[bin], WithinAbs(once[bin], 1e-6));
    CHECK_THAT(weighted[bin], WithinAbs(0.25 * once[bin] + 0.75 * start[bin], 1e-3));
  }
  CHECK_FALSE(std::equal(often.begin(), often.begin() + 16, often.begin() + 16));
}

TEST_CASE("Raw draws are joint, across parts that share only a strength") {
  ProgramBuilder builder;
  const auto rule = builder.strength(0.3, 10);
  const Results results =
      solve(builder.program, {builder.all({}, rule), builder.all({builder.fact(0.5)}, rule), ground::always},
            {.draws = 5});
  constexpr std::size_t row = 5 * chain_count;
  REQUIRE(results.draws.size() == 3 * row);
  CHECK(results.draws[0] != results.draws[1]);
  for (std::size_t draw = 0; draw < row; ++draw) {
    CHECK_THAT(results.draws[row + draw], WithinAbs(results.draws[draw] / 2, 1e-6));
    CHECK(results.draws[2 * row + draw] == 1);
  }
}

TEST_CASE("What is not exact is sampled, or else bounded by its best proof") {
  ProgramBuilder builder;
  std::vector<Literal> nodes = builder.roads(400, 1, 50);
  nodes[0] = builder.all({nodes.back()}, builder.strength(1e-12));
  const Results sampled = solve(builder.program, nodes);
  const Results bounded = solve(builder.program, nodes, with_sweeps(0));
  const Results focused = solve(builder.program, nodes, {.focus = {{0}}});
  CHECK(bounded.worlds == 0);
  CHECK(focused.estimates[0].method == Method::Sampled);
  CHECK(bounded.estimates[0].method == Method::Bound);
  CHECK(bounded.estimates[0].value.strength > 0);
  CHECK(sampled.worst_error < 0.01);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    CHECK(sampled.estimates[node].value.strength >= bounded.estimates[node].value.strength);
    if (node > 0) CHECK(numbers_of(focused, node) == numbers_of(bounded, node));
  }
  CHECK(solve(builder.program, nodes, with_sweeps(3)).worlds ==
        3 * solve(builder.program, nodes, with_sweeps(1)).worlds);
}

TEST_CASE("A loop too large for the cache is closed in every world") {
  ProgramBuilder builder;
  const std::vector<Literal> nodes = builder.roads(20'000, 1);
  // Each holds where a road leads from a node that is reached to one that is not.
  std::vector<Literal> gaps;
  for (const Literal node : std::span(nodes).subspan(1)) {
    const ground::Program& program = builder.program;
    const auto roads = program.derivations_of(program[node.event()]);
    if (roads.empty()) continue;
    const auto body = program.literals_of(roads.back());
    gaps.push_back(builder.all({body[0], body[1], !node}));
  }
  const Results results = solve(builder.program, gaps, with_sweeps(1, Approach::Sample));
  for (const worlds::Estimate& gap : results.estimates) REQUIRE(gap.value.strength == 0);
}

TEST_CASE("Exact answers may be demanded, at a larger budget") {
  ProgramBuilder builder;
  const std::vector<Literal> last{builder.roads(52, 1).back()};
  const worlds::Estimate sampled = solve(builder.program, last).estimates[0];
  const worlds::Estimate exact = solve(builder.program, last, {.approach = Approach::Exact}).estimates[0];
  CHECK(sampled.method == Method::Sampled);
  CHECK(exact.method == Method::Exact);
  CHECK_THAT(sampled.value.strength, WithinAbs(exact.value.strength, 4 * sampled.error));
}

TEST_CASE("Too few worlds are reported, and a stop leaves bounds") {
  ProgramBuilder builder;
  const std::vector<Literal> nodes = builder.roads(60'000, 1);
  const Results noisy = solve(builder.program, nodes, with_sweeps(1));
  CHECK(noisy.unsettled_count > noisy.unsettled.size());
  CHECK(noisy.unsettled.at(0).second.error == noisy.worst_error);

  std::stop_source stop;
  stop.request_stop();
  const Results stopped = worlds::answer(builder.program, nodes, {}, {.stop = stop.get_token()});
  CHECK(stopped.stop == StopReason::Interrupted);
  CHECK(stopped.estimates[noisy.unsettled[0].first].method == Method::Bound);
}

TEST_CASE("A stop ends the folding of a very large program, and leaves its answers unknown") {
  ProgramBuilder builder;
  const auto link = builder.strength(0.5);
  Literal last = builder.fact(0.5);
  for (int step = 0; step < 400'000; ++step) last = builder.all({last}, link);
  const Results late =
      worlds::answer(builder.program, {&last, 1}, {}, {.deadline = std::chrono::steady_clock::now()});
  CHECK(late.stop == StopReason::Timeout);
  CHECK_FALSE(late.estimates.at(0).value.known());
}

TEST_CASE("Neither threads, unrelated knowledge nor the order of derivations change an answer") {
  ProgramBuilder builder;
  std::vector<Literal> questions = builder.roads(300, 1, 40);
  questions.push_back(builder.roads(16, 2, 40).back());
  const std::size_t count = questions.size();
  Results alone;
  with_threads(1, [&] { alone = solve(builder.program, questions); });

  for (const Literal node : builder.roads(200, 3, 40)) questions.push_back(node);
  for (const Literal node : std::span(questions).first(count - 1)) {
    const ground::Event& event = builder.program[node.event()];
    std::ranges::reverse(std::span(builder.program.derivations).subspan(event.first, event.count));
  }
  Results together;
  with_threads(2, [&] { together = solve(builder.program, questions); });
  for (std::size_t question = 0; question < count; ++question)
    REQUIRE(numbers_of(alone, question) == numbers_of(together, question));
}

TEST_CASE("Every instruction set samples the same worlds") {
  ProgramBuilder builder{random_program(1, 20)};
  builder.roads(40, 1, 20);
  const std::vector<Literal> questions = all_literals(builder.program);
  const Results widest = solve(builder.program, questions, with_sweeps(8, Approach::Sample));
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target | HWY_SCALAR | HWY_EMU128);
    const Results results = solve(builder.program, questions, with_sweeps(8, Approach::Sample));
    hwy::SetSupportedTargetsForTest(0);
    for (std::size_t question = 0; question < questions.size(); ++question) {
      const TruthValue value = widest.estimates[question].value;
      CHECK_THAT(results.estimates[question].value.strength, WithinAbs(value.strength, 1e-4));
      CHECK_THAT(results.estimates[question].value.count, WithinRel(value.count, 0.02));
    }
  }
}

TEST_CASE("Memory sweeps again only what rests on a change") {
  Doubtful base;
  const std::vector questions{base.infected, base.storm, base.both};
  worlds::Memory memory;
  CHECK(solve(base.program, questions, {}, &memory).sampled == 3);
  base.program.strengths.back().value.count = 5;
  const Results again = solve(base.program, questions, {}, &memory);
  CHECK(again.reused == 2);
  CHECK(again.sampled == 1);
  const Results fresh = solve(base.program, questions);
  for (std::size_t question = 0; question < questions.size(); ++question)
    CHECK(numbers_of(again, question) == numbers_of(fresh, question));
  CHECK(solve(base.program, questions, {.sampling = {.seed = 2}}, &memory).reused == 0);
}

TEST_CASE("Priors read a strength only when a question first needs it") {
  ProgramBuilder builder;
  const Literal easy = builder.fact(0.5, 10);
  const Literal hard = builder.roads(400, 1).back();
  const auto later = builder.strength(0);
  const std::vector effects{builder.all({easy}, later), builder.all({hard}, later)};
  const RunControl control;
  worlds::Priors priors(builder.program, control);
  CHECK(priors.of(easy).value == TruthValue{0.5, 10});
  CHECK(priors.of(hard).method == Method::Sampled);
  builder.program.strengths[index_of(later)].value.strength = 0.5;
  CHECK(priors.of(effects[0]).value.strength == 0.25);
  const worlds::Estimate estimate = priors.of(effects[1]);
  CHECK_THAT(estimate.value.strength,
             WithinAbs(solve(builder.program, {hard}).estimates[0].value.strength / 2, 4 * estimate.error));
}

TEST_CASE("Influences are the answers with a strength set to 1 and to 0") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const ground::Program program = random_program(seed);
    const bool has_logistic =
        std::ranges::count(program.events, ground::Event::Kind::Logistic, &ground::Event::kind) > 0;
    if (!program.choices.empty() || has_logistic) continue;
    const Literal last(static_cast<ground::EventId>(program.events.size() - 1));
    double before = 1;
    for (const auto& [strength, if_one, if_zero] : worlds::influences(program, last, 3, {}, {})) {
      for (const auto& [value, found] : {std::pair(1.0, if_one), std::pair(0.0, if_zero)}) {
        ground::Program changed = program;
        changed.strengths[index_of(strength)].value.strength = value;
        REQUIRE_THAT(found, WithinAbs(Enumeration(changed).probability(last), 1e-11));
      }
      REQUIRE(std::abs(if_one - if_zero) <= std::exchange(before, std::abs(if_one - if_zero)) + 1e-6);
    }
  }
}

TEST_CASE("A bottleneck has the most influence among hundreds of strengths") {
  ProgramBuilder builder;
  std::vector<ProgramBuilder::Clause> routes;
  for (int route = 0; route < 200; ++route) routes.push_back({{builder.fact(0.01)}});
  const Literal premise = GENERATE(false, true) ? builder.any(routes) : builder.roads(300, 1).back();
  const auto bottleneck = builder.strength(0.2);
  const Literal effect = builder.all({premise}, bottleneck);
  const auto found = worlds::influences(builder.program, effect, 2, with_sweeps(2), {});
  REQUIRE(found.size() == 2);
  CHECK(found[0].strength == bottleneck);
  CHECK(found[0].if_zero == 0);
  CHECK_THAT(found[0].if_one, WithinAbs(solve(builder.program, {premise}).estimates[0].value.strength, 0.01));
}

}  // namespace
}  // namespace credence::testing
