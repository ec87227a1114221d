#include "search/questions.hpp"

#include <algorithm>

namespace credence {

template <class Visit>
void PlnQuestion::match_each(std::span<const AtomId> atoms, const Visit& visit) const {
  constexpr std::size_t ways_per_poll = 1U << 16U;
  struct TooMany : std::exception {};
  SearchState& state = search_->state();
  std::vector<AtomId> values(pattern_.variables.size());
  std::size_t extra_ways = 0;
  try {
    for (const AtomId atom : atoms) {
      bool has_matched = false;
      const auto then = [&] {
        visit(atom, values);
        // One unordered link can match a question in factorially many ways.
        if (!std::exchange(has_matched, true)) return;
        state.spend_on_answer();
        if (++extra_ways % ways_per_poll == 0 && !search_->poll()) throw TooMany();
      };
      state.program().user_rules().values().match(pattern_.term, atom, values, std::cref(then));
    }
  } catch (const TooMany&) {
    return;  // the state say why
  }
}

PlnQuestion::PlnQuestion(Search& search, AtomId atom, Grade up_to)
    : search_(&search),
      pattern_(read_pattern(search.state().program().user_rules().values(), atom)),
      up_to_(up_to),
      goals_(search.ask(pattern_.term, up_to)) {
  SearchState& state = search.state();
  const Tier deepest = state.premises().atoms.empty() ? Tier::Stated : Tier::Derived;
  const std::vector<AtomId> given =
      logic::candidates(state.program().space(), {.term = pattern_.term, .deepest = deepest},
                        [&](AtomId found) { return state.is_given(found); });
  match_each(given, [&](AtomId found, const std::vector<AtomId>& /*values*/) { state.node_for(found); });
}

std::vector<Match> PlnQuestion::matches() const {
  const DerivationGraph& graph = search_->state().graph();
  std::vector<AtomId> atoms;
  for (const NodeId node : search_->answers(pattern_.term, up_to_, goals_)) {
    if (graph[node].value.known()) atoms.push_back(graph[node].atom);
  }
  std::vector<Match> matches;
  matches.reserve(atoms.size());
  match_each(atoms, [&](AtomId atom, const std::vector<AtomId>& values) {
    matches.push_back({.atom = atom, .node = graph.find(atom), .values = values});
  });
  return matches;
}

}  // namespace credence
