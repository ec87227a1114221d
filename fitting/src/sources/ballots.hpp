// The statements of a base as votes: for each relation, who says what of each item.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/fitting/learners.hpp"
#include "credence/rules/sources/trust.hpp"

namespace credence::fitting {

using sources::Vote;

/// An item is a fact of a plain relation, or a subject of a functional one.
struct Ballots {
  enum class Kind : std::uint8_t {
    Functional,
    Plain,
    Lists,  ///< a plain relation of which no source denies a fact, so that silence is its denial
  };

  logic::Signature signature;
  Kind kind = Kind::Plain;
  std::vector<AtomId> values;
  std::vector<std::uint32_t> sources;              ///< by voter, its place in `AllBallots::names`
  std::vector<Vote> votes;                         ///< by item
  std::vector<std::size_t> ends{0};                ///< of the votes before each item, and of all
  std::vector<std::optional<std::uint32_t>> gold;  ///< by item

  [[nodiscard]] std::size_t size() const { return gold.size(); }
  [[nodiscard]] std::span<const Vote> operator[](std::size_t item) const {
    return std::span(votes).subspan(ends[item], ends[item + 1] - ends[item]);
  }
};

struct AllBallots {
  std::vector<std::string> names;  ///< of the sources
  std::vector<Ballots> relations;  ///< those in which some vote can be held against another, or against gold
  std::vector<Warning> warnings;
};

/// Throws `ground::Stopped`.
[[nodiscard]] AllBallots gather_ballots(const logic::Values& values, const FitSettings& settings,
                                        const RunControl& control);

}  // namespace credence::fitting
