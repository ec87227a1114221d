// Carries out the entries of a session, and declares the `shell` command.
#include "shell/shell.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "credence/atomspace/suggest.hpp"

namespace credence::cli {
namespace {

constexpr std::string_view blanks = " \t\r\n";

KnowledgeBase open_base(const Invocation& invocation) {
  if (invocation.files.empty()) return KnowledgeBase(invocation.settings);
  const std::string& path = invocation.files.front();
  if (format_of(path) != Format::Store) {
    throw Error(Error::Kind::Usage, "a session is kept in a .kb file; bring other files in with .load",
                {path});
  }
  if (format_named(path.substr(path.rfind('.') + 1)) != Format::Store) {
    throw Error(Error::Kind::Usage,
                "a session cannot write to a packed base; unpack it with gunzip, or bring it in with .load",
                {path});
  }
  KnowledgeBase base = KnowledgeBase::open(path, invocation.settings);
  base.set_options(with_flags(base.options(), invocation));
  return base;
}

void run_dot_command(Shell& shell, std::string_view entry) {
  const auto [name, argument] = split_word(entry);
  std::vector<std::string> names;
  for (const DotCommand& command : dot_commands()) {
    names.emplace_back(command.name);
    if (command.name != name) continue;
    const bool is_optional = command.arguments.empty() || command.arguments.starts_with('[');
    if (argument.empty() ? !is_optional : command.arguments.empty()) {
      throw Error(
          Error::Kind::Usage,
          fmt::format("write {} {}", name, command.arguments.empty() ? "by itself" : command.arguments));
    }
    return command.run(shell, argument);
  }
  const std::string hint = did_you_mean(name, names);
  throw Error(Error::Kind::Usage,
              fmt::format("there is no command '{}'{}", name, hint.empty() ? "; .help lists them" : hint));
}

Exit run_shell(const Invocation& invocation) {
  Shell shell(invocation);
  if (isatty(STDIN_FILENO) != 0) {
    shell.converse();
    return Exit::Done;
  }
  // Only a stream with a buffer of its own can tell whether more input is waiting.
  std::ios::sync_with_stdio(false);
  shell.run_script(std::cin, "<stdin>");
  return shell.exit;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::pair<std::string_view, std::string_view> split_word(std::string_view text) {
  const std::size_t end = std::min(text.size(), text.find_first_of(" \t\r\n("));
  return {text.substr(0, end), trimmed(text.substr(end))};
}

Shell::Shell(const Invocation& invocation) : settings(invocation.settings), base(open_base(invocation)) {
  static_cast<BaseOptions&>(settings) = base.options();
  if (const auto name = invocation.value("format")) format = output_format_named(*name, all_formats);
  marks_ends = format == OutputFormat::Jsonl;
  keeps_going = invocation.has("keep-going");
}

void Shell::execute(std::string_view entry, std::uint32_t line) {
  const std::string_view text = trimmed(entry);
  if (text.empty()) return;
  const bool was_timed = timed;
  const auto start = std::chrono::steady_clock::now();
  if (text.front() == '.') {
    run_dot_command(*this, text);
  } else if (text.front() == '?') {
    ask(text.starts_with("?-") ? text : text.substr(1), settings);
  } else if (text.ends_with(")?") && text.find_first_of(";%") == std::string_view::npos) {
    throw Error(Error::Kind::Usage,
                fmt::format("a question opens with its mark: write ? {}", text.substr(0, text.size() - 1)));
  } else if (std::ranges::all_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; })) {
    // A lone word, such as `help`, is more often a slip than a fact.
    const std::string dotted = fmt::format(".{}", text);
    if (std::ranges::count(dot_commands(), dotted, &DotCommand::name) > 0)
      throw Error(Error::Kind::Usage, fmt::format("commands start with a dot: write {}", dotted));
    throw Error(
        Error::Kind::Usage,
        fmt::format("to assert '{0}' write '{0}.'; commands start with a dot, and .help lists them", text));
  } else {
    console.warn(base.tell(entry, {source, line, time}).warnings);
  }
  if (was_timed && timed) {
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    print_message("time", fmt::format("{:.3f} ms", taken.count()));
  }
}

void Shell::print(std::string_view text) const {
  Destination destination(OutputFormat::Table, settings);
  destination.output().sink(text);
  destination.commit();
}

void Shell::conclude(const Summary& summary, bool all_warnings) {
  Summary unseen = summary;
  std::erase_if(unseen.warnings, [&](const Warning& warning) {
    return warning.position.line != 0 && !warned.insert(describe(warning.position, warning.message)).second;
  });
  if (console.conclude(unseen, all_warnings) != Exit::Done) exit = Exit::StoppedEarly;
}

void Shell::ask(std::string_view questions, const Options& options) {
  list(base.ask(questions, options, console.control()));
}

void Shell::list(const Answers& answers) {
  Destination destination = destination_for(answer_formats);
  conclude(console.list(answers, destination));
}

std::vector<Command> shell_commands() {
  using enum Setting::Stage;
  return {{.name = "shell",
           .summary = "Tell, ask and retract in a session, which a .kb file keeps; .help lists its commands",
           .example = "credence shell zoo.kb",
           .files = Command::Files::AtMostOne,
           .stages = {Loading, Chaining, Sampling, Listing, Inferring, Asking},
           .flags = {{"format", "NAME", "One of table, jsonl, tsv, csv, scm, json, dot"},
                     {"keep-going", "", "On a pipe, report a bad entry and go on"}},
           .run = run_shell}};
}

}  // namespace credence::cli
