// Ground programs with observations, for the tests and the benchmark of conditioning.
#pragma once

#include <array>
#include <vector>

#include "programs.hpp"

namespace credence::testing {

struct ObservedModel : ProgramBuilder {
  std::vector<Literal> questions;

  /// A variable of a Bayesian network.
  std::vector<Literal> variable(std::size_t size, ground::Table table) {
    std::vector<Literal> states = choice(std::vector<double>(size));
    program.choices.back().table = static_cast<std::uint32_t>(program.tables.size());
    program.tables.push_back(std::move(table));
    return states;
  }

  void observe(Literal literal) { program.observations.push_back(literal); }
  void forbid(const std::vector<Clause>& violations) { observe(!any(violations)); }
};

/// An Ising model: cells lean one way or the other, and neighbours that differ break a soft constraint.
inline ObservedModel constrained_grid(std::size_t rows, std::size_t columns, double constraint,
                                      double count = certain) {
  ObservedModel model;
  const std::array leanings{model.strength(0.35), model.strength(0.5), model.strength(0.65)};
  const ground::StrengthId agree = model.strength(constraint, count);
  auto& cells = model.questions;
  for (std::size_t cell = 0; cell < rows * columns; ++cell)
    cells.push_back(model.any({{{}, leanings[mix_hash(3, cell) % 3]}}));
  const auto link = [&](Literal one, Literal other) {
    model.forbid({{{one, !other}, agree}, {{!one, other}, agree}});
  };
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (cell % columns > 0) link(cells[cell], cells[cell - 1]);
    if (cell >= columns) link(cells[cell], cells[cell - columns]);
  }
  return model;
}

}  // namespace credence::testing
