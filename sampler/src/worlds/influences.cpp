// Birnbaum's importance of each strength. A cheap ranking picks the candidates, and each is then answered
// twice.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>

#include "credence/exact/compiler.hpp"
#include "credence/rules/ground/best_proofs.hpp"
#include "job.hpp"
#include "tuning.hpp"

namespace credence::worlds {
namespace {

/// For each strength, the sum over its coins of how probable the best proof through the coin is, beside the
/// best of all. This is Dijkstra's algorithm downwards, from the question and the observations.
std::vector<double> weigh_by_proofs(const ground::Schedule& schedule, ground::Literal question) {
  const ground::Program& program = schedule.program();
  ground::BestProofs proofs(schedule);
  std::vector<double> weights(program.strengths.size());
  std::vector<bool> is_done(program.events.size());
  std::priority_queue<std::pair<double, ground::EventId>> open;
  open.emplace(1, question.event());
  for (const ground::Literal observation : program.observations) open.emplace(1, observation.event());
  while (!open.empty()) {
    const auto [weight, id] = open.top();
    open.pop();
    if (is_done[index_of(id)]) continue;
    is_done[index_of(id)] = true;
    const ground::Event& event = program[id];
    if (event.kind == ground::Event::Kind::Outcome &&
        program.choices[event.first].table == ground::Choice::no_table)
      weights[index_of(program.strength_of(id))] += weight;
    const ground::Proof best = proofs.of(ground::Literal(id));
    for (const ground::Derivation& derivation : program.derivations_of(event)) {
      const double own =
          best.exists() ? weight * std::exp(std::min(0.0, best.cost - proofs.through(id, derivation).cost))
                        : weight;
      weights[index_of(derivation.strength)] += own;
      for (const ground::Literal literal : program.literals_of(derivation)) {
        if (!is_done[index_of(literal.event())]) open.emplace(own, literal.event());
      }
    }
  }
  return weights;
}

/// The strengths that may matter most: by the exact gradient if there is one, else by their proofs.
std::vector<std::uint32_t> find_candidates(const ground::Part& part, std::size_t most,
                                           const RunControl& control) {
  const ground::Program& program = part.program;
  std::vector<std::uint32_t> strengths;
  for (std::uint32_t place = 0; place < program.strengths.size(); ++place) {
    if (!program.strengths[place].is_crisp()) strengths.push_back(place);
  }
  if (strengths.size() <= most) return strengths;

  const ground::Schedule schedule(program);
  exact::Circuit circuit(program);
  std::optional<exact::Wire> wire;
  if (program.observations.empty())
    wire = exact::Compiler(schedule, circuit, exact::Effort::Brief, control).probability(part.questions[0]);
  const std::vector<double> weights =
      wire ? circuit.gradient(*wire) : weigh_by_proofs(schedule, part.questions[0]);
  std::ranges::partial_sort(
      strengths, strengths.begin() + static_cast<std::ptrdiff_t>(most), std::greater{},
      [&](std::uint32_t place) { return std::pair(std::abs(weights[place]), program.strengths[place].key); });
  strengths.resize(most);
  return strengths;
}

void set_strength(ground::Program& program, std::uint32_t place, double value) {
  for (const ground::Choice& choice : program.choices) {
    const std::size_t first = index_of(choice.first_strength);
    if (value < 1 || choice.table != ground::Choice::no_table || place < first ||
        place >= first + choice.size)
      continue;
    for (ground::Strength& other : std::span(program.strengths).subspan(first, choice.size))
      other.value.strength = 0;
  }
  program.strengths[place].value.strength = value;
}

}  // namespace

std::vector<Influence> influences(const ground::Program& program, ground::Literal question, std::size_t most,
                                  const Settings& settings, const RunControl& control) {
  const ground::Parts parts(program, {&question, 1});
  ground::Part part;
  for (std::size_t index = 0; index < parts.size() && part.questions.empty(); ++index) part = parts[index];
  if (part.questions.empty() || most == 0) return {};
  for (ground::Strength& strength : part.program.strengths) strength.value.count = certain;

  most = std::min(most, part.program.strengths.size());
  const std::vector<std::uint32_t> candidates =
      find_candidates(part, 2 * most + tuning::spare_influences, control);
  const Settings plain{.approach = settings.approach, .sampling = settings.sampling};
  const std::vector<ground::Strength> stated = part.program.strengths;
  const auto probability = [&]() -> std::optional<double> {
    const Results results =
        answer_among(2 * candidates.size() + 1, part.program, part.questions, plain, control, nullptr);
    part.program.strengths = stated;
    return results.impossible.empty() ? std::optional(results.estimates[0].value.strength) : std::nullopt;
  };
  // A value that the observations rule out changes nothing.
  const double unchanged = part.program.observations.empty() ? 0 : probability().value_or(0);
  const auto probability_with = [&](std::uint32_t place, double value) {
    set_strength(part.program, place, value);
    return probability().value_or(unchanged);
  };

  std::vector<Influence> found;
  for (const std::uint32_t place : candidates) {
    const Influence influence{part.strength_places[place], probability_with(place, 1),
                              probability_with(place, 0)};
    if (control.should_stop()) break;
    if (influence.if_one != influence.if_zero) found.push_back(influence);
  }
  std::ranges::sort(found, std::greater{}, [&](const Influence& influence) {
    // As floats, so that rounding does not order strengths that matter alike.
    return std::pair(static_cast<float>(std::abs(influence.if_one - influence.if_zero)),
                     program[influence.strength].key);
  });
  found.resize(std::min(most, found.size()));
  return found;
}

}  // namespace credence::worlds
