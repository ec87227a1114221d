// Cuts what is typed or piped into entries, each of which may span lines.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "credence/io/byte_order_mark.hpp"
#include "credence/io/syntax.hpp"
#include "shell/shell.hpp"

namespace credence::cli {
namespace {

constexpr std::size_t deepest_script = 16;
constexpr std::size_t batch_bytes = std::size_t{1} << 20U;

/// Atomese, which may be told together with its neighbours; not a command, a question, a clause or the short
/// form.
bool is_statement(std::string_view entry) { return syntax_of(entry) == Syntax::Atomese; }

/// A file's name may hold a parenthesis or a quote, so only commands that take Atomese read on.
bool needs_more_lines(std::string_view entry) {
  if (!trimmed(entry).starts_with('.')) return is_unfinished(entry);
  const std::string_view argument = split_word(trimmed(entry)).second;
  return argument.starts_with('(') && is_unfinished(argument);
}

/// Tells a run of statements as one change, which costs one wait for the disk.
class Script {
 public:
  Script(Shell& shell, const std::string& name)
      : shell_(shell),
        name_(name),
        marks_ends_(shell.marks_ends && shell.open_scripts == 1 && isatty(STDIN_FILENO) == 0),
        keeps_going_(shell.keeps_going && shell.open_scripts == 1) {}

  void add(std::string_view line, bool more_is_waiting) {
    if (!is_statement(line) && !needs_more_lines(pending_)) finish();
    const bool opens_entry = pending_.empty();
    pending_.append(line).push_back('\n');
    if (opens_entry) holds_statements_ = is_statement(line);
    const bool joins_entries = !shell_.timed && !marks_ends_ && !keeps_going_;
    if (holds_statements_ && more_is_waiting && pending_.size() < next_check_ && joins_entries) return;
    next_check_ = std::max(batch_bytes, 2 * pending_.size());
    if (!needs_more_lines(pending_)) finish();
  }

  void finish() {
    if (!shell_.ended) run_and_report();
    first_line_ += static_cast<std::uint32_t>(std::ranges::count(pending_, '\n'));
    pending_.clear();
    next_check_ = batch_bytes;
  }

 private:
  void run_and_report() {
    const Exit before = std::exchange(shell_.exit, Exit::Done);
    try {
      run(pending_);
      mark_end(shell_.exit == Exit::Done ? "ok" : shell_.exit == Exit::Conflict ? "conflict" : "stopped");
    } catch (const Error& error) {
      mark_end("error", error.what());
      if (!keeps_going_) throw;
      print_message("error", error.what());
      shell_.exit = Exit::BadInput;
    }
    if (shell_.exit == Exit::Done || before == Exit::BadInput) shell_.exit = before;
  }

  /// A blank line or a comment is no entry.
  void mark_end(std::string_view status, std::string_view message = {}) const {
    const std::string_view entry = trimmed(pending_);
    if (marks_ends_ && !entry.empty() && !entry.starts_with(';'))
      shell_.print(end_of_entry(first_line_, status, message));
  }

  void run(std::string_view text) {
    try {
      shell_.execute(text, first_line_);
    } catch (const Error& error) {
      Position position = error.position();
      if (!holds_statements_ || position.file != shell_.source) {
        throw Error(error.kind(), error.what(), {name_, first_line_});
      }
      if (position.line > first_line_) run(statements_before(text, position.line - first_line_));
      position.file = name_;
      throw Error(error.kind(), error.message(), position);
    }
  }

  /// The whole statements on the first `lines` lines: they stand, as if each had come by itself.
  static std::string_view statements_before(std::string_view text, std::size_t lines) {
    std::vector<std::size_t> starts{0};
    for (std::size_t at = 0; lines > 0 && (at = text.find('\n', at) + 1) < text.size(); --lines) {
      if (text[at] != ' ' && text[at] != '\t') starts.push_back(at);
    }
    while (is_unfinished(text.substr(0, starts.back()))) starts.pop_back();
    return text.substr(0, starts.back());
  }

  Shell& shell_;
  const std::string& name_;
  bool marks_ends_;
  bool keeps_going_;
  std::string pending_;
  bool holds_statements_ = false;
  std::uint32_t first_line_ = 1;
  std::size_t next_check_ = batch_bytes;
};

}  // namespace

void Shell::run_script(std::istream& script, const std::string& name) {
  if (open_scripts == deepest_script) {
    throw Error(Error::Kind::Limit, fmt::format("scripts read each other more than {} deep", deepest_script));
  }
  ++open_scripts;
  const std::shared_ptr<void> closing(nullptr, [this](void* /*nothing*/) { --open_scripts; });

  Script entries(*this, name);
  std::string line;
  for (bool is_first = true; !ended && !console.was_interrupted() && std::getline(script, line);
       is_first = false) {
    entries.add(is_first ? without_byte_order_mark(line) : line, script.rdbuf()->in_avail() > 0);
  }
  if (script.bad()) throw Error(Error::Kind::System, "it cannot be read", {name});
  if (console.was_interrupted()) {
    exit = Exit::StoppedEarly;
  } else {
    entries.finish();
  }
}

void Shell::converse() {
  LineEditor editor([this](std::string_view line) { return complete(base, line); });
  std::fputs("An expression asserts, ? PATTERN asks, and .help tells the rest.\n", stderr);
  std::string entry;
  std::uint32_t first_line = 1;
  for (std::string line; !ended;) {
    console.ignore_interrupts();
    const char* prompt = !entry.empty()            ? "     ...> "
                         : settings.assume.empty() ? "credence> "
                                                   : "assuming> ";
    const LineEditor::Outcome outcome = editor.read(prompt, line);
    if (outcome == LineEditor::Outcome::End && entry.empty()) return;
    if (outcome == LineEditor::Outcome::Line) {
      entry += line;
      if (needs_more_lines(entry)) continue;
      editor.remember(entry);
      try {
        execute(entry, first_line);
      } catch (const Error& error) {
        console.clear_progress();
        print_message("error", error.what());
      }
    }
    first_line += static_cast<std::uint32_t>(std::ranges::count(entry, '\n'));
    entry.clear();
  }
}

}  // namespace credence::cli
