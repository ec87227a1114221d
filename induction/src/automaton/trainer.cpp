// The steps are Adam's, on the logarithms of the weights. They cross the plateaus on which expectation
// maximisation crawls, since a faint gradient moves a weight as fast as a strong one.
#include "automaton/trainer.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "tuning.hpp"

namespace credence::grammar {
namespace {

/// Takes one step for a row of weights, whose state has `total` counts.
void move_row(float* __restrict weights, float* __restrict means, float* __restrict squares,
              std::span<const float> counts, float total, float rate) {
  for (std::size_t next = 0; next < counts.size(); ++next) {
    const float gradient = counts[next] - weights[next] * total;
    means[next] = tuning::gradient_memory * means[next] + (1 - tuning::gradient_memory) * gradient;
    squares[next] = tuning::square_memory * squares[next] + (1 - tuning::square_memory) * gradient * gradient;
    const float change = rate * means[next] / (std::sqrt(squares[next]) + tuning::least_gradient);
    weights[next] *= 1 + change + change * change / 2;  // like the exponential, and never negative
  }
}

}  // namespace

Trainer::Trainer(const Sample& sample, std::size_t most_states, Random& random, Budget& budget)
    : symbols_(static_cast<double>(sample.terminals + 1)), random_(random), budget_(budget) {
  // With many symbols, a small batch would cost less than the step that follows it.
  batches_ = deal_batches(sample, std::max({1000.0, 60 * symbols_, sample.volume() / 400}));
  for (const StringBatch& batch : batches_) rows_ += static_cast<double>(batch.rows.size());
  rows_ /= static_cast<double>(batches_.size());
  effort_ = std::min(std::clamp(std::sqrt(static_cast<double>(batches_.size()) / 100), 0.15, 1.0),
                     budget.left() / tuning::affordable_steps / step_work(most_states));
}

double Trainer::step_work(std::size_t states) const {
  const auto size = static_cast<double>(states);
  return rows_ * (25 + size + size * size / 12) + 3 * symbols_ * size * size;
}

const StringBatch& Trainer::next_batch() {
  turn_ %= batches_.size();
  std::swap(batches_[turn_], batches_[turn_ + random_() % (batches_.size() - turn_)]);
  return batches_[turn_++];
}

void Trainer::train(DenseAutomaton& automaton, const tuning::Course& course) {
  mean_gradients_.assign(automaton.weights.size(), 0);
  mean_squares_ = mean_gradients_;
  const double steps = course.steps * effort_;
  float unfilled = 1;
  for (unsigned step = 0; step < steps && !budget_.stopped(); ++step) {
    const StringBatch& batch = next_batch();
    trellis_.forward(automaton, batch);
    trellis_.backward(automaton, batch);
    unfilled *= tuning::square_memory;
    const auto left = static_cast<float>(std::min(1.5 * (1 - step / steps), 1.0));
    descend(automaton, trellis_.slopes(automaton, batch), course.rate * left * std::sqrt(1 - unfilled),
            course.thrift);
    budget_.spend(step_work(automaton.states()));
  }
}

void Trainer::descend(DenseAutomaton& automaton, std::span<const float> slopes, float rate, float thrift) {
  const std::size_t width = automaton.width();
  const auto scale = static_cast<float>(batches_.size());
  // The arcs of one state, as the whole sample would use them if it were like this batch, less their prices.
  std::vector<float> counts(automaton.symbols() * width);
  std::vector<float> prices(counts.size());
  for (std::size_t state = 0; state < automaton.states(); ++state) {
    const float visits = automaton.visits[state];
    for (std::size_t symbol = 0; symbol < automaton.symbols(); ++symbol) {
      const std::size_t row = automaton.row(symbol, state);
      for (std::size_t next = 0; next < width; ++next) {
        const float weight = automaton.weights[row + next];
        const float price = thrift * visits * weight / (visits * weight + tuning::free_count);
        prices[symbol * width + next] = price;
        counts[symbol * width + next] = scale * weight * slopes[row + next] - price;
      }
    }
    const float total = sum_of_row(counts.data(), counts.size());
    const float seen = total + sum_of_row(prices.data(), prices.size());
    automaton.visits[state] = std::max(std::lerp(visits, seen, tuning::visits_rate), tuning::fewest_visits);
    for (std::size_t symbol = 0; symbol < automaton.symbols(); ++symbol) {
      const std::size_t row = automaton.row(symbol, state);
      move_row(&automaton.weights[row], &mean_gradients_[row], &mean_squares_[row],
               std::span(counts).subspan(symbol * width, width), total, rate);
    }
  }
  automaton.normalise();
}

double Trainer::bits(const DenseAutomaton& automaton) {
  double sum = 0;
  for (const StringBatch& batch : batches_) sum += trellis_.forward(automaton, batch);
  for (const Production& arc : automaton.to_grammar().productions)
    sum += std::log2(1 + arc.count / tuning::free_count);
  budget_.spend(static_cast<double>(batches_.size()) * step_work(automaton.states()) / 3);
  return sum;
}

std::vector<DenseAutomaton::Pair> Trainer::closest_pairs(const DenseAutomaton& automaton) {
  const std::size_t states = automaton.states();
  std::vector<float> losses(states * states);
  for (std::size_t count = 0; count < std::min(tuning::batches_for_merges, batches_.size()); ++count) {
    const StringBatch& batch = next_batch();
    trellis_.forward(automaton, batch);
    trellis_.backward(automaton, batch);
    trellis_.add_merge_losses(automaton, batch, losses);
    budget_.spend(10 * step_work(states));
  }
  std::vector<std::tuple<float, std::size_t, std::size_t>> ranked;
  for (std::size_t later = 0; later < states; ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      ranked.emplace_back(losses[later * states + earlier], earlier, later);
  }
  std::ranges::sort(ranked);
  std::vector<bool> paired(states);
  std::vector<DenseAutomaton::Pair> pairs;
  for (const auto& [loss, earlier, later] : ranked) {
    if (paired[earlier] || paired[later]) continue;
    paired[earlier] = paired[later] = true;
    pairs.emplace_back(earlier, later);
  }
  return pairs;
}

}  // namespace credence::grammar
