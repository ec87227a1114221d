#include "theory/trials.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/theory/walker.hpp"

namespace credence::theory {
namespace {

constexpr std::size_t rival_count = candidate_count - 1;
constexpr std::size_t most_answers = 16;  // of one walk

/// These bound the memory of a sample, and the time to fit it.
constexpr std::size_t most_trials = 20'000;
constexpr std::size_t most_measures = 500'000;

/// In the units of Walker::work.
constexpr std::uint64_t slowest_walk = 60'000;
constexpr std::uint64_t work_per_entity = 3;
constexpr std::uint64_t walks_to_set_up = 4;
constexpr std::uint64_t work_per_measure = 1500;

struct Question {
  std::uint32_t turn;  ///< of its fold
  std::uint64_t lot;   ///< the same for one source and end
  End from;
  Entity source;
  std::uint64_t order;
  Entity answer;
  float strength;

  friend auto operator<=>(const Question&, const Question&) = default;
};

/// Fold after fold, which keeps one graph in the cache and is still a fair sample wherever it is cut off.
std::vector<Question> list_questions(const Folds& folds, std::size_t relation, std::size_t first_fold,
                                     Dice& dice) {
  std::vector<Question> questions;
  const std::uint64_t key = dice.next();
  for (const Fact& fact : folds.facts().of(relation)) {
    const std::uint32_t fold = folds.fold_of(relation, fact);
    const auto is_present = [&](Entity end) { return folds[fold].presence[end] > 0; };
    if (fold >= folds.size() || fact.strength == 0 || !std::ranges::all_of(fact.ends, is_present)) continue;
    const auto turn = static_cast<std::uint32_t>((fold + folds.size() - first_fold) % folds.size());
    for (const End from : {Subject, Object}) {
      const Entity source = fact.ends[from];
      questions.push_back({turn, mix_hash(mix_hash(key, source), 2 * fold + from), from, source, dice.next(),
                           fact.ends[opposite(from)], fact.strength});
    }
  }
  std::ranges::sort(questions);
  return questions;
}

class Examiner {
 public:
  Examiner(const Folds& folds, std::span<const Clause> clauses, Sample& sample, Dice& dice)
      : folds_(folds),
        sample_(sample),
        dice_(dice),
        entities_(static_cast<Eigen::Index>(folds.whole().entity_count())),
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
  }

  /// Adds a trial for each of some questions with one fold, source and end.
  void examine(std::uint32_t fold, std::span<const Question> questions) {
    if (std::exchange(fold_, fold) != fold) tabulate_standing();
    from_ = questions[0].from;
    source_ = questions[0].source;
    walk();
    Trial trial{fold, from_, source_};
    const double rivals = draw_rivals(trial);
    picked_.assign(trial.candidates.begin() + 1, trial.candidates.end());
    for (const Question& question : questions) picked_.push_back(question.answer);
    record_measures();
    for (const Question& question : questions) {
      trial.candidates[0] = question.answer;
      trial.strength = question.strength;
      sample_.trials.push_back(trial);
      sample_.plain_bits += trial.strength * std::log2(1 + rivals);
    }
  }

  [[nodiscard]] bool is_spent(double allowance) const {
    const std::uint64_t work = walker_.work() +
                               work_per_entity * entities_ * (sample_.walks + walks_to_set_up) +
                               work_per_measure * measures_;
    return static_cast<double>(work) > allowance || measures_ > most_measures ||
           sample_.trials.size() > most_trials;
  }

 private:
  [[nodiscard]] const FactGraph& graph() const { return folds_[fold_].graph; }
  [[nodiscard]] bool is_walked(const Body& body) const {
    return !body.ignores(Subject) && !body.ignores(Object);
  }

  void add_scores(std::size_t column, std::span<const Reach> reaches, Eigen::ArrayXf& scores) const {
    for (const Clause* clause : clauses_of_[column]) {
      const Gauge gauge = clause->gauge;
      const float weight = clause->weight;
      for (const auto& [entity, measure] : reaches) scores[entity] += weight * gauge.read(measure);
    }
  }

  /// Scores every entity by the clauses that ignore the source.
  void tabulate_standing() {
    for (const End from : {Subject, Object}) {
      standing_[from].setZero(entities_);
      for (std::size_t column = 0; column < sample_.columns.size(); ++column) {
        const Body& body = sample_.columns[column].body;
        if (clauses_of_[column].empty() || !body.ignores(from) || body.ignores(opposite(from))) continue;
        list_members(graph(), body.conditions[opposite(from)], reaches_of_[column]);
        add_scores(column, reaches_of_[column], standing_[from]);
      }
    }
  }

  /// Scores every entity, and spreads a unit of interest over the targets of each body.
  void walk() {
    ++sample_.walks;
    float offset = first_log_odds;
    for (std::size_t place = 0; place < clauses_of_.size(); ++place) {
      for (const Clause* clause : clauses_of_[place]) {
        if (clause->body.ignores(opposite(from_)))
          offset += clause->weight *
                    clause->gauge.read(measure_of(graph(), clause->body.conditions[from_], source_));
      }
    }
    scores_ = standing_[from_] + offset;
    interest_.setZero(entities_);
    walker_.start(graph(), source_, from_);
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
      add_scores(place, reaches, scores_);
      float total = 0;
      for (const Reach& reach : reaches) total += reach.measure.flow;
      if (total < 1e-30F) continue;
      const float evenly = 0.5F / static_cast<float>(reaches.size());
      const float by_flow = 0.5F / total;
      for (const auto& [entity, measure] : reaches) interest_[entity] += evenly + by_flow * measure.flow;
    }
  }

