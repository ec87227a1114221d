// The command that learns rules. The theory goes to -o, and a report on it to standard output.
#include "console.hpp"
#include "destination.hpp"

namespace credence::cli {
namespace {

/// Of the settings of other stages, those that learning obeys.
constexpr std::string_view borrowed_settings[] = {"seed", "timeout"};

Exit learn_rules(const Invocation& invocation) {
  Settings settings = invocation.settings;
  for (const std::string_view name : borrowed_settings) {
    if (const auto value = invocation.value(std::string(name))) find_setting(name).set(settings, *value);
  }

  const std::string path = invocation.value("output").value_or("-");
  std::optional<OutputFile> theory_file;
  if (path != "-") {
    if (format_of(path).value_or(Format::Atomese) != Format::Atomese)
      throw Error(Error::Kind::Usage, "a theory is Atomese, so name it .scm; --format sets the report's form",
                  {path});
    theory_file.emplace(path);
  }
  const OutputFormat usual = theory_file || invocation.has("test") ? OutputFormat::Table : OutputFormat::Scm;
  const auto format = invocation.value("format");
  Destination report(format ? output_format_named(*format, answer_formats) : usual, settings);

  KnowledgeBase base(base_options_of(invocation));
  Console console;
  if (!console.load(base, invocation.files)) return console.conclude({.stop = StopReason::Interrupted});
  const LearnedRules learned = base.learn_rules(settings, console.control());
  console.clear_progress();
  // A search that was stopped before it found anything leaves an earlier theory in place.
  if (theory_file && (learned.stop == StopReason::Complete || !learned.clauses.empty())) {
    theory_file->write(learned.theory);
    theory_file->commit();
  }
  report.deliver(learned);
  return console.conclude({.stop = learned.stop});
}

}  // namespace

std::vector<Command> theory_commands() {
  std::vector<Flag> flags{
      {"output", "FILE", "Write the theory there, and not to standard output", Flag::Takes::OutputFile, 'o'},
      {"format", "NAME", "Report as table, jsonl or tsv"}};
  for (const std::string_view name : borrowed_settings) {
    const Setting& setting = find_setting(name);
    flags.push_back({std::string(name), std::string(setting.placeholder), std::string(setting.help)});
  }
  return {{.name = "learn rules",
           .summary = "Find the theory that compresses the facts best",
           .example = "credence learn rules examples/family.tsv -o theory.scm",
           .stages = {Setting::Stage::Loading, Setting::Stage::LearningRules},
           .flags = std::move(flags),
           .run = learn_rules}};
}

}  // namespace credence::cli
