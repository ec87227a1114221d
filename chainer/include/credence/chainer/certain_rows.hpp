// Conclusions that hold in every world, as the rows that the joins left. A row becomes an atom only when
// something asks for it, so a closure costs its columns and nothing else.
#pragma once

#include <span>

#include "credence/atomspace/growing_array.hpp"
#include "credence/rules/logic/relation.hpp"

namespace credence {

/// The rows differ, and none is of an atom with evidence. They sort as their atoms read.
struct CertainRows {
  AtomSpace* space = nullptr;
  logic::Signature signature;  ///< of a predicate or an ordered link
  logic::Terms arguments;      ///< each is a constant, or a variable that stands for the column of its number
  std::size_t width = 1;
  GrowingArray<AtomId> words;

  [[nodiscard]] std::size_t size() const { return words.size() / width; }
  [[nodiscard]] std::span<const AtomId> row(std::size_t number) const {
    return {words.data() + number * width, width};
  }
  [[nodiscard]] AtomId argument(std::size_t number, std::size_t place) const {
    return arguments[place].is_variable() ? row(number)[arguments[place].id] : arguments[place].atom();
  }
  /// Makes the atoms of the rows from `first` on. Any threads may call it.
  void add_atoms(std::size_t first, std::span<AtomId> atoms) const;
};

}  // namespace credence
