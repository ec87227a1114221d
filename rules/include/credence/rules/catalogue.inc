// Every built-in rule and the merge, for one number type. Included as arithmetic.inc describes.
//
// A rule is a struct with `declare()` and `argue(premises)`. It may add `share_of_count(premises)`: the part
// of its premises' count that its conclusion keeps.

// clang-format off
#include "credence/rules/arithmetic.inc"
#include "credence/rules/merge.inc"
#include "credence/rules/syllogisms.inc"
#include "credence/rules/identities.inc"
#include "credence/rules/modus_ponens.inc"
#include "credence/rules/definitions.inc"
#include "credence/rules/learned.inc"
#include "credence/rules/joint.inc"
// clang-format on

/// A rule's place here is its RuleId. The commonest come first.
using BuiltInRules =
    std::tuple<Deduction, Induction, Abduction, ReverseDeduction, Inversion, Membership, Predication,
               ModusPonens, FullDeduction, TotalProbability, AndElimination, Denial<Predication>,
               Denial<ModusPonens>, Denial<AndElimination>, TransitiveSimilarity, SimilarityToInheritance,
               InheritanceToSimilarity, SimilarityFromRates, Contraposition, ConditionNegation,
               ConsequenceNegation, TermProbability, Negation, OutOfContext, IntoContext, Connectives,
               OrIntroduction, DirectIntroduction, CountedRate, Attraction, Intensional, LearnedTheory,
               HiddenFactors, BeliefPropagation, MemberNegation, RateByCases>;

template <class BuiltIn, std::size_t place = 0>
constexpr RuleId id_of() {
  if constexpr (std::is_same_v<BuiltIn, std::tuple_element_t<place, BuiltInRules>>) {
    return RuleId{place};
  } else {
    return id_of<BuiltIn, place + 1>();
  }
}

/// Calls `visit` with the built-in rule of that id, if it is among the first `count`, or else `added()`.
template <std::size_t count = std::tuple_size_v<BuiltInRules>, std::size_t place = 0, class Visit,
          class Added>
auto with_rule(RuleId rule, const Visit& visit, const Added& added) {
  if constexpr (place == count) {
    return added();
  } else {
    if (index_of(rule) == place) return visit(std::tuple_element_t<place, BuiltInRules>());
    return with_rule<count, place + 1>(rule, visit, added);
  }
}

/// What a derivation by `rule` says. `argue_added()` answers for a rule that an embedder added.
template <class In, class ArgueAdded>
Argument<typename In::Number> argue(RuleId rule, const In& in, const ArgueAdded& argue_added) {
  return with_rule(
      rule, [&]<class BuiltIn>(BuiltIn) { return BuiltIn::argue(in); }, argue_added);
}
