// Names that begin with `$` are the reader's own, for what Atomese and the compiler need.
#include "credence/rules/logic/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "credence/io/atomese.hpp"
#include "credence/rules/logic/arithmetic.hpp"

namespace credence::logic {
namespace {

using Call = const BuiltinCall&;

AtomId value(Call call, std::size_t place) {
  return call.values.build(call.arguments[place], call.registers);
}
Number number(Call call, std::size_t place) {
  return evaluate(call.values, call.arguments[place], call.registers);
}

[[noreturn]] void refuse_argument(Call call, std::size_t place, std::string_view wanted) {
  throw Error(Error::Kind::Input,
              fmt::format("{} is not {}", to_atomese(call.values.space(), value(call, place)), wanted));
}

std::int64_t integer(Call call, std::size_t place) {
  const Number result = number(call, place);
  if (!std::holds_alternative<std::int64_t>(result)) refuse_argument(call, place, "a whole number");
  return std::get<std::int64_t>(result);
}

std::span<const AtomId> members(Call call, std::size_t place) {
  const AtomId list = value(call, place);
  if (call.values.space().type(list) != Type::List) refuse_argument(call, place, "a list");
  return call.values.space().children(list);
}

/// Offers one solution, in which an argument is `atom`. Returns whether more are wanted.
bool give(Call call, std::size_t place, AtomId atom) {
  bool wants_more = true;
  const auto then = [&] { wants_more = call.then(); };
  call.values.match(call.arguments[place], atom, call.registers, std::cref(then));
  return wants_more;
}

bool give(Call call, std::size_t place, Number result) {
  return give(call, place, call.values.atom_of(result));
}

template <bool (*holds)(Call)>
void test(Call call) {
  if (holds(call)) call.then();
}

// Comparisons

/// The name of a value that begins as `2027-01-04` does, or else nothing. Such names sort as their dates do.
std::string_view iso_date(Call call, std::size_t place) {
  constexpr std::string_view form = "0000-00-00";
  if (!call.arguments[place].parts.empty()) return {};
  const std::string_view name = call.values.space().name(value(call, place));
  const auto fits = [](char wanted, unsigned char found) {
    return wanted == '0' ? std::isdigit(found) != 0 : found == '-';
  };
  return std::ranges::equal(form, name.substr(0, form.size()), fits) ? name : std::string_view();
}

std::partial_ordering order(Call call) {
  const std::string_view first = iso_date(call, 0);
  if (!first.empty() && !iso_date(call, 1).empty()) return first <=> iso_date(call, 1);
  // Beside a date, it is the other side that an error should name.
  if (!first.empty()) static_cast<void>(number(call, 1));
  const Number left = number(call, 0);
  return compare(left, number(call, 1));
}

template <bool (*holds)(std::partial_ordering)>
void comparison(Call call) {
  if (holds(order(call))) call.then();
}

template <std::size_t first, bool wanted>
bool precedes(Call call) {
  return call.values.precedes(value(call, first), value(call, 1 - first)) == wanted;
}

bool same(Call call) { return value(call, 0) == value(call, 1); }
bool differ(Call call) { return !same(call); }

void compare_terms(Call call) {
  const AtomId first = value(call, 1);
  const AtomId second = value(call, 2);
  give(call, 0, call.values.name(first == second ? "=" : call.values.precedes(first, second) ? "<" : ">"));
}

// Types

bool always(Call /*call*/) { return true; }
bool never(Call /*call*/) { return false; }
bool is_number(Call call) { return call.values.number(value(call, 0)).has_value(); }
bool is_integer(Call call) {
  return is_number(call) && std::holds_alternative<std::int64_t>(number(call, 0));
}
bool is_float(Call call) { return is_number(call) && !is_integer(call); }
bool is_list(Call call) { return call.values.space().type(value(call, 0)) == Type::List; }
bool is_atomic(Call call) { return call.values.space().children(value(call, 0)).empty(); }
bool is_name(Call call) { return is_atomic(call) && !is_number(call); }
bool is_compound(Call call) { return !is_atomic(call); }
bool is_callable(Call call) { return !is_number(call); }

/// The second argument lists the names of types.
bool has_type(Call call) {
  const AtomSpace& space = call.values.space();
  return std::ranges::any_of(members(call, 1), [&](AtomId name) {
    return space.name(name) == space.type_name(space.type(value(call, 0)));
  });
}

// Numbers

void is(Call call) { give(call, 0, number(call, 1)); }

/// Atomese computes a Plus of numbers, and leaves any other as it is.
void reduce(Call call) {
  const AtomSpace& space = call.values.space();
  const auto is_numeric = [&](const auto& self, AtomId atom) -> bool {
    if (space.children(atom).empty()) return call.values.number(atom).has_value();
    return is_arithmetic(space, space.type(atom)) &&
           std::ranges::all_of(space.children(atom), [&](AtomId part) { return self(self, part); });
  };
  const AtomId term = value(call, 1);
  give(call, 0, is_numeric(is_numeric, term) ? call.values.atom_of(number(call, 1)) : term);
}

bool is_between(Call call) {
  return integer(call, 0) <= integer(call, 2) && integer(call, 2) <= integer(call, 1);
}

void between(Call call) {
  const std::int64_t last = integer(call, 1);
  for (std::int64_t next = integer(call, 0); next <= last; ++next) {
    if (!give(call, 2, next) || next == last) return;
  }
}

void successor(Call call) { give(call, 1, sum_of(integer(call, 0), std::int64_t{1})); }
void predecessor(Call call) {
  if (integer(call, 1) > 0) give(call, 0, integer(call, 1) - 1);
}
void plus(Call call) { give(call, 2, sum_of(number(call, 0), number(call, 1))); }
template <std::size_t wanted>
void minus(Call call) {
  give(call, wanted, sum_of(number(call, 2), -integer(call, 1 - wanted)));
}

void atom_number(Call call) {
  if (is_number(call)) give(call, 1, number(call, 0));
}

// Lists and compound terms

void length(Call call) { give(call, 1, std::ssize(members(call, 0))); }

template <bool drops_repeats>
void sort(Call call) {
  std::vector<AtomId> sorted(members(call, 0).begin(), members(call, 0).end());
  std::ranges::sort(sorted, std::bind_front(&Values::precedes, &call.values));
  if (drops_repeats) sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  give(call, 1, call.values.list(sorted));
}

/// The name of a term and then its arguments; a number or a name alone.
std::vector<AtomId> parts_of(Call call, std::size_t place) {
  const AtomId term = value(call, place);
  if (call.values.space().children(term).empty()) return {term};
  const std::optional<Compound> compound = call.values.as_compound(Term::constant(term));
  if (!compound) refuse_argument(call, place, "a term with a name");
  std::vector<AtomId> parts{call.values.name(compound->name)};
  for (const Term& argument : compound->arguments) parts.push_back(argument.atom());
  return parts;
}

void take_apart(Call call) { give(call, 1, call.values.list(parts_of(call, 0))); }

void put_together(Call call) {
  const std::span<const AtomId> parts = members(call, 1);
  if (parts.empty() || !call.values.space().is_node(parts[0]))
    refuse_argument(call, 1, "a name and its arguments");
  give(call, 0,
       parts.size() == 1 ? parts[0]
                         : call.values.compound(call.values.space().name(parts[0]), parts.subspan(1)));
}

void functor(Call call) {
  const std::vector<AtomId> parts = parts_of(call, 0);
  const auto then = [&] { give(call, 2, std::ssize(parts) - 1); };
  call.values.match(call.arguments[1], parts[0], call.registers, std::cref(then));
}

void argument(Call call) {
  const std::vector<AtomId> parts = parts_of(call, 1);
  if (integer(call, 0) > 0 && integer(call, 0) < std::ssize(parts)) give(call, 2, parts[integer(call, 0)]);
}

/// A proof is a list: the place of its clause, the proofs of its conditions, and its fact. A fact that is
/// proved from itself has proofs without end.
bool is_acyclic(Call call) {
  const AtomSpace& space = call.values.space();
  const std::span<const AtomId> proof = members(call, 0);
  std::vector<AtomId> waiting(proof.begin(), proof.end() - 1);
  while (!waiting.empty()) {
    const std::span<const AtomId> below = space.children(waiting.back());
    waiting.pop_back();
    if (below.empty()) continue;
    if (below.back() == proof.back())
      throw Error(
          Error::Kind::Input,
          "findall over a goal whose proofs loop is not supported; aggregate_all counts each solution once");
    waiting.insert(waiting.end(), below.begin(), below.end() - 1);
  }
  return true;
}

using Kind = Builtin::Kind;

/// The modes of one predicate stand together.
const Builtin builtins[] = {
    {"true", "", test<always>, Kind::GroundOnly},
    {"fail", "", test<never>, Kind::GroundOnly},
    {"false", "", test<never>, Kind::GroundOnly},
    {"=", "++", test<same>, Kind::Unify},
    {"\\=", "++", test<differ>, Kind::Differ},
    {"==", "++", test<same>, Kind::Same},
    {"\\==", "++", test<differ>, Kind::NotSame},
    {"@<", "++", test<precedes<0, true>>},
    {"@>", "++", test<precedes<1, true>>},
    {"@>=", "++", test<precedes<0, false>>},
    {"@=<", "++", test<precedes<1, false>>},
    {"compare", "-++", compare_terms},
    {"<", "++", comparison<std::is_lt>},
    {">", "++", comparison<std::is_gt>},
    {"=<", "++", comparison<std::is_lteq>},
    {">=", "++", comparison<std::is_gteq>},
    {"=:=", "++", comparison<std::is_eq>},
    {"=\\=", "++", comparison<std::is_neq>},
    {"is", "-+", is},
    {"between", "+++", test<is_between>},
    {"between", "++-", between},
    {"succ", "+-", successor},
    {"succ", "-+", predecessor},
    {"plus", "++-", plus},
    {"plus", "+-+", minus<1>},
    {"plus", "-++", minus<0>},
    {"atom_number", "+-", atom_number},
    {"var", "+", test<never>, Kind::Var},
    {"nonvar", "+", test<always>, Kind::NonVar},
    {"ground", "+", test<always>, Kind::GroundOnly},
    {"atom", "+", test<is_name>, Kind::GroundOnly},
    {"atomic", "+", test<is_atomic>, Kind::GroundOnly},
    {"number", "+", test<is_number>, Kind::GroundOnly},
    {"integer", "+", test<is_integer>, Kind::GroundOnly},
    {"float", "+", test<is_float>, Kind::GroundOnly},
    {"compound", "+", test<is_compound>, Kind::Compound},
    {"callable", "+", test<is_callable>, Kind::Compound},
    {"is_list", "+", test<is_list>, Kind::IsList},
    {"length", "+-", length, Kind::Length},
    {"sort", "+-", sort<true>},
    {"msort", "+-", sort<false>},
    {"=..", "+-", take_apart},
    {"=..", "-+", put_together},
    {"functor", "+--", functor},
    {"arg", "++-", argument},
    {"$reduce", "-+", reduce},
    {"$type", "++", test<has_type>, Kind::GroundOnly},
    {"$acyclic", "+", test<is_acyclic>},
};

}  // namespace

std::span<const Builtin> find_builtin(std::string_view name, std::size_t arity) {
  const auto is_wanted = [&](const Builtin& builtin) {
    return builtin.name == name && builtin.mode.size() == arity;
  };
  const Builtin* first = std::ranges::find_if(builtins, is_wanted);
  return {first, std::find_if_not(first, std::end(builtins), is_wanted)};
}

}  // namespace credence::logic
