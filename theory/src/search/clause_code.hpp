// What it costs to name a body. The receiver has the facts that are not hidden, so a step that often follows
// the one before it is cheap to name, and so is a constant that has many facts. A form of clause that other
// relations use takes only a yes or no.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "credence/theory/theory.hpp"
#include "search/language.hpp"

namespace credence::theory {

/// A prefix code. Any threads may read it.
class ClauseCode {
 public:
  ClauseCode(const LinkedFacts& base, const Language& language);

  [[nodiscard]] const Language& language() const { return language_; }

  /// Takes note of the clauses that each relation has now. A relation without a theory has none.
  void adapt(std::span<const std::vector<Clause>> theories);

  /// The commonest forms among those clauses, as bodies for that relation.
  [[nodiscard]] std::vector<Body> common_bodies(std::size_t relation) const;

  /// Of a clause for that head, in a theory of so many.
  [[nodiscard]] double body_bits(const Head& head, const Body& body, std::size_t clauses) const;

 private:
  /// The relation that stands for the head in a form.
  [[nodiscard]] std::size_t any_head() const { return followers_.size() / 2; }
  [[nodiscard]] double spelling_bits(const Head& head, const Body& body) const;
  /// Of a test on the end at which the head's step `own` starts.
  [[nodiscard]] double test_bits(Step own, const Test& test) const;
  [[nodiscard]] double shape_bits(const Body& form) const;
  /// The share that the data give to `step` after `previous`. The last step of a path must also `close` it.
  [[nodiscard]] double follower_share(Step head, Step previous, Step step, bool closes) const;
  [[nodiscard]] double step_bits(Step head, Step previous, Step step, bool closes = false) const;
  /// Of an entity at the start of `step`.
  [[nodiscard]] double constant_bits(Step step, Entity constant) const;

  const LinkedFacts& base_;
  const Language& language_;
  std::vector<std::map<Step, double>> followers_;  ///< by step: the share of each step that may come next
  std::map<Body, std::set<std::size_t>> users_;    ///< by form: the relations that have a clause of it
  std::map<unsigned, double> shapes_;              ///< how many of the forms have each
  std::vector<Body> common_forms_;
  double uses_ = 0;
  double theories_ = 0;
};

}  // namespace credence::theory
