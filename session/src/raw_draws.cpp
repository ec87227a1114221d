// Has the sampler record the draws of each row.
#include "raw_draws.hpp"

#include <fmt/core.h>

#include <utility>

#include "credence/report/columns.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/sampler/recording.hpp"

namespace credence {
namespace {

/// Four gigabytes.
constexpr std::size_t most_draws = std::size_t{1} << 30U;

struct Recording {
  std::vector<NodeId> nodes;
  std::vector<float*> outputs;
};

}  // namespace

void keep_draws(AnswerTable& table, const SampleSettings& settings, std::uint64_t count,
                const RunControl& control) {
  const std::size_t rows = table.group_ends.empty() ? 0 : table.group_ends.back();
  if (count > most_draws / chain_count / std::max<std::size_t>(rows, 1)) {
    throw Error(
        Error::Kind::Limit,
        fmt::format("{} draws of {} chains for {} answers are past the limit of {} in all; keep fewer "
                    "draws, or set a limit",
                    count, chain_count, rows, most_draws));
  }
  std::vector<float> draws(rows * chain_count * count);

  // Evidence that took no part in the run is drawn from a graph of its own.
  DerivationGraph apart(std::make_shared<Rulebook>());
  Recording of_run;
  Recording of_apart;
  float* output = draws.data();
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows) {
      NodeId node = table.graph->find(row.atom);
      const bool took_part = node != NodeId::none && (*table.graph)[node].value.known();
      if (!took_part) {
        node = apart.add(row.atom);
        apart[node].value = apart[node].evidence = row.value;
      }
      Recording& recording = took_part ? of_run : of_apart;
      recording.nodes.push_back(node);
      recording.outputs.push_back(std::exchange(output, output + chain_count * count));
    }
  }
  apart.seal();

  const auto record = [&](const DerivationGraph& graph, const Recording& recording) {
    const StopReason stop = record_draws(graph, *table.space, settings, recording.nodes, recording.outputs,
                                         static_cast<std::uint32_t>(count), control);
    if (stop != StopReason::Complete) table.summary.stop = stop;
    return stop == StopReason::Complete;
  };
  if (!record(*table.graph, of_run) || !record(apart, of_apart)) return;
  table.draws = std::move(draws);
  table.draws_per_chain = count;
}

RawDraws raw_draws(const Answers& answers) {
  const AnswerTable& table = answers.table();
  if (table.draws_per_chain == 0) {
    throw Error(Error::Kind::Usage, "the run kept no draws; give it the option draws, and time to finish");
  }
  return {chain_count, table.draws_per_chain, table.draws};
}

}  // namespace credence
