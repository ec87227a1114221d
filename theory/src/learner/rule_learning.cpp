// Shares the work out among the relations, and puts their findings together.
#include "credence/theory/rule_learning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/reader.hpp"
#include "credence/rules/positions.hpp"
#include "credence/theory/theory_text.hpp"
#include "learner/probabilities.hpp"
#include "learner/ranking_quality.hpp"
#include "tuning.hpp"

namespace credence {
namespace theory {
namespace {

std::vector<double> shares_of_work(std::span<const Head> heads) {
  std::vector<double> shares;
  for (const Head& head : heads)
    shares.push_back(std::pow(static_cast<double>(1 + head.facts), tuning::growth_of_work));
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares)
    share = (1 - tuning::even_part) * share / total + tuning::even_part / static_cast<double>(heads.size());
  return shares;
}

/// One for each head.
std::vector<Finding> search_all(const LinkedFacts& base, const Language& language,
                                std::span<const Head> heads, const RuleSearch& search,
                                const RunControl& control, StopReason& stop) {
  const std::size_t steps = heads.size() * (tuning::rounds.size() + 1);
  control.report({"learning", 0, steps});
  const Facts& facts = base.facts();
  ClauseCode code(base, language);
  const std::vector<double> shares = shares_of_work(heads);
  std::vector<RelationSearch> searches;
  for (std::size_t place = 0; place < heads.size(); ++place)
    searches.emplace_back(base, code, heads[place], search.effort * tuning::whole_allowance * shares[place],
                          search.seed);

  std::mutex reporting;
  std::size_t done = 0;
  const auto each_search = [&](const auto& work) {
    std::atomic<std::size_t> next = 0;
    parallel_each(heads.size(), 1, [&](std::size_t) {
      const std::size_t place = next++;
      work(searches[place], place);
      const std::scoped_lock lock(reporting);
      stop = control.should_stop().value_or(stop);
      control.report({"learning", ++done, steps});
    });
  };
  std::vector<std::vector<Clause>> clauses(facts.relations().size());
  for (std::size_t round = 0; round < tuning::rounds.size() && stop == StopReason::Complete; ++round) {
    each_search([&](RelationSearch& one, std::size_t place) {
      if (!control.should_stop()) one.explore(round, control);
      if (heads[place].kind == Head::Kind::Pairs) clauses[heads[place].relation] = one.proven();
    });
    code.adapt(clauses);
  }
  std::vector<Finding> findings(heads.size());
  each_search([&](RelationSearch& one, std::size_t place) { findings[place] = one.decide(control); });
  return findings;
}

/// Gives each candidate to its head. One that no head takes is left out, with a warning.
void offer(std::vector<Candidate>& candidates, const Facts& facts, const Language& language,
           std::span<Head> heads, const Warn& warn) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const auto is_own = [&](const Head& head) {
      return facts.relations()[head.relation] == candidate.head && head.predicate() == candidate.predicate;
    };
    for (Head& head : heads) {
      if (!is_own(head) || candidate.body == Body{}) continue;
      if (head.offers(candidate.body)) return false;
      head.candidates.push_back(candidate.body);
      if (language.allows(head, candidate.body)) return false;
      head.candidates.pop_back();
    }
    warn(candidate.atom, std::ranges::any_of(heads, is_own)
                             ? "this candidate is not tried: it has no condition, or reads what is excluded "
                               "or is to be predicted"
                             : "this candidate is not tried: no theory is being learned for its head");
    return true;
  });
}

void warn_of_rejected(std::span<const Candidate> candidates, std::span<const Theory> theories,
                      const Warn& warn) {
  for (const Candidate& candidate : candidates) {
    const auto keeps = [&](const Theory& theory) {
      return theory.head == candidate.head &&
             (!theory.is_unary() || theory.predicate() == candidate.predicate) &&
             std::ranges::count(theory.clauses, candidate.body, &Clause::body) > 0;
    };
    if (std::ranges::none_of(theories, keeps))
      warn(candidate.atom,
           "this candidate is left out: beside the other clauses, it saves fewer bits than it costs");
  }
}

Warn warner(const AtomSpace* text, LearnedRules& learned) {
  return [text, &learned](AtomId atom, std::string message) {
    learned.warnings.push_back({std::move(message), position_of(*text, atom)});
  };
}

