// Atoms with holes, laid out flat for matching.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// The variables of one rule or question are the bits of a word.
using VariableSet = std::uint64_t;
inline constexpr std::size_t most_variables = 64;

[[nodiscard]] constexpr VariableSet only_variable(std::size_t slot) { return VariableSet{1} << slot; }

/// A value counts only while its bit is set, so restoring `bound` undoes a match.
struct Bindings {
  VariableSet bound = 0;
  std::array<AtomId, most_variables> values{};

  [[nodiscard]] bool has(std::size_t slot) const { return (bound & only_variable(slot)) != 0; }
  void bind(std::size_t slot, AtomId atom) {
    values[slot] = atom;
    bound |= only_variable(slot);
  }
};

/// One node of a pattern. A link's children follow it, each with all of its own.
struct Cell {
  enum class Kind : std::uint8_t { Constant, Variable, Anything, Link };

  Kind kind;
  bool is_unordered = false;
  bool is_open = false;    ///< an unordered link that may have more members than it names
  bool is_loose = false;   ///< binding every variable would not pin it to one atom
  bool branches = false;   ///< it may match one atom in several ways
  Type type = Type::none;  ///< of a link or a constant
  std::uint32_t value = 0;
  std::uint32_t size = 1;  ///< in cells
  VariableSet variables = 0;

  [[nodiscard]] static Cell constant(const AtomSpace& space, AtomId atom) {
    return {.kind = Kind::Constant, .type = space.type(atom), .value = static_cast<std::uint32_t>(atom)};
  }

  [[nodiscard]] AtomId atom() const { return AtomId{value}; }
  [[nodiscard]] std::size_t slot() const { return value; }
  [[nodiscard]] std::size_t arity() const { return value; }
  [[nodiscard]] const Cell* first_child() const { return this + 1; }
  [[nodiscard]] const Cell* next() const { return this + size; }
  [[nodiscard]] bool is_ground(VariableSet bound) const { return !is_loose && (variables & ~bound) == 0; }
  friend bool operator==(const Cell&, const Cell&) = default;
};

/// Built in the order in which it is written.
class Pattern {
 public:
  [[nodiscard]] const Cell* root() const { return cells_.data(); }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  friend bool operator==(const Pattern&, const Pattern&) = default;

  void clear() { cells_.clear(); }
  void add_constant(const AtomSpace& space, AtomId atom) { cells_.push_back(Cell::constant(space, atom)); }
  void add_variable(std::size_t slot) {
    cells_.push_back({.kind = Cell::Kind::Variable,
                      .value = static_cast<std::uint32_t>(slot),
                      .variables = only_variable(slot)});
  }
  void add_anything() { cells_.push_back({.kind = Cell::Kind::Anything, .is_loose = true}); }
  /// Add the children, then call `end_link` with the result.
  std::size_t begin_link(Type type, bool is_unordered);
  void end_link(std::size_t link, bool is_open = false);

 private:
  std::vector<Cell> cells_;
};

/// The atom that a ground pattern stands for, if it exists.
[[nodiscard]] AtomId find_instance(const AtomSpace& space, const Cell* pattern, const Bindings& bindings);

/// The same atom, added if need be.
[[nodiscard]] AtomId add_instance(AtomSpace::Inserter& inserter, const Cell* pattern,
                                  const Bindings& bindings);

}  // namespace credence
