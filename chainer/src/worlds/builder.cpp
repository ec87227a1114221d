#include "worlds/builder.hpp"

#include <algorithm>

#include "credence/atomspace/hash.hpp"

namespace credence::assembly {
namespace {

bool is_impossible(const Conjunction& conjunction) {
  return std::ranges::count(conjunction.literals, ground::never) > 0;
}

}  // namespace

EventId Builder::add_event(std::uint64_t key, AtomId atom) {
  program_.events.push_back({.key = key});
  worlds_.atom_of_event.resize(program_.events.size());
  worlds_.atom_of_event.back() = atom;
  return static_cast<EventId>(program_.events.size() - 1);
}

void Builder::define(EventId event, std::span<const Conjunction> derivations, ground::Event::Kind kind) {
  ground::Event& defined = program_.events[index_of(event)];
  defined.kind = kind;
  defined.first = static_cast<std::uint32_t>(program_.derivations.size());
  for (const Conjunction& conjunction : derivations) {
    if (is_impossible(conjunction)) continue;
    const auto first = static_cast<std::uint32_t>(program_.literals.size());
    std::ranges::remove_copy(conjunction.literals, std::back_inserter(program_.literals), ground::always);
    program_.derivations.push_back(
        {first, static_cast<std::uint32_t>(program_.literals.size() - first), conjunction.strength});
  }
  defined.count = static_cast<std::uint32_t>(program_.derivations.size() - defined.first);
}

Literal Builder::any(std::uint64_t key, std::span<const Conjunction> derivations) {
  const auto possible = std::ssize(derivations) - std::ranges::count_if(derivations, is_impossible);
  if (possible == 0) return ground::never;
  for (const Conjunction& conjunction : derivations) {
    if (conjunction.strength != StrengthId::sure || is_impossible(conjunction)) continue;
    const auto open =
        std::ssize(conjunction.literals) - std::ranges::count(conjunction.literals, ground::always);
    if (open == 0) return ground::always;
    if (open == 1 && possible == 1)
      return *std::ranges::find_if(conjunction.literals, [](Literal one) { return one != ground::always; });
  }
  const EventId event = add_event(key);
  define(event, derivations);
  return Literal(event);
}

StrengthId Builder::add_strength(TruthValue value, std::uint64_t key, AtomId origin, Histogram shape) {
  program_.strengths.push_back(
      {value, key, shape.empty() ? 0 : static_cast<std::uint32_t>(program_.shapes.size())});
  if (!shape.empty()) program_.shapes.push_back(std::move(shape));
  worlds_.origin_of_strength.push_back(origin);
  return static_cast<StrengthId>(program_.strengths.size() - 1);
}

EventId Builder::add_choice(std::uint64_t key, std::size_t size, StrengthId first, std::uint32_t table) {
  const auto first_outcome = static_cast<EventId>(program_.events.size());
  for (std::size_t place = 0; place < size; ++place) {
    ground::Event& event = program_.events[index_of(add_event(mix_hash(key, place)))];
    event.kind = ground::Event::Kind::Outcome;
    event.first = static_cast<std::uint32_t>(program_.choices.size());
  }
  program_.choices.push_back({first_outcome, static_cast<std::uint32_t>(size), first, table});
  return first_outcome;
}

}  // namespace credence::assembly
