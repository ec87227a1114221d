// The built-in types, and registration of others.
#include "store/type_registry.hpp"

#include <algorithm>
#include <array>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/limits.hpp"
#include "store/content_hash.hpp"

namespace credence {
namespace {

/// In the order of `Type`.
constexpr auto builtin_names = std::to_array<std::string_view>({"",
                                                                "Concept",
                                                                "Predicate",
                                                                "Variable",
                                                                "Number",
                                                                "Type",
                                                                "List",
                                                                "Set",
                                                                "Evaluation",
                                                                "Member",
                                                                "Inheritance",
                                                                "Subset",
                                                                "Implication",
                                                                "Similarity",
                                                                "ExtensionalSimilarity",
                                                                "Equivalence",
                                                                "Attraction",
                                                                "IntensionalInheritance",
                                                                "IntensionalSimilarity",
                                                                "And",
                                                                "Or",
                                                                "Not",
                                                                "Context",
                                                                "ForAll",
                                                                "Exists",
                                                                "Lambda",
                                                                "ImplicationScope",
                                                                "VariableList",
                                                                "VariableSet",
                                                                "TypedVariable",
                                                                "TypeChoice",
                                                                "CausalRule"});
static_assert(builtin_names.size() == index_of(Type::first_registered));

}  // namespace

TypeInfo describe_type(std::string_view name) {
  const bool unordered = name == "And" || name == "Or" || name == "Set" || name == "VariableSet" ||
                         name.ends_with("Similarity") || name.ends_with("Equivalence");
  return {name, text_hash(name), unordered};
}

std::optional<Type> find_builtin_type(std::string_view name) {
  const auto* found = std::find(builtin_names.begin() + 1, builtin_names.end(), name);
  if (found == builtin_names.end()) return std::nullopt;
  return static_cast<Type>(found - builtin_names.begin());
}

std::span<const std::string_view> builtin_type_names() { return builtin_names; }

TypeRegistry::TypeRegistry() : limit_(builtin_names.size()) {
  for (std::size_t type = 0; type < builtin_names.size(); ++type) {
    infos_.reach(type) = describe_type(builtin_names[type]);
  }
}

Type TypeRegistry::add(std::string_view name) {
  if (const auto builtin = find_builtin_type(name)) return *builtin;
  const std::lock_guard guard(mutex_);
  if (const auto found = registered_.find(name); found != registered_.end()) return found->second;
  const std::size_t index = limit();
  if (index > limits::types) {
    throw Error(Error::Kind::Limit,
                "a base holds at most " + std::to_string(limits::types) + " types of atom");
  }
  TypeInfo& info = infos_.reach(index);
  info = describe_type(registered_.emplace(name, static_cast<Type>(index)).first->first);
  limit_.store(index + 1, std::memory_order_release);
  return static_cast<Type>(index);
}

std::optional<Type> TypeRegistry::find(std::string_view name) const {
  if (const auto builtin = find_builtin_type(name)) return builtin;
  const std::lock_guard guard(mutex_);
  const auto found = registered_.find(name);
  return found == registered_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace credence
