// An arithmetic circuit from strengths to probabilities. Closed forms and decision diagrams both end in one,
// so the value, its derivatives and its draws are each computed in one way.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/ground/program.hpp"

namespace credence::exact {

/// A probability and its complement. Neither is found by subtraction, so both keep their relative precision.
struct Chance {
  double yes = 0;
  double no = 1;

  [[nodiscard]] constexpr Chance operator!() const { return {no, yes}; }
};

/// The output of a gate, or its complement. The first gate gives 0.
class Wire {
 public:
  constexpr Wire() = default;
  constexpr explicit Wire(std::uint32_t gate, bool negated = false) : word_(gate * 2 + (negated ? 1 : 0)) {}

  [[nodiscard]] constexpr std::uint32_t gate() const { return word_ / 2; }
  [[nodiscard]] constexpr bool is_negated() const { return word_ % 2 != 0; }
  [[nodiscard]] constexpr bool is_constant() const { return gate() == 0; }
  [[nodiscard]] constexpr Wire operator!() const { return Wire(gate(), !is_negated()); }
  [[nodiscard]] constexpr Wire negated_if(bool negate) const { return negate ? !*this : *this; }
  friend constexpr bool operator==(Wire, Wire) = default;

 private:
  std::uint32_t word_ = 0;
};

inline constexpr Wire zero;
inline constexpr Wire one = !zero;

struct Gate {
  /// Of the inputs a, b and c.
  enum class Kind : std::uint8_t {
    Strength,
    Decide,  ///< a b + (1 − a) c
    Sum,     ///< a + b
    Rest,    ///< 1 − a, or 0 where a is 1 or more
    Share,   ///< a / (a + b)
    Ratio,   ///< a / b
    Shift,   ///< logistic(logit a + logit b − logit c)
  };

  std::array<Wire, 3> inputs{};
  ground::StrengthId strength{};
  Kind kind = Kind::Decide;
  bool varies = false;  ///< whether it rests on a strength that does
};

/// A gate's derivatives by the outputs of the gates that it reads, given the chances of its inputs.
[[nodiscard]] std::array<double, 3> slopes_of(const Gate& gate, const std::array<Chance, 3>& inputs,
                                              Chance out);

/// Gates come after their inputs, and each has its value at the stated strengths as soon as it is added.
class Circuit {
 public:
  explicit Circuit(const ground::Program& program);

  [[nodiscard]] Wire strength(ground::StrengthId id);
  [[nodiscard]] Wire add(Gate::Kind kind, Wire a, Wire b = zero, Wire c = zero);
  /// For independent events.
  [[nodiscard]] Wire both(Wire a, Wire b) { return add(Gate::Kind::Decide, a, b, zero); }
  [[nodiscard]] Wire either(Wire a, Wire b) { return add(Gate::Kind::Decide, a, one, b); }

  [[nodiscard]] const ground::Program& program() const { return program_; }
  [[nodiscard]] std::span<const Gate> gates() const { return gates_; }
  [[nodiscard]] bool varies(Wire wire) const { return gates_[wire.gate()].varies; }
  [[nodiscard]] Chance operator[](Wire wire) const {
    return wire.is_negated() ? !chances_[wire.gate()] : chances_[wire.gate()];
  }

  /// The derivatives of a gate's output by the outputs of the gates that it reads.
  [[nodiscard]] std::array<double, 3> slopes(std::uint32_t gate) const;
  /// The derivative of `wire` by each strength of the program, in reverse mode.
  [[nodiscard]] std::vector<double> gradient(Wire wire) const;

 private:
  Wire append(const Gate& gate, Chance chance);

  const ground::Program& program_;
  std::vector<Gate> gates_;
  std::vector<Chance> chances_;
  std::vector<Wire> strengths_;  ///< `zero` until it is needed
};

}  // namespace credence::exact
