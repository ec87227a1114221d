// A rule part of the way through its rewriting: the steps so far, and what they have shown of its variables.
#pragma once

#include <functional>

#include "grounding/joins/join.hpp"
#include "grounding/magic/shapes.hpp"

namespace credence::grounding {

/// Which answers carry their proofs, so that an aggregate meets each as often, and in the same order, as
/// Prolog.
enum class Proofs : std::uint8_t {
  None,
  OfLibrary,  ///< a fact counts once however it is proved, but a member of a list as often as it is there
  All,
};

struct PartialRule {
  logic::Substitution substitution;
  std::vector<logic::Goal> goals;  ///< those that are left
  std::vector<Step> steps;
  logic::Terms premises;
  std::vector<Sign> signs;
  logic::Terms subproofs;
  std::vector<logic::RelationId> negated;
  /// What `finish` will read, beside the premises and the subproofs.
  logic::Terms needed;

  Proofs proofs = Proofs::None;
  std::uint32_t level = 0;
  AtomId statement = AtomId::none;
  /// The relation whose rows are all being listed, if that is what the rule was called for.
  std::optional<logic::RelationId> listing;
  /// Called once no goal is left.
  std::function<void(PartialRule&)> finish;

  // Each of these that returns false has found that the rule can never fire.

  bool unify(const logic::Term& first, const logic::Term& second);
  /// Joins the table's rows. With a sign, each row's event becomes a premise.
  void scan(const Table& table, const logic::Terms& arguments, std::optional<Sign> sign = {});
  /// The same for a table whose rows fill the slots of `shape`.
  bool scan(const Table& table, const Shape& shape, const logic::Terms& arguments,
            std::optional<Sign> sign = {});
  /// Where the table has the row, fails if it `is_crisp`, and otherwise makes the row's absence a premise.
  void test_absence(const Table& table, const logic::Terms& arguments, bool is_crisp);
  bool call_builtin(const logic::Values& values, const logic::Goal& goal);
  /// Ends the rule in an error, which only a run that gets so far will meet.
  void refuse(std::string why);

  [[nodiscard]] bool is_refused() const { return !steps.empty() && steps.back().kind == Step::Kind::Refuse; }
  [[nodiscard]] logic::Terms ground_variables(const logic::Terms& terms) const;
  /// Whether its first step is a scan that binds all variables of the terms.
  [[nodiscard]] bool starts_with_all(const logic::Terms& terms) const;
  /// The join of the steps so far, which adds rows to `head`.
  [[nodiscard]] JoinRule join(DerivedTable& head, const logic::Terms& arguments) const;

 private:
  logic::VariableId add_premise(Sign sign);
  bool compare(const logic::Goal& goal);
  bool measure(const logic::Values& values, const logic::Goal& goal);
};

}  // namespace credence::grounding
