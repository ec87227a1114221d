#include "grounding/store.hpp"

#include <algorithm>

#include "program/capacity.hpp"

namespace credence::grounding {
namespace {

/// A row also takes a slot of its hash table, and mostly a place in an index.
constexpr std::size_t words_beside_a_row = 8;

}  // namespace

Store::Store(const logic::Values& values, const Budget& budget, const RunControl& control,
             bool tracks_sureness)
    : values_(values),
      budget_(budget),
      control_(control),
      tracks_sureness_(tracks_sureness),
      atoms_before_(values.space().size()) {
  // Derivations are found by their 32-bit positions.
  budget_.words = std::min<std::size_t>(budget.words, stated_bit);
}

std::uint32_t Store::add_recipe(Recipe recipe) {
  recipes_.push_back(std::move(recipe));
  return static_cast<std::uint32_t>(recipes_.size() - 1);
}

Word Store::add_event(Place place) {
  places_.push_back(place);
  return static_cast<Word>(places_.size() - 1);
}

void Store::conclude(Derived& derived, const Word* key, std::uint32_t hash,
                     std::optional<std::uint32_t> recipe, const Word* words, std::uint32_t row) {
  Table& table = derived.table;
  if (recipe && budget_.depth && depth_of(recipes_[*recipe], words) > *budget_.depth)
    return stop(StopReason::DepthLimit);
  if (row == Table::no_row) row = table.find(key, hash);
  if (row == Table::no_row) {
    const bool is_conclusion = recipe && derived.relation != nullptr &&
                               (derived.holds_atoms() || derived.relation->is_question) &&
                               recipes_[*recipe].origin == Recipe::Origin::Rule;
    if (is_conclusion && ++conclusions_ > budget_.conclusions) return stop(StopReason::AtomBudget);
    row = table.size();
    const Word event = table.has_events() ? add_event({&derived, row}) : never_event;
    table.add(key, hash, event);
    if (derived.holds_atoms() && derived.relation->signature.form == logic::Signature::Form::Symmetric &&
        key[0] != key[1]) {
      const std::array mirrored{key[1], key[0]};
      table.add(mirrored.data(), table.hash_of(mirrored.data()), event);
    }
    spend(table.width() + words_beside_a_row);
  }
  if (recipe && table.has_events()) derive(table.row(row)[table.arity()], *recipe, words);
}

void Store::derive(Word event, std::uint32_t recipe, const Word* words) {
  const Recipe& used = recipes_[recipe];
  records_.push_back(event);
  records_.push_back(Word{recipe});
  records_.insert(records_.end(), words, words + used.words());
  // The ground program takes about as much again.
  spend(2 * (2 + used.words()));
  if (budget_.depth) {
    depths_.resize(places_.size(), ~std::uint32_t{0});
    depths_[index_of(event)] = std::min(depths_[index_of(event)], depth_of(used, words));
  }
  if (tracks_sureness_) {
    is_sure_.resize(places_.size());
    const Derived* derived = place_of(event).derived;
    if ((derived == nullptr || derived->is_plain) && is_sure(used, words)) is_sure_[index_of(event)] = true;
  }
}

std::uint32_t Store::depth_of(const Recipe& recipe, const Word* words) const {
  std::uint32_t deepest = 0;
  for (std::size_t place = 0; place < recipe.signs.size(); ++place) {
    const std::size_t event = index_of(words[place]);
    if (recipe.signs[place] != Sign::Absent && event > index_of(always_event) && event < depths_.size())
      deepest = std::max(deepest, depths_[event]);
  }
  return deepest + (recipe.rule != nullptr && recipe.rule->concludes ? 1 : 0);
}

bool Store::is_sure(const Recipe& recipe, const Word* words) const {
  if (recipe.rule != nullptr && !recipe.rule->is_strict()) return false;
  return std::ranges::equal(
      recipe.signs, std::span(words, recipe.signs.size()), [&](Sign sign, Word premise) {
        return sign == Sign::Holds ? is_sure(premise) : sign == Sign::Absent && premise == never_event;
      });
}

bool Store::is_sure(Word event) const {
  if (is_stated(event)) return values_.space().evidence(stated_atom(event)).strength == 1;
  return event == always_event || (index_of(event) < is_sure_.size() && is_sure_[index_of(event)]);
}

void Store::spend(std::size_t words) {
  if ((words_ += words) > budget_.words) stop(StopReason::AtomBudget);
}

void Store::poll() {
  control_.report({"chaining", conclusions_});
  if (const std::optional<StopReason> reason = control_.should_stop()) stop(*reason);
  if (values_.space().size() > atoms_before_ + budget_.atoms) stop(StopReason::AtomBudget);
}

void Store::lift_budget() {
  is_over_ = false;
  is_unlimited_ = true;
}

void Store::stop(StopReason reason) {
  if (is_over_ || is_unlimited_) return;
  is_over_ = ends_the_search(reason);
  stop_ = gravest(stop_, reason);
}

AtomId Store::atom_of(AtomSpace::Inserter& inserter, const Derived& derived, std::uint32_t row) const {
  using Form = logic::Signature::Form;
  const logic::Signature& signature = derived.relation->signature;
  const std::span columns(derived.table.row(row), derived.table.arity());
  if (signature.form == Form::Node) return signature.head;
  if (signature.form == Form::Unordered) return columns[0];
  if (signature.form != Form::Predicate) return inserter.add_link(signature.type, columns);
  return inserter.add_link(Type::Evaluation,
                           std::array{signature.head, inserter.add_link(Type::List, columns)});
}

void Store::atoms_of(AtomSpace::Inserter& inserter, const Derived& derived, std::uint32_t first_row,
                     std::span<AtomId> atoms) const {
  constexpr std::uint32_t ahead = 16;
  const logic::Signature& signature = derived.relation->signature;
  const auto columns = [&](std::uint32_t place) {
    return std::span(derived.table.row(first_row + place), derived.table.arity());
  };
  if (signature.form != logic::Signature::Form::Predicate) {
    for (std::uint32_t place = 0; place < atoms.size(); ++place)
      atoms[place] = atom_of(inserter, derived, first_row + place);
    return;
  }
  for (std::uint32_t place = 0; place < atoms.size(); ++place) {
    if (place + ahead < atoms.size()) inserter.prefetch_link(Type::List, columns(place + ahead));
    atoms[place] = inserter.add_link(Type::List, columns(place));
  }
  for (std::uint32_t place = 0; place < atoms.size(); ++place) {
    if (place + ahead < atoms.size())
      inserter.prefetch_link(Type::Evaluation, std::array{signature.head, atoms[place + ahead]});
    atoms[place] = inserter.add_link(Type::Evaluation, std::array{signature.head, atoms[place]});
  }
}

}  // namespace credence::grounding
