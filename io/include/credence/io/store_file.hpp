// A .kb file that is open for a session. `Reader::attach` makes it follow a space.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/stored.hpp"

namespace credence {

class Database;

/// The settings of a .kb or .pb file, from its header alone. They are empty for any other path, for one that
/// is packed with gzip, and for one that is not a regular file.
[[nodiscard]] StoredSettings stored_settings(const std::string& path);

/// It keeps other writers out for as long as it lives; readers may come at any time. Each change is on disk
/// when its call returns, and a call that throws an Error has changed nothing. One thread at a time may use
/// it, and only in the process that opened it: after a fork, the child's changes are refused.
class StoreFile {
 public:
  /// Creates the file if there is none. Throws an Error if it is in use, damaged or from a newer version.
  explicit StoreFile(const std::string& path);
  StoreFile(const StoreFile&) = delete;
  StoreFile& operator=(const StoreFile&) = delete;
  ~StoreFile();

  /// Empty in a new file. Make the space with this "k", since evidence is stored as counts.
  [[nodiscard]] const StoredSettings& settings() const;
  void save_settings(const StoredSettings& settings);

  /// Stores the beliefs of the space and these derivations, until the next call or change of evidence.
  void save_inference(const AtomSpace& space, std::span<const StoredDerivation> derivations);

 private:
  friend class Reader;
  std::unique_ptr<Database> database_;
};

}  // namespace credence
