// Feeds libcsv a line at a time.
#include "formats/records/cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "credence/atomspace/limits.hpp"
#include "load/parsing.hpp"

namespace credence {

CellReader::CellReader(std::string_view text, std::size_t begin, char separator)
    : text_(text), at_(begin), separator_(separator) {
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, std::size_t{64} << 10U);
}

CellReader::~CellReader() { csv_free(&parser_); }

bool CellReader::next_row(std::size_t end) {
  while (at_ < std::min(end, text_.size())) {
    row_ = at_;
    row_line_ = line_;
    if (text_.substr(at_).starts_with("# ")) {
      take_line();
      continue;
    }
    split_row();
    while (size() > 0 && (*this)[size() - 1].empty()) ends_.pop_back();
    if (size() > 0) return true;
  }
  return false;
}

void CellReader::split_row() {
  std::string_view line = take_line();
  // A quote within a cell, as in 5" disk, is just a character.
  restart(opens_a_quoted_cell(line));
  std::size_t taken = feed(line);
  if (taken < line.size() && separator_ == '\t') {
    // So is any quote in the TSV of programs that never quote: "Weird Al" Yankovic.
    restart(false);
    taken = feed(line);
  }
  for (;; taken = feed(line = take_line())) {
    if (taken < line.size()) {
      throw Fault({line_ > row_line_ + 1 ? row_ : row_ + taken,
                   "a quote is out of place; put the whole cell in quotes, and double each quote within it"});
    }
    if (!row_ended_ && at_ == text_.size()) feed("\n");
    if (row_ended_) return;
    if (at_ == text_.size()) throw Fault({row_, "a quote in this row is never closed; is the text cut off?"});
  }
}

std::string_view CellReader::take_line() {
  const std::string_view rest = text_.substr(at_, limits::row_bytes + 1);
  const auto* stop = std::find_if(rest.begin(), rest.end(), [](char byte) {
    return static_cast<unsigned char>(byte) <= '\r' && (byte == '\n' || byte == '\r' || byte == '\0');
  });
  const auto length = static_cast<std::size_t>(stop - rest.begin());
  if (stop != rest.end() && *stop == '\0') {
    throw Fault(
        {at_ + length, "a zero byte; the file is a workbook, binary, or UTF-16 without a byte-order mark"});
  }
  const std::string_view line = rest.substr(0, length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
  at_ += line.size();
  if (at_ - row_ > limits::row_bytes) {
    throw Fault({row_,
                 fmt::format("this row is longer than the limit of {} MiB; is a quote left open?",
                             limits::row_bytes >> 20U),
                 Error::Kind::Limit});
  }
  if (line.ends_with('\n')) ++line_;
  return line;
}

bool CellReader::opens_a_quoted_cell(std::string_view line) const {
  for (std::size_t at = line.find('"'); at != std::string_view::npos; at = line.find('"', at + 1)) {
    const std::size_t before = line.substr(0, at).find_last_not_of(' ');
    if (before == std::string_view::npos || line[before] == separator_) return true;
  }
  return false;
}

void CellReader::restart(bool quotes) {
  csv_fini(&parser_, nullptr, nullptr, nullptr);
  csv_set_quote(&parser_, quotes ? '"' : '\0');
  quotes_ = quotes;
  row_ended_ = false;
  cells_.clear();
  ends_.clear();
}

std::size_t CellReader::feed(std::string_view bytes) {
  const auto on_cell = [](void* cell, std::size_t size, void* reader) {
    auto& self = *static_cast<CellReader*>(reader);
    if (size != 0) self.cells_.append(static_cast<const char*>(cell), size);
    self.ends_.push_back(self.cells_.size());
  };
  const auto on_row = [](int /*terminator*/, void* reader) {
    static_cast<CellReader*>(reader)->row_ended_ = true;
  };
  return csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row, this);
}

std::size_t CellReader::cell_offset(std::size_t cell) const {
  CellReader again(text_, row_, separator_);
  again.restart(quotes_);
  std::size_t at = row_;
  while (again.size() < cell && at < at_ && text_[at] != '\n' && text_[at] != '\r')
    again.feed(text_.substr(at++, 1));
  return at;
}

}  // namespace credence
