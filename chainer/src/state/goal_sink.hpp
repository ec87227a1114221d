// What the definitions and the theories may ask of the search that calls them.
#pragma once

#include "credence/rules/derivation_graph.hpp"

namespace credence {

class GoalSink {
 public:
  /// Sees to it that the atom is derived, if it can be.
  virtual void want(AtomId atom, Grade up_to) = 0;
  /// Goes on from a node that can now serve where it could not before.
  virtual void announce(NodeId id) = 0;

 protected:
  ~GoalSink() = default;
};

}  // namespace credence
