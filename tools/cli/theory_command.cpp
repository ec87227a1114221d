// The command that learns rules. The theory goes to -o, and a report on it to standard output.
#include "console.hpp"
#include "destination.hpp"
#include "summary_file.hpp"

namespace credence::cli {
namespace {

Exit learn_rules(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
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
  SummaryFile summary_file(invocation);
  Console console;
  const auto conclude = [&](const Summary& summary) {
    summary_file.write(summary);
    return console.conclude(summary);
  };
  if (!console.load(base, invocation.files)) return conclude({.stop = StopReason::Interrupted});
  const LearnedRules learned = base.learn_rules(settings, console.control());
  console.clear_progress();
  // A search that was stopped before it found anything leaves an earlier theory in place.
  if (theory_file && (learned.stop == StopReason::Complete || !learned.clauses.empty())) {
    theory_file->write(learned.theory);
    theory_file->commit();
  }
  report.deliver(learned);
  return conclude({.stop = learned.stop, .atoms = learned.atoms, .warnings = learned.warnings});
}

}  // namespace

std::vector<Command> theory_commands() {
  std::vector<Flag> flags{
      {"output", "FILE", "Write the theory there, and not to standard output", Flag::Takes::OutputFile, 'o'},
      {"format", "NAME", "Report as table, jsonl, tsv or csv"},
      SummaryFile::flag()};
  return {{.name = "learn rules",
           .summary = "Find the theory that compresses the facts best",
           .example = "credence learn rules examples/family.tsv -o theory.scm",
           .stages = {Setting::Stage::Loading, Setting::Stage::LearningRules},
           .settings = {"half-life", "at", "seed", "timeout"},
           .flags = std::move(flags),
           .run = learn_rules}};
}

}  // namespace credence::cli
