// The predicates that are computed, not stated: comparisons, arithmetic, and the parts of terms and lists.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "credence/rules/logic/values.hpp"

namespace credence::logic {

/// One call of a built-in predicate, at run time.
struct BuiltinCall {
  const Values& values;
  std::span<const Term> arguments;
  Registers registers;
  /// Goes on with a solution. Returns whether more are wanted.
  const std::function<bool()>& then;
};

/// One mode of a predicate: one choice of the arguments that must be ground. It makes the others ground.
struct Builtin {
  /// Where some arguments are not ground, the compiler decides from what it knows of them.
  enum class Kind : std::uint8_t {
    Computed,
    Unify,       ///< `=`
    Differ,      ///< `\=`
    Same,        ///< `==`
    NotSame,     ///< `\==`
    Var,         ///< holds of a free variable only
    NonVar,      ///< holds of all else
    Compound,    ///< holds of every link that has a free variable, and not of the variable
    GroundOnly,  ///< fails where a variable is free
    IsList,
    Length,  ///< may be asked of a list of variables, or may make one
  };

  std::string_view name;
  std::string_view mode;  ///< for each argument, `+` if it must be ground and `-` if not
  /// Throws an Error without a position for an argument of the wrong type.
  void (*run)(const BuiltinCall&);
  Kind kind = Kind::Computed;

  /// Whether it may throw, and so must wait for the conditions that were written before it.
  [[nodiscard]] bool may_throw() const { return kind == Kind::Computed || kind == Kind::Length; }
  /// Whether it holds of two atoms just where they differ.
  [[nodiscard]] bool tests_difference() const { return kind == Kind::Differ || kind == Kind::NotSame; }
};

/// The modes of a predicate, the most bound first; empty if it is not built in.
[[nodiscard]] std::span<const Builtin> find_builtin(std::string_view name, std::size_t arity);

}  // namespace credence::logic
