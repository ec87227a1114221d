// The tables of a .kb file. SQLite makes commits atomic, zstd checks each record, and a digest of all rows
// shows when one is lost, moved or out of date.
#include "storage/database.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "storage/block_decoder.hpp"
#include "storage/block_encoder.hpp"
#include "storage/block_rows.hpp"
#include "storage/compression.hpp"
#include "storage/header.hpp"
#include "text/replacement.hpp"

namespace credence {
namespace {

constexpr std::int64_t application_id = 0x43726564;  // "Cred"
constexpr std::string_view inference_carrier;

std::string_view carrier_of(const AtomSpace& space, const ExportRow& row) {
  return row.concluded ? inference_carrier : space.source_info(row.statement.source).carrier;
}

struct StoredRun {
  std::string carrier;
  std::vector<std::string> records;
};

}  // namespace

Database Database::for_session(const std::string& path) {
  Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock.is_open()) throw_system_error("open", path);
  lock_for_writing(lock, path);
  return in_file(path, [&] {
    Database database(path, Connection::to_file(path), std::move(lock));
    if (database.connection_.number("PRAGMA page_count") == 0 &&
        lseek(database.lock_.number(), 0, SEEK_END) == 0)
      database.create_tables();
    database.read_header();
    // A journal that stays for the session spares each commit the syncing of the folder.
    database.connection_.execute(
        "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA journal_mode = PERSIST; PRAGMA "
        "journal_size_limit = 65536");
    return database;
  });
}

void Database::end_session() noexcept {
  try {
    connection_.execute("PRAGMA journal_mode = DELETE");
  } catch (const std::exception&) {  // a journal that is left over does no harm
  }
}

Database Database::for_reading(const std::string& path) {
  return in_file(path, [&] {
    Database database(path, Connection::to_file(path));
    database.read_header();
    return database;
  });
}

Database Database::of_image(std::string_view image, const std::string& file) {
  return in_file(file, [&] {
    if (image.empty()) {
      throw Error(Error::Kind::Input,
                  "this is not a stored base: the file is empty; `credence shell` would start a base in it");
    }
    Database database(file, Connection::to_image(image));
    database.read_header();
    return database;
  });
}

void Database::write_image(const AtomSpace& space, std::vector<ExportRow> rows, const ExportOptions& options,
                           const Sink& sink) {
  const auto by_carrier = [&](const ExportRow& left, const ExportRow& right) {
    return left.concluded != right.concluded ? right.concluded
                                             : left.statement.source != right.statement.source &&
                                                   carrier_of(space, left) < carrier_of(space, right);
  };
  if (!std::is_sorted(rows.begin(), rows.end(), by_carrier))
    std::stable_sort(rows.begin(), rows.end(), by_carrier);
  Database database({}, Connection::in_memory());
  database.holder_ = holder_at(options.path);
  database.create_tables();
  database.save_settings(options.settings);
  database.commit(space, {.rows = std::move(rows), .derivations = options.derivations});
  database.connection_.serialise(sink);
}

void Database::create_tables() {
  connection_.transact("BEGIN IMMEDIATE", [&] {
    connection_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};"
                                    "CREATE TABLE base (header BLOB NOT NULL, digest INTEGER NOT NULL);"
                                    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, carrier BLOB NOT NULL, "
                                    "digest INTEGER NOT NULL, record BLOB NOT NULL);"
                                    "CREATE INDEX blocks_by_carrier ON blocks (carrier);"
                                    "INSERT INTO base VALUES (x'', 0)",
                                    application_id, format_version)
                            .c_str());
    write_header({});
  });
}

void Database::read_header() {
  if (connection_.number("PRAGMA application_id") != application_id) {
    throw Error(Error::Kind::Input, "this is not a stored base, or it is damaged");
  }
  check_version(connection_.number("PRAGMA user_version"));
  SqlQuery row(connection_, "SELECT header FROM base");
  if (!row.step()) refuse_damaged("it has no header");
  settings_ = decode_header(Decompressor().unpack(row.bytes(0)));
}

void Database::write_header(const StoredSettings& settings) {
  std::string record = encode_header(settings);
  compress(record);
  SqlQuery(connection_, "UPDATE base SET header = ?").with(record).step();
}

void Database::save_settings(const StoredSettings& settings) {
  StoredSettings merged = settings;
  if (const auto k = settings_.find("k"); k != settings_.end()) merged["k"] = k->second;
  in_file(file_, [&] { write_header(merged); });
  settings_ = std::move(merged);
}

std::vector<Database::Part> Database::read(const RunControl& control) {
  return in_file(file_, [&] {
    BlockParser parser;
    std::vector<CarriedBlocks> runs;
    connection_.transact("BEGIN", [&] { runs = read_block_rows(connection_, parser); });
    std::vector<Part> parts(runs.size());
    parallel_each(runs.size(), 1, [&](std::size_t at) {
      parts[at] = {runs[at].carrier, decode_blocks(runs[at].blocks, control)};
    });
    return parts;
  });
}

void Database::commit(const AtomSpace& space, const Change& change) {
  std::vector<StoredRun> runs;
  for (std::span<const ExportRow> rest = change.rows; !rest.empty();) {
    const std::string_view carrier = carrier_of(space, rest.front());
    const auto end = std::find_if(rest.begin(), rest.end(),
                                  [&](const ExportRow& row) { return carrier_of(space, row) != carrier; });
    runs.push_back({anchored(std::string(carrier), holder_),
                    encode_blocks(space, {rest.begin(), end}, {}, holder_, compress)});
    rest = {end, rest.end()};
  }
  runs.push_back(
      {std::string(inference_carrier), encode_blocks(space, {}, change.derivations, holder_, compress)});

  StoredSettings settings = with_k(settings_, space.k());
  in_file(file_, [&] {
    connection_.transact("BEGIN IMMEDIATE", [&] {
      if (settings != settings_) write_header(settings);
      std::uint64_t digest = connection_.number("SELECT digest FROM base");
      if (change.renamed.empty()) digest += drop(inference_carrier);
      for (const std::string& written : change.renamed) digest += drop(written);
      for (const std::string& carrier : change.dropped) digest += drop(anchored(carrier, holder_));
      for (const StoredRun& run : runs) digest += append(run.carrier, run.records);
      SqlQuery(connection_, "UPDATE base SET digest = ?").with(static_cast<std::int64_t>(digest)).step();
    });
  });
  settings_ = std::move(settings);
}

std::uint64_t Database::drop(std::string_view carrier) {
  std::uint64_t digest = 0;
  SqlQuery rows(connection_, "DELETE FROM blocks WHERE carrier = ? RETURNING digest");
  for (rows.with(carrier); rows.step();) digest -= rows.number(0);
  return digest;
}

std::uint64_t Database::append(std::string_view carrier, std::span<const std::string> blocks) {
  std::uint64_t total = 0;
  for (const std::string& record : blocks) {
    const auto id =
        static_cast<std::int64_t>(connection_.number("SELECT max(id) FROM blocks") + std::uint64_t{1});
    const std::uint64_t digest = row_digest(id, carrier, record);
    SqlQuery(connection_, "INSERT INTO blocks VALUES (?, ?, ?, ?)")
        .with(id)
        .with(carrier)
        .with(static_cast<std::int64_t>(digest))
        .with(record)
        .step();
    total += digest;
  }
  return total;
}

}  // namespace credence
