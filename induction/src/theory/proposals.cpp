#include "theory/proposals.hpp"

#include <algorithm>

#include "theory/contrasts.hpp"
#include "theory/path_finder.hpp"

namespace credence::theory {
namespace {

constexpr std::size_t most_contrasts = 1500;
constexpr std::size_t most_links_looked_at = 96;
constexpr std::size_t most_conditions = 48;
constexpr std::size_t most_refining_conditions = 16;

/// A constant with fewer facts than this cannot pay for its name.
constexpr std::size_t least_members = 5;

enum Kind : std::uint8_t { Paths, OneSided, TwoSided, Refinements };
constexpr std::array<std::size_t, 4> quotas{64, 24, 48, 16};

Kind kind_of(const Body& body) {
  if (!body.has_path) return body.ignores(Subject) || body.ignores(Object) ? OneSided : TwoSided;
  return std::ranges::all_of(body.conditions, &Condition::is_empty) ? Paths : Refinements;
}

void keep_least(std::vector<std::pair<double, Body>>& ranked, std::size_t count) {
  if (ranked.size() <= count) return;
  std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
  ranked.resize(count);
}

class Proposer {
 public:
  Proposer(const LinkedFacts& base, const ClauseCode& code, std::size_t relation, std::size_t pairs,
           std::size_t longest, Dice& dice)
      : base_(base),
        code_(code),
        relation_(relation),
        dice_(dice),
        finder_(base, longest, dice),
        contrasts_(pairs) {}

  /// `leads` are paths of present clauses that hold for the answer and for the rival, where there are any.
  void contrast(const Trial& trial, int rival, float error, const std::array<const Body*, 2>& leads) {
    finder_.start(trial.source, trial.hidden);
    std::array<std::vector<Condition>, 2> conditions;
    conditions[trial.from] = conditions_on(trial.source, trial.hidden);
    for (side_ = 0; side_ < 2; ++side_) {
      std::array<Entity, 2> ends{};
      ends[trial.from] = trial.source;
      const End to = opposite(trial.from);
      ends[to] = trial.candidates[side_ == 0 ? 0 : rival];
      conditions[to] = conditions_on(ends[to], trial.hidden);
      for (const Path& path : finder_.paths_to(ends[to])) hit({true, path.from(trial.from)});
      for (const Condition condition : conditions[to]) hit(with({}, to, condition));
      for (const End end : {Subject, Object}) {
        if (base_.graph().fan(ends[end], step_of(relation_, end)).size >= least_members) {
          const Body named = with({}, end, {.constant = ends[end]});
          hit(named);
          for (const Condition other : conditions[opposite(end)]) hit(with(named, opposite(end), other));
        }
        for (std::size_t place = 0;
             leads[side_] != nullptr && place < std::min(most_refining_conditions, conditions[end].size());
             ++place)
          hit(with(*leads[side_], end, conditions[end][place]));
      }
    }
    contrasts_.close_pair(error);
  }

  std::vector<Body> best(std::size_t breadth, std::set<Body>& tried) const {
    std::array<std::vector<std::pair<double, Body>>, quotas.size()> ranked;
    for (const auto& [body, score] : contrasts_.standing_out()) {
      if (tried.contains(body)) continue;
      ranked[kind_of(body)].emplace_back(-score, body);
    }
    std::vector<Body> bodies;
    for (std::size_t kind = 0; kind < quotas.size(); ++kind) {
      // Pricing a body takes time, so it only settles the order of those that stand out most.
      keep_least(ranked[kind], 8 * breadth * quotas[kind]);
      for (auto& [rank, body] : ranked[kind]) rank += code_.body_bits(relation_, body, 1) / 8;
      keep_least(ranked[kind], breadth * quotas[kind]);
      for (const auto& item : ranked[kind]) bodies.push_back(item.second);
    }
    tried.insert(bodies.begin(), bodies.end());
    return bodies;
  }

 private:
  static Body with(Body body, End end, Condition condition) {
    body.conditions[end] = condition;
    return body;
  }

  void hit(const Body& body) { contrasts_.hit(body, side_); }

  std::vector<Condition> conditions_on(Entity entity, AtomId hidden) {
    const std::span<const LinkedFacts::Link> links = base_.links(entity);
    const std::size_t taken = std::min(links.size(), most_links_looked_at);
    std::vector<Condition> conditions;
    for (const LinkedFacts::Link link : links.subspan(dice_.below(links.size() - taken + 1), taken)) {
      if (link.atom == hidden || conditions.size() >= most_conditions) continue;
      if (std::ranges::count(conditions, Condition{link.step}) == 0) conditions.push_back({link.step});
      if (base_.graph().fan(link.target, inverse(link.step)).size >= least_members)
        conditions.push_back({link.step, link.target});
    }
    return conditions;
  }

