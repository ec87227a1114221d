// One job of tools/bench/features through the C++ library.
// usage: job VERB TEXT OUTPUT [SETTING=VALUE...] FILE...
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "credence/credence.hpp"

namespace credence::bench {
namespace {

struct Job {
  std::string verb;
  std::string text;
  std::string output;
  Settings settings;
  std::vector<std::string> files;
};

std::vector<std::string> split(std::istream&& stream, char separator) {
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

template <class Result>
void write_out(const Job& job, const Result& result) {
  std::ofstream file(job.output, std::ios::binary);
  write(result, {.sink = [&](std::string_view text) { file << text; },
                 .format = output_format_named(job.output.substr(job.output.find('.') + 1), all_formats)});
}

ConceptTask concept_of(const Job& job) {
  ConceptTask task;
  for (const std::string& item : split(std::istringstream(job.text), ',')) task.examples.push_back({item});
  return task;
}

void run_on_base(const Job& job) {
  if (job.verb == "open") return write_out(job, KnowledgeBase::open(job.files.at(0)).stats());
  KnowledgeBase base(job.settings);
  for (const std::string& file : job.files) base.load(file);
  if (job.verb == "stats") return write_out(job, base.stats());
  if (job.verb == "retract") return static_cast<void>(base.retract(job.files.at(0)));
  if (job.verb == "convert") return base.save(job.output);
  if (job.verb == "infer") return write_out(job, base.infer(job.settings));
  if (job.verb == "ask") return write_out(job, base.ask(job.text, job.settings));
  if (job.verb == "explain") return write_out(job, base.explain(job.text, job.settings));
  if (job.verb == "check") return write_out(job, base.check(job.settings));
  if (job.verb == "rules") return write_out(job, base.learn_rules(job.settings));
  if (job.verb == "strengths") return write_out(job, base.learn_strengths({}, job.settings));
  if (job.verb == "sources") return write_out(job, base.learn_sources(job.settings));
  if (job.verb == "concept") return write_out(job, base.learn_concept(concept_of(job)));
  if (job.verb == "causes") return write_out(job, base.learn_causes({.texts = {job.text}}));
  throw std::invalid_argument("no verb " + job.verb);
}

void run(const Job& job) {
  std::ifstream input(job.files.at(0), std::ios::binary);
  if (job.verb == "sequence") {
    write_out(job, KnowledgeBase::learn_sequence({.text = {std::istreambuf_iterator<char>(input), {}}}));
  } else if (job.verb == "grammar") {
    write_out(job, KnowledgeBase::learn_grammar({.strings = split(std::move(input), '\n')}));
  } else {
    run_on_base(job);
  }
}

}  // namespace
}  // namespace credence::bench

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  credence::bench::Job job{words.at(0), words.at(1), words.at(2)};
  for (const std::string& word : std::span(words).subspan(3)) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      credence::find_setting(word.substr(0, equals)).set(job.settings, word.substr(equals + 1));
    } else {
      job.files.push_back(word);
    }
  }
  credence::bench::run(job);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
