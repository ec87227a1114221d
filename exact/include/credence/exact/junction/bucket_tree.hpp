// A junction tree with one clique for each variable (Dechter's bucket tree), and the passes over it.
//
// The upward pass adds logarithms, so no observation is too unlikely for it. It leaves in each bucket the
// distribution of its variable given those that are eliminated later. The downward pass only multiplies and
// sums such probabilities, and what underflows there is too small to matter.
//
// Every table has `lanes` numbers for each entry, so one pass serves many draws of the strengths, or many
// chains.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "credence/exact/junction/elimination_order.hpp"

namespace credence::junction {

class BucketTree {
 public:
  /// Variables that are not in `order` count as given, and are in no table.
  BucketTree(std::span<const std::uint32_t> sizes, const Lists& scopes, const Order& order);

  /// The numbers that each lane needs, which also measure the work of a pass.
  [[nodiscard]] std::size_t entries() const { return entries_; }

  /// Room for `entries()` times `lanes` numbers.
  struct Memory {
    double* numbers;
    std::size_t lanes;
  };

  /// Writes the logarithms of a factor for each assignment of these variables, the last changing fastest.
  using Tabulate =
      std::function<void(std::uint32_t factor, std::span<const std::uint32_t> variables, std::span<double>)>;

  enum class Operation : std::uint8_t { Sum, Max };

  /// The upward pass. For each lane it gives the logarithm of the sum, or the greatest, of all assignments'
  /// weights. It gives nothing after a stop.
  [[nodiscard]] std::vector<double> collect(Operation operation, Memory memory, const Tabulate& tabulate,
                                            const RunControl& control) const;

  /// The downward pass, after a sum. It shows each variable's marginal, by value and then lane, unless `show`
  /// is empty. It returns whether it got to the end.
  using ShowMarginal = std::function<void(std::uint32_t variable, std::span<const double>)>;
  bool distribute(Memory memory, const ShowMarginal& show, const RunControl& control) const;

  /// After the downward pass, the joint marginal of a factor's variables, laid out as for `Tabulate`. Returns
  /// those variables.
  std::span<const std::uint32_t> marginal_of(std::uint32_t factor, Memory memory,
                                             std::vector<double>& marginal) const;

  /// After a sum, draws an assignment for each lane. `values` is by variable and then lane.
  using RandomBits = std::function<std::uint64_t(std::size_t variable, std::size_t lane)>;
  void sample(Memory memory, const RandomBits& random_bits, std::span<std::uint32_t> values) const;
  /// After a max, gives the best assignment in the same way.
  void trace_back(Memory memory, std::span<std::uint32_t> values) const;

 private:
  struct Bucket {
    std::size_t first_variable = 0;  ///< its own, then those of its message, in the order of elimination
    std::size_t variable_count = 0;
    std::size_t table = 0;  ///< where it lies in memory; the message follows it
    std::size_t message = 0;
    std::size_t message_entries = 1;
  };

  [[nodiscard]] std::span<const std::uint32_t> variables_of(const Bucket& bucket) const {
    return std::span(variables_).subspan(bucket.first_variable, bucket.variable_count);
  }

  /// From the last bucket to the first, `choose(variable, lane, column, stride)` picks a value from the
  /// column of the table that the values so far select.
  template <class Choose>
  void assign(Memory memory, std::span<std::uint32_t> values, const Choose& choose) const;

  std::vector<std::uint32_t> sizes_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint32_t> variables_;
  std::vector<std::uint32_t> places_;  ///< by variable, its bucket
  Lists scopes_;                       ///< in the order of elimination
  Lists factors_;                      ///< by bucket
  Lists children_;                     ///< by bucket
  std::size_t entries_ = 0;
};

}  // namespace credence::junction
