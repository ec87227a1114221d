// The .kb container: compressed records in one SQLite file, filed under the source that brought them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "credence/io/export.hpp"
#include "parsing/citations.hpp"
#include "parsing/parsing.hpp"
#include "storage/rows.hpp"
#include "storage/sqlite.hpp"
#include "storage/writer_lock.hpp"

namespace credence {

/// One thread at a time may use it. Faults throw an Error that names the file, and change nothing.
class Database {
 public:
  /// What one carrier says or, under an empty name, what was last inferred.
  struct Part {
    Source carrier;
    Parsed parsed;
  };

  struct Change {
    std::vector<std::string> dropped;  ///< carriers, whose earlier rows go
    std::vector<ExportRow> rows;       ///< statements and conclusions, those of one carrier together
    std::span<const StoredDerivation> derivations;
  };

  [[nodiscard]] static Database for_session(const std::string& path);
  [[nodiscard]] static Database for_reading(const std::string& path);
  /// The bytes must outlive it.
  [[nodiscard]] static Database of_image(std::string_view image, const std::string& file);
  static void write_image(const AtomSpace& space, std::vector<ExportRow> rows, const ExportOptions& options,
                          const Sink& sink);

  /// Removes the journal.
  void end_session() noexcept;

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const StoredSettings& settings() const { return settings_; }
  void save_settings(const StoredSettings& settings);

  /// All of it, checked, in the order in which it was stored.
  [[nodiscard]] std::vector<Part> read(const RunControl& control);
  /// Any change of evidence drops what was inferred before it.
  void commit(const AtomSpace& space, const Change& change);

  [[nodiscard]] bool is_of_older_version() const;
  /// Takes a change that stores all evidence anew, and keeps what was inferred from it.
  void upgrade(const AtomSpace& space, const Change& change);

  /// What sessions brought in that no file holds: what they were told, and files that have since gone.
  [[nodiscard]] std::vector<std::string> told_sources();

 private:
  /// The records of one carrier, or of what was inferred.
  struct Run {
    std::string carrier;
    std::string key;  ///< the carrier as it is written
    bool told = false;
    std::vector<std::string> records;
  };
  using CarrierOf = std::function<const Source&(SourceId)>;

  Database(std::string file, Connection connection, std::unique_ptr<WriterLock> lock = {})
      : file_(std::move(file)),
        citations_(holder_at(file_)),
        lock_(std::move(lock)),
        connection_(std::move(connection)) {}

  void create_tables();
  void read_header();
  void write_header(const StoredSettings& settings);
  [[nodiscard]] std::vector<Run> encode(const AtomSpace& space, const Change& change,
                                        const CarrierOf& carrier_of) const;
  /// Drops the rows of the carriers and appends the runs, in one transaction that begins with `prepare`.
  void write(std::span<const std::string> dropped, std::span<const Run> runs, double k,
             const std::function<std::uint64_t()>& prepare);
  /// These, like `prepare`, return what they change the digest by.
  std::uint64_t drop(std::string_view key);
  std::uint64_t append(const Run& run);

  std::string file_;
  Citations citations_;
  std::unique_ptr<WriterLock> lock_;  ///< of a session; it outlasts the connection
  Connection connection_;
  std::int64_t version_ = 0;
  std::int64_t journal_limit_ = -1;
  StoredSettings settings_;
  std::uint64_t digest_ = 0;  ///< as this connection last saw it
  /// By carrier, how its rows name it. That depends on where the base lay when they were written.
  std::map<std::string, std::set<std::string>> keys_;
};

}  // namespace credence
