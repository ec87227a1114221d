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
#include "credence/chainer/explanation.hpp"
#include "credence/rules/calibration.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {

struct ChainSettings {
  static constexpr std::uint32_t any_depth = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t depth = any_depth;  ///< the most rule applications in a row
  double min_confidence = 0.001;    ///< a weaker conclusion is unknown
  std::size_t max_atoms = 0;        ///< the most conclusions; 0 fits the budget to the memory
  /// For the `plain` dynamics: every derivation is merged, by `Merge::Average`, circular or not.
  bool plain = false;
  /// No more than so many answers to a question will be used, the strongest. It may spare a theory the rest.
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  /// A theory's derivations list their clauses and facts even where that changes no value.
  bool cites_grounds = false;
};

/// What a question matched. `values` runs parallel to the question's `variables`.
struct Match {
  NodeId node;
  std::vector<AtomId> values;
};

struct Matches {
  std::vector<AtomId> variables;
  std::vector<Match> matches;  ///< in no particular order
  std::string reason;          ///< why there are none
};

struct Inference {
  /// It holds every atom that the run touched; those that are new or changed are `revised`.
  std::shared_ptr<const DerivationGraph> graph;
  StopReason stop = StopReason::Complete;
  std::vector<Matches> answers;  ///< one for each question
  std::size_t set_aside = 0;     ///< premises that break the bounds of probability
};

/// The rules, compiled for the evidence as it stood; make a new one when `evidence_version()` changes.
/// Any threads may run it at once. Each run adds its links to the space and revises their primary values.
class Chainer {
 public:
  Chainer(AtomSpace& space, std::shared_ptr<const Rulebook> rules);
  ~Chainer();

  /// The users' rules and links that will not fire, and why.
  [[nodiscard]] std::span<const Warning> warnings() const;

  /// What was fitted to the base.
  [[nodiscard]] const Calibration& calibration() const;

  [[nodiscard]] Inference forward(const ChainSettings& settings, const RunControl& control) const;

  /// A question is an atom, which may hold free variables.
  [[nodiscard]] Inference backward(std::span<const AtomId> questions, const ChainSettings& settings,
                                   const RunControl& control) const;

  /// The rules that came closest to answering `question`, closest first.
  [[nodiscard]] std::vector<NearMiss> why_not(AtomId question, const ChainSettings& settings,
                                              const RunControl& control) const;

  [[nodiscard]] Audit check(const ChainSettings& settings, const RunControl& control) const;
  /// The same for the atoms that a run has touched, without a search and without trying the theories.
  [[nodiscard]] Audit check(const DerivationGraph& graph) const;

 private:
  struct Compiled;
  std::unique_ptr<const Compiled> compiled_;
};

}  // namespace credence
