// A score test of many bodies at once, over pairs of an answer and a negative. Most bodies are met only once,
// so they are kept in a flat table of bounded size. When it is full, bodies that are new to it are passed
// over.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "credence/theory/theory.hpp"

namespace credence::theory {

class Contrasts {
 public:
  explicit Contrasts(std::size_t pairs);

  /// Notes one way in which the body holds for the present answer (side 0) or negative (side 1).
  void hit(const Body& body, std::size_t side);
  /// `error` is how badly the clauses so far did on this pair.
  void close_pair(float error);

  /// The bodies that tell answers from negatives better than chance, with the squares of their z-scores.
  [[nodiscard]] std::vector<std::pair<Body, double>> standing_out() const;

 private:
  struct Entry {
    std::uint32_t check = 0;  ///< more bits of the hash; a rare clash only blurs a proposal
    std::array<std::uint16_t, 2> hits{};
    float sum = 0;
    float squares = 0;
  };

  std::vector<Entry> table_;
  std::vector<std::pair<Body, std::uint32_t>> bodies_;  ///< with their places in the table
  std::vector<Entry*> open_;
};

}  // namespace credence::theory
