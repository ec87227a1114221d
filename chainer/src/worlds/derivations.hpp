// The derivations that the grounder recorded, grouped by event: which of them apply, and which form loops.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "credence/atomspace/lists.hpp"
#include "credence/rules/ground/components.hpp"
#include "grounding/joins/database.hpp"
#include "worlds/seam_loops.hpp"

namespace credence::assembly {

using grounding::Record;
using grounding::Word;

/// Unknown where PLN has nothing to say of the atom after all.
using EstimateOf = std::function<TruthValue(AtomId)>;

class Derivations {
 public:
  /// `speaks_by_failing` says whether a record tells something of its event even where its condition fails.
  Derivations(const grounding::Database& database, const Loops& loops, const EstimateOf& estimate_of,
              const std::function<bool(Word, const Record&)>& speaks_by_failing);

  /// Their positions in the database.
  [[nodiscard]] std::span<const std::uint32_t> of(Word event) const;
  /// Whether it is stated, or some rule's condition can reach it.
  [[nodiscard]] bool is_known(Word event) const;
  /// Whether all that the record reads is known, and with `may_hold`, also whether its condition may hold.
  [[nodiscard]] bool applies(const Record& record, bool may_hold = true) const;

  /// Facts that strict rules make equivalent are one event. This gives all their statements and other
  /// derivations to one of them, from which the others follow.
  void merge_equivalent_facts();
  [[nodiscard]] bool is_merged(Word event) const { return regrouped_.contains(event); }
  [[nodiscard]] const Components& components();
  /// The stated rules by which an event depends on its own negation.
  [[nodiscard]] std::vector<AtomId> negations_in_loops();
  /// Frees most of its memory. Only `is_known` may follow.
  void release() {
    by_event_ = {};
    components_.reset();
  }

 private:
  enum class Status : std::uint8_t { Unknown, Impossible, Possible };

  [[nodiscard]] Status status_of(Word event) const;
  [[nodiscard]] Status status_from(Word event, const Record& record) const;
  [[nodiscard]] std::optional<Word> sole_condition(const Record& record) const;

  const grounding::Database& database_;
  const Loops& loops_;
  const EstimateOf& estimate_of_;
  const std::function<bool(Word, const Record&)>& speaks_by_failing_;
  Lists by_event_;
  std::unordered_map<Word, std::vector<std::uint32_t>> regrouped_;
  std::vector<Status> statuses_;
  std::optional<Components> components_;
};

}  // namespace credence::assembly
