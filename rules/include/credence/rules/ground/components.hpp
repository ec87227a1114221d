// The strongly connected components of a graph, in the order in which they can be evaluated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/lists.hpp"

namespace credence {

/// Each component comes after all that its members read.
class Components {
 public:
  /// `reads[vertex]` lists the vertices that `vertex` depends on.
  explicit Components(const Lists& reads);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::uint32_t of(std::size_t vertex) const { return component_of_[vertex]; }
  /// In rising order.
  [[nodiscard]] std::span<const std::uint32_t> members(std::size_t component) const {
    return members_[component];
  }
  /// Whether a member depends on itself, directly or through the others.
  [[nodiscard]] bool is_loop(std::size_t component) const { return is_loop_[component]; }
  [[nodiscard]] bool has_loop() const {
    return std::find(is_loop_.begin(), is_loop_.end(), true) != is_loop_.end();
  }

 private:
  std::vector<std::uint32_t> component_of_;
  Lists members_;
  std::vector<bool> is_loop_;
};

}  // namespace credence
