// All rules, compiled for the evidence as it stands. Clauses that can never fire on it are left out.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "credence/rules/rulebook.hpp"
#include "grounding/joins/budget.hpp"
#include "program/catalogue.hpp"
#include "program/declared_rules.hpp"
#include "program/user_rules.hpp"

namespace credence {

class Theories;

/// The terms whose base rates stand around an atom; see Node.
struct FrameTerms {
  AtomId subject = AtomId::none;
  AtomId base = AtomId::none;
};

/// Read-only once it is made, so any threads may use it.
class Program {
 public:
  Program(std::shared_ptr<Catalogue> catalogue, std::shared_ptr<const Rulebook> rules);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() = default;

  [[nodiscard]] AtomSpace& space() const { return space_; }
  [[nodiscard]] const std::shared_ptr<const Rulebook>& rules() const { return rules_; }
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }
  [[nodiscard]] Capacity capacity() const { return capacity_; }
  [[nodiscard]] std::span<const Warning> warnings() const { return warnings_; }

  [[nodiscard]] const UserRules& user_rules() const { return user_rules_; }
  /// The relations whose conclusions by users' rules are premises to PLN, and whether the pattern may match
  /// one.
  [[nodiscard]] std::span<const logic::RelationId> feeding() const { return feeding_; }
  [[nodiscard]] bool may_be_premise(const logic::Term& pattern) const;

  /// Null where the base has none, or their rule is not chosen.
  [[nodiscard]] const Theories* theories() const { return theories_.get(); }

  /// Those that cannot fire too.
  [[nodiscard]] std::span<const Clause> all_clauses() const { return clauses_; }
  [[nodiscard]] std::span<const Clause* const> live_clauses() const { return live_; }

  /// Whether any base rate is, or may become, known.
  [[nodiscard]] bool has_rates() const { return has_rates_; }
  [[nodiscard]] FrameTerms frame_terms(AtomId atom) const;
  /// Whether a node is a class or a predicate of individuals, so that its strength is a base rate.
  [[nodiscard]] bool is_applied(AtomId node) const;

  /// Whether a rule may conclude a match of the pattern at this grade or a nearer one.
  [[nodiscard]] bool is_derivable(const logic::Term& pattern, Grade grade) const;
  /// The same for the clauses and users' rules alone, at any grade.
  [[nodiscard]] bool has_clause_for(const logic::Term& pattern) const;
  /// The same for the clauses whose conclusion is a bare variable.
  [[nodiscard]] bool is_concluded_as_term(const logic::Term& pattern, Grade grade) const;
  /// Whether anything but the clauses may conclude atoms of this type.
  [[nodiscard]] bool has_other_sources(Type type) const;
  /// The definition that builds atoms of this type, and the same if it is chosen.
  [[nodiscard]] std::optional<RuleId> any_definition_of(Type type) const;
  [[nodiscard]] std::optional<RuleId> definition_of(Type type) const;
  /// The grade of what a definition concludes about an atom that exists.
  [[nodiscard]] Grade grade_of(RuleId definition) const;

 private:
  /// Fills in how each condition of the clause is to be met.
  void plan(Clause& clause) const;
  [[nodiscard]] bool keeps_subjects(Type type) const;
  void read_open_rates();
  /// `keeps` says which of the relations that users' rules conclude may feed PLN.
  void find_feeding(const std::function<bool(const logic::Signature&)>& keeps);
  void read_theories();
  void warn(AtomId atom, std::string message);
  void keep_clauses_that_can_fire();
  [[nodiscard]] bool can_match(const Condition& condition) const;
  /// That of a link or a constant, and none for a variable.
  [[nodiscard]] Type type_of(const logic::Term& pattern) const {
    return pattern.is_constant() ? space_.type(pattern.atom()) : pattern.type;
  }
  /// Whether a live clause concludes links of the type, or without one a bare term, up to that grade.
  [[nodiscard]] bool concludes(Type type, Grade grade) const;

  std::shared_ptr<Catalogue> catalogue_;
  AtomSpace& space_;
  std::shared_ptr<const Rulebook> rules_;
  const Statistics& statistics_;
  Capacity capacity_ = capacity_beside(statistics_.atoms);
  std::vector<Warning> warnings_;
  UserRules user_rules_;
  std::vector<logic::RelationId> feeding_;
  std::set<std::pair<Type, AtomId>> feeding_heads_;  ///< of their signatures
  std::vector<Clause> clauses_;
  std::vector<const Clause*> live_;
  std::shared_ptr<const Theories> theories_;
  std::map<Type, Grade> nearest_conclusion_;
  std::vector<bool> type_exists_;
  std::unordered_map<AtomId, AtomId> open_rates_;  ///< a predicate, and the open formula with its base rate
  bool has_rates_ = false;
  /// By atom. A hub is asked about once for each of its links, so the answer is kept.
  enum class Use : std::uint8_t { Unread, Applied, Unapplied };
  mutable Column<std::atomic<Use>> uses_{Fill::Sparse};
};

}  // namespace credence
