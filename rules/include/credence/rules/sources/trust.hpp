// The trust in sources that a base states, and what it makes of their statements.
//
//   Reliability(SOURCE, label/2)              how often the source's vote is the true value
//   Reliability(label/2)                      the same for a source that has no figure of its own
//   Confusion(SOURCE, label/2, TRUE, SAID)    how often it says one value, given the true one
//   Prevalence(label/2, VALUE)                how often that value is the true one
//   Dependence(label/2)                       how far the votes on one item err together
//
// The values of a plain relation are `true` and `false`, and SAID is `silent` for a source that lists only
// what holds.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "credence/rules/logic/relation.hpp"
#include "credence/rules/sources/confusion.hpp"

namespace credence::sources {

inline constexpr std::string_view reliability_type = "Reliability";
inline constexpr std::string_view confusion_type = "Confusion";
inline constexpr std::string_view prevalence_type = "Prevalence";
inline constexpr std::string_view dependence_type = "Dependence";
inline constexpr std::array<std::string_view, 2> plain_value_names{"true", "false"};
inline constexpr std::string_view silence_name = "silent";

/// The names that a source goes by, shortest first. Those of a file are the ends of its path, so that the
/// trust in it holds after a move.
[[nodiscard]] std::vector<std::string_view> names_of(const Source& source);

/// A statement as it has aged.
struct AgedStatement : Statement {
  double freshness = 1;  ///< the share of its count that is left
};

/// Those that make up the atom's evidence, without any that is later than the time of the run.
[[nodiscard]] std::vector<AgedStatement> aged_statements(const AtomSpace& space, AtomId atom);

/// Adds what a statement says. `stated.weight` is its strength, and `stated.value` is read only if the
/// relation is functional.
void add_votes(std::vector<Vote>& votes, Vote stated, bool is_functional, bool counts_silence);

/// For the evidence of one moment. Any threads may use it at once.
class Trust {
 public:
  explicit Trust(const logic::Values& values);

  /// Those whose statements are votes, in an order fixed by content.
  [[nodiscard]] std::vector<logic::Signature> relations() const;
  [[nodiscard]] bool weighs(const logic::Signature& signature) const {
    return relations_.contains(signature);
  }

  /// For each relation whose ratings name no source that the base has, one of those ratings.
  [[nodiscard]] const std::vector<AtomId>& unmatched() const { return unmatched_; }
  /// The stated reliabilities of the sources that vote on these facts of one item, each once.
  [[nodiscard]] std::vector<AtomId> ratings_of(std::span<const AtomId> facts) const;

  /// The truth value of each fact: the stated values of one subject, or one fact of a plain relation. Nothing
  /// if their evidence stands as it is: a source that is not rated is certain of one, or has no figure to go
  /// by.
  [[nodiscard]] std::optional<std::vector<TruthValue>> weigh(std::span<const AtomId> facts,
                                                             bool is_functional) const;

 private:
  struct Relation {
    ConfusionModel model;
    std::unordered_map<AtomId, std::uint32_t> values;
    std::unordered_map<SourceId, std::uint32_t> voters;
    std::vector<AtomId> ratings;  ///< by voter
    std::size_t rated = 0;        ///< the voters after these have the figure of a newcomer
  };
  struct Stated;

  [[nodiscard]] std::map<logic::Signature, Stated> read_atoms() const;
  [[nodiscard]] Relation relation_of(const Stated& stated) const;

  const logic::Values& values_;
  const AtomSpace& space_;
  std::map<logic::Signature, Relation> relations_;
  std::vector<AtomId> unmatched_;
};

}  // namespace credence::sources
