// The hypergraph: interned atoms, their indexes, their evidence and what is believed of them.
#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/layout.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "credence/atomspace/truth_value.hpp"

namespace credence {

/// Who brought an atom in. Each tier has its own incoming index, so that millions of conclusions do not
/// slow a search for what the sources say. A derived atom that is later stated moves up, with its parts,
/// and moves down again when nothing stated holds it any more.
enum class Tier : std::uint8_t { Stated, Derived };

/// Where in a link an atom stands.
enum class Side : std::uint8_t { First, Later };

/// What one source says of one atom. With an unknown value it says only that the atom exists.
struct Statement {
  TruthValue value;
  SourceId source{};
  std::uint32_t line = 0;
  /// 0 for evidence about the atom's probability. Otherwise the statement is an independent cause of the
  /// atom, with a certain strength, and this numbers it among the causes of its source, in the order of the
  /// text.
  std::uint32_t cause = 0;
  Time time = Time::none;
};

/// How the statements that have a time are weighed.
struct Ageing {
  double half_life = std::numeric_limits<double>::infinity();  ///< in the unit of `Time`
  Time at = Time::none;  ///< later statements are left out; by default it is the time of the latest
};

/// Certain causes of one predicate that one source states, as rows of their arguments.
struct FactRun {
  /// How far the statement of a row lies after `first`.
  struct Offset {
    std::uint32_t lines = 0;
    std::uint32_t causes = 0;
  };

  Statement first;
  std::uint32_t arity = 1;
  std::vector<AtomId> cells;    ///< nodes
  std::vector<Offset> offsets;  ///< by row; empty where the rows stand on consecutive lines

  [[nodiscard]] std::size_t size() const { return cells.size() / arity; }
  [[nodiscard]] Statement statement_of(std::size_t row) const {
    const auto later = static_cast<std::uint32_t>(row);
    const Offset offset = offsets.empty() ? Offset{later, later} : offsets[row];
    return {first.value, first.source, first.line + offset.lines, first.cause + offset.causes};
  }
};

/// A file as it was when it was read.
struct FileVersion {
  std::string path;
  std::uint64_t digest = 0;  ///< of its bytes; 0 if they are not known
  std::uint64_t place = 0;   ///< a hash of the path that it had then
};

/// Where statements came from.
struct Source {
  std::string name;
  std::string carrier;  ///< the source that was loaded: `name`, or an export or a table that cites `name`
  std::string file;     ///< the carrier as messages show it
  /// Identical statements under one id count once. Where it is 0, those under one name do.
  std::uint64_t id = 0;
  /// The file that first held the statements, if that is known.
  std::shared_ptr<const FileVersion> original;
  std::uint64_t carrier_place = 0;  ///< 0 unless the carrier is a file
};

/// Any number of threads may add, read and revise at once. A reader sees a whole truth value, old or new.
class AtomSpace {
 public:
  explicit AtomSpace(double k = 1);
  AtomSpace(const AtomSpace&) = delete;
  AtomSpace& operator=(const AtomSpace&) = delete;
  ~AtomSpace();

  [[nodiscard]] double k() const { return k_; }

  // Types, by their short names: "Concept", "Inheritance".
  Type add_type(std::string_view name);
  [[nodiscard]] std::optional<Type> find_type(std::string_view name) const;
  [[nodiscard]] std::string_view type_name(Type type) const;
  [[nodiscard]] bool is_unordered(Type type) const;
  /// Every type's value is below this.
  [[nodiscard]] std::size_t type_limit() const;

  // Atoms. The members of an unordered link are stored in the order of their content hashes.
  AtomId add_node(Type type, std::string_view name, Tier tier = Tier::Stated);
  AtomId add_link(Type type, std::span<const AtomId> children, Tier tier = Tier::Stated);
  /// `AtomId::none` where there is no such atom, or a child is `none`.
  [[nodiscard]] AtomId find_node(Type type, std::string_view name) const;
  [[nodiscard]] AtomId find_link(Type type, std::span<const AtomId> children) const;
  /// The stated rule that equals `rule` up to the names of its variables, or else `rule`, which from then on
  /// stands for its kind. Readers put every statement about a rule there. Any other atom is its own answer.
  AtomId adopt_rule(AtomId rule);
  /// The same, but it changes nothing.
  [[nodiscard]] AtomId find_rule(AtomId rule) const;
  /// Saves regrowing the index of atoms on the way to `atoms` in all.
  void reserve(std::size_t atoms);

  /// Adds atoms for one thread, from blocks of ids of its own. It is cheap to make.
  class Inserter {
   public:
    Inserter(AtomSpace& space, Tier tier);
    Inserter(Inserter&& other) noexcept;
    Inserter& operator=(Inserter&&) = delete;
    ~Inserter();

