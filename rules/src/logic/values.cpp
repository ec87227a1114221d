#include "credence/rules/logic/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <charconv>
#include <cmath>

namespace credence::logic {
namespace {

using Atoms = boost::container::small_vector<AtomId, 4>;

constexpr std::string_view cons_type = "Cons";

template <class Value>
std::optional<Number> parse_whole(std::string_view text) {
  Value value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(static_cast<double>(value)))
    return std::nullopt;
  return value;
}

std::optional<Number> parse_number(std::string_view text) {
  const std::optional<Number> whole = parse_whole<std::int64_t>(text);
  return whole ? whole : parse_whole<double>(text);
}

std::string text_of(Number number) {
  return std::visit([](auto value) { return fmt::to_string(value + 0); }, number);
}

bool may_be_numeral(std::string_view name) {
  return !name.empty() && (name[0] == '-' || (name[0] >= '0' && name[0] <= '9'));
}

/// `22.0` is 22. Any other zeros may be part of a name, as in `007` and the version `1.10`.
std::string_view without_zero_decimals(std::string_view name) {
  const std::size_t last = name.find_last_not_of('0');
  return last != std::string_view::npos && last + 1 < name.size() && name[last] == '.' ? name.substr(0, last)
                                                                                       : name;
}

/// The stated Concept that spells the number, if need be with its decimals padded as in a column of prices.
AtomId cell_of(const AtomSpace& space, std::string_view number) {
  constexpr int most_padding = 4;
  if (space.atoms_of_type(Type::Concept).empty()) return AtomId::none;
  std::string text(number);
  const bool has_decimals = text.find('.') != std::string::npos && text.find('e') == std::string::npos;
  for (int padding = 0; padding <= (has_decimals ? most_padding : 0); ++padding, text += '0') {
    const AtomId cell = space.find_node(Type::Concept, text);
    if (cell != AtomId::none && space.tier(cell) == Tier::Stated) return cell;
  }
  return AtomId::none;
}

}  // namespace

std::partial_ordering compare(Number first, Number second) {
  if (first.index() == second.index()) return first <=> second;
  return as_double(first) <=> as_double(second);
}

AtomId Values::canonical(AtomId atom) const {
  const Type type = space_.type(atom);
  if (type != Type::Number && space_.is_node(atom) &&
      !(type == Type::Concept && may_be_numeral(space_.name(atom))))
    return atom;
  std::atomic<AtomId>& cached = canonical_.reach(index_of(atom));
  if (const AtomId known = cached.load(std::memory_order_acquire); known != AtomId::none) return known;

  AtomId result = atom;
  if (type == Type::Number) {
    if (const AtomId cell = cell_of(space_, space_.name(atom)); cell != AtomId::none) result = cell;
  } else if (type == Type::Concept) {
    const std::string_view name = without_zero_decimals(space_.name(atom));
    const std::optional<Number> value = parse_number(name);
    const bool is_cell = name == space_.name(atom) && space_.tier(atom) == Tier::Stated;
    if (!is_cell && value && text_of(*value) == name) result = atom_of(*value);
  } else {
    Atoms parts;
    for (const AtomId part : space_.children(atom)) parts.push_back(canonical(part));
    if (!std::ranges::equal(parts, space_.children(atom))) result = link(type, {parts.data(), parts.size()});
  }
  cached.store(result, std::memory_order_release);
  return result;
}

bool Values::may_respell(AtomId node) const {
  const std::optional<Number> value = space_.type(node) == Type::Concept ? number(node) : std::nullopt;
  return value && space_.find_node(Type::Number, text_of(*value)) != AtomId::none;
}

std::optional<Number> Values::number(AtomId atom) const {
  if (space_.type(atom) != Type::Number && space_.type(atom) != Type::Concept) return std::nullopt;
  return parse_number(space_.name(atom));
}

AtomId Values::atom_of(Number number) const {
  constexpr std::uint64_t most_kept = 1U << 22U;
  const auto make = [&] { return canonical(space_.add_node(Type::Number, text_of(number), Tier::Derived)); };
  const std::int64_t* whole = std::get_if<std::int64_t>(&number);
  if (whole == nullptr || static_cast<std::uint64_t>(*whole) >= most_kept) return make();
  std::atomic<AtomId>& kept = small_numbers_.reach(*whole);
  if (kept.load(std::memory_order_acquire) == AtomId::none) kept.store(make(), std::memory_order_release);
  return kept.load(std::memory_order_acquire);
}

AtomId Values::name(std::string_view text) const {
  return space_.add_node(Type::Concept, text, Tier::Derived);
}

AtomId Values::link(Type type, std::span<const AtomId> parts) const {
  return space_.add_link(type, parts, Tier::Derived);
}

AtomId Values::compound(std::string_view name, std::span<const AtomId> arguments) const {
  return link(Type::Evaluation,
              std::array{space_.add_node(Type::Predicate, name, Tier::Derived), list(arguments)});
}

bool Values::is_cons(AtomId atom) const {
  return space_.children(atom).size() == 2 && space_.type_name(space_.type(atom)) == cons_type;
}

