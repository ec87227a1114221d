// Which events of a ground program can tell something of which others.
#pragma once

#include <span>
#include <vector>

#include "credence/rules/ground/program.hpp"

namespace credence::assembly {

/// By event: whether it rests on one of these, or is one.
[[nodiscard]] std::vector<bool> resting_on(const ground::Program& program,
                                           std::span<const ground::EventId> events);

/// By event: whether one of these rests on it, or is it.
[[nodiscard]] std::vector<bool> grounds_for(const ground::Program& program,
                                            std::span<const ground::EventId> events);

/// By event: whether it shares a ground with an observation. No other event is moved by them.
[[nodiscard]] std::vector<bool> meeting_observations(const ground::Program& program);

}  // namespace credence::assembly
