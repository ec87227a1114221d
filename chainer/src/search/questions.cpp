#include "search/questions.hpp"

#include <algorithm>

namespace credence {

PlnQuestion::PlnQuestion(BackwardSearch& search, AtomId atom) : search_(&search) {
  PatternCompiler compiler(search.findings().program().space());
  pattern_ = compiler.compile(atom);
  for (const PatternVariable& variable : compiler.variables()) variables_.push_back(variable.atom);
  table_ = search.ask(pattern_.root(), {}, Grade::Asked);
}

std::vector<Match> PlnQuestion::matches() const {
  Findings& findings = search_->findings();
  const DerivationGraph& graph = findings.graph();
  std::vector<NodeId> nodes(search_->answers(table_).begin(), search_->answers(table_).end());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());

  std::vector<Match> matches;
  Bindings bindings;
  for (const NodeId node : nodes) {
    if (!graph[node].value.known()) continue;
    unify(findings.program().space(), pattern_.root(), graph[node].atom, bindings, [&] {
      matches.push_back(
          {.atom = graph[node].atom,
           .node = node,
           .values = {bindings.values.begin(), bindings.values.begin() + std::ssize(variables_)}});
      // One unordered link can match a question in factorially many ways.
      if (matches.size() < nodes.size() + findings.derivations_left()) return true;
      findings.stop(StopReason::AtomBudget);
      return false;
    });
  }
  return matches;
}

}  // namespace credence
