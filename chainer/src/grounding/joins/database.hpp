// All that one grounding has derived: its tables, its events and their derivations, within a budget.
#pragma once

#include <deque>
#include <optional>

#include "credence/atomspace/run_control.hpp"
#include "credence/rules/ground/poll.hpp"
#include "grounding/joins/budget.hpp"
#include "grounding/joins/records.hpp"

namespace credence::grounding {

/// A table that a run fills.
struct DerivedTable {
  DerivedTable(std::size_t arity, bool has_events, bool is_numbered)
      : table(arity, has_events, is_numbered) {}

  Table table;
  /// Where its rows are answers, their relation.
  const logic::Relation* relation = nullptr;
  /// The arguments of an answer, if some are free or its columns are not simply its arguments. See
  /// shapes.hpp.
  logic::Terms shape;
  bool has_proofs = false;
  std::size_t call = 0;  ///< where it answers one call of a modal relation alone, a number for that
  bool is_plain = true;  ///< these three as in Traits
  bool is_crisp = false;
  bool keeps_one_proof = false;
  /// If it is set, one thread hands it the results of a join in their order, repeats too, and none is kept.
  std::function<void(std::span<const Word>)> sink;
  std::uint32_t joins = 0;  ///< how many joins add to it; if any does, nothing else may
  std::uint32_t counted_rows = 0;
  std::size_t counted_bytes = 0;

  /// Whether each row is one atom, which no other table holds.
  [[nodiscard]] bool holds_atoms() const {
    return relation != nullptr && relation->signature.holds_atoms() && shape.empty() && !has_proofs &&
           call == 0;
  }
};

/// One thread at a time may change it.
class Database {
 public:
  /// Where an event is a row. Other events stand between the steps of an aggregate.
  struct Place {
    const DerivedTable* derived = nullptr;
    std::uint32_t row = 0;
  };

  /// Unless it `keeps_order`, the order of rows may depend on the threads, and no table may have events.
  Database(const logic::RuleSet& rules, const Budget& budget, const RunControl& control, bool tracks_sureness,
           bool keeps_order);

  [[nodiscard]] const logic::Values& values() const { return values_; }
  [[nodiscard]] const RunControl& control() const { return control_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] bool keeps_order() const { return keeps_order_; }

  DerivedTable& add_table(std::size_t arity, bool has_events) {
    return tables_.emplace_back(arity, has_events, keeps_order_);
  }
  std::uint32_t add_schema(Schema schema);
  Word add_event(Place place = {nullptr, 0});

  /// Whether a derivation of a row that is there already is recorded.
  [[nodiscard]] bool records_again(const DerivedTable& derived, std::optional<std::uint32_t> schema) const {
    return schema && derived.table.has_events() &&
           (!derived.keeps_one_proof || schemas_[*schema].origin != Schema::Origin::Rule);
  }
  /// Adds the row unless it is there, and with a schema also records this derivation of it from `words`.
  /// `row` is the row's number, if that is known already.
  void conclude(DerivedTable& derived, const Word* key, std::optional<std::uint32_t> schema,
                const Word* words, std::uint32_t row = Table::no_row);
  /// Whether rows may be added straight to the table, with a call of `count_rows` after them.
  [[nodiscard]] bool takes_in_bulk(const DerivedTable& derived) const;
  void count_rows(DerivedTable& derived);
  void derive(Word event, std::uint32_t schema, const Word* words);

  /// Whether the event is known to hold in every world. It may fail to know.
  [[nodiscard]] bool is_sure(Word event) const;

  /// Counts memory that is held elsewhere.
  void spend(std::size_t words);
  /// Looks at the clock and at the growth of the space.
  void poll();
  /// Records why the run falls short. Limits of depth only prune it.
  void stop(StopReason reason);
  /// The same where a row of this table was left out.
  void prune(const DerivedTable& derived, StopReason reason);
  /// Whether rows of the relation may be missing for that.
  [[nodiscard]] bool is_pruned(logic::RelationId relation) const;
  /// Lets a run that has stopped copy out what it has.
  void lift_budget();
  [[nodiscard]] bool is_over() const { return is_over_; }
  [[nodiscard]] StopReason stop_reason() const { return stop_; }

  [[nodiscard]] const std::deque<DerivedTable>& tables() const { return tables_; }
  [[nodiscard]] std::deque<DerivedTable>& tables() { return tables_; }
  /// Every derived event's number is below this.
  [[nodiscard]] std::size_t event_limit() const { return places_.size(); }
  [[nodiscard]] Place place_of(Word event) const { return places_[index_of(event)]; }
  /// The atom that a row of a table that holds atoms stands for. Any threads may call it.
  [[nodiscard]] AtomId atom_of(AtomSpace::Inserter& inserter, const DerivedTable& derived,
                               std::uint32_t row) const;

  /// Calls `visit(event, position)` for each derivation. A long pass may throw ground::Stopped.
  template <class Visit>
  void for_each_record(const Visit& visit) const {
    ground::Poll poll(control_);
    for (std::size_t position = 0; position < records_.size();
         position += 2 + schemas_[index_of(records_[position + 1])].words()) {
      poll.step();
      visit(records_[position], static_cast<std::uint32_t>(position));
    }
  }
  void release_records() { records_ = {}; }
  [[nodiscard]] Record record(std::uint32_t position) const {
    return {schemas_[index_of(records_[position + 1])], records_.data() + position + 2};
  }

 private:
  void count_bytes(DerivedTable& derived);
  [[nodiscard]] std::uint32_t depth_of(const Schema& schema, const Word* words) const;
  [[nodiscard]] bool is_sure(const Schema& schema, const Word* words) const;

  const logic::RuleSet& rules_;
  const logic::Values& values_;
  Budget budget_;
  const RunControl& control_;
  bool tracks_sureness_;
  bool keeps_order_;
  std::size_t atoms_counted_ = 0;
  std::optional<std::size_t> atoms_before_;  ///< at the first poll, by when the facts have their atoms

  std::deque<DerivedTable> tables_;
  std::deque<Schema> schemas_;
  std::vector<Place> places_{2};
  GrowingArray<Word> records_;         ///< each is its event, its schema and its words
  std::vector<std::uint32_t> depths_;  ///< by event, under a limit of depth
  std::vector<bool> is_sure_;
  std::set<const logic::Relation*> pruned_;
  std::size_t conclusions_ = 0;
  std::size_t bytes_ = 0;
  StopReason stop_ = StopReason::Complete;
  bool is_over_ = false;
  bool is_unlimited_ = false;
};

}  // namespace credence::grounding
