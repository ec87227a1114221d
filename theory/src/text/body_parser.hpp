// Turns the conditions of a clause or a rule into a path and the tests on its two ends.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "credence/theory/theory.hpp"

namespace credence::theory {

[[noreturn]] inline void reject(const std::string& why) { throw Error(Error::Kind::Input, why); }

/// The atoms are in `text`, and the facts in `space`, which may be the same. It throws an Error without a
/// position for conditions that make no body.
class BodyParser {
 public:
  BodyParser(const AtomSpace& text, const AtomSpace& space, const Facts& facts)
      : text_(text), space_(space), facts_(facts) {}

  /// `head` has the ends of the fact that is concluded; a constant there takes no condition.
  [[nodiscard]] Body parse(std::array<AtomId, 2> head, std::span<const AtomId> conditions);

  /// A relation or a constant that the last body names and no fact has, so that it can never hold; or empty.
  [[nodiscard]] const std::string& unknown_name() const { return unknown_name_; }

  [[nodiscard]] Entity entity_of(AtomId node) const;
  [[nodiscard]] Relation relation_of(Relation relation) const { return counterpart(space_, text_, relation); }
  [[nodiscard]] bool is_variable(AtomId atom) const {
    return atom != AtomId::none && text_.type(atom) == Type::Variable;
  }

 private:
  /// A condition that joins two things.
  struct Tie {
    Step step;  ///< from its subject to its object; `no_step` for an Equal
    std::array<AtomId, 2> ends;

    [[nodiscard]] bool holds(AtomId end) const { return ends[Subject] == end || ends[Object] == end; }
    [[nodiscard]] AtomId other_end(AtomId end) const { return ends[ends[Subject] == end ? Object : Subject]; }
    [[nodiscard]] Step step_from(AtomId end) const { return ends[Subject] == end ? step : inverse(step); }
  };

  void add_condition(AtomId atom);
  /// Returns whether the atom is a comparison.
  bool add_comparison(AtomId atom);
  [[nodiscard]] std::size_t ties_of(AtomId variable) const;
  /// Whether the tie leads from `holder` to a constant, or to a variable that no other tie has.
  [[nodiscard]] bool ends_a_test(const Tie& tie, AtomId holder) const;
  /// Removes the ties of one test on the variable, and adds it to the condition. Returns whether there was
  /// one.
  bool take_test(AtomId variable, Condition& condition);
  void take_path(Body& body);

  const AtomSpace& text_;
  const AtomSpace& space_;
  const Facts& facts_;
  std::array<AtomId, 2> head_{};
  std::vector<Tie> ties_;
  std::vector<std::pair<AtomId, Threshold>> thresholds_;  ///< with their variables
  std::string unknown_name_;
};

}  // namespace credence::theory
