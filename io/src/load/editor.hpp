// Every change that a reader makes to the evidence of a space, and to the stored base that follows it.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "load/originals.hpp"
#include "parsing/parsing.hpp"
#include "storage/database.hpp"

namespace credence {

class BatchWriter;

/// The stored base changes first, so a fault in writing it leaves both as they were.
class Editor {
 public:
  /// What becomes of all that the carrier said before. One stream is no newer version of another.
  enum class Effect : std::uint8_t { Add, Replace, ReplaceSameBytes };

  explicit Editor(AtomSpace& space) : space_(space) {}

  LoadReport attach(Database& database);
  /// What this carrier says is never stored.
  void mark_transient(const std::string& carrier) { transient_.insert(carrier); }

  LoadReport apply(Parsed parsed, const Source& carrier, Effect effect);
  /// The sources that were loaded from the file, also where the base has since moved away from it. Sorted.
  [[nodiscard]] std::vector<SourceId> loaded_from(const std::string& path) const;
  std::vector<AtomId> retract(std::vector<SourceId> sources);
  void retract_atoms(std::vector<AtomId> atoms);
  /// In the stored base, if there is one.
  void save_setting(const std::string& name, std::string value);

 private:
  using Filter = std::function<bool(AtomId)>;

  [[nodiscard]] std::vector<SourceId> carried_by(const std::string& carrier) const;
  void store(const BatchWriter& writer, const std::string& carrier, std::vector<SourceId> replaced,
             const std::vector<SourceId>& outdated);
  /// The change that stores the carriers of `sources` anew, without the sorted `left_out`, and with only the
  /// atoms that `keeps` lets through.
  [[nodiscard]] Database::Change rewritten(const std::vector<SourceId>& sources,
                                           const std::vector<SourceId>& left_out,
                                           const Filter& keeps = {}) const;
  void commit(const Database::Change& change);

  AtomSpace& space_;
  Database* database_ = nullptr;
  std::set<std::string> transient_;
  std::set<SourceId> observed_;  ///< those whose rows had cells in ignored columns
  Originals originals_{space_};
};

}  // namespace credence
