#include "credence/atomspace/variables.hpp"

#include <fmt/core.h>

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

template <class Declare>
void read_declaration(const AtomSpace& space, AtomId declaration, const Declare& declare) {
  const std::span<const AtomId> parts = space.children(declaration);
  if (space.type(declaration) == Type::Variable) {
    declare(PatternVariable{declaration});
  } else if (space.type(declaration) == Type::TypedVariable && parts.size() == 2) {
    PatternVariable variable{parts[0]};
    read_types(space, parts[1], variable.types);
    declare(std::move(variable));
  } else {
    for (const AtomId part : parts) read_declaration(space, part, declare);
  }
}

/// Runs `inside` with the variables that `atom` binds added to `bound`.
template <class Inside>
void within(const AtomSpace& space, const std::optional<Binder>& binder, std::vector<AtomId>& bound,
            const Inside& inside) {
  const std::size_t before = bound.size();
  if (binder) {
    read_declaration(space, binder->declaration,
                     [&](const PatternVariable& variable) { bound.push_back(variable.atom); });
  }
  inside();
  bound.resize(before);
}

bool has_free(const AtomSpace& space, AtomId atom, std::vector<AtomId>& bound) {
  if (!space.has_variables(atom)) return false;
  if (space.is_node(atom)) return std::ranges::find(bound, atom) == bound.end();
  const std::optional<Binder> binder = as_binder(space, atom);
  if (binder && binder->declaration == AtomId::none) return false;
  bool found = false;
  within(space, binder, bound, [&] {
    found = std::ranges::any_of(space.children(atom),
                                [&](AtomId child) { return has_free(space, child, bound); });
  });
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

std::size_t PatternCompiler::enter(AtomId declaration) {
  const std::size_t scope = visible_.size();
  if (declaration == AtomId::none) return scope;
  read_declaration(*space_, declaration,
                   [&](PatternVariable variable) { visible_.push_back(add_slot(std::move(variable))); });
  return scope;
}

Pattern PatternCompiler::compile(AtomId atom) {
  Pattern pattern;
  std::vector<AtomId> bound_inside;
  append(pattern, atom, bound_inside);
  return pattern;
}

std::size_t PatternCompiler::add_slot(PatternVariable variable) {
  if (variables_.size() == most_variables) {
    throw Error(Error::Kind::Limit, fmt::format("it has more than {} variables", most_variables));
  }
  variables_.push_back(std::move(variable));
  return variables_.size() - 1;
}

std::size_t PatternCompiler::slot_of(AtomId variable) {
  const auto is_it = [&](std::size_t slot) { return variables_[slot].atom == variable; };
  if (const auto slot = std::find_if(visible_.rbegin(), visible_.rend(), is_it); slot != visible_.rend())
    return *slot;
  if (const auto slot = std::ranges::find_if(undeclared_, is_it); slot != undeclared_.end()) return *slot;
  return undeclared_.emplace_back(add_slot({variable}));
}

void PatternCompiler::append(Pattern& pattern, AtomId atom, std::vector<AtomId>& bound_inside) {
  const AtomSpace& space = *space_;
  if (!has_free(space, atom, bound_inside)) return pattern.add_constant(space, atom);
  if (space.is_node(atom)) return pattern.add_variable(slot_of(atom));

  std::vector<AtomId> children(space.children(atom).begin(), space.children(atom).end());
  const bool is_unordered = space.is_unordered(space.type(atom));
  if (is_unordered) {
    // The members that fail soonest go first: constants, then links, then bare variables.
    std::ranges::stable_sort(children, {}, [&](AtomId child) {
      return std::pair(space.has_variables(child), space.is_node(child));
    });
  }
  const std::size_t link = pattern.begin_link(space.type(atom), is_unordered);
  within(space, as_binder(space, atom), bound_inside, [&] {
    for (const AtomId child : children) append(pattern, child, bound_inside);
  });
  pattern.end_link(link);
}

}  // namespace credence
