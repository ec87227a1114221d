// Reads a ground program back as its author wrote it. Between an atom and the instances of its rules lie
// events that stand for no atom, such as "some preventer applies"; so do others within a rule, such as an Or
// among its conditions.
#pragma once

#include <optional>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/chainer/worlds.hpp"
#include "credence/report/reports.hpp"
#include "credence/rules/ground/best_proofs.hpp"

namespace credence {

/// One derivation that applies a rule, or joins the members of a question.
struct Instance {
  ground::EventId event{};
  const ground::Derivation* derivation = nullptr;
  AtomId statement = AtomId::none;  ///< where its strength comes from, if anywhere
  Explanation::Step::Effect effect{};
  ground::Proof proof;
  bool is_best = false;   ///< its event's best proof ends in it, so following these never leads in a circle
  bool is_whole = false;  ///< the atom holds just where this does
};

/// Whether what it proves holds in every world, beyond doubt.
[[nodiscard]] inline bool is_certain(const ground::Proof& proof) {
  return proof.is_bound && proof.cost == 0 && proof.doubt == 0;
}

struct CitedCondition {
  AtomId atom;
  bool is_negated;
};

class Instances {
 public:
  Instances(const AtomSpace& space, const Worlds& worlds, const RunControl& control);

  /// Nothing where the worlds do not have the atom.
  [[nodiscard]] std::optional<ground::Literal> literal_of(AtomId atom) const;

  /// All but the atom's own statements, as yet without proofs.
  [[nodiscard]] std::vector<Instance> of(AtomId atom) const {
    return of(literal_of(atom).value_or(ground::never), atom);
  }
  /// The instances of constraints, each of which is violated where it applies.
  [[nodiscard]] std::vector<Instance> of_constraints() const;
  /// The choices whose outcomes make the atom hold, as places in `Program::choices`, in order. An atom of an
  /// annotated disjunction has one for each instance of that.
  [[nodiscard]] std::vector<std::uint32_t> choices_of(AtomId atom) const;
  /// Finds their proofs, and sorts them: those for the atom first, and the most probable first among them.
  /// Returns false if the run is stopped meanwhile.
  [[nodiscard]] bool rank(std::vector<Instance>& instances);

  /// False too if the run is stopped meanwhile.
  [[nodiscard]] bool has_certain_proof(ground::Literal literal);

  /// Of one that was ranked. Each once, and within an Or those of the best proof first.
  [[nodiscard]] std::vector<CitedCondition> conditions_of(const Instance& instance);

 private:
  [[nodiscard]] std::vector<Instance> of(ground::Literal holds, AtomId atom) const;
  [[nodiscard]] ground::BestProofs& proofs();
  [[nodiscard]] AtomId atom_of(ground::Literal literal) const {
    return worlds_.atom_of_event[index_of(literal.event())];
  }
  /// The rule whose coin or choice this is, where several derivations share one.
  [[nodiscard]] AtomId owner_of_coin(ground::Literal literal) const;
  [[nodiscard]] AtomId statement_of(const ground::Derivation& derivation) const;
  /// Whether the derivation of an event of `atom` only leads on to others.
  [[nodiscard]] bool is_passage(const ground::Derivation& derivation, AtomId atom) const;

  const Worlds& worlds_;
  const ground::Program& program_;
  const RunControl& control_;
  std::optional<ground::Schedule> schedule_;
  std::optional<ground::BestProofs> proofs_;
  std::vector<std::optional<ground::Literal>> literal_of_atom_;
};

}  // namespace credence
