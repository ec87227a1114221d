// Runs the bucket tree on a factor graph, and reads the answers off its marginals.
#include "credence/exact/junction/junction_tree.hpp"

#include <cmath>

#include "credence/atomspace/zeroed_array.hpp"

namespace credence::junction {

std::optional<JunctionTree> JunctionTree::build(const FactorGraph& graph, double most_entries,
                                                const RunControl& control) {
  if (graph.has_loops) return std::nullopt;
  const Lists scopes(graph.factors.size(), [&](const auto& add) {
    for (std::size_t factor = 0; factor < graph.factors.size(); ++factor) {
      for (const std::uint32_t variable : graph.scope_of(graph.factors[factor])) add(factor, variable);
    }
  });
  const std::optional<Order> order = find_order(graph.sizes, scopes, most_entries, control);
  if (!order) return std::nullopt;
  return JunctionTree(graph, BucketTree(graph.sizes, scopes, *order));
}

std::optional<JunctionTree::Posteriors> JunctionTree::posteriors(const StrengthValues& strengths,
                                                                 std::span<const Test> questions,
                                                                 const RunControl& control) const {
  const std::size_t lanes = strengths.lanes;
  const ZeroedArray<double> numbers(entries() * lanes);
  const BucketTree::Memory memory{numbers.data(), lanes};
  Posteriors result{
      buckets_.collect(BucketTree::Operation::Sum, memory, Tabulator(*graph_, strengths), control),
      std::vector<double>(questions.size() * lanes)};
  if (result.log_likelihoods.empty()) return std::nullopt;
  if (graph_->is_contradictory) std::ranges::fill(result.log_likelihoods, -HUGE_VAL);
  if (questions.empty()) return result;

  const Lists questions_on(graph_->sizes.size(), [&](const auto& add) {
    for (std::uint32_t question = 0; question < questions.size(); ++question)
      add(questions[question].variable, question);
  });
  std::vector<double> totals(lanes);
  const auto read_off = [&](std::uint32_t variable, std::span<const double> marginal) {
    // Dividing by the total makes what is certain exactly 1.
    std::ranges::fill(totals, 0.0);
    for (std::size_t at = 0; at < marginal.size(); ++at) totals[at % lanes] += marginal[at];
    for (const std::uint32_t question : questions_on[variable]) {
      const Test test = questions[question];
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double share = totals[lane] > 0 ? marginal[test.value * lanes + lane] / totals[lane] : 0;
        result.probabilities[question * lanes + lane] = test.is_negated ? 1 - share : share;
      }
    }
  };
  if (!buckets_.distribute(memory, read_off, control)) return std::nullopt;
  return result;
}

std::optional<Gradient> JunctionTree::gradient(const StrengthValues& strengths,
                                               const RunControl& control) const {
  const std::size_t lanes = strengths.lanes;
  const ZeroedArray<double> numbers(entries() * lanes);
  const BucketTree::Memory memory{numbers.data(), lanes};
  Tabulator tabulator(*graph_, strengths);
  std::vector<double> logs =
      buckets_.collect(BucketTree::Operation::Sum, memory, std::ref(tabulator), control);
  if (logs.empty() || !buckets_.distribute(memory, {}, control)) return std::nullopt;
  tabulator.add_fixed(logs);

  Score score(*graph_, strengths);
  std::vector<double> marginal;
  std::vector<std::uint32_t> values(graph_->sizes.size());
  const auto set = [&](std::uint32_t variable, std::uint32_t value) { values[variable] = value; };
  const auto value_of = [&](std::uint32_t variable) { return values[variable]; };
  for (std::uint32_t place = 0; place < graph_->factors.size(); ++place) {
    const Factor& factor = graph_->factors[place];
    if (!score.bears_on(factor)) continue;
    const auto variables = buckets_.marginal_of(place, memory, marginal);
    const double* weight = marginal.data();
    for_each_assignment(variables, graph_->sizes, set, [&] {
      for (std::size_t lane = 0; lane < lanes; ++lane, ++weight) {
        if (*weight > 0) score.add(factor, lane, *weight, value_of);
      }
    });
  }
  return Gradient{std::move(logs), std::move(score).slopes()};
}

std::optional<JunctionTree::Mode> JunctionTree::mode(const StrengthValues& strengths,
                                                     const RunControl& control) const {
  const ZeroedArray<double> numbers(entries());
  const BucketTree::Memory memory{numbers.data(), 1};
  const auto greatest =
      buckets_.collect(BucketTree::Operation::Max, memory, Tabulator(*graph_, strengths), control);
  if (greatest.empty()) return std::nullopt;
  Mode mode{std::vector<std::uint32_t>(graph_->sizes.size()),
            graph_->is_contradictory ? -HUGE_VAL : greatest[0]};
  buckets_.trace_back(memory, mode.values);
  return mode;
}

}  // namespace credence::junction
