#include "learner/probabilities.hpp"

#include <algorithm>

#include "calibration/room.hpp"
#include "calibration/score_map.hpp"
#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

void rescale(Theory& theory, const ScoreMap& map) {
  theory.bias = static_cast<float>(map.intercept);
  theory.knee = map.knee;
  for (Clause& clause : theory.clauses) clause.weight *= static_cast<float>(map.slope);
}

void allow_for_missing(Theory& theory, const ScoreCensus& census, const Completeness& completeness,
                       bool may_be_sure) {
  rescale(theory, fit_score_map(census, completeness, may_be_sure));
  theory.completeness = static_cast<float>(completeness.share);
  theory.spread.missing = static_cast<float>(completeness.variation);
}

/// Whether so many subjects with a value each would show a second one, if they could have it.
bool is_clearly_a_function(const LinkedFacts& base, const Head& head) {
  const auto facts = static_cast<double>(head.facts);
  return facts * facts / static_cast<double>(2 * base.graph().entity_count()) >
         tuning::clashes_of_no_function;
}

/// Joins the clauses that choose a value to those that say which entities have one. Without a completeness,
/// every entity that scores as the labelled ones do is taken to have one.
Theory attribute_theory(const LinkedFacts& base, const Finding& values, const Finding& holders,
                        std::optional<double> completeness) {
  const auto reads_subject = [](const Clause& clause) { return !clause.body.ignores(Subject); };
  const bool is_informed = std::ranges::any_of(values.theory.clauses, reads_subject);
  if (!holders.census || !(is_informed || is_clearly_a_function(base, *values.head))) return {};
  Theory theory = holders.theory;
  if (completeness) {
    allow_for_missing(theory, *holders.census, known_completeness(*completeness), true);
  } else {
    rescale(theory, {tuning::slope_of_presence,
                     tuning::log_odds_of_presence -
                         tuning::slope_of_presence * holders.census->quantile(tuning::unusual_subjects)});
  }
  theory.count = values.theory.count;
  theory.spread.log_odds = values.theory.spread.log_odds;
  theory.clauses.insert(theory.clauses.end(), values.theory.clauses.begin(), values.theory.clauses.end());
  return theory;
}

}  // namespace

CalibratedTheories calibrate(const LinkedFacts& base, std::span<const Finding> findings,
                             const RuleSearch& search) {
  // Those that have only positive examples, so that their probabilities rest on how many facts are missing.
  std::vector<std::size_t> places;
  std::vector<const ScoreCensus*> censuses;
  for (std::size_t place = 0; place < findings.size(); ++place) {
    const Finding& finding = findings[place];
    if (finding.theory.clauses.empty() || finding.head->values.size() > 1 || finding.head->has_denials)
      continue;
    places.push_back(place);
    censuses.push_back(&*finding.census);
  }
  const std::optional<double> known = search.completeness;
  const std::vector<Completeness> completenesses =
      known ? std::vector<Completeness>(places.size(), known_completeness(*known))
            : estimate_completenesses(censuses);
  const bool may_be_sure = known || std::ranges::any_of(censuses, &ScoreCensus::has_structure);

  std::vector<Theory> theories(findings.size());
  parallel_each(places.size(), 1, [&](std::size_t item) {
    const Finding& finding = findings[places[item]];
    Theory& theory = theories[places[item]] = finding.theory;
    allow_for_missing(theory, *censuses[item], completenesses[item], may_be_sure);
    if (finding.head->kind == Head::Kind::Pairs)
      theory.room = room_for(base.graph(), theory, Generator(mix_hash(search.seed, finding.head->relation)));
  });
  CalibratedTheories result;
  double stated = 0;
  double all = 0;
  for (std::size_t item = 0; item < places.size(); ++item) {
    stated += censuses[item]->stated();
    all += censuses[item]->stated() / completenesses[item].share;
    result.variation += censuses[item]->stated() * completenesses[item].variation;
  }
  if (stated > 0) {
    result.completeness = stated / all;
    result.variation /= stated;
  }

  std::vector<std::size_t> order;
  for (std::size_t place = 0; place < findings.size(); ++place) {
    const Head& head = *findings[place].head;
    Theory& theory = theories[place];
    if (head.kind == Head::Kind::Values)
      theory = attribute_theory(base, findings[place], findings[place + 1], known);
    if (head.has_denials && !findings[place].theory.clauses.empty()) theory = findings[place].theory;
    if (theory.count == 0) continue;
    theory.values = head.values;
    theory.subjects = head.subjects;
    std::ranges::stable_sort(theory.clauses, std::greater(), &Clause::bits);
    order.push_back(place);
  }
  std::ranges::sort(order, {}, [&](std::size_t place) {
    return std::pair(findings[place].head->relation, findings[place].head->predicate());
  });
  for (const std::size_t place : order) result.theories.push_back(std::move(theories[place]));
  return result;
}

}  // namespace credence::theory
