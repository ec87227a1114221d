#include "theory/ranking_quality.hpp"

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/theory/predictor.hpp"

namespace credence::theory {
namespace {

/// In log-odds. Sums that are taken in another order differ in their last digits.
constexpr double tie = 1e-4;

/// The node of one space that equals a node of another, or none.
AtomId counterpart(const AtomSpace& space, const AtomSpace& other, AtomId node) {
  const std::optional<Type> type = space.find_type(other.type_name(other.type(node)));
  return type ? space.find_node(*type, other.name(node)) : AtomId::none;
}

Relation counterpart(const AtomSpace& space, const AtomSpace& other, Relation relation) {
  const Type type = space.find_type(other.type_name(relation.type)).value_or(Type::none);
  if (relation.predicate == AtomId::none) return {type};
  const AtomId predicate = counterpart(space, other, relation.predicate);
  return predicate != AtomId::none ? Relation{type, predicate} : Relation{};
}

/// The log-odds of its strength.
double standing_of(const Forecast& forecast) {
  return forecast.degree == 1 ? forecast.log_odds : std::log(forecast.strength() / (1 - forecast.strength()));
}

}  // namespace

RankingTest::RankingTest(const AtomSpace& base, const Facts& facts, std::span<const std::size_t> heads,
                         const AtomSpace& held_out)
    : facts_(facts), graph_(facts), quizzes_(facts.relations().size()) {
  const Facts tests(held_out);
  for (std::size_t place = 0; place < tests.relations().size(); ++place) {
    const std::optional<std::uint32_t> relation =
        facts.find(counterpart(base, held_out, tests.relations()[place]));
    if (relation && std::ranges::count(heads, *relation) == 0) continue;
    for (const Fact& fact : tests.of(place)) {
      const Entity subject = facts.find(counterpart(base, held_out, tests.entities()[fact.ends[Subject]]));
      const Entity object = facts.find(counterpart(base, held_out, tests.entities()[fact.ends[Object]]));
      const bool can_ask = relation && subject != no_entity && object != no_entity;
      if (fact.strength == 0 ||
          (can_ask && graph_.find(subject, step_of(*relation, Subject), object) != nullptr))
        continue;
      ++fact_count_;
      if (!can_ask) continue;
      quizzes_[*relation][{Subject, subject}].push_back(object);
      quizzes_[*relation][{Object, object}].push_back(subject);
    }
  }
  if (fact_count_ == 0)
    throw Error(Error::Kind::Usage, "the test holds no fact that the base does not state already");
}

std::vector<double> RankingTest::rank_answers(const Theory& theory) const {
  const std::uint32_t relation = *facts_.find(theory.head);
  std::vector<double> ranks;
  Predictor predictor;
  for (const auto& [question, answers] : quizzes_[relation]) {
    const auto [from, source] = question;
    predictor.prepare(graph_, theory, from);
    const std::vector<Forecast> forecasts = predictor.weigh(source, answers, 0);
    if (forecasts.empty()) continue;
    const std::span<const Edge> stated = graph_.edges(source, step_of(relation, from));
    std::vector<Edge> known(stated.begin(), stated.end());
    for (const Entity answer : answers) known.push_back({answer});
    const double lowest = standing_of(std::ranges::min(forecasts, {}, standing_of));
    const std::vector<Forecast> rivals =
        predictor.rank(source, known, static_cast<float>(lowest - tie), graph_.entity_count());
    for (const Forecast& forecast : forecasts) {
      double rank = 1;
      for (const Forecast& rival : rivals) {
        const double lead = standing_of(rival) - standing_of(forecast);
        rank += lead > tie ? 1 : lead >= -tie ? 0.5 : 0;
      }
      ranks.push_back(rank);
    }
  }
  return ranks;
}

RankingQuality RankingTest::run(std::span<const Theory> theories) const {
  std::vector<std::vector<double>> ranks(theories.size());
  parallel_each(ranks.size(), 1, [&](std::size_t place) { ranks[place] = rank_answers(theories[place]); });
  RankingQuality quality{.facts = fact_count_};
  const double share = 0.5 / static_cast<double>(fact_count_);
  for (const std::vector<double>& some : ranks) {
    for (const double rank : some) {
      quality.mean_reciprocal_rank += share / rank;
      quality.hits_at_1 += rank <= 1 ? share : 0;
      quality.hits_at_3 += rank <= 3 ? share : 0;
      quality.hits_at_10 += rank <= 10 ? share : 0;
    }
  }
  return quality;
}

}  // namespace credence::theory
