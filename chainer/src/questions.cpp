#include "questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "credence/atomspace/content_order.hpp"

namespace credence {
namespace {

std::string reason_for_silence(const Findings& findings) {
  switch (findings.stop_reason()) {
    case StopReason::Complete:
      if (!findings.has_weak_conclusions()) return "nothing known supports it";
      return fmt::format("nothing supports it with a confidence of {} or more",
                         findings.settings().min_confidence);
    case StopReason::DepthLimit:
      return "nothing supports it within the depth limit";
    case StopReason::AtomBudget:
      return "the atom budget ran out before an answer was found";
    case StopReason::TermDepth:
      return "no answer was found before a rule's terms grew too deep";
    case StopReason::Timeout:
      return "time ran out before an answer was found";
    case StopReason::Interrupted:
    case StopReason::Memory:
    case StopReason::ExactBudget:
      break;
  }
  return "the run was interrupted before an answer was found";
}

class Question {
 public:
  Question(BackwardSearch& search, AtomId atom) : search_(&search) {
    const Program& program = search.findings().program();
    PatternCompiler compiler(program.space());
    pattern_ = compiler.compile(atom);
    for (const PatternVariable& variable : compiler.variables()) variables_.push_back(variable.atom);
    table_ = search.ask(pattern_.root(), {}, Grade::Asked);
    const bool is_compound =
        is_connective(program.space(), atom) || program.space().type(atom) == Type::Exists;
    if (variables_.empty() || !is_compound) return;
    compound_ = std::make_unique<OpenFormula>(program, AtomId::none, atom);
    for (const Clause& clause : compound_->clauses()) search.want(clause);
  }

  /// A connective with variables asks for each instance whose members are known.
  void request_instances(const RunControl& control) {
    if (!compound_) return;
    instances_ = compound_->instances(search_->findings(), control, search_->findings().most_answers());
    if (search_->is_in_content_order()) sort_by_content(search_->findings().program().space(), instances_);
    for (const AtomId instance : instances_) search_->definitions().request(instance);
  }

  [[nodiscard]] Matches matches() const {
    const Findings& findings = search_->findings();
    const DerivationGraph& graph = findings.graph();
    std::vector<NodeId> nodes(search_->answers(table_).begin(), search_->answers(table_).end());
    for (const AtomId instance : instances_) nodes.push_back(graph.find(instance));
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());

    Matches result{variables_};
    Bindings bindings;
    for (const NodeId node : nodes) {
      if (node == NodeId::none || !graph[node].value.known()) continue;
      unify(findings.program().space(), pattern_.root(), graph[node].atom, bindings, [&] {
        result.matches.push_back(
            {node, {bindings.values.begin(), bindings.values.begin() + std::ssize(variables_)}});
        return result.matches.size() < nodes.size() + findings.derivations_left() || spend_all();
      });
    }
    if (result.matches.empty()) result.reason = reason_for_silence(findings);
    return result;
  }

 private:
  /// One unordered link can match a question in factorially many ways.
  [[nodiscard]] bool spend_all() const {
    search_->findings().stop(StopReason::AtomBudget);
    return false;
  }

  BackwardSearch* search_;
  Pattern pattern_;
  std::vector<AtomId> variables_;
  TableId table_;
  std::unique_ptr<OpenFormula> compound_;
  std::vector<AtomId> instances_;
};

}  // namespace

std::vector<Matches> answer(BackwardSearch& search, std::span<const AtomId> atoms,
                            const RunControl& control) {
  std::vector<Question> questions;
  questions.reserve(atoms.size());
  for (const AtomId atom : atoms) {
    try {
      questions.emplace_back(search, atom);
    } catch (const Error& limit) {
      throw Error(limit.kind(),
                  fmt::format("question {} cannot be asked: {}", questions.size() + 1, limit.message()));
    }
  }
  do {
    search.saturate();
    for (Question& question : questions) question.request_instances(control);
    search.saturate();
  } while (search.conclude());

  std::vector<Matches> answers;
  answers.reserve(questions.size());
  for (const Question& question : questions) answers.push_back(question.matches());
  return answers;
}

}  // namespace credence
