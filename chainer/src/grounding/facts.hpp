// The stated facts as tables. Each is made when a run first needs it, and serves all runs on the same
// evidence.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "credence/rules/logic/relation.hpp"
#include "grounding/table.hpp"

namespace credence::grounding {

struct StatedRows {
  /// In an order fixed by content. Each row's event is its atom.
  std::unique_ptr<const Table> table;
  bool is_crisp = true;      ///< every strength is 1
  bool is_certain = true;    ///< and every confidence
  bool has_aliases = false;  ///< some fact spells a number in another way than its row
};

/// Any threads may use it at once.
class Facts {
 public:
  explicit Facts(const logic::Values& values) : values_(values) {}

  /// Makes the relation hold these atoms too, which have no evidence of their own. Call it before any run.
  void add_outcomes(const logic::Signature& signature, std::vector<AtomId> atoms) {
    outcomes_[signature] = std::move(atoms);
  }

  [[nodiscard]] const StatedRows& rows(const logic::Signature& signature) const;

  /// The same with one more column, a proof, which sorts as the text does. A repeated cause is a row again.
  [[nodiscard]] const Table& rows_with_proofs(const logic::Signature& signature) const;

 private:
  struct Entry {
    std::once_flag loaded;
    std::once_flag proved;
    StatedRows rows;
    std::unique_ptr<const Table> with_proofs;
  };

  [[nodiscard]] Entry& entry(const logic::Signature& signature) const;
  [[nodiscard]] RowOrder by_content() const;
  [[nodiscard]] StatedRows load(const logic::Signature& signature) const;

  const logic::Values& values_;
  std::map<logic::Signature, std::vector<AtomId>> outcomes_;
  mutable std::mutex mutex_;
  mutable std::map<logic::Signature, Entry> entries_;
};

}  // namespace credence::grounding