    AtomId add_node(Type type, std::string_view name);
    AtomId add_link(Type type, std::span<const AtomId> children);
    /// The links of many rows that lie `stride` apart, faster than one by one.
    void add_links(Type type, const AtomId* rows, std::size_t arity, std::size_t stride,
                   std::span<AtomId> atoms);
    /// The same for the Evaluations of a predicate.
    void add_facts(AtomId predicate, const AtomId* rows, std::size_t arity, std::size_t stride,
                   std::span<AtomId> atoms);
    /// Makes the atom and its parts Stated.
    void promote(AtomId atom);
    /// Each starts to fetch what adding that atom will touch.
    void prefetch_node(Type type, std::string_view name) const;
    void prefetch_link(Type type, std::span<const AtomId> children) const;
    void add_statement(AtomId atom, const Statement& statement, std::span<const float> histogram = {});
    /// The same for many without a histogram, and faster.
    void add_statements(std::span<const AtomId> atoms, std::span<const Statement> statements);

   private:
    friend class AtomSpace;
    friend class BatchInterner;
    struct Candidate;

    AtomId intern(const Candidate& candidate);
    /// For a group of candidates that do not hold each other. It waits for the memory of all of them at once,
    /// and starts to fetch for the `next` group.
    void intern(std::span<const Candidate> candidates, std::span<AtomId> atoms,
                std::span<const Candidate> next);
    /// Makes the record of a new atom. A link is yet to be put in the incoming lists.
    AtomId create(const Candidate& candidate);
    void write_record(layout::Record& record, const Candidate& candidate);
    /// Puts `size` atoms, which lead from `head` to `tail`, in the list of their type.
    void list_by_type(Type type, AtomId head, AtomId tail, std::uint32_t size);
    const std::uint32_t* pool_copy(std::size_t length, std::span<const std::byte> bytes);
    void list_incoming(AtomId link, Tier tier);
    void note_evidence(AtomId atom, const Statement& statement);

    AtomSpace* space_;
    layout::Writer* writer_;
    Tier tier_;
  };

  [[nodiscard]] Type type(AtomId atom) const { return record(atom).type.load(std::memory_order_acquire); }
  [[nodiscard]] bool is_node(AtomId atom) const { return record(atom).has(layout::Record::node); }
  /// Empty for a link. Valid for the life of the space.
  [[nodiscard]] std::string_view name(AtomId node) const {
    const layout::Record& found = record(node);
    if (!found.has(layout::Record::node)) return {};
    return {reinterpret_cast<const char*>(found.pool + 1), *found.pool};
  }
  /// Empty for a node. Valid for the life of the space.
  [[nodiscard]] std::span<const AtomId> children(AtomId atom) const { return record(atom).children(); }
  /// Depends on content alone.
  [[nodiscard]] std::uint64_t hash(AtomId atom) const { return record(atom).hash; }
  [[nodiscard]] Tier tier(AtomId atom) const {
    return record(atom).has(layout::Record::stated) ? Tier::Stated : Tier::Derived;
  }
  /// Whether the atom is a Variable or holds one at any depth, bound or free.
  [[nodiscard]] bool has_variables(AtomId atom) const { return record(atom).has(layout::Record::variables); }
  /// 0 for a node, else one more than its deepest child; it stops at 255.
  [[nodiscard]] unsigned height(AtomId atom) const { return record(atom).height; }
  /// A quarter of the records lie across two cache lines.
  void prefetch(AtomId atom) const {
    prefetch_to_read(&record(atom));
    prefetch_to_read(&record(atom).height);
  }

  /// Every atom's id is below this. Some ids below it are unused: their type is `Type::none`.
  [[nodiscard]] std::size_t id_limit() const { return id_limit_.load(std::memory_order_acquire); }
  /// The number of atoms, of both tiers.
  [[nodiscard]] std::size_t size() const;

  // Indexes. Both are forward ranges of AtomId, with `empty()`, in no particular order.
  class IncomingIterator;
  class TypeIterator;
  template <class Iterator>
  struct Range {
    Iterator first;
    [[nodiscard]] Iterator begin() const { return first; }
    [[nodiscard]] Iterator end() const { return {}; }
    [[nodiscard]] bool empty() const { return first == end(); }
  };
  using IncomingRange = Range<IncomingIterator>;
  using TypeRange = Range<TypeIterator>;
  /// The links of one tier that hold `atom` on that side, each once.
  [[nodiscard]] IncomingRange incoming(AtomId atom, Side side, Tier tier) const;
  /// The atoms of a type, of both tiers.
  [[nodiscard]] TypeRange atoms_of_type(Type type) const;
  [[nodiscard]] std::size_t count_of_type(Type type) const;

