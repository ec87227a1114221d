#include "theory/choice_examiner.hpp"

#include <algorithm>

namespace credence::theory {

ChoiceExaminer::ChoiceExaminer(const LinkedFacts& base, const Sample& sample, double odds)
    : base_(base), sample_(sample), odds_(odds) {}

void ChoiceExaminer::draw_rivals(Trial& trial, Dice& dice) const {
  std::vector<Entity> rivals = sample_.head->values;
  std::erase_if(rivals, [&](Entity value) {
    const Edge* stated = base_.graph().find(trial.source, step_of(sample_.head->relation, Subject), value);
    return stated != nullptr && stated->strength > 0;
  });
  dice.shuffle(std::span(rivals));
  rivals.resize(std::min<std::size_t>(rivals.size(), candidate_count - 1));
  std::ranges::copy(rivals, trial.candidates.begin() + 1);
  trial.multiples.head(1 + std::ssize(rivals)) = 1;
}

void ChoiceExaminer::examine(End from, Entity source, std::span<const Edge> answers, Dice dice,
                             Examination& found) {
  const Head& head = *sample_.head;
  const Edge& answer = answers.front();
  Trial trial{answer.atom, from, source, answer.strength, 1, {}, Row::Zero(), true};
  trial.candidates.fill(no_entity);
  const Step step = step_of(head.relation, from);
  std::span<const Edge> hidden = answers;
  if (head.kind == Head::Kind::Values) {
    trial.candidates[0] = answer.target;
    draw_rivals(trial, dice);
  } else {
    // The bodies speak for the yes, which is the answer or its one rival.
    const int yes = answer.target != no_entity ? 0 : 1;
    trial.candidates[yes] = head.values[0];
    trial.multiples[yes] = static_cast<float>(odds_);
    trial.multiples[1 - yes] = 1;
    hidden = base_.graph().edges(source, step, head.predicate());
  }
  found.trials.assign(1, trial);
  found.readings.clear();
  found.column_work.assign(sample_.columns.size(), 0);
  const std::uint64_t work_before = walker_.work_of_hiding();
  walker_.start(GraphView(base_.graph(), source, step, hidden), source, from);
  for (std::uint32_t place = 0; place < sample_.columns.size(); ++place) {
    const Column& column = sample_.columns[place];
    if (column.is_too_slow) continue;
    const std::uint64_t before = walker_.work();
    const Entity named = column.body.conditions[Object].constant();
    std::array<Row, 3> rows{Row::Zero(), Row::Zero(), Row::Zero()};
    for (int candidate = 0; candidate < candidate_count; ++candidate) {
      const Entity value = trial.candidates[candidate];
      if (value != no_entity && (named == no_entity || named == value))
        set_measure(rows, candidate, walker_.measure(column.body, value));
    }
    if (rows[0].maxCoeff() > 0) found.readings.push_back({place, 0, rows});
    found.column_work[place] = walker_.work() - before;
  }
  found.other_work = walker_.work_of_hiding() - work_before + sample_.columns.size();
}

}  // namespace credence::theory
