// One inference session: a knowledge base, its settings, and what each entry does to them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <istream>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "console.hpp"
#include "destination.hpp"
#include "shell/line_editor.hpp"

namespace credence::cli {

struct Shell {
  explicit Shell(const Invocation& invocation);

  /// Statements, a question after `?`, or a dot command. `line` is where it starts. An entry that throws an
  /// Error has changed nothing.
  void execute(std::string_view entry, std::uint32_t line);
  /// Unless it `keeps_going`, it stops at the first entry that fails, and throws an Error that names `name`
  /// and the line.
  void run_script(std::istream& script, const std::string& name);
  /// Goes on after an entry that fails.
  void converse();

  /// Writes a result in the current format, or as JSON Lines if that is not among `offered`.
  template <class Result>
  void show(const Result& result, std::span<const OutputFormat> offered) {
    Destination destination = destination_for(offered);
    console.deliver(result, destination);
  }
  /// Shows answers, and concludes their run.
  void list(const Answers& answers);
  [[nodiscard]] Destination destination_for(std::span<const OutputFormat> offered) const {
    return {std::ranges::count(offered, format) > 0 ? format : OutputFormat::Jsonl, settings};
  }
  void print(std::string_view text) const;
  void conclude(const Summary& summary, bool all_warnings = false);
  void ask(std::string_view questions, const Options& options);

  Settings settings;
  KnowledgeBase base;
  Console console;
  OutputFormat format = OutputFormat::Table;
  std::string source = "shell";
  std::string time;         ///< of the statements that follow
  bool marks_ends = false;  ///< whether a record ends the result of each entry on a pipe
  bool keeps_going = false;
  bool timed = false;
  bool ended = false;
  Exit exit = Exit::Done;  ///< of the last entry that did not simply succeed
  std::size_t open_scripts = 0;
  std::set<std::string> warned;  ///< warnings about lines, which are shown once
};

struct DotCommand {
  enum class Takes : std::uint8_t { Other, Files, SourceName, SettingName };  ///< for completion

  std::string_view name;
  std::string_view arguments;
  Takes takes;
  std::string_view help;
  void (*run)(Shell& shell, std::string_view argument);
};

[[nodiscard]] std::span<const DotCommand> dot_commands();

/// Without the blanks at both ends.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The first word, and the rest.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_word(std::string_view text);

/// What may follow `line`.
[[nodiscard]] Completions complete(const KnowledgeBase& base, std::string_view line);

}  // namespace credence::cli
