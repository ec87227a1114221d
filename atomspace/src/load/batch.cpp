// Stages atoms in their canonical forms, within the stated limits.
#include "credence/atomspace/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/column.hpp"
#include "credence/atomspace/error.hpp"
#include "credence/atomspace/limits.hpp"
#include "load/source_name.hpp"
#include "store/content_hash.hpp"
#include "store/type_registry.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::size_t builtin_count = index_of(Type::first_registered);
constexpr std::size_t recent_node_slots = 1024;
/// What the parentheses and the type of an atom count for.
constexpr std::size_t atom_weight = 8;

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Kind::Limit, message); }

void check_name(std::string_view name) {
  if (name.size() > limits::name_bytes)
    refuse(fmt::format("a name is longer than the limit of {} bytes", limits::name_bytes));
  if (!is_utf8(name)) {
    throw Error(Error::Kind::Input, fmt::format("the name {} is not UTF-8; save the file in that encoding",
                                                quoted_for_message(name)));
  }
}

void append_normal_number(std::string& out, std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value) throw Error(Error::Kind::Input, quoted_for_message(text) + " is not a number");
  // A double would merge long identifiers that differ in their last digits.
  const std::string_view digits = text.substr(std::min(text.find_first_not_of("+-0"), text.size()));
  if (digits.size() > 15 && digits.find_first_not_of("0123456789") == std::string_view::npos) {
    out.append(*value < 0 ? "-" : "").append(digits);
  } else {
    fmt::format_to(std::back_inserter(out), "{}", *value);
  }
}

/// A Number may hold a vector, its items set apart by blanks.
std::string normal_numbers(std::string_view text) {
  std::string normal;
  for_each_word(text, [&](std::string_view item) {
    if (!normal.empty()) normal += ' ';
    append_normal_number(normal, item);
  });
  return normal;
}

}  // namespace

std::uint32_t Batch::Names::add(std::string_view name) {
  if (const auto found = index.find(name); found != index.end()) return found->second;
  const auto position = static_cast<std::uint32_t>(list.size());
  index.emplace(list.emplace_back(name), position);
  return position;
}

Type Batch::type(std::string_view name) {
  if (const auto builtin = find_builtin_type(name)) return *builtin;
  check_name(name);
  // Every atom must be fit to print as Atomese.
  const bool printable = std::none_of(name.begin(), name.end(), [](char byte) {
    return static_cast<unsigned char>(byte) <= ' ' ||
           std::string_view("()\";\x7f").find(byte) != std::string_view::npos;
  });
  if (name.empty() || !printable || name.starts_with('#') || name.starts_with('\'') ||
      name.find("\xC2\xA0") != std::string_view::npos ||
      name.find("\xEF\xBB\xBF") != std::string_view::npos) {
    throw Error(Error::Kind::Input, quoted_for_message(name) + " cannot be the name of a type");
  }
  const std::size_t index = builtin_count + types_->add(name);
  if (index > limits::types)
    refuse(fmt::format("there are more than the limit of {} types of atom", limits::types));
  return static_cast<Type>(index);
}

const Batch::Traits& Batch::traits(Type type) {
  while (traits_.size() <= index_of(type)) {
    const std::size_t next = traits_.size();
    const TypeInfo info = describe_type(next < builtin_count ? builtin_type_names()[next]
                                                             : types_->list.at(next - builtin_count));
    traits_.push_back({info.hash, info.unordered});
  }
  return traits_[index_of(type)];
}

Batch::Ref Batch::node(Type type, std::string_view name) {
  if (type < Type::first_registered && !is_builtin_node(type)) {
    throw Error(Error::Kind::Input, fmt::format("{} is a link: it holds atoms, not a name",
                                                builtin_type_names()[index_of(type)]));
  }
  check_name(name);
  if (type != Type::Number) return add_node(type, name);
  const std::string normal = normal_numbers(name);
  check_name(normal);
  return add_node(type, normal);
}

Batch::Ref Batch::link(Type type, std::span<const Ref> members) {
  if (is_builtin_node(type)) {
    throw Error(Error::Kind::Input, fmt::format("{} is a node: it takes one name in double quotes",
                                                builtin_type_names()[index_of(type)]));
  }
  if (type != Type::Evaluation || (members.size() == 2 && builtin_type(members[1]) == Type::List)) {
    return add_link(type, members);
  }
  if (members.empty()) throw Error(Error::Kind::Input, "an Evaluation needs a predicate");
  return link(type, {members[0], add_link(Type::List, members.subspan(1))});
}

