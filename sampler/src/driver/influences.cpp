// Birnbaum's importance of each strength. A cheap ranking picks the candidates, and each is then set to 1 and
// to 0.
#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

#include "credence/atomspace/parallel.hpp"
#include "credence/exact/compiler.hpp"
#include "credence/rules/ground/best_proofs.hpp"
#include "driver/answer.hpp"
#include "posterior/exact_model.hpp"
#include "worlds/sampled_answers.hpp"
#include "worlds/tuning.hpp"
#include "worlds/world_kernel.hpp"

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

class Influences {
 public:
  Influences(ground::Part& part, const Settings& settings, const RunControl& control)
      : program_(part.program),
        questions_(part.questions),
        settings_{.approach = settings.approach, .sampling = settings.sampling},
        control_(control),
        schedule_(program_, ground::Poll(control)) {
    for (ground::Strength& strength : program_.strengths) strength.value.count = certain;
    if (is_conditioned()) return;
    exact::Circuit circuit(program_);
    const auto effort = settings.approach == Approach::Exact ? exact::Effort::Thorough : exact::Effort::Brief;
    if (const auto wire = exact::Compiler(schedule_, circuit, effort, control).probability(questions_[0])) {
      probability_ = circuit[*wire].yes;
      gradient_ = circuit.gradient(*wire);
    }
  }

  /// At least the `most` greatest, as far as the first ranking can tell. Strengths are those of the part.
  std::vector<Influence> find(std::size_t most) {
    choose_candidates(most);
    const bool samples = settings_.approach != Approach::Exact && settings_.sampling.sweeps != 0U;
    gradient_.empty() && samples && !is_conditioned() ? sample() : answer_again();
    if (control_.should_stop()) found_.clear();
    return std::move(found_);
  }

 private:
  struct Change {
    ground::StrengthId strength;
    double value;
  };

  [[nodiscard]] bool is_conditioned() const {
    return !program_.observations.empty() || !program_.tables.empty();
  }
  [[nodiscard]] double derivations() const {
    return static_cast<double>(program_.derivations.size() + program_.choices.size());
  }

  /// By the exact gradient if there is one, else by their proofs.
  void choose_candidates(std::size_t most) {
    for (std::uint32_t place = 0; place < program_.strengths.size(); ++place) {
      if (!program_.strengths[place].is_crisp()) found_.push_back({ground::StrengthId{place}});
    }
    most = std::min(most, found_.size());
    const std::size_t limit = is_conditioned() ? posterior::affordable_reasons(program_, 2) : found_.size();
    const double affordable =
        tuning::work_of_influences / (2 * tuning::least_batches * tuning::work_of_derivation * derivations());
    const std::size_t count = std::min(
        limit, std::clamp(static_cast<std::size_t>(affordable), most, 2 * most + tuning::spare_influences));
    if (found_.size() <= count) return;
    const std::vector<double> weights =
        gradient_.empty() ? weigh_by_proofs(schedule_, questions_[0]) : gradient_;
    std::ranges::partial_sort(found_, found_.begin() + static_cast<std::ptrdiff_t>(count), std::greater{},
                              [&](const Influence& candidate) {
                                return std::pair(std::abs(weights[index_of(candidate.strength)]),
                                                 program_[candidate.strength].key);
                              });
    found_.resize(count);
  }

  /// The last is that of the strength itself.
  [[nodiscard]] std::vector<Change> changes_for(ground::StrengthId strength, double value) const {
    std::vector<Change> changes;
    const auto choice = std::ranges::find_if(program_.choices, [&](const ground::Choice& one) {
      return one.table == ground::Choice::no_table &&
             index_of(strength) - index_of(one.first_strength) < one.size;
    });
    for (std::size_t other = 0; value == 1 && choice != program_.choices.end() && other < choice->size;
         ++other)
      changes.push_back({static_cast<ground::StrengthId>(index_of(choice->first_strength) + other), 0});
    changes.push_back({strength, value});
    return changes;
  }

  /// Whether the probability is linear in the strength, as it is in that of a single coin.
  [[nodiscard]] bool is_linear(ground::StrengthId strength) const {
    std::size_t coins = 0;
    for (const ground::Event& event : program_.events) {
      const auto own =
          std::ranges::count(program_.derivations_of(event), strength, &ground::Derivation::strength);
      if (own > 0 && event.kind == ground::Event::Kind::Logistic) return false;
      coins += own;
    }
    return coins == 1 && changes_for(strength, 1).size() == 1;
  }

