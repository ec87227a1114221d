// The hypergraph: interned atoms, their indexes, their evidence and what is believed of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/truth_value.hpp"

namespace credence {

/// Who brought an atom in. Each tier has its own incoming index, so that millions of conclusions do not
/// slow a search for what the sources say. A derived atom that is later stated moves up, with its parts.
enum class Tier : std::uint8_t { Stated, Derived };

/// Where in a link an atom stands.
enum class Side : std::uint8_t { First, Later };

/// One source's word on one atom.
struct Statement {
  TruthValue value;
  SourceId source{};
  std::uint32_t line = 0;
};

/// Any number of threads may add, read and revise at once. A reader sees a whole truth value, old or new.
class AtomSpace {
 public:
  explicit AtomSpace(double k = 1);

  [[nodiscard]] double k() const;

  // Types
  [[nodiscard]] std::optional<Type> find_type(std::string_view name) const;
  [[nodiscard]] std::string_view type_name(Type type) const;
  [[nodiscard]] bool is_unordered(Type type) const;

  // Atoms. The members of an unordered link are stored in the order of their content hashes.
  AtomId add_node(Type type, std::string_view name, Tier tier = Tier::Stated);
  AtomId add_link(Type type, std::span<const AtomId> children, Tier tier = Tier::Stated);
  [[nodiscard]] AtomId find_node(Type type, std::string_view name) const;
  [[nodiscard]] AtomId find_link(Type type, std::span<const AtomId> children) const;

  /// Adds atoms for one thread, from blocks of ids of its own.
  class Inserter {
   public:
    Inserter(AtomSpace& space, Tier tier);
    AtomId add_link(Type type, std::span<const AtomId> children);
    /// Starts to fetch what `add_link` will touch.
    void prefetch_link(Type type, std::span<const AtomId> children) const;
  };

  [[nodiscard]] Type type(AtomId atom) const;
  [[nodiscard]] bool is_node(AtomId atom) const;
  [[nodiscard]] std::string_view name(AtomId node) const;
  /// Empty for a node. Valid for the life of the space.
  [[nodiscard]] std::span<const AtomId> children(AtomId atom) const;
  /// Depends on content alone.
  [[nodiscard]] std::uint64_t hash(AtomId atom) const;
  [[nodiscard]] Tier tier(AtomId atom) const;
  /// Whether the atom is a Variable or holds one at any depth, bound or free.
  [[nodiscard]] bool has_variables(AtomId atom) const;
  /// 0 for a node, else one more than its deepest child; it stops at 255.
  [[nodiscard]] unsigned height(AtomId atom) const;
  void prefetch(AtomId atom) const;

  /// Every atom's id is below this. Some ids below it are unused: their type is `Type::none`.
  [[nodiscard]] std::size_t id_limit() const;

  // Indexes. Both are forward ranges of AtomId, with `empty()`, in no particular order.
  class IncomingRange;
  /// The links of one tier that hold `atom` on that side, each once.
  [[nodiscard]] IncomingRange incoming(AtomId atom, Side side, Tier tier) const;
  /// The atoms of a type, of both tiers.
  class TypeRange;
  [[nodiscard]] TypeRange atoms_of_type(Type type) const;
  [[nodiscard]] std::size_t count_of_type(Type type) const;

  // Evidence. Inference never writes it.
  SourceId source(std::string_view name);
  void add_statement(AtomId atom, const Statement& statement);
  /// Whether `evidence(atom)` is known; it reads only the atom's own record.
  [[nodiscard]] bool has_evidence(AtomId atom) const;
  /// All statements revised by count, whatever order they came in.
  [[nodiscard]] TruthValue evidence(AtomId atom) const;
  /// The shape of the evidence where it was given as a histogram; otherwise empty.
  [[nodiscard]] Histogram evidence_histogram(AtomId atom) const;
  [[nodiscard]] std::vector<Statement> statements(AtomId atom) const;
  [[nodiscard]] Position position(const Statement& statement) const;
  /// Changes whenever evidence does.
  [[nodiscard]] std::uint64_t evidence_version() const;

  // Beliefs
  /// What inference last concluded, or else the evidence.
  [[nodiscard]] TruthValue primary(AtomId atom) const;
  /// A chainer's conclusion. It drops the atom's stored histograms.
  void set_primary(AtomId atom, TruthValue value);
  /// The result of a fold.
  void set_sampled(AtomId atom, TruthValue value, std::span<const float> primary_bins,
                   std::span<const float> instantaneous_bins);
};

}  // namespace credence
