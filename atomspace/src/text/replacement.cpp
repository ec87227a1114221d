// The system calls behind an atomic replacement.
#include "text/replacement.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>

#include "text/input.hpp"

namespace credence {

Replacement::Replacement(const std::string& path) : path_(path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) {
    // Opening it also refuses a file that is read-only, which a rename would not.
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) throw_system_error("write", path);
    if (!S_ISREG(old.st_mode)) return;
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
  if (fsync(file_.number()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw_system_error("write", path_);
  }
  temporary_.clear();
  const Descriptor folder(open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) fsync(folder.number());
}

}  // namespace credence
