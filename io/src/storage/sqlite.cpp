// Connections that are safe on a stranger's file, and SQLite's faults in the user's terms.
#include "storage/sqlite.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include "storage/header.hpp"

namespace credence {
namespace {

/// A commit waits for readers, and a reader for a commit.
constexpr int patience_in_milliseconds = 30'000;

}  // namespace

Connection::Connection(const std::string& name, int flags) : handle_(nullptr, Closer{getpid()}) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(name.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, patience_in_milliseconds);
  // A file brings its own schema, which must not run anything.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature :
       {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER}) {
    sqlite3_db_config(opened, feature, 0, nullptr);
  }
  execute("PRAGMA cell_size_check = ON");
}

void Connection::Closer::operator()(sqlite3* handle) const {
  if (getpid() == opener) sqlite3_close(handle);
}

sqlite3* Connection::handle() const {
  if (getpid() == handle_.get_deleter().opener) return handle_.get();
  throw Error(Error::Kind::Usage,
              "a forked process cannot change a base that its parent opened; hand the change to the parent");
}

Connection Connection::to_file(const std::string& path) {
  // A relative path could read as a URI, or as ":memory:".
  return {std::filesystem::absolute(path), SQLITE_OPEN_READWRITE};
}

Connection Connection::to_write(const std::string& path) {
  Connection connection(std::filesystem::absolute(path), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  if (sqlite3_db_readonly(connection.handle(), "main") == 1)
    throw Error(Error::Kind::System, "cannot open: the file is read-only");
  return connection;
}

Connection Connection::in_memory() { return {":memory:", SQLITE_OPEN_READWRITE}; }

Connection Connection::to_image(std::string_view image) {
  Connection connection = in_memory();
  const auto size = static_cast<sqlite3_int64>(image.size());
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(image.data()));
  connection.check(
      sqlite3_deserialize(connection.handle_.get(), "main", bytes, size, size, SQLITE_DESERIALIZE_READONLY));
  return connection;
}

void Connection::execute(const char* statements) {
  check(sqlite3_exec(handle(), statements, nullptr, nullptr, nullptr));
}

std::int64_t Connection::number(const char* query) {
  SqlQuery rows(*this, query);
  return rows.step() ? rows.number(0) : 0;
}

void Connection::transact(const char* begin, const std::function<void()>& work) {
  execute(begin);
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);  // it fails where SQLite has done so
    throw;
  }
}

void Connection::serialise(const std::function<void(std::string_view)>& use) {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> image(
      sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
  if (!image)
    throw Error(Error::Kind::Limit,
                "the base does not fit in memory, or packs to more than 2 GiB; write it as .pb");
  use({reinterpret_cast<const char*>(image.get()), static_cast<std::size_t>(size)});
}

void Connection::check(int status) const {
  switch (status) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
      return;
    case SQLITE_NOMEM:
      throw std::bad_alloc();
    case SQLITE_BUSY:
      throw Error(Error::Kind::System, "the base is in use by another program");
    case SQLITE_NOTADB:
      throw Error(Error::Kind::Input, "this is not a stored base, or it is damaged");
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_TOOBIG:
      refuse_damaged("SQLite cannot read its tables");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (const int cause = sqlite3_system_errno(handle_.get()); cause != 0) {
        throw Error(Error::Kind::System, "cannot use the base: " + std::generic_category().message(cause));
      }
      [[fallthrough]];
    default:
      throw Error(Error::Kind::System, fmt::format("cannot use the base: {}", sqlite3_errstr(status)));
  }
}

SqlQuery::SqlQuery(Connection& connection, const char* statement)
    : connection_(connection), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  connection.check(sqlite3_prepare_v2(connection.handle(), statement, -1, &prepared, nullptr));
  handle_.reset(prepared);
}

SqlQuery& SqlQuery::with(std::int64_t number) {
  connection_.check(sqlite3_bind_int64(handle_.get(), ++parameters_, number));
  return *this;
}

SqlQuery& SqlQuery::with(std::string_view bytes) {
  // A null pointer would bind NULL.
  connection_.check(sqlite3_bind_blob64(handle_.get(), ++parameters_, bytes.empty() ? "" : bytes.data(),
                                        bytes.size(), SQLITE_STATIC));
  return *this;
}

bool SqlQuery::step() {
  const int status = sqlite3_step(handle_.get());
  connection_.check(status);
  return status == SQLITE_ROW;
}

std::int64_t SqlQuery::number(int column) const { return sqlite3_column_int64(handle_.get(), column); }

std::string_view SqlQuery::bytes(int column) const {
  const void* data = sqlite3_column_blob(handle_.get(), column);
  return {static_cast<const char*>(data),
          static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void settle_journal(const std::string& path) {
  const std::string journal = path + "-journal";
  std::error_code ignored;
  if (!std::filesystem::exists(journal, ignored)) return;
  try {
    Connection::to_file(path).execute("PRAGMA schema_version");
  } catch (const Error&) {  // the old file is gone or past saving
  }
  std::filesystem::remove(journal, ignored);
}

}  // namespace credence
