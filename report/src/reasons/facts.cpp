// Spells an atom, and cites its statements by file, line and time.
#include "reasons/facts.hpp"

#include <limits>

#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/labels.hpp"
#include "credence/io/reader.hpp"
#include "credence/io/times.hpp"
#include "credence/report/guarded_space.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

Fact fact_with_citations(const AtomSpace& space, AtomId atom, std::size_t most) {
  Fact fact{.atom = wording_of(space, atom)};
  if (!space.has_evidence(atom)) return fact;
  fact.asserted = belief_of(space, space.evidence(atom));
  const std::vector<Statement> statements = space.statements(atom);
  for (const Statement& statement : std::span(statements).first(std::min(most, statements.size()))) {
    const Position position = space.position(statement);
    fact.citations.push_back({belief_of(space, statement.value),
                              shown_name_of(space.source_info(statement.source)), position.file,
                              position.line});
    if (statement.time != Time::none) append_time(fact.citations.back().time, statement.time);
  }
  fact.more_citations = statements.size() - fact.citations.size();
  return fact;
}

}  // namespace

Wording wording_of(const AtomSpace& space, AtomId atom) {
  return {to_atomese(space, atom), to_brief(space, atom), to_labelled(Labels(space), atom)};
}

Fact fact_of(const AtomSpace& space, AtomId atom) {
  return fact_with_citations(space, atom, std::numeric_limits<std::size_t>::max());
}

Fact cited_fact_of(const AtomSpace& space, AtomId atom) {
  return fact_with_citations(space, atom, explained::citations);
}

}  // namespace credence
