#include "sample/questions.hpp"

#include <algorithm>
#include <iterator>

#include "credence/theory/classifier.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

QuestionList list_pairs(const LinkedFacts& base, std::size_t relation, Generator& generator) {
  QuestionList list;
  for (const End from : {Subject, Object}) {
    const Step step = step_of(relation, from);
    for (const FactGraph::Fan& fan : base.graph().fans(step)) {
      if (fan.size == 0) continue;
      const std::size_t first = list.answers.size();
      std::ranges::copy_if(base.graph().edges(fan.source, step), std::back_inserter(list.answers),
                           [&](const Edge& edge) {
                             return base.can_hide({{fan.source, edge.target}, edge.strength});
                           });
      generator.shuffle(std::span(list.answers).subspan(first));
      const std::size_t together =
          std::clamp<std::size_t>(fan.size / tuning::hiding_turns, 1, tuning::most_answers);
      for (std::size_t next = first; next < list.answers.size(); next += together) {
        list.questions.push_back(
            {from, fan.source, static_cast<std::uint32_t>(next),
             static_cast<std::uint32_t>(std::min(together, list.answers.size() - next))});
      }
    }
  }
  return list;
}

void add_example(QuestionList& list, Entity subject, Edge answer) {
  if (answer.strength == 0) return;
  list.questions.push_back({Subject, subject, static_cast<std::uint32_t>(list.answers.size()), 1});
  list.answers.push_back(answer);
  (answer.target != no_entity ? list.yes : list.no) += answer.strength;
}

QuestionList list_values(const LinkedFacts& base, const Head& head) {
  QuestionList list;
  for (const Fact& fact : base.facts().of(head.relation)) {
    if (base.can_hide(fact))
      add_example(list, fact.ends[Subject], {fact.ends[Object], fact.strength, 0, fact.atom});
  }
  return list;
}

/// Where the entities without a fact are far more than those with one, a sample of them stands for all. That
/// is a case-control study, in which only the bias of a logistic regression needs correcting.
QuestionList list_holders(const LinkedFacts& base, const Head& head, Generator& generator) {
  QuestionList list;
  std::vector<Entity> others;
  const Step step = step_of(head.relation, Subject);
  for (Entity entity = 0; entity < base.graph().entity_count(); ++entity) {
    const std::span<const Edge> stated = base.graph().edges(entity, step, head.predicate());
    if (!is_among(GraphView(base.graph(), entity, step, stated), head.subjects, entity)) continue;
    if (stated.empty()) {
      others.push_back(entity);
      continue;
    }
    const Edge fact = std::ranges::max(stated, {}, &Edge::strength);
    add_example(list, entity, fact);
    add_example(list, entity, {no_entity, 1 - fact.strength, 0, fact.atom});
  }
  if (head.has_denials || others.empty()) return list;
  generator.shuffle(std::span(others));
  const std::size_t taken = std::min(
      others.size(), std::max(tuning::fewest_controls, tuning::controls_per_case * list.answers.size()));
  list.others_per_answer = static_cast<double>(others.size()) / static_cast<double>(taken);
  for (const Entity entity : std::span(others).first(taken)) add_example(list, entity, {no_entity, 1});
  return list;
}

}  // namespace

QuestionList list_questions(const LinkedFacts& base, const Head& head, Generator& generator) {
  QuestionList list = head.kind == Head::Kind::Pairs    ? list_pairs(base, head.relation, generator)
                      : head.kind == Head::Kind::Values ? list_values(base, head)
                                                        : list_holders(base, head, generator);
  generator.shuffle(std::span(list.questions));
  return list;
}

}  // namespace credence::theory
