// The commands that fit numbers. What they write goes to -o, and a report on it to standard output.
#include "console.hpp"
#include "destination.hpp"
#include "summary_file.hpp"

namespace credence::cli {
namespace {

/// The outputs are opened first, so that a fault in them costs no work.
class FittingJob {
 public:
  explicit FittingJob(const Invocation& invocation)
      : invocation_(invocation),
        path_(invocation.value("output").value_or("")),
        report_(output_format_named(invocation.value("format").value_or("table"), answer_formats),
                invocation.settings),
        summary_file_(invocation) {
    const Format format = format_of(path_).value_or(Format::Prolog);
    if (format != Format::Prolog && format != Format::Atomese)
      throw Error(Error::Kind::Usage, "name it .pl or .scm; --format sets the report's form", {path_});
    is_atomese_ = format == Format::Atomese;
    if (!path_.empty() && path_ != "-") file_.emplace(path_);
  }

  template <class Learn>
  Exit run(std::span<const std::string> files, const Learn& learn) {
    KnowledgeBase base(with_flags(as_stored_in(files.front(), invocation_.settings), invocation_));
    if (!console_.load(base, files)) return conclude({.stop = StopReason::Interrupted});
    const auto learned = learn(base, console_.control());
    console_.clear_progress();
    // A fit that was stopped leaves an earlier file in place.
    if (learned.stop != StopReason::Complete) return conclude({.stop = learned.stop});
    const std::string& text = is_atomese_ ? learned.atomese : learned.problog;
    if (file_) {
      file_->write(text);
      file_->commit();
    }
    path_ == "-" ? report_.output().sink(text) : write(learned, report_.output());
    report_.commit();
    return conclude({.unsettled = learned.unconverged, .warnings = learned.warnings});
  }

 private:
  Exit conclude(const Summary& summary) {
    summary_file_.write(summary);
    return console_.conclude(summary, true);
  }

  const Invocation& invocation_;
  std::string path_;
  bool is_atomese_ = false;
  std::optional<OutputFile> file_;
  Destination report_;
  SummaryFile summary_file_;
  Console console_;
};

Exit strengths_command(const Invocation& invocation) {
  StrengthTask task{.files = invocation.values("examples")};
  std::vector<std::string> files;
  for (const std::string& path : invocation.files)
    (holds_examples(path) ? task.files : files).push_back(path);
  if (files.empty()) throw Error(Error::Kind::Usage, "these are only examples; name the file of rules too");
  return FittingJob(invocation).run(files, [&](const KnowledgeBase& base, const RunControl& control) {
    return base.learn_strengths(task, invocation.settings, control);
  });
}

Exit sources_command(const Invocation& invocation) {
  return FittingJob(invocation)
      .run(invocation.files, [&](const KnowledgeBase& base, const RunControl& control) {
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
                     SummaryFile::flag()},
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
                     SummaryFile::flag()},
           .run = sources_command}};
}

}  // namespace credence::cli
