// What a definition works with, and what it hands back.
#pragma once

#include <limits>
#include <optional>

#include "definitions/expression.hpp"
#include "definitions/relating_links.hpp"
#include "state/search_state.hpp"

namespace credence {

struct Defined {
  RuleId rule;
  Expression expression;
  double worth = std::numeric_limits<double>::infinity();
  bool is_final = true;  ///< no atom that becomes known later can change it
};

class DefinitionContext {
 public:
  DefinitionContext() = default;
  DefinitionContext(const DefinitionContext&) = delete;
  DefinitionContext& operator=(const DefinitionContext&) = delete;
  virtual ~DefinitionContext() = default;

  /// Asks for the atom to be derived or defined. Returns its node if it is known already, or else none.
  virtual NodeId obtain(AtomId atom) = 0;
  /// Null where the base asserts no such link.
  virtual RelatingLinks* relating_links() = 0;
};

}  // namespace credence
