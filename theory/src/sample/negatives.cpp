#include "sample/negatives.hpp"

#include <utility>

#include "tuning.hpp"

namespace credence::theory {
namespace {

Eigen::ArrayXf presence_in(const LinkedFacts& base) {
  Eigen::ArrayXf presence(base.graph().entity_count());
  for (Entity entity = 0; entity < presence.size(); ++entity)
    presence[entity] = base.links(entity).empty() ? 0 : 1;
  return presence;
}

Eigen::ArrayXf pooling_chances(const Eigen::ArrayXf& standing, const Eigen::ArrayXf& presence) {
  const Eigen::ArrayXf odds = (standing - standing.maxCoeff()).max(-40).exp();
  return presence *
         (odds * (tuning::pooled_by_standing / odds.sum()) + tuning::pooled_evenly / presence.sum());
}

}  // namespace

NegativeSampler::NegativeSampler(const LinkedFacts& base, Eigen::ArrayXf standing)
    : standing_(std::move(standing)),
      presence_(presence_in(base)),
      present_(presence_.sum()),
      first_stage_(pooling_chances(standing_, presence_)),
      notes_(standing_.size()),
      pool_(standing_.size() + 1) {}

void NegativeSampler::notice(std::span<const Reach> reaches, std::span<const Clause* const> clauses) {
  if (reaches.empty()) return;
  // Each body spreads a unit of interest over its targets.
  float flow = 1e-30F;
  for (const Reach& reach : reaches) flow += reach.measure.flow;
  const float evenly = 0.5F / static_cast<float>(reaches.size());
  const float by_flow = 0.5F / flow;
  Entity* next = pool_.data() + pool_size_;
  for (const auto& [entity, measure] : reaches) {
    Notes& notes = notes_[entity];
    notes.interest += evenly + by_flow * measure.flow;
    *next = entity;
    next += std::exchange(notes.multiple, 1) == 0 ? 1 : 0;
  }
  pool_size_ = next - pool_.data();
  for (const Clause* clause : clauses) {
    const Gauge gauge = clause->gauge;
    const float weight = clause->weight;
    for (const auto& [entity, measure] : reaches) notes_[entity].score += weight * gauge.read(measure);
  }
}

void NegativeSampler::draw(float offset, std::span<const Edge> stated, Generator& generator,
                           Example& example) {
  first_stage_.draw(generator, [&](Entity entity, float multiple) {
    if (notes_[entity].multiple > 0) return;
    notes_[entity].multiple = multiple;
    pool_[pool_size_++] = entity;
  });
  example.answers = 0;
  for (const Edge& edge : stated) {
    if (edge.strength == 0) continue;
    notes_[edge.target].multiple = 0;
    ++example.answers;
  }
  work_ += tuning::work_per_pooled * pool_size_ + stated.size();
  example.candidates.fill(no_entity);
  example.multiples.setZero();
  example.multiples[0] = 1;
  pick_from_pool(offset, present_ - example.answers, generator, example);
  pool_size_ = 0;
}

/// It leaves the notes blank.
void NegativeSampler::pick_from_pool(float offset, float eligible, Generator& generator, Example& example) {
  const auto size = static_cast<Eigen::Index>(pool_size_);
  Eigen::ArrayXf scores(size), interest(size), multiples(size);
  for (Eigen::Index place = 0; place < size; ++place) {
    const Entity entity = pool_[place];
    const Notes notes = std::exchange(notes_[entity], {});
    scores[place] = offset + standing_[entity] + notes.score;
    interest[place] = notes.interest;
    multiples[place] = notes.multiple * presence_[entity];
  }
  const Eigen::Index available = (multiples > 0).count();
  if (available == 0) return;

  Eigen::ArrayXf chances = multiples * logistic_of(scores);
  interest *= multiples;
  chances = chances * (tuning::negatives_by_score / chances.sum()) +
            interest * (tuning::negatives_by_interest / (interest.sum() + 1e-9F)) +
            multiples * (tuning::negatives_evenly / eligible);
  // An entity is drawn at most once, so what the likeliest cannot use goes to the others.
  constexpr float places = candidate_count - 1.01F;
  float factor = places;
  for (int pass = 0; pass < 3; ++pass) factor *= places / (chances * factor).min(1).sum();
  if (available < candidate_count) factor = 100 * eligible;

  int next = 1;
  SystematicSampler(chances * factor).draw(generator, [&](std::uint32_t place, float multiple) {
    if (next == candidate_count) return;
    example.candidates[next] = pool_[place];
    example.multiples[next++] = multiple * multiples[place];
  });
  // Those who were drawn by luck stand for exactly as many as are left, so equal scores cost no less than
  // they should.
  const float lucky = (example.multiples > 1).select(example.multiples, 0).sum();
  const float left = eligible + 1 - static_cast<float>((example.multiples == 1).count());
  if (lucky > 0)
    example.multiples = (example.multiples > 1).select(example.multiples * (left / lucky), example.multiples);
}

}  // namespace credence::theory
