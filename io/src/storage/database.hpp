// The .kb container: compressed records in one SQLite file, filed under the source that brought them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "credence/io/export.hpp"
#include "export/rows.hpp"
#include "load/anchors.hpp"
#include "load/parsing.hpp"
#include "storage/sqlite.hpp"
#include "text/descriptor.hpp"

namespace credence {

/// One thread at a time may use it. Faults throw an Error that names the file, and change nothing.
class Database {
 public:
  /// What one carrier says or, under an empty name, what was last inferred.
  struct Part {
    std::string carrier;  ///< as it is written, with its anchor
    Parsed parsed;
  };

  struct Change {
    std::vector<std::string> dropped;  ///< carriers, whose earlier rows go
    std::vector<ExportRow> rows;       ///< statements and conclusions, those of one carrier together
    std::span<const StoredDerivation> derivations;
    /// Carriers as they were written, whose rows go. A change that has any leaves the evidence as it was.
    std::vector<std::string> renamed;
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
  [[nodiscard]] const std::string& holder() const { return holder_; }
  [[nodiscard]] const StoredSettings& settings() const { return settings_; }
  void save_settings(const StoredSettings& settings);

  /// All of it, checked, in the order in which it was stored.
  [[nodiscard]] std::vector<Part> read(const RunControl& control);
  /// Any change of evidence drops what was inferred before it.
  void commit(const AtomSpace& space, const Change& change);

 private:
  Database(std::string file, Connection connection, Descriptor lock = Descriptor())
      : file_(std::move(file)),
        holder_(holder_at(file_)),
        lock_(std::move(lock)),
        connection_(std::move(connection)) {}

  void create_tables();
  void read_header();
  void write_header(const StoredSettings& settings);
  /// Each returns what it changes the digest by.
  std::uint64_t drop(std::string_view carrier);
  std::uint64_t append(std::string_view carrier, std::span<const std::string> blocks);

  std::string file_;
  std::string holder_;
  Descriptor lock_;  ///< it must close after the connection, since closing it ends SQLite's locks too
  Connection connection_;
  StoredSettings settings_;
};

}  // namespace credence
