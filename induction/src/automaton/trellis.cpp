// All the strings that have one symbol at one place take that step together.
#include "automaton/trellis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tuning.hpp"

namespace credence::grammar {

double Trellis::forward(const DenseAutomaton& automaton, const StringBatch& batch) {
  const std::size_t width = automaton.width();
  for (std::vector<float>* table : {&before_, &ahead_, &after_}) table->resize(batch.rows.size() * width);
  scales_.resize(batch.rows.size());
  double bits = 0;
  for (const auto& [place, symbol, first, size] : batch.runs) {
    if (place == 0) {
      std::fill_n(&before_[first * width], size * width, 0);
      for (std::size_t row = first; row < first + size; ++row) before_[row * width] = 1;
    }
    multiply({&before_[first * width], width, 1, &automaton.weights[automaton.row(symbol, 0)], size,
              automaton.states(), width},
             after_.data());
    for (std::size_t row = first; row < first + size; ++row) {
      const float* reached = &after_[(row - first) * width];
      const auto [next, repeats] = batch.rows[row];
      scales_[row] = 1 / sum_of_row(reached, width);
      bits += repeats * std::log2(scales_[row]);
      if (next != StringBatch::no_row) scale_row(reached, scales_[row], width, &before_[next * width]);
    }
  }
  return bits;
}

void Trellis::backward(const DenseAutomaton& automaton, const StringBatch& batch) {
  const std::size_t width = automaton.width();
  transposed_.assign(automaton.weights.size(), 0);
  for (std::size_t symbol = 0; symbol < automaton.symbols(); ++symbol) {
    const float* weights = &automaton.weights[automaton.row(symbol, 0)];
    float* turned = &transposed_[automaton.row(symbol, 0)];
    for (std::size_t next = 0; next < automaton.targets(symbol); ++next) {
      for (std::size_t state = 0; state < automaton.states(); ++state)
        turned[next * width + state] = weights[state * width + next];
    }
  }
  for (auto run = batch.runs.rbegin(); run != batch.runs.rend(); ++run) {
    const auto [place, symbol, first, size] = *run;
    for (std::size_t row = first; row < first + size; ++row) {
      if (const auto [next, repeats] = batch.rows[row]; next == StringBatch::no_row) {
        std::fill_n(&after_[row * width], width, repeats * scales_[row]);
      } else {
        scale_row(&ahead_[next * width], scales_[row], width, &after_[row * width]);
      }
    }
    multiply({&after_[first * width], width, 1, &transposed_[automaton.row(symbol, 0)], size,
              automaton.targets(symbol), width},
             &ahead_[first * width]);
  }
}

const std::vector<float>& Trellis::slopes(const DenseAutomaton& automaton, const StringBatch& batch) {
  const std::size_t width = automaton.width();
  slopes_.resize(automaton.weights.size());
  for (std::size_t symbol = 0; symbol < automaton.symbols(); ++symbol) {
    const std::size_t first = batch.first_row[symbol];
    multiply({before_.data() + first * width, 1, width, after_.data() + first * width, automaton.states(),
              batch.first_row[symbol + 1] - first, width},
             &slopes_[automaton.row(symbol, 0)]);
  }
  return slopes_;
}

// The two states are merged at one place at a time, and the losses of all places are added.
void Trellis::add_merge_losses(const DenseAutomaton& automaton, const StringBatch& batch,
                               std::span<float> losses) const {
  const std::size_t states = automaton.states();
  const float* visits = automaton.visits.data();
  for (std::size_t row = 0; row < batch.rows.size(); ++row) {
    const float* before = &before_[row * automaton.width()];
    const float* ahead = &ahead_[row * automaton.width()];
    const float repeats = batch.rows[row].repeats;
    for (std::size_t one = 0; one < states; ++one) {
      if (before[one] < tuning::least_belief) continue;
      for (std::size_t other = 0; other < states; ++other) {
        if (other > one && before[other] >= tuning::least_belief) continue;
        const float moved =
            (before[one] * visits[other] - before[other] * visits[one]) / (visits[one] + visits[other]);
        const float ratio = 1 + moved * (ahead[other] - ahead[one]) / repeats;
        // The gains of first order sum to 0 in a trained automaton, and would only add noise.
        losses[std::max(one, other) * states + std::min(one, other)] +=
            repeats * ((ratio - 1) / std::numbers::ln2_v<float> - std::log2(std::max(ratio, 1e-6F)));
      }
    }
  }
}

}  // namespace credence::grammar
