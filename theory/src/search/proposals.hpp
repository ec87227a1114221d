// Looks for new bodies where the clauses so far go wrong: those that hold for the answer of an example but
// not for a negative that was preferred to it, or the other way round.
#pragma once

#include <set>
#include <vector>

#include "fit/joint_fit.hpp"
#include "search/clause_code.hpp"

namespace credence::theory {

/// What is worth trying for any head, before anything is known of it.
[[nodiscard]] std::vector<Body> first_bodies(const Head& head);

/// That an end has a fact of the relation, or any fact.
[[nodiscard]] std::vector<Body> degree_bodies(std::size_t relation);

/// Paths with steps along any fact. They sum up many weak paths, but would hide a strong one that came later.
[[nodiscard]] std::vector<Body> loose_bodies(std::size_t relation, std::span<const Clause> clauses);

/// Paths by way of the entities that are most like an end.
[[nodiscard]] std::vector<Body> analogies(std::size_t relation);

/// For clauses that ask an end for a step to one constant, the paths that ask it for any, and see what those
/// with the same one have: `lives(x, a), lives(b, a), speaks(b, y)` for `lives(x, "utrecht"), y = "dutch"`.
[[nodiscard]] std::vector<Body> generalisations(std::size_t relation, std::span<const Clause> clauses);

/// For a classifier: each two tests of its clauses together, with a threshold facing either way. One such
/// conjunction may do the work of several clauses, though beside those it would not stand out.
[[nodiscard]] std::vector<Body> combinations(std::span<const Clause> clauses);

/// The most promising bodies of each kind with paths of at most `longest` steps. They are not among `tried`,
/// which they then join.
[[nodiscard]] std::vector<Body> propose_bodies(const LinkedFacts& base, const ClauseCode& code,
                                               const Sample& sample, const JointFit& fit, std::size_t longest,
                                               std::set<Body>& tried, Generator& generator);

}  // namespace credence::theory
