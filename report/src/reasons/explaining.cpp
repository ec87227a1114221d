// Puts an explanation together: the graph of reasons, the rankings, and what unanswered questions lack.
#include "credence/report/explaining.hpp"

#include <algorithm>

#include "reasons/facts.hpp"
#include "reasons/kinship.hpp"
#include "reasons/near_misses.hpp"
#include "reasons/rankings.hpp"
#include "reasons/reason_graph.hpp"
#include "tuning.hpp"

namespace credence {
Explanation explain_answers(const FinishedRun& run, const Answers& answers) {
  const AnswerTable& table = answers.table();
  const AtomSpace& space = *table.space;
  Explanation explanation{.summary = table.summary};
  ReasonGraph graph(run, space, explained::lists);
  std::size_t ranked = 0;
  std::size_t likened = 0;
  for (std::size_t query = 0; query < table.groups.size(); ++query) {
    const AnswerGroup& group = table.groups[query];
    if (group.is_unanswered()) explanation.unanswered.push_back(why_not(run, space, query, group));
    for (const AnswerRow& row : group.rows) {
      Explanation::Root root{graph.add_root(row.atom), answers[explanation.roots.size()]};
      if (row.world != AnswerRow::none) {
        if (ranked++ < explained::ranked_answers)
          root.ranking = ranking_of(run, space, run.worlds().atoms[row.world].literal);
        if (!root.ranking) ++explanation.unranked;
      }
      if (has_kinship(run, row)) {
        if (likened++ < explained::ranked_answers) root.kinship = kinship_of(*run.models(), row.atom);
        if (!root.kinship) ++explanation.unranked;
      }
      explanation.roots.push_back(std::move(root));
    }
  }
  graph.explore(explanation.roots.size() * explained::atoms_per_answer);
  explanation.entries = graph.finish();
  if (ranked > 0) explanation.account = account_of(run, space);
  explanation.summary.stop = run.control().should_stop().value_or(explanation.summary.stop);
  return explanation;
}

CheckReport report_audit(const AtomSpace& space, const Audit& audit, std::size_t limit) {
  CheckReport report;
  for (const Conflict& conflict : audit.conflicts) {
    report.conflicts.push_back({copy_each(space, conflict.statements, fact_of), conflict.feasible});
  }
  for (const Surprise& surprise : std::span(audit.surprises).first(std::min(limit, audit.surprises.size()))) {
    report.surprises.push_back({fact_of(space, surprise.atom), belief_of(space, surprise.estimate),
                                surprise.probability, surprise.exception});
  }
  return report;
}

}  // namespace credence
