// The driver, for callers that answer many variants of one program.
#pragma once

#include "credence/rules/ground/parts.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

/// `answer`, as one of so many calls that share the work beyond the least.
[[nodiscard]] Results answer_among(std::size_t calls, const ground::Program& program,
                                   std::span<const ground::Literal> questions, const Settings& settings,
                                   const RunControl& control, Memory* memory);

/// The independent part that holds the question. It has no question if that is decided. `parts` must have
/// been made for this one question.
[[nodiscard]] ground::Part part_of_question(const ground::Parts& parts);

}  // namespace credence::worlds
