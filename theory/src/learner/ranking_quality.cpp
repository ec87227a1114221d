#include "learner/ranking_quality.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/atomese.hpp"
#include "credence/theory/predictor.hpp"

namespace credence::theory {
namespace {

/// In log-odds. Sums that are taken in another order differ in their last digits.
constexpr double tie_margin = 1e-4;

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

void append_fact(std::string& text, const AtomSpace& space, const Fact& fact) {
  text += to_atomese(space, fact.atom);
  text.insert(text.size() - 1, fmt::format(" (stv {} 0.9)", fact.strength));
}

}  // namespace

std::string with_new_subjects(const AtomSpace& base, const Facts& facts, const Selection& wanted,
                              const AtomSpace& held_out) {
  std::string text;
  if (wanted.is_empty()) return text;
  const Facts tests(held_out);
  // A row's number may also be a cell of the base, so a subject is new if it has no facts of its own.
  std::unordered_set<Entity> known;
  for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
    for (const Fact& fact : facts.of(relation)) known.insert(fact.ends[Subject]);
  }
  const auto entity_of = [&](Entity tested) {
    return facts.find(counterpart(base, held_out, tests.entities()[tested]));
  };
  for (std::size_t place = 0; place < tests.relations().size(); ++place) {
    const std::optional<std::uint32_t> relation =
        facts.find(counterpart(base, held_out, tests.relations()[place]));
    if (!relation || wanted.has_relation(*relation)) continue;
    for (const Fact& fact : tests.of(place)) {
      if (!wanted.has_predicate(entity_of(fact.ends[Object])) &&
          !known.contains(entity_of(fact.ends[Subject])))
        append_fact(text, held_out, fact);
    }
  }
  for (std::size_t relation = 0; relation < facts.relations().size() && !text.empty(); ++relation) {
    for (const Fact& fact : facts.of(relation)) append_fact(text, base, fact);
  }
  return text;
}

RankingTest::RankingTest(const AtomSpace& base, const Facts& facts, const FactGraph& graph,
                         const Selection& wanted, const AtomSpace& held_out)
    : facts_(facts), graph_(graph), quizzes_(facts.relations().size()), tested_(quizzes_.size()) {
  const Facts tests(held_out);
  std::size_t repeats = 0;
  std::size_t misses = 0;
  std::set<std::string_view> unknown;
  for (std::size_t place = 0; place < tests.relations().size(); ++place) {
    const std::optional<std::uint32_t> relation =
        facts.find(counterpart(base, held_out, tests.relations()[place]));
    const bool is_wanted = !relation || wanted.is_empty() || wanted.has_relation(*relation);
    if (!is_wanted && tests.relations()[place] != unary_relation) continue;
    for (const Fact& fact : tests.of(place)) {
      if (!is_wanted &&
          !wanted.has_predicate(facts.find(counterpart(base, held_out, tests.entities()[fact.ends[Object]]))))
        continue;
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
        misses += fact.strength > 0 ? 1 : 0;
        continue;
      }
      if (graph_.find(subject, step_of(*relation, Subject), object) != nullptr) {
        ++repeats;
        continue;
      }
      tested_[*relation].push_back({{subject, object}, fact.strength});
      if (fact.strength == 0) continue;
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
    if (theory.is_unary() && from == Object && source != theory.values[0]) continue;
    predictor.prepare(graph_, theory, from);
    const std::vector<Forecast> forecasts = predictor.weigh(source, answers, 0);
    if (forecasts.empty()) continue;
    const std::span<const Edge> stated = graph_.edges(source, step_of(relation, from));
    std::vector<Edge> known(stated.begin(), stated.end());
    for (const Entity answer : answers) known.push_back({answer});
    const double lowest = standing_of(std::ranges::min(forecasts, {}, standing_of));
    const std::vector<Forecast> negatives =
        predictor.rank(source, known, static_cast<float>(lowest - tie_margin), graph_.entity_count());
    for (const Forecast& forecast : forecasts) {
      double rank = 1;
      for (const Forecast& negative : negatives) {
        const double lead = standing_of(negative) - standing_of(forecast);
        rank += lead > tie_margin ? 1 : lead >= -tie_margin ? 0.5 : 0;
      }
      ranks.push_back(rank);
    }
  }
  return ranks;
}

void RankingTest::classify(const Theory& theory, RankingQuality& quality) const {
  Predictor predictor;
  predictor.prepare(graph_, theory, Subject);
  for (const auto& [ends, strength, atom] : tested_[*facts_.find(theory.head)]) {
    if (theory.is_unary() ? ends[Object] != theory.values[0] : strength == 0) continue;
    const std::vector<Forecast> forecasts = predictor.weigh(ends[Subject], theory.values, 0);
    const auto own = std::ranges::find(forecasts, ends[Object], &Forecast::target);
    // A value that the theory has never seen has the probability that the rule of succession leaves.
    const double log_odds = own != forecasts.end() ? own->log_odds : -std::log1p(theory.count);
    const double truth = theory.is_unary() ? strength : 1;
    ++quality.classified;
    quality.log_loss +=
        truth * std::log1p(std::exp(-log_odds)) + (1 - truth) * std::log1p(std::exp(log_odds));
    if (theory.is_unary()) {
      quality.accuracy += log_odds > 0 ? truth : 1 - truth;
    } else if (own != forecasts.end() && std::ranges::none_of(forecasts, [&](const Forecast& any) {
                 return any.log_odds > log_odds;
               })) {
      quality.accuracy +=
          1 / static_cast<double>(std::ranges::count(forecasts, own->log_odds, &Forecast::log_odds));
    }
  }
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
  for (const Theory& theory : theories) {
    if (theory.is_classifier()) classify(theory, quality);
  }
  for (double* sum : {&quality.log_loss, &quality.accuracy})
    *sum /= static_cast<double>(std::max<std::size_t>(quality.classified, 1));
  return quality;
}

}  // namespace credence::theory
