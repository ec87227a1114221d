// Builds the bucket tree by symbolic elimination, and walks its tables in blocks for the kernels.
#include "credence/exact/junction/bucket_tree.hpp"

#include <boost/container/small_vector.hpp>
#include <utility>

#include "credence/atomspace/unfilled_vector.hpp"
#include "credence/exact/junction/factor_graph.hpp"
#include "junction/table_kernels.hpp"

namespace credence::junction {
namespace {

namespace walking {
/// A shorter run does not fill a vector, so its numbers are gathered one by one.
constexpr std::size_t shortest_run = 8;
/// Offsets are listed for at least so many numbers, which pays for finding where each block starts.
constexpr std::size_t block_numbers = 512;
/// A smaller piece of a table is not worth another thread.
constexpr std::size_t numbers_per_task = std::size_t{1} << 15U;
constexpr std::size_t numbers_per_poll = std::size_t{1} << 20U;
}  // namespace walking

/// Calls `body(item)` for each, on all workers if the items together hold enough numbers.
template <class Body>
void share_out(std::size_t items, std::size_t numbers_each, const Body& body) {
  if (items > 1 && items * numbers_each > walking::numbers_per_task) {
    return parallel_each(items, std::max<std::size_t>(1, walking::numbers_per_task / numbers_each), body);
  }
  for (std::size_t item = 0; item < items; ++item) body(item);
}

/// The same for pieces of rows. They start at fixed columns, so the vectors are the same on any number of
/// threads.
template <class Body>
void share_columns(const Rows& rows, const Body& body) {
  constexpr std::size_t piece = 4096;
  share_out((rows.length + piece - 1) / piece, piece * rows.count, [&](std::size_t index) {
    const std::size_t first = index * piece;
    body(Rows{rows.first + first, rows.count, rows.stride, std::min(piece, rows.length - first)}, first);
  });
}

/// Matches a table with one over some of its variables, which lie in the same order.
class Projection {
 public:
  Projection(std::span<const std::uint32_t> large, std::span<const std::uint32_t> small,
             std::span<const std::uint32_t> sizes, std::size_t lanes) {
    // From the fastest axis on. Neighbours that the small table both has, or both lacks, make one axis.
    std::size_t stride = 1;
    const auto add_axis = [&](std::size_t size, bool is_shared) {
      if (axes_.empty() || (axes_.back().stride != 0) != is_shared)
        axes_.push_back({1, is_shared ? stride : 0});
      axes_.back().size *= size;
      if (is_shared) stride *= size;
    };
    if (lanes > 1) add_axis(lanes, true);
    auto shared = small.rbegin();
    for (auto variable = large.rbegin(); variable != large.rend(); ++variable) {
      const bool is_shared = shared != small.rend() && *shared == *variable;
      shared += is_shared ? 1 : 0;
      add_axis(sizes[*variable], is_shared);
    }
    if (axes_[0].size >= walking::shortest_run) length_ = axes_[outer_++].size;
    while (outer_ < axes_.size() && block_size() < walking::block_numbers) list_offsets(axes_[outer_]);
    for (std::size_t axis = outer_; axis < axes_.size(); ++axis) block_count_ *= axes_[axis].size;
  }

  void spread(double* large, const double* small) const {
    share_out(block_count_, block_size(), [&](std::size_t block) {
      add_spread(large + block * block_size(), small + base_of(block), runs());
    });
  }

  void sum(double* small, const double* large) const {
    for (std::size_t block = 0; block < block_count_; ++block) {
      add_summed(small + base_of(block), large + block * block_size(), runs());
    }
  }

 private:
  struct Axis {
    std::size_t size;
    std::size_t stride;  ///< in the small table
  };

  /// Takes an axis into the block, or the fastest part of a long one.
  void list_offsets(Axis& axis) {
    std::size_t taken = std::min(axis.size, walking::block_numbers / block_size() + 1);
    while (axis.size % taken != 0) ++taken;
    const std::size_t listed = offsets_.size();
    offsets_.resize(listed * taken, boost::container::default_init);
    for (std::size_t at = listed; at < offsets_.size(); ++at) {
      offsets_[at] = offsets_[at - listed] + static_cast<std::int64_t>(axis.stride);
    }
    if (taken == axis.size) {
      ++outer_;
    } else {
      axis = {axis.size / taken, axis.stride * taken};
    }
  }

  [[nodiscard]] std::size_t block_size() const { return offsets_.size() * length_; }
  [[nodiscard]] Runs runs() const {
    return {{offsets_.data(), offsets_.size()}, length_, axes_[0].stride != 0};
  }

