// Reads through SQLite's own file system layer.
#include "text/file_start.hpp"

#include <sqlite3.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <vector>

#include "credence/io/format.hpp"

namespace credence {
namespace {

/// SQLite's default, which every base has.
constexpr std::uintmax_t page_bytes = 4096;

}  // namespace

std::string start_of_file(const std::string& path, std::size_t size) {
  struct stat status {};
  if (path == "-" || lstat(path.c_str(), &status) != 0) return {};
  // SQLite wants a full path, which does not end in a symbolic link.
  std::error_code error;
  if (S_ISLNK(status.st_mode)) return start_of_file(std::filesystem::canonical(path, error), size);
  const std::string full =
      path.starts_with('/') ? path : std::filesystem::current_path(error).string() + '/' + path;
  if (error || !S_ISREG(status.st_mode)) return {};
  sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
  const auto* name = sqlite3_create_filename(full.c_str(), "", "", 0, nullptr);
  if (system == nullptr || name == nullptr) throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(char*)> owner(const_cast<char*>(name),
                                                     [](char* owned) { sqlite3_free_filename(owned); });
  std::vector<std::max_align_t> storage(system->szOsFile / sizeof(std::max_align_t) + 1);
  auto* file = reinterpret_cast<sqlite3_file*>(storage.data());
  std::string start(std::min(size, static_cast<std::size_t>(status.st_size)), '\0');
  int flags = SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_READONLY;
  const bool read = system->xOpen(system, name, file, flags, &flags) == SQLITE_OK &&
                    file->pMethods->xRead(file, start.data(), static_cast<int>(start.size()), 0) == SQLITE_OK;
  if (file->pMethods != nullptr) file->pMethods->xClose(file);
  return read ? start : std::string();
}

bool is_database_file(const std::string& path) {
  // Asking SQLite would be a good part of loading a small file.
  std::error_code ignored;
  if (std::filesystem::file_size(path, ignored) < page_bytes) return false;
  return format_of_content(start_of_file(path, 16)) == Format::Store;
}

}  // namespace credence
