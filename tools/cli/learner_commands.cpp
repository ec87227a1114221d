// The commands that learn concepts, causes, sequences and grammars, and decide by what they learn.
#include <algorithm>

#include "credence/io/plain_files.hpp"
#include "job.hpp"

namespace credence::cli {
namespace {

/// The losses are read and the outputs are opened first, so that a fault in them costs no work.
class LearnerJob {
 public:
  explicit LearnerJob(const Invocation& invocation)
      : invocation_(invocation), losses_(losses_of(invocation)), destination_(invocation), job_(invocation) {}

  [[nodiscard]] RunControl control() { return job_.console.control(); }
  [[nodiscard]] std::vector<std::string> outcomes() const {
    return losses_ ? losses_->outcomes() : std::vector<std::string>{};
  }

  Exit run_on_base(const std::function<Learned(KnowledgeBase&)>& learn) {
    return job_.run(invocation_.files, [&](KnowledgeBase& base) {
      const Census census = invocation_.has("summary") ? base.stats() : Census{};
      return deliver(learn(base), census.nodes + census.links);
    });
  }

  Exit conclude(Learned learned) { return job_.conclude(deliver(std::move(learned), 0)); }

 private:
  Summary deliver(Learned learned, std::size_t atoms) {
    if (!learned.models.empty()) {
      if (losses_) losses_->decide(learned);
      job_.console.deliver(learned, destination_);
    }
    return {.stop = learned.stop, .atoms = atoms, .warnings = learned.warnings};
  }

  const Invocation& invocation_;
  std::optional<LossTable> losses_;
  Destination destination_;
  Job job_;
};

/// The names in all of a flag's lists, without the blanks around them. "\," is a comma within a name.
std::vector<std::string> listed_names(const Invocation& invocation, const std::string& flag) {
  std::vector<std::string> names;
  for (const std::string& list : invocation.values(flag)) {
    names.emplace_back();
    for (const char letter : list) {
      std::string& name = names.back();
      if (letter == ',' && name.ends_with('\\')) {
        name.back() = letter;
      } else if (letter == ',') {
        names.emplace_back();
      } else if (letter != ' ' || !name.empty()) {
        name += letter;
      }
    }
  }
  for (std::string& name : names) name.erase(name.find_last_not_of(' ') + 1);
  std::erase(names, "");
  return names;
}

Exit concept_command(const Invocation& invocation) {
  ConceptTask task{.ask = listed_names(invocation, "ask"),
                   .typical = !invocation.has("consistent"),
                   .trace = invocation.has("trace")};
  task.name = invocation.value("name").value_or(task.name);
  for (const std::string& item : listed_names(invocation, "yes")) task.examples.push_back({item, true});
  if (task.examples.empty()) throw Error(Error::Kind::Usage, "name at least one positive example with --yes");
  for (const std::string& item : listed_names(invocation, "no")) task.examples.push_back({item, false});
  LearnerJob job(invocation);
  return job.run_on_base(
      [&](KnowledgeBase& base) { return base.learn_concept(task, invocation.settings, job.control()); });
}

Exit causes_command(const Invocation& invocation) {
  LearnerJob job(invocation);
  return job.run_on_base([&](KnowledgeBase& base) {
    return base.learn_causes({invocation.values("query"), invocation.values("queries")}, invocation.settings,
                             job.control());
  });
}

Exit sequence_command(const Invocation& invocation) {
  LearnerJob job(invocation);
  SequenceTask task{.text = read_plain_bytes(invocation.files[0]),
                    .bytes = invocation.has("bytes"),
                    .candidates = job.outcomes()};
  task.name = invocation.value("name").value_or(task.name);
  return job.conclude(KnowledgeBase::learn_sequence(task, invocation.settings, job.control()));
}

Exit grammar_command(const Invocation& invocation) {
  LearnerJob job(invocation);
  GrammarTask task{.strings = read_plain_lines(invocation.files[0]), .tokens = invocation.has("tokens")};
  task.name = invocation.value("name").value_or(task.name);
  for (const std::string& path : invocation.values("ask"))
    std::ranges::move(read_plain_lines(path), std::back_inserter(task.ask));
  return job.conclude(KnowledgeBase::learn_grammar(task, invocation.settings, job.control()));
}

}  // namespace

std::vector<Command> learner_commands() {
  using enum Flag::Takes;
  const Flag losses = losses_flag();
  const Flag name{"name", "NAME", "What the atoms of --format scm call the result [learned]"};
  const Flag summary = Job::summary_flag();
  return {
      {.name = "learn concept",
       .summary = "Find the classes that examples have in common",
       .example = "credence learn concept examples/learning/food.scm --yes apple,orange --ask pear,leek",
       .stages = {Setting::Stage::Loading},
       .settings = {"half-life", "at", "seed", "timeout", "threads"},
       .flags = {{"yes", "A,...", "Positive examples; + joins the parts of a structured one", Texts},
                 {"no", "A,...", "Negative examples", Texts},
                 {"ask", "A,...", "Give the probability that each is in the concept", Texts},
                 {"consistent", "", "The examples merely lie in the concept, and need not be typical"},
                 {"trace", "", "Show what each example does to the best model"},
                 losses,
                 name,
                 summary},
       .formats = answer_formats,
       .run = concept_command},
      {.name = "learn causes",
       .summary = "Rank the explanations that the rules offer for observations",
       .example = "credence learn causes examples/learning/diagnosis.scm -q 'fever(ann)'",
       .stages = {Setting::Stage::Loading},
       .settings = {"assume", "half-life", "at", "seed", "timeout", "threads"},
       .flags = {{"query", "ATOM", "An observation, which may be a Not; it may be repeated", Texts, 'q'},
                 {"queries", "FILE", "A file with one observation in each expression", InputFiles},
                 losses,
                 summary},
       .formats = answer_formats,
       .run = causes_command},
      {.name = "learn sequence",
       .summary = "Predict the next bit, number or byte of a file",
       .example = "echo 0110110110 | credence learn sequence -",
       .files = Command::Files::One,
       .settings = {"seed", "timeout", "threads"},
       .flags =
           {{"bytes", "", "Each byte is a symbol, even in a text of bits or numbers"}, losses, name, summary},
       .formats = answer_formats,
       .run = sequence_command},
      {.name = "learn grammar",
       .summary = "Find a stochastic grammar for a file of strings, one on each line",
       .example = "credence learn grammar examples/learning/palindromes.txt",
       .files = Command::Files::One,
       .settings = {"seed", "timeout", "threads"},
       .flags = {{"ask", "FILE", "Score the strings on its lines", InputFiles},
                 {"tokens", "", "Symbols are the words between blanks, and not characters"},
                 losses,
                 name,
                 summary},
       .formats = answer_formats,
       .run = grammar_command},
  };
}

}  // namespace credence::cli
