// Why a question has no answer: the rules that come closest, with what each has and lacks.
#pragma once

#include "credence/report/finished_run.hpp"
#include "credence/report/reports.hpp"
#include "reasons/facts.hpp"

namespace credence {

[[nodiscard]] inline Explanation::WhyNot why_not(const FinishedRun& run, const AtomSpace& space,
                                                 std::size_t query, const AnswerGroup& group) {
  Explanation::WhyNot result{query, wording_of(space, group.question), group.reason};
  for (const NearMiss& miss : run.why_not(group.question)) {
    result.near_misses.push_back({.rule = run.graph().rules()[miss.rule].name,
                                  .statement = miss.statement == AtomId::none
                                                   ? std::nullopt
                                                   : std::optional(cited_fact_of(space, miss.statement)),
                                  .present = copy_each(space, miss.present, cited_fact_of),
                                  .missing = copy_each(space, miss.missing, wording_of),
                                  .unknown_rates = copy_each(space, miss.unknown_rates, wording_of)});
  }
  return result;
}

}  // namespace credence
