// Biased coins, and the exact mixture of all trees in which the preceding symbols choose a coin (context-tree
// weighting). The mixture depends on counts alone, so it is computed from sorted contexts, with no tree
// stored.
#include <fmt/format.h>

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>
#include <utility>

#include "credence/induction/code_length.hpp"
#include "sequence/families.hpp"

namespace credence::sequence {
namespace {

/// A symbol in the low byte, and above it the symbols before it, the latest in the highest bits.
using Occurrence = std::uint64_t;
constexpr Occurrence symbol_mask = 0xFF;

class TreeMixture {
 public:
  /// The trees that grow from one context.
  struct Subtrees {
    double bits = 0;
    double best_bits = 0;  ///< of the best one alone
    std::size_t best_leaves = 1;
    unsigned best_depth = 0;
    std::vector<double> next;  ///< only where the sequence ends in this context
  };

  TreeMixture(const Sequence& sequence, const RunControl& control)
      : sequence_(sequence),
        control_(control),
        width_(sequence.is_bits() ? 1 : 8),
        deepest_(sequence.is_bits() ? 32 : 7),
        counts_(sequence.alphabet) {}

  /// The root always splits, since the tree of one leaf is the plain coin.
  Subtrees all_trees() {
    std::vector<Occurrence> occurrences;
    occurrences.reserve(sequence_.size());
    for (const std::uint8_t symbol : sequence_.symbols) {
      occurrences.push_back(last_context_ | symbol);
      last_context_ = (last_context_ >> width_ | Occurrence{symbol} << (64 - width_)) & ~symbol_mask;
    }
    boost::sort::spreadsort::integer_sort(occurrences.begin(), occurrences.end());
    return split(occurrences, 0, true);
  }

  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  [[nodiscard]] Occurrence symbol_at(Occurrence occurrence, unsigned depth) const {
    return occurrence << (depth * width_) >> (64 - width_);
  }

  Subtrees split(std::span<const Occurrence> occurrences, unsigned depth, bool is_last) {
    Subtrees all{.best_leaves = 0};
    if (is_last) all.next = sequence_.uniform();
    while (!occurrences.empty()) {
      const Occurrence symbol = symbol_at(occurrences.front(), depth);
      const auto end = std::ranges::partition_point(
          occurrences, [&](Occurrence other) { return symbol_at(other, depth) == symbol; });
      Subtrees branch =
          weigh({occurrences.begin(), end}, depth + 1, is_last && symbol == symbol_at(last_context_, depth));
      all.bits += branch.bits;
      all.best_bits += branch.best_bits;
      all.best_leaves += branch.best_leaves;
      all.best_depth = std::max(all.best_depth, branch.best_depth + 1);
      if (!branch.next.empty()) all.next = std::move(branch.next);
      occurrences = {end, occurrences.end()};
    }
    return all;
  }

  /// Most contexts have few different followers, so only those are visited.
  Subtrees leaf_for(std::span<const Occurrence> occurrences, bool is_last) {
    for (const Occurrence occurrence : occurrences) ++counts_[occurrence & symbol_mask];
    Subtrees leaf;
    if (is_last) leaf.next = coin_forecast(counts_);
    seen_.clear();
    for (const Occurrence occurrence : occurrences) {
      if (double& count = counts_[occurrence & symbol_mask]; count > 0)
        seen_.push_back(std::exchange(count, 0));
    }
    leaf.bits = leaf.best_bits = coin_bits(seen_, sequence_.alphabet);
    return leaf;
  }

  /// A context is a leaf or splits, at a bit either way.
  Subtrees weigh(std::span<const Occurrence> occurrences, unsigned depth, bool is_last) {
    constexpr std::size_t worth_polling = 4096;
    if (occurrences.size() > worth_polling && control_.should_stop()) stopped_ = true;
    if (stopped_) return {};
    // Every tree gives a lone symbol the same probability.
    if (occurrences.size() == 1 && !is_last) return {sequence_.raw_bits(1), sequence_.raw_bits(1) + 1};

    Subtrees leaf = leaf_for(occurrences, is_last);
    const double leaf_bits = leaf.bits;
    if (depth == deepest_) return leaf;

    const Subtrees deeper = split(occurrences, depth, is_last);
    Subtrees both = deeper.best_bits < leaf_bits ? deeper : leaf;
    both.bits = 1 + either_bits(leaf_bits, deeper.bits);
    both.best_bits += 1;
    for (std::size_t symbol = 0; symbol < both.next.size(); ++symbol) {
      both.next[symbol] =
          std::lerp(deeper.next[symbol], leaf.next[symbol], std::exp2(both.bits - 1 - leaf_bits));
    }
    return both;
  }

  const Sequence& sequence_;
  const RunControl& control_;
  unsigned width_;
  unsigned deepest_;
  std::vector<double> counts_;  ///< by symbol; all 0 between calls
  std::vector<double> seen_;
  Occurrence last_context_ = 0;
  bool stopped_ = false;
};

}  // namespace

// One count is shared out beforehand: a half each for bits, and so little for bytes that unused ones are
// cheap.
double coin_bits(std::span<const double> counts, std::size_t sides) {
  return adaptive_bits(counts, static_cast<double>(sides), 1 / static_cast<double>(sides));
}

std::vector<double> coin_forecast(std::span<const double> counts) {
  const double total = std::reduce(counts.begin(), counts.end(), 1.0);
  std::vector<double> next(counts.begin(), counts.end());
  for (double& count : next) count = (count + 1 / static_cast<double>(counts.size())) / total;
  return next;
}

std::vector<Predictor> coins(const Sequence& sequence, const RunControl& /*control*/) {
  std::vector<double> counts(sequence.alphabet);
  for (const std::uint8_t symbol : sequence.symbols) ++counts[symbol];
  const std::vector<double> next = coin_forecast(counts);
  const std::string description = sequence.is_bits()
                                      ? fmt::format("biased coin, 1 with probability {:.3f}", next[1])
                                      : "biased coin: independent symbols";
  return {{{description, 0, coin_bits(counts, sequence.alphabet)}, next}};
}

std::vector<Predictor> context_trees(const Sequence& sequence, const RunControl& control) {
  TreeMixture mixture(sequence, control);
  const TreeMixture::Subtrees trees = mixture.all_trees();
  if (mixture.stopped()) return {};
  const std::string description =
      fmt::format("context trees; the best has depth {} and {} leaves", trees.best_depth, trees.best_leaves);
  return {{{description, 0, trees.bits}, trees.next}};
}

}  // namespace credence::sequence
