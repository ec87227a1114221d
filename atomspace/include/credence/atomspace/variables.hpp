// Which variables an atom binds, and the patterns that users' atoms stand for.
#pragma once

#include <optional>
#include <vector>

#include "credence/atomspace/pattern.hpp"

namespace credence {

/// A link that binds variables, taken apart.
struct Binder {
  AtomId declaration = AtomId::none;  ///< without one, it binds every variable in it
  std::vector<AtomId> body;
};

/// For ForAll, Exists, Lambda, ImplicationScope, CausalRule, and an Implication or Equivalence with a
/// declaration.
[[nodiscard]] std::optional<Binder> as_binder(const AtomSpace& space, AtomId atom);

/// An atom with free variables is a rule, a question or a base rate, but never a fact.
[[nodiscard]] bool has_free_variables(const AtomSpace& space, AtomId atom);

struct PatternVariable {
  AtomId atom = AtomId::none;
  std::vector<Type> types;  ///< what it may stand for; anything, if empty
};

/// Compiles the parts of one rule or question, giving each variable a slot. An inner declaration hides an
/// outer variable of the same name, so nothing is captured. Throws a limit error past `most_variables`.
class PatternCompiler {
 public:
  explicit PatternCompiler(const AtomSpace& space) : space_(&space) {}

  /// Gives new slots to what `declaration` declares, until `leave` is called with the result.
  std::size_t enter(AtomId declaration);
  void leave(std::size_t scope) { visible_.resize(scope); }

  /// An undeclared variable gets a slot that lasts.
  [[nodiscard]] Pattern compile(AtomId atom);

  [[nodiscard]] const std::vector<PatternVariable>& variables() const { return variables_; }

 private:
  std::size_t add_slot(PatternVariable variable);
  std::size_t slot_of(AtomId variable);
  void append(Pattern& pattern, AtomId atom, std::vector<AtomId>& bound_inside);

  const AtomSpace* space_;
  std::vector<PatternVariable> variables_;
  std::vector<std::size_t> visible_;
  std::vector<std::size_t> undeclared_;
};

}  // namespace credence
