// Stored bases: sessions, versions and damage.
#include <random>

#include "base.hpp"
#include "catch.hpp"
#include "credence/io/output_file.hpp"
#include "credence/io/store_file.hpp"
#include "samples.hpp"
#include "scratch.hpp"
#include "storage/sqlite.hpp"

namespace credence::testing {
namespace {

struct OpenBase : Base {
  explicit OpenBase(const std::string& path) : file(path), restored(reader.attach(file)) {}
  StoreFile file;
  LoadReport restored;
};

/// Makes the same random change for the same seed.
void change_at_random(Base& base, unsigned seed) {
  std::mt19937 random(seed);
  const auto atom = [&] { return fmt::format("(Not (Concept \"{}\")", random() % 6); };
  const auto statement = [&] {
    const std::string opening = atom();
    return opening + fmt::format(" (stv {} 0.5))", random() % 2);
  };
  const std::string source = std::array{"/one", "/two", "told", "export"}[random() % 4];
  switch (random() % 6) {
    case 0:
      base.reader.retract(source);
      break;
    case 1:
      base.reader.retract_atom(base.atom(atom() + ")"));
      break;
    case 2:
      base.load(random() % 4 == 0 ? "" : statement(), Format::Atomese, source);
      break;
    case 3:
      base.load(base.exported(Format::Atomese), Format::Atomese, "export");
      break;
    default:
      base.reader.tell(statement(), source);
  }
}

}  // namespace

TEST_CASE("A session that is reopened agrees with one that never closed") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  Base twin;
  for (unsigned session = 0; session < 25; ++session) {
    OpenBase base(path);
    REQUIRE(base.statements() == twin.statements());
    for (unsigned step = 0; step < 5; ++step) {
      change_at_random(base, 5 * session + step);
      change_at_random(twin, 5 * session + step);
    }
    Base onlooker;
    onlooker.reader.load_file(path);
    REQUIRE(onlooker.statements() == twin.statements());
  }
}

TEST_CASE("Settings and inference are stored, and inference goes when the evidence changes") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  {
    OpenBase base(path);
    const AtomId premise = base.reader.tell(R"((Concept "a" (stv 1 0.5)))", "told").stated.at(0);
    const AtomId conclusion = base.atom(R"((Not (Concept "a")))");
    base.space.set_sampled(conclusion, {0.25, 2}, Histogram{0.75, 0.25}, Histogram{1, 0});
    base.file.save_settings({{"seed", "7"}});
    base.file.save_inference(base.space, std::vector<StoredDerivation>{{"not", {premise}, conclusion}});
    base.reader.tell(R"((Concept "b" (stv 1 1)))", "assumed", {.transient = true});
    base.reader.retract("assumed");
    base.reader.tell(R"((Concept "c" (stv 1 1)))", "assumed", {.transient = true});
  }
  {
    OpenBase base(path);
    CHECK(base.facts() == Lines{R"((Concept "a") 1 0.5)"});
    CHECK(base.file.settings() == StoredSettings{{"k", "1"}, {"seed", "7"}});
    const Conclusion& conclusion = base.restored.conclusions.at(0);
    CHECK(conclusion.atom == base.atom(R"((Not (Concept "a")))"));
    CHECK(conclusion.value == TruthValue{0.25, 2});
    CHECK(conclusion.primary == Histogram{0.75, 0.25});
    CHECK(conclusion.instantaneous == Histogram{1, 0});
    const StoredDerivation& derivation = base.restored.derivations.at(0);
    CHECK(derivation.rule == "not");
    CHECK(derivation.premises == base.restored.stated);
    CHECK(derivation.conclusion == conclusion.atom);
    base.reader.tell(R"((Concept "d" (stv 1 1)))", "told");
  }
  CHECK(OpenBase(path).restored.conclusions.empty());

  Base other(800);
  CHECK_THAT(other.reader.load_file(path).warnings.at(0).message, ContainsSubstring("--k 1"));
}

TEST_CASE("Files of version 1 still open") {
  Base expected;
  expected.load(read_file(sample_path("birds.scm")), Format::Atomese, "birds.scm");
  for (const char* name : {"version-1.kb", "version-1.pb"}) {
    Base base;
    const LoadReport report = base.reader.load_file(sample_path(name));
    CHECK(base.statements() == expected.statements());
    CHECK(report.settings.at("seed") == "7");
    CHECK(stored_settings(sample_path(name)) == report.settings);
    CHECK(report.conclusions.at(0).primary == Histogram{0.25, 0.75});
    CHECK(report.derivations.at(0).rule == "deduction");
    const Position position =
        base.space.position(base.space.statements(report.derivations[0].premises.at(0)).at(0));
    CHECK(describe(position, "here") == "birds.scm:6: here");
  }
}

TEST_CASE("A second writer is told that the base is in use") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  {
    const StoreFile first(path);
    CHECK_THAT(error_of([&] { const StoreFile second(path); }), ContainsSubstring("base.kb: it is in use"));
    CHECK_THAT(error_of([&] { const OutputFile second(path); }), ContainsSubstring("in use"));
  }
  CHECK_NOTHROW(StoreFile(path));
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}) == 1);
}

TEST_CASE("A file that is no base of this version is refused and left alone") {
  const Scratch scratch;
  const auto refusal_after = [&](const char* statement) {
    const std::string path = scratch.write("base.kb", read_file(sample_path("version-1.kb")));
    Connection::to_file(path).execute(statement);
    const std::string before = read_file(path);
    const std::string message = error_of([&] { const OpenBase base(path); });
    return read_file(path) == before ? message : "the file was changed";
  };
  CHECK_THAT(refusal_after("PRAGMA user_version = 4"),
             ContainsSubstring("base.kb: the base has format version 4"));
  CHECK_THAT(refusal_after("PRAGMA application_id = 0"), ContainsSubstring("not a stored base"));
  CHECK_THAT(refusal_after("DELETE FROM blocks WHERE id = 1"), ContainsSubstring("rows are missing"));
  CHECK_THAT(refusal_after("UPDATE blocks SET carrier = x'61'"), ContainsSubstring("checksum"));
  for (const char* text : {"(Concept \"a\")", "x"}) {
    const std::string path = scratch.write("text.kb", text);
    CHECK_THAT(error_of([&] { const StoreFile file(path); }), ContainsSubstring("not a stored base"));
    CHECK(read_file(path) == text);
  }
}

TEST_CASE("A damaged or cut-off base is refused, never misread") {
  for (const char* name : {"version-1.kb", "version-1.pb"}) {
    const std::string whole = read_file(sample_path(name));
    Base expected;
    expected.load(whole, *format_of(name));
    const Lines statements = expected.statements();
    const auto is_safe = [&](const std::string& bytes) {
      Base base;
      const std::string message = error_of([&] { base.load(bytes, *format_of(name)); });
      return message == "no error" ? base.statements() == statements
                                   : message.starts_with("text: ") && base.space.size() == 0;
    };
    for (std::size_t at = 0; at < whole.size(); ++at) {
      // Most of a small database is empty pages.
      if (whole[at] == 0 && at > 100 && at % 97 != 0) continue;
      CAPTURE(name, at);
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
      REQUIRE(is_safe(flipped));
      if (at % 5 == 0) REQUIRE(is_safe(whole.substr(0, at)));
    }
  }
}

}  // namespace credence::testing
