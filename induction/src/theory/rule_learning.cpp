// Shares the work out among the relations, and puts their findings together.
#include "credence/induction/rule_learning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/rules/theory/theory_text.hpp"
#include "theory/completeness.hpp"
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
  for (const Relation relation : facts.relations()) names.emplace_back(name_of(space, relation));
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

/// A part goes to all alike, so that no relation starves beside a huge one.
std::vector<double> shares_of_work(const LinkedFacts& base, std::span<const std::size_t> heads) {
  constexpr double even_part = 0.1;
  std::vector<double> shares;
  for (const std::size_t relation : heads) {
    const auto facts = std::ranges::count_if(base.facts().of(relation),
                                             [&](const Fact& fact) { return base.can_hide(fact); });
    shares.push_back(std::pow(static_cast<double>(1 + facts), 0.75));
  }
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares)
    share = (1 - even_part) * share / total + even_part / static_cast<double>(heads.size());
  return shares;
}

/// By relation.
std::vector<Finding> search_all(const LinkedFacts& base, std::span<const std::size_t> heads,
                                const RuleSearch& search, const RunControl& control, StopReason& stop) {
  const std::size_t steps = heads.size() * (RelationSearch::round_count + 1);
  control.report({"learning", 0, steps});
  const Facts& facts = base.facts();
  ClauseCode code(base);
  const std::vector<double> shares = shares_of_work(base, heads);
  std::vector<RelationSearch> searches;
  for (std::size_t place = 0; place < heads.size(); ++place)
    searches.emplace_back(base, code, heads[place], search.effort * whole_allowance * shares[place],
                          search.seed);

  std::mutex reporting;
  std::size_t done = 0;
  const auto each_search = [&](const auto& work) {
    std::atomic<std::size_t> next = 0;
    parallel_each(heads.size(), 1, [&](std::size_t) {
      const std::size_t place = next++;
      work(searches[place], heads[place]);
      const std::scoped_lock lock(reporting);
      stop = control.should_stop().value_or(stop);
      control.report({"learning", ++done, steps});
    });
  };
  std::vector<std::vector<Clause>> clauses(facts.relations().size());
  for (std::size_t round = 0; round < RelationSearch::round_count && stop == StopReason::Complete; ++round) {
    each_search([&](RelationSearch& one, std::size_t relation) {
      if (!control.should_stop()) one.explore(round, control);
      clauses[relation] = one.proven();
    });
    code.adapt(clauses);
  }
  std::vector<Finding> findings(facts.relations().size());
  each_search([&](RelationSearch& one, std::size_t relation) { findings[relation] = one.decide(control); });
  return findings;
}

/// Gives the theories their probabilities, and their clauses the order of their savings.
std::vector<Theory> calibrate(std::vector<Finding> findings, LearnedRules& learned) {
  std::erase_if(findings, [](const Finding& finding) { return !finding.census; });
  if (findings.empty()) return {};
  std::vector<const ScoreCensus*> censuses;
  for (const Finding& finding : findings) censuses.push_back(&*finding.census);
  const std::vector<double> completenesses = estimate_completenesses(censuses);
  std::vector<Theory> theories(findings.size());
  parallel_each(findings.size(), 1, [&](std::size_t place) {
    Theory& theory = theories[place] = std::move(findings[place].theory);
    theory.knee = censuses[place]->choose_knee(completenesses[place]);
    const ScoreCensus::Line line = censuses[place]->fit_line(completenesses[place], theory.knee);
    theory.bias = static_cast<float>(line.intercept);
    theory.completeness = static_cast<float>(completenesses[place]);
    for (Clause& clause : theory.clauses) clause.weight *= static_cast<float>(line.slope);
    std::ranges::stable_sort(theory.clauses, std::greater(), &Clause::bits);
  });
  double stated = 0;
  double all = 0;
  for (std::size_t place = 0; place < censuses.size(); ++place) {
    stated += censuses[place]->stated();
    all += censuses[place]->stated() / completenesses[place];
  }
  learned.completeness = stated / all;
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
      learned.clauses.push_back({describe(space, facts, theory, clause), clause.record.strength,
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
  const theory::LinkedFacts base(facts, search.seed);
  std::optional<theory::RankingTest> test;
  if (search.held_out != nullptr) test.emplace(space, facts, base.graph(), heads, *search.held_out);

  LearnedRules learned{.atoms = space.size(), .facts = facts.size()};
  if (test) learned.warnings = test->warnings();
  std::vector<theory::Finding> findings = theory::search_all(base, heads, search, control, learned.stop);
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
