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

#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/truth_value.hpp"

namespace credence {

/// One thread at a time may use a batch. Input that it cannot take throws an Error without a position.
class Batch {
 public:
  /// An atom of this batch.
  enum class Ref : std::uint32_t {};
  /// An atom that later batches can hold, such as one that `define` names.
  struct Shared;

  enum class Role : std::uint8_t {
    Stated,
    Implied,     ///< stated by default, for want of a truth value
    Overriding,  ///< stated in place of what the same load implies
    Concluded,   ///< the result of some earlier run, which is no evidence
    Asked,
  };

  struct Claim {
    Ref atom{};
    TruthValue value;
    std::uint32_t line = 0;
    std::uint32_t citation = 0;   ///< from `cite`; 0 for the source that is being loaded
    std::uint32_t histogram = 0;  ///< from `keep`; 0 for none
    Role role = Role::Stated;
  };

  struct Sizes {
    std::size_t atoms = 0;
    std::size_t name_bytes = 0;
    std::size_t members = 0;
    std::size_t claims = 0;
  };

  void reserve(const Sizes& sizes);
  void prefetch(Ref atom) const { __builtin_prefetch(&items_[index_of(atom)]); }

  /// The type with this short name. Beyond the built-in ones, the value has a meaning only in this batch.
  Type type(std::string_view name);
  /// The name must be UTF-8. A Number's name is normalised.
  Ref node(Type type, std::string_view name);
  /// An Evaluation's arguments are wrapped in a List unless they are one.
  Ref link(Type type, std::span<const Ref> members);
  Ref link(Type type, std::initializer_list<Ref> members) {
    return link(type, {members.begin(), members.size()});
  }
  [[nodiscard]] std::shared_ptr<Shared> share(Ref atom);
  Ref reuse(const std::shared_ptr<Shared>& atom);

  [[nodiscard]] bool is_node(Ref atom) const { return items_[index_of(atom)].node; }
  /// `Type::first_registered` for any type that is not built in.
  [[nodiscard]] Type builtin_type(Ref atom) const;

  /// `file` is where the lines of its claims count, if not in the text that is being loaded.
  std::uint32_t cite(std::string_view source, std::string_view file = {});
  std::uint32_t keep(Histogram histogram);
  [[nodiscard]] std::vector<Claim>& claims() { return claims_; }
  [[nodiscard]] const std::vector<Claim>& claims() const { return claims_; }

 private:
  friend class BatchWriter;

  enum class Kind : std::uint8_t { New, Share, Reuse };

  struct Item {
    std::uint64_t hash;
    std::uint32_t first;   ///< in `names_`, `members_` or `shared_`
    std::uint32_t size;    ///< of the name or the members; for a Share, the atom
    std::uint32_t weight;  ///< about the bytes that it takes in print
    Type type;
    std::uint16_t depth : 11;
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

  struct Traits {
    std::uint64_t hash;
    bool unordered;
  };

  /// Bounds what one batch holds, since its positions are 32 bits wide.
  static constexpr std::size_t capacity = std::size_t{1} << 31U;

  Ref add(const Item& item);
  Ref add_node(Type type, std::string_view name);
  Ref add_link(Type type, std::span<const Ref> members);
  [[nodiscard]] const Traits& traits(Type type);
  [[nodiscard]] std::span<const Ref> members_of(const Item& link) const {
    if (link.node) return {};
    return {members_.data() + link.first, link.size};
  }

  std::vector<Item> items_;
  std::string names_;
  std::vector<Ref> members_;
  std::vector<Claim> claims_;
  std::vector<std::shared_ptr<Shared>> shared_;
  std::vector<Histogram> histograms_;
  std::vector<std::string> cited_files_;
  std::vector<Traits> traits_;
  std::vector<Ref> recent_nodes_;
  bool shares_ = false;
  // Behind pointers, so that moving a batch never throws or copies.
  std::unique_ptr<Names> types_ = std::make_unique<Names>();
  std::unique_ptr<Names> citations_ = std::make_unique<Names>();
};

struct Batch::Shared {
  Item item;
  AtomId atom = AtomId::none;  ///< known once its batch is in the space
};

}  // namespace credence
