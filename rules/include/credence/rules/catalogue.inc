// Every built-in rule and the merge, for one number type. Included as arithmetic.inc describes.

// clang-format off
#include "credence/rules/arithmetic.inc"
#include "credence/rules/merge.inc"
#include "credence/rules/syllogisms.inc"
// clang-format on

/// A rule's place here is its RuleId. The commonest come first.
using BuiltInRules = std::tuple<Deduction, Induction, Abduction, ReverseDeduction>;

/// What a derivation by `rule` says. `argue_added()` answers for a rule that an embedder added.
template <std::size_t place = 0, class In, class ArgueAdded>
Argument<typename In::Number> argue(RuleId rule, const In& in, const ArgueAdded& argue_added) {
  if constexpr (place == std::tuple_size_v<BuiltInRules>) {
    return argue_added();
  } else {
    if (index_of(rule) == place) return std::tuple_element_t<place, BuiltInRules>::argue(in);
    return argue<place + 1>(rule, in, argue_added);
  }
}
