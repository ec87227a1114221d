#include "credence/theory/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace credence::theory {
namespace {

constexpr double log_of_nothing = -std::numeric_limits<double>::infinity();

/// ln(exp(first) + exp(second)).
double log_sum(double first, double second) {
  const auto [low, high] = std::minmax(first, second);
  return low == log_of_nothing ? high : high + std::log1p(std::exp(low - high));
}

}  // namespace

bool is_among(const GraphView& view, std::span<const Test> subjects, Entity entity) {
  return subjects.empty() || std::ranges::any_of(subjects, [&](const Test& test) {
           return measure_of(view, test, entity).best > 0;
         });
}

void Classifier::prepare(const FactGraph& graph, const Theory& theory) {
  graph_ = &graph;
  theory_ = &theory;
  step_ = graph.step_along(theory.head, Subject);
  totals_.clear();
  clauses_.clear();
  for (const Clause& clause : theory.clauses) clauses_.push_back(&clause);
  std::ranges::stable_sort(clauses_, {}, [](const Clause* clause) { return clause->body.path; });
}

template <class Visit>
void Classifier::each_part(const Clause& clause, const Visit& visit) {
  const Entity named = clause.body.conditions[Object].constant();
  for (std::size_t place = 0; place < theory_->values.size(); ++place) {
    if (named != no_entity && named != theory_->values[place]) continue;
    const Measure measure = walker_.measure(clause.body, theory_->values[place]);
    if (measure.best > 0) visit(place, clause.weight * clause.gauge.read(measure));
    if (clause.body.ignores(Object)) return;
  }
}

Classifier::Scores Classifier::score(const GraphView& view, Entity subject) {
  Scores scores{theory_->bias, std::vector<double>(theory_->values.size())};
  walker_.start(view, subject, Subject);
  for (const Clause* clause : clauses_) {
    each_part(*clause, [&](std::size_t place, float part) {
      (clause->body.ignores(Object) ? scores.presence : scores.values[place]) += part;
    });
  }
  return scores;
}

float Classifier::log_odds_of(const GraphView& view, Entity subject, double presence, double lead) const {
  presence = theory_->knee.bend(presence);
  if (step_ && !theory_->is_unary()) {
    // A second value is about as likely as a thing that none of the theory's facts has shown.
    const GraphView::Dent* dent = view.dent(subject, *step_);
    if ((dent != nullptr ? dent->total : graph_->fan(subject, *step_).total) > 0)
      presence = std::min(presence, -std::log1p(theory_->count));
  }
  if (const auto values = static_cast<double>(theory_->values.size()); values > 1) {
    // Half a fact of any value is added to the theory's count, so no value is surer than so many can show.
    const double floor = 0.5 / (theory_->count * values);
    lead = std::log((logistic(lead) + floor) / (logistic(-lead) + (values - 1) * floor));
  }
  // The odds against both of two independent events, whose odds against are a and b, are a + b + ab.
  return static_cast<float>(-log_sum(log_sum(-presence, -lead), -presence - lead));
}

float Classifier::log_odds_of(const GraphView& view, Entity subject, const Scores& scores,
                              std::size_t place) const {
  double others = log_of_nothing;
  for (std::size_t other = 0; other < scores.values.size(); ++other) {
    if (other != place) others = log_sum(others, scores.values[other]);
  }
  return log_odds_of(view, subject, scores.presence, scores.values[place] - others);
}

std::vector<Ground> Classifier::grounds_of(const GraphView& view, Entity subject, const Scores& scores,
                                           std::size_t place, std::size_t most) {
  std::vector<Ground> grounds;
  const float log_odds = log_odds_of(view, subject, scores, place);
  for (const Clause* clause : clauses_) {
    Scores without = scores;
    bool applies = false;
    each_part(*clause, [&](std::size_t other, float part) {
      (clause->body.ignores(Object) ? without.presence : without.values[other]) -= part;
      applies = true;
    });
    if (applies) grounds.push_back({clause, log_odds - log_odds_of(view, subject, without, place)});
  }
  keep_main_grounds(grounds, most);
  for (Ground& ground : grounds) {
    // A clause that works against this value may do so by holding for another.
    const bool favours = (ground.log_odds > 0) == (ground.clause->weight > 0);
    std::pair<bool, float> best{false, -1};
    Entity cited = no_entity;
    each_part(*ground.clause, [&](std::size_t other, float part) {
      const std::pair offer((other == place) == favours, std::abs(part));
      if (offer > best) cited = theory_->values[other];
      best = std::max(best, offer);
    });
    trace(walker_, ground, cited);
  }
  return grounds;
}

