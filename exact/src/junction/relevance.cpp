// Walks the components from the last to the first.
#include "junction/relevance.hpp"

#include <algorithm>

namespace credence::junction {
namespace {

/// By component: whether it is at or after negation through a loop, where events may be left open.
std::vector<bool> open_components(const ground::Schedule& schedule) {
  const Components& components = schedule.components();
  std::vector<bool> may_be_open(components.size());
  const auto reads_open = [&](std::uint32_t member) {
    return std::ranges::any_of(schedule.premises(member), [&](std::uint32_t premise) -> bool {
      return may_be_open[components.of(premise)];
    });
  };
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    may_be_open[component] = schedule.has_negative_loop(component) ||
                             std::ranges::any_of(components.members(component), reads_open);
  }
  return may_be_open;
}

}  // namespace

Relevance::Relevance(const ground::Schedule& schedule, std::span<const ground::Literal> observations,
                     std::span<const ground::Literal> questions)
    : schedule_(schedule),
      program_(schedule.program()),
      forced_(program_.events.size()),
      choices_(program_.choices.size()) {
  if (schedule.components().has_loop()) change_loops(observations);
  needs_.resize(components().size());
  for (const ground::Literal observation : observations) {
    need(index_of(observation.event()), Need::Observed);
    force(observation);
  }
  for (const ground::Literal question : questions) need(index_of(question.event()), Need::Asked);
  propagate();
}

void Relevance::change_loops(std::span<const ground::Literal> observations) {
  const std::vector<bool> may_be_open = open_components(schedule_);
  const auto event_count = static_cast<std::uint32_t>(program_.events.size());
  std::vector<bool> is_cut(event_count);
  for (const ground::Literal seen : observations) {
    const std::uint32_t component = schedule_.component_of(seen.event());
    if (!seen.is_negated() || !schedule_.components().is_loop(component) || may_be_open[component]) continue;
    is_cut[index_of(seen.event())] = true;
    cut_events_.push_back(static_cast<std::uint32_t>(seen.event()));
  }
  std::vector<std::uint32_t> ring;
  for (std::uint32_t event = 0; event < event_count; ++event) {
    if (may_be_open[schedule_.components().of(event)]) ring.push_back(event);
  }
  if (cut_events_.empty() && ring.empty()) return;
  changed_ = Graph{Lists(event_count, [&](const auto& add) {
    for (std::uint32_t event = 0; event < event_count; ++event) {
      for (const std::uint32_t premise : schedule_.premises(event)) {
        if (!is_cut[premise]) add(event, premise);
      }
    }
    for (std::size_t place = 0; place < ring.size(); ++place)
      add(ring[place], ring[(place + 1) % ring.size()]);
  })};
}

void Relevance::need(std::size_t event, Need level) {
  Need& held = needs_[components().of(event)];
  held = std::max(held, level);
}

void Relevance::force(ground::Literal literal) {
  std::optional<bool>& held = forced_[index_of(literal.event())];
  if (held == literal.is_negated()) is_contradictory_ = true;
  held = !literal.is_negated();
}

void Relevance::force_premises(const ground::Event& event, bool holds) {
  for (const ground::Derivation& derivation : program_.derivations_of(event)) {
    const bool is_unit =
        holds ? event.count == 1 : derivation.literal_count == 1 && program_.chance_of(derivation) == 1;
    if (!is_unit) continue;
    for (const ground::Literal literal : program_.literals_of(derivation)) force(holds ? literal : !literal);
  }
}

void Relevance::propagate() {
  for (std::size_t component = components().size(); component-- > 0;) {
    const Need level = needs_[component];
    if (level == Need::No) continue;
    for (const std::uint32_t member : components().members(component)) {
      for (const std::uint32_t premise : changed_ ? changed_->premises[member] : schedule_.premises(member))
        need(premise, level);
      const ground::Event& event = program_.events[member];
      if (event.kind == ground::Event::Kind::Outcome) {
        OfChoice& choice = choices_[event.first];
        choice.need = std::max(choice.need, level);
        if (forced_[member] == true) choice.outcome = place_in_choice(program_, member);
      } else if (event.kind == ground::Event::Kind::Any && forced_[member] &&
                 !components().is_loop(component)) {
        force_premises(event, *forced_[member]);
      }
    }
  }
  for (std::size_t choice = choices_.size(); choice-- > 0;) {
    const std::uint32_t table = program_.choices[choice].table;
    if (table == ground::Choice::no_table) continue;
    for (const std::uint32_t parent : program_.tables[table].parents)
      choices_[parent].need = std::max(choices_[parent].need, choices_[choice].need);
  }
}

}  // namespace credence::junction
