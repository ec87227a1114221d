#include "sample/sample.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "credence/atomspace/parallel.hpp"
#include "sample/choice_examples.hpp"
#include "sample/questions.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

template <class Maker>
class SampleBuilder {
 public:
  SampleBuilder(const LinkedFacts& base, std::span<const Clause> clauses, Sample& sample, SampleBudget budget,
                Maker pattern)
      : sample_(sample),
        budget_(budget),
        clauses_(clauses),
        pattern_(std::move(pattern)),
        makers_(worker_count()),
        work_(tuning::work_to_set_up * base.graph().entity_count()) {}

  /// The waves start small, so that a slow body is given up before it has cost much.
  void ask(const QuestionList& asked, std::uint64_t seed, const RunControl& control) {
    while (sample_.walks < asked.questions.size() && !is_spent()) {
      const std::size_t first = sample_.walks;
      const std::size_t size =
          std::min({1 + first / 8, tuning::largest_wave, asked.questions.size() - first});
      parallel_each(size, 1, [&](std::size_t place) {
        std::optional<Maker>& maker = makers_[worker_index()];
        if (!maker) maker.emplace(pattern_);
        const auto [from, source, first_answer, count] = asked.questions[first + place];
        maker->make(from, source, std::span(asked.answers).subspan(first_answer, count),
                    Generator(mix_hash(seed, first + place)), wave_[place]);
      });
      for (std::size_t place = 0; place < size; ++place) add(wave_[place]);
      give_up_slow_bodies();
      if (control.should_stop()) return;
    }
  }

 private:
  [[nodiscard]] bool is_spent() const {
    return static_cast<double>(work_ + tuning::work_per_measure * measures_) > budget_.work ||
           measures_ > tuning::most_measures || sample_.examples.size() > budget_.examples;
  }

  void add(const ExampleBatch& found) {
    for (const auto& [column, example, measures] : found.readings) {
      sample_.columns[column].examples.push_back(
          static_cast<std::uint32_t>(sample_.examples.size() + example));
      sample_.columns[column].measures.push_back(measures);
    }
    sample_.examples.insert(sample_.examples.end(), found.examples.begin(), found.examples.end());
    ++sample_.walks;
    measures_ += found.readings.size();
    work_ += found.other_work;
    for (std::size_t place = 0; place < sample_.columns.size(); ++place) {
      sample_.columns[place].work += found.column_work[place];
      work_ += found.column_work[place];
    }
  }

  void give_up_slow_bodies() {
    for (BodyColumn& column : sample_.columns) {
      if (column.work > tuning::slowest_walk * (sample_.walks + 4) &&
          std::ranges::count(clauses_, column.body, &Clause::body) == 0)
        column = {.body = column.body, .is_too_slow = true};
    }
  }

  Sample& sample_;
  SampleBudget budget_;
  std::span<const Clause> clauses_;
  const Maker pattern_;
  std::vector<std::optional<Maker>> makers_;  ///< by worker: copies of the pattern
  std::array<ExampleBatch, tuning::largest_wave> wave_;
  std::uint64_t work_;
  std::size_t measures_ = 0;
};

}  // namespace

const BodyColumn& Sample::column_of(const Body& body) const {
  return *std::ranges::lower_bound(columns, body, {}, &BodyColumn::body);
}

Sample draw_sample(const LinkedFacts& base, const Head& head, std::span<const Clause> clauses,
                   std::span<const Body> proposals, SampleBudget budget, Generator& generator,
                   const RunControl& control) {
  std::vector<Body> bodies(proposals.begin(), proposals.end());
  for (const Clause& clause : clauses) bodies.push_back(clause.body);
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
  Sample sample{&head};
  for (const Body& body : bodies) sample.columns.push_back({body});

  const QuestionList asked = list_questions(base, head, generator);
  if (asked.questions.empty()) return sample;
  if (head.kind == Head::Kind::Pairs) {
    SampleBuilder(base, clauses, sample, budget, PairExampleMaker(base, clauses, sample))
        .ask(asked, generator.next(), control);
  } else {
    // Half an example of each kind keeps the odds finite, as in Jeffreys' prior.
    const double odds = (asked.yes + 0.5) / (asked.no + 0.5);
    if (head.kind == Head::Kind::Holders) sample.base_log_odds = std::log(odds / asked.others_per_answer);
    SampleBuilder(base, clauses, sample, budget, ChoiceExampleMaker(base, sample, odds))
        .ask(asked, generator.next(), control);
  }
  if (sample.examples.empty()) return sample;
  const double ends = head.kind == Head::Kind::Pairs ? 2 : 1;
  sample.facts_per_example =
      static_cast<double>(asked.answers.size()) / ends / static_cast<double>(sample.examples.size());
  sample.others_per_example = sample.facts_per_example * asked.others_per_answer;
  sample.share = std::min(1.0, sample.facts_per_example);
  sample.is_ample = 2 * sample.examples.size() > asked.answers.size();
  return sample;
}

}  // namespace credence::theory
