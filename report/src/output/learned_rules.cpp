// Writes what `learn rules` found.
#include <fmt/ranges.h>

#include <cmath>

#include "credence/induction/posterior.hpp"
#include "credence/report/text.hpp"
#include "output/records.hpp"

namespace credence {
namespace {

std::string summary_of(const LearnedRules& learned) {
  const std::string clauses = fmt::format("{} for {}", counted(learned.clauses.size(), "clause"),
                                          counted(learned.relations, "relation"));
  const std::string facts = counted(learned.facts, "fact");
  if (learned.is_scored) return fmt::format("The theory has {}, and reads {}.\n", clauses, facts);
  std::string summary;
  if (!learned.clauses.empty()) {
    summary = fmt::format(
        "Learned {} from {}.\nThe facts take {:.0f} bits as they are, and {:.0f} with the theory, which "
        "itself takes {:.0f}.\n",
        clauses, facts, learned.plain_bits, learned.data_bits, learned.model_bits);
  } else if (learned.stop == StopReason::Complete) {
    summary = fmt::format("Nothing compresses the {}: no clause saves more bits than it costs.\n", facts);
  } else {
    summary = fmt::format("The search stopped before it found a clause that compresses the {}.\n", facts);
  }
  if (learned.assumes_completeness)
    summary += fmt::format("The base is taken to state {:.0f}% of the facts that are true.\n",
                           100 * learned.completeness);
  if (learned.is_completeness_unsure)
    summary +=
        "The facts leave that share open, so the probabilities are hedged. If you know it, give "
        "--completeness.\n";
  if (!learned.attributes.empty())
    summary += fmt::format("Each subject that is like the labelled ones is taken to have one value of: {}.\n",
                           printable(fmt::format("{}", fmt::join(learned.attributes, ", "))));
  return summary;
}

void write_clause_table(const LearnedRules& learned, const Output& output) {
  TextRows cells{{"bits saved", "weight", "strength", "count", "clause"}};
  for (const LearnedClause& clause : learned.clauses) {
    cells.push_back({fmt::format("{:>10.0f}", std::ceil(clause.bits_saved)),
                     fmt::format("{:>+6.2f}", clause.weight), show_probability(clause.strength),
                     fmt::format("{:.0f}", clause.count), printable(clause.description)});
  }
  // A clause that is cut short says something else, so a narrow terminal wraps it.
  if (!learned.clauses.empty()) write_columns(cells, {.sink = output.sink, .rows = output.rows});
  output.sink(summary_of(learned));
  if (const auto& ranking = learned.ranking) {
    output.sink(
        fmt::format("On {}: mean reciprocal rank {:.3f}; hits at 1, 3 and 10: {:.3f}, {:.3f}, {:.3f}.\n",
                    counted(ranking->facts, "held-out fact"), ranking->mean_reciprocal_rank,
                    ranking->hits_at_1, ranking->hits_at_3, ranking->hits_at_10));
    if (ranking->classified > 0)
      output.sink(fmt::format("On {}: log loss {:.3f}, accuracy {:.3f}.\n",
                              counted(ranking->classified, "held-out label"), ranking->log_loss,
                              ranking->accuracy));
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
  if (!learned.is_scored) {
    for (const Model& model :
         rank_models(theories, {.description = "incompressible", .data_bits = learned.plain_bits}))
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
    if (ranking->classified > 0)
      records.back().update({{"labels", ranking->classified},
                             {"log_loss", ranking->log_loss},
                             {"accuracy", ranking->accuracy}});
  }
  write_records(records, output);
}

}  // namespace credence
