#include "run/unstated_rows.hpp"

#include <numeric>

namespace credence {

std::vector<AtomId> keep_unstated(CertainRows& rows, std::size_t stride, const grounding::Facts& facts) {
  const grounding::Table& stated = *facts.rows_in_any_order(rows.signature).table;
  if (stated.size() == 0 && stride == rows.width) return {};
  grounding::Columns all(stated.arity());
  std::iota(all.begin(), all.end(), 0);
  const grounding::Index* index = stated.size() > 0 && stated.is_stated() ? &stated.index(all) : nullptr;
  const grounding::RowSet* set = stated.is_stated() ? nullptr : &stated.set();
  std::vector<AtomId> key(stated.arity());
  std::vector<AtomId> taken;
  std::size_t kept = 0;
  for (const AtomId* row = rows.words.begin(); row != rows.words.end(); row += stride) {
    for (std::size_t column = 0; column < rows.width; ++column)
      rows.words[kept * rows.width + column] = row[column];
    for (std::size_t place = 0; stated.size() > 0 && place < key.size(); ++place)
      key[place] = rows.argument(kept, place);
    if (set != nullptr ? set->find(key.data()) == grounding::no_row
                       : index == nullptr || index->find(key.data()).count == 0) {
      ++kept;
      continue;
    }
    std::ranges::copy(rows.row(kept), std::back_inserter(taken));
    taken.insert(taken.end(), row + rows.width, row + stride);
  }
  rows.words.truncate(kept * rows.width);
  return taken;
}

}  // namespace credence
