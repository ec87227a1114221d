// What chaining makes of facts and rules: a ground program, and which of its events are which atoms.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "credence/chainer/explanation.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence {

/// An atom whose probability is wanted.
struct GroundAtom {
  AtomId atom = AtomId::none;
  ground::Literal literal;
  /// Where a statement was revised with the rules, the count of the result. Otherwise 0.
  float count = 0;
  /// It holds just as its own evidence says.
  bool is_asserted : 1 = false;
  bool rests_on_estimate : 1 = false;
  bool meets_observation : 1 = false;
  /// Something is known of it even if it holds in no world. Any other such atom is unknown.
  bool may_be_impossible : 1 = false;
};

struct Observation {
  AtomId atom = AtomId::none;  ///< none for the constraints, which together are one observation
  bool holds = true;
  AtomId statement = AtomId::none;  ///< the `evidence` clause, if it is one
  bool is_unknown = false;          ///< nothing states or concludes the atom
};

/// A fact whose statements were weighed as votes.
struct Election {
  TruthValue value;
  std::vector<AtomId> grounds;  ///< the other values that got votes, and the reliabilities of the voters
};

struct Worlds {
  ground::Program program;
  std::vector<GroundAtom> atoms;
  std::vector<GroundAtom> premises;       ///< the conclusions that PLN has read as evidence
  std::vector<Observation> observations;  ///< parallel to those of the program

  /// By event, with none for a part of a rule. It is whole only with `ChainSettings::cites_grounds`.
  std::vector<AtomId> atom_of_event;
  /// By strength: the fact or the rule that states it, the atom that PLN estimates, or none.
  std::vector<AtomId> origin_of_strength{AtomId::none};
  /// The strengths whose chances are `Tagged`, each with its tag.
  std::vector<std::pair<ground::StrengthId, AtomId>> tags;
  /// By fact, and only with `ChainSettings::cites_grounds`.
  std::map<AtomId, Election> elections;

  /// Statements beside what the rules give.
  std::vector<Surprise> surprises;
  std::vector<Conflict> conflicts;
};

/// Gives values before any observation. A strength is read when a literal that rests on it is first asked
/// for.
using Marginals = std::function<TruthValue(ground::Literal)>;
using MarginalsOf = std::function<Marginals(const ground::Program&)>;

}  // namespace credence