  const LinkedFacts& base_;
  const ClauseCode& code_;
  std::size_t relation_;
  Dice& dice_;
  PathFinder finder_;
  Contrasts contrasts_;
  std::size_t side_ = 0;  ///< 0 while it looks at the answer, and 1 at the rival
};

Body path_body(std::initializer_list<Step> steps) {
  Body body{.has_path = true};
  for (const Step step : steps) body.path.push_back(step);
  return body;
}

/// The plain path that does most for a candidate.
const Body* leading_path(const JointFit& fit, std::uint32_t trial, int candidate) {
  const Body* lead = nullptr;
  double most = 0;
  for (const Feature& feature : fit.features()) {
    const Column& column = *feature.column;
    const std::size_t place = feature.place_of(trial);
    if (kind_of(column.body) != Paths || place == column.trials.size() || column.trials[place] != trial)
      continue;
    const double part = feature.weight * feature.values[place][candidate];
    if (part > most) lead = &column.body;
    most = std::max(most, part);
  }
  return lead;
}

}  // namespace

std::vector<Body> first_bodies(std::size_t relation) {
  std::vector<Body> bodies{{.has_path = true}};
  for (const End end : {Subject, Object}) bodies.emplace_back().conditions[end].step = step_of(relation, end);
  return bodies;
}

std::vector<Body> loose_bodies(std::size_t relation, std::span<const Clause> clauses) {
  std::vector<Body> bodies;
  const auto add = [&](std::initializer_list<Step> steps) { bodies.push_back(path_body(steps)); };
  const Step head = step_of(relation, Subject);
  const Step any = any_step;
  add({head, inverse(head), head});
  add({any});
  add({any_onward_step});
  add({inverse(any_onward_step)});
  add({any, any});
  add({any, head});
  add({head, any});
  add({any, any, any});
  add({any, any, head});
  add({any, head, any});
  add({head, any, any});
  add({any, any, any, any});
  for (const End end : {Subject, Object}) bodies.emplace_back().conditions[end].step = any;
  for (const Clause& clause : clauses) {
    const std::span<const Step> steps = clause.body.path.view();
    if (steps.size() != 2) continue;
    add({any, steps[1]});
    add({steps[0], any});
  }
  return bodies;
}

std::vector<Body> analogies(std::size_t relation) {
  const Step head = step_of(relation, Subject);
  const Step from_subject = likeness_step;
  const Step to_object = inverse(likeness_step);
  return {path_body({from_subject}), path_body({to_object}), path_body({from_subject, head}),
          path_body({head, to_object}), path_body({from_subject, head, to_object})};
}

std::vector<Body> generalisations(std::size_t relation, std::span<const Clause> clauses) {
  const Step head = step_of(relation, Subject);
  std::vector<Body> bodies;
  for (const Clause& clause : clauses) {
    for (const End end : {Subject, Object}) {
      const auto [step, constant] = clause.body.conditions[end];
      if (step == no_step || constant == no_entity) continue;
      bodies.push_back(end == Subject ? path_body({step, inverse(step), head})
                                      : path_body({head, step, inverse(step)}));
    }
  }
  return bodies;
}

std::vector<Body> propose_bodies(const LinkedFacts& base, const ClauseCode& code, const Sample& sample,
                                 const JointFit& fit, std::size_t longest, std::set<Body>& tried,
                                 Dice& dice) {
  Proposer proposer(base, code, sample.relation, std::min(most_contrasts, sample.trials.size()), longest,
                    dice);
  std::size_t contrasts = 0;
  for (std::uint32_t place = 0; place < sample.trials.size() && contrasts < most_contrasts; ++place) {
    const Trial& trial = sample.trials[place];
    const Row blame = fit.guess(place).pulls.max(0);
    const float error = blame.sum();
    if (error < 0.05F || trial.candidates[1] == no_entity) continue;
    int rival = 1;
    for (float point = dice.fraction() * error - blame[1];
         point > 0 && rival + 1 < candidate_count && trial.candidates[rival + 1] != no_entity;)
      point -= blame[++rival];
    proposer.contrast(trial, rival, error * trial.strength,
                      {leading_path(fit, place, 0), leading_path(fit, place, rival)});
    ++contrasts;
  }
  // Where the work sufficed to try every fact, there is room to try more bodies.
  return proposer.best(sample.share < 1 ? 2 : 1, tried);
}

}  // namespace credence::theory
