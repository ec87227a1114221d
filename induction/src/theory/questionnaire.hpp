// The order in which a relation's facts are hidden and asked for.
#pragma once

#include <vector>

#include "theory/dice.hpp"
#include "theory/linked_facts.hpp"

namespace credence::theory {

inline constexpr std::size_t most_answers = 16;

/// Facts with a common end, which are hidden together and asked for in one walk.
struct Question {
  End from;
  Entity source;
  std::uint32_t first_answer;
  std::uint32_t answer_count;
};

/// Each fact that can be hidden, from both ends. Wherever the questions are cut off, they are a fair sample.
struct Questionnaire {
  std::vector<Question> questions;
  std::vector<Edge> answers;
};

[[nodiscard]] Questionnaire list_questions(const LinkedFacts& base, std::size_t relation, Dice& dice);

}  // namespace credence::theory