  // Sources
  /// The source that is its own carrier.
  SourceId source(std::string_view name);
  /// Sources that differ only in `file` are one.
  SourceId source(const Source& source);
  /// Valid for the life of the space.
  [[nodiscard]] const Source& source_info(SourceId source) const;
  /// The sources that hold a statement, by name and then carrier.
  [[nodiscard]] std::vector<SourceId> sources() const;
  /// Calls `visit(atom, statement, histogram)` for all that the source says, in no particular order.
  using StatementVisitor = std::function<void(AtomId, const Statement&, std::span<const float>)>;
  void visit_statements(SourceId source, const StatementVisitor& visit) const;
  /// The same for all that is said of one atom, each statement once.
  void visit_statements(AtomId atom, const StatementVisitor& visit) const;
  [[nodiscard]] std::size_t count_statements(SourceId source) const;
  /// The highest number that a cause of the source has had since it was last retracted, or 0.
  [[nodiscard]] std::uint32_t last_cause(SourceId source) const;
  /// Those that hold a statement about the atom, even one that only repeats another.
  [[nodiscard]] std::vector<SourceId> sources_of(AtomId atom) const;
  /// The sources with this name or carrier that hold a statement.
  [[nodiscard]] std::vector<SourceId> find_sources(std::string_view name) const;

  // Retraction removes statements and forgets what was believed of their atoms, which it returns.
  // Other threads may read meanwhile, but not add stated atoms.
  std::vector<AtomId> retract(std::string_view name) { return retract(find_sources(name)); }
  std::vector<AtomId> retract(std::vector<SourceId> sources);
  /// Whatever any source says of the atom.
  void retract_atom(AtomId atom);

  // Evidence. Inference never writes it.
  /// Makes the atom Stated. New evidence is also revised into a stored primary value. A `histogram` gives
  /// the shape of the value, and sums to 1.
  void add_statement(AtomId atom, const Statement& statement, std::span<const float> histogram = {});
  /// Whether `evidence(atom)` is known; it reads only the atom's own record.
  [[nodiscard]] bool has_evidence(AtomId atom) const { return record(atom).has(layout::Record::evidence); }
  /// Whether a source names the atom itself, with or without evidence, and not only as part of another.
  [[nodiscard]] bool has_statements(AtomId atom) const {
    return record(atom).first_statement.load(std::memory_order_acquire) != 0;
  }
  /// All statements revised by count, whatever order they came in, and raised to at least the noisy-or of the
  /// causes. Causes alone give that noisy-or, with a certain count.
  [[nodiscard]] TruthValue evidence(AtomId atom) const;
  /// The shape of the evidence where it was given as a histogram; otherwise empty.
  [[nodiscard]] Histogram evidence_histogram(AtomId atom) const;
  /// The statements that make up `evidence(atom)`, by the name of their source.
  [[nodiscard]] std::vector<Statement> statements(AtomId atom) const;
  [[nodiscard]] Position position(const Statement& statement) const;
  /// From now on `evidence`, `statements` and their like give the evidence as it has aged, or without an
  /// argument as it was stated. `visit_statements` always gives it as it was stated. Nothing may be added or
  /// retracted while it is aged. Returns whether any statement has a time.
  bool age(const std::optional<Ageing>& ageing = std::nullopt);
  /// Changes whenever evidence does.
  [[nodiscard]] std::uint64_t evidence_version() const;

  // Rows. Where its reader asks for that, a fact stays a row until something needs its atom. The members that
  // take a source know of rows. Those that take or list atoms do not, so call `intern_rows` before them. A
  // predicate of `none` stands for all.

  /// The source states a fact of the same relation as an atom too, so that a survey of atoms finds the
  /// relation. The cells are Stated.
  void add_rows(AtomId predicate, FactRun run);
  [[nodiscard]] bool has_rows(AtomId predicate = AtomId::none) const;
  void visit_rows(AtomId predicate, const std::function<void(AtomId, const FactRun&)>& visit) const;
  /// Turns rows into atoms with statements. It changes no evidence.
  void intern_rows(AtomId predicate = AtomId::none) const;
  /// The same for those that may be this atom.
  void intern_rows_like(AtomId atom) const {
    if (type(atom) == Type::Evaluation && !children(atom).empty()) intern_rows(children(atom)[0]);
  }

  // Beliefs: the conclusions that are to be exported or stored. Inference neither reads nor writes them.
  /// The conclusion, or else the evidence.
  [[nodiscard]] TruthValue primary(AtomId atom) const;
  [[nodiscard]] std::optional<TruthValue> conclusion(AtomId atom) const;
  /// It drops the atom's stored histograms.
  void set_primary(AtomId atom, TruthValue value);
  /// A sampled conclusion. The two histograms have one size.
  void set_sampled(AtomId atom, TruthValue value, std::span<const float> primary_bins,
                   std::span<const float> instantaneous_bins);
  /// Copies out what `set_sampled` stored. Returns false, and leaves both alone, where nothing is stored.
  bool sampled_histograms(AtomId atom, Histogram& primary_bins, Histogram& instantaneous_bins) const;
  /// Forgets the conclusion of one atom, or of all.
  void clear_primary(AtomId atom);
  void clear_beliefs();

