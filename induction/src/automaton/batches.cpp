// Deals strings to batches, and sorts their symbols into runs.
#include "automaton/batches.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace credence::grammar {
namespace {

StringBatch lay_out(std::span<const Example> examples, std::size_t terminals) {
  // Each has a symbol, a place, and its number in the order of reading.
  std::vector<std::tuple<Symbol, std::uint32_t, std::uint32_t>> cells;
  std::vector<float> repeats;
  for (const auto& [symbols, count] : examples) {
    for (std::uint32_t place = 0; place <= symbols.size(); ++place) {
      cells.emplace_back(place < symbols.size() ? symbols[place] : terminals, place, cells.size());
      repeats.push_back(static_cast<float>(count));
    }
  }
  std::ranges::sort(cells);
  std::vector<std::uint32_t> row_of(cells.size());
  for (std::uint32_t row = 0; row < cells.size(); ++row) row_of[std::get<2>(cells[row])] = row;

  StringBatch batch{.first_row = std::vector<std::uint32_t>(terminals + 2)};
  for (const auto& [symbol, place, number] : cells) {
    if (batch.runs.empty() || batch.runs.back().symbol != symbol || batch.runs.back().place != place)
      batch.runs.push_back({place, symbol, row_of[number], 0});
    ++batch.runs.back().size;
    ++batch.first_row[symbol + 1];
    batch.rows.push_back({symbol == terminals ? StringBatch::no_row : row_of[number + 1], repeats[number]});
  }
  std::partial_sum(batch.first_row.begin(), batch.first_row.end(), batch.first_row.begin());
  std::ranges::stable_sort(batch.runs, {}, &StringBatch::Run::place);
  return batch;
}

}  // namespace

std::vector<StringBatch> deal_batches(const Sample& sample, double volume) {
  const auto count =
      std::clamp<std::size_t>(static_cast<std::size_t>(sample.volume() / volume), 1, sample.examples.size());
  std::vector<std::vector<Example>> hands(count);
  std::size_t next = 0;
  for (const Example& example : sample.examples) {
    const std::size_t shares = std::min(static_cast<std::size_t>(example.count), count);
    for (std::size_t share = 0; share < shares; ++share)
      hands[next++ % count].push_back({example.symbols, example.count / static_cast<double>(shares)});
  }
  std::vector<StringBatch> batches;
  for (const std::vector<Example>& hand : hands) batches.push_back(lay_out(hand, sample.terminals));
  return batches;
}

}  // namespace credence::grammar
