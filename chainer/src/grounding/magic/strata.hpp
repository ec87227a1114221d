// What can be said of each relation before any join: its stratum, and how much of it is certain.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <unordered_map>

#include "credence/rules/logic/rule_set.hpp"
#include "grounding/tables/facts.hpp"

namespace credence::grounding {

struct Traits {
  /// From 1. A relation reads only those of its own stratum and lower ones.
  std::uint32_t stratum = 0;
  bool is_estimated = false;  ///< PLN or a theory may conclude its rows
  bool is_crisp = true;       ///< each of its rows holds in every world
  bool is_certain = true;     ///< and with confidence 1, so no derivation of it is kept
  /// It would be certain, but keeps the first derivation of each row, to explain it.
  bool keeps_one_proof = false;
  /// Its rules can list all of its rows, with no argument given.
  bool is_enumerable = true;
  /// So can those of all that it calls. It then gives the same rows however it is called.
  bool is_datalog = true;
  /// What it answers depends on which arguments are free, as with `var` or `==`.
  bool is_modal = false;
  /// Its rows hold just where a derivation does: nothing prevents them, and no statement is revised with
  /// them.
  bool is_plain = true;
};

/// Which derivations are kept of rows that are certain.
enum class CertainProofs : std::uint8_t { None, One, All };

class Strata {
 public:
  /// Looks only at what `roots` depend on. Where they keep proofs, no relation counts as certain.
  Strata(const logic::RuleSet& rules, const Facts& facts, std::span<const logic::RelationId> roots,
         const std::function<bool(const logic::Signature&)>& is_estimated, CertainProofs proofs);

  [[nodiscard]] const Traits& operator[](logic::RelationId relation) const {
    return traits_[places_.at(relation)];
  }
  /// The relations that read this one and are read by it, and itself.
  [[nodiscard]] std::vector<logic::RelationId> stratum_of(logic::RelationId relation) const;
  [[nodiscard]] bool has_aggregates() const { return has_aggregates_; }
  /// Whether no table needs events, and no answer depends on the order of any rows.
  [[nodiscard]] bool is_all_certain() const { return is_all_certain_; }
  /// Whether the rules may build terms without end, and so have no last conclusion.
  [[nodiscard]] bool may_run_away() const { return is_recursive_ && builds_terms_; }
  /// Whether one instance of a rule may derive rows of several tables.
  [[nodiscard]] bool repeats_instances() const {
    return has_aggregates_ || std::ranges::any_of(traits_, &Traits::is_modal);
  }

 private:
  void read_relation(std::uint32_t place, const Facts& facts);
  void settle(std::span<const std::uint32_t> members);

  const logic::RuleSet& rules_;
  std::vector<logic::RelationId> relations_;
  std::unordered_map<logic::RelationId, std::uint32_t> places_;
  std::vector<Traits> traits_;
  bool has_aggregates_ = false;
  bool is_recursive_ = false;
  bool builds_terms_ = false;
  bool is_all_certain_ = false;
};

}  // namespace credence::grounding
