// The system calls behind an atomic replacement.
#include "export/replacement.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <optional>

#include "credence/atomspace/error.hpp"
#include "storage/database.hpp"
#include "text/file_start.hpp"
#include "text/input.hpp"
#include "text/unicode.hpp"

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

std::vector<std::string> told_sources_in(const std::string& base) try {
  return Database::for_reading(base).told_sources();
} catch (const Error& error) {
  if (error.kind() == Error::Kind::System) throw;
  return {};  // a damaged base may be replaced
}

}  // namespace

Replacement::Replacement(const std::string& path) : path_(path) {
  // Even where such a stream leads to a regular file, that file is the caller's log, and must stay.
  if (const std::optional<int> stream = descriptor_named(path)) {
    file_ = Descriptor(fcntl(*stream, F_DUPFD_CLOEXEC, 0));
    if (!file_.is_open()) throw_system_error("write", path);
    return;
  }
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) throw_system_error("write", path);
    return;
  }
  // A rename would not refuse a file that is read-only.
  if (exists && faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) throw_system_error("write", path);
  claim_base();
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

void Replacement::claim_base() {
  if (lock_ || !is_database_file(path_)) return;
  lock_.emplace(path_);
  const std::vector<std::string> told = told_sources_in(path_);
  if (told.empty()) return;
  lock_.reset();
  throw Error(Error::Kind::Usage,
              fmt::format("replacing it would destroy what a session was told, as the source {}, which no "
                          "file holds; write to "
                          "another file, or delete this one first",
                          quoted_for_message(told.front())),
              {path_});
}

void Replacement::commit() {
  if (temporary_.empty()) return;
  if (fsync(file_.number()) != 0) throw_system_error("write", path_);
  // Once it has its name another thread may lock it, and closing it then would end that lock.
  file_ = Descriptor();
  claim_base();  // a session may have made one meanwhile
  if (is_database_file(temporary_)) settle_journal(target_);
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw_system_error("write", path_);
  temporary_.clear();
  lock_.reset();
  const Descriptor folder(open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) fsync(folder.number());
}

}  // namespace credence
