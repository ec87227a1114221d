#include "credence/theory/predictor.hpp"

#include <Eigen/Core>
#include <boost/math/tools/roots.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace credence::theory {
namespace {

/// What the clauses have said of one target so far.
struct Tally {
  bool applies = false;
  float say = 1;
  float votes = 0;
};

}  // namespace

void Predictor::prepare(const FactGraph& graph, const Theory& theory, End from) {
  if (graph_ == &graph && theory_ == &theory && from_ == from) return;
  graph_ = &graph;
  theory_ = &theory;
  from_ = from;
  has_standing_ = false;
  by_standing_.clear();
  clauses_.clear();
  crowdings_ = {};
  if (theory.is_classifier()) return classifier_.prepare(graph, theory);
  for (const Clause& clause : theory.clauses) clauses_.push_back(&clause);
  std::ranges::stable_sort(clauses_, {}, [&](const Clause* clause) { return clause->body.path.from(from); });
}

std::vector<Forecast> Predictor::weigh(Entity source, std::span<const Entity> targets,
                                       std::size_t most_grounds) {
  std::vector<Forecast> forecasts = weigh_in(GraphView(*graph_), source, targets, most_grounds);
  std::erase_if(forecasts, [](const Forecast& forecast) { return !forecast.is_grounded; });
  return forecasts;
}

std::vector<Forecast> Predictor::weigh_hidden(Entity source, std::size_t relation,
                                              std::span<const Edge> hidden, std::size_t most_grounds) {
  std::vector<Entity> targets;
  for (const Edge& edge : hidden) targets.push_back(edge.target);
  return weigh_in(GraphView(*graph_, source, step_of(relation, from_), hidden), source, targets,
                  most_grounds);
}

std::vector<Forecast> Predictor::weigh_in(const GraphView& view, Entity source,
                                          std::span<const Entity> targets, std::size_t most_grounds) {
  if (theory_->is_classifier()) return classifier_.weigh(view, from_, source, targets, most_grounds);
  std::vector<Forecast> forecasts;
  for (const Entity target : targets) {
    // A fact that is hidden has had its place in the room.
    const float crowded =
        view.dents().empty() ? std::max(crowding(from_, source), crowding(opposite(from_), target)) : 0;
    forecasts.push_back({target, theory_->bias - crowded});
  }
  std::vector<Tally> tallies(targets.size(), {.votes = theory_->level});
  // Calls `visit(clause, place, measure)` wherever a clause applies to a target.
  const auto each_case = [&](const auto& visit) {
    walker_.start(view, source, from_);
    for (const Clause* clause : clauses_) {
      for (std::size_t place = 0; place < targets.size(); ++place) {
        const Measure measure = walker_.measure(clause->body, targets[place]);
        if (measure.best > 0) visit(*clause, place, measure);
      }
    }
  };
  std::vector<std::vector<Ground>> grounds(most_grounds > 0 ? targets.size() : 0);
  each_case([&](const Clause& clause, std::size_t place, Measure measure) {
    const float log_odds = clause.weight * clause.gauge.read(measure);
    forecasts[place].log_odds += log_odds;
    tallies[place].applies = true;
    tallies[place].say += clause.vote.say;
    tallies[place].votes += clause.vote.say * clause.vote.degree(measure);
    if (most_grounds > 0) grounds[place].push_back({&clause, log_odds, clause.vote.say * clause.vote.slope});
  });
  for (std::size_t place = 0; place < targets.size(); ++place) {
    forecasts[place].degree = std::clamp(tallies[place].votes / tallies[place].say, 0.0F, 1.0F);
    forecasts[place].is_grounded = tallies[place].applies;
    const float sum = std::exchange(forecasts[place].log_odds, theory_->knee.bend(forecasts[place].log_odds));
    if (most_grounds == 0) continue;
    for (Ground& ground : grounds[place])
      ground.log_odds = forecasts[place].log_odds - theory_->knee.bend(sum - ground.log_odds);
  }

  // Only the grounds that are kept are traced, in the order of the clauses so that each path is walked once.
  std::vector<std::pair<Ground*, Entity>> untraced;
  for (std::size_t place = 0; place < grounds.size(); ++place) {
    std::vector<Ground>& all = grounds[place];
    for (Ground& ground : all) ground.slope /= tallies[place].say;
    keep_main_grounds(all, most_grounds);
    forecasts[place].grounds = std::move(all);
    for (Ground& ground : forecasts[place].grounds) untraced.emplace_back(&ground, targets[place]);
  }
  std::ranges::sort(untraced, {},
                    [&](const auto& item) { return item.first->clause->body.path.from(from_); });
  for (const auto& [ground, target] : untraced) trace(walker_, *ground, target);
  return forecasts;
}

