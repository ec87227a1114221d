// What a command declares about itself, and what it is given. Only command_line.cpp knows the parser.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/credence.hpp"

namespace credence::cli {

enum class Exit : std::uint8_t { Done = 0, Conflict = 1, BadInput = 2, StoppedEarly = 3 };

/// A flag that only the command line has. The library's settings come from `all_settings()`.
struct Flag {
  enum class Takes : std::uint8_t { Text, Texts, InputFiles, OutputFile };

  std::string name;         ///< without dashes
  std::string placeholder;  ///< empty for a switch
  std::string help;
  Takes takes = Takes::Text;
  char letter = 0;
};

struct Invocation;

struct Command {
  enum class Files : std::uint8_t { None, AtMostOne, One, Many };

  std::string name;  ///< one word, or "learn" and a second
  std::string summary;
  std::string example;
  Files files = Files::Many;
  std::vector<Setting::Stage> stages;      ///< it offers their settings
  std::vector<std::string_view> settings;  ///< and these of other stages
  std::vector<Flag> flags;
  std::span<const OutputFormat> formats;  ///< if there are any, it offers --format and -o
  Exit (*run)(const Invocation&) = nullptr;
};

/// No file that it writes is one that it reads.
struct Invocation {
  const Command* command = nullptr;
  std::vector<std::string> files;
  Settings settings;
  std::map<std::string, std::vector<std::string>> flags;  ///< those that were given, settings included

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  [[nodiscard]] std::vector<std::string> values(const std::string& flag) const {
    return has(flag) ? flags.at(flag) : std::vector<std::string>{};
  }
  [[nodiscard]] std::optional<std::string> value(const std::string& flag) const {
    return has(flag) ? std::optional(flags.at(flag).back()) : std::nullopt;
  }
};

/// Throws a usage error. Where help or the version was asked for, it prints that and returns nothing.
[[nodiscard]] std::optional<Invocation> parse_command_line(std::span<const Command> commands,
                                                           std::span<char*> arguments);

/// The invocation's options, but those of `stored` where no flag gave its `k` or default confidence.
[[nodiscard]] inline BaseOptions with_flags(const BaseOptions& stored, const Invocation& invocation) {
  BaseOptions options = invocation.settings;
  if (!invocation.has("k")) options.k = stored.k;
  if (!invocation.has("default-confidence")) options.default_confidence = stored.default_confidence;
  options.relations = stored.relations;  // these hold the invocation's too
  return options;
}

[[nodiscard]] inline Flag losses_flag() {
  return {"losses", "FILE", "A table of action, outcome and loss; adds the best decision",
          Flag::Takes::InputFiles};
}

[[nodiscard]] inline std::optional<LossTable> losses_of(const Invocation& invocation) {
  const auto path = invocation.value("losses");
  return path ? std::optional(LossTable::read(*path)) : std::nullopt;
}

[[nodiscard]] std::vector<Command> reasoning_commands();
[[nodiscard]] std::vector<Command> learner_commands();
[[nodiscard]] std::vector<Command> file_commands();
[[nodiscard]] std::vector<Command> shell_commands();
[[nodiscard]] std::vector<Command> theory_commands();
[[nodiscard]] std::vector<Command> fitting_commands();

}  // namespace credence::cli
