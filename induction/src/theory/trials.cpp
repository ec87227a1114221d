#include "theory/trials.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "theory/questionnaire.hpp"
#include "theory/rivals.hpp"

namespace credence::theory {
namespace {

constexpr std::size_t rival_count = candidate_count - 1;

/// These bound the memory of a sample, and the time to fit it.
constexpr std::size_t most_trials = 20'000;
constexpr std::size_t most_measures = 500'000;

/// In the units of Walker::work.
constexpr std::uint64_t slowest_walk = 60'000;
constexpr std::uint64_t work_to_set_up = 12;  // for each entity
constexpr std::uint64_t work_per_measure = 1500;

class Examiner {
 public:
  Examiner(const LinkedFacts& base, std::span<const Clause> clauses, Sample& sample, Dice& dice)
      : base_(base),
        clauses_(clauses),
        sample_(sample),
        dice_(dice),
        entities_(static_cast<Eigen::Index>(base.graph().entity_count())),
        clauses_of_(sample.columns.size()),
        reaches_of_(sample.columns.size()),
        place_of_(entities_) {
    for (const Clause& clause : clauses)
      clauses_of_[&sample.column_of(clause.body) - sample.columns.data()].push_back(&clause);
    for (const End from : {Subject, Object}) {
      orders_[from].resize(sample.columns.size());
      std::iota(orders_[from].begin(), orders_[from].end(), 0);
      std::ranges::stable_sort(
          orders_[from], {}, [&](std::size_t column) { return sample.columns[column].body.path.from(from); });
    }
    for (const End from : {Subject, Object}) rivals_.emplace_back(base, standing_scores(from));
  }

  /// Hides the answers, and adds a trial for each.
  void examine(End from, Entity source, std::span<const Edge> answers) {
    from_ = from;
    source_ = source;
    const Step step = step_of(sample_.relation, from);
    const GraphView view(base_.graph(), source, step, answers);
    walk(view);
    Trial trial{.from = from, .source = source};
    rivals_[from].draw(shared_score(view), base_.graph().edges(source, step), dice_, trial);
    picked_.assign(trial.candidates.begin() + 1, trial.candidates.end());
    for (const Edge& answer : answers) picked_.push_back(answer.target);
    record_measures();
    for (const Edge& answer : answers) {
      trial.hidden = answer.atom;
      trial.candidates[0] = answer.target;
      trial.strength = answer.strength;
      sample_.trials.push_back(trial);
    }
  }

  [[nodiscard]] bool is_spent(double allowance) const {
    const std::uint64_t work = walker_.work() + walker_.work_of_hiding() + work_to_set_up * entities_ +
                               rivals_[Subject].work() + rivals_[Object].work() +
                               work_per_measure * measures_;
    return static_cast<double>(work) > allowance || measures_ > most_measures ||
           sample_.trials.size() > most_trials;
  }

 private:
  [[nodiscard]] bool is_walked(const Body& body) const {
    return !body.ignores(Subject) && !body.ignores(Object);
  }

  /// Of every target, by the clauses that ignore the source.
  [[nodiscard]] Eigen::ArrayXf standing_scores(End from) const {
    Eigen::ArrayXf scores = Eigen::ArrayXf::Zero(entities_);
    std::vector<Reach> members;
    for (const Clause& clause : clauses_) {
      if (!clause.body.ignores(from) || clause.body.ignores(opposite(from))) continue;
      list_members(GraphView(base_.graph()), clause.body.conditions[opposite(from)], members);
      for (const auto& [entity, measure] : members)
        scores[entity] += clause.weight * clause.gauge.read(measure);
    }
    return scores;
  }

  /// By the clauses that ignore the target.
  [[nodiscard]] float shared_score(const GraphView& view) const {
    float score = first_log_odds;
    for (const Clause& clause : clauses_) {
      if (clause.body.ignores(opposite(from_)))
        score += clause.weight * clause.gauge.read(measure_of(view, clause.body.conditions[from_], source_));
    }
    return score;
  }

  void walk(const GraphView& view) {
    ++sample_.walks;
    walker_.start(view, source_, from_);
    for (const std::size_t place : orders_[from_]) {
      Column& column = sample_.columns[place];
      if (column.is_too_slow || !is_walked(column.body)) continue;
      const std::uint64_t before = walker_.work();
      const std::span<const Reach> reaches = walker_.reach(column.body);
      column.work += walker_.work() - before;
      if (clauses_of_[place].empty() && column.work > slowest_walk * (sample_.walks + 4)) {
        column = {.body = column.body, .is_too_slow = true};
        continue;
      }
      reaches_of_[place].assign(reaches.begin(), reaches.end());
      rivals_[from_].notice(reaches, clauses_of_[place]);
    }
  }

