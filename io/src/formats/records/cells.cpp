// A row with quoted cells goes through libcsv. Any other needs no copying: its cells are views of the text.
#include "formats/records/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/limits.hpp"
#include "parsing/parsing.hpp"
#include "text/words.hpp"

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
    const std::string_view line = take_line();
    if (line.starts_with("# ")) {
      if (!commented_row_ && cell_ends_.size() >= 3) commented_row_ = row_;
      continue;
    }
    cells_.clear();
    // A quote within a cell, as in 5" disk, is just a character.
    quoted_ = has_quotes_ && opens_a_quoted_cell(line) && split_quoted(line);
    if (!quoted_) split_plain();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (!cells_.empty()) return true;
  }
  return false;
}

void CellReader::split_plain() {
  const auto is_blank = [](char byte) { return byte <= ' ' && (byte == ' ' || byte == '\t'); };
  std::size_t begin = row_;
  for (const std::size_t end : cell_ends_) {
    std::string_view cell(text_.data() + begin, end - begin);
    begin = end + 1;
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    cells_.emplace_back(cell.data(), cell.size());
  }
}

bool CellReader::split_quoted(std::string_view line) {
  csv_fini(&parser_, nullptr, nullptr, nullptr);
  row_ended_ = false;
  unquoted_.clear();
  ends_.clear();
  for (bool first = true;; first = false, line = take_line()) {
    if (const std::size_t taken = feed(line); taken < line.size()) {
      // The TSV of programs that never quote may hold "Weird Al" Yankovic.
      if (first && separator_ == '\t') return false;
      throw Fault({first ? row_ + taken : row_,
                   "a quote is out of place; put the whole cell in quotes, and double each quote within it"});
    }
    if (!row_ended_ && at_ == text_.size()) feed("\n");
    if (row_ended_) break;
    if (at_ == text_.size()) throw Fault({row_, "a quote in this row is never closed; is the text cut off?"});
  }
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    cells_.emplace_back(unquoted_.data() + begin, end - begin);
    begin = end;
  }
  return true;
}

std::size_t CellReader::scan_line(std::string_view rest) {
  cell_ends_.clear();
  has_quotes_ = false;
  for (std::size_t at = 0;; at += word_bytes) {
    std::uint64_t word = 0;  // the zeros after the text end its last line
    if (at + word_bytes <= rest.size()) {
      word = word_at(rest, at);
    } else {
      rest.copy(reinterpret_cast<char*>(&word), word_bytes, at);
    }
    std::uint64_t marks =
        bytes_below(word, '\r' + 1) | bytes_equal_to(word, separator_) | bytes_equal_to(word, '"');
    for (; marks != 0; marks &= marks - 1) {
      const int shift = std::countr_zero(marks) - 7;
      const auto byte = static_cast<char>(word >> shift);
      const std::size_t length = at + shift / 8;
      const bool ends_line = byte == '\n' || byte == '\r' || byte == '\0';
      if (ends_line || byte == separator_) cell_ends_.push_back(at_ + length);
      if (ends_line) return length;
      has_quotes_ = has_quotes_ || byte == '"';
    }
  }
}

std::string_view CellReader::take_line() {
  const std::string_view rest = text_.substr(at_, limits::row_bytes + 1);
  const std::size_t length = scan_line(rest);
  if (rest.substr(length).starts_with('\0')) {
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

std::size_t CellReader::feed(std::string_view bytes) {
  const auto on_cell = [](void* cell, std::size_t size, void* reader) {
    auto& self = *static_cast<CellReader*>(reader);
    if (size != 0) self.unquoted_.append(static_cast<const char*>(cell), size);
    self.ends_.push_back(self.unquoted_.size());
  };
  const auto on_row = [](int /*terminator*/, void* reader) {
    static_cast<CellReader*>(reader)->row_ended_ = true;
  };
  return csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row, this);
}

std::size_t CellReader::cell_offset(std::size_t cell) const {
  if (cells_.empty()) return row_;
  if (!quoted_)
    return static_cast<std::size_t>((cell < size() ? cells_[cell].begin() : cells_.back().end()) -
                                    text_.begin());
  CellReader again(text_, row_, separator_);
  std::size_t at = row_;
  while (again.ends_.size() < cell && at < at_ && !again.row_ended_) again.feed(text_.substr(at++, 1));
  return again.row_ended_ ? at - 1 : at;
}

}  // namespace credence
