#include "sample/choice_examples.hpp"

#include <algorithm>

namespace credence::theory {

ChoiceExampleMaker::ChoiceExampleMaker(const LinkedFacts& base, const Sample& sample, double odds)
    : base_(base), sample_(sample), odds_(odds) {}

void ChoiceExampleMaker::draw_negatives(Example& example, Generator& generator) const {
  std::vector<Entity> negatives = sample_.head->values;
  std::erase_if(negatives, [&](Entity value) {
    const Edge* stated = base_.graph().find(example.source, step_of(sample_.head->relation, Subject), value);
    return stated != nullptr && stated->strength > 0;
  });
  generator.shuffle(std::span(negatives));
  negatives.resize(std::min<std::size_t>(negatives.size(), candidate_count - 1));
  std::ranges::copy(negatives, example.candidates.begin() + 1);
  example.multiples.head(1 + std::ssize(negatives)) = 1;
}

void ChoiceExampleMaker::make(End from, Entity source, std::span<const Edge> answers, Generator generator,
                              ExampleBatch& found) {
  const Head& head = *sample_.head;
  const Edge& answer = answers.front();
  Example example{answer.atom, from, source, answer.strength, 1, {}, Row::Zero(), true};
  example.candidates.fill(no_entity);
  const Step step = step_of(head.relation, from);
  std::span<const Edge> hidden = answers;
  if (head.kind == Head::Kind::Values) {
    example.candidates[0] = answer.target;
    draw_negatives(example, generator);
  } else {
    // The bodies speak for the yes, which is the answer or its one negative.
    const int yes = answer.target != no_entity ? 0 : 1;
    example.candidates[yes] = head.values[0];
    example.multiples[yes] = static_cast<float>(odds_);
    example.multiples[1 - yes] = 1;
    hidden = base_.graph().edges(source, step, head.predicate());
  }
  found.examples.assign(1, example);
  found.readings.clear();
  found.column_work.assign(sample_.columns.size(), 0);
  const std::uint64_t work_before = walker_.work_of_hiding();
  walker_.start(GraphView(base_.graph(), source, step, hidden), source, from);
  for (std::uint32_t place = 0; place < sample_.columns.size(); ++place) {
    const BodyColumn& column = sample_.columns[place];
    if (column.is_too_slow) continue;
    const std::uint64_t before = walker_.work();
    const Entity named = column.body.conditions[Object].constant();
    std::array<Row, 3> rows{Row::Zero(), Row::Zero(), Row::Zero()};
    for (int candidate = 0; candidate < candidate_count; ++candidate) {
      const Entity value = example.candidates[candidate];
      if (value != no_entity && (named == no_entity || named == value))
        set_measure(rows, candidate, walker_.measure(column.body, value));
    }
    if (rows[0].maxCoeff() > 0) found.readings.push_back({place, 0, rows});
    found.column_work[place] = walker_.work() - before;
  }
  found.other_work = walker_.work_of_hiding() - work_before + sample_.columns.size();
}

}  // namespace credence::theory
