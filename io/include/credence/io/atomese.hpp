// Atoms as Atomese text. Reading is in reader.hpp, and whole bases are written through export.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// Short type names, single spaces, no truth value, and the members of unordered links in text order.
void append_atom(std::string& out, const AtomSpace& space, AtomId atom);
[[nodiscard]] std::string to_atomese(const AtomSpace& space, AtomId atom);
/// The text of a Concept that need be in no space.
[[nodiscard]] std::string concept_text(std::string_view name);

/// Whether the text stops inside an expression, a string or a block comment, so that a shell should read on.
[[nodiscard]] bool is_unfinished(std::string_view text);

/// Writes lines that load again without becoming new evidence: comments mark the source of each statement,
/// and each conclusion. Any threads may append at once, while the space gains no source.
class AtomeseWriter {
 public:
  /// `path` is as in `ExportOptions`.
  explicit AtomeseWriter(const AtomSpace& space, const std::string& path = {});

  /// Names the sources, and any `k` but 1. It must come before any statement.
  void append_header(std::string& out) const;
  void append_statement(std::string& out, AtomId atom, const Statement& statement,
                        std::span<const float> histogram) const;
  /// Every statement about the atom.
  void append_evidence(std::string& out, AtomId atom) const;
  void append_conclusion(std::string& out, AtomId atom, TruthValue value) const;

 private:
  const AtomSpace* space_;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> number_of_source_;
};

}  // namespace credence
