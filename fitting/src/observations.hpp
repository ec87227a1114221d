// What was seen: the observations of ProbLog's clauses, and the examples of files and callers.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/fitting/strengths.hpp"
#include "credence/rules/ground/poll.hpp"

namespace credence::fitting {

struct Seen {
  AtomId atom = AtomId::none;
  bool holds = true;
  std::string_view file;
  std::uint32_t line = 0;
  double weight = 1;  ///< less, once its statement has aged

  [[nodiscard]] Position position() const { return {std::string(file), line}; }
};

using Example = std::vector<Seen>;

/// Each once, in the order of the text.
[[nodiscard]] std::vector<AtomId> stated_atoms(const AtomSpace& space, ground::Poll& poll);

/// For the types that are registered when they are first seen.
[[nodiscard]] inline bool is_link(const AtomSpace& space, AtomId atom, std::string_view type) {
  return !space.is_node(atom) && space.type_name(space.type(atom)) == type;
}

/// Whether it is an `evidence` clause, with or without a body.
[[nodiscard]] bool is_evidence_clause(const AtomSpace& space, AtomId atom);

/// What an atom, its negation or an `evidence` clause without a body says. Nothing for any other clause, or
/// with a variable.
[[nodiscard]] std::optional<Seen> observation_in(const AtomSpace& space, AtomId atom);

/// The atoms are added to `space`, without evidence. The task must outlive the examples.
[[nodiscard]] std::vector<Example> read_examples(const StrengthTask& task, AtomSpace& space);

}  // namespace credence::fitting
