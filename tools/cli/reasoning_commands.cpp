// The commands that load files and reason over them: infer, ask, explain and check.
#include "console.hpp"
#include "destination.hpp"
#include "summary_file.hpp"

namespace credence::cli {
namespace {

/// What these commands share: the files that they load, and the summary that they end with.
class Job {
 public:
  explicit Job(const Invocation& invocation)
      : invocation_(invocation), base_(base_options_of(invocation)), summary_file_(invocation) {}

  /// `reason(base, control)` delivers its results and returns their summary.
  Exit run(const std::function<Summary(KnowledgeBase&, const RunControl&)>& reason,
           bool all_warnings = false) {
    const Summary summary = console_.load(base_, invocation_.files, all_warnings)
                                ? reason(base_, console_.control())
                                : Summary{.stop = StopReason::Interrupted};
    summary_file_.write(summary);
    return console_.conclude(summary, all_warnings);
  }

  [[nodiscard]] Console& console() { return console_; }

  template <class Result>
  void deliver(const Result& result, Destination& destination) {
    console_.clear_progress();
    destination.deliver(result);
  }

 private:
  const Invocation& invocation_;
  KnowledgeBase base_;
  Console console_;
  SummaryFile summary_file_;
};

Questions questions_of(const Invocation& invocation) {
  return {.texts = invocation.values("query"), .files = invocation.values("queries")};
}

/// Whether -o asks for the whole base with its conclusions, and not for a list of them.
bool saves_the_base(const Invocation& invocation) {
  const auto format = format_of(invocation.value("output").value_or(""));
  if (!format || invocation.has("format")) return false;
  const Options& options = invocation.settings;
  const bool is_of_the_base = options.assume.empty() && options.given.empty();
  if (format == Format::Atomese) return options.all && !options.limit && is_of_the_base;
  if (format != Format::Store && format != Format::Protobuf && format != Format::Prolog) return false;
  if (is_of_the_base) return true;
  throw Error(Error::Kind::Usage,
              "a stored base holds nothing that rests on an assumption or on --given; write .jsonl or .tsv");
}

Exit infer(const Invocation& invocation) {
  std::optional<Destination> destination;
  if (!saves_the_base(invocation)) destination.emplace(invocation);
  Job job(invocation);
  return job.run([&](KnowledgeBase& base, const RunControl& control) {
    const Answers answers = base.infer(invocation.settings, control);
    if (destination) {
      job.deliver(answers, *destination);
    } else {
      base.keep(answers);
      job.console().save(base, *invocation.value("output"));
    }
    return answers.summary();
  });
}

Exit ask(const Invocation& invocation) {
  const std::optional<LossTable> losses = losses_of(invocation);
  Destination destination(invocation);
  Job job(invocation);
  return job.run([&](KnowledgeBase& base, const RunControl& control) {
    Answers answers = base.ask(questions_of(invocation), invocation.settings, control);
    if (losses) answers = answers.decided(*losses);
    job.deliver(answers, destination);
    return answers.summary();
  });
}

Exit explain(const Invocation& invocation) {
  Destination destination(invocation);
  Job job(invocation);
  return job.run([&](KnowledgeBase& base, const RunControl& control) {
    const Explanation explanation = base.explain(questions_of(invocation), invocation.settings, control);
    job.deliver(explanation, destination);
    return explanation.summary;
  });
}

Exit check(const Invocation& invocation) {
  Destination destination(invocation);
  Job job(invocation);
  bool has_conflict = false;
  const auto audit = [&](KnowledgeBase& base, const RunControl& control) {
    const CheckReport report = base.check(invocation.settings, control);
    job.deliver(report, destination);
    has_conflict = !report.conflicts.empty();
    return report.summary;
  };
  const Exit exit = job.run(audit, true);
  return has_conflict ? Exit::Conflict : exit;
}

}  // namespace

std::vector<Command> reasoning_commands() {
  using enum Setting::Stage;
  const Flag summary = SummaryFile::flag();
  const Flag query{"query", "PATTERN",
                   "An atom as in likes(ann, $x), in ProbLog or in Atomese; it may be repeated",
                   Flag::Takes::Texts, 'q'};
  const Flag queries{"queries", "FILE", "A file with one question in each expression",
                     Flag::Takes::InputFiles};
  return {
      {.name = "infer",
       .summary = "Derive all that follows, and list the atoms that are new or changed",
       .example = "credence infer examples/animals.scm",
       .stages = {Loading, Chaining, Sampling, Listing, Inferring},
       .flags = {summary},
       .formats = answer_formats,
       .run = infer},
      {.name = "ask",
       .summary = "Answer questions, from only what bears on them",
       .example = "credence ask examples/animals.scm -q 'Inheritance(pip, $x)'",
       .stages = {Loading, Chaining, Sampling, Listing, Asking},
       .flags = {query, queries, losses_flag(), summary},
       .formats = answer_formats,
       .run = ask},
      {.name = "explain",
       .summary = "Show why an atom has its value, down to file and line, or what is missing for it",
       .example = "credence explain examples/animals.scm -q 'Inheritance(pip, flyer)'",
       .stages = {Loading, Chaining, Sampling, Listing, Asking},
       .flags = {query, queries, summary},
       .formats = explanation_formats,
       .run = explain},
      {.name = "check",
       .summary = "Find conflicts, and the evidence that the rest contradicts most; exits 1 on a conflict",
       .example = "credence check examples/survey.scm",
       .stages = {Loading, Chaining, Listing},
       .flags = {summary},
       .formats = report_formats,
       .run = check},
  };
}

}  // namespace credence::cli
