// Statements and conclusions as lines of Atomese or ProbLog.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/format.hpp"

namespace credence {

/// Writes lines that load again without becoming new evidence: comments mark the source of each statement,
/// and each conclusion. Any threads may append at once, while the space gains no source.
class StatementWriter {
 public:
  /// `format` is Atomese or Prolog, and `path` is as in `ExportOptions`.
  StatementWriter(const AtomSpace& space, Format format, const std::string& path = {});

  /// Names the sources, and any `k` but 1. It must come before any statement.
  void append_header(std::string& out) const;
  void append_statement(std::string& out, AtomId atom, const Statement& statement,
                        std::span<const float> histogram) const;
  /// Every statement about the atom.
  void append_evidence(std::string& out, AtomId atom) const;
  void append_conclusion(std::string& out, AtomId atom, TruthValue value) const;
  /// As a person would write it, without a mark, so that it is the word of the file that it lands in.
  void append_unmarked(std::string& out, AtomId atom, const Statement& statement,
                       std::span<const float> histogram = {}) const;

 private:
  /// All of a line before its mark.
  void open_line(std::string& out, AtomId atom, const Statement& statement,
                 std::span<const float> histogram) const;
  [[nodiscard]] char comment() const { return format_ == Format::Prolog ? '%' : ';'; }

  const AtomSpace* space_;
  Format format_;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> number_of_source_;
};

}  // namespace credence
