// The tables of a .kb file. SQLite makes commits atomic, zstd checks each record, and a digest of all rows
// shows when one is lost, moved or out of date.
#include "storage/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "credence/atomspace/parallel.hpp"
#include "parsing/source_name.hpp"
#include "storage/block_decoder.hpp"
#include "storage/block_encoder.hpp"
#include "storage/block_rows.hpp"
#include "storage/compression.hpp"
#include "storage/header.hpp"

namespace credence {
namespace {

constexpr std::int64_t application_id = 0x43726564;  // "Cred"
constexpr std::int64_t kept_journal_bytes = 65536;
constexpr std::string_view inference_key;
constexpr const char* create_told_table = "CREATE TABLE told (carrier BLOB PRIMARY KEY) WITHOUT ROWID";

/// A base that is written from another goes on with that one's `shell`, as a copy of the file would. This
/// gives the default sources that it takes over: those of which the space knows just one, beside
/// what the same base was told under version 1.
std::map<SourceId, Source> inherited_sources(const AtomSpace& space) {
  std::map<SourceId, Source> inherited;
  for (const std::string_view name : default_sources) {
    const std::vector<SourceId> found = space.find_sources(name);
    const auto is_plain = [&](SourceId id) {
      const Source& source = space.source_info(id);
      return source.name == name && !source.original && source.carrier == space.source_info(found[0]).carrier;
    };
    const auto has_id = [&](SourceId id) { return space.source_info(id).id != 0; };
    if (!std::ranges::all_of(found, is_plain) || std::ranges::count_if(found, has_id) > 1) continue;
    for (const SourceId id : found) inherited[id].carrier = name;
  }
  return inherited;
}

/// Version 1 does not say which file held a row that names its own source, but files it under that table.
void credit_rows_to_their_table(CarriedBlocks& run) {
  const std::optional<Format> format = run.carrier.starts_with('/') ? format_of(run.carrier) : std::nullopt;
  if (format != Format::Tsv && format != Format::Csv && format != Format::JsonLines) return;
  for (ParsedBlock& block : run.blocks) block.original = run.carrier;
}

}  // namespace

Database Database::for_session(const std::string& path) {
  auto lock = std::make_unique<WriterLock>(path);
  return in_file(path, [&] {
    Database database(path, Connection::to_write(path), std::move(lock));
    // SQLite finds no page in a file of one byte either.
    std::error_code ignored;
    if (database.connection_.number("PRAGMA page_count") == 0 && std::filesystem::is_empty(path, ignored))
      database.create_tables();
    database.read_header();
    // A journal that stays for the session spares each commit the syncing of the folder.
    database.connection_.execute(
        "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA journal_mode = PERSIST");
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
  const std::map<SourceId, Source> inherited = inherited_sources(space);
  const auto carrier_of = [&](SourceId source) -> const Source& {
    const auto found = inherited.find(source);
    return found != inherited.end() ? found->second : space.source_info(source);
  };
  const auto by_carrier = [&](const ExportRow& left, const ExportRow& right) {
    if (left.concluded || right.concluded) return !left.concluded;
    return left.statement.source != right.statement.source &&
           carrier_of(left.statement.source).carrier < carrier_of(right.statement.source).carrier;
  };
  if (!std::is_sorted(rows.begin(), rows.end(), by_carrier))
    std::stable_sort(rows.begin(), rows.end(), by_carrier);
  Database database({}, Connection::in_memory());
  database.citations_ = Citations(holder_at(options.path));
  database.create_tables();
  database.save_settings(options.settings);
  database.write(
      {}, database.encode(space, {.rows = std::move(rows), .derivations = options.derivations}, carrier_of),
      space.k(), [] { return 0; });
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
    connection_.execute(create_told_table);
    write_header({});
  });
}

void Database::read_header() {
  if (connection_.number("PRAGMA application_id") != application_id) {
    throw Error(Error::Kind::Input, "this is not a stored base, or it is damaged");
  }
  version_ = connection_.number("PRAGMA user_version");
  check_version(version_);
  SqlQuery row(connection_, "SELECT header, digest FROM base");
  if (!row.step()) refuse_damaged("it has no header");
  settings_ = decode_header(Decompressor().unpack(row.bytes(0)));
  digest_ = row.number(1);
}

void Database::write_header(const StoredSettings& settings) {
  std::string record = encode_header(settings);
  compress(record);
  SqlQuery(connection_, "UPDATE base SET header = ?").with(record).step();
}

void Database::save_settings(const StoredSettings& settings) {
  StoredSettings merged = settings;
  if (const auto k = settings_.find("k"); k != settings_.end()) merged["k"] = k->second;
  if (const auto prefixes = settings_.find(prefix_setting); prefixes != settings_.end())
    merged.insert(*prefixes);
  in_file(file_, [&] { write_header(merged); });
  settings_ = std::move(merged);
}

std::vector<Database::Part> Database::read(const RunControl& control) {
  return in_file(file_, [&] {
    BlockParser parser;
    std::vector<CarriedBlocks> runs;
    connection_.transact("BEGIN", [&] { runs = read_block_rows(connection_, parser); });
    if (version_ == 1) std::ranges::for_each(runs, credit_rows_to_their_table);
    std::vector<Part> parts(runs.size());
    parallel_each(runs.size(), 1,
                  [&](std::size_t at) { parts[at].parsed = decode_blocks(runs[at].blocks, control); });
    for (std::size_t at = 0; at < runs.size(); ++at) {
      parts[at].carrier = citations_.read_carrier(runs[at].carrier);
      keys_[parts[at].carrier.name].insert(runs[at].carrier);
    }
    return parts;
  });
}

void Database::commit(const AtomSpace& space, const Change& change) {
  const auto carrier_of = [&](SourceId source) -> const Source& { return space.source_info(source); };
  write(change.dropped, encode(space, change, carrier_of), space.k(), [&] { return drop(inference_key); });
}

bool Database::is_of_older_version() const { return version_ < format_version; }

void Database::upgrade(const AtomSpace& space, const Change& change) {
  const auto carrier_of = [&](SourceId source) -> const Source& { return space.source_info(source); };
  write(change.dropped, encode(space, change, carrier_of), space.k(), [&] {
    if (version_ == 1) connection_.execute(create_told_table);
    connection_.execute(fmt::format("PRAGMA user_version = {}", format_version).c_str());
    write_header(settings_);
    return 0;
  });
  version_ = format_version;
}

std::vector<std::string> Database::told_sources() {
  return in_file(file_, [&] {
    // Version 1 does not say what a session wrote, so there it is all that no file brought.
    SqlQuery keys(
        connection_,
        version_ == 1
            ? "SELECT DISTINCT carrier FROM blocks WHERE hex(substr(carrier, 1, 1)) NOT IN ('', '2F')"
            : "SELECT carrier FROM told");
    std::vector<std::string> names;
    while (keys.step()) {
      const Source carrier = citations_.read_carrier(keys.bytes(0));
      std::error_code ignored;
      if (carrier.carrier_place == 0)
        names.insert(names.begin(), shown_source(carrier.name));  // First: it never had a file.
      else if (!std::filesystem::exists(carrier.name, ignored))
        names.push_back(shown_source(carrier.name));
    }
    return names;
  });
}

std::vector<Database::Run> Database::encode(const AtomSpace& space, const Change& change,
                                            const CarrierOf& carrier_of) const {
  static const Source inference;
  const auto source_of = [&](const ExportRow& row) -> const Source& {
    return row.concluded ? inference : carrier_of(row.statement.source);
  };
  std::vector<Run> runs;
  for (std::span<const ExportRow> rest = change.rows; !rest.empty();) {
    const Source& first = source_of(rest.front());
    const auto end =
        std::adjacent_find(rest.begin(), rest.end(), [&](const ExportRow& row, const ExportRow& next) {
          return (next.statement.source != row.statement.source || next.concluded != row.concluded) &&
                 source_of(next).carrier != first.carrier;
        });
    const auto size = std::min<std::size_t>(end - rest.begin() + 1, rest.size());
    runs.push_back({first.carrier, citations_.write_carrier(first), lock_ && !rest.front().concluded,
                    encode_blocks(space, rest.first(size), {}, citations_, compress)});
    rest = rest.subspan(size);
  }
  runs.push_back({.records = encode_blocks(space, {}, change.derivations, citations_, compress)});
  return runs;
}

void Database::write(std::span<const std::string> dropped, std::span<const Run> runs, double k,
                     const std::function<std::uint64_t()>& prepare) {
  StoredSettings settings = with_k(settings_, k);
  std::uint64_t digest = digest_;
  in_file(file_, [&] {
    // The journal keeps a copy of each page that changes, so after a deletion it is emptied.
    if (const std::int64_t limit = dropped.empty() ? kept_journal_bytes : 0; limit != journal_limit_)
      journal_limit_ = connection_.number(fmt::format("PRAGMA journal_size_limit = {}", limit).c_str());
    connection_.transact("BEGIN IMMEDIATE", [&] {
      // A change rests on what is in memory. It would undo one that got past the lock, as by a hard link.
      if (static_cast<std::uint64_t>(connection_.number("SELECT digest FROM base")) != digest_)
        throw Error(Error::Kind::System, "another program has changed the base; open it again");
      digest += prepare();
      if (settings != settings_) write_header(settings);
      for (const std::string& carrier : dropped) {
        for (const std::string& key : keys_[carrier]) digest += drop(key);
      }
      for (const Run& run : runs) digest += append(run);
      SqlQuery(connection_, "UPDATE base SET digest = ?").with(static_cast<std::int64_t>(digest)).step();
    });
  });
  settings_ = std::move(settings);
  digest_ = digest;
}

std::uint64_t Database::drop(std::string_view key) {
  std::uint64_t digest = 0;
  SqlQuery rows(connection_, "DELETE FROM blocks WHERE carrier = ? RETURNING digest");
  for (rows.with(key); rows.step();) digest -= rows.number(0);
  if (key != inference_key) SqlQuery(connection_, "DELETE FROM told WHERE carrier = ?").with(key).step();
  return digest;
}

std::uint64_t Database::append(const Run& run) {
  keys_[run.carrier].insert(run.key);
  if (run.told) SqlQuery(connection_, "INSERT OR IGNORE INTO told VALUES (?)").with(run.key).step();
  std::uint64_t total = 0;
  for (const std::string& record : run.records) {
    const auto id =
        static_cast<std::int64_t>(connection_.number("SELECT max(id) FROM blocks") + std::uint64_t{1});
    const std::uint64_t digest = row_digest(id, run.key, record);
    SqlQuery(connection_, "INSERT INTO blocks VALUES (?, ?, ?, ?)")
        .with(id)
        .with(run.key)
        .with(static_cast<std::int64_t>(digest))
        .with(record)
        .step();
    total += digest;
  }
  return total;
}

}  // namespace credence
