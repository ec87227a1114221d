// Evaluates and checks constant annotations.
#include "prolog/annotations.hpp"

#include <fmt/format.h>

#include <cmath>

#include "credence/atomspace/limits.hpp"
#include "text/numbers.hpp"

namespace credence::prolog {
namespace {

TruthValue beta_value(const Term& annotation, std::span<const double> numbers) {
  const double count = numbers.size() == 2 ? numbers[0] + numbers[1] : 0;
  if (!(count > 0 && count <= limits::count) || numbers[0] < 0 || numbers[1] < 0)
    refuse(annotation.offset, "beta takes two counts, for and against, which are not negative nor both 0");
  return {numbers[0] / count, count};
}

}  // namespace

std::optional<double> constant_of(TermParser& parser, const Term& term) {
  if (term.kind == Term::Kind::Number) {
    const std::optional<double> value = parse_number(term.text);
    return value && term.is_negative ? 0 - *value : value;
  }
  if (term.kind != Term::Kind::Name || term.arity == 0 || term.arity > 2) return std::nullopt;
  const std::optional<double> left = term.arity == 1 ? 0 : constant_of(parser, parser.arguments(term)[0]);
  const std::optional<double> right = constant_of(parser, parser.arguments(term).back());
  if (!left || !right) return std::nullopt;
  if (term.is("+")) return *left + *right;
  if (term.is("-")) return *left - *right;
  if (term.is("*", 2)) return *left * *right;
  if (term.is("/", 2)) return *left / *right;
  if (term.is("**", 2)) return std::pow(*left, *right);
  return std::nullopt;
}

std::optional<double> constant_probability(TermParser& parser, const Term& annotation) {
  if (annotation.is("t") && annotation.arity > 0) {
    const Term& start = parser.arguments(annotation)[0];
    if (start.kind != Term::Kind::Variable && !constant_probability(parser, start))
      refuse(start.offset, "a strength to be fitted starts from a number or from '_', as in t(_) or t(0.3)");
  }
  if (annotation.is("?")) refuse(annotation.offset, "decisions, with '?::', are not supported");
  const std::optional<double> value = constant_of(parser, annotation);
  if (value && !(*value >= 0 && *value <= 1))
    refuse(annotation.offset, fmt::format("the probability {} is outside [0, 1]", *value));
  return value ? std::optional(*value + 0.0) : std::nullopt;
}

std::optional<WrittenValue> constant_truth_value(TermParser& parser, const Term& annotation, double k) {
  if (!annotation.is_compound || annotation.kind != Term::Kind::Name) return std::nullopt;
  const std::optional<Head> head = read_head(annotation.text);
  if (!annotation.is("beta") && !(head && is_value(head->form))) return std::nullopt;
  std::vector<double> numbers;
  for (const Term& argument : parser.arguments(annotation)) {
    const std::optional<double> number = constant_of(parser, argument);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (annotation.is("beta")) return WrittenValue{beta_value(annotation, numbers)};

  std::size_t taken = 0;
  std::string spelling;
  const auto take = [&](std::string_view what) {
    if (taken == numbers.size()) refuse(annotation.offset, fmt::format("a number is missing: the {}", what));
    spelling.clear();
    append_number(spelling, numbers[taken++]);
    return std::string_view(spelling);
  };
  try {
    WrittenValue value = read_value(head->form, k, take, [&] { return taken < numbers.size(); });
    if (taken == numbers.size()) return value;
  } catch (const Error& error) {
    throw Fault({parser.arguments(annotation)[taken - 1].offset, error.message(), error.kind()});
  }
  refuse(parser.arguments(annotation)[taken].offset,
         fmt::format("{} takes only {} numbers", annotation.text, taken));
}

}  // namespace credence::prolog
