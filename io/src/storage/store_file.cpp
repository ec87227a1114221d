// The public face of a stored base.
#include "credence/io/store_file.hpp"

#include "storage/database.hpp"
#include "storage/header.hpp"
#include "storage/stream.hpp"
#include "text/file_start.hpp"

namespace credence {

StoredSettings stored_settings(const std::string& path) {
  if (is_database_file(path)) return Database::for_reading(path).settings();
  constexpr std::size_t longest_header = std::size_t{64} << 10U;
  const std::string start = start_of_file(path, longest_header);
  if (format_of_content(start) != Format::Protobuf) return {};
  return in_file(path, [&] { return settings_of_stream(start); });
}

StoreFile::StoreFile(const std::string& path)
    : database_(std::make_unique<Database>(Database::for_session(path))) {}

StoreFile::~StoreFile() { database_->end_session(); }

const StoredSettings& StoreFile::settings() const { return database_->settings(); }

void StoreFile::save_settings(const StoredSettings& settings) { database_->save_settings(settings); }

void StoreFile::save_inference(const AtomSpace& space, std::span<const StoredDerivation> derivations) {
  database_->commit(space, {.rows = list_conclusions(space), .derivations = derivations});
}

}  // namespace credence
