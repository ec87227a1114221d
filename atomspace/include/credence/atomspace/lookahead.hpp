// A join waits for memory at every step of an incoming list. Walking the lists of many matches side by side
// first lets those waits overlap, and the joins then find all that they need in the cache.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "credence/atomspace/join.hpp"

namespace credence {

/// Where a join goes on once a term is matched: among the links that hold a variable's value on one side.
struct JoinKey {
  const Cell* matched;
  std::size_t slot;
  Side side;
};

[[nodiscard]] std::optional<JoinKey> join_key_after(std::span<const Conjunct> terms, std::size_t term);

/// For one thread. It changes no result.
class Lookahead {
 public:
  static constexpr std::size_t capacity = 64;

  explicit Lookahead(const AtomSpace& space) : space_(space) {}

  /// Notes a match that is about to be offered. Past `capacity`, it does nothing.
  void expect(const JoinKey& key, AtomId atom);
  /// Fetches the start of each list, and forgets the matches. Returns the links that it met.
  std::span<const AtomId> fetch();

 private:
  static constexpr std::size_t links_per_list = 5;

  const AtomSpace& space_;
  Bindings bindings_;
  std::array<std::pair<AtomId, Side>, capacity> lists_{};
  std::size_t size_ = 0;
  std::array<AtomId, capacity * links_per_list> met_{};
};

}  // namespace credence
