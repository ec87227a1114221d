// What makes conditional tables a Bayesian network: rows that sum to 1, and no loop among the parents.
#include "credence/io/conditional_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace credence {
namespace {

/// Rounding to two or three decimals moves each entry by less than half of the last. More digits get the
/// slack of three, because programs often write a fixed number of significant ones.
double rounding_slack(std::span<const double> row) {
  constexpr double noise = 1e-9;
  for (const double unit : {0.01, 0.001}) {
    const auto is_multiple = [&](double entry) { return std::abs(std::remainder(entry, unit)) < noise; };
    if (!std::ranges::all_of(row, is_multiple)) continue;
    const auto rounded = std::ranges::count_if(row, [](double entry) { return entry > 0; });
    return std::min(static_cast<double>(rounded) * unit / 2, 0.1) - noise;
  }
  return 0.001;
}

}  // namespace

std::string fault_in_row(std::span<const double> row) {
  for (const double entry : row) {
    if (!(entry >= 0 && entry <= 1)) return fmt::format("holds {}, which is outside [0, 1]", entry);
  }
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  if (sum == 1 || std::abs(sum - 1) < rounding_slack(row)) return {};
  return fmt::format("sums to {:.6g}, not 1", sum);
}

std::vector<std::uint32_t> parents_first(const Lists& parents,
                                         const std::function<Error(std::uint32_t)>& refusal) {
  // A depth-first search, in which a variable is open while its parents are being placed.
  enum class Mark : std::uint8_t { New, Open, Placed };
  std::vector<Mark> marks(parents.size());
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> stack(parents.size());
  std::iota(stack.rbegin(), stack.rend(), 0U);
  while (!stack.empty()) {
    const std::uint32_t variable = stack.back();
    if (marks[variable] != Mark::New) {
      if (marks[variable] == Mark::Open) order.push_back(variable);
      marks[variable] = Mark::Placed;
      stack.pop_back();
      continue;
    }
    marks[variable] = Mark::Open;
    for (const std::uint32_t parent : parents[variable]) {
      if (marks[parent] == Mark::Open) throw refusal(parent);
      if (marks[parent] == Mark::New) stack.push_back(parent);
    }
  }
  return order;
}

}  // namespace credence
