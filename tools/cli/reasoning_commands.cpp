// The commands that load files and reason over them: infer, ask, explain and check.
#include "job.hpp"

namespace credence::cli {
namespace {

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
  return job.run(invocation.files, [&](KnowledgeBase& base) {
    const Answers answers = base.infer(invocation.settings, job.console.control());
    if (destination) return job.console.list(answers, *destination);
    base.keep(answers);
    job.console.save(base, *invocation.value("output"));
    return answers.summary();
  });
}

Exit ask(const Invocation& invocation) {
  const std::optional<LossTable> losses = losses_of(invocation);
  Destination destination(invocation);
  Job job(invocation);
  return job.run(invocation.files, [&](KnowledgeBase& base) {
    const Answers answers = base.ask(questions_of(invocation), invocation.settings, job.console.control());
    return job.console.list(losses ? answers.decided(*losses) : answers, destination);
  });
}

Exit explain(const Invocation& invocation) {
  Destination destination(invocation);
  Job job(invocation);
  return job.run(invocation.files, [&](KnowledgeBase& base) {
    const Explanation explanation =
        base.explain(questions_of(invocation), invocation.settings, job.console.control());
    job.console.deliver(explanation, destination);
    return explanation.summary;
  });
}

Exit check(const Invocation& invocation) {
  Destination destination(invocation);
  Job job(invocation, true);
  bool has_conflict = false;
  const Exit exit = job.run(invocation.files, [&](KnowledgeBase& base) {
    const CheckReport report = base.check(invocation.settings, job.console.control());
    job.console.deliver(report, destination);
    has_conflict = !report.conflicts.empty();
    return report.summary;
  });
  return has_conflict ? Exit::Conflict : exit;
}

}  // namespace

std::vector<Command> reasoning_commands() {
  using enum Setting::Stage;
  const Flag summary = Job::summary_flag();
  const Flag query{"query", "PATTERN",
                   "An atom as in likes(ann, $x), in ProbLog or in Atomese; it may be repeated",
                   Flag::Takes::Texts, 'q'};
  const Flag queries{"queries", "FILE", "A file with one question in each expression",
                     Flag::Takes::InputFiles};
  return {
      {.name = "infer",
       .summary = "Derive all that follows, and list the atoms that are new or changed",
       .example = "credence infer examples/roads.pl",
       .stages = {Loading, Chaining, Sampling, Listing, Inferring},
       .flags = {summary},
       .formats = answer_formats,
       .run = infer},
      {.name = "ask",
       .summary = "Answer questions, from only what bears on them",
       .example = "credence ask examples/roads.pl -q 'reach($place)'",
       .stages = {Loading, Chaining, Sampling, Listing, Asking},
       .flags = {query, queries, losses_flag(), summary},
       .formats = answer_formats,
       .run = ask},
      {.name = "explain",
       .summary = "Show why an atom has its value, down to file and line, or what is missing for it",
       .example = "credence explain examples/roads.pl -q 'reach(town)'",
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
