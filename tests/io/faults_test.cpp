// Kills, a full disk, and files that are packed or encoded.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <random>
#include <thread>

#include "base.hpp"
#include "catch.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/io/output_file.hpp"
#include "credence/io/store_file.hpp"
#include "scratch.hpp"

namespace credence::testing {
namespace {

std::string numbered_fact(int number) { return fmt::format("(Concept \"{}\" (stv 1 0.5))", number); }

/// While it lives, no file can grow past a size.
class FullDisk {
 public:
  explicit FullDisk(std::size_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit lowered{bytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit usual_{};
  void (*handler_)(int);
};

/// Tells one fact after another, and writes a byte to the pipe after each.
[[noreturn]] void tell_until_killed(const std::string& path, int pipe) {
  try {
    Base base;
    StoreFile file(path);
    for (int number = static_cast<int>(base.reader.attach(file).stated.size());; ++number) {
      base.reader.tell(numbered_fact(number), "told");
      if (write(pipe, "+", 1) != 1) break;
    }
  } catch (const Error&) {  // the exit status shows it
  }
  _exit(1);
}

/// Returns how many statements a writer acknowledged before it was killed.
std::size_t kill_a_writer(const std::string& path, bool await_first, std::chrono::microseconds delay) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const pid_t writer = fork();
  REQUIRE(writer >= 0);
  if (writer == 0) tell_until_killed(path, ends[1]);
  close(ends[1]);
  char byte = 0;
  std::size_t acknowledged = await_first ? read(ends[0], &byte, 1) : 0;
  std::this_thread::sleep_for(delay);
  kill(writer, SIGKILL);
  int status = 0;
  waitpid(writer, &status, 0);
  REQUIRE(WIFSIGNALED(status));
  while (read(ends[0], &byte, 1) == 1) ++acknowledged;
  close(ends[0]);
  return acknowledged;
}

void write_whole(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace

TEST_CASE("200 kills at random moments lose no acknowledged statement", "[slow]") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  std::mt19937 random(5);
  std::size_t stored = 0;
  // A forked child has no workers to hand anything to.
  with_threads(1, [&] {
    for (int round = 0; round < 200; ++round) {
      const std::size_t acknowledged =
          kill_a_writer(path, round % 4 != 3, std::chrono::microseconds(random() % 3000));
      Base base;
      const std::size_t found = base.reader.load_file(path).stated.size();
      REQUIRE(base.facts().size() == found);
      REQUIRE(found >= stored + acknowledged);
      REQUIRE(found <= stored + acknowledged + 1);
      stored = found;
    }
  });
}

TEST_CASE("A full disk leaves a session as it was, and able to go on") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  std::mt19937 random(6);
  std::string many;
  for (int fact = 0; fact < 20000; ++fact) many += numbered_fact(static_cast<int>(random()));
  Base base;
  StoreFile file(path);
  base.reader.attach(file);
  base.load(numbered_fact(1));
  for (const std::size_t room : {0, 4000, 20000, 60000}) {
    std::string message;
    {
      const FullDisk full(room);
      message = error_of([&] { base.load(many); });
    }
    CHECK_THAT(message, ContainsSubstring("base.kb: cannot use the base"));
    Base onlooker;
    onlooker.reader.load_file(path);
    CHECK(onlooker.facts() == facts_of(numbered_fact(1)));
    CHECK(base.facts() == onlooker.facts());
  }
  base.load(numbered_fact(2));
  Base onlooker;
  onlooker.reader.load_file(path);
  CHECK(onlooker.facts() == facts_of(numbered_fact(2)));
}

TEST_CASE("An output file appears whole or not at all") {
  const Scratch scratch;
  const std::string path = scratch.write("out.scm", "old");
  std::string message;
  {
    const FullDisk full(100);
    message = error_of([&] { write_whole(path, std::string(1000, 'x')); });
  }
  CHECK_THAT(message, ContainsSubstring("out.scm: cannot write"));
  CHECK(read_file(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}) == 1);
  write_whole(path, "new");
  CHECK(read_file(path) == "new");
}

TEST_CASE("Files may be packed, in UTF-16, or without a telling name") {
  const Scratch scratch;
  const Lines expected = facts_of(numbered_fact(1));
  const auto facts_in = [](const std::string& path) {
    Base base;
    base.reader.load_file(path);
    return base.facts();
  };
  Base base;
  base.load(numbered_fact(1));
  for (const char* name : {"a.scm.gz", "a.tsv.GZ", "a.kb.gz", "a.pb"}) {
    write_whole(scratch.path(name), base.exported(*format_of(name)));
    CHECK(facts_in(scratch.path(name)) == expected);
    CHECK(facts_in(scratch.write("nameless", read_file(scratch.path(name)))) == expected);
  }
  std::string wide = "\xFF\xFE";
  for (const char letter : numbered_fact(1)) wide += {letter, '\0'};
  CHECK(facts_in(scratch.write("wide.scm", wide)) == expected);

  const std::string cut = scratch.write("cut.scm.gz", read_file(scratch.path("a.scm.gz")).substr(0, 30));
  CHECK_THAT(error_of([&] { facts_in(cut); }), ContainsSubstring("cut.scm.gz: the gzip data is cut off"));
  CHECK_THAT(error_of([&] { facts_in(scratch.path("none.kb")); }), ContainsSubstring("none.kb: cannot open"));
  CHECK_THAT(error_of([&] { facts_in(scratch.write("empty.kb", "")); }),
             ContainsSubstring("not a stored base"));
}

TEST_CASE("A file that unpacks without end is refused", "[slow]") {
  const Scratch scratch;
  const std::string blanks(std::size_t{4} << 20U, ' ');
  gzFile member = gzopen(scratch.path("blank.gz").c_str(), "wb9");
  gzfwrite(blanks.data(), 1, blanks.size(), member);
  gzclose(member);
  const std::string path = scratch.write("bomb.scm.gz", repeated(read_file(scratch.path("blank.gz")), 400));
  CHECK_THAT(error_of([&] { Base().reader.load_file(path); }),
             ContainsSubstring("unpacked size passes the limit"));
}

}  // namespace credence::testing