 private:
  friend class BatchInterner;
  friend class BatchWriter;
  struct Parts;

  [[nodiscard]] layout::Record& record(AtomId atom) const { return records_[index_of(atom)]; }
  /// Whether a stated link holds the atom on that side.
  [[nodiscard]] bool is_held(AtomId atom, Side side);
  [[nodiscard]] bool is_in_rows(AtomId atom) const;
  /// Moves down those of `atoms`, and of their parts, that nothing stated holds.
  void demote(std::vector<AtomId> atoms);
  void remove_statements(AtomId atom, const std::function<bool(SourceId)>& is_retracted);

  Column<layout::Record> records_;
  std::array<Column<layout::Incoming>, 2> incoming_;
  Column<layout::WideEntry> wide_entries_;
  Column<AtomId> next_of_type_;
  std::atomic<layout::Writer*> newest_writer_ = nullptr;
  double k_;
  std::unique_ptr<Parts> parts_;
  std::atomic<std::uint32_t> id_limit_ = 1;
};

/// What the iterators of both indexes share: they stand on an atom, and on `none` at the end.
template <class Derived>
class AtomIterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard fixes these names.
  using iterator_category = std::forward_iterator_tag;
  using value_type = AtomId;
  using difference_type = std::ptrdiff_t;
  using pointer = const AtomId*;
  using reference = AtomId;
  // NOLINTEND(readability-identifier-naming)

  AtomId operator*() const { return atom_; }
  Derived& operator++() {
    static_cast<Derived*>(this)->advance();
    return *static_cast<Derived*>(this);
  }
  Derived operator++(int) {
    Derived before = *static_cast<Derived*>(this);
    ++*this;
    return before;
  }
  friend bool operator==(const Derived& left, const Derived& right) { return *left == *right; }

 private:
  friend Derived;
  AtomId atom_ = AtomId::none;
};

class AtomSpace::IncomingIterator : public AtomIterator<IncomingIterator> {
 public:
  IncomingIterator() = default;
  IncomingIterator(const AtomSpace& space, AtomId atom, Side side, Tier tier)
      : space_(&space), side_(side), tier_(tier) {
    if (const layout::Incoming* lists = space.incoming_[index_of(tier)].find(index_of(atom))) {
      entry_ = lists->head[index_of(side)].load(std::memory_order_acquire);
      advance();
    }
  }

  void advance() {
    while (entry_ != 0) {
      if (entry_ < layout::wide_entry) {
        atom_ = AtomId{entry_};
        entry_ = space_->incoming_[index_of(tier_)][entry_].next[index_of(side_)];
      } else {
        const layout::WideEntry& wide = space_->wide_entries_[entry_ - layout::wide_entry];
        atom_ = wide.link;
        entry_ = wide.next;
      }
      if (space_->tier(atom_) == tier_) return;
    }
    atom_ = AtomId::none;
  }

 private:
  const AtomSpace* space_ = nullptr;
  std::uint32_t entry_ = 0;
  Side side_{};
  Tier tier_{};
};

class AtomSpace::TypeIterator : public AtomIterator<TypeIterator> {
 public:
  TypeIterator() = default;
  TypeIterator(const AtomSpace& space, Type type)
      : space_(&space), writer_(space.newest_writer_.load(std::memory_order_acquire)), type_(type) {
    advance();
  }

  void advance() {
    if (atom_ != AtomId::none) atom_ = space_->next_of_type_[index_of(atom_)];
    for (; atom_ == AtomId::none && writer_ != nullptr; writer_ = writer_->older) {
      if (const layout::TypeList* list = writer_->types.find(index_of(type_))) {
        atom_ = list->head.load(std::memory_order_acquire);
      }
    }
  }
  /// Each writer lists its own atoms, the newest first. This goes on to the next writer's.
  void skip_list() {
    atom_ = AtomId::none;
    advance();
  }

 private:
  const AtomSpace* space_ = nullptr;
  const layout::Writer* writer_ = nullptr;
  Type type_{};
};

inline AtomSpace::IncomingRange AtomSpace::incoming(AtomId atom, Side side, Tier tier) const {
  return {{*this, atom, side, tier}};
}

inline AtomSpace::TypeRange AtomSpace::atoms_of_type(Type type) const { return {{*this, type}}; }

}  // namespace credence
