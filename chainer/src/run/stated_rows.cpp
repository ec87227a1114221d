#include "run/stated_rows.hpp"

#include <numeric>

#include "credence/atomspace/parallel.hpp"

namespace credence {

std::vector<AtomId> take_stated(CertainRows& rows, const grounding::Facts& facts) {
  constexpr std::size_t rows_per_task = 8192;
  const grounding::Table& stated = *facts.rows_in_any_order(rows.signature).table;
  if (stated.size() == 0) return {};
  grounding::Columns all(stated.arity());
  std::iota(all.begin(), all.end(), 0);
  const grounding::Index* index = stated.is_stated() ? &stated.index(all) : nullptr;
  const grounding::RowSet* set = stated.is_stated() ? nullptr : &stated.set();

  std::vector<std::vector<std::size_t>> found((rows.size() + rows_per_task - 1) / rows_per_task);
  parallel_each(found.size(), 1, [&](std::size_t task) {
    std::vector<AtomId> key(stated.arity());
    const std::size_t end = std::min(rows.size(), (task + 1) * rows_per_task);
    for (std::size_t number = task * rows_per_task; number < end; ++number) {
      for (std::size_t place = 0; place < key.size(); ++place) key[place] = rows.argument(number, place);
      if (set != nullptr ? set->find(key.data()) != grounding::no_row : index->find(key.data()).count > 0)
        found[task].push_back(number);
    }
  });

  // From the end, so that the last row, which fills each gap, is never a stated one.
  std::vector<AtomId> taken;
  for (auto task = found.rbegin(); task != found.rend(); ++task) {
    for (auto number = task->rbegin(); number != task->rend(); ++number) {
      std::ranges::copy(rows.row(*number), std::back_inserter(taken));
      const std::size_t last = rows.size() - 1;
      if (*number != last) std::ranges::copy(rows.row(last), &rows.words[*number * rows.width]);
      rows.words.truncate(last * rows.width);
    }
  }
  return taken;
}

}  // namespace credence
