// The dot commands: one table gives each its name, its help and its work.
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "credence/io/syntax.hpp"
#include "credence/io/times.hpp"
#include "mistyped_files.hpp"
#include "shell/shell.hpp"

namespace credence::cli {
namespace {

/// Words with blanks in them may be quoted, and one that names a file as it stands need not be.
std::vector<std::string> words_of(std::string_view text) {
  std::error_code ignored;
  if (std::filesystem::exists(text, ignored)) return {std::string(text)};
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; stream >> std::ws >> std::quoted(word, stream.peek() == '\'' ? '\'' : '"');)
    words.push_back(word);
  return words;
}

std::string one_name(std::string_view text) {
  const std::vector<std::string> words = words_of(text);
  return words.size() == 1 ? words.front() : std::string(text);
}

/// Takes the flags out of `words`, and returns the settings as they change them.
Settings take_loading_flags(std::vector<std::string>& words, Settings settings) {
  std::vector<std::string> paths;
  std::set<std::string_view> given;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("--")) {
      paths.push_back(*word);
      continue;
    }
    const std::size_t sign = word->find('=');
    const Setting& setting = find_setting(std::string_view(*word).substr(0, sign).substr(2));
    if (setting.stage != Setting::Stage::Loading || (sign == std::string::npos && word + 1 == words.end()))
      throw Error(Error::Kind::Usage,
                  ".load takes flags for reading, each with its value, such as --key name");
    if (given.insert(setting.name).second) setting.reset(settings);
    setting.set(settings, sign == std::string::npos ? *++word : word->substr(sign + 1));
  }
  words = std::move(paths);
  return settings;
}

void dot_load(Shell& shell, std::string_view text) {
  std::vector<std::string> paths = words_of(text);
  const Settings settings = take_loading_flags(paths, shell.settings);
  refuse_mistyped_files(paths);
  shell.base.set_options(settings);
  try {
    if (!shell.console.load(shell.base, paths)) shell.conclude({.stop = StopReason::Interrupted});
  } catch (const Error&) {
    shell.base.set_options(shell.settings);
    throw;
  }
  shell.base.set_options(shell.settings);
}

void dot_read(Shell& shell, std::string_view file) {
  const std::string path = one_name(file);
  refuse_mistyped_files({&path, 1});
  std::ifstream script(path);
  if (!script) throw Error(Error::Kind::System, std::strerror(errno), {path});
  shell.run_script(script, path);
}

void list_conclusions(Shell& shell, const Answers& answers) {
  shell.base.keep(answers);
  shell.list(answers);
}

void dot_infer(Shell& shell, std::string_view /*nothing*/) {
  list_conclusions(shell, shell.base.infer(shell.settings, shell.console.control()));
}

void dot_sweep(Shell& shell, std::string_view sweeps) {
  Settings settings = shell.settings;
  if (!sweeps.empty()) find_setting("sweeps").set(settings, sweeps);
  list_conclusions(shell, shell.base.sweep(settings, shell.console.control()));
}

void dot_explain(Shell& shell, std::string_view atom) {
  const Explanation explanation = shell.base.explain(atom, shell.settings, shell.console.control());
  shell.show(explanation, explanation_formats);
  shell.conclude(explanation.summary);
}

void dot_check(Shell& shell, std::string_view /*nothing*/) {
  const CheckReport report = shell.base.check(shell.settings, shell.console.control());
  shell.show(report, report_formats);
  shell.warned.clear();
  shell.conclude(report.summary, true);
  if (!report.conflicts.empty()) shell.exit = Exit::Conflict;
}

template <class Learned>
void use_fit(Shell& shell, const Learned& learned) {
  if (learned.stop == StopReason::Complete) shell.base.adopt(learned);
  shell.show(learned, answer_formats);
  shell.conclude({.stop = learned.stop, .warnings = learned.warnings});
}

