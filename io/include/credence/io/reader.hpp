// Brings files and texts into a space, whole or not at all.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/io/batch.hpp"
#include "credence/io/format.hpp"
#include "credence/io/stored.hpp"
#include "credence/io/table_meaning.hpp"

namespace credence {

class StoreFile;
struct TableColumn;

struct ReadOptions {
  /// For facts that state none.
  double default_confidence = 0.9;
  /// By default the extension decides, or without a known one the content. For a text, `syntax_of` does.
  std::optional<Format> format;
  /// In tables and RDF, the link type that a relation stands for: {"isa", "Inheritance"}.
  std::map<std::string, std::string, std::less<>> relation_types;
  /// The line on which a text starts, for one that continues a stream.
  std::uint32_t first_line = 1;
  RunControl control;
  /// Keeps the statements out of an attached file, as befits an assumption. Give them a source of their own.
  bool transient = false;
  /// Certain facts may stay rows, as `AtomSpace::add_rows` describes. It suits no attached file.
  bool leaves_rows = false;
  TableMeaning table;
  /// For statements that give none.
  Time time = Time::none;
  /// Whether the axioms of RDFS and OWL bring their rules with them.
  bool entailment = true;
};

struct LoadReport {
  std::string source;  ///< the name by which it can be retracted
  /// The atom of each statement, in the order of the text, repeats included.
  std::vector<AtomId> stated;
  std::size_t rows = 0;  ///< further statements, which have no atom yet
  /// The atoms of the statements that this load replaced.
  std::vector<AtomId> retracted;
  /// What an export marks as concluded. The atoms are Derived, and no belief is set.
  std::vector<Conclusion> conclusions;
  /// Of a stored base.
  std::vector<StoredDerivation> derivations;
  StoredSettings settings;
  /// The file's own queries.
  std::vector<AtomId> questions;
  std::vector<Warning> warnings;
  /// The keys of `relation_types` that some row matched.
  std::set<std::string> mapped_relations;
  /// Set where `control` stopped the load, of which nothing is then kept.
  std::optional<StopReason> stopped;
};

/// The name of the source that a file is: its absolute path, so that every spelling of it is one source.
[[nodiscard]] std::string source_name_of(const std::string& path);

/// A source or a file as reports show it. An absolute path becomes the way from the current folder, or
/// ".../" and the file's name where that way leads through the root. Any other name stays as it is.
[[nodiscard]] std::string shown_source(const std::string& name);
/// The same, but a name that only looks like a path stays too.
[[nodiscard]] std::string shown_name_of(const Source& source);

/// Remembers what `define` has named. One thread at a time may use a reader; others may read the space
/// meanwhile. A call that throws an Error has changed nothing.
class Reader {
 public:
  explicit Reader(AtomSpace& space);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  /// Loads a file, or standard input for "-", in place of what it said before.
  LoadReport load_file(const std::string& path, const ReadOptions& options = {});
  /// Loads a text in place of what `source` said before.
  LoadReport load_text(std::string_view text, const std::string& source, const ReadOptions& options = {});
  /// Adds to what `source` has said.
  LoadReport tell(std::string_view text, const std::string& source, const ReadOptions& options = {});
  /// For one atom or clause, which gets this truth value.
  LoadReport tell(std::string_view atom, double strength, double confidence, const std::string& source,
                  const ReadOptions& options = {});
  LoadReport tell_table(std::span<const TableColumn> columns, const std::string& source,
                        const ReadOptions& options = {});
  LoadReport tell(Batch batch, const std::string& source);

  /// Whether statements came by loading this file, now or in an earlier session.
  [[nodiscard]] bool has_loaded(const std::string& path) const;
  /// The name in the space of the source that a user means: by that name, by a path, or as it is shown.
  [[nodiscard]] std::optional<std::string> find_source(const std::string& given) const;
  /// Takes back what was loaded or told under this name or, failing that, what others cite under it. Returns
  /// the atoms that were named.
  std::vector<AtomId> retract(std::string_view source);
  /// Takes back what any source said of these atoms, as one change.
  void retract_atoms(std::span<const AtomId> atoms);
  void retract_atom(AtomId atom) { retract_atoms({&atom, 1}); }

  /// What a stored base should keep of the files that were read: their prefixes.
  [[nodiscard]] StoredSettings settings() const;

  /// Restores the file's evidence, under its own sources, into a space that has none. From then on each
  /// change through this reader is in the file before it is in the space. The file must outlive those calls.
  LoadReport attach(StoreFile& file);

  /// What to do with a truth value in a question.
  enum class Values : bool { Ignore, Refuse };

  /// One atom for each expression or clause, at Tier::Derived unless it is there already. Nothing is
  /// asserted, and free variables keep their names. An id may be named by a prefix, its last part or its
  /// label. `origin` stands for the file in messages.
  [[nodiscard]] std::vector<AtomId> parse_questions(std::string_view text, const std::string& origin,
                                                    Values values = Values::Ignore);
  [[nodiscard]] std::vector<AtomId> read_questions(const std::string& path, Values values = Values::Ignore);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace credence
