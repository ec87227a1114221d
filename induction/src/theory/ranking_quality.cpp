#include "theory/ranking_quality.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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

std::string some_of(const std::set<std::string_view>& names) {
  constexpr std::size_t most_shown = 3;
  std::vector<std::string_view> shown(names.begin(), names.end());
  shown.resize(std::min(shown.size(), most_shown));
  return fmt::format("{:?}{}", fmt::join(shown, ", "),
                     names.size() > most_shown ? fmt::format(" and {} more", names.size() - most_shown) : "");
}

/// The log-odds of its strength.
double standing_of(const Forecast& forecast) {
  return forecast.degree == 1 ? forecast.log_odds : std::log(forecast.strength() / (1 - forecast.strength()));
}

}  // namespace

RankingTest::RankingTest(const AtomSpace& base, const Facts& facts, const FactGraph& graph,
                         std::span<const std::size_t> heads, const AtomSpace& held_out)
    : facts_(facts), graph_(graph), quizzes_(facts.relations().size()) {
  const Facts tests(held_out);
  std::size_t repeats = 0;
  std::size_t misses = 0;
  std::set<std::string_view> unknown;
  for (std::size_t place = 0; place < tests.relations().size(); ++place) {
    const std::optional<std::uint32_t> relation =
        facts.find(counterpart(base, held_out, tests.relations()[place]));
    if (relation && std::ranges::count(heads, *relation) == 0) continue;
    for (const Fact& fact : tests.of(place)) {
      if (fact.strength == 0) continue;
      const auto entity_at = [&](End end) {
        const AtomId node = tests.entities()[fact.ends[end]];
        const Entity entity = facts.find(counterpart(base, held_out, node));
        if (entity == no_entity) unknown.insert(held_out.name(node));
        return entity;
      };
      const Entity subject = entity_at(Subject);
      const Entity object = entity_at(Object);
      if (!relation) unknown.insert(name_of(held_out, tests.relations()[place]));
      if (!relation || subject == no_entity || object == no_entity) {
        ++misses;
        continue;
      }
      if (graph_.find(subject, step_of(*relation, Subject), object) != nullptr) {
        ++repeats;
        continue;
      }
      ++fact_count_;
      quizzes_[*relation][{Subject, subject}].push_back(object);
      quizzes_[*relation][{Object, object}].push_back(subject);
    }
  }
  fact_count_ += misses;
  if (fact_count_ == 0)
    throw Error(Error::Kind::Usage, "the test holds no fact that the base does not state already");
  if (misses > 0) {
    warnings_.push_back(
        {fmt::format("held-out facts with a name that no fact of the base has count as never "
                     "found: {} of {}, with {}",
                     misses, fact_count_, some_of(unknown))});
  }
  if (repeats > 0)
    warnings_.push_back(
        {fmt::format("held-out facts that the base states already are left out: {}", repeats)});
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
  for (const std::vector<double>& some : ranks) {
    for (const double rank : some) {
      quality.mean_reciprocal_rank += 1 / rank;
      quality.hits_at_1 += rank <= 1 ? 1 : 0;
      quality.hits_at_3 += rank <= 3 ? 1 : 0;
      quality.hits_at_10 += rank <= 10 ? 1 : 0;
    }
  }
  for (double* sum :
       {&quality.mean_reciprocal_rank, &quality.hits_at_1, &quality.hits_at_3, &quality.hits_at_10})
    *sum /= 2 * static_cast<double>(fact_count_);
  return quality;
}

}  // namespace credence::theory
