#include "sample/pair_examples.hpp"

#include <algorithm>
#include <numeric>

#include "tuning.hpp"

namespace credence::theory {
namespace {

constexpr std::size_t negative_count = candidate_count - 1;

bool is_walked(const Body& body) { return !body.ignores(Subject) && !body.ignores(Object); }

/// `measures` are of the negatives, then of the answers.
void append_readings(std::size_t column, std::span<const Measure> measures, ExampleBatch& found) {
  std::array<Row, 3> rows;
  for (Eigen::Index negative = 1; negative < candidate_count; ++negative)
    set_measure(rows, negative, measures[negative - 1]);
  for (std::size_t answer = negative_count; answer < measures.size(); ++answer) {
    set_measure(rows, 0, measures[answer]);
    if (rows[0].maxCoeff() > 0)
      found.readings.push_back(
          {static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(answer - negative_count), rows});
  }
}

}  // namespace

PairExampleMaker::PairExampleMaker(const LinkedFacts& base, std::span<const Clause> clauses,
                                   const Sample& sample)
    : base_(base),
      clauses_(clauses),
      sample_(sample),
      clauses_of_(sample.columns.size()),
      reaches_of_(sample.columns.size()),
      place_of_(base.graph().entity_count()) {
  for (const Clause& clause : clauses)
    clauses_of_[&sample.column_of(clause.body) - sample.columns.data()].push_back(&clause);
  for (const End from : {Subject, Object}) {
    orders_[from].resize(sample.columns.size());
    std::iota(orders_[from].begin(), orders_[from].end(), 0);
    std::ranges::stable_sort(orders_[from], {},
                             [&](std::size_t column) { return sample.columns[column].body.path.from(from); });
    negatives_.emplace_back(base, standing_scores(from));
  }
}

void PairExampleMaker::make(End from, Entity source, std::span<const Edge> answers, Generator generator,
                            ExampleBatch& found) {
  from_ = from;
  source_ = source;
  const auto other_work = [&] { return walker_.work_of_hiding() + negatives_[from].work(); };
  const std::uint64_t work_before = other_work();
  const Step step = step_of(sample_.head->relation, from);
  const GraphView view(base_.graph(), source, step, answers);
  walk(view, found);
  Example example{.from = from, .source = source};
  negatives_[from].draw(shared_score(view), base_.graph().edges(source, step), generator, example);
  picked_.assign(example.candidates.begin() + 1, example.candidates.end());
  found.examples.clear();
  for (const Edge& answer : answers) {
    picked_.push_back(answer.target);
    example.hidden = answer.atom;
    example.candidates[0] = answer.target;
    example.strength = answer.strength;
    found.examples.push_back(example);
  }
  take_readings(found);
  found.other_work = other_work() - work_before;
}

Eigen::ArrayXf PairExampleMaker::standing_scores(End from) const {
  Eigen::ArrayXf scores = Eigen::ArrayXf::Zero(std::ssize(place_of_));
  std::vector<Reach> members;
  for (const Clause& clause : clauses_) {
    if (!clause.body.ignores(from) || clause.body.ignores(opposite(from))) continue;
    list_members(GraphView(base_.graph()), clause.body.conditions[opposite(from)], members);
    for (const auto& [entity, measure] : members)
      scores[entity] += clause.weight * clause.gauge.read(measure);
  }
  return scores;
}

float PairExampleMaker::shared_score(const GraphView& view) const {
  float score = first_log_odds;
  for (const Clause& clause : clauses_) {
    if (clause.body.ignores(opposite(from_)))
      score += clause.weight * clause.gauge.read(measure_of(view, clause.body.conditions[from_], source_));
  }
  return score;
}

void PairExampleMaker::walk(const GraphView& view, ExampleBatch& found) {
  found.column_work.assign(sample_.columns.size(), 0);
  walker_.start(view, source_, from_);
  for (const std::size_t place : orders_[from_]) {
    const BodyColumn& column = sample_.columns[place];
    if (column.is_too_slow || !is_walked(column.body)) continue;
    const std::uint64_t before = walker_.work();
    const std::span<const Reach> reaches = walker_.reach(column.body);
    found.column_work[place] = walker_.work() - before;
    reaches_of_[place].assign(reaches.begin(), reaches.end());
    negatives_[from_].notice(reaches, clauses_of_[place]);
  }
}

void PairExampleMaker::take_readings(ExampleBatch& found) {
  const auto mark = [&](bool is_on) {
    for (std::size_t place = 0; place < picked_.size(); ++place) {
      if (picked_[place] != no_entity)
        place_of_[picked_[place]] = static_cast<std::uint8_t>(is_on ? place + 1 : 0);
    }
  };
  mark(true);
  found.readings.clear();
  for (std::size_t place = 0; place < sample_.columns.size(); ++place) {
    const BodyColumn& column = sample_.columns[place];
    if (column.is_too_slow || (is_walked(column.body) && reaches_of_[place].empty())) continue;
    std::array<Measure, 1 + negative_count + tuning::most_answers>
        measures{};  // the first takes all who were not picked
    if (is_walked(column.body)) {
      for (const auto& [entity, measure] : reaches_of_[place]) measures[place_of_[entity]] = measure;
    } else if (column.body.ignores(opposite(from_))) {
      measures.fill(walker_.measure(column.body, source_));
    } else {
      for (std::size_t item = 0; item < picked_.size(); ++item) {
        if (picked_[item] != no_entity) measures[item + 1] = walker_.measure(column.body, picked_[item]);
      }
    }
    append_readings(place, std::span(measures).subspan(1, picked_.size()), found);
  }
  mark(false);
}

}  // namespace credence::theory
