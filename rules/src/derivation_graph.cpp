#include "credence/rules/derivation_graph.hpp"

#include <atomic>
#include <limits>
#include <numeric>
#include <utility>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

/// Calls `touch` once for each huge page that `count` items from `first` on take, if they take several.
template <class Item, class Touch>
void touch_pages(std::size_t first, std::size_t count, const Touch& touch) {
  constexpr std::size_t step = huge_page / sizeof(Item);
  parallel_each(count / step, 1, [&](std::size_t page) { touch(first + (page + 1) * step - 1); });
}

}  // namespace

std::span<Input> InputPool::allocate(std::size_t count) {
  constexpr std::size_t smallest_block = 256;
  constexpr std::size_t largest_block = std::size_t{1} << 16U;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < count) {
    const std::size_t wanted = blocks_.empty() ? smallest_block : 2 * blocks_.back().capacity();
    blocks_.emplace_back().reserve(std::max(count, std::min(wanted, largest_block)));
  }
  std::vector<Input>& block = blocks_.back();
  block.resize(block.size() + count);
  return std::span(block).last(count);
}

DerivationGraph::DerivationGraph(std::shared_ptr<const Rulebook> rules, Fill fill)
    : rules_(std::move(rules)), node_of_atom_(fill) {
  nodes_.reach(0) = {.value = {0, certain}, .high = 1};
}

std::size_t DerivationGraph::merged_total() const {
  std::atomic<std::size_t> total = 0;
  parallel_ranges(node_limit_, huge_page / sizeof(Node), [&](std::size_t begin, std::size_t end) {
    std::size_t part = 0;
    for (std::size_t node = begin; node < end; ++node) part += nodes_[node].merged_count;
    total += part;
  });
  return total;
}

void DerivationGraph::reserve(std::size_t nodes, std::size_t derivations) {
  touch_pages<Node>(node_limit_, nodes, [&](std::size_t place) { nodes_.reach(place).atom = AtomId::none; });
  touch_pages<Derivation>(added_count_, derivations,
                          [&](std::size_t place) { added_.reach(place).input_count = 0; });
}

void DerivationGraph::reserve_ahead() {
  if (node_limit_ > huge_page / sizeof(Node))
    reserve(huge_page / sizeof(Node), huge_page / sizeof(Derivation));
}

NodeId DerivationGraph::add(AtomId atom) {
  NodeId& node = node_of_atom_.reach(index_of(atom));
  if (node != NodeId::none) return node;
  if (node_limit_ == Input::payload_limit)
    throw Error(Error::Kind::Limit, "one run can touch at most 2^30 atoms");
  nodes_.reach(node_limit_) = {
      .atom = atom, .high = 1, .depth = std::numeric_limits<std::uint16_t>::max(), .grade = Grade::Asked};
  node = static_cast<NodeId>(node_limit_++);
  return node;
}

void DerivationGraph::add(const Derivation& derivation) {
  if (added_count_ == std::numeric_limits<std::uint32_t>::max()) {
    throw Error(Error::Kind::Limit, "one run can hold at most 2^32 derivations");
  }
  added_.reach(added_count_++) = derivation;
}

void DerivationGraph::seal(const std::function<void()>& poll) {
  // A counting sort. Only the counting is serial, and its arrays are small enough to stay in the cache.
  const ZeroedArray<std::uint32_t> first(node_limit_ + 1);
  const ZeroedArray<std::uint32_t> ranks(added_count_);
  for (std::size_t item = 0; item < added_count_; ++item) {
    poll_at(item, poll);
    ranks[item] = first[index_of(added_[item].conclusion) + 1]++;
  }
  std::partial_sum(first.data(), first.data() + node_limit_ + 1, first.data());
  parallel_each(node_limit_, huge_page / sizeof(Node), [&](std::size_t node) {
    nodes_[node].first_derivation = first[node];
    nodes_[node].derivation_count = first[node + 1] - first[node];
  });
  grouped_ = ZeroedArray<Derivation>(added_count_);
  parallel_each(added_count_, huge_page / sizeof(Derivation), [&](std::size_t item) {
    poll_at(item, poll);
    grouped_[first[index_of(added_[item].conclusion)] + ranks[item]] = added_[item];
  });
}

}  // namespace credence
