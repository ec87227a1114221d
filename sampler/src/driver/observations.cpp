// The most probable world, by max-product on the junction tree or else by simulated annealing; and each
// observation's effect, by leaving it out.
#include "credence/sampler/observations.hpp"

#include <cmath>
#include <utility>

#include "credence/exact/junction/junction_tree.hpp"
#include "driver/answer.hpp"
#include "posterior/conflicts.hpp"
#include "posterior/exact_model.hpp"
#include "posterior/gibbs.hpp"

namespace credence::worlds {
namespace {

ProbableWorld world_of(const ground::Program& program, const junction::FactorGraph& graph,
                       std::span<const std::uint32_t> values) {
  ProbableWorld world;
  for (std::uint32_t id = 0; id < program.events.size(); ++id) {
    const ground::Event& event = program.events[id];
    const std::optional<junction::Test> test = graph.event_tests[id];
    if (!test) continue;
    const bool holds = test->holds_for(values[test->variable]);
    const bool has_coin = std::ranges::any_of(
        program.derivations_of(event),
        [&](const ground::Derivation& derivation) { return !program[derivation.strength].is_crisp(); });
    if (event.kind == ground::Event::Kind::Outcome ? holds : has_coin)
      world.literals.emplace_back(ground::EventId{id}, !holds);
  }
  return world;
}

std::optional<ProbableWorld> search_world(const ground::Schedule& schedule, const Settings& settings,
                                          const RunControl& control) {
  const ground::Program& program = schedule.program();
  junction::Shape shape = posterior::sampled_gates;
  shape.keeps_choices = true;
  const junction::FactorGraph graph(schedule, program.observations, {}, shape);
  if (graph.is_contradictory) return std::nullopt;
  const posterior::LaneModel model(graph, junction::StrengthValues(program));
  posterior::Gibbs gibbs({model, {}, control, settings.sampling.seed});
  if (!gibbs.burn_in()) return std::nullopt;
  return world_of(program, graph, gibbs.best_world());
}

}  // namespace

std::optional<ProbableWorld> most_probable_world(const ground::Program& program, const Settings& settings,
                                                 const RunControl& control) {
  const ground::Schedule schedule(program);
  const junction::StrengthValues stated(program);
  // A gate that is added between coins would be maximised where it should be summed out. That gives a
  // probable world, but maybe not the most probable one.
  for (const bool splits_coins : {false, true}) {
    const junction::FactorGraph graph(
        schedule, program.observations, {},
        {.fan_in = junction::narrow_gates.fan_in, .splits_coins = splits_coins, .keeps_choices = true});
    const auto tree = junction::JunctionTree::build(graph, posterior::tuning::exact_entries, control);
    if (!tree) continue;
    const auto mode = tree->mode(stated, control);
    if (!mode || std::isinf(mode->log_weight)) return std::nullopt;
    ProbableWorld world = world_of(program, graph, mode->values);
    if (const auto sums = splits_coins ? std::nullopt : tree->posteriors(stated, {}, control)) {
      world.probability = std::exp(mode->log_weight - sums->log_likelihoods[0]);
    }
    return world;
  }
  return search_world(schedule, settings, control);
}

std::vector<ObservationEffect> observation_effects(const ground::Program& program, ground::Literal question,
                                                   std::size_t most, const Settings& settings,
                                                   const RunControl& control) {
  const ground::Parts parts(program, {&question, 1});
  ground::Part part = part_of_question(parts);
  if (part.program.observations.empty() || part.questions.empty() || most == 0) return {};
  for (ground::Strength& strength : part.program.strengths) strength.value.count = certain;

  posterior::ObservationSet candidates =
      posterior::nearest_observations(part.program, part.questions[0].event());
  const double call_work = posterior::tuning::lowering_work * posterior::size_of(part.program);
  candidates.resize(
      std::min({candidates.size(), posterior::affordable_reasons(part.program, 1),
                std::max(most, static_cast<std::size_t>(posterior::tuning::optional_work / call_work))}));
  const Settings plain{.approach = settings.approach, .sampling = settings.sampling};
  const auto estimate = [&] {
    const Results results =
        answer_among(4 * candidates.size(), part.program, part.questions, plain, control, nullptr);
    return results.impossible.empty() ? results.estimates[0] : Estimate{};
  };
  const Estimate given_all = estimate();
  const auto shift_of = [&](double probability) { return std::abs(probability - given_all.value.strength); };

  std::vector<ObservationEffect> effects;
  for (const std::uint32_t place : candidates) {
    const ground::Literal observation = std::exchange(part.program.observations[place], ground::always);
    const Estimate without = estimate();
    part.program.observations[place] = observation;
    if (!given_all.value.known() || !without.value.known() || control.should_stop()) break;
    // What rounding or sampling alone could have done is no effect.
    const double noise = 2 * std::hypot(given_all.error, without.error) +
                         posterior::tuning::rounding * given_all.value.strength;
    if (shift_of(without.value.strength) > noise)
      effects.push_back({part.observation_places[place], without.value.strength});
  }
  // As floats, so that rounding does not order observations that matter alike.
  std::ranges::sort(effects, {}, [&](const ObservationEffect& effect) {
    return std::pair(-static_cast<float>(shift_of(effect.without)), effect.observation);
  });
  effects.resize(std::min(most, effects.size()));
  return effects;
}

}  // namespace credence::worlds