  /// `picked_` holds the rivals, then the answers.
  void record_measures() {
    const auto mark = [&](bool is_on) {
      for (std::size_t place = 0; place < picked_.size(); ++place) {
        if (picked_[place] != no_entity)
          place_of_[picked_[place]] = static_cast<std::uint8_t>(is_on ? place + 1 : 0);
      }
    };
    mark(true);
    for (std::size_t place = 0; place < sample_.columns.size(); ++place) {
      Column& column = sample_.columns[place];
      if (column.is_too_slow) continue;
      std::array<Measure, 1 + rival_count + most_answers> found{};  // the first takes all who were not picked
      if (is_walked(column.body)) {
        if (reaches_of_[place].empty()) continue;
        for (const auto& [entity, measure] : reaches_of_[place]) found[place_of_[entity]] = measure;
      } else if (column.body.ignores(opposite(from_))) {
        found.fill(walker_.measure(column.body, source_));
      } else {
        for (std::size_t item = 0; item < picked_.size(); ++item) {
          if (picked_[item] != no_entity) found[item + 1] = walker_.measure(column.body, picked_[item]);
        }
      }
      append_rows(column, std::span(found).subspan(1, picked_.size()));
    }
    mark(false);
  }

  void append_rows(Column& column, std::span<const Measure> found) {
    std::array<Row, 3> rows;
    const auto set = [&](Eigen::Index candidate, Measure measure) {
      std::tie(rows[0][candidate], rows[1][candidate], rows[2][candidate]) =
          std::tie(measure.best, measure.count, measure.flow);
    };
    for (Eigen::Index rival = 1; rival < candidate_count; ++rival) set(rival, found[rival - 1]);
    for (std::size_t answer = rival_count; answer < found.size(); ++answer) {
      set(0, found[answer]);
      if (rows[0].maxCoeff() == 0) continue;
      column.trials.push_back(static_cast<std::uint32_t>(sample_.trials.size() + answer - rival_count));
      column.measures.push_back(rows);
      ++measures_;
    }
  }

  const LinkedFacts& base_;
  std::span<const Clause> clauses_;
  Sample& sample_;
  Dice& dice_;
  Eigen::Index entities_;
  std::vector<std::vector<const Clause*>> clauses_of_;  ///< by column
  std::vector<std::vector<Reach>> reaches_of_;
  std::array<std::vector<std::size_t>, 2> orders_;  ///< of the columns, so that their paths share most steps
  Walker walker_;
  End from_ = Subject;
  Entity source_ = no_entity;
  std::vector<RivalDraw> rivals_;  ///< by the end that is given
  std::vector<Entity> picked_;
  std::vector<std::uint8_t> place_of_;  ///< by entity: one more than its place in `picked_`
  std::size_t measures_ = 0;
};

}  // namespace

const Column& Sample::column_of(const Body& body) const {
  return *std::ranges::lower_bound(columns, body, {}, &Column::body);
}

Sample draw_sample(const LinkedFacts& base, std::size_t relation, std::span<const Clause> clauses,
                   std::span<const Body> proposals, double allowance, Dice& dice, const RunControl& control) {
  std::vector<Body> bodies(proposals.begin(), proposals.end());
  for (const Clause& clause : clauses) bodies.push_back(clause.body);
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
  Sample sample{relation};
  for (const Body& body : bodies) sample.columns.push_back({body});

  const Questionnaire asked = list_questions(base, relation, dice);
  if (asked.questions.empty()) return sample;
  Examiner examiner(base, clauses, sample, dice);
  for (const auto [from, source, first, count] : asked.questions) {
    if (examiner.is_spent(allowance)) break;
    examiner.examine(from, source, std::span(asked.answers).subspan(first, count));
    if (control.should_stop()) break;
  }
  if (sample.trials.empty()) return sample;
  sample.facts_per_trial =
      static_cast<double>(asked.answers.size()) / 2 / static_cast<double>(sample.trials.size());
  sample.share = std::min(1.0, sample.facts_per_trial);
  return sample;
}

}  // namespace credence::theory
