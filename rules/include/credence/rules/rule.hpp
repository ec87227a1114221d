// What a rule declares about itself. The chainers read its patterns, the merge its polarity.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace credence {

enum class RuleId : std::uint16_t {};

/// How an atom is known, from the nearest to the evidence to the furthest.
///
/// A rule gives its conclusions one grade, and an atom has the nearest grade of any of its derivations. Each
/// premise takes atoms up to some grade. Deduction, for one, takes a first link up to `Direct` and a second
/// up to `Chained`. So it derives the path a, b, c, d once, from a→b and b→d, and not again from a→c and c→d.
enum class Grade : std::uint8_t {
  Asserted,  ///< a source gives its value
  Defined,   ///< it follows from asserted atoms by an identity, as A does from Not(A)
  Counted,   ///< a base rate, counted from the members that happen to be known
  Direct,    ///< by modus ponens, by a user's rule, or from the members of classes
  View,      ///< a direct atom seen another way, as B→A is A→B inverted
  Chained,   ///< by a syllogism or a learned theory
  Final,     ///< by a rule that applies only for want of a better one, such as inverting a chained link
  Asked,     ///< it was built for a question. No premise takes it, so asking changes no answer.
};

/// A base rate weighs on every link of its class, so nothing that rests on an assumption may be one.
[[nodiscard]] constexpr bool may_be_base_rate(Grade grade) { return grade <= Grade::Defined; }
/// Whether an exact derivation of this grade only says again what its premise says.
[[nodiscard]] constexpr bool is_restatement(Grade grade) {
  return grade == Grade::Defined || grade == Grade::View;
}
/// Whether a derivation of this grade counts only for an atom that has none nearer.
[[nodiscard]] constexpr bool is_last_resort(Grade grade) { return grade >= Grade::Final; }

/// How a rule's derivations enter the merge.
enum class Polarity : std::uint8_t {
  Exact,    ///< an identity of probability or a definition: it stands alone
  Class,    ///< what holds for a class that covers the subject
  For,      ///< a reason to believe the conclusion
  Against,  ///< a reason to doubt it
};

/// Which way an estimate may move evidence.
enum class Monotonicity : std::uint8_t { None, Up, Down };

struct Premise {
  enum class Role : std::uint8_t {
    Fact,          ///< lends its count and its trail
    Rate,          ///< the base rate of a term, which must be known; lends its count
    OptionalRate,  ///< reads as 0 where it is unknown, and lends nothing; after all patterns
  };

  /// Atomese, with `$x` for a variable and `...` for any other members of an unordered link. `Link` and
  /// `Symmetric` stand for each of the rule's link types. Different variables match different atoms.
  std::string pattern;
  Grade up_to = Grade::Final;  ///< it takes atoms of this grade and all nearer ones
  Role role = Role::Fact;
};

/// An ordered link type, such as Inheritance, and its symmetric form, such as Similarity.
struct LinkFamily {
  std::string link;
  std::string symmetric;
};

struct Rule {
  enum class Scope : std::uint8_t {
    Everywhere,
    OnRequest,  ///< concludes only atoms that exist or are asked for, unless it is chosen by name
    Special,    ///< the chainer finds its premises from the shape of an atom; its patterns only describe it
  };

  /// How the counts of the premises give that of the conclusion.
  enum class Counting : std::uint8_t {
    Harmonic,     ///< every premise is needed
    Sensitivity,  ///< each premise weighs as much as the result depends on it
    Tally,        ///< each premise is one observation
    Given,        ///< its first input is a constant: one over the count
  };

  std::string name;
  std::string set;  ///< the named set that holds it
  std::vector<LinkFamily> links;
  std::vector<Premise> premises;
  std::string conclusion;
  Polarity polarity = Polarity::For;
  Monotonicity monotonicity = Monotonicity::None;
  Grade grade = Grade::Direct;  ///< of its conclusions
  Scope scope = Scope::Everywhere;
  Counting counting = Counting::Harmonic;
  bool has_middle_term = false;  ///< the term that its first two premises share is a class
  bool is_bound = false;         ///< it only bounds its conclusion, whose own evidence may be the very same
  std::string consequence;       ///< the variable that may match a Not only through the rule's denial
  std::string formula_text;
  std::string assumption;

  /// An embedder's formula, from the strengths of the premises to that of the conclusion. Many threads call
  /// it at once, on single strengths and on each chain's draws. Built-in rules leave it empty.
  std::function<double(std::span<const double>)> formula;

  [[nodiscard]] Premise::Role role_of(std::size_t input) const {
    return input < premises.size() ? premises[input].role : Premise::Role::Fact;
  }
};

}  // namespace credence
