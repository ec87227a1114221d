#include "credence/theory/walker.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace credence::theory {
namespace {

constexpr Measure fully{1, 1, 1};

Measure measure_of_fan(const GraphView& view, Entity entity, Step step, float whole_total) {
  const GraphView::Dent* dent = view.dent(entity, step);
  const float total = dent != nullptr ? dent->total : whole_total;
  return {std::min(total, 1.0F), total, total};
}
Measure measure_of_edge(const Edge& edge) { return {edge.strength, edge.strength, edge.strength}; }

/// The first step of a test that has one.
Step first_step(const Test& test) { return test.via != no_step ? test.via : test.step; }

/// How far the test is passed by way of one edge of its first step.
Measure measure_along(const GraphView& view, Test test, const Edge& edge) {
  if (view.hides(edge)) return {};
  if (std::exchange(test.via, no_step) != no_step)
    return measure_of_edge(edge) * measure_of(view, test, edge.target);
  const bool passes = (test.constant == no_entity || test.constant == edge.target) &&
                      test.threshold.admits(view.whole().number(edge.target));
  return passes ? measure_of_edge(edge) : Measure{};
}

/// Appends the facts of the strongest way in which the entity passes the test.
void cite_witnesses(const GraphView& view, Test test, Entity entity, std::vector<Edge>& facts) {
  if (test.step == no_step) return;
  facts.push_back(
      *std::ranges::max_element(view.whole().edges(entity, first_step(test)), {},
                                [&](const Edge& edge) { return measure_along(view, test, edge).best; }));
  if (std::exchange(test.via, no_step) != no_step) cite_witnesses(view, test, facts.back().target, facts);
}

void list_members(const GraphView& view, const Test& test, std::vector<Reach>& members) {
  if (test.step == no_step) {
    members.push_back({test.constant, fully});
  } else if (test.constant == no_entity || test.via != no_step) {
    for (const FactGraph::Fan& fan : view.whole().fans(first_step(test))) {
      if (fan.size == 0) continue;
      const bool counts_fan = test.is_open() && test.via == no_step;
      const Measure measure = counts_fan ? measure_of_fan(view, fan.source, test.step, fan.total)
                                         : measure_of(view, test, fan.source);
      if (measure.best > 0) members.push_back({fan.source, measure});
    }
  } else {
    for (const Edge& edge : view.whole().edges(test.constant, inverse(test.step))) {
      if (!view.hides(edge)) members.push_back({edge.target, measure_of_edge(edge)});
    }
  }
}

}  // namespace

Measure measure_of(const GraphView& view, const Test& test, Entity entity) {
  if (test.step == no_step) return test.constant == entity ? fully : Measure{};
  if (test.via != no_step || test.threshold.exists()) {
    Measure all;
    for (const Edge& edge : view.whole().edges(entity, first_step(test))) {
      const Measure one = measure_along(view, test, edge);
      all = {std::max(all.best, one.best), all.count + one.count, all.flow + one.flow};
    }
    return all;
  }
  if (test.is_open())
    return measure_of_fan(view, entity, test.step, view.whole().fan(entity, test.step).total);
  const Edge* edge = view.whole().find(entity, test.step, test.constant);
  return edge != nullptr && !view.hides(*edge) ? measure_of_edge(*edge) : Measure{};
}

Measure measure_of(const GraphView& view, const Condition& condition, Entity entity) {
  Measure measure = fully;
  for (const Test& test : condition.tests()) {
    measure = measure * measure_of(view, test, entity);
    if (measure.best == 0) break;
  }
  return measure;
}

void list_members(const GraphView& view, const Condition& condition, std::vector<Reach>& members) {
  members.clear();
  list_members(view, condition.tests().front(), members);
  for (const Test& test : condition.tests().subspan(1)) {
    for (auto& [entity, measure] : members) measure = measure * measure_of(view, test, entity);
    std::erase_if(members, [](const Reach& member) { return member.measure.best == 0; });
  }
}

void Walker::Level::clear(std::size_t entities) {
  for (const Reach& reach : reached) sums[reach.entity] = {};
  reached.clear();
  sums.resize(entities);
}

void Walker::start(GraphView view, Entity source, End from) {
  view_ = std::move(view);
  source_ = source;
  from_ = from;
  walked_ = {};
  found_anew_.clear();
  arrivals_.resize(view_.whole().entity_count() + 1);
  levels_[0].clear(view_.whole().entity_count());
  levels_[0].reached.push_back({source, fully});
  levels_[0].sums[source].measure = fully;
}

std::span<const Edge> Walker::nearest_to(Entity entity) {
  if (view_.dent(entity, any_step) == nullptr) return view_.whole().edges(entity, likeness_step);
  const auto [found, is_new] = found_anew_.try_emplace(entity);
  if (is_new) std::ranges::copy(finder_.nearest(view_, entity), std::back_inserter(found->second));
  return found->second;
}

