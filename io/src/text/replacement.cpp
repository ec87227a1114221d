// The system calls behind an atomic replacement.
#include "text/replacement.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <optional>

#include "credence/atomspace/error.hpp"
#include "storage/sqlite.hpp"
#include "text/input.hpp"

namespace credence {

namespace {

/// The open stream that a path such as /dev/stdout stands for.
std::optional<int> descriptor_named(std::string_view path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (!path.starts_with("/dev/fd/") && !path.starts_with("/proc/self/fd/")) return std::nullopt;
  int number = -1;
  std::from_chars(path.data() + path.rfind('/') + 1, path.data() + path.size(), number);
  return number;
}

}  // namespace

void lock_for_writing(const Descriptor& file, const std::string& path) {
  struct stat held {};
  struct stat named {};
  const bool locked = flock(file.number(), LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno != EWOULDBLOCK) throw_system_error("lock", path);
  // The last holder may have put another file in its place.
  if (locked && fstat(file.number(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
      held.st_ino == named.st_ino)
    return;
  throw Error(Error::Kind::System, "it is in use by another session or writer", {path});
}

Replacement::Replacement(const std::string& path) : path_(path) {
  // Even where such a stream leads to a regular file, that file is the caller's log, and must stay.
  if (const std::optional<int> stream = descriptor_named(path)) {
    file_ = Descriptor(fcntl(*stream, F_DUPFD_CLOEXEC, 0));
    if (!file_.is_open()) throw_system_error("write", path);
    return;
  }
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) {
    // Opening it also refuses a file that is read-only, which a rename would not.
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) throw_system_error("write", path);
    if (!S_ISREG(old.st_mode)) return;
    old_file_ = std::move(file_);
    lock_for_writing(old_file_, path);
  }
  // A symbolic link stays, and its target is replaced.
  std::error_code error;
  target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  errno = error.value();
  if (error) throw_system_error("write", path);

  for (unsigned attempt = 0; temporary_.empty(); ++attempt) {
    const auto candidate = target_.parent_path() / fmt::format(".credence-{}-{}.tmp", getpid(), attempt);
    const int number = open(candidate.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (number < 0 && errno != EEXIST) throw_system_error("write", path);
    file_ = Descriptor(number);
    if (file_.is_open()) temporary_ = candidate;
  }
  if (exists) fchmod(file_.number(), old.st_mode & ACCESSPERMS);
}

Replacement::~Replacement() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::commit() {
  if (temporary_.empty()) return;
  if (is_database_file(temporary_)) settle_journal(target_);
  if (fsync(file_.number()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw_system_error("write", path_);
  }
  temporary_.clear();
  old_file_ = Descriptor();
  const Descriptor folder(open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) fsync(folder.number());
}

}  // namespace credence
