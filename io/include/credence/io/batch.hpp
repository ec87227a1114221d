// Atoms and statements on their way into a space. Every reader fills batches first, so that bad input leaves
// nothing behind, and so that the canonical forms are made in one place.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/unfilled_vector.hpp"

namespace credence {

/// One thread at a time may use a batch. Input that it cannot take throws an Error without a position.
class Batch {
 public:
  /// An atom of this batch.
  enum class Ref : std::uint32_t {};
  /// An atom that later batches can hold, such as one that `define` names.
  struct Shared;
  class Filler;

  enum class Role : std::uint8_t {
    Stated,
    Implied,     ///< stated by default, for want of a truth value
    Overriding,  ///< stated in place of what the same load implies
    Concluded,   ///< the result of some earlier run, which is no evidence
    Asked,
  };

  struct Claim {
    Ref atom{};
    Role role = Role::Stated;
    TruthValue value;
    std::uint32_t line = 0;
    std::uint32_t citation = 0;   ///< from `cite`; 0 for the source that is being loaded
    std::uint32_t histogram = 0;  ///< from `keep`; 0 for none
    std::uint32_t cause = 0;      ///< as in `Statement`, or `next_cause`
    Time time = Time::none;

    /// For a cause that is to be numbered after the earlier ones of its source.
    static constexpr std::uint32_t next_cause = ~std::uint32_t{0};

    [[nodiscard]] bool is_statement() const { return role != Role::Concluded && role != Role::Asked; }
  };

  /// Facts of one relation among those that follow a claim, and have its source.
  struct Run {
    std::size_t claim = 0;
    std::size_t example = 0;  ///< the claim of an earlier fact of the relation
    std::shared_ptr<Batch> names;
    /// Until the batch is in a space, each cell is a Ref in `names`, and the first line and cause count from
    /// those of the claim.
    FactRun rows;
  };

  struct Sizes {
    std::size_t atoms = 0;
    std::size_t name_bytes = 0;
    std::size_t members = 0;
    std::size_t claims = 0;
    std::size_t histograms = 0;
  };

  void reserve(const Sizes& sizes);

  /// The type with this short name. Beyond the built-in ones, the value has a meaning only in this batch.
  Type type(std::string_view spelling);
  /// The name must be UTF-8. Its accents are composed, and a Number's name is normalised.
  Ref node(Type type, std::string_view name);
  /// An Evaluation's arguments are wrapped in a List unless they are one.
  Ref link(Type type, std::span<const Ref> members);
  Ref link(Type type, std::initializer_list<Ref> members) {
    return link(type, {members.begin(), members.size()});
  }
  [[nodiscard]] std::shared_ptr<Shared> share(Ref atom);
  Ref reuse(const std::shared_ptr<Shared>& atom);

  [[nodiscard]] bool is_node(Ref atom) const { return items_[index_of(atom)].node; }
  /// Of a node that this batch made. It is valid until the next atom is added.
  [[nodiscard]] std::string_view name(Ref node) const { return name_of(items_[index_of(node)]); }
  [[nodiscard]] bool has_variables(Ref atom) const { return items_[index_of(atom)].variables; }
  /// The same as in the space.
  [[nodiscard]] std::uint64_t hash(Ref atom) const { return items_[index_of(atom)].hash; }
  /// `Type::first_registered` for any type that is not built in.
  [[nodiscard]] Type builtin_type(Ref atom) const;

  /// `file` is where the lines of its claims count, if not in the text that is being loaded. `original`
  /// is the file that first held them, as a stored base names it.
  std::uint32_t cite(std::string_view source, std::string_view file = {}, std::string_view original = {});
  std::uint32_t keep(Histogram histogram);
  [[nodiscard]] UnfilledVector<Claim>& claims() { return claims_; }
  [[nodiscard]] const UnfilledVector<Claim>& claims() const { return claims_; }
  /// In the order of their claims.
  [[nodiscard]] std::vector<Run>& runs() { return runs_; }
  /// Empty where the claim has none.
  [[nodiscard]] const Histogram& histogram_of(const Claim& claim) const;
  /// Where the claims are the rows of a table, a hash for each of the cells that its claim does not show.
  [[nodiscard]] UnfilledVector<std::uint64_t>& row_digests() { return row_digests_; }

 private:
  friend class BatchInterner;
  friend class BatchWriter;

  enum class Kind : std::uint8_t { New, Share, Reuse };

  struct Item {
    std::uint64_t hash;
    std::uint32_t first;   ///< in `names_`, `members_` or `shared_`
    std::uint32_t size;    ///< of the name or the members; for a Share, the atom
    std::uint32_t weight;  ///< about the bytes that it takes in print
    Type type;
    std::uint16_t depth : 12;
    Kind kind : 2;
    bool node : 1;
    bool variables : 1;
  };

  struct Names {
    std::deque<std::string> list;
    std::unordered_map<std::string_view, std::uint32_t> index;
    /// The position of the name in `list`, to which a new one is added.
    std::uint32_t add(std::string_view name);
  };

  struct Citation {
    std::size_t name_size;  ///< its entry in `citations_` is the name, and then any NUL and original
    std::string file;
  };

  struct Recent {
    std::uint32_t tag;  ///< from its hash, and never 0
    Ref node;
  };

  struct Traits {
    std::uint64_t hash;
    bool unordered;
  };

  /// Bounds what one batch holds, since its positions are 32 bits wide.
  static constexpr std::size_t capacity = std::size_t{1} << 31U;

  Ref add(const Item& item);
  Ref add_node(Type type, std::string_view name);
  Ref add_link(Type type, std::span<const Ref> members);
  [[nodiscard]] static const std::vector<Traits>& builtin_traits();
  static void check_room(const Sizes& sizes);
  /// For a node whose name is to lie at `first`.
  void describe_node(Item& item, Type type, std::string_view name, std::size_t first) const;
  /// For a link whose members lie at `first`. It puts them in their stored order.
  void describe_link(Item& item, Type type, std::size_t first, std::size_t size);
  [[nodiscard]] bool lacks_list(Type type, std::span<const Ref> members) const;
  [[nodiscard]] std::string_view name_of(const Item& node) const {
    return {names_.data() + node.first, node.size};
  }
  [[nodiscard]] std::span<const Ref> members_of(const Item& link) const {
    if (link.node) return {};
    return {members_.data() + link.first, link.size};
  }

  UnfilledVector<Item> items_;
  UnfilledVector<char> names_;
  UnfilledVector<Ref> members_;
  UnfilledVector<Claim> claims_;
  std::vector<Run> runs_;
  UnfilledVector<std::uint64_t> row_digests_;
  std::vector<std::shared_ptr<Shared>> shared_;
  std::vector<Histogram> histograms_;
  std::vector<Citation> cited_;
  std::vector<Traits> traits_ = builtin_traits();  ///< by type
  std::vector<Recent> recent_nodes_;
  std::size_t link_count_ = 0;  ///< of those that were added one by one
  bool shares_ = false;
  bool restored_ = false;  ///< by a Filler, from a stored base, in which no claim overrides another
  // Behind pointers, so that moving a batch never throws or copies.
  std::unique_ptr<Names> types_ = std::make_unique<Names>();
  std::unique_ptr<Names> citations_ = std::make_unique<Names>();
};

struct Batch::Shared {
  Item item;
  AtomId atom = AtomId::none;  ///< known once its batch is in the space
};

}  // namespace credence
