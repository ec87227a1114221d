// Turns the declared commands into a CLI11 parser, and its result into an Invocation.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "command.hpp"
#include "credence/atomspace/suggest.hpp"
#include "mistyped_files.hpp"

namespace credence::cli {
namespace {

constexpr std::size_t help_column = 30;

[[noreturn]] void refuse_usage(const std::string& message) { throw Error(Error::Kind::Usage, message); }

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags = command.flags;
  if (command.formats.empty()) return flags;
  std::vector<std::string_view> names;
  for (const OutputFormat format : command.formats) names.push_back(name_of(format));
  flags.push_back({"format", "NAME", fmt::format("One of {}", fmt::join(names, ", "))});
  flags.push_back(
      {"output", "FILE", "Write there; the extension picks the format", Flag::Takes::OutputFile, 'o'});
  return flags;
}

bool offers(const Command& command, const Setting& setting) {
  return std::ranges::count(command.stages, setting.stage) > 0 ||
         std::ranges::count(command.settings, setting.name) > 0;
}

std::string heading_of(Setting::Stage stage) {
  if (stage == Setting::Stage::Loading) return "Reading";
  if (stage == Setting::Stage::Chaining) return "What to derive";
  return stage == Setting::Stage::Sampling ? "How to sample" : "Options";
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, Invocation& invocation) {
  const std::string names =
      flag.letter == 0 ? "--" + flag.name : fmt::format("-{},--{}", flag.letter, flag.name);
  if (flag.placeholder.empty()) {
    return app.add_flag_callback(
        names, [&invocation, flag] { invocation.flags[flag.name] = {"on"}; }, flag.help);
  }
  const auto keep = [&invocation, flag](const CLI::results_t& values) {
    invocation.flags[flag.name] = values;
    return true;
  };
  return app.add_option(names, keep, flag.help)
      ->type_name(flag.placeholder)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_command(CLI::App& parent, const std::string& word, const Command& command, Invocation& invocation) {
  CLI::App& app = *parent.add_subcommand(word, command.summary)->group("Subcommands");
  app.footer("Example:\n  " + command.example);
  app.preparse_callback([&](std::size_t /*arguments*/) { invocation.command = &command; });
  if (command.files != Command::Files::None) {
    const char* help =
        command.files == Command::Files::AtMostOne
            ? "The .kb file that keeps the session, made if need be; without it, nothing is kept"
            : "An input, or - for standard input";
    CLI::Option* files = app.add_option("FILE", invocation.files, help)->type_name("");
    if (command.files != Command::Files::Many) files->expected(1)->allow_extra_args(false);
  }
  for (const Flag& flag : flags_of(command)) add_flag(app, flag, invocation);
  for (const Setting& setting : all_settings()) {
    if (!offers(command, setting)) continue;
    Flag flag{std::string(setting.name), std::string(setting.placeholder), std::string(setting.help)};
    const std::string preset = setting.get({});
    if (!preset.empty() && !flag.placeholder.empty()) flag.help += fmt::format(" [{}]", preset);
    const bool alone = std::ranges::count(command.settings, setting.name) > 0;
    add_flag(app, flag, invocation)->group(alone ? "Options" : heading_of(setting.stage));
  }
}

/// Newer versions of CLI11 wrap the footer, and an example with a line break in it would not run.
void lay_out_help(auto& formatter) {
  formatter.column_width(help_column);
  if constexpr (requires { formatter.enable_footer_formatting(false); })
    formatter.enable_footer_formatting(false);
}

std::string footer_of_group(const Command& first) {
  return "Example:\n  " + first.example + "\n\nEach command has its own --help.";
}

/// Last first, as the parser takes them. `help COMMAND` is `COMMAND --help`.
std::vector<std::string> words_to_parse(std::span<char*> arguments) {
  std::vector<std::string> words(arguments.rbegin(), arguments.rend() - (arguments.empty() ? 0 : 1));
  if (!words.empty() && words.back() == "help") {
    words.pop_back();
    words.insert(words.begin(), "--help");
  }
  return words;
}

/// Names the first word that the parser had no use for, and what may have been meant.
void refuse_leftovers(const CLI::App& root) {
  const CLI::App* app = &root;
  std::string path = "credence";
  for (; !app->get_subcommands().empty() && app->remaining().empty(); path += " " + app->get_name())
    app = app->get_subcommands().front();
  std::vector<std::string> known;
  for (const CLI::App* command : app->get_subcommands({})) known.push_back(command->get_name());
  std::vector<std::string> leftovers = root.remaining(true);
  std::erase(leftovers, "--");
  if (leftovers.empty()) {
    if (known.empty()) return;
    refuse_usage(fmt::format("name a command: {}; `{} --help` describes them", fmt::join(known, ", "), path));
  }

  const std::string& word = leftovers.front();
  const bool is_flag = word.starts_with('-');
  if (is_flag) known.clear();
  for (const CLI::Option* option : app->get_options()) {
    if (is_flag && option->nonpositional()) known.push_back(option->get_name());
  }
  const std::string name = word.substr(0, word.find('='));
  const std::string hint = did_you_mean(name, known);
  refuse_usage(fmt::format("`{}` takes no {} '{}'{}", path,
                           is_flag         ? "flag"
                           : known.empty() ? "argument"
                                           : "command",
                           name, hint.empty() ? fmt::format("; see `{} --help`", path) : hint));
}

std::vector<std::string> given_files(const Invocation& invocation) {
  std::vector<std::string> files = invocation.values("given");
  std::erase_if(files, [](const std::string& text) { return !format_of(text); });
  return files;
}

void refuse_overwriting(const Invocation& invocation) {
  namespace fs = std::filesystem;
  std::vector<std::string> used = invocation.files;
  std::ranges::replace(used, std::string("-"), std::string("/dev/stdin"));
  for (const auto files : {&Options::test, &Options::candidates, &Options::score})
    std::ranges::copy(invocation.settings.*files, std::back_inserter(used));
  std::ranges::copy(given_files(invocation), std::back_inserter(used));
  std::vector<std::string> outputs = invocation.values("report");
  for (const Flag& flag : flags_of(*invocation.command)) {
    for (const std::string& value : invocation.values(flag.name)) {
      if (flag.takes == Flag::Takes::InputFiles) used.push_back(value);
      if (flag.takes == Flag::Takes::OutputFile) outputs.push_back(value);
    }
  }
  for (const std::string& output : outputs) {
    std::error_code ignored;
    if (fs::is_other(output, ignored)) continue;
    const auto resolved = [&](const std::string& path) {
      return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    };
    for (const std::string& other : used) {
      if (fs::equivalent(output, other, ignored) || resolved(output) == resolved(other)) {
        refuse_usage(fmt::format("writing {} would destroy {}, which this command also uses", output, other));
      }
    }
    used.push_back(output);
  }
}

void check_and_apply(Invocation& invocation) {
  const Command& command = *invocation.command;
  if (invocation.files.empty() && command.files >= Command::Files::One) {
    refuse_usage(fmt::format("`credence {}` needs a file, as in: {}", command.name, command.example));
  }
  for (const Flag& flag : flags_of(command)) {
    const bool repeats = flag.takes == Flag::Takes::Texts || flag.takes == Flag::Takes::InputFiles;
    if (!repeats && invocation.values(flag.name).size() > 1)
      refuse_usage(fmt::format("--{} is given twice", flag.name));
    if (flag.takes == Flag::Takes::InputFiles) refuse_mistyped_files(invocation.values(flag.name));
  }
  if (command.files >= Command::Files::One) refuse_mistyped_files(invocation.files);
  for (const char* name : {"test", "candidates", "score"}) refuse_mistyped_files(invocation.values(name));
  refuse_mistyped_files(given_files(invocation));
  for (const Setting& setting : all_settings()) {
    if (!offers(command, setting)) continue;
    for (const std::string& value : invocation.values(std::string(setting.name)))
      setting.set(invocation.settings, value);
  }
  refuse_overwriting(invocation);
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<const Command> commands, std::span<char*> arguments) {
  CLI::App app(
      "Reasons over uncertain knowledge: each answer has a probability, an error bar and its reasons.",
      "credence");
  app.allow_extras()->require_subcommand(0, 1);
  lay_out_help(*app.get_formatter());
  app.set_version_flag("--version", "credence " CREDENCE_VERSION);

  Invocation invocation;
  CLI::App* learn = nullptr;
  for (const Command& command : commands) {
    const std::size_t blank = command.name.find(' ');
    if (blank != std::string::npos && learn == nullptr) {
      learn = app.add_subcommand(command.name.substr(0, blank), "Learn rules, numbers and models from data")
                  ->group("Subcommands");
      learn->footer(footer_of_group(command));
    }
    add_command(blank == std::string::npos ? app : *learn, command.name.substr(blank + 1), command,
                invocation);
  }
  app.footer(footer_of_group(commands.front()));

  try {
    app.parse(words_to_parse(arguments));
  } catch (const CLI::Success& request) {
    if (!app.remaining().empty()) refuse_leftovers(app);
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse_usage(error.what());
  }
  refuse_leftovers(app);
  check_and_apply(invocation);
  return invocation;
}

}  // namespace credence::cli
