// One grounding from start to end: rewrites the rules for what is wanted, and runs them to their fixed point.
#pragma once

#include <unordered_map>

#include "grounding/answer_rows.hpp"
#include "grounding/magic/magic_sets.hpp"

namespace credence::grounding {

struct Wants {
  std::vector<logic::RelationId> relations;  ///< all rows of each, where its rules can list them
  std::vector<const logic::Question*> questions;
  /// The order of certain rows may then depend on the threads, and so may what a spent budget keeps.
  bool takes_any_order = false;
};

/// What a grounding reads beside its rules, and how far it may go.
struct Context {
  const Facts& facts;
  Budget budget;
  CertainProofs certain_proofs = CertainProofs::None;
  /// Which relations PLN or a theory may conclude rows of, and who gives those rows.
  std::function<bool(const logic::Signature&)> is_estimated;
  Estimator estimator;
};

class Grounder {
 public:
  /// `rules` must outlive it.
  Grounder(const logic::RuleSet& rules, const Wants& wants, const Context& context,
           const RunControl& control);

  [[nodiscard]] const Database& database() const { return database_; }
  [[nodiscard]] Database& database() { return database_; }
  [[nodiscard]] const Strata& strata() const { return strata_; }
  [[nodiscard]] AnswerRows answers(std::size_t question) const { return answers_[question]; }
  /// Hands over the words of those rows, for a question with variables.
  [[nodiscard]] GrowingArray<Word> release_answers(std::size_t question);

 private:
  Strata strata_;
  Database database_;
  std::vector<Table*> tables_;  ///< by question, for those with variables
  std::vector<Word> events_;    ///< of the questions without variables
  std::vector<AnswerRows> answers_;
  std::unordered_map<const Table*, std::size_t> readers_;  ///< how many questions each table answers
};

}  // namespace credence::grounding
