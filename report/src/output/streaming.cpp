// While the workers print one batch of texts, one of them hands on the batch before.
#include "output/streaming.hpp"

#include <algorithm>
#include <vector>

#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

constexpr std::size_t rows_per_text = 1024;
constexpr std::size_t texts_per_worker = 8;

/// The slices of each text. Small groups share a text.
std::vector<std::vector<RowSlice>> slice_rows(const AnswerTable& table, std::size_t rows_per_group) {
  std::vector<std::vector<RowSlice>> texts;
  std::size_t filled = rows_per_text;
  for (std::size_t query = 0; query < table.groups.size(); ++query) {
    std::span<const AnswerRow> rest = table.groups[query].rows;
    if (rows_per_group != 0) rest = rest.first(std::min(rest.size(), rows_per_group));
    for (bool opens = true; opens || !rest.empty(); opens = false) {
      if (filled >= rows_per_text) {
        texts.emplace_back();
        filled = 0;
      }
      const std::size_t count = std::min(rest.size(), rows_per_text);
      texts.back().push_back({query, rest.first(count), opens});
      filled += count + 1;
      rest = rest.subspan(count);
    }
  }
  return texts;
}

void stream_texts(std::size_t count, const ItemPrinter& print, const Output& output) {
  std::vector<std::string> printing;
  std::vector<std::string> printed;
  const auto hand_on = [&] {
    for (const std::string& text : printed) output.sink(text);
  };
  for (std::size_t first = 0; first < count; first += printed.size()) {
    printing.resize(count == 1 ? 1 : std::min(count - first, texts_per_worker * worker_count()));
    const std::size_t handing_tasks = printed.empty() ? 0 : 1;
    parallel_each(handing_tasks + printing.size(), 1, [&](std::size_t task) {
      if (task < handing_tasks) return hand_on();
      const std::size_t index = task - handing_tasks;
      std::string text = std::move(printing[index]);  // neighbours in the vector share a cache line
      text.clear();
      print(text, first + index);
      printing[index] = std::move(text);
    });
    std::swap(printing, printed);
  }
  hand_on();
}

}  // namespace

void stream_items(std::size_t count, const ItemPrinter& print, const Output& output) {
  const auto print_some = [&](std::string& out, std::size_t text) {
    for (std::size_t item = text * rows_per_text; item < std::min(count, (text + 1) * rows_per_text); ++item)
      print(out, item);
  };
  stream_texts((count + rows_per_text - 1) / rows_per_text, print_some, output);
}

void stream_rows(const AnswerTable& table, std::size_t rows_per_group, const SlicePrinter& print,
                 const Output& output) {
  const auto slices = slice_rows(table, rows_per_group);
  const auto print_slices = [&](std::string& out, std::size_t text) {
    for (const RowSlice& slice : slices[text]) print(out, slice);
  };
  stream_texts(slices.size(), print_slices, output);
}

const std::string& NumbersText::operator()(const AnswerRow& row) {
  if (last_ == nullptr || !table_.same_numbers(*last_, row)) {
    table_.read_numbers(row, numbers_);
    text_.clear();
    print_(text_, numbers_);
  }
  last_ = &row;
  return text_;
}

}  // namespace credence
