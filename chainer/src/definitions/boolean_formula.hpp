// The exact probability of a Boolean formula over atoms that may repeat, or be related by a link.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "definitions/expression.hpp"

namespace credence {

/// In negation normal form. An empty And is true and an empty Or is false.
struct Formula {
  enum class Kind : std::uint8_t { Leaf, And, Or };

  Kind kind;
  std::uint32_t leaf = 0;
  bool is_negated = false;  ///< of a leaf
  std::vector<Formula> members;

  [[nodiscard]] static Formula truth(bool holds) { return {holds ? Kind::And : Kind::Or}; }
  [[nodiscard]] bool is(bool truth) const {
    return kind == (truth ? Kind::And : Kind::Or) && members.empty();
  }
  /// Adds a member to an And or an Or. Returns false if that decides it, and it has become a constant.
  bool add(Formula member);
};

struct Leaf {
  struct Relation {
    std::uint32_t other;
    Expression both;  ///< the probability that both hold
  };

  Expression value;
  std::vector<Relation> relations;
};

using Leaves = boost::container::small_vector<Leaf, 4>;

/// Parts that share no leaf multiply. Where they do share one, the formula splits into the cases in which
/// that leaf holds and fails. Empty if that takes too many cases, which leaves the formula to the worlds.
/// The cases add leaves of their own.
[[nodiscard]] std::optional<Expression> probability_of(const Formula& formula, Leaves& leaves);

}  // namespace credence
