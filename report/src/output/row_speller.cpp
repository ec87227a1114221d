// Puts a row's text together from those of its children, where the group shares them.
#include "output/row_speller.hpp"

#include "credence/atomspace/parallel.hpp"

namespace credence {

RowSpeller::RowSpeller(const AnswerTable& table, const Spelling& spelling)
    : space_(*table.space), spelling_(spelling), openings_(index_of(Type::first_registered)) {
  for (std::size_t type = 1; type < openings_.size(); ++type) {
    openings_[type]
        .append(spelling.before_type)
        .append(space_.type_name(static_cast<Type>(type)))
        .append(spelling.after_type);
  }
  for (const AnswerGroup& group : table.groups) {
    std::vector<std::string>& texts = texts_.emplace_back(group.shared_children.size());
    parallel_ranges(texts.size(), rows_per_task, [&](std::size_t begin, std::size_t end) {
      std::string text;
      for (std::size_t rank = begin; rank < end; ++rank) {
        text.clear();
        spelling.append(text, space_, group.shared_children[rank]);
        texts[rank] = text;
      }
    });
  }
}

void RowSpeller::append(std::string& out, const RowSlice& slice, const AnswerRow& row) const {
  const std::vector<std::string>& texts = texts_[slice.query];
  if (texts.empty() || !row.is_pair) {
    prefetch_after(space_, row, slice.rows);
    return spelling_.append(out, space_, row.atom);
  }
  const auto [first, second] = row.child_ranks;
  out.append(openings_[index_of(row.type)]).append(texts[first - 1]).append(spelling_.between);
  out.append(texts[second - 1]).push_back(')');
}

}  // namespace credence
