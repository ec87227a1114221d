// Every change that a reader makes to the evidence of a space, and to the stored base that follows it.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "load/parsing.hpp"
#include "load/twins.hpp"
#include "storage/database.hpp"

namespace credence {

class BatchWriter;

/// The stored base changes first, so a fault in writing it leaves both as they were.
class Editor {
 public:
  enum class Effect : bool { Add, Replace };

  explicit Editor(AtomSpace& space) : space_(space) {}

  LoadReport attach(Database& database);
  /// What this carrier says is never stored.
  void mark_transient(const std::string& carrier) { transient_.insert(carrier); }

  LoadReport apply(Parsed parsed, const Source& carrier, Effect effect);
  std::vector<AtomId> retract(const std::vector<SourceId>& sources);
  void retract_atom(AtomId atom);

 private:
  LoadReport apply(Parsed parsed, const Source& carrier, Effect effect, AnchorResolver& anchors);
  /// Stores these carriers again, under the names that they have where the base lies now.
  void anchor_anew(const std::set<std::string>& written, AnchorResolver& anchors);
  using Filter = std::function<bool(AtomId, SourceId)>;

  void store(const BatchWriter& writer, const std::string& carrier, const std::vector<SourceId>& replaced,
             const std::vector<SourceId>& copies);
  /// The change that stores the carriers of `sources` anew, with only what `keeps` lets through.
  [[nodiscard]] Database::Change rewritten(const std::vector<SourceId>& sources, const Filter& keeps) const;
  void commit(const Database::Change& change);

  AtomSpace& space_;
  Database* database_ = nullptr;
  std::set<std::string> transient_;
  TwinFinder twins_;
};

}  // namespace credence