std::vector<Theory> learn_theories(const AtomSpace& space, const LinkedFacts& base, const Selection& wanted,
                                   const Selection& excluded, const RuleSearch& search,
                                   const RunControl& control, LearnedRules& learned) {
  const Language language(base.facts(), excluded);
  std::vector<Head> heads = choose_heads(base, wanted, excluded);
  const Warn warn = warner(search.candidates, learned);
  const std::size_t earlier_warnings = learned.warnings.size();
  std::vector<Candidate> candidates;
  if (search.candidates != nullptr) {
    candidates = read_candidates(*search.candidates, space, base.facts(), warn);
    if (candidates.empty() && learned.warnings.size() == earlier_warnings)
      throw Error(Error::Kind::Usage, "the candidates hold no rule with variables, and no theory");
    offer(candidates, base.facts(), language, heads, warn);
  }
  const std::vector<Finding> findings = search_all(base, language, heads, search, control, learned.stop);
  CalibratedTheories calibrated = calibrate(base, findings, search);
  for (const Finding& finding : findings) {
    // Which subjects happen to be labelled is not among the facts.
    if (finding.head->is_presence()) continue;
    learned.plain_bits += finding.plain_bits;
    learned.data_bits += finding.data_bits;
    learned.model_bits += finding.model_bits;
  }
  learned.completeness = calibrated.completeness.value_or(1);
  learned.assumes_completeness = calibrated.completeness.has_value();
  learned.is_completeness_unsure = calibrated.variation > tuning::variation_worth_a_note &&
                                   learned.completeness < tuning::completeness_worth_a_note;
  if (learned.stop == StopReason::Complete) warn_of_rejected(candidates, calibrated.theories, warn);
  std::ranges::stable_sort(std::span(learned.warnings).subspan(earlier_warnings), stands_before,
                           &Warning::position);
  return std::move(calibrated.theories);
}

std::vector<Theory> read_scored(const AtomSpace& space, const Facts& facts, const AtomSpace& text,
                                LearnedRules& learned) {
  std::vector<Theory> theories = read_theories(text, space, facts, warner(&text, learned));
  if (theories.empty())
    throw Error(Error::Kind::Usage,
                "there is no Theory to score; to weigh rules of your own, offer them with --candidates");
  std::erase_if(theories, [&](const Theory& theory) { return !facts.find(theory.head); });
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
    if (theory.values.size() > 1 && theory.completeness == 0)
      learned.attributes.emplace_back(name_of(space, theory.head));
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
  const theory::Selection wanted(space, facts, search.heads);
  const theory::Selection excluded(space, facts, search.excluded);
  if (search.scored != nullptr && search.held_out == nullptr)
    throw Error(Error::Kind::Usage, "a theory is scored on held-out facts, so give those with --test");
  const theory::LinkedFacts base(facts, search.seed);
  std::optional<theory::RankingTest> test;
  const std::string widened =
      search.held_out != nullptr ? with_new_subjects(space, facts, wanted, *search.held_out) : "";
  if (search.held_out != nullptr && widened.empty())
    test.emplace(space, facts, base.graph(), wanted, *search.held_out);

  LearnedRules learned{.atoms = space.size(), .facts = facts.size(), .is_scored = search.scored != nullptr};
  if (test) learned.warnings = test->warnings();
  const std::vector<theory::Theory> theories =
      learned.is_scored ? theory::read_scored(space, facts, *search.scored, learned)
                        : theory::learn_theories(space, base, wanted, excluded, search, control, learned);
  theory::write_down(space, facts, theories, learned);
  if (test && learned.stop == StopReason::Complete) learned.ranking = test->run(theories);
  if (!widened.empty() && !theories.empty() && learned.stop == StopReason::Complete) {
    AtomSpace wider(space.k());
    Reader(wider).load_text(widened + learned.theory, "test");
    const LearnedRules scored =
        learn_rules(wider, {.heads = search.heads, .held_out = search.held_out, .scored = &wider}, control);
    learned.ranking = scored.ranking;
    learned.warnings.insert(learned.warnings.end(), scored.warnings.begin(), scored.warnings.end());
  }
  return learned;
}

std::map<std::string, double> effort_by_relation(const AtomSpace& space, const RuleSearch& search) {
  const theory::Facts facts(space);
  const std::vector<theory::Head> heads = choose_heads(
      theory::LinkedFacts(facts, search.seed), {space, facts, search.heads}, {space, facts, search.excluded});
  const std::vector<double> shares = theory::shares_of_work(heads);
  std::map<std::string, double> efforts;
  for (std::size_t place = 0; const theory::Head& head : heads) {
    const std::string_view name = head.predicate() != theory::no_entity
                                      ? space.name(facts.entities()[head.predicate()])
                                      : name_of(space, facts.relations()[head.relation]);
    efforts[std::string(name)] += search.effort * shares[place++];
  }
  return efforts;
}

}  // namespace credence