Term Values::opened(const Term& term) const {
  if (!term.is_constant() || space_.is_node(term.atom())) return term;
  Term link = Term::link(space_.type(term.atom()), {});
  for (const AtomId part : space_.children(term.atom())) link.parts.push_back(Term::constant(part));
  return link;
}

std::optional<Compound> Values::as_compound(const Term& term) const {
  if (term.is_constant() && space_.type(term.atom()) == Type::Concept)
    return Compound{space_.name(term.atom())};
  const Term link = opened(term);
  if (!link.is_link(Type::Evaluation) || link.parts.size() != 2) return std::nullopt;
  const Term& predicate = link.parts[0];
  Term arguments = opened(link.parts[1]);
  if (!predicate.is_constant() || space_.type(predicate.atom()) != Type::Predicate ||
      !arguments.is_link(Type::List))
    return std::nullopt;
  return Compound{space_.name(predicate.atom()), std::move(arguments.parts)};
}

AtomId Values::build_link(const Term& term, std::span<const AtomId> registers) const {
  Atoms parts;
  for (const Term& part : term.parts) parts.push_back(build(part, registers));
  Type type = term.type;
  if (term.kind == Term::Kind::Cons) {
    type = space_.type(parts[1]) == Type::List ? Type::List : space_.add_type(cons_type);
    if (type == Type::List) {
      const std::span<const AtomId> rest = space_.children(parts[1]);
      parts.pop_back();
      std::ranges::copy(rest, std::back_inserter(parts));
    }
  }
  return link(type, {parts.data(), parts.size()});
}

AtomId Values::find(const Term& term, std::span<const AtomId> registers) const {
  if (term.kind != Term::Kind::Link) return build(term, registers);
  Atoms parts;
  for (const Term& part : term.parts) parts.push_back(find(part, registers));
  return space_.find_link(term.type, {parts.data(), parts.size()});
}

void Values::match(const Term& pattern, AtomId value, Registers registers,
                   const std::function<void()>& then) const {
  if (pattern.is_variable() && registers[pattern.id] == AtomId::none) {
    registers[pattern.id] = value;
    then();
    registers[pattern.id] = AtomId::none;
    return;
  }
  if (pattern.is_variable() || pattern.is_constant()) {
    if (build(pattern, registers) == value) then();
    return;
  }

  const std::span<const AtomId> parts = space_.children(value);
  if (pattern.kind == Term::Kind::Cons) {
    if (is_cons(value)) return match_each(pattern.parts, parts, registers, then);
    if (space_.type(value) != Type::List || parts.empty()) return;
    const auto match_rest = [&] { match(pattern.parts[1], list(parts.subspan(1)), registers, then); };
    return match(pattern.parts[0], parts[0], registers, std::cref(match_rest));
  }
  if (space_.type(value) != pattern.type || space_.is_node(value) || parts.size() != pattern.parts.size())
    return;
  if (!space_.is_unordered(pattern.type)) return match_each(pattern.parts, parts, registers, then);
  std::vector<AtomId> members(parts.begin(), parts.end());
  match_in_any_order(pattern.parts, members, registers, then);
}

void Values::match_each(std::span<const Term> patterns, std::span<const AtomId> values, Registers registers,
                        const std::function<void()>& then) const {
  if (patterns.empty()) return then();
  const auto rest = [&] { match_each(patterns.subspan(1), values.subspan(1), registers, then); };
  match(patterns[0], values[0], registers, std::cref(rest));
}

void Values::match_in_any_order(std::span<const Term> patterns, std::span<AtomId> values, Registers registers,
                                const std::function<void()>& then) const {
  if (patterns.empty()) return then();
  const auto rest = [&] { match_in_any_order(patterns.subspan(1), values.subspan(1), registers, then); };
  for (auto value = values.begin(); value != values.end(); ++value) {
    if (std::find(values.begin(), value, *value) != value) continue;
    std::swap(values[0], *value);
    match(patterns[0], values[0], registers, std::cref(rest));
    std::swap(values[0], *value);
  }
}

bool Values::precedes(AtomId first, AtomId second) const {
  const auto arity = [&](AtomId atom) {
    const std::span<const AtomId> parts = space_.children(atom);
    return space_.type(atom) == Type::Evaluation && parts.size() == 2 ? space_.children(parts[1]).size() : 0;
  };
  const auto rank = [&](AtomId atom) {
    return std::tuple(!space_.is_node(atom), arity(atom), space_.name(atom),
                      space_.type_name(space_.type(atom)));
  };
  // Equal atoms have one id, so only the first pair of parts that differ needs a look.
  while (first != second) {
    const std::optional<Number> left = number(first);
    const std::optional<Number> right = number(second);
    if (left.has_value() != right.has_value()) return left.has_value();
    if (left && compare(*left, *right) != 0) return compare(*left, *right) < 0;
    if (rank(first) != rank(second)) return rank(first) < rank(second);
    const auto [in_first, in_second] = std::ranges::mismatch(space_.children(first), space_.children(second));
    if (in_second == space_.children(second).end()) return false;
    if (in_first == space_.children(first).end()) return true;
    first = *in_first;
    second = *in_second;
  }
  return false;
}

}  // namespace credence::logic
