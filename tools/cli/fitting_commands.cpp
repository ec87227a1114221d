// The commands that fit numbers. What they write goes to -o, and a report on it to standard output.
#include "job.hpp"

namespace credence::cli {
namespace {

/// `learn(base, control)` fits. The outputs are opened first, so that a fault in them costs no work.
template <class Learn>
Exit run_fit(const Invocation& invocation, std::span<const std::string> files, const Learn& learn) {
  const std::string path = invocation.value("output").value_or("");
  Destination report(output_format_named(invocation.value("format").value_or("table"), answer_formats),
                     invocation.settings);
  const Format format = format_of(path).value_or(Format::Prolog);
  if (format != Format::Prolog && format != Format::Atomese)
    throw Error(Error::Kind::Usage, "name it .pl or .scm; --format sets the report's form", {path});
  std::optional<OutputFile> file;
  if (!path.empty() && path != "-") file.emplace(path);

  Job job(invocation, true);
  return job.run(files, [&](const KnowledgeBase& base) {
    const auto learned = learn(base, job.console.control());
    job.console.clear_progress();
    // A fit that was stopped leaves an earlier file in place.
    if (learned.stop != StopReason::Complete) return Summary{.stop = learned.stop};
    const std::string& text = format == Format::Atomese ? learned.atomese : learned.problog;
    if (file) {
      file->write(text);
      file->commit();
    }
    path == "-" ? report.output().sink(text) : write(learned, report.output());
    report.commit();
    return Summary{.unsettled = learned.unconverged, .warnings = learned.warnings};
  });
}

Exit strengths_command(const Invocation& invocation) {
  StrengthTask task{.files = invocation.values("examples")};
  std::vector<std::string> files;
  for (const std::string& path : invocation.files)
    (holds_examples(path) ? task.files : files).push_back(path);
  if (files.empty()) throw Error(Error::Kind::Usage, "these are only examples; name the file of rules too");
  return run_fit(invocation, files, [&](const KnowledgeBase& base, const RunControl& control) {
    return base.learn_strengths(task, invocation.settings, control);
  });
}

Exit sources_command(const Invocation& invocation) {
  return run_fit(invocation, invocation.files, [&](const KnowledgeBase& base, const RunControl& control) {
    return base.learn_sources(invocation.settings, control);
  });
}

}  // namespace

std::vector<Command> fitting_commands() {
  const Flag format{"format", "NAME", "Report as table, jsonl, tsv or csv"};
  return {{.name = "learn strengths",
           .summary = "Fit the strengths of your own rules to observations",
           .example =
               "credence learn strengths examples/learning/alarm.pl examples/learning/nights.ev -o fitted.pl",
           .stages = {Setting::Stage::Loading, Setting::Stage::Fitting},
           .settings = {"given", "half-life", "at", "method", "max-atoms", "seed", "timeout"},
           .flags = {{"output", "FILE", "Write the rules with their strengths there, as .pl or .scm",
                      Flag::Takes::OutputFile, 'o'},
                     {"examples", "FILE",
                      "Separate cases: a table with a row for each, or evidence parted by ---",
                      Flag::Takes::InputFiles},
                     format,
                     Job::summary_flag()},
           .run = strengths_command},
          {.name = "learn sources",
           .summary = "Fit how far to trust each source, from where they agree",
           .example = "credence learn sources examples/learning/sightings.csv examples/learning/sightings.pl "
                      "-o trust.pl",
           .stages = {Setting::Stage::Loading},
           .settings = {"given", "half-life", "at", "iterations", "timeout"},
           .flags = {{"output", "FILE", "Write the trust there, as .pl or .scm, to load beside the facts",
                      Flag::Takes::OutputFile, 'o'},
                     format,
                     Job::summary_flag()},
           .run = sources_command}};
}

}  // namespace credence::cli
