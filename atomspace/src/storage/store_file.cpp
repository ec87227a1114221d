// The public face of a database that is open for a session.
#include "credence/atomspace/store_file.hpp"

#include "storage/database.hpp"

namespace credence {

StoreFile::StoreFile(const std::string& path)
    : database_(std::make_unique<Database>(Database::for_session(path))) {}

StoreFile::~StoreFile() = default;

const StoredSettings& StoreFile::settings() const { return database_->settings(); }

void StoreFile::save_settings(const StoredSettings& settings) { database_->save_settings(settings); }

void StoreFile::save_inference(const AtomSpace& space, std::span<const StoredDerivation> derivations) {
  database_->commit(space, {.rows = list_conclusions(space), .derivations = derivations});
}

}  // namespace credence
