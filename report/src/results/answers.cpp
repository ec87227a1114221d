// Expands the compact rows of an AnswerTable into Answers.
#include "credence/report/answers.hpp"

#include <algorithm>
#include <stdexcept>

#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/report/answer_table.hpp"

namespace credence {
namespace {

/// The central 90% of a histogram that is flat within each bin, widened to hold the strength.
Interval central_interval(std::span<const float> bins, double strength) {
  const auto quantile = [&](double mass) {
    std::size_t bin = 0;
    for (; bin + 1 < bins.size() && bins[bin] < mass; ++bin) mass -= bins[bin];
    return (static_cast<double>(bin) + mass / bins[bin]) / static_cast<double>(bins.size());
  };
  return {std::min(quantile(0.05), strength), std::max(quantile(0.95), strength)};
}

}  // namespace

void Folds::record(NodeId node, TruthValue value, std::span<const float> primary,
                   std::span<const float> instantaneous, double error) {
  errors_[index_of(node)] = static_cast<float>(error);
  values_[index_of(node)] = value;
  float* masses = masses_.data() + index_of(node) * 2 * bins_;
  std::ranges::copy(instantaneous, std::ranges::copy(primary, masses).out);
}

std::string name_or_atomese(const AtomSpace& space, AtomId atom) {
  return space.is_node(atom) ? std::string(space.name(atom)) : to_atomese(space, atom);
}

void rebin(std::span<const float> from, std::span<float> to) {
  std::ranges::fill(to, 0.0F);
  // In steps of 1 / (from.size() * to.size()), every edge is a whole number.
  for (std::size_t at = 0; at < from.size() * to.size();) {
    const std::size_t source = at / to.size();
    const std::size_t target = at / from.size();
    const std::size_t next = std::min((source + 1) * to.size(), (target + 1) * from.size());
    to[target] += from[source] * (static_cast<float>(next - at) / static_cast<float>(to.size()));
    at = next;
  }
}

void AnswerTable::read_numbers(const AnswerRow& row, Answer& answer) const {
  const RowDetail& detail = details[row.detail];
  answer.strength = row.value.strength;
  answer.confidence = belief_of(*space, row.value).confidence;
  answer.count = row.value.count;
  answer.method = row.method;
  answer.error = row.error;
  if (row.drawn != AnswerRow::none) {
    answer.interval = estimates.interval(row.drawn);
  } else if (!detail.shape.empty() && !was_sampled(row)) {
    answer.interval = central_interval(detail.shape, row.value.strength);
  } else {
    answer.interval = detail.evidence.known() ? credible_interval(row.value) : inferred_interval(row.value);
  }
  answer.asserted =
      detail.evidence.known() ? std::optional(belief_of(*space, detail.evidence)) : std::nullopt;
  if (!folds) return;

  if (was_sampled(row)) {
    const auto both = masses(row);
    answer.histogram.assign(both.data(), both.data() + folds->bins());
    answer.instantaneous.assign(both.data() + folds->bins(), both.data() + both.size());
    return;
  }
  answer.histogram.resize(folds->bins());
  if (detail.shape.empty()) {
    fill_histogram(row.value, answer.histogram);
  } else {
    rebin(detail.shape, answer.histogram);
  }
  answer.instantaneous = answer.histogram;
}

bool AnswerTable::same_numbers(const AnswerRow& first, const AnswerRow& second) const {
  const auto has_own_bins = [&](const AnswerRow& row) {
    return row.drawn != AnswerRow::none || was_sampled(row) || !details[row.detail].shape.empty();
  };
  return first.value == second.value && first.method == second.method && first.error == second.error &&
         details[first.detail].evidence == details[second.detail].evidence && !has_own_bins(first) &&
         !has_own_bins(second);
}

std::size_t Answers::size() const { return table_->group_ends.empty() ? 0 : table_->group_ends.back(); }

Answer Answers::operator[](std::size_t index) const {
  if (index >= size()) throw std::out_of_range("there are not so many answers");
  const auto end = std::ranges::upper_bound(table_->group_ends, index);
  Answer answer{.query = static_cast<std::size_t>(end - table_->group_ends.begin())};
  const AnswerGroup& group = table_->groups[answer.query];
  const AnswerRow& row = group.rows[group.rows.size() - (*end - index)];

  const AtomSpace& space = *table_->space;
  answer.atom = to_atomese(space, row.atom);
  answer.text = to_brief(space, row.atom);
  for (std::size_t place = 0; place < group.variables.size(); ++place) {
    const AtomId value = group.values_of(row)[place];
    answer.bindings.push_back({std::string(space.name(group.variables[place])), to_atomese(space, value),
                               name_or_atomese(space, value)});
  }
  table_->read_numbers(row, answer);
  return answer;
}

std::vector<Unanswered> Answers::unanswered() const {
  std::vector<Unanswered> found;
  for (std::size_t query = 0; query < table_->groups.size(); ++query) {
    const AnswerGroup& group = table_->groups[query];
    if (group.is_unanswered())
      found.push_back({query, to_atomese(*table_->space, group.question), group.reason,
                       to_brief(*table_->space, group.question)});
  }
  return found;
}

const Summary& Answers::summary() const { return decisions_ ? decisions_->summary : table_->summary; }

std::span<const Decision> Answers::decisions() const {
  return decisions_ ? std::span(decisions_->decisions) : std::span<const Decision>{};
}

}  // namespace credence
