// What a rule declares about itself. The chainers read its patterns, the merge its voice.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace credence {

enum class RuleId : std::uint16_t {};

/// What an argument that rests on an assumption is worth, as a count, before it grows crisp: as much as a
/// uniform prior.
inline constexpr double heuristic_worth = 2;

/// How far an atom lies from what was asserted. A premise names the furthest grade that it takes,
/// which is how each path comes to be derived once.
enum class Grade : std::uint8_t {
  Asserted,
  Defined,  ///< follows from asserted atoms by an identity, so it may serve as a base rate
  Counted,  ///< a base rate counted from the members that happen to be known
  Direct,   ///< concluded by modus ponens
  View,     ///< the same number as a direct atom, seen another way
  Chained,  ///< concluded by a syllogism
  Final,    ///< a last resort, which continues no syllogism
  Asked,    ///< built for a question alone; it feeds nothing else, so that asking changes no answer
};

/// How a rule's derivations enter the merge.
enum class Voice : std::uint8_t {
  Exact,    ///< an identity of probability or a definition: it stands alone
  Class,    ///< what holds for a class that covers the subject
  For,      ///< a reason to believe the conclusion
  Against,  ///< a reason to doubt it
};

/// Which way an estimate may move evidence.
enum class Pull : std::uint8_t { Both, Up, Down };

struct Premise {
  enum class Role : std::uint8_t {
    Fact,          ///< lends its count and its trail
    Rate,          ///< the base rate of a term, which must be known; lends its count
    OptionalRate,  ///< reads as 0 where it is unknown, and lends nothing; after all patterns
  };

  /// Atomese, with `$x` for a variable and `...` for any other members of an unordered link. `Link` and
  /// `Symmetric` stand for each of the rule's link types. Different variables match different atoms.
  std::string pattern;
  Grade grade = Grade::Final;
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
  Voice voice = Voice::For;
  Pull pull = Pull::Both;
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
