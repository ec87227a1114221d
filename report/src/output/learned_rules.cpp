// Writes what `learn rules` found.
#include <fmt/format.h>

#include "credence/induction/posterior.hpp"
#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {
namespace {

std::string summary_of(const LearnedRules& learned) {
  if (learned.clauses.empty()) {
    const std::string facts = counted(learned.facts, "fact");
    return learned.stop == StopReason::Complete
               ? fmt::format("Nothing compresses the {}: no clause saves more bits than it costs.\n", facts)
               : fmt::format("The search stopped before it found a clause that compresses the {}.\n", facts);
  }
  std::string summary = fmt::format(
      "Learned {} for {} from {}.\n"
      "The facts take {:.0f} bits as they are, and {:.0f} with the theory, which itself takes {:.0f}.\n"
      "The base is taken to state {:.0f}% of the facts that are true.\n",
      counted(learned.clauses.size(), "clause"), counted(learned.relations, "relation"),
      counted(learned.facts, "fact"), learned.plain_bits, learned.data_bits, learned.model_bits,
      100 * learned.completeness);
  if (learned.completeness < least_completeness + 0.005) {
    summary +=
        "That is the least that is ever assumed: no clause is sure enough to show how much is missing.\n"
        "If the base states more, the probabilities are too high, but their order holds.\n";
  }
  return summary;
}

void write_clause_table(const LearnedRules& learned, const Output& output) {
  std::vector<std::vector<std::string>> cells{{"bits saved", "weight", "strength", "count", "clause"}};
  for (const LearnedClause& clause : learned.clauses) {
    cells.push_back({fmt::format("{:>10.0f}", clause.bits_saved), fmt::format("{:>+6.2f}", clause.weight),
                     show_probability(clause.strength), fmt::format("{:.0f}", clause.count),
                     printable(clause.description)});
  }
  // A clause that is cut short says something else, so a narrow terminal wraps it.
  if (!learned.clauses.empty()) write_columns(cells, {.sink = output.sink, .rows = output.rows});
  output.sink(summary_of(learned));
  if (const auto& ranking = learned.ranking) {
    output.sink(
        fmt::format("On {}: mean reciprocal rank {:.3f}; hits at 1, 3 and 10: {:.3f}, {:.3f}, {:.3f}.\n",
                    counted(ranking->facts, "held-out fact"), ranking->mean_reciprocal_rank,
                    ranking->hits_at_1, ranking->hits_at_3, ranking->hits_at_10));
  }
}

}  // namespace

void write(const LearnedRules& learned, const Output& output) {
  require_format(output, answer_formats);
  if (output.format == OutputFormat::Scm) return output.sink(learned.theory);
  if (output.format == OutputFormat::Table) return write_clause_table(learned, output);

  std::vector<Model> theories;
  if (!learned.clauses.empty())
    theories.push_back(
        {"a theory of " + counted(learned.clauses.size(), "clause"), learned.model_bits, learned.data_bits});
  std::vector<Record> records;
  for (const Model& model :
       rank_models(theories, {.description = "incompressible", .data_bits = learned.plain_bits})) {
    records.push_back(record_of(model));
  }
  for (const LearnedClause& clause : learned.clauses) {
    records.push_back({{"kind", "clause"},
                       {"description", clause.description},
                       {"strength", clause.strength},
                       {"count", clause.count},
                       {"weight", clause.weight},
                       {"bits_saved", clause.bits_saved}});
  }
  if (const auto& ranking = learned.ranking) {
    records.push_back({{"kind", "test"},
                       {"facts", ranking->facts},
                       {"mrr", ranking->mean_reciprocal_rank},
                       {"hits_at_1", ranking->hits_at_1},
                       {"hits_at_3", ranking->hits_at_3},
                       {"hits_at_10", ranking->hits_at_10}});
  }
  write_records(records, output);
}

}  // namespace credence
