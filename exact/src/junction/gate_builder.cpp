// Gates form a chain or a tree, as the shape asks.
#include "junction/gate_builder.hpp"

#include <algorithm>
#include <functional>

namespace credence::junction {

std::uint32_t GateBuilder::add_variable(Variable::Kind kind, std::uint32_t size) {
  graph_.variables.push_back({kind});
  graph_.sizes.push_back(size);
  return variable_count() - 1;
}

void GateBuilder::add_factor(Factor factor, const Scope& scope) {
  if (scope.empty()) return graph_.fixed_factors.push_back(factor);
  factor.first_in_scope = static_cast<std::uint32_t>(graph_.scopes.size());
  factor.scope_size = static_cast<std::uint32_t>(scope.size());
  graph_.scopes.insert(graph_.scopes.end(), scope.begin(), scope.end());
  if (factor.defines != none)
    graph_.variables[factor.defines].factor = static_cast<std::uint32_t>(graph_.factors.size());
  graph_.factors.push_back(factor);
}

void GateBuilder::require(Test test, std::optional<bool> holds) {
  if (!holds) return;
  const Test violation = *holds ? graph_.negation(test) : test;
  if (violation == failed) return;
  Conjunction term;
  if (violation != passed) term.tests.push_back(violation);
  penalise(term);
}

void GateBuilder::penalise(Conjunction& term) {
  shorten(term, shape_.fan_in);
  if (term.tests.empty() && term.is_sure()) graph_.is_contradictory = true;
  add_gate(Factor::Kind::Any, std::span(&term, 1), failed);
}

void GateBuilder::isolate_coins(Conjunctions& terms) {
  const auto uncertain =
      std::stable_partition(terms.begin(), terms.end(), std::mem_fn(&Conjunction::is_sure));
  if (uncertain == terms.begin() || uncertain == terms.end()) return;
  Conjunctions coins(uncertain, terms.end());
  terms.erase(uncertain, terms.end());
  narrow(coins);
  terms.push_back({{any_of(coins)}});
}

template <class Items>
std::size_t GateBuilder::requeue(Items& items, std::size_t next,
                                 const typename Items::value_type& gate) const {
  if (shape_.chains) {
    items[--next] = gate;
  } else {
    items.push_back(gate);
  }
  return next;
}

void GateBuilder::shorten(Conjunction& term, std::size_t most) {
  auto& tests = term.tests;
  std::size_t first = 0;
  while (tests.size() - first > most) {
    const std::size_t next = first + std::min<std::size_t>(shape_.fan_in, tests.size() - first - most + 1);
    first = requeue(tests, next, any_of({{{tests.begin() + first, tests.begin() + next}}}));
  }
  tests.erase(tests.begin(), tests.begin() + first);
}

std::size_t GateBuilder::fitting(std::span<const Conjunction> terms) const {
  Scope read;
  for (std::size_t count = 0; count < terms.size(); ++count) {
    for (const Test test : terms[count].tests) {
      if (std::ranges::find(read, test.variable) == read.end()) read.push_back(test.variable);
    }
    if (read.size() > shape_.fan_in) return count;
  }
  return terms.size();
}

void GateBuilder::narrow(Conjunctions& terms) {
  const auto from = [&](std::size_t first) { return std::span(terms.data() + first, terms.size() - first); };
  if (fitting(from(0)) == terms.size()) return;
  Conjunctions whole;
  for (Conjunction& term : terms) {
    const bool stays = !shape_.splits_coins && !term.is_sure();
    shorten(term, stays ? 1 : shape_.fan_in - 1);
    if (stays) whole.push_back(term);
  }
  if (!whole.empty())
    terms.erase(std::remove_if(terms.begin(), terms.end(), std::not_fn(&Conjunction::is_sure)), terms.end());
  // Events that share premises then meet them in one order, and their chains run side by side.
  std::ranges::stable_sort(
      terms, {}, [](const Conjunction& term) { return term.tests.empty() ? 0 : term.tests.back().variable; });
  std::size_t first = 0;
  for (std::size_t count = 0; (count = fitting(from(first))) < terms.size() - first;) {
    // A link of a chain takes one more term, so that no premise has to wait for others.
    if (shape_.chains) count = std::min<std::size_t>(count, 2);
    const auto group = from(first).first(count);
    first = requeue(terms, first + count, {{any_of({group.begin(), group.end()})}});
  }
  terms.erase(terms.begin(), terms.begin() + first);
  terms.insert(terms.end(), whole.begin(), whole.end());
}

Test GateBuilder::any_of(const Conjunctions& terms) {
  if (terms.empty()) return failed;
  const bool is_sure = std::ranges::all_of(terms, &Conjunction::is_sure);
  if (is_sure && terms.size() == 1 && terms[0].tests.size() == 1) return terms[0].tests[0];
  const Test outcome{add_variable(is_sure ? Variable::Kind::Determined : Variable::Kind::Random, 2), 1};
  add_gate(Factor::Kind::Any, span_of(terms), outcome);
  return outcome;
}

void GateBuilder::add_gate(Factor::Kind kind, std::span<const Conjunction> terms, Test outcome,
                           std::uint32_t threshold) {
  const auto first = static_cast<std::uint32_t>(graph_.terms.size());
  Scope scope;
  for (const Conjunction& term : terms) {
    graph_.terms.push_back({static_cast<std::uint32_t>(graph_.tests.size()),
                            static_cast<std::uint32_t>(term.tests.size()), term.strength});
    graph_.tests.insert(graph_.tests.end(), term.tests.begin(), term.tests.end());
    for (const Test test : term.tests) scope.push_back(test.variable);
  }
  if (threshold != none) scope.push_back(threshold);
  if (outcome.variable != 0) scope.push_back(outcome.variable);
  std::ranges::sort(scope);
  scope.erase(std::unique(scope.begin(), scope.end()), scope.end());
  add_factor({kind, first, static_cast<std::uint32_t>(terms.size()),
              outcome.variable != 0 ? outcome.variable : none, outcome, threshold},
             scope);
}

}  // namespace credence::junction
