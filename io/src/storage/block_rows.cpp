// SQLite gives one row at a time, so the workers take turns: each fetches a row while the others unpack
// theirs.
#include "storage/block_rows.hpp"

#include <deque>
#include <mutex>

#include "credence/atomspace/parallel.hpp"
#include "storage/compression.hpp"
#include "store/content_hash.hpp"
#include "store/spin_lock.hpp"

namespace credence {
namespace {

/// Up to this size a base is not worth starting threads for.
constexpr std::int64_t small_base_bytes = 256 << 10;

class RowReader {
 public:
  explicit RowReader(Connection& connection)
      : connection_(connection),
        query_(connection, "SELECT id, carrier, digest, record FROM blocks ORDER BY id") {}

  /// Any threads may call it at once. It returns when no row is left.
  void work(BlockParser& parser) {
    Decompressor decompressor;
    std::string record;
    while (Row* row = fetch(record)) row->block = parser.parse(decompressor.unpack(record));
  }

  [[nodiscard]] std::vector<CarriedBlocks> finish() {
    if (digest_ != static_cast<std::uint64_t>(connection_.number("SELECT digest FROM base")))
      refuse_damaged("some of its rows are missing");
    std::vector<CarriedBlocks> runs;
    for (Row& row : rows_) {
      if (runs.empty() || runs.back().carrier != row.carrier) runs.push_back({std::move(row.carrier)});
      runs.back().blocks.push_back(row.block);
    }
    return runs;
  }

 private:
  struct Row {
    std::string carrier;
    ParsedBlock block;
  };

  Row* fetch(std::string& record) {
    const std::lock_guard guard(turn_);
    // After its last row or a fault, a query would start again.
    if (std::exchange(ended_, true) || !query_.step()) return nullptr;
    const std::string_view carrier = query_.bytes(1);
    record = query_.bytes(3);
    const std::uint64_t digest = row_digest(query_.number(0), carrier, record);
    if (digest != static_cast<std::uint64_t>(query_.number(2))) refuse_damaged("a checksum is wrong");
    digest_ += digest;
    check_unpacked_size(packed_ += record.size(), unpacked_ += unpacked_size(record), {});
    ended_ = false;
    return &rows_.emplace_back(Row{std::string(carrier)});
  }

  Connection& connection_;
  SpinLock turn_;
  SqlQuery query_;
  std::deque<Row> rows_;
  std::uint64_t digest_ = 0;
  std::size_t packed_ = 0;
  std::size_t unpacked_ = 0;
  bool ended_ = false;
};

}  // namespace

std::uint64_t row_digest(std::int64_t id, std::string_view carrier, std::string_view record) {
  return mix_hash(mix_hash(text_hash(carrier), text_hash(record)), id);
}

std::vector<CarriedBlocks> read_block_rows(Connection& connection, BlockParser& parser) {
  const bool small =
      connection.number("PRAGMA page_count") * connection.number("PRAGMA page_size") <= small_base_bytes;
  RowReader reader(connection);
  parallel_each(small ? 1 : worker_count(), 1, [&](std::size_t /*worker*/) { reader.work(parser); });
  return reader.finish();
}

}  // namespace credence
