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

/// What a file needs beside its lines.
struct Frame {
  std::string opening;
  std::string closing;
  TableMeaning table;
  double facts_per_line = 1;
};

double seconds_to_load(const std::string& path, const TableMeaning& table = {}) {
  return best_seconds(5, [&] {
    AtomSpace space;
    keep(Reader(space).load_file(path, {.table = table}));
  });
}

bool measure_reading(const std::string& name, std::string_view line, double target, const Frame& frame = {}) {
  const testing::Scratch scratch;
  const double seconds = seconds_to_load(
      scratch.write(name.substr(0, name.find(' ')), frame.opening + facts_as(line) + frame.closing),
      frame.table);
  return report({"load " + name, frame.facts_per_line * fact_count / 1e6 / seconds, "M facts/s",
                 Better::Higher, "", 0, target});
}

/// Each line has a key of its own, so that no cell repeats a fact.
bool measure_wide_table() {
  constexpr std::size_t columns = 20;
  std::mt19937 random(1);
  std::string text = "id";
  for (std::size_t column = 0; column < columns; ++column) text += fmt::format(",column-{}", column);
  for (std::size_t cell = 0; cell < 2 * fact_count; ++cell) {
    if (cell % columns == 0) text += fmt::format("\ncase-{}", cell / columns);
    text += cell % 2 == 0 ? fmt::format(",{}", random() % 10000) : fmt::format(",value-{}", random() % 10);
  }
  const testing::Scratch scratch;
  const double seconds = seconds_to_load(scratch.write("wide.csv", text), {.keys = {"id"}});
  return report(
      {"load wide.csv with --key", 2 * fact_count / 1e6 / seconds, "M cells/s", Better::Higher, "", 0, 2});
}

bool measure_other_shapes() {
  bool met = measure_wide_table();
  met &= measure_reading("scores.tsv with --fact", "concept-{0}\tconcept-{1}\t{2}\n", 0,
                         {.table = {.facts = {"binds($1, $2)"}, .strength = "$3"}});
  met &= measure_reading("dated.csv", "concept-{0},relation-{4},concept-{1},2024-03-01T09:{4:02}:00Z\n", 0,
                         {.opening = "head,relation,tail,time\n"});
  met &= measure_reading("nodes.jsonl",
                         R"({{"id": "X:{0}", "category": ["class-{4}"], "taxon": "T:{1}"}})"
                         "\n",
                         0, {.facts_per_line = 2});
  met &= measure_reading("terms.obo", "[Term]\nid: X:{0}\nname: concept {0}\nis_a: X:{1} ! concept {1}\n\n",
                         0, {.facts_per_line = 2});
  return measure_reading(
             "triples.rdf",
             R"(<r:Description r:about="x:concept-{0}"><relation-{4} r:resource="x:concept-{1}"/></r:Description>)"
             "\n",
             0,
             {.opening = R"(<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="x:">)",
              .closing = "</r:RDF>"}) &&
         met;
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
  met &= measure_other_shapes();
  return met ? 0 : 1;
}
