// Robinson's unification, with the occurs check.
#include "credence/rules/logic/term.hpp"

#include <algorithm>
#include <tuple>

#include "credence/atomspace/hash.hpp"

namespace credence::logic {
namespace {

/// A list that has a first member, as that and the rest.
std::optional<Term> as_cons(const Term& term) {
  if (term.kind == Term::Kind::Cons) return term;
  if (!term.is_link(Type::List) || term.parts.empty()) return std::nullopt;
  return Term{.kind = Term::Kind::Cons,
              .parts = {term.parts.front(), Term::list({term.parts.begin() + 1, term.parts.end()})}};
}

}  // namespace

bool operator<(const Term& first, const Term& second) {
  const auto root = [](const Term& term) { return std::tie(term.kind, term.type, term.id); };
  if (root(first) != root(second)) return root(first) < root(second);
  const auto [left, right] = std::ranges::mismatch(first.parts, second.parts);
  return right != second.parts.end() && (left == first.parts.end() || *left < *right);
}

std::uint64_t TermHash::operator()(const Term& term) const {
  std::uint64_t hash = mix_hash(mix_hash(index_of(term.kind), index_of(term.type)), term.id);
  for (const Term& part : term.parts) hash = mix_hash(hash, (*this)(part));
  return hash;
}

Terms variables_of(const Terms& terms) {
  Terms variables;
  for (const Term& term : terms) {
    for_each_variable(term, [&](VariableId variable) {
      if (std::ranges::count(variables, variable, &Term::id) == 0)
        variables.push_back(Term::variable(variable));
    });
  }
  return variables;
}

Terms numbered_variables(std::size_t count) {
  Terms variables(count);
  for (VariableId id = 0; id < count; ++id) variables[id] = Term::variable(id);
  return variables;
}

Term renamed(Term term, VariableId offset) {
  if (term.is_variable()) term.id += offset;
  for (Term& part : term.parts) part = renamed(std::move(part), offset);
  return term;
}

VariableId Substitution::add_variables(std::size_t count) {
  const auto first = static_cast<VariableId>(size());
  values_.resize(first + count);
  is_ground_.resize(first + count);
  return first;
}

Term Substitution::resolve(const Term& term) const {
  if (term.is_variable()) return values_[term.id] ? resolve(*values_[term.id]) : term;
  Term resolved{term.kind, term.type, term.id, resolve(term.parts)};
  if (resolved.kind != Term::Kind::Cons || !resolved.parts[1].is_link(Type::List)) return resolved;
  Terms& members = resolved.parts[1].parts;
  members.insert(members.begin(), resolved.parts[0]);
  return Term::list(std::move(members));
}

Terms Substitution::resolve(const Terms& terms) const {
  Terms resolved;
  resolved.reserve(terms.size());
  for (const Term& term : terms) resolved.push_back(resolve(term));
  return resolved;
}

bool Substitution::is_ground(const Term& term) const {
  if (term.is_variable()) return values_[term.id] ? is_ground(*values_[term.id]) : is_ground_[term.id];
  return std::ranges::all_of(term.parts, [&](const Term& part) { return is_ground(part); });
}

void Substitution::make_ground(const Term& term) {
  for_each_variable(resolve(term), [&](VariableId variable) { is_ground_[variable] = true; });
}

bool Substitution::bind(VariableId variable, const Term& term) {
  bool occurs = false;
  for_each_variable(term, [&](VariableId other) { occurs = occurs || other == variable; });
  if (!occurs) values_[variable] = term;
  return !occurs;
}

bool Substitution::unify(const Term& first, const Term& second, std::vector<Equation>& equations) {
  Term left = resolve(first);
  Term right = resolve(second);
  if (left == right) return true;
  if (is_free(left)) return bind(left.id, right);
  if (is_free(right)) return bind(right.id, left);
  if (left.is_constant() && right.is_constant()) return false;

  if (is_ground(left)) std::swap(left, right);
  if (is_ground(right)) {
    make_ground(left);
    equations.push_back({std::move(left), std::move(right)});
    return true;
  }
  if (left.kind != right.kind) {
    const std::optional<Term> left_cons = as_cons(left);
    const std::optional<Term> right_cons = as_cons(right);
    return left_cons && right_cons && unify(left_cons->parts[0], right_cons->parts[0], equations) &&
           unify(left_cons->parts[1], right_cons->parts[1], equations);
  }
  return left.type == right.type &&
         std::ranges::equal(left.parts, right.parts,
                            [&](const auto& a, const auto& b) { return unify(a, b, equations); });
}

}  // namespace credence::logic
