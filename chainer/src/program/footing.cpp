#include "program/footing.hpp"

#include <set>

namespace credence {
namespace {

/// The cells on one side of an ordered pair; empty for any other pattern.
std::span<const Cell> part_of(const Pattern& pattern, Side side) {
  const Cell* root = pattern.root();
  if (root->kind != Cell::Kind::Link || root->is_unordered || root->arity() != 2) return {};
  const Cell* part = side == Side::First ? root->first_child() : root->first_child()->next();
  return {part, part->size};
}

/// The types in which a rule may put an atom on a side where no stated link has it.
class LooseTypes {
 public:
  LooseTypes(std::span<Clause* const> clauses, std::span<const Type> defined, Side side)
      : side_(side), types_(defined.begin(), defined.end()) {
    for (std::size_t before = types_.size() + 1; before != types_.size();) {
      before = types_.size();
      for (const Clause* clause : clauses) {
        if (clause->grade != Grade::Asked && !keeps_side(*clause))
          types_.insert(clause->conclusion.root()->type);
      }
    }
  }

  /// The part of a term that some stated link must have on this side too.
  [[nodiscard]] std::span<const Cell> footed_part(const Clause& clause, std::size_t term) const {
    const Pattern& pattern = clause.terms[term].pattern;
    if (clause.needs[term].is_derivable && types_.contains(pattern.root()->type)) return {};
    return part_of(pattern, side_);
  }

 private:
  [[nodiscard]] bool keeps_side(const Clause& clause) const {
    const std::span<const Cell> part = part_of(clause.conclusion, side_);
    if (part.empty()) return false;
    for (std::size_t term = 0; term < clause.terms.size(); ++term) {
      if (std::ranges::equal(footed_part(clause, term), part)) return true;
    }
    return false;
  }

  Side side_;
  std::set<Type> types_;
};

}  // namespace

void find_footing(std::span<Clause* const> clauses, std::span<const Type> defined) {
  for (const Side side : {Side::First, Side::Later}) {
    const LooseTypes loose(clauses, defined, side);
    for (Clause* clause : clauses) {
      for (std::size_t term = 0; term < clause->terms.size(); ++term) {
        const std::span<const Cell> part = loose.footed_part(*clause, term);
        if (clause->needs[term].is_derivable && !part.empty() && part.front().kind == Cell::Kind::Variable) {
          clause->footed[index_of(side)] |= part.front().variables;
        }
      }
    }
  }
}

}  // namespace credence
