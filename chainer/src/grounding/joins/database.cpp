#include "grounding/joins/database.hpp"

#include <algorithm>
#include <utility>

namespace credence::grounding {
namespace {

/// Rows and derivations are found by 32-bit numbers.
constexpr std::size_t most_positions = stated_bit;

bool is_mirrored(const DerivedTable& derived) {
  return derived.holds_atoms() && derived.relation->signature.form == logic::Signature::Form::Symmetric;
}

bool holds_conclusions(const DerivedTable& derived) {
  return derived.relation != nullptr && (derived.holds_atoms() || derived.relation->is_question);
}

}  // namespace

Database::Database(const logic::RuleSet& rules, const Budget& budget, const RunControl& control,
                   bool tracks_sureness, bool keeps_order)
    : rules_(rules),
      values_(rules.values()),
      budget_(budget),
      control_(control),
      tracks_sureness_(tracks_sureness),
      keeps_order_(keeps_order) {}

std::uint32_t Database::add_schema(Schema schema) {
  schemas_.push_back(std::move(schema));
  return static_cast<std::uint32_t>(schemas_.size() - 1);
}

Word Database::add_event(Place place) {
  // All that an event takes on its way to an answer with two histograms.
  constexpr std::size_t words_per_event = 320;
  spend(words_per_event);
  places_.push_back(place);
  return static_cast<Word>(places_.size() - 1);
}

void Database::conclude(DerivedTable& derived, const Word* key, std::optional<std::uint32_t> schema,
                        const Word* words, std::uint32_t row) {
  Table& table = derived.table;
  if (schema && budget_.depth && depth_of(schemas_[*schema], words) > *budget_.depth)
    return prune(derived, StopReason::DepthLimit);
  if (row == Table::no_row) row = table.find(key);
  if (row != Table::no_row && !records_again(derived, schema)) return;
  if (row == Table::no_row) {
    const bool is_conclusion =
        schema && holds_conclusions(derived) && schemas_[*schema].origin == Schema::Origin::Rule;
    if (is_conclusion && conclusions_++ == budget_.conclusions) return stop(StopReason::AtomBudget);
    row = table.size();
    const Word event = table.has_events() ? add_event({&derived, row}) : never_event;
    table.add(key, event);
    if (is_mirrored(derived) && key[0] != key[1]) table.add(std::array{key[1], key[0]}.data(), event);
    count_bytes(derived);
  }
  if (schema && table.has_events()) derive(table.row(row)[table.arity()], *schema, words);
}

bool Database::takes_in_bulk(const DerivedTable& derived) const {
  return !derived.table.has_events() && derived.table.arity() > 0 && !is_mirrored(derived) &&
         !(budget_.conclusions && holds_conclusions(derived));
}

void Database::count_rows(DerivedTable& derived) {
  if (holds_conclusions(derived)) conclusions_ += derived.table.size() - derived.counted_rows;
  count_bytes(derived);
}

/// What a table really takes depends on the ids of its atoms. So where a cut must be repeatable, a row counts
/// as much as it takes with a set and an index that are half full.
void Database::count_bytes(DerivedTable& derived) {
  const Table& table = derived.table;
  const std::size_t before = std::exchange(derived.counted_rows, table.size());
  // Measuring takes a look at every shard, so it is done once in some thousand rows.
  constexpr unsigned measuring_bits = 13;
  if (!keeps_order_ && before >> measuring_bits == table.size() >> measuring_bits) return;
  const std::size_t bytes =
      keeps_order_ ? table.size() * (table.width() + 4 * (table.arity() + 1)) * sizeof(Word) : table.bytes();
  bytes_ += bytes - std::exchange(derived.counted_bytes, bytes);
  if (bytes_ > budget_.bytes || table.size() > most_positions) stop(StopReason::AtomBudget);
}

void Database::derive(Word event, std::uint32_t schema, const Word* words) {
  const Schema& used = schemas_[schema];
  records_.push_back(event);
  records_.push_back(Word{schema});
  records_.append({words, used.words()});
  // The ground program, and the plan that samples it, each take about as much again.
  spend(3 * (2 + used.words()));
  if (records_.size() > most_positions) stop(StopReason::AtomBudget);
  if (budget_.depth) {
    depths_.resize(places_.size(), ~std::uint32_t{0});
    depths_[index_of(event)] = std::min(depths_[index_of(event)], depth_of(used, words));
  }
  if (tracks_sureness_) {
    is_sure_.resize(places_.size());
    const DerivedTable* derived = place_of(event).derived;
    if ((derived == nullptr || derived->is_plain) && is_sure(used, words)) is_sure_[index_of(event)] = true;
  }
}

std::uint32_t Database::depth_of(const Schema& schema, const Word* words) const {
  std::uint32_t deepest = 0;
  for (std::size_t place = 0; place < schema.signs.size(); ++place) {
    const std::size_t event = index_of(words[place]);
    if (schema.signs[place] != Sign::Absent && event > index_of(always_event) && event < depths_.size())
      deepest = std::max(deepest, depths_[event]);
  }
  return deepest + (schema.rule != nullptr && schema.rule->concludes ? 1 : 0);
}

bool Database::is_sure(const Schema& schema, const Word* words) const {
  if (schema.rule != nullptr && !schema.rule->is_strict()) return false;
  return std::ranges::equal(
      schema.signs, std::span(words, schema.signs.size()), [&](Sign sign, Word premise) {
        return sign == Sign::Holds ? is_sure(premise) : sign == Sign::Absent && premise == never_event;
      });
}

bool Database::is_sure(Word event) const {
  if (is_stated(event)) return values_.space().evidence(stated_atom(event)).strength == 1;
  return event == always_event || (index_of(event) < is_sure_.size() && is_sure_[index_of(event)]);
}

void Database::spend(std::size_t words) {
  if ((bytes_ += words * sizeof(Word)) > budget_.bytes) stop(StopReason::AtomBudget);
}

void Database::poll() {
  control_.report({"chaining", conclusions_});
  if (const std::optional<StopReason> reason = control_.should_stop()) stop(*reason);
  if (!atoms_before_) atoms_before_ = values_.space().size();
  // Its record, its places in the lists and in the index of atoms, and a short name.
  constexpr std::size_t words_per_atom = 24;
  const std::size_t built = values_.space().size() - *atoms_before_;
  spend(words_per_atom * (built - std::exchange(atoms_counted_, built)));
  if (budget_.may_run_away && built > budget_.atoms) stop(StopReason::AtomBudget);
}

void Database::prune(const DerivedTable& derived, StopReason reason) {
  pruned_.insert(derived.relation);
  stop(reason);
}

bool Database::is_pruned(logic::RelationId relation) const {
  if (pruned_.empty()) return false;
  return std::ranges::any_of(rules_.behind({&relation, 1}),
                             [&](logic::RelationId one) { return pruned_.contains(&rules_[one]); });
}

void Database::lift_budget() {
  is_over_ = false;
  is_unlimited_ = true;
}

void Database::stop(StopReason reason) {
  if (is_over_ || is_unlimited_) return;
  is_over_ = ends_the_search(reason);
  stop_ = gravest(stop_, reason);
}

AtomId Database::atom_of(AtomSpace::Inserter& inserter, const DerivedTable& derived,
                         std::uint32_t row) const {
  AtomId atom = AtomId::none;
  add_atoms(inserter, derived.relation->signature, derived.table.row(row), 0, {&atom, 1});
  return atom;
}

}  // namespace credence::grounding
