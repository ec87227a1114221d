// Gives the axioms of RDFS and OWL the meanings that io/ontology.pl spells out.
//
// Rules with a variable for the property would make all of a graph one recursive relation. So each is
// specialised to the axioms that a file states (partial evaluation), and a question reaches only the
// properties that bear on it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/batch.hpp"

namespace credence {

class RdfGraph;

class Entailment {
 public:
  /// The first call reads the rules, and must not come from a parallel loop.
  [[nodiscard]] static const Entailment& of_owl();

  /// The atoms that are stated along with a triple, which are none unless it is an axiom.
  [[nodiscard]] std::vector<Batch::Ref> consequences(RdfGraph& graph, Batch::Ref subject,
                                                     std::string_view predicate, Batch::Ref object) const;

 private:
  struct Axiom {
    std::string term;  ///< the IRI of its predicate, or of the class that its subject is a member of
    AtomId subject;    ///< a variable
    AtomId object;     ///< a variable, or `none` for a membership
    std::vector<AtomId> consequences;
  };

  Entailment();

  AtomSpace rules_;
  std::vector<Axiom> axioms_;
};

}  // namespace credence
