// Adds what each part did to the totals, and makes room for its histograms.
#include "job.hpp"

#include <algorithm>

#include "tuning.hpp"

namespace credence::worlds {

void Totals::stop_for(StopReason reason) {
  // A stop from outside explains the others, and comes first among the reasons.
  if (reason != StopReason::Complete && (stop == StopReason::Complete || reason < stop)) stop = reason;
}

void Totals::merge(const Totals& other) {
  stop_for(other.stop);
  worlds = std::max(worlds, other.worlds);
  sweeps = std::max(sweeps, other.sweeps);
  sampled += other.sampled;
  reused += other.reused;
  worst_r_hat = std::max(worst_r_hat, other.worst_r_hat);
  unsettled.insert(unsettled.end(), other.unsettled.begin(), other.unsettled.end());
  const auto order = [](const std::vector<std::uint32_t>& set) { return std::pair(set.size(), set.front()); };
  if (!other.impossible.empty() && (impossible.empty() || order(other.impossible) < order(impossible)))
    impossible = other.impossible;
}

bool Job::should_stop() const {
  const auto reason = control.should_stop();
  if (reason) totals.stop_for(*reason);
  return reason.has_value();
}

void Job::note_swept(std::uint32_t question, const sampling::Diagnosis& diagnosis) const {
  is_swept[place_of(question)] = 1;
  ++totals.sampled;
  const auto fault = diagnosis.fault();
  if (fault != Unsettled::State::Stuck) totals.worst_r_hat = std::max(totals.worst_r_hat, diagnosis.r_hat);
  if (fault)
    totals.unsettled.push_back(
        {place_of(question), {AtomId::none, *fault, diagnosis.r_hat, diagnosis.error}});
}

double Job::share_of(double work) const {
  return work * std::min(1.0, tuning::undisturbed_parts / static_cast<double>(peer_count));
}

void Results::reserve_histograms(std::span<const std::uint32_t> questions, std::size_t bins) {
  rows_.assign(estimates.size(), no_row);
  for (std::uint32_t row = 0; row < questions.size(); ++row) rows_[questions[row]] = row;
  row_size_ = 2 * bins;
  histograms_.resize(questions.size() * row_size_);
  intervals_.resize(questions.size());
  is_drawn_.assign(questions.size(), 0);
}

std::span<float> Results::add_histograms(std::size_t question, Interval interval) {
  intervals_[rows_[question]] = interval;
  is_drawn_[rows_[question]] = 1;
  return std::span(histograms_).subspan(rows_[question] * row_size_, row_size_);
}

}  // namespace credence::worlds
