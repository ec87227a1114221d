// The commands that infer nothing: stats, convert and rules.
#include <fmt/ranges.h>

#include "credence/atomspace/suggest.hpp"
#include "job.hpp"

namespace credence::cli {
namespace {

std::vector<std::string> written_formats() { return {"pl", "scm", "tsv", "csv", "jsonl", "pb", "kb"}; }

Exit stats(const Invocation& invocation) {
  Destination destination(invocation);
  Job job(invocation);
  return job.run(invocation.files, [&](KnowledgeBase& base) {
    job.console.deliver(base.stats(), destination);
    return Summary{};
  });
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
  Job job(invocation);
  return job.run(invocation.files, [&](KnowledgeBase& base) {
    job.console.save(base, path, format);
    return Summary{};
  });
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
