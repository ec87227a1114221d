// One grounding from start to end: rewrites the rules for what is wanted, and runs them to their fixed point.
#pragma once

#include "credence/chainer/chainer.hpp"
#include "grounding/answer_rows.hpp"
#include "grounding/magic_sets.hpp"
#include "program/program.hpp"

namespace credence::grounding {

struct Wants {
  std::vector<logic::RelationId> relations;  ///< all rows of each, where its rules can list them
  std::vector<const logic::Question*> questions;
  /// The order of certain rows may then depend on the threads, and so may what a spent budget keeps.
  bool takes_any_order = false;
};

class Grounder {
 public:
  /// Without an estimator, nothing is read of PLN. `rules` extends those of the program, and must outlive it.
  Grounder(const Program& program, const logic::RuleSet& rules, const Wants& wants,
           const ChainSettings& settings, const RunControl& control, const Estimator& estimator);

  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] Store& store() { return store_; }
  [[nodiscard]] const Strata& strata() const { return strata_; }
  [[nodiscard]] AnswerRows answers(std::size_t question) const { return answers_[question]; }
  /// Hands over the words of those rows, for a question with variables.
  [[nodiscard]] GrowingArray<Word> release_answers(std::size_t question);

 private:
  Strata strata_;
  Store store_;
  std::vector<Table*> tables_;  ///< by question, for those with variables
  std::vector<Word> events_;    ///< of the questions without variables
  std::vector<AnswerRows> answers_;
  std::unordered_map<const Table*, std::size_t> readers_;  ///< how many questions each table answers
};

}  // namespace credence::grounding