Batch::Ref Batch::add_node(Type type, std::string_view name) {
  const std::uint64_t hash = node_hash(traits(type).hash, name);
  // Predicates and classes recur all the time; catching most repeats here spares the space a look-up each.
  recent_nodes_.resize(recent_node_slots);
  Ref& recent = recent_nodes_[hash % recent_node_slots];
  if (index_of(recent) < items_.size()) {
    const Item& item = items_[index_of(recent)];
    if (item.hash == hash && item.node && item.kind == Kind::New && item.type == type &&
        std::string_view(names_.data() + item.first, item.size) == name) {
      return recent;
    }
  }
  const auto first = static_cast<std::uint32_t>(names_.size());
  names_ += name;
  return recent = add({.hash = hash,
                       .first = first,
                       .size = static_cast<std::uint32_t>(name.size()),
                       .weight = static_cast<std::uint32_t>(atom_weight + name.size()),
                       .type = type,
                       .node = true,
                       .variables = type == Type::Variable});
}

Batch::Ref Batch::add_link(Type type, std::span<const Ref> members) {
  if (members.size() > limits::arity)
    refuse(fmt::format("a link has more than the limit of {} members", limits::arity));
  const std::size_t first = members_.size();
  std::size_t weight = atom_weight;
  unsigned depth = 1;
  bool variables = false;
  for (const Ref member : members) {
    const Item& item = items_[index_of(member)];
    weight += item.weight;
    depth = std::max(depth, item.depth + 1U);
    variables = variables || item.variables;
    members_.push_back(member);
  }
  if (depth > limits::nesting)
    refuse(fmt::format("links are nested deeper than the limit of {}", limits::nesting));
  if (weight > limits::atom_bytes) {
    refuse(fmt::format("written out, this atom would pass the limit of {} MiB", limits::atom_bytes >> 20U));
  }
  const std::span<Ref> stored = std::span(members_).subspan(first);
  const auto hash_of = [&](Ref member) { return items_[index_of(member)].hash; };
  const Traits& kind = traits(type);
  if (kind.unordered) {
    std::sort(stored.begin(), stored.end(),
              [&](Ref left, Ref right) { return hash_of(left) < hash_of(right); });
  }
  return add({.hash = link_hash(kind.hash, stored, hash_of),
              .first = static_cast<std::uint32_t>(first),
              .size = static_cast<std::uint32_t>(stored.size()),
              .weight = static_cast<std::uint32_t>(weight),
              .type = type,
              .depth = static_cast<std::uint16_t>(depth & 0x7FFU),
              .variables = variables});
}

Batch::Ref Batch::add(const Item& item) {
  if (std::max({items_.size(), names_.size(), members_.size()}) >= capacity) {
    refuse("one batch holds at most 2 GiB of names, and as many atoms");
  }
  items_.push_back(item);
  return static_cast<Ref>(items_.size() - 1);
}

std::shared_ptr<Batch::Shared> Batch::share(Ref atom) {
  Item item = items_[index_of(atom)];
  item.type = builtin_type(atom);
  item.kind = Kind::Share;
  item.first = static_cast<std::uint32_t>(shared_.size());
  item.size = static_cast<std::uint32_t>(atom);
  shares_ = true;
  add(item);
  return shared_.emplace_back(std::make_shared<Shared>(Shared{item}));
}

Batch::Ref Batch::reuse(const std::shared_ptr<Shared>& atom) {
  Item item = atom->item;
  item.kind = Kind::Reuse;
  item.first = static_cast<std::uint32_t>(shared_.size());
  shared_.push_back(atom);
  return add(item);
}

Type Batch::builtin_type(Ref atom) const {
  return std::min(items_[index_of(atom)].type, Type::first_registered);
}

std::uint32_t Batch::cite(std::string_view source, std::string_view file) {
  if (!citations_->index.contains(source)) check_source_name(source);
  const std::uint32_t position = citations_->add(source);
  if (position == cited_files_.size()) cited_files_.emplace_back(file);
  return position + 1;
}

void Batch::reserve(const Sizes& sizes) {
  reserve_dense(items_, sizes.atoms);
  reserve_dense(names_, sizes.name_bytes);
  reserve_dense(members_, sizes.members);
  reserve_dense(claims_, sizes.claims);
}

std::uint32_t Batch::keep(Histogram histogram) {
  histograms_.push_back(std::move(histogram));
  return static_cast<std::uint32_t>(histograms_.size());
}

}  // namespace credence
