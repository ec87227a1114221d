// Progress and warnings on standard error.
#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

#include "credence/atomspace/suggest.hpp"

namespace credence::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t warnings_shown = 10;
/// After Ctrl-C, the results so far are printed for this long.
constexpr auto time_to_finish = 400ms;
constexpr std::string_view erase_line = "\r\x1b[K";

/// There is nowhere to report that standard error has failed.
void say(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void print_message(std::string_view kind, std::string_view text) { say(fmt::format("{}: {}\n", kind, text)); }

RunControl Console::control() {
  RunControl control{.stop = interrupts_.fresh_token()};
  started_ = std::chrono::steady_clock::now();
  next_shown_ = started_ + 400ms;
  if (isatty(STDERR_FILENO) != 0) control.on_progress = [this](const Progress& progress) { show(progress); };
  return control;
}

void Console::show(const Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_shown_) return;
  next_shown_ = now + 100ms;
  showing_progress_ = true;
  std::string text(progress.stage);
  if (progress.total != 0) {
    text += fmt::format(" {}%", 100 * progress.done / progress.total);
  } else if (progress.done != 0) {
    text += fmt::format(" {}", progress.done);
  }
  say(fmt::format("{}{} ({} s; Ctrl-C stops)", erase_line, text, (now - started_) / 1s));
}

void Console::clear_progress() {
  if (std::exchange(showing_progress_, false)) say(erase_line);
}

void Console::warn(std::span<const Warning> warnings, bool all) {
  clear_progress();
  // A long list of faulty lines must not bury the warnings about the run as a whole.
  std::size_t placed = 0;
  for (const auto& [message, position] : warnings) {
    if (position.line == 0 || ++placed <= warnings_shown || all)
      print_message("warning", describe(position, message));
  }
  if (placed > warnings_shown && !all) {
    print_message("warning",
                  fmt::format("{} more lines have warnings; `check` shows all", placed - warnings_shown));
  }
}

Exit Console::conclude(const Summary& summary, bool all_warnings) {
  warn(summary.warnings, all_warnings);
  if (summary.stop != StopReason::Complete) {
    print_message(summary.finished() ? "note" : "stopped early", describe(summary.stop));
  }
  return summary.finished() ? Exit::Done : Exit::StoppedEarly;
}

Summary Console::list(const Answers& answers, Destination& destination) {
  struct OutOfTime {};
  clear_progress();
  std::optional<std::chrono::steady_clock::time_point> deadline;
  Output output = destination.output();
  output.sink = [&](std::string_view rows) {
    const auto now = std::chrono::steady_clock::now();
    if (!deadline && was_interrupted()) deadline = now + time_to_finish;
    if (deadline && now > *deadline) throw OutOfTime{};
    destination.output().sink(rows);
  };
  Summary summary = answers.summary();
  try {
    write(answers, output);
  } catch (const OutOfTime&) {
    summary.stop = StopReason::Interrupted;
    summary.warnings.push_back(
        {.message = fmt::format("the list is cut short; there were {} answers", answers.size())});
  }
  destination.commit();
  return summary;
}

bool Console::load(KnowledgeBase& base, std::span<const std::string> files, bool all_warnings) {
  const RunControl loading = control();
  std::set<std::string> mapped;
  const bool whole = std::ranges::all_of(files, [&](const std::string& file) {
    const Loaded loaded = base.load(file, loading);
    warn(loaded.warnings, all_warnings);
    mapped.insert(loaded.mapped_relations.begin(), loaded.mapped_relations.end());
    return !loaded.stopped && !loading.should_stop();
  });
  const BaseOptions options = base.options();
  for (const std::string& relation : options.relations) {
    const std::string name = relation.substr(0, relation.rfind('='));
    if (!whole || mapped.contains(name)) continue;
    print_message("warning", fmt::format("--relation {} matches no row; letter case counts{}", relation,
                                         did_you_mean(name, base.node_names(""))));
  }
  return whole;
}

void Console::save(KnowledgeBase& base, const std::string& path, std::optional<Format> format) {
  const auto warn_of = [this](const Warning& loss) { warn({&loss, 1}); };
  if (path != "-") return base.save(path, format, warn_of);
  Destination standard_output(OutputFormat::Scm, {});
  base.save(standard_output.output().sink, format.value_or(Format::Atomese), warn_of,
            standard_output.output().path);
  standard_output.commit();
}

}  // namespace credence::cli