  /// Returns how many entities were eligible.
  double draw_rivals(Trial& trial) {
    trial.candidates.fill(no_entity);
    trial.multiples.setZero();
    trial.multiples[0] = 1;
    eligible_ = Eigen::Map<const Eigen::ArrayXf>(folds_[fold_].presence.data(), entities_);
    for (const Edge& stated : folds_.whole().edges(source_, step_of(sample_.relation, from_))) {
      if (stated.strength > 0) eligible_[stated.target] = 0;
    }
    const float eligible = eligible_.sum();
    if (eligible == 0) return 0;

    chances_ = eligible_ * logistic_of(scores_);
    interest_ *= eligible_;
    chances_ = eligible_ * (chances_ * (0.6F / chances_.sum()) +
                            interest_ * (0.3F / (interest_.sum() + 1e-9F)) + 0.1F / eligible);
    // An entity is drawn at most once, so what the likeliest cannot use goes to the others.
    constexpr float places = rival_count - 0.01F;
    float factor = places;
    for (int pass = 0; pass < 3; ++pass) factor *= places / (chances_ * factor).min(1).sum();
    if (eligible <= rival_count) factor = 100 * eligible;

    chances_ = (chances_ * factor).min(1);
    int next = 1;
    draw_systematically(chances_, dice_, [&](Entity entity) {
      if (next == candidate_count) return;
      trial.candidates[next] = entity;
      trial.multiples[next++] = 1 / chances_[entity];
    });
    // Those who were drawn by luck stand for exactly as many as are left, so equal scores cost no less than
    // they should.
    const float lucky = (trial.multiples > 1).select(trial.multiples, 0).sum();
    const float left = eligible + 1 - static_cast<float>((trial.multiples == 1).count());
    if (lucky > 0)
      trial.multiples = (trial.multiples > 1).select(trial.multiples * (left / lucky), trial.multiples);
    return eligible;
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

  const Folds& folds_;
  Sample& sample_;
  Dice& dice_;
  Eigen::Index entities_;
  std::vector<std::vector<const Clause*>> clauses_of_;  ///< by column
  std::vector<std::vector<Reach>> reaches_of_;
  std::array<std::vector<std::size_t>, 2> orders_;  ///< of the columns, so that their paths share most steps
  Walker walker_;
  std::uint32_t fold_ = ~0U;
  End from_ = Subject;
  Entity source_ = no_entity;
  std::array<Eigen::ArrayXf, 2> standing_;
  Eigen::ArrayXf scores_, interest_, eligible_, chances_;
  std::vector<Entity> picked_;
  std::vector<std::uint8_t> place_of_;  ///< by entity: one more than its place in `picked_`
  std::size_t measures_ = 0;
};

}  // namespace

const Column& Sample::column_of(const Body& body) const {
  return *std::ranges::lower_bound(columns, body, {}, &Column::body);
}

void draw_systematically(const Eigen::ArrayXf& chances, Dice& dice, const std::function<void(Entity)>& take) {
  constexpr Eigen::Index block = 32;
  double point = dice.fraction();
  for (Eigen::Index first = 0; first < chances.size(); first += block) {
    if (first + block <= chances.size()) {
      const float all = chances.segment<block>(first).sum();
      if (point >= all) {
        point -= all;
        continue;
      }
    }
    for (Eigen::Index entity = first; entity < std::min(first + block, chances.size()); ++entity) {
      point -= chances[entity];
      if (point >= 0) continue;
      point += 1;
      take(static_cast<Entity>(entity));
    }
  }
}

Sample draw_sample(const Folds& folds, std::size_t relation, std::span<const Clause> clauses,
                   std::span<const Body> proposals, double allowance, Dice& dice, const RunControl& control) {
  std::vector<Body> bodies(proposals.begin(), proposals.end());
  for (const Clause& clause : clauses) bodies.push_back(clause.body);
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
  Sample sample{relation};
  for (const Body& body : bodies) sample.columns.push_back({body});

  const std::size_t first_fold = dice.below(folds.size());
  const std::vector<Question> questions = list_questions(folds, relation, first_fold, dice);
  Examiner examiner(folds, clauses, sample, dice);
  for (auto first = questions.begin(); first != questions.end() && !examiner.is_spent(allowance);) {
    const auto last =
        std::find_if(first, questions.end(), [&](const Question& other) { return other.lot != first->lot; });
    examiner.examine(static_cast<std::uint32_t>((first->turn + first_fold) % folds.size()),
                     std::span(first, std::min<std::size_t>(last - first, most_answers)));
    first = last;
    if (control.should_stop()) break;
  }
  if (sample.trials.empty()) return sample;
  const auto trials = static_cast<double>(sample.trials.size());
  const auto stated =
      std::ranges::count_if(folds.facts().of(relation), [](const Fact& fact) { return fact.strength > 0; });
  sample.share = std::min(1.0, static_cast<double>(questions.size()) / 2 / trials);
  sample.facts_per_trial = static_cast<double>(stated) / trials;
  sample.plain_bits *= sample.share;
  return sample;
}

}  // namespace credence::theory
