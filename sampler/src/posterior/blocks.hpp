// Blocking Gibbs sampling (Jensen, Kjærulff and Kong): variables that certain rules or steep tables tie
// together are drawn jointly, by a bucket tree with a lane for each chain.
#pragma once

#include <cstdint>
#include <vector>

#include "posterior/lane_worlds.hpp"
#include "posterior/tuning.hpp"

namespace credence::posterior {

class Blocks {
 public:
  Blocks(const LaneModel& model, const Lists& factors_of);

  [[nodiscard]] bool empty() const { return tied_.empty(); }

  /// A rough bound on the work of a sweep.
  [[nodiscard]] double most_work() const {
    return static_cast<double>(tied_.size()) *
           (tuning::bucket_work + tuning::block_message_entries * tuning::entry_work);
  }

  /// Draws all tied variables but a cutset, and returns the work that it took. Blocks and cutsets are new for
  /// each seed, so nothing stays on a border.
  double sweep(const Step& step, const RunControl& control) const;

 private:
  struct Block {
    std::vector<std::uint32_t> variables;  ///< in rising order
    std::vector<std::uint32_t> factors;
  };

  [[nodiscard]] std::vector<std::vector<Block>> partition_by_colour(std::uint64_t seed) const;
  [[nodiscard]] double draw(const Step& step, const Block& block) const;

  const FactorGraph& graph_;
  const Lists& factors_of_;
  std::vector<bool> ties_;     ///< by factor
  std::vector<bool> is_tied_;  ///< by variable
  std::vector<std::uint32_t> tied_;
};

}  // namespace credence::posterior
