// The order in which a relation's facts are hidden and asked for.
#pragma once

#include <vector>

#include "sample/generator.hpp"
#include "sample/heads.hpp"

namespace credence::theory {

/// Facts with a common end, which are hidden together and asked for in one walk.
struct Question {
  End from;
  Entity source;
  std::uint32_t first_answer;
  std::uint32_t answer_count;
};

/// Each fact that can be hidden, from both ends. Wherever the questions are cut off, they are a fair sample.
struct QuestionList {
  std::vector<Question> questions;
  /// For Holders, the target is `no_entity` where the answer is no.
  std::vector<Edge> answers;
  /// For Holders: the weights of the answers yes and no, and how many entities each no stands for.
  double yes = 0;
  double no = 0;
  double others_per_answer = 1;
};

[[nodiscard]] QuestionList list_questions(const LinkedFacts& base, const Head& head, Generator& generator);

}  // namespace credence::theory
