// Reads one rule backwards from its head, where some of its goals may be unmet. Near misses report those
// goals, and abduction assumes them.
#pragma once

#include <span>
#include <vector>

#include "credence/rules/logic/rule_set.hpp"

namespace credence::logic {

/// A subclass says which atoms there are, and hears of each match.
class PartialMatcher {
 public:
  PartialMatcher(const PartialMatcher&) = delete;
  PartialMatcher& operator=(const PartialMatcher&) = delete;

  /// Tries the rule for a head with these arguments. Those that are not ground are left open.
  void match(std::span<const Term> arguments) { bind_head(arguments, 0); }
  /// Tries it for a head that is this atom.
  void match(AtomId head);

 protected:
  using Goals = std::vector<const Goal*>;

  struct Met {
    const Goal* goal;
    AtomId atom;
  };

  /// `names` are the Variables of the rule, as far as it has any.
  PartialMatcher(const RuleSet& rules, const Rule& rule, std::span<const AtomId> names);
  virtual ~PartialMatcher() = default;

  /// The atoms that may meet a goal, which is given with a Variable for each value that it still lacks.
  [[nodiscard]] virtual std::vector<AtomId> candidates(const Goal& goal, AtomId pattern) = 0;
  /// Whether to go on without a goal that `was_met` in the ways just tried, or without a comparison that
  /// fails.
  [[nodiscard]] virtual bool may_go_without(const Goal& goal, bool was_met) const = 0;
  /// Whether to look no further from the match so far.
  [[nodiscard]] virtual bool gives_up() const = 0;
  /// `untried` are the goals that bind nothing or lack their inputs: absences, aggregates, and some
  /// built-ins.
  virtual void visit(const Goals& untried) = 0;

  [[nodiscard]] const RuleSet& rules() const { return rules_; }
  [[nodiscard]] const Rule& rule() const { return rule_; }
  [[nodiscard]] const std::vector<Met>& met() const { return met_; }
  [[nodiscard]] const Goals& missing() const { return missing_; }
  [[nodiscard]] std::size_t steps() const { return steps_; }

  /// With the values so far, and Variables for the rest.
  [[nodiscard]] AtomId instance_of(const Term& term) const;
  [[nodiscard]] AtomId instance_of(const Goal& goal) const;

 private:
  /// What is done with a goal next, the most pressing first.
  enum class Turn : std::uint8_t { Test, Check, Join, Branch, Scan, Never };

  void bind_head(std::span<const Term> arguments, std::size_t place);
  void extend(Goals goals);
  [[nodiscard]] Turn turn_of(const Goal& goal) const;
  [[nodiscard]] bool is_ground(const Term& term) const;
  [[nodiscard]] const Builtin* mode_of(const Goal& goal) const;
  [[nodiscard]] bool is_assignment(const Goal& goal) const;
  void test(const Goal& goal, const Goals& rest);
  void join(const Goal& goal, const Goals& rest);
  void go_without(const Goal& goal, bool was_met, const Goals& rest);

  const RuleSet& rules_;
  const Values& values_;
  const Rule& rule_;
  std::vector<AtomId> names_;
  std::vector<AtomId> registers_;
  std::vector<Met> met_;
  Goals missing_;
  std::size_t steps_ = 0;
};

}  // namespace credence::logic
