// All that one run has to find out, and who is to answer each part: PLN, the worlds, or both.
#pragma once

#include <optional>

#include "credence/chainer/chainer.hpp"
#include "program/program.hpp"

namespace credence {

struct Asked {
  AtomId atom = AtomId::none;
  AtomId clause = AtomId::none;  ///< the `query` clause, if it is one; what is unknown is then false
  bool is_for_pln = false;
  std::optional<logic::Question> for_worlds;
};

struct Observed {
  Observation observation;
  logic::Question goal;
};

class Agenda {
 public:
  /// It starts with the observations and the constraints.
  Agenda(const Program& program, const ChainSettings& settings, const RunControl& control);

  void ask(AtomId atom, AtomId clause = AtomId::none);
  void ask_stated();
  /// Asks for all that rules conclude, and for each formula that a source mentions without a value.
  void ask_everything();

  [[nodiscard]] const logic::RuleSet& rules() const { return rules_; }
  [[nodiscard]] std::span<const Asked> questions() const { return questions_; }
  [[nodiscard]] std::span<const Observed> observations() const { return observations_; }
  [[nodiscard]] std::span<const logic::RelationId> relations() const { return relations_; }
  /// The heads of the rules whose conclusions are premises to PLN.
  [[nodiscard]] std::span<const logic::Question> heads() const { return heads_; }

 private:
  struct Directive {
    AtomId head;
    AtomId clause;
  };

  /// In the order of their text.
  [[nodiscard]] std::vector<Directive> directives_of(const logic::Directives& directives) const;
  void choose_sides(Asked& asked);
  void observe(Observation observation);
  void add_heads(logic::RelationId relation);
  [[nodiscard]] bool is_chosen(AtomId formula) const;
  /// Whether the facts that the question may match spell some number in two ways.
  [[nodiscard]] bool has_aliases(AtomId question) const;

  const Program& program_;
  AtomSpace& space_;
  const RunControl& control_;
  logic::RuleSet rules_;
  std::vector<Asked> questions_;
  std::vector<Observed> observations_;
  std::vector<logic::RelationId> relations_;
  std::vector<logic::Question> heads_;
};

}  // namespace credence
