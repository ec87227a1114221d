// An flock on an empty file. The system ends it with the process, so a file that a kill leaves is harmless.
#include "storage/writer_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "credence/atomspace/error.hpp"
#include "text/input.hpp"

namespace credence {
namespace {

bool is_named(const Descriptor& file, const std::string& path) {
  struct stat held {};
  struct stat named {};
  return fstat(file.number(), &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

WriterLock::WriterLock(const std::string& base) {
  std::error_code error;
  path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(base, error), error).string() + "-lock";
  errno = error.value();
  if (error) throw_system_error("open", base);
  // The last holder removes the file, and may do so between our opening it and locking it.
  do {
    int number = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    // Another user's file can be locked without writing to it, except on NFS.
    if (number < 0 && errno == EACCES) number = open(path_.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    if (number < 0) throw_system_error("open", base);
    file_ = Descriptor(number);
    if (flock(number, LOCK_EX | LOCK_NB) == 0) continue;
    if (errno != EWOULDBLOCK) throw_system_error("lock", base);
    throw Error(Error::Kind::System, "it is in use by another session or writer", {base});
  } while (!is_named(file_, path_));
}

WriterLock::~WriterLock() {
  if (getpid() == owner_) unlink(path_.c_str());
}

}  // namespace credence
