// Builds circuits, and finds their derivatives.
#include "credence/exact/circuit.hpp"

#include "credence/exact/gate_formulas.hpp"

namespace credence::exact {

Circuit::Circuit(const ground::Program& program) : program_(program), strengths_(program.strengths.size()) {
  constexpr std::size_t usual_size = 16;
  gates_.reserve(usual_size);
  chances_.reserve(usual_size);
  append({}, {});
}

Wire Circuit::append(const Gate& gate, Chance chance) {
  gates_.push_back(gate);
  chances_.push_back(chance);
  return Wire(static_cast<std::uint32_t>(gates_.size() - 1));
}

Wire Circuit::strength(ground::StrengthId id) {
  const ground::Strength& strength = program_[id];
  const double chance = strength.value.strength;
  if (strength.is_crisp()) return chance > 0 ? one : zero;
  Wire& wire = strengths_[index_of(id)];
  if (wire == zero) wire = append({{}, id, Gate::Kind::Strength, strength.varies()}, {chance, 1 - chance});
  return wire;
}

Wire Circuit::add(Gate::Kind kind, Wire a, Wire b, Wire c) {
  using enum Gate::Kind;
  if (kind == Decide) {
    if (a.is_constant() || b == c) return a == one ? b : c;
    if (b.is_constant() && c.is_constant()) return a.negated_if(b == zero);
  }
  if (kind == Sum && (a == zero || b == zero)) return a == zero ? b : a;
  if (kind == Share && (a == zero || b == zero)) return a == zero ? zero : one;
  const Gate gate{{a, b, c}, {}, kind, varies(a) || varies(b) || varies(c)};
  const Chance chance = output_of(kind, (*this)[a], (*this)[b], (*this)[c]);
  return kind == Rest && !gate.varies && chance.yes == 0 ? zero : append(gate, chance);
}

std::array<double, 3> slopes_of(const Gate& gate, const std::array<Chance, 3>& inputs, Chance out) {
  const auto [a, b, c] = inputs;
  const auto by_logit = [&](Chance input) { return out.yes * out.no / rate(input.yes * input.no); };
  std::array<double, 3> slopes{};
  switch (gate.kind) {
    case Gate::Kind::Decide:
      slopes = {difference(b, c), a.yes, a.no};
      break;
    case Gate::Kind::Sum:
      slopes = {1, 1, 0};
      break;
    case Gate::Kind::Rest:
      if (out.yes > 0) slopes = {-1, 0, 0};
      break;
    case Gate::Kind::Share:
      if (const double sum = a.yes + b.yes; sum > 0) slopes = {out.no / sum, -out.yes / sum, 0};
      break;
    case Gate::Kind::Ratio:
      if (b.yes > 0) slopes = {1 / b.yes, -out.yes / b.yes, 0};
      break;
    case Gate::Kind::Shift:
      slopes = {by_logit(a), by_logit(b), -by_logit(c)};
      break;
    case Gate::Kind::Strength:
      break;
  }
  for (std::size_t input = 0; input < slopes.size(); ++input) {
    if (gate.inputs[input].is_negated()) slopes[input] = -slopes[input];
  }
  return slopes;
}

std::array<double, 3> Circuit::slopes(std::uint32_t gate) const {
  const auto& inputs = gates_[gate].inputs;
  return slopes_of(gates_[gate], {(*this)[inputs[0]], (*this)[inputs[1]], (*this)[inputs[2]]},
                   chances_[gate]);
}

std::vector<double> Circuit::gradient(Wire wire) const {
  std::vector<double> by_strength(strengths_.size());
  std::vector<double> by_gate(wire.gate() + 1);
  by_gate.back() = wire.is_negated() ? -1 : 1;
  for (std::uint32_t gate = wire.gate(); gate > 0; --gate) {
    if (by_gate[gate] == 0) continue;
    if (gates_[gate].kind == Gate::Kind::Strength)
      by_strength[index_of(gates_[gate].strength)] = by_gate[gate];
    const auto local = slopes(gate);
    for (std::size_t input = 0; input < local.size(); ++input)
      by_gate[gates_[gate].inputs[input].gate()] += by_gate[gate] * local[input];
  }
  return by_strength;
}

}  // namespace credence::exact
