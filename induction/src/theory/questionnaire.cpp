#include "theory/questionnaire.hpp"

#include <algorithm>
#include <iterator>

#include "credence/rules/theory/graph_view.hpp"

namespace credence::theory {

Questionnaire list_questions(const LinkedFacts& base, std::size_t relation, Dice& dice) {
  Questionnaire list;
  for (const End from : {Subject, Object}) {
    const Step step = step_of(relation, from);
    for (const FactGraph::Fan& fan : base.graph().fans(step)) {
      if (fan.size == 0) continue;
      const std::size_t first = list.answers.size();
      std::ranges::copy_if(base.graph().edges(fan.source, step), std::back_inserter(list.answers),
                           [&](const Edge& edge) {
                             return base.can_hide({{fan.source, edge.target}, edge.strength});
                           });
      dice.shuffle(std::span(list.answers).subspan(first));
      const std::size_t together = std::clamp<std::size_t>(fan.size / hiding_turns, 1, most_answers);
      for (std::size_t next = first; next < list.answers.size(); next += together) {
        list.questions.push_back(
            {from, fan.source, static_cast<std::uint32_t>(next),
             static_cast<std::uint32_t>(std::min(together, list.answers.size() - next))});
      }
    }
  }
  dice.shuffle(std::span(list.questions));
  return list;
}

}  // namespace credence::theory
