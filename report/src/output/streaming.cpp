// While the workers print one batch of texts, one of them hands on the batch before.
#include "output/streaming.hpp"

#include <algorithm>
#include <vector>

#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

constexpr std::size_t rows_per_text = 1024;
constexpr std::size_t texts_per_worker = 8;

struct Stretch {
  std::size_t query;
  std::size_t begin;
  std::size_t end;
};

/// The stretches of each text. Small groups share a text.
std::vector<std::vector<Stretch>> deal_out_rows(const AnswerTable& table, std::size_t rows_per_group) {
  std::vector<std::vector<Stretch>> texts;
  std::size_t filled = rows_per_text;
  for (std::size_t query = 0; query < table.groups.size(); ++query) {
    const std::size_t size =
        std::min(table.groups[query].size(), rows_per_group != 0 ? rows_per_group : ~std::size_t{0});
    for (std::size_t begin = 0; begin == 0 || begin < size; begin += rows_per_text) {
      if (filled >= rows_per_text) {
        texts.emplace_back();
        filled = 0;
      }
      const std::size_t count = std::min(size - begin, rows_per_text);
      texts.back().push_back({query, begin, begin + count});
      filled += count + 1;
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

void stream_rows(const AnswerTable& table, std::size_t rows_per_group, RowAtoms atoms,
                 const SlicePrinter& print, const Output& output) {
  const auto stretches = deal_out_rows(table, rows_per_group);
  const auto print_slices = [&](std::string& out, std::size_t text) {
    for (const auto [query, begin, end] : stretches[text]) {
      if (end == 0) print(out, {query});
      table.visit_rows(query, begin, end, atoms, [&](const RowSlice& slice) { print(out, slice); });
    }
  };
  stream_texts(stretches.size(), print_slices, output);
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