/// The theory takes the place of the last one, as the source "theory".
void dot_learn(Shell& shell, std::string_view what) {
  if (const auto [kind, files] = split_word(what); kind == "strengths") {
    const StrengthTask task{.files = words_of(files)};
    refuse_mistyped_files(task.files);
    return use_fit(shell, shell.base.learn_strengths(task, shell.settings, shell.console.control()));
  }
  if (what == "sources")
    return use_fit(shell, shell.base.learn_sources(shell.settings, shell.console.control()));
  if (what != "rules")
    throw Error(Error::Kind::Usage, "write .learn rules, .learn sources, or .learn strengths [EXAMPLES...]");
  const LearnedRules learned = shell.base.learn_rules(shell.settings, shell.console.control());
  if (learned.stop == StopReason::Complete || !learned.clauses.empty()) shell.base.adopt(learned);
  shell.show(learned, answer_formats);
  shell.conclude({.stop = learned.stop, .warnings = learned.warnings});
}

void dot_report(Shell& shell, std::string_view text) {
  const std::size_t mark = text.find(" ?");
  Options options = shell.settings;
  options.report = one_name(trimmed(text.substr(0, mark)));
  const RunControl control = shell.console.control();
  const Answers answers = mark == std::string_view::npos
                              ? shell.base.infer(options, control)
                              : shell.base.ask(text.substr(mark + 2), options, control);
  shell.conclude(answers.summary());
}

/// Adds to a list of the options: for the question after it, or else until it is turned off.
void suppose(Shell& shell, std::vector<std::string> Options::*list, std::string_view text) {
  if (text == "off") return (shell.settings.*list).clear();
  std::size_t mark = text.find('?');
  while (mark != std::string_view::npos && is_unfinished(text.substr(0, mark)))
    mark = text.find('?', mark + 1);
  Options options = shell.settings;
  (options.*list).emplace_back(trimmed(text.substr(0, mark)));
  if (mark != std::string_view::npos) return shell.ask(text.substr(mark + 1), options);
  shell.base.validate(options);
  shell.settings.*list = options.*list;
}

void dot_assume(Shell& shell, std::string_view text) { suppose(shell, &Options::assume, text); }
void dot_given(Shell& shell, std::string_view text) { suppose(shell, &Options::given, text); }

void dot_decide(Shell& shell, std::string_view text) {
  const std::size_t mark = text.find(" ?");
  if (mark == std::string_view::npos) throw Error(Error::Kind::Usage, "write .decide LOSSES ? PATTERN");
  const LossTable losses = LossTable::read(one_name(trimmed(text.substr(0, mark))));
  const Answers answers =
      shell.base.ask(text.substr(mark + 2), shell.settings, shell.console.control()).decided(losses);
  shell.list(answers);
}

void dot_retract(Shell& shell, std::string_view what) {
  const std::size_t atoms = what.starts_with('(') || what.ends_with(')') || what.ends_with('.')
                                ? shell.base.retract_atoms(what)
                                : shell.base.retract(one_name(what));
  print_message("retracted", fmt::format("statements about {} atom{}", atoms, atoms == 1 ? "" : "s"));
}

void dot_source(Shell& shell, std::string_view name) { shell.source = one_name(name); }

void dot_time(Shell& shell, std::string_view time) {
  if (time != "off") static_cast<void>(parse_time(time));
  shell.time = time == "off" ? "" : time;
}

void dot_sources(Shell& shell, std::string_view /*nothing*/) {
  shell.show(shell.base.sources(), report_formats);
}
void dot_stats(Shell& shell, std::string_view /*nothing*/) { shell.show(shell.base.stats(), report_formats); }
void dot_rules(Shell& shell, std::string_view /*nothing*/) { shell.show(shell.base.rules(), report_formats); }

void dot_export(Shell& shell, std::string_view file) {
  const std::string path = one_name(file);
  if (shell.base.has_loaded(path))
    throw Error(Error::Kind::Usage, "the base was loaded from it, and the export would destroy it", {path});
  shell.console.save(shell.base, path);
}

void change_setting(Shell& shell, std::string_view name,
                    const std::function<void(const Setting&, Settings&)>& change) {
  const Setting& setting = find_setting(name.substr(name.starts_with("--") ? 2 : 0));
  Settings settings = shell.settings;
  change(setting, settings);
  shell.base.validate(settings);
  if (setting.stage == Setting::Stage::Loading) shell.base.set_options(settings);
  shell.settings = std::move(settings);
}

