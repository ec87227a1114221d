// Expands the compact rows of an AnswerTable into columns.
#include "credence/report/columns.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/report/answer_table.hpp"
#include "output/row_speller.hpp"

namespace credence {
namespace {

/// Consecutive rows of one group.
struct RowRun : RowSlice {
  std::size_t place = 0;  ///< of the first, in the column
};

/// Covers the first `size` rows. Many threads call `visit` at once.
void for_each_run(const AnswerTable& table, std::size_t size,
                  const std::function<void(const RowRun&)>& visit) {
  constexpr std::size_t grain = 1024;
  const auto visit_range = [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end;) {
      const auto group_end = std::ranges::upper_bound(table.group_ends, at);
      const auto query = static_cast<std::size_t>(group_end - table.group_ends.begin());
      const std::size_t start = *group_end - table.groups[query].size();
      const std::size_t last = std::min(*group_end, end);
      table.visit_rows(query, std::exchange(at, last) - start, last - start, RowAtoms::Spared,
                       [&](const RowSlice& slice) {
                         visit({slice, start + slice.first});
                       });
    }
  };
  with_threads(size > grain ? table.threads : 0, [&] { parallel_ranges(size, grain, visit_range); });
}

std::string spelled(const AtomSpace& space, AtomId atom, AtomForm form) {
  if (form == AtomForm::Brief || form == AtomForm::Labelled) return to_brief(space, atom);
  return form == AtomForm::Name ? name_or_atomese(space, atom) : to_atomese(space, atom);
}

}  // namespace

NumberColumns number_columns(const Answers& answers) {
  const AnswerTable& table = answers.table();
  NumberColumns columns{.query = std::vector<std::int64_t>(answers.size()),
                        .bins = table.folds ? table.folds->bins() : 0};
  for (auto* column : {&columns.strength, &columns.confidence, &columns.count, &columns.low, &columns.high,
                       &columns.asserted_strength, &columns.asserted_confidence, &columns.error}) {
    column->resize(answers.size(), std::numeric_limits<double>::quiet_NaN());
  }
  columns.method.resize(answers.size());
  for (auto* column : {&columns.histogram, &columns.instantaneous})
    column->resize(answers.size() * columns.bins);

  for_each_run(table, answers.size(), [&](const RowRun& run) {
    Answer answer;
    for (std::size_t index = 0, at = run.place; index < run.rows.size(); ++index, ++at) {
      if (index == 0 || !table.same_numbers(run.rows[index - 1], run.rows[index]))
        table.read_numbers(run.rows[index], answer);
      columns.query[at] = static_cast<std::int64_t>(run.query);
      columns.strength[at] = answer.strength;
      columns.confidence[at] = answer.confidence;
      columns.count[at] = answer.count;
      columns.low[at] = answer.interval.low;
      columns.high[at] = answer.interval.high;
      columns.method[at] = answer.method;
      columns.error[at] = answer.error;
      if (answer.asserted) {
        columns.asserted_strength[at] = answer.asserted->strength;
        columns.asserted_confidence[at] = answer.asserted->confidence;
      }
      std::ranges::copy(answer.histogram, columns.histogram.data() + at * columns.bins);
      std::ranges::copy(answer.instantaneous, columns.instantaneous.data() + at * columns.bins);
    }
  });
  return columns;
}

std::vector<std::string> atom_column(const Answers& answers, AtomForm form, std::size_t most) {
  const AnswerTable& table = answers.table();
  std::vector<std::string> column(std::min(most, answers.size()));
  const RowSpeller speller(table, form == AtomForm::Brief      ? Notation::Brief
                                  : form == AtomForm::Labelled ? Notation::Labelled
                                                               : Notation::Atomese);
  for_each_run(table, column.size(), [&](const RowRun& run) {
    std::string text;
    for (std::size_t at = run.place; const AnswerRow& row : run.rows) {
      text.clear();
      speller.append(text, run, row);
      const bool is_name = form == AtomForm::Name && table.space->is_node(row.atom);
      column[at++] = is_name ? table.space->name(row.atom) : text;
    }
  });
  return column;
}

std::map<std::string, std::vector<std::string>> binding_columns(const Answers& answers, AtomForm form) {
  const AnswerTable& table = answers.table();
  const AtomSpace& space = *table.space;
  std::map<std::string, std::vector<std::string>> columns;
  for (const AnswerGroup& group : table.groups) {
    for (const AtomId variable : group.variables)
      columns[std::string(space.name(variable))].resize(answers.size());
  }
  for_each_run(table, answers.size(), [&](const RowRun& run) {
    for (std::size_t place = 0; const AtomId variable : table.groups[run.query].variables) {
      std::string* cell = columns.at(std::string(space.name(variable))).data() + run.place;
      for (const AnswerRow& row : run.rows)
        *cell++ = spelled(space, table.groups[run.query].values_of(row)[place], form);
      ++place;
    }
  });
  return columns;
}

}  // namespace credence
