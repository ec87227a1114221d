#include "credence/theory/theories.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>

namespace credence {
namespace {

/// A part of a pattern: an atom, a link with holes, or else anything at all.
struct Piece {
  AtomId atom = AtomId::none;
  const logic::Term* link = nullptr;

  static Piece of(const logic::Term& term) {
    if (term.is_constant()) return {.atom = term.atom()};
    return {.link = term.is_variable() ? nullptr : &term};
  }
  [[nodiscard]] bool is_open() const { return atom == AtomId::none && link == nullptr; }
};

/// Empty unless the piece may be a link of that type with one or two parts, as `arity` says.
boost::container::static_vector<Piece, 2> parts_of(const AtomSpace& space, Piece piece, Type type,
                                                   std::size_t arity) {
  boost::container::static_vector<Piece, 2> parts;
  if (piece.is_open()) {
    parts.resize(arity);
  } else if (piece.link != nullptr && piece.link->type == type && piece.link->parts.size() == arity) {
    for (const logic::Term& part : piece.link->parts) parts.push_back(Piece::of(part));
  } else if (piece.link == nullptr && space.type(piece.atom) == type &&
             space.children(piece.atom).size() == arity) {
    for (const AtomId part : space.children(piece.atom)) parts.push_back({part});
  }
  return parts;
}

/// Empty unless the piece may be a fact of the relation.
std::optional<std::array<Piece, 2>> ends_of(const AtomSpace& space, Piece piece, theory::Relation relation) {
  const auto parts = parts_of(space, piece, relation.type, 2);
  if (parts.empty()) return std::nullopt;
  if (relation.type != Type::Evaluation) return std::array{parts[0], parts[1]};
  const bool is_unary = relation.predicate == AtomId::none;
  const auto arguments = parts_of(space, parts[1], Type::List, is_unary ? 1 : 2);
  if (arguments.empty() || (!is_unary && !parts[0].is_open() && parts[0].atom != relation.predicate))
    return std::nullopt;
  return std::array{arguments[0], is_unary ? parts[0] : arguments[1]};
}

}  // namespace

Theories::Theories(const AtomSpace& space, theory::StatedTheories stated)
    : space_(space),
      stated_(std::move(stated)),
      graph_(stated_.facts, theory::likenesses_for(stated_.theories)) {
  for (const theory::Theory& theory : all()) {
    by_head_.emplace(theory.head, &theory);
    types_.insert(theory.head.type);
  }
}

std::vector<TheoryGoal> Theories::goals_of(const logic::Term& pattern) const {
  std::vector<TheoryGoal> goals;
  const Piece whole = Piece::of(pattern);
  const auto consider = [&](const theory::Theory& theory) {
    const std::optional<std::array<Piece, 2>> ends = ends_of(space_, whole, theory.head);
    if (!ends) return;
    TheoryGoal goal{&theory};
    for (const theory::End end : {theory::Subject, theory::Object}) {
      goal.ends[end] = facts().find((*ends)[end].atom);
      if (goal.ends[end] == theory::no_entity && !(*ends)[end].is_open()) return;
    }
    if (theory.is_unary()) {
      if (goal.ends[theory::Object] != theory::no_entity && goal.ends[theory::Object] != theory.values[0])
        return;
      goal.ends[theory::Object] = theory.values[0];
    }
    goals.push_back(goal);
  };
  const auto parts = parts_of(space_, whole, Type::Evaluation, 2);
  if (parts.empty() || parts[0].atom == AtomId::none) {
    std::ranges::for_each(all(), consider);
    return goals;
  }
  for (const AtomId predicate : {parts[0].atom, AtomId::none}) {
    for (auto [next, last] = by_head_.equal_range({Type::Evaluation, predicate}); next != last; ++next)
      consider(*next->second);
  }
  return goals;
}

double Theories::doubt_of(const theory::Theory& theory, const theory::Forecast& forecast) const {
  double least = facts().common_count().value_or(certain);
  const auto main = std::ranges::max_element(forecast.grounds, {}, &theory::Ground::log_odds);
  if (!facts().common_count() && main != forecast.grounds.end()) {
    for (const theory::Edge& fact : main->facts) least = std::min(least, space_.evidence(fact.atom).count);
  }
  // If the log-odds of p have the variance v, p is about as precise as a count of 1 / (v p (1 - p)).
  const auto [log_odds, missing] = theory.spread;
  const double chance = theory::logistic(forecast.log_odds);
  return 1 / theory.count + 1 / least + chance * (log_odds * log_odds * (1 - chance) + missing * missing);
}

}  // namespace credence
