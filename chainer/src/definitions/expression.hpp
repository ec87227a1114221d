// Builds the expressions that definitions.inc evaluates.
#pragma once

#include <boost/container/small_vector.hpp>

#include <initializer_list>
#include <span>

#include "credence/rules/derivation_graph.hpp"

namespace credence {

using Expression = boost::container::small_vector<Input, 6>;

[[nodiscard]] inline Expression premise(NodeId node) { return {Input::of(node)}; }
[[nodiscard]] inline Expression constant(double value) {
  return {Input::constant(static_cast<float>(value))};
}

[[nodiscard]] inline Expression combine(Operator operation, std::span<const Expression> operands) {
  if (operands.empty()) return constant(operation == Operator::Product ? 1 : 0);
  if (operands.size() == 1 && operation != Operator::Complement) return operands.front();
  Expression whole{Input::of(operation, operands.size())};
  for (const Expression& operand : operands) whole.insert(whole.end(), operand.begin(), operand.end());
  return whole;
}

[[nodiscard]] inline Expression combine(Operator operation, std::initializer_list<Expression> operands) {
  return combine(operation, std::span(operands.begin(), operands.size()));
}

[[nodiscard]] inline Expression complement(const Expression& operand) {
  if (operand.size() == 1 && operand[0].is_node()) {
    return {Input::of(operand[0].node(), operand[0].kind() == Input::Kind::Node)};
  }
  return combine(Operator::Complement, {operand});
}

/// P(B|not A) from P(A), P(B) and P(A and B).
[[nodiscard]] inline Expression given_not(const Expression& a, const Expression& b, const Expression& both) {
  return combine(Operator::Ratio, {combine(Operator::Difference, {b, both}), complement(a)});
}

}  // namespace credence
