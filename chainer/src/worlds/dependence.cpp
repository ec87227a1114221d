#include "worlds/dependence.hpp"

namespace credence::assembly {
namespace {

/// Calls `visit(event, ground)`. The first outcome of a choice stands for the choice.
template <class Visit>
void for_each_edge(const ground::Program& program, const Visit& visit) {
  for (std::uint32_t id = 0; id < program.events.size(); ++id) {
    for (const ground::Derivation& derivation : program.derivations_of(program.events[id])) {
      for (const ground::Literal literal : program.literals_of(derivation)) {
        if (literal.event() != ground::EventId::never) visit(id, static_cast<std::uint32_t>(literal.event()));
      }
    }
  }
  for (const ground::Choice& choice : program.choices) {
    const auto first = static_cast<std::uint32_t>(choice.first_outcome);
    for (std::uint32_t place = 1; place < choice.size; ++place) visit(first + place, first);
    if (choice.table == ground::Choice::no_table) continue;
    for (const std::uint32_t parent : program.tables[choice.table].parents)
      visit(first, static_cast<std::uint32_t>(program.choices[parent].first_outcome));
  }
}

std::vector<bool> reached_from(const ground::Program& program, std::span<const ground::EventId> events,
                               bool towards_grounds) {
  std::vector<bool> is_reached(program.events.size());
  if (events.empty()) return is_reached;
  const Lists next(program.events.size(), [&](const auto& add) {
    for_each_edge(program, [&](std::uint32_t event, std::uint32_t ground) {
      towards_grounds ? add(event, ground) : add(ground, event);
    });
  });
  std::vector<std::uint32_t> waiting;
  const auto reach = [&](std::uint32_t event) {
    if (event == index_of(ground::EventId::never) || is_reached[event]) return;
    is_reached[event] = true;
    waiting.push_back(event);
  };
  for (const ground::EventId event : events) reach(static_cast<std::uint32_t>(event));
  while (!waiting.empty()) {
    const std::uint32_t event = waiting.back();
    waiting.pop_back();
    for (const std::uint32_t other : next[event]) reach(other);
  }
  return is_reached;
}

}  // namespace

std::vector<bool> resting_on(const ground::Program& program, std::span<const ground::EventId> events) {
  return reached_from(program, events, false);
}

std::vector<bool> grounds_for(const ground::Program& program, std::span<const ground::EventId> events) {
  return reached_from(program, events, true);
}

std::vector<bool> meeting_observations(const ground::Program& program) {
  std::vector<ground::EventId> events;
  for (const ground::Literal observation : program.observations) events.push_back(observation.event());
  const std::vector<bool> is_ground = grounds_for(program, events);
  for (std::uint32_t id = 0; !events.empty() && id < is_ground.size(); ++id) {
    if (is_ground[id]) events.push_back(ground::EventId{id});
  }
  return resting_on(program, events);
}

}  // namespace credence::assembly