void dot_set(Shell& shell, std::string_view text) {
  if (const auto words = split_word(text); !words.second.empty()) {
    return change_setting(shell, words.first, [&](const Setting& setting, Settings& settings) {
      setting.reset(settings);
      setting.set(settings, words.second);
    });
  }
  for (const Setting& setting : text.empty() ? all_settings() : std::span(&find_setting(text), 1)) {
    shell.print(fmt::format("{:<20}{:<8}  {}\n", setting.name, setting.get(shell.settings), setting.help));
  }
}

void dot_reset(Shell& shell, std::string_view name) { change_setting(shell, name, &Setting::reset); }

void dot_mode(Shell& shell, std::string_view name) { shell.format = output_format_named(name, all_formats); }

void dot_timer(Shell& shell, std::string_view state) {
  if (state != "on" && state != "off") throw Error(Error::Kind::Usage, "write .timer on, or .timer off");
  shell.timed = state == "on";
}

void dot_help(Shell& shell, std::string_view /*nothing*/) {
  std::string text =
      fmt::format("{:<24}Assert it\n{:<24}Ask; the pattern may hold variables\n", "EXPRESSION", "? PATTERN");
  for (const DotCommand& command : dot_commands()) {
    text += fmt::format("{:<24}{}\n", fmt::format("{} {}", command.name, command.arguments), command.help);
  }
  shell.print(text + R"(
Example:
  0.9::purrs(X) :- cat(X).
  cat(tom).
  ? purrs($who)
)");
}

void dot_quit(Shell& shell, std::string_view /*nothing*/) { shell.ended = true; }

}  // namespace

std::span<const DotCommand> dot_commands() {
  using enum DotCommand::Takes;
  static constexpr DotCommand table[] = {
      {".assume", "EXPRESSION", Other, "What if: until .assume off, or for a ? PATTERN after it", dot_assume},
      {".check", "", Other, "Find conflicts and unlikely evidence", dot_check},
      {".decide", "LOSSES ? ATOM", Files, "Ask, and find the action of least expected loss", dot_decide},
      {".exit", "", Other, "End the session", dot_quit},
      {".explain", "ATOM", Other, "Show why, or why not", dot_explain},
      {".export", "FILE", Files, "Write the base; the extension picks the format", dot_export},
      {".given", "ATOM|FILE", Other, "Observe: until .given off, or for a ? PATTERN after it", dot_given},
      {".help", "", Other, "Show this", dot_help},
      {".infer", "", Other, "Derive all that follows", dot_infer},
      {".learn", "WHAT [FILE...]", Files, "Learn rules, strengths or sources, and use them from now on",
       dot_learn},
      {".load", "FILE...", Files,
       "Load files, in place of what they said before; it takes --key and the like", dot_load},
      {".mode", "FORMAT", Other, "Print as table, jsonl, tsv, csv, scm, json or dot", dot_mode},
      {".quit", "", Other, "End the session", dot_quit},
      {".read", "FILE", Files, "Run a script of these entries", dot_read},
      {".report", "FILE.html", Files, "Write a page of all that follows, or of a ? PATTERN after it",
       dot_report},
      {".reset", "NAME", SettingName, "Give a setting its default", dot_reset},
      {".retract", "SOURCE|ATOM", SourceName,
       "Take back a source, or all that is said of an atom or a pattern", dot_retract},
      {".rules", "", Other, "List the rules of inference", dot_rules},
      {".set", "[NAME [VALUE]]", SettingName, "Show the settings, or change one", dot_set},
      {".source", "NAME", SourceName, "Name the source of what follows; at first, shell", dot_source},
      {".sources", "", Other, "List the sources", dot_sources},
      {".stats", "", Other, "Count atoms and statements", dot_stats},
      {".sweep", "[N]", Other, "As .infer, but sample only what has changed", dot_sweep},
      {".time", "TIME|now|off", Other, "Give this time to the statements that follow", dot_time},
      {".timer", "on|off", Other, "Show how long each entry takes", dot_timer},
  };
  return table;
}

}  // namespace credence::cli
