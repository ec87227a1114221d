// Takes binders apart, and finds free variables by walking their scopes.
#include "credence/atomspace/variables.hpp"

#include <algorithm>

namespace credence {
namespace {

bool is_declaration(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  return type == Type::Variable || type == Type::TypedVariable || type == Type::VariableList ||
         type == Type::VariableSet;
}

void read_types(const AtomSpace& space, AtomId restriction, std::vector<Type>& types) {
  if (space.type(restriction) == Type::TypeName) {
    // A type that was never seen has no atoms, and neither has `none`.
    types.push_back(space.find_type(space.name(restriction)).value_or(Type::none));
  } else if (space.type(restriction) == Type::TypeChoice) {
    for (const AtomId choice : space.children(restriction)) read_types(space, choice, types);
  }
}

void read_declaration(const AtomSpace& space, AtomId declaration, std::vector<PatternVariable>& variables) {
  const std::span<const AtomId> parts = space.children(declaration);
  if (space.type(declaration) == Type::Variable) {
    variables.push_back({declaration});
  } else if (space.type(declaration) == Type::TypedVariable && parts.size() == 2) {
    read_types(space, parts[1], variables.emplace_back(PatternVariable{parts[0]}).types);
  } else {
    for (const AtomId part : parts) read_declaration(space, part, variables);
  }
}

bool has_free(const AtomSpace& space, AtomId atom, std::vector<AtomId>& bound) {
  if (!space.has_variables(atom)) return false;
  if (space.is_node(atom)) return std::ranges::find(bound, atom) == bound.end();
  const std::optional<Binder> binder = as_binder(space, atom);
  if (binder && binder->declaration == AtomId::none) return false;
  const std::size_t scope = bound.size();
  for (const PatternVariable& variable : declared_by(space, binder)) bound.push_back(variable.atom);
  const bool found =
      std::ranges::any_of(space.children(atom), [&](AtomId child) { return has_free(space, child, bound); });
  bound.resize(scope);
  return found;
}

}  // namespace

std::optional<Binder> as_binder(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const bool is_quantifier = type == Type::ForAll || type == Type::Exists || type == Type::Lambda;
  const bool always_binds = is_quantifier || type == Type::ImplicationScope || type == Type::CausalRule;
  if (!always_binds && type != Type::Implication && type != Type::Equivalence) return std::nullopt;

  const std::span<const AtomId> children = space.children(atom);
  Binder binder{.body = {children.begin(), children.end()}};
  if (children.size() > (is_quantifier ? 1U : 2U)) {
    const auto last = space.is_unordered(type) ? binder.body.end() : binder.body.begin() + 1;
    const auto found =
        std::find_if(binder.body.begin(), last, [&](AtomId child) { return is_declaration(space, child); });
    if (found != last) {
      binder.declaration = *found;
      binder.body.erase(found);
    }
  }
  return always_binds || binder.declaration != AtomId::none ? std::optional(binder) : std::nullopt;
}

bool has_free_variables(const AtomSpace& space, AtomId atom) {
  std::vector<AtomId> bound;
  return has_free(space, atom, bound);
}

std::vector<PatternVariable> declared_by(const AtomSpace& space, const std::optional<Binder>& binder) {
  std::vector<PatternVariable> variables;
  if (binder && binder->declaration != AtomId::none) read_declaration(space, binder->declaration, variables);
  return variables;
}

}  // namespace credence
