// The commands that infer nothing: stats, convert and rules.
#include <fmt/format.h>

#include "console.hpp"
#include "credence/atomspace/suggest.hpp"
#include "destination.hpp"

namespace credence::cli {
namespace {

std::vector<std::string> written_formats() { return {"pl", "scm", "tsv", "csv", "jsonl", "pb", "kb"}; }

Exit with_files_loaded(const Invocation& invocation,
                       const std::function<void(KnowledgeBase&, Console&)>& use) {
  KnowledgeBase base(base_options_of(invocation));
  Console console;
  if (!console.load(base, invocation.files)) return console.conclude({.stop = StopReason::Interrupted});
  use(base, console);
  return Exit::Done;
}

Exit stats(const Invocation& invocation) {
  Destination destination(invocation);
  return with_files_loaded(
      invocation, [&](KnowledgeBase& base, Console& /*console*/) { destination.deliver(base.stats()); });
}

Exit convert(const Invocation& invocation) {
  const auto name = invocation.value("format");
  const std::string path = invocation.value("output").value_or("-");
  if (!name && !invocation.has("output"))
    throw Error(Error::Kind::Usage, "`credence convert` needs -o FILE or --format NAME");
  const auto format = name ? format_named(*name) : path == "-" ? Format::Atomese : format_of(path);
  if (!format) {
    const std::string word = name.value_or(path.substr(path.rfind('.') + 1));
    throw Error(Error::Kind::Usage,
                fmt::format("'{}' names no format: use {}{}", name.value_or(path),
                            fmt::join(written_formats(), ", "), did_you_mean(word, written_formats())));
  }
  return with_files_loaded(invocation,
                           [&](KnowledgeBase& base, Console& console) { console.save(base, path, format); });
}

Exit list_rules(const Invocation& invocation) {
  Destination(invocation).deliver(KnowledgeBase().rules());
  return Exit::Done;
}

}  // namespace

std::vector<Command> file_commands() {
  return {
      {.name = "stats",
       .summary = "Count atoms and statements",
       .example = "credence stats examples/animals.scm",
       .stages = {Setting::Stage::Loading},
       .formats = report_formats,
       .run = stats},
      {.name = "convert",
       .summary = "Change the format, without inference",
       .example = "credence convert examples/animals.scm -o animals.kb",
       .stages = {Setting::Stage::Loading},
       .flags = {{"output", "FILE", "Write there; the extension picks the format", Flag::Takes::OutputFile,
                  'o'},
                 {"format", "NAME", fmt::format("One of {}", fmt::join(written_formats(), ", "))}},
       .run = convert},
      {.name = "rules",
       .summary = "List the rules of inference, with their formulas",
       .example = "credence rules",
       .files = Command::Files::None,
       .formats = report_formats,
       .run = list_rules},
  };
}

}  // namespace credence::cli
