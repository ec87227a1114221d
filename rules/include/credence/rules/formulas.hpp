// The built-in rules and the merge on single strengths.
// For vectors, include this file, then catalogue.inc again in a namespace that defines the vector's
// functions.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "credence/rules/classes/measure.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/rule.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {

// Words for declarations.

inline std::vector<LinkFamily> conditional_links() {
  return {{"Inheritance", "Similarity"}, {"Subset", "ExtensionalSimilarity"}, {"Implication", "Equivalence"}};
}
inline Premise rate(std::string term) { return {std::move(term), Grade::Defined, Premise::Role::Rate}; }
inline Premise optional_rate(std::string term) {
  return {std::move(term), Grade::Defined, Premise::Role::OptionalRate};
}

/// The rule that argues against X where `rule` would conclude (Not X).
[[nodiscard]] Rule denial_of(Rule rule);

namespace scalar {

using std::max;
using std::min;
using std::sqrt;
inline double if_positive(double test, double then, double otherwise) { return test > 0 ? then : otherwise; }

#include "credence/rules/catalogue.inc"

}  // namespace scalar
}  // namespace credence
