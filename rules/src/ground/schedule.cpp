// The indexes that the evaluators share.
#include "credence/rules/ground/schedule.hpp"

#include <algorithm>

namespace credence::ground {

Schedule::Schedule(const Program& program, Poll poll)
    : program_(program),
      poll_(poll),
      premises_(premises_of(program)),
      components_(premises_),
      fan_outs_(program.events.size()),
      heights_(components_.size()) {
  std::vector<std::uint32_t> looping;
  for (std::uint32_t component = 0; component < components_.size(); ++component) {
    for (const std::uint32_t member : components_.members(component)) {
      if (components_.is_loop(component)) looping.push_back(member);
      for (const std::uint32_t premise : premises_[member]) {
        poll.step();
        ++fan_outs_[premise];
        const std::uint32_t lower = components_.of(premise);
        if (lower != component) heights_[component] = std::max(heights_[component], heights_[lower] + 1);
      }
    }
  }
  if (looping.empty()) return;

  heads_.resize(program.derivations.size());
  readers_ = Lists(program.events.size(), [&](const auto& add) {
    for (const std::uint32_t head : looping) {
      for (const Derivation& derivation : program.derivations_of(program.events[head])) {
        const std::uint32_t place = program.place_of(derivation);
        heads_[place] = head;
        for (const Literal literal : program.literals_of(derivation)) {
          if (component_of(literal.event()) == components_.of(head)) add(index_of(literal.event()), place);
        }
      }
    }
  });
}

bool Schedule::has_negative_loop(std::uint32_t component) const {
  if (!components_.is_loop(component)) return false;
  for (const std::uint32_t member : components_.members(component)) {
    const Event& event = program_.events[member];
    for (const Derivation& derivation : program_.derivations_of(event)) {
      const bool lowers = program_.lowers(event, derivation);
      for (const Literal literal : program_.literals_of(derivation)) {
        if (literal.is_negated() != lowers && component_of(literal.event()) == component) return true;
      }
    }
  }
  return false;
}

void Walk::expand() {
  const Components& components = schedule_.components();
  const std::uint32_t component = stack_.back().component;
  stack_.back().is_ready = true;
  is_met_[component] = true;
  const auto first = std::ssize(stack_);
  for (const std::uint32_t member : components.members(component)) {
    for (const std::uint32_t premise : schedule_.premises(member)) {
      poll_.step();
      if (!is_met_[components.of(premise)]) stack_.push_back({components.of(premise), false});
    }
  }
  const auto is_shallower = [&](Entry left, Entry right) {
    return schedule_.height(left.component) < schedule_.height(right.component);
  };
  std::reverse(stack_.begin() + first, stack_.end());
  if (!std::is_sorted(stack_.begin() + first, stack_.end(), is_shallower))
    std::stable_sort(stack_.begin() + first, stack_.end(), is_shallower);
}

}  // namespace credence::ground
