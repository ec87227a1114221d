// Reads the rule file into a space of its own, and copies consequences out of it with their variables filled.
#include "formats/rdf/entailment.hpp"

#include "credence/io/reader.hpp"
#include "formats/rdf/rdf_graph.hpp"
#include "ontology_rules.hpp"
#include "text/vocabulary.hpp"

namespace credence {
namespace {

/// The members of a link of this type, or else the atom itself.
std::vector<AtomId> operands_of(const AtomSpace& space, AtomId atom, Type type) {
  if (space.type(atom) != type) return {atom};
  return {space.children(atom).begin(), space.children(atom).end()};
}

struct Instantiation {
  const AtomSpace& rules;
  RdfGraph& graph;
  std::array<std::pair<AtomId, Batch::Ref>, 2> bindings;

  [[nodiscard]] Batch::Ref copy(AtomId atom) const {
    Batch& batch = graph.batch();
    for (const auto& [variable, value] : bindings) {
      if (atom == variable) return value;
    }
    const Type type = batch.type(rules.type_name(rules.type(atom)));
    if (rules.is_node(atom)) return batch.node(type, with_usual_namespace(rules.name(atom)));
    std::vector<Batch::Ref> parts;
    const std::span<const AtomId> children = rules.children(atom);
    const bool is_triple = type == Type::Evaluation && rules.children(children[1]).size() == 2;
    for (const AtomId part : is_triple ? rules.children(children[1]) : children) parts.push_back(copy(part));
    return is_triple ? graph.triple(parts[0], {predicate_of(children[0])}, parts[1])
                     : batch.link(type, parts);
  }

  [[nodiscard]] std::string predicate_of(AtomId atom) const {
    return rules.type(atom) == Type::Variable ? std::string(graph.batch().name(copy(atom)))
                                              : with_usual_namespace(rules.name(atom));
  }
};

}  // namespace

const Entailment& Entailment::of_owl() {
  static const Entailment entailment;
  return entailment;
}

Entailment::Entailment() {
  // As questions, they keep the names of their variables.
  for (const AtomId rule : Reader(rules_).parse_questions(ontology_rules, "ontology.pl")) {
    const std::span<const AtomId> sides = rules_.children(rule);
    for (const AtomId axiom : operands_of(rules_, sides[0], Type::Or)) {
      const std::span<const AtomId> parts = rules_.children(axiom);
      const bool is_membership = rules_.type(axiom) == Type::Member;
      axioms_.push_back({with_usual_namespace(rules_.name(parts[is_membership ? 1 : 0])),
                         is_membership ? parts[0] : rules_.children(parts[1])[0],
                         is_membership ? AtomId::none : rules_.children(parts[1])[1],
                         operands_of(rules_, sides[1], Type::And)});
    }
  }
}

std::vector<Batch::Ref> Entailment::consequences(RdfGraph& graph, Batch::Ref subject,
                                                 std::string_view predicate, Batch::Ref object) const {
  std::vector<Batch::Ref> found;
  const bool is_membership = predicate == rdf_type;
  const auto term = [&] { return is_membership ? graph.batch().name(object) : predicate; };
  if (!term().starts_with(owl.iri) && !term().starts_with(rdfs.iri)) return found;
  for (const Axiom& axiom : axioms_) {
    if (axiom.term != term() || is_membership != (axiom.object == AtomId::none)) continue;
    const Instantiation instantiation{rules_, graph, {{{axiom.subject, subject}, {axiom.object, object}}}};
    for (const AtomId consequence : axiom.consequences) found.push_back(instantiation.copy(consequence));
  }
  return found;
}

}  // namespace credence
