// Every format that can hold a base gives it back, and no damage to a file does harm.
#include <random>

#include "any_input.hpp"
#include "catch.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace credence::testing {
namespace {

constexpr std::array written_formats{Format::Atomese,  Format::Tsv,   Format::Csv,   Format::JsonLines,
                                     Format::Protobuf, Format::Store, Format::Prolog};

std::string awkward_name(std::mt19937& random) {
  using namespace std::string_view_literals;
  constexpr std::array parts{"a"sv,    " "sv,    "\""sv,       "\\"sv,       "'"sv,
                             "="sv,    "-"sv,    "@"sv,        "# "sv,       ","sv,
                             ";"sv,    "|"sv,    "\t"sv,       "\n"sv,       "\r\n"sv,
                             "\r"sv,   "\0"sv,   "("sv,        ")"sv,        "007"sv,
                             "1e5"sv,  "é"sv,    "🐧"sv,        "\xC2\xA0"sv, "\xEF\xBB\xBF"sv,
                             "head"sv, "TRUE"sv, ";@from 1"sv, "\\x41"sv};
  std::string name;
  for (std::size_t size = random() % 4; size > 0; --size) name += parts[random() % parts.size()];
  return name;
}

Batch::Ref awkward_atom(Batch& batch, std::mt19937& random, int depth) {
  const auto named = [&](Type type) { return batch.node(type, awkward_name(random)); };
  switch (random() % (depth == 0 ? 2 : 6)) {
    case 0:
      return named(Type::Concept);
    case 1:
      return named(batch.type(std::array{"Gene", "lower", "TreeNode", "stv"}[random() % 4]));
    case 2:
      return batch.link(Type::Evaluation,
                        {named(Type::Predicate), named(Type::Concept), named(Type::Concept)});
    case 3:
      return batch.link(random() % 2 == 0 ? Type::Inheritance : Type::Similarity,
                        {named(Type::Concept), named(Type::Concept)});
    default:
      std::vector<Batch::Ref> members(random() % 4);
      for (Batch::Ref& member : members) member = awkward_atom(batch, random, depth - 1);
      return batch.link(batch.type(std::array{"List", "And", "-->", "Gene"}[random() % 4]), members);
  }
}

void fill_awkwardly(Base& base, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform;
  for (int statement = 0; statement < 60; ++statement) {
    Batch batch;
    const Batch::Ref atom = awkward_atom(batch, random, 3);
    const double count =
        std::array{0.0, 9.0, 100 * uniform(random), 1.234, 1e30, 1e-30, certain}[random() % 7];
    batch.claims().push_back({.atom = atom, .value = {uniform(random), count}});
    std::string source = awkward_name(random) + "s";
    std::erase(source, '\0');
    base.reader.tell(std::move(batch), source);
  }
  base.reader.tell(R"((Concept "shaped" (htv 0.3 1 2 0 7)))", "s");
}

}  // namespace

TEST_CASE("A base with awkward names comes back unchanged") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Base base(seed % 2 == 0 ? 1 : 800);
    fill_awkwardly(base, random);
    const AtomId concluded = base.atom(R"((Inheritance (Concept "=x") (Concept "y")))");
    base.space.set_primary(concluded, {0.1, 1.0 / 3});
    for (const Format format : written_formats) {
      CAPTURE(seed, extension_of(format));
      const std::string bytes = base.exported(format);
      CHECK(format_of_content(bytes) == (format == Format::Csv ? Format::Tsv : format));
      Base copy(base.space.k());
      const LoadReport report = copy.load(bytes, format, "export");
      REQUIRE(copy.statements() == base.statements());
      REQUIRE(report.conclusions.size() == 1);
      CHECK(report.conclusions[0].value == TruthValue{0.1, 1.0 / 3});
      CHECK(to_atomese(copy.space, report.conclusions[0].atom) == to_atomese(base.space, concluded));
      CHECK(report.warnings.empty());
    }
  }
}

TEST_CASE("An export beside its source is no new evidence, and yields to an edit") {
  const Scratch scratch;
  for (const Format format : written_formats) {
    CAPTURE(extension_of(format));
    const std::string path = scratch.write("caf\xE9.scm", R"((Concept "a" (stv 1 0.5)))");
    Base base;
    base.reader.load_file(path);
    const std::string exported = base.exported(format);
    base.load(exported, format, "export");
    CHECK(base.facts() == Lines{R"((Concept "a") 1 0.5)"});

    scratch.write("caf\xE9.scm", R"((Concept "a" (stv 0 0.5)))");
    Base later;
    later.load(exported, format, "export");
    CHECK(later.reader.load_file(path).warnings.size() == 1);
    CHECK(later.facts() == Lines{R"((Concept "a") 0 0.5)"});
  }
}

TEST_CASE("A format says what it cannot hold") {
  Base base;
  const AtomId atom = base.load(R"((Concept "a" (stv 1 0.5)))").stated.at(0);
  CHECK(export_losses(base.space, {.format = Format::Atomese}).empty());
  CHECK_THAT(export_losses(base.space, {.format = Format::Tsv}).at(0), ContainsSubstring("column 'atom'"));
  base.space.set_sampled(atom, {0.5, 2}, Histogram{0.5, 0.5}, Histogram{1, 0});
  const std::vector<StoredDerivation> derivations{{"inversion", {atom}, atom}};
  CHECK(export_losses(base.space, {.format = Format::JsonLines, .derivations = derivations}).size() == 2);
  CHECK(export_losses(base.space, {.format = Format::Store, .derivations = derivations}).empty());
  CHECK_THAT(error_of([&] { return base.exported(Format::Turtle); }), ContainsSubstring("only read"));
}

namespace {

std::string with_damage(std::string text, std::mt19937& random) {
  const std::string part = text.substr(random() % text.size(), random() % 8);
  return text.replace(random() % text.size(), random() % 4, part);
}

}  // namespace

TEST_CASE("A declared table with random damage is read whole or refused whole") {
  std::mt19937 random(5);
  const std::string sample = read_file(sample_path("birds.declared"));
  for (int trial = 0; trial < 300; ++trial) {
    const std::string text = with_damage(with_damage(sample, random), random);
    CAPTURE(text);
    REQUIRE(fault_in_declaring(text).empty());
  }
}

TEST_CASE("A text with random damage is read whole or refused whole") {
  std::mt19937 random(4);
  for (const char* name : {"birds.pl", "birds.scm", "birds.metta", "birds.csv", "birds.jsonl", "birds.ttl",
                           "birds.rdf", "birds.obo"}) {
    const std::string sample = read_file(sample_path(name));
    REQUIRE(format_of_content(sample) == (format_of(name) == Format::Csv ? Format::Tsv : format_of(name)));
    for (int trial = 0; trial < 200; ++trial) {
      std::string text = with_damage(sample, random);
      if (trial % 4 == 0) text.resize(random() % text.size());
      CAPTURE(text);
      REQUIRE(
          fault_in_reading(text, *format_of(name), written_formats[trial % written_formats.size()]).empty());
    }
  }
}

}  // namespace credence::testing
