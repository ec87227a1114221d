#include "grounding/joins/flat_rule.hpp"

#include <algorithm>
#include <utility>

namespace credence::grounding {

using logic::Term;

FlatRule::FlatRule(JoinRule rule) : JoinRule(std::move(rule)), initial(variable_count) {
  for (Step& step : std::exchange(steps, {})) {
    const bool compares = step.kind == Step::Kind::Builtin && step.builtin->tests_difference();
    const std::vector<Step> matches =
        step.table != nullptr || compares ? flatten(step.arguments, compares) : std::vector<Step>();
    const bool comes_first = step.kind == Step::Kind::Scan;
    steps.insert(steps.end(), matches.begin(), matches.end());
    steps.insert(comes_first ? steps.end() - std::ssize(matches) : steps.end(), std::move(step));
  }
  const std::size_t proofs = head->has_proofs ? 1 : 0;
  for (std::size_t column = 0; column + proofs < arguments.size() && head->relation != nullptr; ++column) {
    if (!arguments[column].parts.empty()) built_columns.push_back(column);
  }
  for (logic::Terms* terms : {&arguments, &premises, &chances})
    std::ranges::copy(flatten(*terms), std::back_inserter(steps));
  for (const logic::Terms* terms : {&arguments, &premises}) {
    for (const Term& term : *terms) outputs.push_back(term.id);
  }
  for (const Word word : initial) is_constant.push_back(word != AtomId::none);
}

std::vector<Step> FlatRule::flatten(logic::Terms& terms, bool keeps_links) {
  std::vector<Step> matches;
  for (Term& term : terms) {
    if (term.is_variable() || (keeps_links && !term.is_constant())) continue;
    const Term variable = Term::variable(static_cast<logic::VariableId>(initial.size()));
    initial.push_back(term.is_constant() ? term.atom() : AtomId::none);
    if (!term.is_constant()) matches.push_back({Step::Kind::Match, {term, variable}});
    term = variable;
  }
  return matches;
}

bool FlatRule::is_injective() const {
  const auto is_kept = [&](const Term& term) {
    return is_constant[term.id] || std::ranges::count(arguments, term) > 0;
  };
  return std::ranges::all_of(steps, [&](const Step& step) {
    switch (step.kind) {
      case Step::Kind::Scan:
        return std::ranges::all_of(step.arguments, is_kept);
      case Step::Kind::Builtin:
        return step.builtin->mode.find('-') == std::string_view::npos;
      default:
        return step.kind != Step::Kind::Match;
    }
  });
}

}  // namespace credence::grounding
