// The stated facts as tables. Each is made when a run first needs it, serves all later runs, and is edited in
// place when the evidence changes.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "credence/rules/logic/relation.hpp"
#include "grounding/tables/table.hpp"

namespace credence::grounding {

struct StatedRows {
  /// In an order fixed by content. Each row's event is its atom.
  std::unique_ptr<Table> table;
  std::size_t not_crisp = 0;    ///< facts whose strength is not 1
  std::size_t not_certain = 0;  ///< and those whose confidence is not
  bool has_aliases = false;     ///< some fact spells a number in another way than its row
};

/// Any threads may use its const members at once.
class Facts {
 public:
  /// By relation, atoms that it holds although they have no evidence of their own.
  using Outcomes = std::map<logic::Signature, std::vector<AtomId>>;

  explicit Facts(const logic::Values& values) : values_(values) {}

  [[nodiscard]] const StatedRows& rows(const logic::Signature& signature) const;
  /// The same, but where all the facts are certain and some are still rows of the space, it makes no atoms of
  /// those. The table then has no events and no fixed order, and may hold a row twice.
  [[nodiscard]] const StatedRows& rows_in_any_order(const logic::Signature& signature) const;
  /// The same as `rows` with one more column, a proof, which sorts as the text does. A repeated cause is a
  /// row again.
  [[nodiscard]] const Table& rows_with_proofs(const logic::Signature& signature) const;

  /// It changes nothing, and so may overlap with runs, if they are as before.
  void set_outcomes(Outcomes outcomes);
  /// Follows a change in the evidence of an atom.
  void note_change(AtomId atom);

 private:
  struct Entry {
    std::once_flag loaded;
    std::once_flag copied;
    std::once_flag proved;
    StatedRows rows;
    StatedRows bare;  ///< without a table where `rows` has to serve
    std::unique_ptr<const Table> with_proofs;
  };

  /// What an atom's table has counted it as.
  enum class FactKind : std::uint8_t { Absent, Certain, Crisp, Uncertain };

  [[nodiscard]] Entry& entry(const logic::Signature& signature) const;
  [[nodiscard]] RowOrder by_content() const;
  [[nodiscard]] FactKind kind_of(AtomId fact) const;
  /// Returns whether the row spells each value as the atom does.
  bool write_row(const logic::Signature& signature, const AtomId& atom, Word* row) const;
  [[nodiscard]] StatedRows load(const logic::Signature& signature) const;
  [[nodiscard]] std::unique_ptr<Table> copy_rows(const logic::Signature& signature) const;
  /// Returns false where the table has to be made anew.
  bool edit(const logic::Signature& signature, StatedRows& rows, AtomId atom, FactKind before);

  const logic::Values& values_;
  Outcomes outcomes_;
  mutable std::mutex mutex_;
  mutable std::map<logic::Signature, Entry> entries_;
  mutable Column<FactKind> kinds_{Fill::Sparse};  ///< by atom
};

}  // namespace credence::grounding
