// Numbers, cells and columns as text.
#include "credence/report/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "credence/atomspace/suggest.hpp"
#include "credence/io/spreadsheet.hpp"

namespace credence {

std::string_view name_of(OutputFormat format) {
  constexpr std::array<std::string_view, 7> names{"table", "jsonl", "tsv", "scm", "json", "dot", "csv"};
  return names[static_cast<std::size_t>(format)];
}

OutputFormat output_format_named(std::string_view name, std::span<const OutputFormat> offered) {
  std::vector<std::string> names;
  for (const OutputFormat format : offered) {
    if (name_of(format) == name) return format;
    names.emplace_back(name_of(format));
  }
  throw Error(Error::Kind::Usage, fmt::format("format must be one of {}, not '{}'{}", fmt::join(names, ", "),
                                              name, did_you_mean(name, names)));
}

OutputFormat output_format_of(const std::string& file, std::span<const OutputFormat> offered) {
  std::filesystem::path path = file;
  if (path.extension() == ".gz") path.replace_extension();
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (extension.empty() || extension == ".txt") return offered.front();
  if (extension == ".html")
    throw Error(Error::Kind::Usage, "a page is written by --report, not by -o", {file});
  try {
    return output_format_named(extension.substr(1), offered);
  } catch (const Error& error) {
    throw Error(Error::Kind::Usage, error.message() + " (--format overrides the extension)", {file});
  }
}

void require_format(const Output& output, std::span<const OutputFormat> offered) {
  static_cast<void>(output_format_named(name_of(output.format), offered));
}

std::string show_probability(double value) {
  if (value > 0 && value < 0.001) return value < 1e-99 ? "<.001" : fmt::format("{:.0e}", value);
  if (value >= 0.9995 && value < 1) return ">.999";
  return fmt::format("{:.3f}", value);
}

std::string show_interval(Interval interval) {
  return show_probability(interval.low) + "–" + show_probability(interval.high);
}

std::string show_belief(Belief belief) {
  return fmt::format("{} (confidence {})", show_probability(belief.strength),
                     show_probability(belief.confidence));
}

std::string show_place(const Citation& citation) {
  const std::string file = printable(citation.file);
  const std::string place = citation.line == 0 ? file : fmt::format("{}:{}", file, citation.line);
  return citation.time.empty() ? place : fmt::format("{} ({})", place, citation.time);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t display_width(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return text.size();
  // No text is wider than it is long, so padding it to its length shows how much narrower it is.
  return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

std::string cut_to(std::string_view text, std::size_t width) {
  if (width == 0 || display_width(text) <= width) return std::string(text);
  for (std::size_t characters = width - 1;; --characters) {
    std::string cut = fmt::format("{:.{}}…", text, characters);
    if (display_width(cut) <= width) return cut;
  }
}

std::string text_cell(std::string_view text) {
  std::string cell;
  append_text_cell(cell, printable(text));
  return cell;
}

std::string note_hidden(std::size_t shown, std::size_t total) {
  if (shown == total) return "";
  return fmt::format("… {} hidden; --limit N shows N, and a pipe or a file gets all\n",
                     counted(total - shown, "more row"));
}

void write_columns(std::span<const std::vector<std::string>> rows, const Output& output) {
  const std::size_t total = rows.size() - 1;
  const std::size_t shown = output.rows == 0 ? total : std::min(total, output.rows);
  rows = rows.first(shown + 1);
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }

  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += fmt::format("{:<{}}  ", row[column], widths[column]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text.append(cut_to(line, output.width)).push_back('\n');
  }
  output.sink(text + note_hidden(shown, total));
}

}  // namespace credence
