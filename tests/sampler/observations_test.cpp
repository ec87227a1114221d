// Conditioning on models whose answers are known in closed form, or exactly from the junction tree.
#include "credence/sampler/observations.hpp"

#include <cmath>

#include "catch.hpp"
#include "observed_models.hpp"

namespace credence::testing {
namespace {

const worlds::Settings by_sampling{.approach = worlds::Approach::Sample};

worlds::Results posteriors_of(const ObservedModel& model, const worlds::Settings& settings = {}) {
  return worlds::answer(model.program, model.questions, settings, {});
}

void check_sampling_agrees(const ObservedModel& model) {
  const worlds::Results exact = posteriors_of(model, {.approach = worlds::Approach::Exact});
  const worlds::Results sampled = posteriors_of(model, by_sampling);
  REQUIRE(exact.stop == StopReason::Complete);
  CHECK(sampled.unsettled_count == 0);
  for (std::size_t question = 0; question < model.questions.size(); ++question) {
    const worlds::Estimate& estimate = sampled.estimates[question];
    CHECK_THAT(estimate.value.strength,
               WithinAbs(exact.estimates[question].value.strength, 6 * estimate.error + 1e-3));
  }
}

/// A hidden state that seldom changes, seen through noise at each step.
ObservedModel hidden_chain(int steps, double noise, double count = certain) {
  ObservedModel model;
  const auto stays = model.strength(0.99, count);
  const auto starts = model.strength(0.01, count);
  const auto hit = model.strength(1 - noise);
  const auto false_alarm = model.strength(noise);
  Literal state = model.fact(0.5);
  for (int step = 0; step < steps; ++step) {
    model.questions.push_back(state = model.any({{{state}, stays}, {{!state}, starts}}));
    const Literal reading = model.any({{{state}, hit}, {{!state}, false_alarm}});
    model.observe((mix_hash(4, step) % 3 == 0) != (step / 40 % 2 == 0) ? reading : !reading);
  }
  return model;
}

/// Each cell takes one of so many colours, and neighbours never share one.
ObservedModel coloured_grid(std::size_t side, std::size_t colours, std::vector<std::vector<Literal>>& cells) {
  ObservedModel model;
  for (std::size_t cell = 0; cell < side * side; ++cell) {
    cells.push_back(model.choice(std::vector(colours, 1 / static_cast<double>(colours))));
    model.questions.push_back(cells[cell][0]);
    for (std::size_t colour = 0; colour < colours; ++colour) {
      if (cell % side > 0) model.forbid({{{cells[cell][colour], cells[cell - 1][colour]}}});
      if (cell >= side) model.forbid({{{cells[cell][colour], cells[cell - side][colour]}}});
    }
  }
  return model;
}

TEST_CASE("no run of observations is too unlikely") {
  // The first half speak for the cause by 10^3000 to 1, and the second half take it all back but a factor of
  // 100.
  const bool has_loop = GENERATE(false, true);
  ObservedModel model;
  const Literal coin = model.fact(0.01);
  const Literal looped = model.declare();
  model.define(looped, {{{coin}}, {{looped}}});
  const Literal cause = has_loop ? looped : coin;
  const std::array rates{model.strength(0.5), model.strength(0.005)};
  for (int reading = 0; reading < 3001; ++reading) {
    model.observe(
        model.any({{{cause}, rates[reading > 1500 ? 1 : 0]}, {{!cause}, rates[reading > 1500 ? 0 : 1]}}));
  }
  model.questions = {cause};
  const worlds::Estimate estimate = posteriors_of(model).estimates[0];
  CHECK(estimate.method == Method::Exact);
  CHECK_THAT(estimate.value.strength, WithinRel(1 / 1.99, 1e-7));
}

TEST_CASE("an event with a thousand causes stays exact, and samples well", "[slow]") {
  ObservedModel model;
  std::vector<ObservedModel::Clause> causes;
  const auto sets_off = model.strength(0.5);
  for (int cause = 0; cause < 1000; ++cause)
    causes.push_back({{model.fact(cause == 0 ? 1e-3 : 3e-6)}, sets_off});
  model.observe(model.any(causes));
  model.questions = {causes[0].body[0]};
  const double others_fail = std::pow(1 - 1.5e-6, 999);
  const double expected = 1e-3 * (1 - others_fail / 2) / (1 - others_fail * (1 - 0.5e-3));
  const worlds::Estimate exact = posteriors_of(model).estimates[0];
  CHECK(exact.method == Method::Exact);
  CHECK_THAT(exact.value.strength, WithinRel(expected, 1e-9));
  const worlds::Estimate sampled =
      posteriors_of(model, {.approach = worlds::Approach::Sample, .sampling = {.sweeps = 400}}).estimates[0];
  CHECK_THAT(sampled.value.strength, WithinAbs(expected, 5 * sampled.error));
  CHECK(sampled.error < 0.05);
}

TEST_CASE("findings that share their causes stay exact", "[slow]") {
  ObservedModel model;
  for (int cause = 0; cause < 200; ++cause) model.questions.push_back(model.fact(0.02));
  const auto shows = model.strength(0.3);
  for (int finding = 0; finding < 10; ++finding) {
    std::vector<ObservedModel::Clause> causes;
    for (const Literal cause : model.questions) causes.push_back({{cause}, shows});
    model.observe(model.any(causes));
  }
  // Only the number of causes matters, and it is binomial.
  double chance = std::pow(0.98, 200);
  double total = 0;
  double causes = 0;
  for (int count = 0; count <= 200; chance *= (200.0 - count) / (count + 1) * 0.02 / 0.98, ++count) {
    const double weight = chance * std::pow(1 - std::pow(0.7, count), 10);
    total += weight;
    causes += weight * count;
  }
  CHECK_THAT(posteriors_of(model).estimates[7].value.strength, WithinRel(causes / total / 200, 1e-9));
}

TEST_CASE("a hidden Markov model of annotated disjunctions is exact with many states") {
  constexpr std::size_t count = 30;
  ObservedModel model;
  std::vector<Literal> states = model.choice(std::vector(count, 1.0 / count));
  model.questions = {states[3]};
  for (int step = 0; step < 20; ++step) {
    std::vector<std::vector<ObservedModel::Clause>> reasons(count);
    for (std::size_t from = 0; from < count; ++from) {
      std::vector chances(count, 0.1 / count);
      chances[from] += 0.9;
      const auto moves = model.choice(chances);
      for (std::size_t to = 0; to < count; ++to) reasons[to].push_back({{states[from], moves[to]}});
    }
    for (std::size_t to = 0; to < count; ++to) states[to] = model.any(reasons[to]);
  }
  model.observe(states[3]);
  const worlds::Estimate estimate = posteriors_of(model).estimates[0];
  const double kept = std::pow(0.9, 20);
  CHECK(estimate.method == Method::Exact);
  CHECK_THAT(estimate.value.strength, WithinRel(kept + (1 - kept) / count, 1e-9));
}

TEST_CASE("chains and grids are sampled to within their stated errors", "[slow]") {
  check_sampling_agrees(hidden_chain(200, 0.3));
  check_sampling_agrees(constrained_grid(8, 12, 0.5));
  std::vector<std::vector<Literal>> cells;
  ObservedModel colouring = coloured_grid(7, 3, cells);
  colouring.observe(cells[24][0]);
  check_sampling_agrees(colouring);
}

TEST_CASE("blocks move a long chain of equivalences, which no single flip can", "[slow]") {
  ObservedModel model;
  double odds = 1;
  for (int link = 0; link < 300; ++link) {
    const double chance = link == 0 ? 0.7 : link % 2 == 0 ? 0.9 : 0.1;
    odds *= chance / (1 - chance);
    model.questions.push_back(model.fact(chance));
  }
  for (int link = 1; link < 300; ++link) {
    const Literal one = model.questions[link * 7 % 300];
    const Literal other = model.questions[(link - 1) * 7 % 300];
    model.forbid({{{one, !other}}, {{!one, other}}});
  }
  const worlds::Estimate estimate = posteriors_of(model, by_sampling).estimates[100];
  CHECK(estimate.method == Method::Sampled);
  CHECK_THAT(estimate.value.strength, WithinAbs(odds / (1 + odds), 0.015));
}

TEST_CASE("chains that stay apart say so") {
  // All cells agree, one way or the other, and the grid is too wide for any block to turn it over.
  ObservedModel model = constrained_grid(40, 40, 0.75);
  for (ground::Strength& leaning : std::span(model.program.strengths).subspan(1, 3))
    leaning.value.strength = 0.5;
  const worlds::Results results =
      posteriors_of(model, {.approach = worlds::Approach::Sample, .sampling = {.sweeps = 400}});
  CHECK(results.unsettled_count == model.questions.size());
  CHECK(results.unsettled.at(0).second.state != Unsettled::State::Noisy);
  CHECK(results.estimates[0].error > 0.08);
  CHECK_THAT(results.estimates[0].value.strength, WithinAbs(0.5, 4 * results.estimates[0].error));
}

TEST_CASE("doubt passes through conditioning, by every method", "[slow]") {
  ObservedModel model;
  const Literal worn = model.fact(0.2, 99);
  model.observe(model.any({{{worn}, model.strength(0.9, 99)}, {{!worn}, model.strength(0.1, 99)}}));
  model.questions = {worn};
  // By the delta method, on the log-odds.
  const double mean = 0.18 / 0.26;
  const double deviation = mean * (1 - mean) * std::sqrt((1 / 0.16 + 1.0 / 9 + 9) / 100);
  const worlds::Results plain = posteriors_of(model, {.sampling = {.sweeps = 0}});
  CHECK_FALSE(plain.has_histograms(0));
  CHECK_THAT(plain.estimates[0].value.count,
             WithinRel(mean * (1 - mean) / (deviation * deviation) - 1, 1e-3));
  for (const worlds::Settings& settings : {worlds::Settings{}, by_sampling}) {
    const worlds::Results results = posteriors_of(model, settings);
    REQUIRE(results.has_histograms(0));
    const double slack = settings.approach == worlds::Approach::Sample ? 0.03 : 0.01;
    CHECK_THAT(results.interval(0).low, WithinAbs(0.548, slack));
    CHECK_THAT(results.interval(0).high, WithinAbs(0.820, slack));
  }

  ObservedModel chain = hidden_chain(100, 0.3, 300);
  chain.questions = {chain.questions[40]};
  const double ratio = posteriors_of(chain, by_sampling).estimates[0].value.count /
                       posteriors_of(chain).estimates[0].value.count;
  CHECK_THAT(std::log2(ratio), WithinAbs(0, 1));
}

TEST_CASE("posteriors are the same bytes on one thread and on two", "[slow]") {
  std::vector<std::vector<Literal>> cells;
  const std::array models{constrained_grid(80, 80, 0.4, 50), constrained_grid(12, 14, 0.4, 50),
                          coloured_grid(50, 4, cells), hidden_chain(6, 0.3, 50)};
  for (const ObservedModel& model : models) {
    const auto approach = &model == &models[1] ? worlds::Approach::Exact : worlds::Approach::Sample;
    std::array<std::vector<double>, 2> seen;
    for (const unsigned threads : {1U, 2U}) {
      with_threads(threads, [&] {
        const std::uint32_t sweeps = &model == &models[1] ? 1 : &model == &models[2] ? 32 : 64;
        for (const worlds::Estimate& estimate :
             posteriors_of(model, {.approach = approach, .sampling = {.sweeps = sweeps}}).estimates) {
          seen[threads - 1].insert(seen[threads - 1].end(),
                                   {estimate.value.strength, estimate.value.count, estimate.error});
        }
      });
    }
    CHECK(seen[0] == seen[1]);
  }
}

TEST_CASE("impossible observations are named, even in a model too wide to be exact") {
  const std::size_t side = GENERATE(3, 30);
  std::vector<std::vector<Literal>> cells;
  ObservedModel model = coloured_grid(side, 3, cells);
  // The neighbours of the cell (1, 1) use up its colours.
  const auto first = static_cast<std::uint32_t>(model.program.observations.size());
  for (const Literal seen : {cells[1][0], cells[side][1], cells[side + 2][2], cells.back()[0]})
    model.observe(seen);
  const auto conflict = posteriors_of(model, {.sampling = {.sweeps = 64}}).impossible;
  REQUIRE(conflict.size() == 6);
  CHECK(std::vector(conflict.begin() + 3, conflict.end()) == std::vector{first, first + 1, first + 2});
}

TEST_CASE("a posterior is never replaced by a bound") {
  const ObservedModel model = constrained_grid(30, 30, 0.1);
  CHECK(posteriors_of(model, {.sampling = {.sweeps = 0}}).estimates[0].method == Method::Sampled);
  std::stop_source source;
  source.request_stop();
  const worlds::Results stopped =
      worlds::answer(model.program, model.questions, {}, {.stop = source.get_token()});
  CHECK(stopped.stop == StopReason::Interrupted);
  CHECK_FALSE(stopped.estimates[0].value.known());
}

TEST_CASE("an alarm is explained by its likeliest cause, and by the report that matters most") {
  ObservedModel model;
  const Literal burglary = model.fact(0.01);
  const Literal quake = model.fact(0.002);
  const Literal alarm = model.any({{{burglary}, model.strength(0.9)}, {{quake}, model.strength(0.5)}});
  const Literal news = model.any({{{quake}, model.strength(0.8)}, {{}, model.strength(0.0001)}});
  const Literal rain = model.fact(0.3);
  model.program.observations = {alarm, rain, news};

  const auto world = worlds::most_probable_world(model.program, {}, {});
  REQUIRE(world);
  CHECK(world->literals == std::vector{!burglary, quake, alarm, news, rain});
  const double heard = 1 - 0.2 * 0.9999;
  const double only_quake = 0.99 * 0.002 * 0.5 * heard;
  const double only_burglary = 0.01 * 0.998 * 0.9;
  const double both = 0.01 * 0.002 * 0.95;
  CHECK_THAT(world->probability.value(),
             WithinRel(only_quake / (only_quake + only_burglary * 0.0001 + both * heard), 1e-9));

  const auto effects = worlds::observation_effects(model.program, burglary, 5, {}, {});
  REQUIRE(effects.size() == 2);
  CHECK(effects[0].observation == 2);
  CHECK_THAT(effects[0].without,
             WithinRel((only_burglary + both) / (only_burglary + both + only_quake / heard), 1e-9));
  CHECK(effects[1].observation == 0);
  CHECK_THAT(effects[1].without, WithinRel(0.01, 1e-9));
}

TEST_CASE("through a loop, the most probable world is searched for") {
  ObservedModel model;
  const Literal likely = model.fact(0.3);
  const Literal unlikely = model.fact(0.1);
  const Literal second = model.declare();
  const Literal first = model.any({{{likely}}, {{second}}});
  model.observe(model.define(second, {{{unlikely}}, {{first}}}));
  const auto world = worlds::most_probable_world(model.program, {}, {});
  REQUIRE(world);
  CHECK(world->literals == std::vector{likely, !unlikely});
  CHECK_FALSE(world->probability);
}

}  // namespace
}  // namespace credence::testing