std::vector<Forecast> Classifier::weigh(const GraphView& view, End from, Entity source,
                                        std::span<const Entity> targets, std::size_t most_grounds) {
  std::vector<Forecast> forecasts;
  Scores scores;
  Entity scored = no_entity;
  for (const Entity target : targets) {
    const auto [subject, value] = from == Subject ? std::pair(source, target) : std::pair(target, source);
    const auto place =
        static_cast<std::size_t>(std::ranges::find(theory_->values, value) - theory_->values.begin());
    Forecast& forecast =
        forecasts.emplace_back(Forecast{target, static_cast<float>(-std::log1p(theory_->count))});
    forecast.is_grounded = place < theory_->values.size() && is_among(view, theory_->subjects, subject);
    if (!forecast.is_grounded) continue;
    if (std::exchange(scored, subject) != subject) scores = score(view, subject);
    forecast.log_odds = log_odds_of(view, subject, scores, place);
    if (most_grounds > 0) forecast.grounds = grounds_of(view, subject, scores, place, most_grounds);
  }
  return forecasts;
}

void Classifier::score_subjects(Entity value, std::vector<double>& scores) {
  const GraphView view(*graph_);
  double shared = 0;
  scores.assign(graph_->entity_count(), 0);
  walker_.start(view, value, Object);
  for (const Clause* clause : clauses_) {
    if (clause->body.ignores(Object)) continue;
    if (clause->body.ignores(Subject)) {
      shared += clause->weight * clause->gauge.read(measure_of(view, clause->body.conditions[Object], value));
      continue;
    }
    for (const auto& [entity, measure] : walker_.reach(clause->body))
      scores[entity] += clause->weight * clause->gauge.read(measure);
  }
  for (double& score : scores) score += shared;
}

std::vector<Forecast> Classifier::weigh_subjects(Entity value) {
  const GraphView view(*graph_);
  std::vector<double> scores;
  if (totals_.empty()) {
    totals_.assign(graph_->entity_count(), {theory_->bias, log_of_nothing, no_entity, log_of_nothing});
    std::vector<Reach> members;
    for (const Clause* clause : clauses_) {
      if (!clause->body.ignores(Object)) continue;
      list_members(view, clause->body.conditions[Subject], members);
      for (const auto& [entity, measure] : members)
        totals_[entity].presence += clause->weight * clause->gauge.read(measure);
    }
    for (const Entity any : theory_->values) {
      score_subjects(any, scores);
      for (Entity entity = 0; entity < scores.size(); ++entity) {
        Totals& totals = totals_[entity];
        totals.others = log_sum(totals.others, std::min(totals.highest, scores[entity]));
        if (scores[entity] > totals.highest) totals.best = any;
        totals.highest = std::max(totals.highest, scores[entity]);
      }
    }
  }
  score_subjects(value, scores);
  std::vector<Forecast> forecasts;
  for (Entity entity = 0; entity < scores.size(); ++entity) {
    if (!is_among(view, theory_->subjects, entity)) continue;
    const auto [presence, highest, best, others] = totals_[entity];
    const double lead = best == value
                            ? highest - others
                            : scores[entity] - highest -
                                  std::log1p(std::exp(others - highest) - std::exp(scores[entity] - highest));
    forecasts.push_back({entity, log_odds_of(view, entity, presence, lead)});
  }
  return forecasts;
}

std::vector<Forecast> Classifier::rank(End from, Entity source, std::span<const Edge> stated,
                                       float least_log_odds, std::size_t limit) {
  std::vector<Forecast> forecasts;
  if (from == Subject) {
    forecasts = weigh(GraphView(*graph_), from, source, theory_->values, 0);
  } else if (std::ranges::binary_search(theory_->values, source)) {
    forecasts = weigh_subjects(source);
  }
  std::vector<Entity> known;
  for (const Edge& edge : stated) known.push_back(edge.target);
  std::ranges::sort(known);
  std::erase_if(forecasts, [&](const Forecast& one) {
    return !one.is_grounded || one.log_odds < least_log_odds || std::ranges::binary_search(known, one.target);
  });
  keep_strongest(forecasts, limit);
  return forecasts;
}

}  // namespace credence::theory
