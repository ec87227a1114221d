// Spells the atoms of rows. In a closure, millions of links join a few nodes, so each node is spelled once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "credence/io/labels.hpp"
#include "output/streaming.hpp"

namespace credence {

enum class Notation : std::uint8_t { Atomese, Brief, Labelled };

/// Any threads may append at once.
class RowSpeller {
 public:
  /// Rewrites a text from `start` on, piece by piece, as for a JSON string.
  using Escape = void (*)(std::string& out, std::size_t start);

  RowSpeller(const AnswerTable& table, Notation notation, Escape escape = nullptr);

  /// `row` is one of the slice's.
  void append(std::string& out, const RowSlice& slice, const AnswerRow& row) const;
  /// The same for the value of the variable at `place`.
  void append_value(std::string& out, const RowSlice& slice, const AnswerRow& row, std::size_t place) const;
  void append(std::string& out, AtomId atom) const;

 private:
  /// `rank_at(place)` gives the rank of each of its `count` parts. It fails where a part has no text.
  template <class RankAt>
  [[nodiscard]] bool append_from_parts(std::string& out, const std::vector<std::string>& texts, Type type,
                                       std::size_t count, const RankAt& rank_at) const;
  void append_from_block(std::string& out, const RowSlice& slice, const AnswerRow& row) const;

  const AnswerTable& table_;
  const AtomSpace& space_;
  Labels labels_;
  Notation notation_;
  Escape escape_;
  /// Of each group's `shared_parts`. A text is empty where it would depend on the place of its part.
  std::vector<std::vector<std::string>> texts_;
};

}  // namespace credence
