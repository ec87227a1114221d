// Each format in and out, and a stored session, on a million facts about half a million concepts.
#include <random>

#include "bench.hpp"
#include "credence/io/export.hpp"
#include "credence/io/output_file.hpp"
#include "credence/io/reader.hpp"
#include "credence/io/store_file.hpp"
#include "scratch.hpp"

namespace credence::bench {
namespace {

constexpr std::size_t fact_count = 1'000'000;
constexpr std::size_t concept_count = 500'000;
// OpenCog's `load-file` on 100 MB that hold 1.5 million atoms, on one core of a 2.8 GHz Xeon.
constexpr double peer_seconds = 10.9;

/// `line` takes the head, the tail, the strength, the confidence and the number of a relation.
std::string facts_as(std::string_view line) {
  std::mt19937 random(1);
  std::string text;
  for (std::size_t fact = 0; fact < fact_count; ++fact) {
    const std::array draws{random(), random(), random(), random(), random()};
    fmt::format_to(std::back_inserter(text), fmt::runtime(line), draws[0] % concept_count,
                   draws[1] % concept_count, static_cast<double>(draws[2] % 1000) / 1000,
                   static_cast<double>(1 + draws[3] % 999) / 1000, draws[4] % 50);
  }
  return text;
}

double seconds_to_load(const std::string& path) {
  return best_seconds(5, [&] {
    AtomSpace space;
    keep(Reader(space).load_file(path));
  });
}

bool measure_reading(const std::string& name, std::string_view line, double target) {
  const testing::Scratch scratch;
  const double seconds = seconds_to_load(scratch.write(name, facts_as(line)));
  return report({"load " + name, fact_count / 1e6 / seconds, "M facts/s", Better::Higher, "", 0, target});
}

bool measure_session(const std::string& path) {
  AtomSpace space;
  Reader reader(space);
  StoreFile file(path);
  reader.attach(file);
  constexpr int facts = 200;
  const double seconds = best_seconds(1, [&] {
    for (int fact = 0; fact < facts; ++fact)
      reader.tell(fmt::format(R"((Inheritance (Concept "concept-{}") (Concept "new")))", fact), "told");
  });
  return report(
      {"one more fact in that .kb, on disk", 1e3 * seconds / facts, "ms", Better::Lower, "", 0, 10});
}

bool measure_atomese_and_exports() {
  const testing::Scratch scratch;
  const std::string text =
      scratch.write("facts.scm", facts_as("(InheritanceLink (stv {2} {3})\n  (ConceptNode \"concept-{0}\")\n "
                                          " (ConceptNode \"concept-{1}\"))\n"));
  const double text_seconds = seconds_to_load(text);
  bool met = report({fmt::format("load {} MB of Atomese", std::filesystem::file_size(text) / 1'000'000),
                     text_seconds, "s", Better::Lower, "AtomSpace", peer_seconds, 15});

  AtomSpace space;
  Reader(space).load_file(text);
  for (const Format format :
       {Format::Store, Format::Protobuf, Format::Atomese, Format::Tsv, Format::JsonLines}) {
    const std::string name = fmt::format("export.{}", extension_of(format));
    const double seconds = best_seconds(3, [&] {
      OutputFile file(scratch.path(name));
      export_base(space, {.format = format}, [&](std::string_view bytes) { file.write(bytes); });
      file.commit();
    });
    report({fmt::format("write {}, {} MB", name, std::filesystem::file_size(scratch.path(name)) / 1'000'000),
            seconds, "s", Better::Lower});
    met &= report({"load " + name, seconds_to_load(scratch.path(name)), "s", Better::Lower, "the text",
                   text_seconds, format == Format::Store ? 3.0 : 0});
  }
  return measure_session(scratch.path("export.kb")) && met;
}

}  // namespace
}  // namespace credence::bench

int main() {
  using namespace credence::bench;
  bool met = measure_atomese_and_exports();
  met &= measure_reading("triples.tsv", "concept-{0}\trelation-{4}\tconcept-{1}\t{2}\n", 2);
  met &= measure_reading("triples.nt", "<x:concept-{0}> <x:relation-{4}> <x:concept-{1}> .\n", 0);
  met &= measure_reading("sentences.metta",
                         "(Sentence ((Inheritance concept-{0} concept-{1}) (stv {2} {3})) ({4}))\n", 0);
  return met ? 0 : 1;
}
