// What a rule declares about itself. The chainers read its patterns, the merge its voice.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace credence {

enum class RuleId : std::uint16_t {};

/// How far an atom lies from what was asserted. A premise names the furthest grade that it takes,
/// which is how each path comes to be derived once.
enum class Grade : std::uint8_t {
  Asserted,
  Direct,   ///< concluded by modus ponens or from a definition
  View,     ///< the same number as a direct atom, seen another way
  Chained,  ///< concluded by a syllogism
  Final,    ///< a last resort, which continues no syllogism
};

/// How a rule's derivations enter the merge.
enum class Voice : std::uint8_t {
  Exact,    ///< an identity of probability: it stands alone
  Class,    ///< what holds for a class that covers the subject
  For,      ///< a reason to believe the conclusion
  Against,  ///< a reason to doubt it
};

struct Premise {
  enum class Role : std::uint8_t {
    Fact,          ///< lends its count and its trail
    Rate,          ///< the base rate of a term, which must be known; lends its count
    OptionalRate,  ///< reads as 0 where it is unknown; lends nothing
  };

  /// Atomese, with `$x` for a variable. `Link` and `Symmetric` stand for each of the rule's link types.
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
    Special,    ///< has no fixed patterns: the chainer finds its premises from the shape of an atom
  };

  std::string name;
  std::string set;  ///< the named set that holds it
  std::vector<LinkFamily> links;
  std::vector<Premise> premises;
  std::string conclusion;
  Voice voice = Voice::For;
  Grade grade = Grade::Direct;  ///< of its conclusions
  Scope scope = Scope::Everywhere;
  std::string formula_text;
  std::string assumption;

  /// An embedder's formula, from the strengths of the premises to that of the conclusion. Many threads call
  /// it at once, on single strengths and on each chain's draws. Built-in rules leave it empty.
  std::function<double(std::span<const double>)> formula;
};

}  // namespace credence
