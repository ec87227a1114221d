// What the Tab key offers: commands, settings, files, sources, types and the names of atoms.
#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "shell/shell.hpp"

namespace credence::cli {
namespace {

Completions starting_with(std::string_view typed, std::vector<std::string> words) {
  // A control character in a name must not reach the terminal.
  std::erase_if(words, [&](const std::string& word) {
    return !word.starts_with(typed) ||
           std::ranges::any_of(word, [](unsigned char byte) { return byte < ' '; });
  });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return {typed.size(), std::move(words)};
}

Completions complete_file(std::string_view typed) {
  namespace fs = std::filesystem;
  const std::string folder(typed.substr(0, typed.rfind('/') + 1));
  std::vector<std::string> words;
  std::error_code error;
  for (fs::directory_iterator file(folder + ".", error); file != fs::directory_iterator();
       file.increment(error)) {
    words.push_back(folder + file->path().filename().string() + (file->is_directory(error) ? "/" : ""));
  }
  return starting_with(typed, std::move(words));
}

Completions complete_atom(const KnowledgeBase& base, std::string_view line) {
  const std::size_t opening = line.find_last_of("(\"");
  if (opening == std::string_view::npos) return {};
  const std::string_view typed = line.substr(opening + 1);
  if (line[opening] == '(') {
    std::vector<std::string> types = base.type_names();
    for (std::string& type : types) type += ' ';
    return starting_with(typed, std::move(types));
  }
  if (std::ranges::count(line, '"') % 2 == 0) return {};
  std::vector<std::string> names = base.node_names(typed);
  for (std::string& name : names) name = (std::ostringstream() << std::quoted(name)).str().substr(1);
  return starting_with(typed, std::move(names));
}

}  // namespace

Completions complete(const KnowledgeBase& base, std::string_view line) {
  if (!line.starts_with('.') || line.find('(') != std::string_view::npos) return complete_atom(base, line);
  const std::string_view typed = line.substr(line.rfind(' ') + 1);
  std::vector<std::string> words;
  for (const DotCommand& command : dot_commands()) {
    if (typed == line) {
      words.push_back(std::string(command.name) + (command.arguments.empty() ? "" : " "));
    } else if (command.name == split_word(line).first) {
      if (command.takes == DotCommand::Takes::Files) return complete_file(typed);
      if (command.takes == DotCommand::Takes::SourceName) {
        for (const SourceInfo& source : base.sources()) words.push_back(source.name);
      } else if (command.takes == DotCommand::Takes::SettingName) {
        for (const Setting& setting : all_settings()) words.push_back(std::string(setting.name) + ' ');
      }
    }
  }
  return starting_with(typed, std::move(words));
}

}  // namespace credence::cli
