// A file of examples is parsed in one go, with each separator turned into an atom that marks its place.
#include "observations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/plain_files.hpp"
#include "credence/io/reader.hpp"
#include "credence/io/syntax.hpp"

namespace credence {
namespace {

constexpr std::string_view example_separator = "---";

bool separates_examples(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size())).starts_with(example_separator);
}

}  // namespace

bool holds_examples(const std::string& path) {
  if (path.ends_with(".ev") || path.ends_with(".ev.gz")) return true;
  std::error_code ignored;
  if (format_of(path).value_or(Format::Prolog) != Format::Prolog ||
      !std::filesystem::is_regular_file(path, ignored))
    return false;
  const std::string text = read_plain_bytes(path);
  for (std::size_t at = text.find(example_separator); at != std::string::npos;
       at = text.find(example_separator, text.find('\n', at))) {
    if (separates_examples(std::string_view(text).substr(text.rfind('\n', at) + 1))) return true;
  }
  return false;
}

namespace fitting {
namespace {

class ExampleReader {
 public:
  explicit ExampleReader(AtomSpace& space) : space_(space), reader_(space) {}

  void read_clauses(const std::string& path) {
    std::vector<std::string> lines = read_plain_lines(path);
    const auto opening = std::ranges::find_if(
        lines, [](const std::string& line) { return !line.empty() && !separates_examples(line); });
    const bool is_atomese = opening != lines.end() && syntax_of(*opening) == Syntax::Atomese;
    const std::string mark = is_atomese ? R"((Concept "---"))" : "'---'.";
    std::string text;
    std::vector<std::uint32_t> first_lines{1};
    for (std::uint32_t line = 0; line < lines.size(); ++line) {
      const bool separates = separates_examples(lines[line]);
      if (separates) first_lines.push_back(line + 2);
      (text += separates ? mark : lines[line]) += '\n';
    }
    const AtomId separator = reader_.parse_questions(mark, path).front();
    auto first_line = first_lines.begin();
    examples_.emplace_back();
    for (const AtomId atom : reader_.parse_questions(text + mark, path, Reader::Values::Refuse)) {
      if (atom != separator) {
        add(atom, true, path, *first_line);
      } else if (first_line + 1 != first_lines.end()) {
        examples_.emplace_back();
        ++first_line;
      }
    }
  }

  /// The header names an atom for each column. A cell says whether it holds, or else gives it an argument.
  void read_table(const std::string& path) {
    const PlainTable table = read_plain_table(path);
    if (table.rows.empty()) return;
    const std::vector<std::string>& header = table.rows.front().cells;
    for (const PlainTable::Row& row : std::span(table.rows).subspan(1)) {
      if (row.cells.size() > header.size())
        throw Error(Error::Kind::Input, "this row has more cells than the header", row.position);
      examples_.emplace_back();
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        std::string word = row.cells[column];
        std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
        if (word.empty() || word == "?" || word == "na") continue;
        const bool holds = word == "1" || word == "1.0" || word == "true" || word == "yes";
        const bool fails = word == "0" || word == "0.0" || word == "false" || word == "no";
        const std::string text =
            holds || fails ? header[column] : fmt::format("{}({})", header[column], row.cells[column]);
        add_text(text, !fails, path, row.position.line);
      }
    }
  }

  void read_texts(const std::vector<std::string>& texts, std::uint32_t number) {
    examples_.emplace_back();
    for (const std::string& text : texts) add_text(text, true, "<examples>", number);
  }

  [[nodiscard]] std::vector<Example> examples() && {
    std::erase_if(examples_, std::mem_fn(&Example::empty));
    return std::move(examples_);
  }

 private:
  void add_text(const std::string& text, bool holds, std::string_view file, std::uint32_t line) {
    const auto [entry, is_new] = parsed_.try_emplace(text);
    try {
      if (is_new) entry->second = reader_.parse_questions(text, std::string(file), Reader::Values::Refuse);
    } catch (const Error& error) {
      throw Error(error.kind(), fmt::format("in {}: {}", text, error.message()), {std::string(file), line});
    }
    for (const AtomId atom : entry->second) add(atom, holds, file, line);
  }

  void add(AtomId atom, bool holds, std::string_view file, std::uint32_t line) {
    const std::optional<Seen> seen = observation_in(space_, atom);
    if (!seen) {
      throw Error(Error::Kind::Input,
                  "an example holds observations without variables, such as evidence(alarm, true), but not " +
                      to_brief(space_, atom),
                  {std::string(file), line});
    }
    examples_.back().push_back({seen->atom, seen->holds == holds, file, line});
  }

  AtomSpace& space_;
  Reader reader_;
  std::unordered_map<std::string, std::vector<AtomId>> parsed_;
  std::vector<Example> examples_;
};

}  // namespace

std::vector<AtomId> stated_atoms(const AtomSpace& space, ground::Poll& poll) {
  std::vector<AtomId> atoms;
  std::vector<bool> is_listed(space.id_limit());
  for (const SourceId source : space.sources()) {
    std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, AtomId>> stated;
    space.visit_statements(source,
                           [&](AtomId atom, const Statement& statement, std::span<const float> /*bins*/) {
                             poll.step();
                             if (!is_listed[index_of(atom)])
                               stated.emplace_back(statement.line, statement.cause, space.hash(atom), atom);
                           });
    parallel_sort(stated);
    for (const auto& [line, cause, hash, atom] : stated) {
      if (!is_listed[index_of(atom)]) atoms.push_back(atom);
      is_listed[index_of(atom)] = true;
    }
  }
  return atoms;
}

bool is_evidence_clause(const AtomSpace& space, AtomId atom) {
  const std::span<const AtomId> parts = space.children(atom);
  return space.type(atom) == Type::CausalRule && parts.size() == 2 && is_link(space, parts[1], "Observation");
}

std::optional<Seen> observation_in(const AtomSpace& space, AtomId atom) {
  Seen seen{atom};
  if (is_evidence_clause(space, atom) && space.children(space.children(atom)[0]).empty()) {
    const std::span<const AtomId> parts = space.children(space.children(atom)[1]);
    if (parts.size() != 2 || (space.name(parts[1]) != "true" && space.name(parts[1]) != "false"))
      return std::nullopt;
    seen = {parts[0], space.name(parts[1]) == "true"};
  }
  if (space.has_variables(seen.atom) || space.type(seen.atom) == Type::CausalRule) return std::nullopt;
  while (space.children(seen.atom).size() == 1 &&
         (space.type(seen.atom) == Type::Not || is_link(space, seen.atom, "Absent")))
    seen = {space.children(seen.atom)[0], !seen.holds};
  return seen;
}

std::vector<Example> read_examples(const StrengthTask& task, AtomSpace& space) {
  ExampleReader reader(space);
  for (const std::string& path : task.files) {
    const bool is_table = format_of(path) == Format::Csv || format_of(path) == Format::Tsv;
    is_table ? reader.read_table(path) : reader.read_clauses(path);
  }
  for (std::uint32_t number = 0; const std::vector<std::string>& texts : task.examples)
    reader.read_texts(texts, ++number);
  return std::move(reader).examples();
}

}  // namespace fitting
}  // namespace credence
