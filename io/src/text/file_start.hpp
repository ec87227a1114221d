// Looks at the start of a file that may be a stored base, without ending the locks on it.
#pragma once

#include <cstddef>
#include <string>

namespace credence {

/// Up to `size` bytes of a regular file. Empty for anything else, of which nothing is then used up.
/// SQLite reads them, since closing a file by other means ends every lock that this process has on it
/// ("How To Corrupt An SQLite Database File", 2.2).
[[nodiscard]] std::string start_of_file(const std::string& path, std::size_t size);

/// Whether the path names a regular file that begins like a database, and holds a page or more.
[[nodiscard]] bool is_database_file(const std::string& path);

}  // namespace credence