  [[nodiscard]] std::size_t base_of(std::size_t block) const {
    std::size_t base = 0;
    for (std::size_t axis = outer_; block > 0; block /= axes_[axis++].size)
      base += block % axes_[axis].size * axes_[axis].stride;
    return base;
  }

  boost::container::small_vector<Axis, 16> axes_;
  boost::container::small_vector<std::int64_t, 2 * walking::block_numbers> offsets_{0};
  std::size_t length_ = 1;
  std::size_t outer_ = 0;  ///< the first axis that is not within a block
  std::size_t block_count_ = 1;
};

/// Polls for a stop once enough work has been done since the last time.
class WorkPoll {
 public:
  explicit WorkPoll(const RunControl& control) : control_(control) {}

  bool stops_after(std::size_t numbers) {
    if ((numbers_ += numbers + walking::block_numbers) < walking::numbers_per_poll) return false;
    numbers_ = 0;
    return control_.should_stop().has_value();
  }

 private:
  const RunControl& control_;
  std::size_t numbers_ = 0;
};

}  // namespace

BucketTree::BucketTree(std::span<const std::uint32_t> sizes, const Lists& scopes, const Order& order)
    : sizes_(sizes.begin(), sizes.end()), buckets_(order.size()), places_(sizes.size(), none) {
  for (std::uint32_t place = 0; place < order.size(); ++place) places_[order[place]] = place;
  const auto place_of = [&](std::uint32_t variable) { return places_[variable]; };

  std::vector<std::uint32_t> sorted;
  scopes_ = Lists(scopes.size(), [&](const auto& add) {
    for (std::size_t factor = 0; factor < scopes.size(); ++factor) {
      sorted.assign(scopes[factor].begin(), scopes[factor].end());
      std::ranges::sort(sorted, {}, place_of);
      for (const std::uint32_t variable : sorted) {
        if (places_[variable] != none) add(factor, variable);
      }
    }
  });
  factors_ = Lists(order.size(), [&](const auto& add) {
    for (std::uint32_t factor = 0; factor < scopes_.size(); ++factor) {
      if (!scopes_[factor].empty()) add(places_[scopes_[factor][0]], factor);
    }
  });

  // A message goes to the bucket of its first variable. Until then it waits in a linked list.
  std::vector<std::uint32_t> last_child(order.size(), none);
  std::vector<std::uint32_t> earlier_sibling(order.size(), none);
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    sorted = {order[place]};
    for (const std::uint32_t factor : factors_[place])
      std::ranges::copy(scopes_[factor], std::back_inserter(sorted));
    for (std::uint32_t child = last_child[place]; child != none; child = earlier_sibling[child]) {
      std::ranges::copy(variables_of(buckets_[child]).subspan(1), std::back_inserter(sorted));
    }
    std::ranges::sort(sorted, {}, place_of);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    if (sorted.size() > 1) earlier_sibling[place] = std::exchange(last_child[places_[sorted[1]]], place);

    Bucket& bucket = buckets_[place] = {variables_.size(), sorted.size(), entries_};
    variables_.insert(variables_.end(), sorted.begin(), sorted.end());
    for (const std::uint32_t variable : std::span(sorted).subspan(1))
      bucket.message_entries *= sizes[variable];
    bucket.message = bucket.table + bucket.message_entries * sizes[order[place]];
    entries_ = bucket.message + bucket.message_entries;
  }
  children_ = Lists(order.size(), [&](const auto& add) {
    for (std::uint32_t place = 0; place < order.size(); ++place) {
      if (buckets_[place].variable_count > 1) add(places_[variables_of(buckets_[place])[1]], place);
    }
  });
}

std::vector<double> BucketTree::collect(Operation operation, Memory memory, const Tabulate& tabulate,
                                        const RunControl& control) const {
  const std::size_t lanes = memory.lanes;
  std::vector<double> totals(lanes);
  UnfilledVector<double> logs;
  WorkPoll poll(control);
  for (std::size_t place = 0; place < buckets_.size(); ++place) {
    const Bucket& bucket = buckets_[place];
    const auto variables = variables_of(bucket);
    double* table = memory.numbers + bucket.table * lanes;
    double* message = memory.numbers + bucket.message * lanes;
    std::fill(table, message, 0.0);
    const auto absorb = [&](std::span<const std::uint32_t> scope, const double* numbers) {
      Projection(variables, scope, sizes_, lanes).spread(table, numbers);
      return !poll.stops_after(static_cast<std::size_t>(message - table));
    };
    for (const std::uint32_t factor : factors_[place]) {
      std::size_t numbers = lanes;
      for (const std::uint32_t variable : scopes_[factor]) numbers *= sizes_[variable];
      logs.resize(numbers);
      tabulate(factor, scopes_[factor], logs);
      if (!absorb(scopes_[factor], logs.data())) return {};
    }
    for (const std::uint32_t child : children_[place]) {
      if (!absorb(variables_of(buckets_[child]).subspan(1), memory.numbers + buckets_[child].message * lanes))
        return {};
    }
    const std::size_t length = bucket.message_entries * lanes;
    share_columns({table, sizes_[variables[0]], length, length}, [&](const Rows& rows, std::size_t first) {
      (operation == Operation::Sum ? normalise_columns : maximise_columns)(rows, message + first);
    });
    if (variables.size() == 1)
      std::transform(totals.begin(), totals.end(), message, totals.begin(), std::plus());
  }
  return totals;
}

