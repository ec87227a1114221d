// Stages atoms in their canonical forms, within the stated limits.
#include "credence/io/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/limits.hpp"
#include "credence/io/composed.hpp"
#include "parsing/batch_filler.hpp"
#include "parsing/source_name.hpp"
#include "store/content_hash.hpp"
#include "store/type_registry.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::size_t builtin_count = index_of(Type::first_registered);
constexpr std::size_t recent_node_slots = 1024;
/// A double holds any whole number of so many digits.
constexpr std::size_t exact_digits = 15;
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

/// Most numbers are, and those are in their normal form already.
bool is_plain_integer(std::string_view text) {
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  return !text.empty() && text.size() <= exact_digits && (text[0] != '0' || text.size() == 1) &&
         std::ranges::all_of(text, is_digit);
}

void append_normal_number(std::string& out, std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value) throw Error(Error::Kind::Input, quoted_for_message(text) + " is not a number");
  // A double would merge long identifiers that differ in their last digits.
  const std::string_view digits = text.substr(std::min(text.find_first_not_of("+-0"), text.size()));
  if (digits.size() > exact_digits && digits.find_first_not_of("0123456789") == std::string_view::npos) {
    out.append(*value < 0 ? "-" : "").append(digits);
  } else {
    fmt::format_to(std::back_inserter(out), "{}", *value);
  }
}

[[noreturn]] void refuse_kind(Type type) {
  throw Error(Error::Kind::Input,
              fmt::format("{} is a {}", builtin_type_names()[index_of(type)],
                          is_builtin_node(type) ? "node: it takes one name in double quotes"
                                                : "link: it holds atoms, not a name"));
}

void check_node(Type type, std::string_view name) {
  if (type < Type::first_registered && !is_builtin_node(type)) refuse_kind(type);
  check_name(name);
}

void check_link(Type type, std::size_t arity) {
  if (is_builtin_node(type)) refuse_kind(type);
  if (arity > limits::arity)
    refuse(fmt::format("a link has more than the limit of {} members", limits::arity));
}

}  // namespace

// A Number may hold a vector, its items set apart by blanks.
std::string normal_numbers(std::string_view text) {
  std::string normal;
  for_each_word(text, [&](std::string_view item) {
    if (!normal.empty()) normal += ' ';
    append_normal_number(normal, item);
  });
  return normal;
}

std::uint32_t Batch::Names::add(std::string_view name) {
  if (const auto found = index.find(name); found != index.end()) return found->second;
  const auto position = static_cast<std::uint32_t>(list.size());
  index.emplace(list.emplace_back(name), position);
  return position;
}

Type Batch::type(std::string_view spelling) {
  if (const auto builtin = find_builtin_type(spelling)) return *builtin;
  check_name(spelling);
  const std::string name = is_ascii(spelling) ? std::string(spelling) : composed(spelling);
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
  if (index == traits_.size()) {
    const TypeInfo info = describe_type(name);
    traits_.push_back({info.hash, info.unordered});
  }
  return static_cast<Type>(index);
}

const std::vector<Batch::Traits>& Batch::builtin_traits() {
  static const std::vector<Traits> all = [] {
    std::vector<Traits> traits;
    for (const std::string_view name : builtin_type_names()) {
      const TypeInfo info = describe_type(name);
      traits.push_back({info.hash, info.unordered});
    }
    return traits;
  }();
  return all;
}

Batch::Ref Batch::node(Type type, std::string_view name) {
  check_node(type, name);
  if (type == Type::Number ? is_plain_integer(name) : is_ascii(name)) return add_node(type, name);
  const std::string normal = type == Type::Number ? normal_numbers(name) : composed(name);
  check_name(normal);
  return add_node(type, normal);
}

Batch::Ref Batch::link(Type type, std::span<const Ref> members) {
  if (!lacks_list(type, members)) return add_link(type, members);
  if (members.empty()) throw Error(Error::Kind::Input, "an Evaluation needs a predicate");
  return link(type, {members[0], add_link(Type::List, members.subspan(1))});
}

bool Batch::lacks_list(Type type, std::span<const Ref> members) const {
  return type == Type::Evaluation && (members.size() != 2 || builtin_type(members[1]) != Type::List);
}

Batch::Ref Batch::add_node(Type type, std::string_view name) {
  Item item;
  describe_node(item, type, name, names_.size());
  // Predicates and classes recur all the time; catching most repeats here spares the space a look-up each.
  recent_nodes_.resize(recent_node_slots);
  Recent& recent = recent_nodes_[item.hash % recent_node_slots];
  const auto tag = static_cast<std::uint32_t>(item.hash >> 32U) | 1U;
  if (recent.tag == tag && items_[index_of(recent.node)].type == type &&
      name_of(items_[index_of(recent.node)]) == name)
    return recent.node;
  names_.resize(item.first + name.size());
  std::copy(name.begin(), name.end(), names_.data() + item.first);
  recent = {tag, add(item)};
  return recent.node;
}

