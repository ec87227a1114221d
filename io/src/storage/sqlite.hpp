// The little of SQLite that a stored base needs. Faults throw an Error without a position.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace credence {

class Connection {
 public:
  /// A file that exists. It is only read if it cannot be written.
  static Connection to_file(const std::string& path);
  /// A file that can be written, which is made if there is none.
  static Connection to_write(const std::string& path);
  /// The bytes of a file, which must outlive the connection.
  static Connection to_image(std::string_view image);
  static Connection in_memory();

  void execute(const char* statements);
  /// The first column of the first row.
  [[nodiscard]] std::int64_t number(const char* query);
  /// Calls `work` between `begin` and a commit, and undoes it if either throws.
  void transact(const char* begin, const std::function<void()>& work);
  /// Calls `use` with the bytes that a file of this database would have.
  void serialise(const std::function<void(std::string_view)>& use);

 private:
  friend class SqlQuery;
  Connection(const std::string& name, int flags);
  void check(int status) const;

  /// A connection must not be used after a fork, nor even closed ("How To Corrupt An SQLite Database File",
  /// 2.6).
  struct Closer {
    pid_t opener;
    void operator()(sqlite3* handle) const;
  };

  [[nodiscard]] sqlite3* handle() const;

  std::unique_ptr<sqlite3, Closer> handle_;
};

class SqlQuery {
 public:
  SqlQuery(Connection& connection, const char* statement);

  /// Each fills the next parameter. Bytes must stay as they are until the last row.
  SqlQuery& with(std::int64_t number);
  SqlQuery& with(std::string_view bytes);
  /// Returns whether there is another row.
  bool step();
  [[nodiscard]] std::int64_t number(int column) const;
  /// Valid until the next step.
  [[nodiscard]] std::string_view bytes(int column) const;

 private:
  Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int parameters_ = 0;
};

/// Before another file takes the place of a database: finishes the rollback that a killed writer left,
/// which SQLite would otherwise apply to the new file.
void settle_journal(const std::string& path);

}  // namespace credence
