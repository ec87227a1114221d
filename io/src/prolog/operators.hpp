// ProbLog's operators, which the parser and the writer share. The priorities are ProbLog's own, also where
// ISO Prolog has others: `^` binds no tighter than `*`.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace credence::prolog {

/// Which operand may hold an operator of the same priority: xfx, yfx and xfy in Prolog's notation.
enum class Associativity : std::uint8_t { None, Left, Right };

/// A lower priority binds tighter. It is 0 where the operator has no such use.
struct Operator {
  std::string_view name;
  int infix = 0;
  Associativity associativity = Associativity::None;
  int prefix = 0;

  [[nodiscard]] constexpr int left_priority() const {
    return associativity == Associativity::Left ? infix : infix - 1;
  }
  [[nodiscard]] constexpr int right_priority() const {
    return associativity == Associativity::Right ? infix : infix - 1;
  }
};

inline constexpr int clause_priority = 1200;
/// Of a term that can stand between commas.
inline constexpr int argument_priority = 999;

/// Our infix spellings of an Implication: one to type, and one to print.
inline constexpr std::string_view typed_arrow = "==>";
inline constexpr std::string_view printed_arrow = "⇒";

inline constexpr auto operators = [] {
  using enum Associativity;
  // clang-format off
  return std::to_array<Operator>({
      {":-", 1200, None, 1200}, {"<-", 1200}, {"-->", 1200}, {"?-", 0, None, 1200},
      {typed_arrow, 1150}, {printed_arrow, 1150},
      {"dynamic", 0, None, 1150}, {"discontiguous", 0, None, 1150}, {"table", 0, None, 1150},
      {";", 1100, Right}, {"|", 1100, Right}, {"->", 1050, Right}, {"*->", 1050, Right},
      {",", 1000, Right}, {"&", 1000, Right},
      // ProbLog has 1000, at which `0.9::a, b ==> c` would be a clash. All that it reads is read the same.
      {"::", 950},
      {"\\+", 0, None, 900}, {"not", 0, None, 900},
      {"=", 700}, {"\\=", 700}, {"==", 700}, {"\\==", 700}, {"=@=", 700}, {"\\=@=", 700}, {"=..", 700},
      {"@<", 700}, {"@=<", 700}, {"@>", 700}, {"@>=", 700}, {"is", 700}, {"as", 700}, {"=>", 700, Left},
      {"<", 700}, {"=<", 700}, {">", 700}, {">=", 700}, {"=:=", 700}, {"=\\=", 700},
      {":", 600, Right},
      {"+", 500, Left, 200}, {"-", 500, Left, 200}, {"/\\", 500, Left}, {"\\/", 500, Left},
      {"xor", 500, Left}, {"#", 500, Left}, {"><", 500, Left},
      {"*", 400, Left}, {"/", 400, Left}, {"//", 400, Left}, {"<<", 400, Left}, {">>", 400, Left},
      {"mod", 400, Left}, {"rem", 400, Left}, {"div", 400, Left}, {"rdiv", 400, Left}, {"^", 400, Right},
      {"**", 200}, {"\\", 0, None, 200}, {"\\\\", 0, None, 200},
  });
  // clang-format on
}();

/// Null if the name is no operator. Every name of a file comes here, so only those with its first byte are
/// compared.
[[nodiscard]] inline const Operator* find_operator(std::string_view name) {
  static_assert(operators.size() <= 64);
  static constexpr auto by_first_byte = [] {
    std::array<std::uint64_t, 256> sets{};
    for (std::size_t at = 0; at < operators.size(); ++at)
      sets[static_cast<unsigned char>(operators[at].name[0])] |= std::uint64_t{1} << at;
    return sets;
  }();
  if (name.empty()) return nullptr;
  for (std::uint64_t set = by_first_byte[static_cast<unsigned char>(name[0])]; set != 0; set &= set - 1) {
    if (const Operator& candidate = operators[std::countr_zero(set)]; candidate.name == name)
      return &candidate;
  }
  return nullptr;
}

}  // namespace credence::prolog