float Predictor::crowding(End end, Entity entity) {
  if (theory_->room[end] == 0) return 0;
  const auto [known, is_new] = crowdings_[end].try_emplace(entity);
  if (!is_new) return known->second;
  const std::optional<Step> step = graph_->step_along(theory_->head, end);
  const std::span<const Edge> stated = step ? graph_->edges(entity, *step) : std::span<Edge>();
  // One that has filled the usual room shows that its own is larger.
  const float left = theory_->room[end] - (step ? graph_->fan(entity, *step).total : 0);
  if (left <= 0) return 0;

  if (!scorers_[end]) scorers_[end] = std::make_unique<Predictor>();
  scorers_[end]->prepare(*graph_, *theory_, end);
  std::vector<float> scores;
  scorers_[end]->score_all(GraphView(*graph_), entity, scores);
  for (const Edge& edge : stated) scores[edge.target] = -std::numeric_limits<float>::max();
  const auto excess = [&](double fall) {
    const auto sums = Eigen::Map<const Eigen::ArrayXf>(scores.data(), std::ssize(scores)).max(-1e6F) -
                      static_cast<float>(fall);
    const auto log_odds = sums - (1 - theory_->knee.share) * (sums - theory_->knee.start).max(0);
    return static_cast<double>((1 + (-log_odds).min(80).exp()).inverse().sum() - std::max(left, 1.0F));
  };
  if (excess(0) <= 0) return 0;
  double enough = 1;
  while (excess(enough) > 0) enough *= 4;
  constexpr unsigned digits = 20;
  std::uintmax_t most_steps = 64;
  const auto [low, high] = boost::math::tools::toms748_solve(
      excess, 0.0, enough, boost::math::tools::eps_tolerance<double>(digits), most_steps);
  return known->second = static_cast<float>((low + high) / 2);
}

void Predictor::tabulate_standing() {
  if (std::exchange(has_standing_, true)) return;
  scores_.assign(graph_->entity_count(), {});
  touched_.resize(graph_->entity_count() + 1);
  touched_count_ = 0;
  std::vector<Reach> members;
  for (const Clause* clause : clauses_) {
    if (!clause->body.ignores(from_)) continue;
    list_members(GraphView(*graph_), clause->body.conditions[opposite(from_)], members);
    for (const auto& [entity, measure] : members)
      scores_[entity].standing += clause->weight * clause->gauge.read(measure);
  }
}

float Predictor::accumulate(const GraphView& view, Entity source) {
  tabulate_standing();
  for (const Entity entity : std::span(touched_).first(touched_count_))
    scores_[entity] = {.standing = scores_[entity].standing};
  walker_.start(view, source, from_);
  float offset = 0;
  Entity* next = touched_.data();
  for (const Clause* clause : clauses_) {
    const Gauge gauge = clause->gauge;
    const float weight = clause->weight;
    if (clause->body.ignores(opposite(from_))) {
      offset += weight * gauge.read(measure_of(view, clause->body.conditions[from_], source));
    } else if (!clause->body.ignores(from_)) {
      for (const auto& [entity, measure] : walker_.reach(clause->body)) {
        Score& score = scores_[entity];
        score.sum += weight * gauge.read(measure);
        *next = entity;
        next += 1 - std::exchange(score.is_touched, 1);
      }
    }
  }
  touched_count_ = static_cast<std::size_t>(next - touched_.data());
  return offset;
}

