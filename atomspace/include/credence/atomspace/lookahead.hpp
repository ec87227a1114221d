// A join waits for memory at every step of an incoming list. Walking the lists of many matches side by side
// first lets those waits overlap, and the joins then find all that they need in the cache.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "credence/atomspace/join.hpp"
#include "credence/atomspace/parallel.hpp"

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

/// Finds every match on all workers. `with_visitor(run)` is called for each share of the work, and calls
/// `run` with a visitor of that share's own, which defers nothing. There is at least one term.
template <class WithVisitor>
void parallel_join(const AtomSpace& space, std::span<const Conjunct> terms, const WithVisitor& with_visitor) {
  const auto cost = [](const Conjunct& term) { return cost_of(term, 0); };
  const auto lead = static_cast<std::size_t>(std::ranges::min_element(terms, {}, cost) - terms.begin());
  std::vector<Sieve> sieves(worker_count());
  const std::vector<AtomId> candidates =
      AccessPath(space, terms[lead].pattern.root(), {}, terms[lead].deepest).all(sieves.front());
  const std::optional<JoinKey> key = join_key_after(terms, lead);

  parallel_ranges(candidates.size(), 16 * Lookahead::capacity, [&](std::size_t begin, std::size_t end) {
    with_visitor([&](auto& visitor) {
      Join join(space, visitor, sieves[worker_index()]);
      join.start(terms);
      Lookahead lookahead(space);
      for (std::size_t first = begin; first < end; first += Lookahead::capacity) {
        const auto block = std::span(candidates).subspan(first, std::min(Lookahead::capacity, end - first));
        for (const AtomId atom : key ? block : block.first(0)) lookahead.expect(*key, atom);
        lookahead.fetch();
        for (const AtomId atom : block) {
          if (!visitor.tick() || !join.offer(lead, atom)) return;
        }
      }
    });
  });
}

}  // namespace credence
