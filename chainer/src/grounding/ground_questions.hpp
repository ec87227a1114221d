// The questions without variables. There may be millions, so they are asked a relation at a time.
#pragma once

#include "credence/atomspace/lists.hpp"
#include "grounding/magic/magic_sets.hpp"

namespace credence::grounding {

class GroundQuestions {
 public:
  GroundQuestions(MagicSets& magic, Database& database) : magic_(magic), database_(database) {}

  void add(const logic::Question& question, std::size_t place);
  /// Call it after the last `add`, and before the rules are compiled.
  void ask();
  /// After the fixed point: for each place below `places`, the events of its question's answers.
  [[nodiscard]] Lists events(std::size_t places) const;

 private:
  struct LookUp {
    const Table* table;
    std::size_t key;  ///< where it starts in `keys_`
    std::size_t place;
  };

  MagicSets& magic_;
  Database& database_;
  /// Where a relation is concluded whole, a look-up answers the question.
  std::vector<LookUp> look_ups_;
  std::vector<Word> keys_;
  /// Elsewhere the questions are the rows of a table, each with its place, and a join answers them.
  std::map<logic::RelationId, Table*> batches_;
  std::vector<const Table*> answers_;
};

}  // namespace credence::grounding