void Predictor::score_all(const GraphView& view, Entity source, std::vector<float>& log_odds) {
  const float offset = theory_->bias + accumulate(view, source);
  log_odds.resize(scores_.size());
  for (std::size_t entity = 0; entity < scores_.size(); ++entity)
    log_odds[entity] = offset + scores_[entity].standing + scores_[entity].sum;
}

std::vector<Forecast> Predictor::likeliest(float offset, float least_log_odds, std::size_t limit) {
  if (by_standing_.empty()) {
    by_standing_.resize(scores_.size());
    std::iota(by_standing_.begin(), by_standing_.end(), 0);
    std::ranges::stable_sort(by_standing_, {}, [&](Entity entity) { return -scores_[entity].standing; });
  }
  std::vector<std::pair<float, Entity>> found;  // by the log-odds against
  const auto cut_to = [&](std::size_t size) {
    if (found.size() <= size) return;
    std::ranges::nth_element(found, found.begin() + static_cast<std::ptrdiff_t>(size));
    least_log_odds = std::max(least_log_odds, -found[size].first);
    found.resize(size);
  };
  const auto offer = [&](Entity entity) {
    const Score score = scores_[entity];
    const float log_odds = theory_->bias + offset + score.standing + score.sum;
    if (log_odds < least_log_odds) return false;
    if (offset != 0 || score.standing != 0 || score.sum != 0) found.emplace_back(-log_odds, entity);
    if (found.size() / 2 > limit) cut_to(limit);
    return true;
  };
  std::ranges::for_each(std::span(touched_).first(touched_count_), offer);
  std::size_t taken = 0;
  for (auto next = by_standing_.begin(); next != by_standing_.end() && taken < limit; ++next) {
    if (scores_[*next].is_touched != 0) continue;
    if (offset == 0 && scores_[*next].standing == 0) {
      // No clause applies to this entity or to its equals.
      next = std::partition_point(next, by_standing_.end(),
                                  [&](Entity entity) { return scores_[entity].standing == 0; }) -
             1;
      continue;
    }
    if (!offer(*next)) break;
    ++taken;
  }
  cut_to(limit);
  std::vector<Forecast> forecasts;
  forecasts.reserve(found.size());
  for (const auto& [against, entity] : found) forecasts.push_back({entity, theory_->knee.bend(-against)});
  return forecasts;
}

std::vector<Forecast> Predictor::rank(Entity source, std::span<const Edge> stated, float least_log_odds,
                                      std::size_t limit) {
  if (theory_->is_classifier()) return classifier_.rank(from_, source, stated, least_log_odds, limit);
  const float offset = accumulate(GraphView(*graph_), source);
  least_log_odds = std::max(least_log_odds, std::numeric_limits<float>::lowest());
  for (const Edge& edge : stated) {
    Score& score = scores_[edge.target];
    score.sum = -std::numeric_limits<float>::infinity();
    if (std::exchange(score.is_touched, 1) == 0) touched_[touched_count_++] = edge.target;
  }
  limit = std::min(limit, scores_.size());
  const auto votes = [](const Clause* clause) { return clause->vote.say > 0; };
  if (theory_->level == 1 && theory_->room == std::array<float, 2>{} && std::ranges::none_of(clauses_, votes))
    return likeliest(offset, least_log_odds, limit);

  // A degree or a want of room only lowers a strength, so the search widens until no likelihood left out
  // could matter.
  for (std::size_t width = 4 * limit;; width *= 4) {
    const std::vector<Forecast> likely = likeliest(offset, least_log_odds, width);
    std::vector<Entity> targets;
    for (const Forecast& forecast : likely) targets.push_back(forecast.target);
    std::vector<Forecast> forecasts = weigh(source, targets, 0);
    std::erase_if(forecasts, [&](const Forecast& one) {
      return one.log_odds < theory_->knee.bend(least_log_odds) - 1e-4F;
    });
    keep_strongest(forecasts, limit);
    if (likely.size() < width || forecasts.empty() ||
        forecasts.back().strength() >= std::ranges::min(likely, {}, &Forecast::log_odds).strength()) {
      return forecasts;
    }
  }
}

}  // namespace credence::theory
