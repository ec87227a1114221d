// Has the samplers record the draws of each row.
#include "raw_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "class_draws.hpp"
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

struct WorldsRecording {
  std::vector<ground::Literal> literals;
  std::vector<float*> outputs;
};

StopReason record_worlds(const ground::Program& program, const WorldsRecording& recording,
                         worlds::Settings settings, const RunControl& control) {
  if (recording.literals.empty()) return StopReason::Complete;
  // Both samplers draw a strength from its key and the number of the sweep, which PLN's counts from 1. So
  // with sweep 0 left out, a fact has the same draws in both.
  const std::size_t kept = settings.draws++;
  const worlds::Results results = worlds::answer(program, recording.literals, settings, control);
  const float* drawn = results.draws.data();
  for (float* const output : recording.outputs) {
    for (std::size_t chain = 0; chain < chain_count; ++chain, drawn += settings.draws)
      std::copy_n(drawn + 1, kept, output + chain * kept);
  }
  return results.stop;
}

}  // namespace

void keep_draws(AnswerTable& table, const classes::Models* models, worlds::Settings settings,
                std::uint64_t count, const RunControl& control) {
  const std::size_t rows = table.group_ends.empty() ? 0 : table.group_ends.back();
  if (count > most_draws / chain_count / std::max<std::size_t>(rows, 1)) {
    throw Error(
        Error::Kind::Limit,
        fmt::format("{} draws of {} chains for {} answers are past the limit of {} in all; keep fewer "
                    "draws, or set a limit",
                    count, chain_count, rows, most_draws));
  }
  settings.draws = static_cast<std::uint32_t>(count);
  if (settings.sampling.sweeps == 0U) settings.sampling.sweeps.reset();
  std::vector<float> draws(rows * chain_count * count);

  // Evidence that took no part in the run is drawn from a graph of its own.
  DerivationGraph apart(std::make_shared<Rulebook>());
  Recording of_run;
  Recording of_apart;
  WorldsRecording of_worlds;
  std::vector<float> by_turns(models != nullptr ? chain_count * count : 0);
  float* output = draws.data();
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows) {
      float* const own = std::exchange(output, output + chain_count * count);
      if (row.world != AnswerRow::none) {
        of_worlds.literals.push_back(table.worlds->atoms[row.world].literal);
        of_worlds.outputs.push_back(own);
        continue;
      }
      if (models != nullptr && draw_class_link(table, *models, row, by_turns)) {
        for (std::size_t place = 0; place < by_turns.size(); ++place)
          own[place % chain_count * count + place / chain_count] = by_turns[place];
        continue;
      }
      NodeId node = table.graph->find(row.atom);
      const bool took_part = node != NodeId::none && (*table.graph)[node].value.known();
      if (!took_part) {
        node = apart.add(row.atom);
        apart[node].value = apart[node].evidence = row.value;
      }
      Recording& recording = took_part ? of_run : of_apart;
      recording.nodes.push_back(node);
      recording.outputs.push_back(own);
    }
  }
  apart.seal();

  const auto record = [&](const DerivationGraph& graph, const Recording& recording) {
    return record_draws(graph, *table.space, settings.sampling, recording.nodes, recording.outputs,
                        settings.draws, control);
  };
  StopReason stop = record(*table.graph, of_run);
  if (stop == StopReason::Complete) stop = record(apart, of_apart);
  if (stop == StopReason::Complete) stop = record_worlds(table.worlds->program, of_worlds, settings, control);
  if (stop != StopReason::Complete) {
    table.summary.stop = stop;
    return;
  }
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
