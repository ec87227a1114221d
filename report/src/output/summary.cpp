// Says how a run or an entry of a session ended.
#include <array>

#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {

std::string end_of_entry(std::uint32_t line, std::string_view status, std::string_view message) {
  Record record{{"kind", "end"}, {"line", line}, {"status", status}};
  if (!message.empty()) record["message"] = message;
  return dump(record) + '\n';
}

std::string to_json(const Summary& summary) {
  constexpr std::array stop_names{"complete", "depth-limit", "atom-budget", "term-depth",
                                  "timeout",  "interrupted", "memory",      "exact-budget"};
  Record warnings = Record::array();
  for (const auto& [message, position] : summary.warnings) {
    Record& warning = warnings.emplace_back(Record{{"message", message}});
    if (position.line != 0) warning.update({{"file", position.file}, {"line", position.line}});
  }
  const Record record{{"atoms", summary.atoms},
                      {"derivations", summary.derivations},
                      {"set_aside", summary.set_aside},
                      {"chains", summary.chains},
                      {"sweeps", summary.sweeps},
                      {"worlds", summary.worlds},
                      {"sampled", summary.sampled},
                      {"unsettled", summary.unsettled},
                      {"worst_r_hat", summary.worst_r_hat},
                      {"worst_error", summary.worst_error},
                      {"stop", stop_names.at(static_cast<std::size_t>(summary.stop))},
                      {"warnings", std::move(warnings)}};
  return dump(record) + '\n';
}

std::string describe(StopReason stop) {
  switch (stop) {
    case StopReason::Complete:
      return "";
    case StopReason::DepthLimit:
      return "more follows beyond the limit of depth; raise --depth to see it";
    case StopReason::AtomBudget:
      return "the budget of atoms ran out, which by default is what fits in memory; narrow the run with "
             "--depth or --rules, or raise --max-atoms";
    case StopReason::TermDepth:
      return "a rule builds ever deeper terms; bound it with --depth, or ask a narrower question";
    case StopReason::Timeout:
      return "time ran out; raise --timeout";
    case StopReason::Interrupted:
      return "interrupted";
    case StopReason::ExactBudget:
      return "some answers are too costly to compute exactly, and have only their best proof; use --method "
             "auto";
    case StopReason::Memory:
      return "there is not enough memory to sample, so these are the chained values; --focus samples a part";
  }
  return "";
}

}  // namespace credence
