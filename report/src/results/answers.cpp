// Expands the compact rows of an AnswerTable into Answers.
#include "credence/report/answers.hpp"

#include <algorithm>
#include <stdexcept>

#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/report/answer_table.hpp"
#include "results/intervals.hpp"

namespace credence {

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

std::size_t AnswerGroup::size() const {
  if (blocks.empty()) return rows.size();
  return blocks.back().place + blocks.back().rows.size() + rows.size() - blocks.back().listed_before;
}

void AnswerTable::visit_rows(std::size_t query, std::size_t begin, std::size_t end, RowAtoms atoms,
                             const std::function<void(const RowSlice&)>& visit) const {
  constexpr std::size_t rows_per_slice = 1024;
  const AnswerGroup& group = groups[query];
  std::vector<AnswerRow> made;
  std::vector<AtomId> made_atoms;
  for (std::size_t count = 0; begin < end; begin += count) {
    const auto block = std::ranges::upper_bound(
        group.blocks, begin, {}, [](const RowBlock& one) { return one.place + one.rows.size(); });
    if (block == group.blocks.end() || begin < block->place) {
      const auto [place, listed] = block == group.blocks.end()
                                       ? std::pair(group.size(), group.rows.size())
                                       : std::pair(block->place, block->listed_before);
      count = std::min(place, end) - begin;
      visit({query, begin, std::span(group.rows).subspan(listed - (place - begin), count)});
      continue;
    }
    const std::size_t first = begin - block->place;
    count = std::min({end - begin, block->rows.size() - first, rows_per_slice});
    made.assign(count, certain_row());
    made_atoms.assign(count, AtomId::none);
    if (atoms == RowAtoms::Made) block->rows.add_atoms(first, made_atoms);
    for (std::size_t item = 0; item < count; ++item) {
      made[item].atom = made_atoms[item];
      made[item].match = static_cast<std::uint32_t>(first + item);
      made[item].block = static_cast<std::uint32_t>(block - group.blocks.begin());
    }
    visit({query, begin, made});
  }
}

void AnswerTable::for_each_row(const AnswerGroup& group,
                               const std::function<void(const AnswerRow&)>& visit) const {
  visit_rows(&group - groups.data(), 0, group.size(), RowAtoms::Made,
             [&](const RowSlice& slice) { std::ranges::for_each(slice.rows, visit); });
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
  } else if (const std::optional<Interval> drawn = folds ? folds->interval(row.node) : std::nullopt) {
    answer.interval = *drawn;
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
    if (row.drawn == AnswerRow::none && !folds->interval(row.node))
      reconcile(row.value, detail.evidence.known(), answer.interval, answer.histogram);
    return;
  }
  answer.histogram.resize(folds->bins());
  if (detail.shape.empty()) {
    fill_histogram_of_interval(row.value, detail.evidence.known(), answer.histogram);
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
  const std::size_t place = group.size() - (*end - index);
  AnswerRow row;
  table_->visit_rows(answer.query, place, place + 1, RowAtoms::Made,
                     [&](const RowSlice& slice) { row = slice.rows[0]; });

  const AtomSpace& space = *table_->space;
  answer.atom = to_atomese(space, row.atom);
  answer.text = to_brief(space, row.atom);
  for (std::size_t variable = 0; variable < group.variables.size(); ++variable) {
    const AtomId value = group.values_of(row)[variable];
    answer.bindings.push_back({std::string(space.name(group.variables[variable])), to_atomese(space, value),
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
