// Prints millions of rows on all cores, and hands the text on in order.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "credence/atomspace/prefetch.hpp"
#include "credence/report/answer_table.hpp"
#include "credence/report/output.hpp"

namespace credence {

using ItemPrinter = std::function<void(std::string& out, std::size_t item)>;

/// Prints the items from 0 to `count`. Many threads call `print` at once.
void stream_items(std::size_t count, const ItemPrinter& print, const Output& output);

using SlicePrinter = std::function<void(std::string& out, const RowSlice& slice)>;

/// Prints the first `rows_per_group` rows of each group, or all for 0. A group without rows has one
/// slice, which is empty. Many threads call `print` at once.
void stream_rows(const AnswerTable& table, std::size_t rows_per_group, RowAtoms atoms,
                 const SlicePrinter& print, const Output& output);

/// The text of a row's numbers. Rows are sorted by value, so most have the same as the row before.
class NumbersText {
 public:
  using Printer = std::function<void(std::string& out, const Answer& numbers)>;
  NumbersText(const AnswerTable& table, Printer print) : table_(table), print_(std::move(print)) {}

  const std::string& operator()(const AnswerRow& row);

 private:
  const AnswerTable& table_;
  Printer print_;
  const AnswerRow* last_ = nullptr;
  Answer numbers_;
  std::string text_;
};

/// Starts to fetch the atoms that the rows after `row` will print.
inline void prefetch_after(const AtomSpace& space, const AnswerRow& row, std::span<const AnswerRow> rows) {
  constexpr std::ptrdiff_t step = 4;
  if (rows.data() + rows.size() - &row <= 3 * step) return;
  space.prefetch((&row)[3 * step].atom);
  for (const AtomId child : space.children((&row)[2 * step].atom)) space.prefetch(child);
  for (const AtomId child : space.children((&row)[step].atom)) prefetch_to_read(space.name(child).data());
}

}  // namespace credence
