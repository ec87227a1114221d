// A stored base loses nothing to what its host program does: threads, forks, links and cancelled tasks.
#include <fcntl.h>
#include <oneapi/tbb/task_group.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <functional>

#include "catch.hpp"
#include "credence/credence.hpp"
#include "scratch.hpp"

namespace credence::testing {
namespace {

std::size_t asserted_in(const std::string& path) {
  KnowledgeBase base;
  base.load(path);
  return base.stats().asserted;
}

bool is_refused(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace

TEST_CASE("No use of a base ends the locks that SQLite holds on it in this process") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  std::filesystem::create_symlink(path, scratch.path("link.scm"));
  KnowledgeBase::open(path).tell(inheritance("a", "b"));
  const std::vector<std::function<void()>> uses{
      [&] { CHECK(asserted_in(path) == 1); },
      [&] { CHECK(asserted_in(scratch.path("link.scm")) == 1); },
      [&] { CHECK(as_stored_in(path).k == 1); },
      [&] { CHECK(KnowledgeBase::open(path).stats().asserted == 1); },
      [&] { CHECK(is_refused([&] { KnowledgeBase().ask(Questions{.files = {path}}); })); },
      [&] { CHECK(is_refused([&] { KnowledgeBase().save(path); })); }};
  const int onlooker = open(path.c_str(), O_RDWR | O_CLOEXEC);
  for (std::size_t use = 0; use < uses.size(); ++use) {
    CAPTURE(use);
    // This stands for a thread that is in the middle of a change.
    sqlite3* writer = nullptr;
    sqlite3_open(path.c_str(), &writer);
    REQUIRE(sqlite3_exec(writer, "BEGIN IMMEDIATE", nullptr, nullptr, nullptr) == SQLITE_OK);
    uses[use]();
    struct flock found {};
    found.l_type = F_RDLCK;
    REQUIRE(fcntl(onlooker, F_OFD_GETLK, &found) == 0);
    CHECK(found.l_type == F_WRLCK);
    sqlite3_close(writer);
  }
  close(onlooker);
}

TEST_CASE("A session takes no flock on its base, which on NFS would lock SQLite out") {
  const Scratch scratch;
  const KnowledgeBase base = KnowledgeBase::open(scratch.path("base.kb"));
  const int file = open(scratch.path("base.kb").c_str(), O_RDONLY | O_CLOEXEC);
  CHECK(flock(file, LOCK_EX | LOCK_NB) == 0);
  close(file);
}

TEST_CASE("A forked child is refused, and its end leaves the session whole") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  KnowledgeBase base = KnowledgeBase::open(path);
  base.tell(inheritance("a", "b"));
  base.tell(inheritance("c", "d"));
  const pid_t child = fork();
  if (child == 0) {
    const bool refused = is_refused([&] { base.tell(inheritance("child", "b")); }) &&
                         is_refused([&] { base.retract("told"); }) && base.stats().asserted == 2;
    base = KnowledgeBase();
    _exit(refused ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(is_refused([&] { return KnowledgeBase::open(path); }));
  base.retract_atoms(inheritance("a", "b"));
  CHECK(asserted_in(path) == 1);
}

TEST_CASE("A session does not undo a change that came by another name of the file") {
  const Scratch scratch;
  const std::string path = scratch.path("base.kb");
  KnowledgeBase base = KnowledgeBase::open(path);
  base.tell(inheritance("a", "b"));
  std::filesystem::create_hard_link(path, scratch.path("link.kb"));
  KnowledgeBase::open(scratch.path("link.kb")).tell(inheritance("c", "d"));
  CHECK(is_refused([&] { base.retract_atoms(inheritance("a", "b")); }));
  CHECK(asserted_in(path) == 2);
}

TEST_CASE("A cancelled task group of the host cuts no call short") {
  const Scratch scratch;
  constexpr std::size_t size = 20000;
  std::string text = R"((Inheritance (Concept "a") (Concept "b")) (Inheritance (Concept "b") (Concept "c")))";
  for (std::size_t at = 2; at < size; ++at) text.append(evaluation("p", {std::to_string(at)})) += '\n';
  KnowledgeBase base;
  base.tell(text);
  const std::size_t expected = base.infer().size();
  REQUIRE(expected > 0);

  std::size_t answers = 0;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    for (const char* name : {"base.scm", "base.kb"}) base.save(scratch.path(name));
    answers = base.infer().size();
  });
  CHECK(answers == expected);
  CHECK(asserted_in(scratch.path("base.scm")) == size);
  CHECK(asserted_in(scratch.path("base.kb")) == size);
}

TEST_CASE("What is told without a name is each base's own evidence") {
  const Scratch scratch;
  const AtomText fact = inheritance("a", "b");
  KnowledgeBase first;
  first.tell(fact, {1, 0.5});
  first.save(scratch.path("first.scm"));
  first.load(scratch.path("first.scm"));
  CHECK(first.ask(fact)[0].confidence == 0.5);
  KnowledgeBase second;
  second.tell(fact, {1, 0.5});
  second.load(scratch.path("first.scm"));
  CHECK(second.ask(fact)[0].count == 2);
}

}  // namespace credence::testing
