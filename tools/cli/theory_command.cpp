// The command that learns rules. The theory goes to -o, and a report on it to standard output.
#include "job.hpp"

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

  Job job(invocation);
  return job.run(invocation.files, [&](KnowledgeBase& base) {
    const LearnedRules learned = base.learn_rules(settings, job.console.control());
    // A search that was stopped before it found anything leaves an earlier theory in place.
    if (theory_file && (learned.stop == StopReason::Complete || !learned.clauses.empty())) {
      theory_file->write(learned.theory);
      theory_file->commit();
    }
    job.console.deliver(learned, report);
    return Summary{.stop = learned.stop, .atoms = learned.atoms, .warnings = learned.warnings};
  });
}

}  // namespace

std::vector<Command> theory_commands() {
  std::vector<Flag> flags{
      {"output", "FILE", "Write the theory there, and not to standard output", Flag::Takes::OutputFile, 'o'},
      {"format", "NAME", "Report as table, jsonl, tsv or csv"},
      Job::summary_flag()};
  return {{.name = "learn rules",
           .summary = "Find the theory that compresses the facts best",
           .example = "credence learn rules examples/family.tsv -o theory.scm",
           .stages = {Setting::Stage::Loading, Setting::Stage::LearningRules},
           .settings = {"half-life", "at", "seed", "timeout"},
           .flags = std::move(flags),
           .run = learn_rules}};
}

}  // namespace credence::cli
