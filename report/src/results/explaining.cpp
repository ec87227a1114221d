// Walks the graph breadth first, so that a derivation of any depth needs no stack.
#include "credence/report/explaining.hpp"

#include <algorithm>
#include <unordered_map>

#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/reader.hpp"

namespace credence {
namespace {

Wording wording_of(const AtomSpace& space, AtomId atom) {
  return {to_atomese(space, atom), to_brief(space, atom)};
}

Fact fact_of(const AtomSpace& space, AtomId atom) {
  Fact fact{.atom = wording_of(space, atom)};
  if (!space.has_evidence(atom)) return fact;
  fact.asserted = belief_of(space, space.evidence(atom));
  for (const Statement& statement : space.statements(atom)) {
    const Position position = space.position(statement);
    fact.citations.push_back({belief_of(space, statement.value),
                              shown_name_of(space.source_info(statement.source)), position.file,
                              position.line});
  }
  return fact;
}

template <class Copy>
auto copy_each(const AtomSpace& space, const std::vector<AtomId>& atoms, Copy copy) {
  std::vector<decltype(copy(space, AtomId::none))> copies;
  for (const AtomId atom : atoms) copies.push_back(copy(space, atom));
  return copies;
}

class Walk {
 public:
  Walk(const AtomSpace& space, const DerivationGraph& graph) : space_(space), graph_(graph) {}

  /// The node's place among the entries.
  std::size_t reach(NodeId node) {
    const auto [found, is_new] = place_of_.try_emplace(node, nodes_.size());
    if (is_new) nodes_.push_back(node);
    return found->second;
  }

  /// An entry for each node that was reached, and for all that those rest on.
  std::vector<Explanation::Entry> entries() {
    std::vector<Explanation::Entry> entries;
    while (entries.size() < nodes_.size()) entries.push_back(entry_of(nodes_[entries.size()]));
    return entries;
  }

 private:
  Explanation::Entry entry_of(NodeId id) {
    const Node& node = graph_[id];
    Explanation::Entry entry{.fact = fact_of(space_, node.atom)};
    if (node.value.known()) entry.value = belief_of(space_, node.value);
    for (const Reason& reason : reasons_for(graph_, id)) {
      if (!reason.value.known()) continue;
      Explanation::Step step{.rule = graph_.rules()[reason.rule].name,
                             .value = belief_of(space_, reason.value),
                             .share = reason.share,
                             .pooled = reason.fate == Fate::Pooled,
                             .set_aside = std::string(why_set_aside(reason.fate))};
      for (const NodeId premise : reason.premises) {
        if (step.set_aside.empty()) {
          step.premises.push_back(reach(premise));
        } else {
          step.unused_premises.push_back(wording_of(space_, graph_[premise].atom));
        }
      }
      entry.steps.push_back(std::move(step));
    }
    return entry;
  }

  const AtomSpace& space_;
  const DerivationGraph& graph_;
  std::vector<NodeId> nodes_;
  std::unordered_map<NodeId, std::size_t> place_of_;
};

Explanation::WhyNot why_not(const FinishedRun& run, const AtomSpace& space, std::size_t query,
                            const AnswerGroup& group) {
  Explanation::WhyNot result{query, wording_of(space, group.question), group.reason};
  for (const NearMiss& miss : run.why_not(group.question)) {
    result.near_misses.push_back({.rule = run.graph().rules()[miss.rule].name,
                                  .statement = miss.statement == AtomId::none
                                                   ? std::nullopt
                                                   : std::optional(fact_of(space, miss.statement)),
                                  .present = copy_each(space, miss.present, fact_of),
                                  .missing = copy_each(space, miss.missing, wording_of),
                                  .unknown_rates = copy_each(space, miss.unknown_rates, wording_of)});
  }
  return result;
}

}  // namespace

std::string_view why_set_aside(Fate fate) {
  switch (fate) {
    case Fate::Merged:
    case Fate::Pooled:
      return "";
    case Fate::Unsupported:
      return "a premise is unknown, too weak or too deep";
    case Fate::Circular:
      return "a premise rests on this conclusion";
    case Fate::SharedTrail:
      return "a stronger derivation uses one of the same uncertain facts";
    case Fate::GaveWay:
      return "a narrower class decides";
    case Fate::Superseded:
      return "an exact or more direct derivation says the same";
    case Fate::Crowded:
      return "more informative derivations take its place";
    case Fate::Overruled:
      return "the evidence is an exception to it";
    case Fate::Idle:
      return "it adds nothing to the evidence";
  }
  return "";
}

Explanation explain_answers(const FinishedRun& run, const Answers& answers) {
  const AnswerTable& table = answers.table();
  Explanation explanation{.summary = table.summary};
  Walk walk(*table.space, run.graph());
  for (std::size_t query = 0; query < table.groups.size(); ++query) {
    const AnswerGroup& group = table.groups[query];
    if (group.is_unanswered()) explanation.unanswered.push_back(why_not(run, *table.space, query, group));
    for (const AnswerRow& row : group.rows) {
      explanation.roots.push_back({walk.reach(row.node), answers[explanation.roots.size()]});
    }
  }
  explanation.entries = walk.entries();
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
