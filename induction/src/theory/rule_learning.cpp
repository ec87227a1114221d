// Shares the work out among the relations, and puts their findings together.
#include "credence/induction/rule_learning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/rules/theory/theory_text.hpp"
#include "theory/ranking_quality.hpp"
#include "theory/relation_search.hpp"

namespace credence {
namespace theory {
namespace {

/// In the units of Walker::work, at an effort of 1. A small base runs out of facts to try long before.
constexpr double whole_allowance = 4e10;

/// Largest first, so that the threads finish together.
std::vector<std::size_t> choose_heads(const AtomSpace& space, const Facts& facts,
                                      std::span<const std::string> heads) {
  std::vector<std::string> names;
  for (const auto [type, predicate] : facts.relations())
    names.emplace_back(predicate != AtomId::none ? space.name(predicate) : space.type_name(type));
  for (const std::string& head : heads) {
    if (std::ranges::count(names, head) == 0)
      throw Error(Error::Kind::Usage,
                  fmt::format("no fact has the relation '{}'{}", head, did_you_mean(head, names)));
  }
  std::vector<std::size_t> chosen;
  for (std::size_t relation = 0; relation < names.size(); ++relation) {
    if (heads.empty() || std::ranges::count(heads, names[relation]) > 0) chosen.push_back(relation);
  }
  std::ranges::stable_sort(chosen, std::greater(),
                           [&](std::size_t relation) { return facts.of(relation).size(); });
  return chosen;
}

/// By relation.
std::vector<Finding> search_all(const Facts& facts, std::span<const std::size_t> heads,
                                const RuleSearch& search, const RunControl& control, StopReason& stop) {
  control.report({"learning", 0, heads.size()});
  const Folds folds(facts, search.seed);
  const ClauseCode code(folds);
  const auto claim = [&](std::size_t relation) {
    return std::pow(static_cast<double>(facts.of(relation).size()), 0.75);
  };
  double claims = 0;
  for (const std::size_t relation : heads) claims += claim(relation);

  std::vector<Finding> findings(facts.relations().size());
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  std::size_t done = 0;
  parallel_each(heads.size(), 1, [&](std::size_t) {
    const std::size_t relation = heads[next++];
    if (!control.should_stop()) {
      const double allowance = search.effort * whole_allowance * claim(relation) / claims;
      findings[relation] = search_relation(folds, code, relation, allowance, search.seed, control);
    }
    const std::scoped_lock lock(reporting);
    stop = control.should_stop().value_or(stop);
    control.report({"learning", ++done, heads.size()});
  });
  return findings;
}

/// Gives the theories their probabilities, and their clauses the order of their savings.
std::vector<Theory> calibrate(std::vector<Finding> findings, LearnedRules& learned) {
  std::erase_if(findings, [](const Finding& finding) { return !finding.census; });
  if (findings.empty()) return {};
  std::vector<const ScoreCensus*> censuses;
  for (const Finding& finding : findings) censuses.push_back(&*finding.census);
  learned.completeness = estimate_completeness(censuses);
  std::vector<Theory> theories;
  for (Finding& finding : findings) {
    Theory& theory = theories.emplace_back(std::move(finding.theory));
    const ScoreCensus::Line line = finding.census->fit_line(learned.completeness);
    theory.bias = static_cast<float>(line.intercept);
    theory.completeness = static_cast<float>(learned.completeness);
    for (Clause& clause : theory.clauses) clause.weight *= static_cast<float>(line.slope);
    std::ranges::stable_sort(theory.clauses, std::greater(), &Clause::bits);
  }
  return theories;
}

void write_down(const AtomSpace& space, const Facts& facts, std::span<const Theory> theories,
                LearnedRules& learned) {
  learned.relations = theories.size();
  learned.theory =
      theories.empty()
          ? "; Nothing was found that compresses the facts.\n"
          : "; A bias and the weights of the clauses that apply add up to the log-odds of a missing fact.\n";
  for (const Theory& theory : theories) {
    learned.theory += '\n';
    append_theory(learned.theory, space, facts, theory);
    for (const Clause& clause : theory.clauses) {
      learned.clauses.push_back({describe(space, facts, theory.head, clause.body), clause.record.strength,
                                 clause.record.count, clause.weight, clause.bits});
    }
  }
}

}  // namespace
}  // namespace theory

LearnedRules learn_rules(const AtomSpace& space, const RuleSearch& search, const RunControl& control) {
  const theory::Facts facts(space);
  if (facts.size() == 0)
    throw Error(Error::Kind::Usage,
                "there are no facts to learn from: none relates two things, or one to a class");
  const std::vector<std::size_t> heads = theory::choose_heads(space, facts, search.heads);
  std::optional<theory::RankingTest> test;
  if (search.held_out != nullptr) test.emplace(space, facts, heads, *search.held_out);

  LearnedRules learned{.facts = facts.size()};
  std::vector<theory::Finding> findings = theory::search_all(facts, heads, search, control, learned.stop);
  for (const theory::Finding& finding : findings) {
    learned.plain_bits += finding.plain_bits;
    learned.data_bits += finding.data_bits;
    learned.model_bits += finding.model_bits;
  }
  const std::vector<theory::Theory> theories = theory::calibrate(std::move(findings), learned);
  theory::write_down(space, facts, theories, learned);
  if (test && learned.stop == StopReason::Complete) learned.ranking = test->run(theories);
  return learned;
}

}  // namespace credence
