// Forward and backward chaining. Both are functions of the evidence alone, so asking changes no answer.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/chainer/base_index.hpp"
#include "credence/chainer/certain_rows.hpp"
#include "credence/chainer/explanation.hpp"
#include "credence/chainer/worlds.hpp"
#include "credence/rules/classes/joint_model.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {

struct ChainSettings {
  static constexpr std::uint32_t any_depth = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t depth = any_depth;  ///< the most rule applications in a row
  double min_confidence = 0.001;    ///< a weaker conclusion is unknown
  std::size_t max_atoms = 0;        ///< the most conclusions; 0 fits the budget to the memory
  std::size_t bytes_to_sample = 0;  ///< what that budget sets aside for each conclusion
  /// For the `plain` dynamics: every derivation is merged, by `Merge::Average`, circular or not.
  bool plain = false;
  /// No more than so many answers to a question will be used, the strongest. It may spare a theory the rest.
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  /// Derivations list their rules and facts even where that changes no value.
  bool cites_grounds = false;
  /// Certain conclusions may be left as `CertainRows`, and are then among neither the atoms nor the matches.
  bool leaves_rows = false;
  /// `backward` also answers the base's `query` clauses, after the questions that it is given.
  bool asks_stated = false;
  std::vector<Observation> observations;  ///< beside those of the base
  /// Evaluates ground programs, where a statement is revised with rules or PLN reads what rules conclude.
  MarginalsOf marginals_of;
  /// Those of `Chainer::class_sets`. Without them, PLN alone answers about classes.
  std::shared_ptr<const classes::Models> models;
};

/// What a question matched. Either PLN answers, by `node`, or the worlds do.
struct Match {
  AtomId atom = AtomId::none;
  NodeId node = NodeId::none;
  std::uint32_t world = 0;     ///< without a node, its place in `Worlds::atoms`
  std::vector<AtomId> values;  ///< parallel to the question's `variables`
};

struct Matches {
  AtomId question = AtomId::none;
  std::vector<AtomId> variables;
  std::vector<Match> matches;  ///< in no particular order
  std::string reason;          ///< why there are none
  CertainRows rows;            ///< further ones, whose columns are the variables

  [[nodiscard]] bool empty() const { return matches.empty() && rows.size() == 0; }
};

struct Inference {
  /// It holds every atom that PLN touched; those that it found or changed are `revised`.
  std::shared_ptr<const DerivationGraph> graph;
  std::shared_ptr<const Worlds> worlds;
  std::shared_ptr<const classes::Models> models;  ///< those of its settings
  /// Of a forward run: what PLN concludes, and what is left as rows. All the rest is in `Worlds::atoms`.
  std::vector<NodeId> conclusions;
  std::vector<CertainRows> rows;
  std::vector<Warning> warnings;
  StopReason stop = StopReason::Complete;
  std::vector<Matches> answers;  ///< one for each question
  std::size_t set_aside = 0;     ///< premises that break the bounds of probability
  /// PLN's conclusions that fall short of the least confidence, where they or what follows may have been
  /// answers.
  std::size_t too_weak = 0;
};

/// The rules, compiled for the evidence as it stood; make a new one when `evidence_version()` changes.
/// Any threads may run it at once. Each run adds its links to the space and revises their primary values.
class Chainer {
 public:
  Chainer(AtomSpace& space, std::shared_ptr<const Rulebook> rules);
  Chainer(BaseIndex& base, std::shared_ptr<const Rulebook> rules);
  ~Chainer();

  /// The users' rules and links that will not fire, and why.
  [[nodiscard]] std::span<const Warning> warnings() const;

  [[nodiscard]] bool has_stated_questions() const;

  /// The sets of classes that a joint model may answer for. Null where there are none, or its rule is not
  /// chosen.
  [[nodiscard]] std::shared_ptr<const classes::ClassSets> class_sets() const;

  [[nodiscard]] Inference forward(const ChainSettings& settings, const RunControl& control) const;

  /// A question is an atom, which may hold free variables.
  [[nodiscard]] Inference backward(std::span<const AtomId> questions, const ChainSettings& settings,
                                   const RunControl& control) const;

  /// The rules that came closest to answering `question`, closest first.
  [[nodiscard]] std::vector<NearMiss> why_not(AtomId question, const ChainSettings& settings,
                                              const RunControl& control) const;

  /// Throws unless the facts about `key` may be split off from those about other keys; see logic/key_split.
  void check_split(std::span<const AtomId> questions, AtomId key, const ChainSettings& settings) const;

  /// Checks the atoms that a run has touched.
  [[nodiscard]] Audit check(const Inference& inference) const;
  /// The same for a forward run, which has touched all. It also tries the theories on the stated facts.
  [[nodiscard]] Audit check_all(const Inference& forward, const RunControl& control) const;

 private:
  struct Compiled;
  std::unique_ptr<const Compiled> compiled_;
};

}  // namespace credence
