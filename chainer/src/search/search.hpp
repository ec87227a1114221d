// What the two chainers share: the way from the first fact to the final values.
#pragma once

#include <vector>

#include "definitions/definitions.hpp"
#include "search/findings.hpp"
#include "theory/predictions.hpp"

namespace credence {

class Search {
 public:
  Search(const Program& program, const ChainSettings& settings, const Premises& premises,
         const RunControl& control, Fill fill)
      : space_(program.space()),
        program_(program),
        control_(control),
        findings_(program, settings, premises, fill),
        definitions_(*this, findings_, control),
        predictions_(*this, findings_, control) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  virtual ~Search() = default;

  /// Sees to it that the atom is derived, if it can be.
  virtual void want(AtomId atom, Grade grade) = 0;
  /// The atoms of the relation that serve as premises, among them all that match these atoms with variables.
  /// A later call need not repeat them.
  virtual std::vector<AtomId> estimate(const logic::Signature& signature, std::span<const AtomId> goals) = 0;
  /// Whether what it has found may depend on what users' rules conclude.
  [[nodiscard]] virtual bool needs_premises() const = 0;
  /// Goes on from a node that can now serve where it could not before.
  virtual void announce(NodeId node) = 0;

  [[nodiscard]] Findings& findings() { return findings_; }

  /// Runs the rules and the definitions until nothing more follows.
  void saturate() {
    do {
      chain();
    } while (!findings_.is_over() && definitions_.update());
  }

  /// Saturates and values by turns, until both rest.
  void finish() {
    do {
      saturate();
    } while (conclude());
  }

  /// Values what was found. Returns whether that gives more to go on from.
  bool conclude() {
    control_.report({"valuing"});
    const std::vector<NodeId> woken = findings_.conclude();
    for (const NodeId node : woken) announce(node);
    return !woken.empty() && !findings_.is_over();
  }

 protected:
  /// Runs the rules that have patterns until nothing more follows from them.
  virtual void chain() = 0;

  AtomSpace& space_;
  const Program& program_;
  const RunControl& control_;
  Findings findings_;
  Definitions definitions_;
  Predictions predictions_;
};

}  // namespace credence
