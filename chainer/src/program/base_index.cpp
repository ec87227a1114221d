#include "credence/chainer/base_index.hpp"

#include <algorithm>

#include "program/catalogue.hpp"

namespace credence {
namespace {

/// Following one atom costs about as much as counting so many afresh.
constexpr std::size_t surveyed_per_change = 8;

/// Only the grounder can read rows, and only such a base is all its own.
bool has_only_facts_and_clauses(const AtomSpace& space, const Statistics& statistics) {
  for (std::size_t type = 0; type < statistics.types.size(); ++type) {
    if (statistics.types[type].asserted && static_cast<Type>(type) != Type::Evaluation) return false;
  }
  return statistics.with_variables.empty() && std::ranges::all_of(statistics.rules, [&](AtomId rule) {
           return space.type(rule) == Type::CausalRule || space.type(rule) >= Type::first_registered;
         });
}

}  // namespace

void BaseIndex::note_change(std::span<const AtomId> atoms) {
  if (!catalogue_) return;
  if (atoms.size() > 1 && atoms.size() * surveyed_per_change > space_.size()) return forget();
  bool respells = false;
  for (const AtomId atom : atoms) {
    catalogue_->surveyor.note_change(
        atom, [&](AtomId node) { respells = respells || catalogue_->values.may_respell(node); });
    if (respells) return forget();
    catalogue_->facts.note_change(atom);
    catalogue_->classes.note_change(atom);
  }
}

std::shared_ptr<Catalogue> BaseIndex::catalogue() {
  if (!catalogue_) catalogue_ = std::make_shared<Catalogue>(space_);
  if (catalogue_->has_missed_rows && !has_only_facts_and_clauses(space_, catalogue_->surveyor.statistics())) {
    space_.intern_rows();
    catalogue_ = std::make_shared<Catalogue>(space_);
  }
  return catalogue_;
}

}  // namespace credence