  /// Nothing if the observations rule the changes out.
  std::optional<double> answer_with(const std::vector<Change>& changes) {
    const std::vector<ground::Strength> stated = program_.strengths;
    for (const auto [strength, value] : changes)
      program_.strengths[index_of(strength)].value.strength = value;
    const Results results =
        answer_among(2 * found_.size() + 1, program_, questions_, settings_, control_, nullptr);
    program_.strengths = stated;
    return results.impossible.empty() ? std::optional(results.estimates[0].value.strength) : std::nullopt;
  }

  void answer_again() {
    if (!program_.observations.empty()) probability_ = answer_with({}).value_or(0);
    for (auto& [strength, if_one, if_zero] : found_) {
      if (control_.should_stop()) return;
      const double stated = program_[strength].value.strength;
      const double slope = gradient_.empty() ? 0 : gradient_[index_of(strength)];
      if (!gradient_.empty() && is_linear(strength)) {
        if_one = std::clamp(probability_ + slope * (1 - stated), 0.0, 1.0);
        if_zero = std::clamp(probability_ - slope * stated, 0.0, 1.0);
        // What the subtraction leaves of a necessary coin is rounding.
        for (double* value : {&if_one, &if_zero})
          *value = *value < tuning::rounding * probability_ ? 0 : *value;
        continue;
      }
      // A value that the observations rule out changes nothing.
      if_one = answer_with(changes_for(strength, 1)).value_or(probability_);
      if_zero = answer_with(changes_for(strength, 0)).value_or(probability_);
    }
  }

  /// One plan and the same worlds serve all. The changed strengths count as drawn, and their draws are set.
  void sample() {
    for (const Influence& candidate : found_) {
      for (const Change& change : changes_for(candidate.strength, 1))
        program_.strengths[index_of(change.strength)].value.count = 1;
    }
    WorldPlanner planner(schedule_);
    const std::uint32_t input = planner.add(questions_[0]);
    const std::size_t trials = 2 * found_.size();
    const double work = tuning::work_of_derivation * derivations() * static_cast<double>(trials);
    const std::uint32_t batches = batches_for(derivations(), tuning::work_of_influences / work);
    parallel_each(trials, 1, [&](std::size_t trial) {
      Influence& influence = found_[trial / 2];
      std::vector<Draws> draws;
      for (const DrawnStrengths::Entry& source : planner.sources().all())
        draws.emplace_back().lanes.fill(source.mean);
      for (const auto [strength, value] : changes_for(influence.strength, static_cast<double>(trial % 2))) {
        const std::uint32_t place = planner.sources().place_of(strength);
        const double kept = is_kept_as_complement(program_[strength].value.strength) ? 1 - value : value;
        if (place != DrawnStrengths::none) draws[place].lanes.fill(static_cast<float>(kept));
      }
      Batch batch;
      std::uint32_t hits = 0;
      for (std::uint32_t number = 0; number < batches && !control_.should_stop(); ++number) {
        run_batch(planner.plan(), {sampling::key_of_sweep(settings_.sampling.seed, number), draws.data()},
                  batch, control_);
        count_worlds(batch, {&input, 1}, &hits);
      }
      (trial % 2 == 1 ? influence.if_one : influence.if_zero) =
          hits / static_cast<double>(batches * worlds_per_batch);
    });
  }

  ground::Program& program_;
  std::span<const ground::Literal> questions_;
  Settings settings_;
  const RunControl& control_;
  ground::Schedule schedule_;

  double probability_ = 0;
  std::vector<double> gradient_;  ///< by strength; empty unless the question compiled
  std::vector<Influence> found_;
};

}  // namespace

std::vector<Influence> influences(const ground::Program& program, ground::Literal question, std::size_t most,
                                  const Settings& settings, const RunControl& control) {
  std::vector<Influence> found;
  try {
    const ground::Parts parts(program, {&question, 1}, ground::Poll(control));
    ground::Part part = part_of_question(parts);
    if (part.questions.empty() || most == 0) return {};
    found = Influences(part, settings, control).find(most);
    for (Influence& influence : found)
      influence.strength = part.strength_places[index_of(influence.strength)];
  } catch (const ground::Stopped&) {
    return {};
  }
  std::erase_if(found, [](const Influence& influence) { return influence.if_one == influence.if_zero; });
  std::ranges::sort(found, std::greater{}, [&](const Influence& influence) {
    // As floats, so that rounding does not order strengths that matter alike.
    return std::pair(static_cast<float>(std::abs(influence.if_one - influence.if_zero)),
                     program[influence.strength].key);
  });
  found.resize(std::min(most, found.size()));
  return found;
}

}  // namespace credence::worlds
