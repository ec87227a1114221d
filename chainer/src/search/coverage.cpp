#include "search/coverage.hpp"

#include <algorithm>

#include "credence/atomspace/match.hpp"

namespace credence {
namespace {

/// The cells of a link's parts, less its predicate.
std::span<const Cell> arguments_of(const Pattern& goal) {
  const Cell* root = goal.root();
  const bool has_predicate =
      root->type == Type::Evaluation && root->kind == Cell::Kind::Link && root->arity() > 0;
  return {has_predicate ? root->first_child()->next() : root->first_child(), root->next()};
}

std::size_t named_terms(const Pattern& goal) {
  return std::ranges::count(arguments_of(goal), Cell::Kind::Constant, &Cell::kind);
}

bool subsumes(const AtomSpace& space, const Cell* wide, const Cell* goal) {
  if (wide->kind == Cell::Kind::Anything) return true;
  if (goal->kind == Cell::Kind::Constant) return matches(space, wide, goal->atom());
  if (wide->kind != Cell::Kind::Link || goal->kind != Cell::Kind::Link) return false;
  if (wide->type != goal->type || wide->arity() != goal->arity() || goal->is_open) return false;
  for (const Cell *part = wide->first_child(), *asked = goal->first_child(); part != wide->next();
       part = part->next(), asked = asked->next()) {
    if (!subsumes(space, part, asked)) return false;
  }
  return true;
}

/// Whether its answers can be found by the one term that it names, no deeper than in a List.
bool can_be_fed(const Pattern& goal) {
  const auto links = std::ranges::count(arguments_of(goal), Cell::Kind::Link, &Cell::kind);
  return named_terms(goal) <= 1 && links <= 1;
}

}  // namespace

bool Coverage::offer(const Pattern& goal, Grade grade, TableId table) {
  const Cell* root = goal.root();
  if (root->kind != Cell::Kind::Link || root->is_ground(0) || named_terms(goal) > 0) return false;
  wide_.add(space_, root, {&goal, grade, table});
  return true;
}

TableId Coverage::source_for(const Pattern& goal, Grade grade) const {
  if (goal.root()->type == Type::none || (!goal.root()->is_ground(0) && !can_be_fed(goal)))
    return TableId::none;
  TableId source = TableId::none;
  wide_.visit(space_, goal.root(), [&](const Wide& wide) {
    if (wide.grade >= grade && subsumes(space_, wide.goal->root(), goal.root())) source = wide.table;
  });
  return source;
}

void Coverage::feed(const Pattern& goal, TableId table) {
  const std::span<const Cell> arguments = arguments_of(goal);
  const auto term = std::ranges::find(arguments, Cell::Kind::Constant, &Cell::kind);
  fed_[term != arguments.end() ? term->atom() : AtomId::none].push_back(table);
}

}  // namespace credence