void Walker::advance(const Level& from, Step step, Level& to) {
  to.clear(view_.whole().entity_count());
  Sum* const sums = to.sums.data();
  Entity* arrival = arrivals_.data();
  std::uint64_t work = 2 * from.reached.size();
  // The four numbers of a Sum are updated as one vector. The first takes the maximum, and the others add up.
  using Lanes = float __attribute__((vector_size(sizeof(Sum))));
  const auto cross = [&](Measure measure, Edge edge) {
    const Lanes before = std::bit_cast<Lanes>(sums[edge.target]);
    const Lanes way = Lanes{measure.best, measure.count, measure.flow, 1} *
                      Lanes{edge.strength, edge.strength, edge.flow, 1};
    Lanes after = before + way;
    after[0] = std::max(before[0], way[0]);
    // Whether a target is new cannot be predicted, so it is noted without a branch.
    *arrival = edge.target;
    arrival += std::bit_cast<std::uint32_t>(sums[edge.target].arrivals) == 0 ? 1 : 0;
    sums[edge.target] = std::bit_cast<Sum>(after);
  };
  for (const auto [entity, measure] : from.reached) {
    const std::span<const Edge> edges =
        step == likeness_step ? nearest_to(entity) : view_.whole().edges(entity, step);
    work += edges.size();
    if (const GraphView::Dent* dent = view_.dent(entity, step)) {
      for (const Edge edge : edges) {
        if (!view_.hides(edge)) cross(measure * Measure{1, 1, dent->flow_factor}, edge);
      }
    } else {
      for (const Edge edge : edges) cross(measure, edge);
    }
  }
  for (const GraphView::Dent& dent : view_.dents()) {
    if (dent.step == inverse(step)) sums[dent.entity].measure.flow *= dent.flow_factor;
    if (dent.step != any_step || step != inverse(likeness_step) || from.reached.empty()) continue;
    // The table has what this entity is like with the hidden facts.
    sums[dent.entity].measure = {};
    for (Edge edge : nearest_to(dent.entity)) {
      const Measure measure = from.sums[std::exchange(edge.target, dent.entity)].measure;
      if (measure.best > 0) cross(measure, edge);
    }
  }
  to.reached.resize(arrival - arrivals_.data());
  for (std::size_t place = 0; place < to.reached.size(); ++place)
    to.reached[place] = {arrivals_[place], sums[arrivals_[place]].measure};
  work_ += work + to.reached.size();
}

const Walker::Level& Walker::follow(const Path& path) {
  const Path wanted = path.from(from_);
  auto shared = static_cast<std::size_t>(std::ranges::mismatch(wanted.view(), walked_.view()).in1 -
                                         wanted.view().begin());
  if (shared < wanted.length) walked_ = wanted;
  for (; shared < wanted.length; ++shared)
    advance(levels_[shared], wanted.steps[shared], levels_[shared + 1]);
  return levels_[wanted.length];
}

std::span<const Reach> Walker::reach(const Body& body) {
  const Measure given = measure_of(view_, body.conditions[from_], source_);
  const Condition& wanted = body.conditions[opposite(from_)];
  if (given.best == 0) return {};
  if (!body.has_path) {
    list_members(view_, wanted, filtered_);
    for (Reach& member : filtered_) member.measure = member.measure * given;
  } else {
    const std::span<const Reach> reached = follow(body.path).reached;
    work_ += reached.size();
    if (body.conditions[from_].is_empty() && wanted.is_empty()) return reached;
    filtered_.clear();
    for (const auto& [entity, measure] : reached) {
      const Measure met = measure_of(view_, wanted, entity);
      if (met.best > 0) filtered_.push_back({entity, measure * given * met});
    }
    work_ += 2 * reached.size();
  }
  work_ += filtered_.size();
  return filtered_;
}

Measure Walker::measure(const Body& body, Entity target) {
  Measure result = measure_of(view_, body.conditions[from_], source_);
  if (result.best > 0 && body.has_path) result = result * follow(body.path).sums[target].measure;
  return result.best > 0 ? result * measure_of(view_, body.conditions[opposite(from_)], target) : Measure{};
}

void Walker::trace_step(std::size_t level, Entity& target, std::vector<Edge>& facts) {
  const Step step = walked_.steps[level];
  const auto strongest = [&](std::span<const Edge> back) {
    return *std::ranges::max_element(back, {}, [&](const Edge& edge) {
      return view_.hides(edge) ? 0 : edge.strength * levels_[level].sums[edge.target].measure.best;
    });
  };
  const Entity later = target;
  if (step == inverse(likeness_step)) {
    target = strongest(nearest_to(later)).target;
    std::ranges::copy(main_shared_trait(view_, later, target), std::back_inserter(facts));
  } else if (step == likeness_step) {
    std::vector<Edge> back;
    for (const Reach& earlier : levels_[level].reached) {
      for (Edge edge : nearest_to(earlier.entity)) {
        if (std::exchange(edge.target, earlier.entity) == later) back.push_back(edge);
      }
    }
    target = strongest(back).target;
    std::ranges::reverse_copy(main_shared_trait(view_, target, later), std::back_inserter(facts));
  } else {
    target = facts.emplace_back(strongest(view_.whole().edges(later, inverse(step)))).target;
  }
}

std::vector<Edge> Walker::trace(const Body& body, Entity target) {
  std::vector<Edge> facts;  // from the target back to the source
  const auto cite = [&](End end, Entity entity) {
    std::vector<Edge> witnesses;
    for (const Test& test : body.conditions[end].tests()) cite_witnesses(view_, test, entity, witnesses);
    if (from_ == Subject) std::ranges::reverse(witnesses);
    facts.insert(facts.end(), witnesses.begin(), witnesses.end());
  };
  cite(opposite(from_), target);
  if (body.has_path) {
    follow(body.path);
    for (std::size_t level = body.path.length; level-- > 0;) trace_step(level, target, facts);
  }
  cite(from_, source_);
  if (from_ == Subject) std::ranges::reverse(facts);
  return facts;
}

}  // namespace credence::theory
