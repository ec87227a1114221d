#include "logic/term_reader.hpp"

#include <algorithm>

#include "logic/application.hpp"

namespace credence::logic {

bool is_logical(const AtomSpace& space, Type type) {
  return type == Type::And || type == Type::Or || type == Type::Not || type == Type::Exists ||
         type == Type::ForAll ||
         std::ranges::any_of(std::array{"SequentialAnd", "SequentialOr", "Absent", "Present"},
                             [&](const char* name) { return is_named(space, type, name); });
}

Term TermReader::formula(AtomId atom) {
  atom = expand_application(values_.space(), atom);
  const Type type = space_.type(atom);
  const bool implies =
      type == Type::Implication || type == Type::ImplicationScope || type == Type::Equivalence;
  if (space_.is_node(atom) || (!implies && !is_logical(space_, type))) return data(atom);

  const std::optional<Binder> binder = as_binder(space_, atom);
  const std::size_t scope = declared_.size();
  for (PatternVariable& variable : declared_by(space_, binder)) {
    declared_.push_back(static_cast<VariableId>(variables_.size()));
    variables_.push_back(std::move(variable));
  }
  Term link = Term::link(type, {});
  for (const AtomId part : binder ? std::span(binder->body) : space_.children(atom)) {
    // What is stated of an Exists is a fact, which its instances do not define.
    const bool is_fact =
        space_.type(part) == Type::Exists && space_.has_evidence(part) && !has_free_variables(space_, part);
    link.parts.push_back(is_fact ? data(part) : formula(part));
  }
  declared_.resize(scope);
  return link;
}

Term TermReader::data(AtomId atom) {
  std::vector<AtomId> bound_inside;
  return data_within(atom, bound_inside);
}

Term TermReader::add_variable() {
  variables_.emplace_back();
  return Term::variable(static_cast<VariableId>(variables_.size() - 1));
}

VariableId TermReader::variable_of(AtomId name) {
  const auto has_name = [&](VariableId variable) { return variables_[variable].atom == name; };
  if (const auto found = std::find_if(declared_.rbegin(), declared_.rend(), has_name);
      found != declared_.rend())
    return *found;
  if (const auto found = std::ranges::find_if(undeclared_, has_name); found != undeclared_.end())
    return *found;
  undeclared_.push_back(static_cast<VariableId>(variables_.size()));
  variables_.push_back({name});
  return undeclared_.back();
}

Term TermReader::data_within(AtomId atom, std::vector<AtomId>& bound_inside) {
  if (!has_free_variables(space_, atom) || std::ranges::count(bound_inside, atom) > 0)
    return Term::constant(is_canonical_ ? values_.canonical(atom) : atom);
  if (space_.is_node(atom)) return Term::variable(variable_of(atom));

  const std::size_t scope = bound_inside.size();
  for (const PatternVariable& variable : declared_by(space_, as_binder(space_, atom)))
    bound_inside.push_back(variable.atom);
  Term link =
      is_canonical_ && values_.is_cons(atom) ? Term{Term::Kind::Cons} : Term::link(space_.type(atom), {});
  for (const AtomId part : space_.children(atom)) link.parts.push_back(data_within(part, bound_inside));
  bound_inside.resize(scope);
  return link;
}

}  // namespace credence::logic
