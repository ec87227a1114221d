// Gives the rows of the worlds their values, by one evaluation of the ground program for all of them.
#pragma once

#include <cstdint>
#include <vector>

#include "credence/report/answer_table.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence {

/// It reads no evidence, so the base may change meanwhile.
class WorldValues {
 public:
  /// Gathers the rows of `table` that still lack a value.
  explicit WorldValues(AnswerTable& table);

  [[nodiscard]] bool empty() const { return literals_.empty(); }
  /// The atom behind a question of the results.
  [[nodiscard]] AtomId atom_of(std::uint32_t question) const { return atoms_[question]; }

  /// Fills `AnswerTable::estimates`. The atoms of `settings.sampling.focus` must be sorted.
  void evaluate(worlds::Settings settings, const RunControl& control, worlds::Memory* memory);
  /// Gives the row its value, if it lacks one and was evaluated.
  void fill(AnswerRow& row) const;
  /// Fills every row, and drops those that are unknown. Returns how many were too weak.
  std::size_t fill_rows(double min_confidence);

 private:
  /// Why a row is dropped. Where all the rows of a question are, the last of these is its reason.
  enum class Lack : std::uint8_t { None, NoWorld, TooWeak, NotReached };

  [[nodiscard]] worlds::Estimate estimate_of(const AnswerRow& row) const;
  [[nodiscard]] Lack lack_of(const AnswerRow& row, double least_count) const;
  [[nodiscard]] std::string reason_for(Lack lack, double min_confidence) const;

  AnswerTable& table_;
  std::span<const GroundAtom> ground_;
  bool is_whole_;                           ///< whether chaining found every proof
  std::vector<std::uint32_t> question_of_;  ///< by place in `ground_`; empty if there is no question
  std::vector<ground::Literal> literals_;   ///< by question
  std::vector<AtomId> atoms_;               ///< by question
};

}  // namespace credence
