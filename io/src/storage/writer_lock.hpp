// Keeps all other writers from a stored base. SQLite locks the base itself, for one transaction at a time,
// and a second kind of lock on that file would clash with its locks on NFS. So this one is on a file beside
// it.
#pragma once

#include <sys/types.h>

#include <string>

#include "text/descriptor.hpp"

namespace credence {

class WriterLock {
 public:
  /// Throws an Error that names the base if another writer holds it, in this process or any other.
  explicit WriterLock(const std::string& base);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

 private:
  std::string path_;
  Descriptor file_;
  pid_t owner_ = getpid();
};

}  // namespace credence
