// The names of atom types: those that inference knows, and any other that a file brings.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "credence/atomspace/column.hpp"
#include "credence/atomspace/ids.hpp"

namespace credence {

struct TypeInfo {
  std::string_view name;
  std::uint64_t hash = 0;  ///< of the name, since the values of types depend on the order of files
  bool unordered = false;
};

[[nodiscard]] TypeInfo describe_type(std::string_view name);
[[nodiscard]] std::optional<Type> find_builtin_type(std::string_view name);
[[nodiscard]] std::span<const std::string_view> builtin_type_names();

[[nodiscard]] constexpr bool is_builtin_node(Type type) { return type != Type::none && type < Type::List; }

/// Whether a link of this type that holds variables says the same under any names for them.
[[nodiscard]] constexpr bool is_rule_type(Type type) {
  return type == Type::Implication || type == Type::Equivalence || type == Type::ImplicationScope ||
         type == Type::ForAll || type == Type::Exists || type == Type::Lambda || type == Type::CausalRule;
}

/// Any threads may call any members at once.
class TypeRegistry {
 public:
  TypeRegistry();

  Type add(std::string_view name);
  [[nodiscard]] std::optional<Type> find(std::string_view name) const;
  [[nodiscard]] const TypeInfo& operator[](Type type) const { return infos_[index_of(type)]; }
  [[nodiscard]] std::size_t limit() const { return limit_.load(std::memory_order_acquire); }

 private:
  Column<TypeInfo> infos_;
  std::atomic<std::size_t> limit_;
  mutable std::mutex mutex_;
  std::map<std::string, Type, std::less<>> registered_;
};

}  // namespace credence
