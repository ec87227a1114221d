// Hashes of content, by which a coin gets its random numbers and `Memory` knows a question again.
#pragma once

#include <cstdint>
#include <vector>

#include "credence/rules/ground/schedule.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

[[nodiscard]] std::uint64_t name_of(const ground::Program& program, ground::Literal literal);
/// It does not depend on the order of the literals, nor on the value of the strength.
[[nodiscard]] std::uint64_t name_of(const ground::Program& program, const ground::Derivation& derivation);

/// For each component, a hash of the settings and of all that its probabilities rest on.
[[nodiscard]] std::vector<std::uint64_t> sign_components(const ground::Schedule& schedule,
                                                         const Settings& settings);

}  // namespace credence::worlds
