// The functions are those of ProbLog. Whole numbers stay exact, and an overflow is an error.
#include "credence/rules/logic/arithmetic.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numbers>

#include "credence/io/atomese.hpp"

namespace credence::logic {
namespace {

using Whole = std::int64_t;

[[noreturn]] void refuse_arithmetic(const std::string& why) { throw Error(Error::Kind::Input, why); }

Number checked(double value) {
  if (!std::isfinite(value)) refuse_arithmetic("an expression has no finite value");
  // Below 2^53 a double holds every whole number.
  return value == std::trunc(value) && std::abs(value) < 0x1p53 ? Number(static_cast<Whole>(value)) : value;
}

Whole whole(Number number) {
  if (const Whole* value = std::get_if<Whole>(&number)) return *value;
  refuse_arithmetic(fmt::format("{} is not a whole number", as_double(number)));
}

/// `on_wholes(a, b, &result)` says whether it overflows.
template <class OnWholes, class OnDoubles>
Number exactly(Number first, Number second, OnWholes on_wholes, OnDoubles on_doubles) {
  if (!std::holds_alternative<Whole>(first) || !std::holds_alternative<Whole>(second))
    return checked(on_doubles(as_double(first), as_double(second)));
  Whole result = 0;
  if (on_wholes(whole(first), whole(second), &result))
    refuse_arithmetic("a whole number does not fit in 64 bits");
  return result;
}

Number difference_of(Number first, Number second) {
  return exactly(
      first, second, [](Whole a, Whole b, Whole* out) { return __builtin_sub_overflow(a, b, out); },
      std::minus());
}

Number product_of(Number first, Number second) {
  return exactly(
      first, second, [](Whole a, Whole b, Whole* out) { return __builtin_mul_overflow(a, b, out); },
      std::multiplies());
}

Number divisor(Number number) {
  if (as_double(number) == 0) refuse_arithmetic("an expression divides by 0");
  return number;
}

Number quotient_of(Number first, Number second) {
  return checked(as_double(first) / as_double(divisor(second)));
}

/// It has the sign of the divisor.
Number modulus_of(Number first, Number second) {
  const Number rest = exactly(
      first, divisor(second),
      [](Whole a, Whole b, Whole* out) {
        *out = b == -1 ? 0 : a % b;
        return false;
      },
      [](double a, double b) { return std::fmod(a, b); });
  return as_double(rest) * as_double(second) < 0 ? sum_of(rest, second) : rest;
}

Number floored_quotient_of(Number first, Number second) {
  if (as_double(second) == -1) return product_of(checked(std::ceil(as_double(first))), second);
  return exactly(
      difference_of(first, modulus_of(first, second)), second,
      [](Whole a, Whole b, Whole* out) {
        *out = a / b;
        return false;
      },
      [](double a, double b) { return std::round(a / b); });
}

Number power_of(Number base, Number exponent) {
  const Whole* times = std::get_if<Whole>(&exponent);
  const double rough = std::pow(as_double(base), as_double(exponent));
  if (times == nullptr || !std::holds_alternative<Whole>(base) || std::abs(rough) < 0x1p53)
    return checked(rough);
  Number result = Whole{1};
  for (Whole turn = 0; turn < *times; ++turn) result = product_of(result, base);
  return result;
}

template <double (*function)(double)>
Number real(Number operand) {
  return checked(function(as_double(operand)));
}

template <double (*function)(double)>
Number rounded(Number operand) {
  return std::holds_alternative<Whole>(operand) ? operand : real<function>(operand);
}

Number negated(Number operand) { return difference_of(Whole{0}, operand); }

const std::map<std::string_view, double> constants{
    {"pi", std::numbers::pi}, {"e", std::numbers::e}, {"epsilon", std::numeric_limits<double>::epsilon()}};

// clang-format off
const std::map<std::string_view, Number (*)(Number)> unary_functions{
    {"-", negated}, {"+", [](Number a) { return a; }}, {"float", [](Number a) { return a; }},
    {"abs", [](Number a) { return as_double(a) < 0 ? negated(a) : a; }},
    {"sign", [](Number a) -> Number { return Whole{as_double(a) > 0} - Whole{as_double(a) < 0}; }},
    {"\\", [](Number a) -> Number { return ~whole(a); }},
    {"floor", rounded<std::floor>}, {"ceiling", rounded<std::ceil>}, {"round", rounded<std::nearbyint>},
    {"truncate", rounded<std::trunc>}, {"integer", rounded<std::trunc>},
    {"float_integer_part", rounded<std::trunc>},
    {"float_fractional_part", [](Number a) { return difference_of(a, rounded<std::trunc>(a)); }},
    {"sqrt", real<std::sqrt>}, {"exp", real<std::exp>}, {"log", real<std::log>}, {"log10", real<std::log10>},
    {"log2", real<std::log2>}, {"sin", real<std::sin>}, {"cos", real<std::cos>}, {"tan", real<std::tan>},
    {"asin", real<std::asin>}, {"acos", real<std::acos>}, {"atan", real<std::atan>},
    {"sinh", real<std::sinh>}, {"cosh", real<std::cosh>}, {"tanh", real<std::tanh>},
    {"erf", real<std::erf>}, {"erfc", real<std::erfc>}, {"gamma", real<std::tgamma>}};

const std::map<std::string_view, Number (*)(Number, Number)> binary_functions{
    {"+", sum_of}, {"-", difference_of}, {"*", product_of}, {"/", quotient_of},
    {"//", floored_quotient_of}, {"div", floored_quotient_of}, {"mod", modulus_of}, {"rem", modulus_of},
    {"**", power_of}, {"^", power_of},
    {"min", [](Number a, Number b) { return compare(a, b) <= 0 ? a : b; }},
    {"max", [](Number a, Number b) { return compare(a, b) >= 0 ? a : b; }},
    {"atan", [](Number a, Number b) { return checked(std::atan2(as_double(a), as_double(b))); }},
    {"atan2", [](Number a, Number b) { return checked(std::atan2(as_double(a), as_double(b))); }},
    {"/\\", [](Number a, Number b) -> Number { return whole(a) & whole(b); }},
    {"\\/", [](Number a, Number b) -> Number { return whole(a) | whole(b); }},
    {"xor", [](Number a, Number b) -> Number { return whole(a) ^ whole(b); }},
    {"<<", [](Number a, Number b) { return product_of(whole(a), power_of(Whole{2}, whole(b))); }},
    {">>", [](Number a, Number b) { return floored_quotient_of(whole(a), power_of(Whole{2}, whole(b))); }}};

/// Each takes any number of operands, from the left.
const std::map<std::string_view, Number (*)(Number, Number)> atomese_functions{
    {"Plus", sum_of}, {"Minus", difference_of}, {"Times", product_of}, {"Divide", quotient_of}};
// clang-format on

}  // namespace

bool is_arithmetic(const AtomSpace& space, Type type) {
  return type >= Type::first_registered && atomese_functions.contains(space.type_name(type));
}

Number sum_of(Number first, Number second) {
  return exactly(
      first, second, [](Whole a, Whole b, Whole* out) { return __builtin_add_overflow(a, b, out); },
      std::plus());
}

Number evaluate(const Values& values, const Term& expression, std::span<const AtomId> registers) {
  if (expression.is_variable() || expression.is_constant()) {
    const AtomId atom = values.build(expression, registers);
    if (const std::optional<Number> number = values.number(atom)) return *number;
    if (expression.is_variable()) return evaluate(values, Term::constant(atom), {});
  }
  const auto value_of = [&](const Term& operand) { return evaluate(values, operand, registers); };

  const auto apply = [&](std::string_view name, const Terms& operands) -> Number {
    if (operands.size() == 2) {
      if (const auto found = binary_functions.find(name); found != binary_functions.end())
        return found->second(value_of(operands[0]), value_of(operands[1]));
    } else if (operands.size() == 1) {
      if (const auto found = unary_functions.find(name); found != unary_functions.end())
        return found->second(value_of(operands[0]));
    } else if (operands.empty() && constants.contains(name)) {
      return constants.at(name);
    }
    refuse_arithmetic(operands.empty()
                          ? fmt::format("{:?} is not a number", name)
                          : fmt::format("{}/{} is not an arithmetic function", name, operands.size()));
  };
  // A join evaluates the same term millions of times, so one that is spelled out is not copied.
  if (expression.is_link(Type::Evaluation) && expression.parts.size() == 2 &&
      expression.parts[0].is_constant() && expression.parts[1].is_link(Type::List))
    return apply(values.space().name(expression.parts[0].atom()), expression.parts[1].parts);
  if (const std::optional<Compound> call = values.as_compound(expression))
    return apply(call->name, call->arguments);

  const Term link = values.opened(expression);
  if (link.parts.empty() || !is_arithmetic(values.space(), link.type))
    refuse_arithmetic(to_atomese(values.space(), values.build(expression, registers)) + " is not a number");
  const auto function = atomese_functions.at(values.space().type_name(link.type));
  Number result = value_of(link.parts[0]);
  if (link.parts.size() == 1 && function == difference_of) return negated(result);
  for (const Term& operand : std::span(link.parts).subspan(1)) result = function(result, value_of(operand));
  return result;
}

bool is_tagged(const AtomSpace& space, AtomId chance) {
  return space.children(chance).size() == 2 && space.type_name(space.type(chance)) == tagged_type;
}

bool is_to_be_fitted(const Values& values, const Term& chance) {
  const std::optional<Compound> term = values.as_compound(chance);
  return term && term->name == "t" && !term->arguments.empty();
}

TruthValue value_of_chance(const Values& values, AtomId chance) {
  if (is_tagged(values.space(), chance)) chance = values.space().children(chance)[0];
  const auto number = [&](const Term& term) { return as_double(evaluate(values, term, {})); };
  const std::optional<Compound> term = values.as_compound(Term::constant(chance));
  if (!term || term->arguments.size() != 2 || (term->name != "stv" && term->name != "beta"))
    return {number(Term::constant(chance)), certain};
  const double first = number(term->arguments[0]);
  const double second = number(term->arguments[1]);
  return term->name == "stv" ? TruthValue{first, count_of(second, values.space().k())}
                             : TruthValue{first / (first + second), first + second};
}

}  // namespace credence::logic