bool BucketTree::distribute(Memory memory, const ShowMarginal& show, const RunControl& control) const {
  const std::size_t lanes = memory.lanes;
  std::vector<double> marginal;
  WorkPoll poll(control);
  for (std::size_t place = buckets_.size(); place-- > 0;) {
    const Bucket& bucket = buckets_[place];
    const auto variables = variables_of(bucket);
    double* table = memory.numbers + bucket.table * lanes;
    const std::size_t length = bucket.message_entries * lanes;
    const std::size_t size = sizes_[variables[0]];
    // The parent has put the marginal of the message's variables in the message's place.
    if (variables.size() > 1) {
      share_columns({table, size, length, length}, [&](const Rows& rows, std::size_t first) {
        scale_columns(rows, memory.numbers + bucket.message * lanes + first);
      });
    }
    const auto children = children_[place];
    share_out(children.size(), size * length, [&](std::size_t index) {
      const Bucket& child = buckets_[children[index]];
      double* separator = memory.numbers + child.message * lanes;
      std::fill_n(separator, child.message_entries * lanes, 0.0);
      Projection(variables, variables_of(child).subspan(1), sizes_, lanes).sum(separator, table);
    });
    if (show) {
      marginal.assign(size * lanes, 0);
      Projection(variables, variables.first(1), sizes_, lanes).sum(marginal.data(), table);
      show(variables[0], marginal);
    }
    if (poll.stops_after(size * length * (children.size() + 1))) return false;
  }
  return true;
}

std::span<const std::uint32_t> BucketTree::marginal_of(std::uint32_t factor, Memory memory,
                                                       std::vector<double>& marginal) const {
  const auto scope = scopes_[factor];
  std::size_t numbers = memory.lanes;
  for (const std::uint32_t variable : scope) numbers *= sizes_[variable];
  marginal.assign(numbers, 0);
  const Bucket& bucket = buckets_[places_[scope[0]]];
  Projection(variables_of(bucket), scope, sizes_, memory.lanes)
      .sum(marginal.data(), memory.numbers + bucket.table * memory.lanes);
  return scope;
}

template <class Choose>
void BucketTree::assign(Memory memory, std::span<std::uint32_t> values, const Choose& choose) const {
  const std::size_t lanes = memory.lanes;
  for (std::size_t place = buckets_.size(); place-- > 0;) {
    const Bucket& bucket = buckets_[place];
    const auto variables = variables_of(bucket);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      std::size_t entry = 0;
      for (const std::uint32_t later : variables.subspan(1))
        entry = entry * sizes_[later] + values[later * lanes + lane];
      values[variables[0] * lanes + lane] =
          choose(variables[0], lane, memory.numbers + (bucket.table + entry) * lanes + lane,
                 bucket.message_entries * lanes);
    }
  }
}

void BucketTree::sample(Memory memory, const RandomBits& random_bits, std::span<std::uint32_t> values) const {
  assign(memory, values,
         [&](std::uint32_t variable, std::size_t lane, const double* column, std::size_t stride) {
           std::uint32_t chosen = 0;
           double left = static_cast<double>(random_bits(variable, lane) >> 11U) * 0x1p-53;
           // What rounding leaves over goes to the last value that is possible.
           for (std::uint32_t value = 0; value < sizes_[variable]; left -= column[value++ * stride]) {
             chosen = left >= 0 && column[value * stride] > 0 ? value : chosen;
           }
           return chosen;
         });
}

void BucketTree::trace_back(Memory memory, std::span<std::uint32_t> values) const {
  assign(memory, values,
         [&](std::uint32_t variable, std::size_t /*lane*/, const double* column, std::size_t stride) {
           std::uint32_t best = 0;
           for (std::uint32_t value = 1; value < sizes_[variable]; ++value) {
             if (column[value * stride] > column[best * stride]) best = value;
           }
           return best;
         });
}

}  // namespace credence::junction