Batch::Ref Batch::add_link(Type type, std::span<const Ref> members) {
  check_link(type, members.size());
  const std::size_t first = members_.size();
  for (const Ref member : members) members_.push_back(member);
  ++link_count_;
  Item item;
  describe_link(item, type, first, members.size());
  return add(item);
}

// These write field by field: copying an item that was just put together would stall on its parts.

[[gnu::always_inline]] inline void Batch::describe_node(Item& item, Type type, std::string_view name,
                                                        std::size_t first) const {
  item.hash = node_hash(traits_.at(index_of(type)).hash, name);
  item.first = static_cast<std::uint32_t>(first);
  item.size = static_cast<std::uint32_t>(name.size());
  item.weight = static_cast<std::uint32_t>(atom_weight + name.size());
  item.type = type;
  item.depth = 0;
  item.kind = Kind::New;
  item.node = true;
  item.variables = type == Type::Variable;
}

[[gnu::always_inline]] inline void Batch::describe_link(Item& item, Type type, std::size_t first,
                                                        std::size_t size) {
  const std::span<Ref> members(members_.data() + first, size);
  std::size_t weight = atom_weight;
  unsigned depth = 1;
  bool variables = false;
  for (const Ref member : members) {
    const Item& part = items_[index_of(member)];
    weight += part.weight;
    depth = std::max(depth, part.depth + 1U);
    variables |= part.variables;
  }
  if (depth > limits::nesting)
    refuse(fmt::format("links are nested deeper than the limit of {}", limits::nesting));
  if (weight > limits::atom_bytes) {
    refuse(fmt::format("written out, this atom would pass the limit of {} MiB", limits::atom_bytes >> 20U));
  }
  const auto hash_of = [&](Ref member) { return items_[index_of(member)].hash; };
  const Traits& kind = traits_.at(index_of(type));
  if (kind.unordered) {
    std::sort(members.begin(), members.end(),
              [&](Ref left, Ref right) { return hash_of(left) < hash_of(right); });
  }
  item.hash = link_hash(kind.hash, members, hash_of);
  item.first = static_cast<std::uint32_t>(first);
  item.size = static_cast<std::uint32_t>(size);
  item.weight = static_cast<std::uint32_t>(weight);
  item.type = type;
  item.depth = depth & 0xFFFU;
  item.kind = Kind::New;
  item.node = false;
  item.variables = variables;
}

void Batch::check_room(const Sizes& sizes) {
  if (std::max({sizes.atoms, sizes.name_bytes, sizes.members}) >= capacity)
    refuse("one batch holds at most 2 GiB of names, and as many atoms");
}

[[gnu::always_inline]] inline Batch::Ref Batch::add(const Item& item) {
  check_room({items_.size(), names_.size(), members_.size()});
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

std::uint32_t Batch::cite(std::string_view source, std::string_view file, std::string_view original) {
  const std::string joined = original.empty() ? std::string() : fmt::format("{}{}{}", source, '\0', original);
  const std::string_view key = original.empty() ? source : joined;
  if (const auto known = citations_->index.find(key); known != citations_->index.end())
    return known->second + 1;
  check_source_name(source);
  cited_.push_back({source.size(), std::string(file)});
  return citations_->add(key) + 1;
}

void Batch::reserve(const Sizes& sizes) {
  items_.reserve(sizes.atoms);
  names_.reserve(sizes.name_bytes);
  members_.reserve(sizes.members);
  claims_.reserve(sizes.claims);
}

std::uint32_t Batch::keep(Histogram histogram) {
  histograms_.push_back(std::move(histogram));
  return static_cast<std::uint32_t>(histograms_.size());
}

const Histogram& Batch::histogram_of(const Claim& claim) const {
  static const Histogram none;
  return claim.histogram == 0 ? none : histograms_[claim.histogram - 1];
}

void Batch::Filler::make_room(Batch& batch, const Sizes& total) {
  check_room(total);
  batch.restored_ = true;
  batch.items_.resize(total.atoms);
  batch.names_.resize(total.name_bytes);
  batch.members_.resize(total.members);
  batch.claims_.resize(total.claims);
  batch.histograms_.resize(total.histograms);
}

void Batch::Filler::add_node(Type type, std::string_view name) {
  check_node(type, name);
  batch_.describe_node(batch_.items_[at_.atoms++], type, name, at_.name_bytes);
  std::copy(name.begin(), name.end(), batch_.names_.data() + at_.name_bytes);
  at_.name_bytes += name.size();
}

void Batch::Filler::add_link(Type type, std::span<const std::uint32_t> members, std::size_t origin) {
  check_link(type, members.size());
  const std::size_t first = at_.members;
  for (const std::uint32_t member : members)
    batch_.members_[at_.members++] = static_cast<Ref>(origin + member);
  if (batch_.lacks_list(type, {batch_.members_.data() + first, members.size()}))
    throw Error(Error::Kind::Input, "a stored Evaluation must hold a predicate and one List");
  batch_.describe_link(batch_.items_[at_.atoms++], type, first, members.size());
}

}  // namespace credence
