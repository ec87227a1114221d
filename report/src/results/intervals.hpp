// Keeps a printed interval and its histogram in agreement: each end of the interval lies in the bin where the
// histogram has left 5% behind.
#pragma once

#include <span>

#include "credence/atomspace/truth_value.hpp"

namespace credence {

/// The central 90% of a histogram that is flat within each bin, widened to hold the strength.
[[nodiscard]] Interval central_interval(std::span<const float> bins, double strength);

/// The histogram of the distribution that `credible_interval` or `inferred_interval` reads its ends from.
void fill_histogram_of_interval(TruthValue value, bool is_asserted, std::span<float> bins);

/// Takes the interval of the value and the histogram of its draws, and changes one of them if they disagree.
void reconcile(TruthValue value, bool is_asserted, Interval& interval, std::span<float> bins);

}  // namespace credence
