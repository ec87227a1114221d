#include "theory/clause_code.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

/// How many facts of a relation, and links of an entity, are read to learn what follows what.
constexpr std::size_t most_read = 128;

/// The probabilities of no path, and of a path of each length.
constexpr double pathless_share = 0.25;
constexpr std::array<double, longest_path + 1> length_shares{0.04, 0.16, 0.2, 0.25, 0.06, 0.03, 0.01};

/// Of no condition, a constant, a step to anything and a step to a constant: beside a path, and alone.
constexpr std::array<std::array<double, 4>, 2> condition_shares{
    {{0.88, 0.02, 0.05, 0.05}, {0.3, 0.25, 0.25, 0.2}}};

/// What each form gives up of its count, so that new forms can be named.
constexpr double form_discount = 0.75;
constexpr std::size_t most_common_forms = 24;

/// The shares above count for so many forms, beside those that the theories have.
constexpr double prior_forms = 8;

unsigned condition_kind(Condition condition) {
  return (condition.step != no_step ? 2 : 0) + (condition.constant != no_entity ? 1 : 0);
}

/// The length of the path and the kinds of the conditions, as one number.
unsigned shape_of(const Body& body) {
  return 16 * (body.has_path ? 1U + body.path.length : 0) + 4 * condition_kind(body.conditions[Subject]) +
         condition_kind(body.conditions[Object]);
}

double share_in(const std::map<Step, double>& shares, Step step) {
  const auto found = shares.find(step);
  return found != shares.end() ? found->second : 0;
}

Body with_relation_replaced(Body body, std::size_t old, std::size_t relation) {
  const auto replace = [&](Step& step) {
    if (is_named(step) && relation_of(step) == old) step = step_of(relation, start_of(step));
  };
  std::ranges::for_each(std::span(body.path.steps).first(body.path.length), replace);
  for (Condition& condition : body.conditions) replace(condition.step);
  return body;
}

}  // namespace

ClauseCode::ClauseCode(const LinkedFacts& base)
    : base_(base), followers_(2 * base.facts().relations().size()) {
  parallel_each(followers_.size(), 1, [&](std::size_t step) {
    const std::span<const Fact> facts = base.facts().of(relation_of(static_cast<Step>(step)));
    double total = 0;
    for (std::size_t place = 0; place < facts.size(); place += 1 + facts.size() / most_read) {
      const auto links = base.links(facts[place].ends[opposite(start_of(static_cast<Step>(step)))]);
      std::set<Step> next;
      for (const LinkedFacts::Link link : links.first(std::min(links.size(), most_read)))
        next.insert(link.step);
      for (const Step follower : next) ++followers_[step][follower];
      total += static_cast<double>(next.size());
    }
    for (auto& follower : followers_[step]) follower.second /= total;
  });
}

double ClauseCode::shape_bits(const Body& form) const {
  double prior = form.has_path ? length_shares[form.path.length] : pathless_share;
  for (const Condition condition : form.conditions)
    prior *= condition_shares[form.has_path ? 0 : 1][condition_kind(condition)];
  const auto own = static_cast<double>(users_.count(form));
  const auto alike = shapes_.find(shape_of(form));
  return -std::log2(((alike != shapes_.end() ? alike->second : 0) - own + prior_forms * prior) /
                    (static_cast<double>(users_.size()) - own + prior_forms));
}

double ClauseCode::follower_share(Step head, Step previous, Step step, bool closes) const {
  const double share = share_in(followers_[previous], step);
  if (!closes || share == 0) return share;
  const double own = share * share_in(followers_[head], inverse(step));
  if (own == 0) return 0;
  double total = 0;
  for (const auto& [other, part] : followers_[previous])
    total += part * share_in(followers_[head], inverse(other));
  return own / total;
}

/// A mixture: the head itself, the way back, any fact, a step that follows in the data, or any step at all.
double ClauseCode::step_bits(Step head, Step previous, Step step, bool closes) const {
  // A likeness stands for two steps along any fact. So where a plain path does as well, the path stays.
  if (!is_named(step)) return -std::log2(0.01) * (is_likeness(step) ? 2 : 1);
  double probability = (step == head ? 0.15 : 0) + (step == inverse(previous) ? 0.2 : 0) +
                       (is_named(previous) ? 0.12 : 0.62) / static_cast<double>(followers_.size());
  if (is_named(previous)) probability += 0.5 * follower_share(head, previous, step, closes);
  return -std::log2(probability);
}

double ClauseCode::constant_bits(Step step, Entity constant) const {
  const auto facts = static_cast<double>(base_.facts().of(relation_of(step)).size());
  return -std::log2(0.9 * base_.graph().fan(constant, step).size / facts +
                    0.1 / static_cast<double>(base_.graph().entity_count()));
}

double ClauseCode::spelling_bits(std::size_t relation, const Body& body) const {
  double bits = shape_bits(with_relation_replaced(body, relation, any_head()));
  Step previous = step_of(relation, Object);  // as if the subject had been reached from the object
  for (std::size_t place = 0; place < body.path.length; ++place) {
    const Step step = body.path.steps[place];
    bits += step_bits(step_of(relation, Subject), previous, step, place + 1 == body.path.length);
    previous = step;
  }
  for (const End end : {Subject, Object}) {
    const auto [step, constant] = body.conditions[end];
    const Step own = step_of(relation, end);
    if (step != no_step) bits += step_bits(own, inverse(own), step);
    if (constant != no_entity) bits += constant_bits(step != no_step ? inverse(step) : own, constant);
  }
  return bits;
}

void ClauseCode::adapt(std::span<const std::vector<Clause>> theories) {
  users_.clear();
  for (std::size_t relation = 0; relation < theories.size(); ++relation) {
    for (const Clause& clause : theories[relation]) {
      users_[with_relation_replaced(clause.body, relation, any_head())].insert(relation);
    }
  }
  theories_ =
      static_cast<double>(std::ranges::count_if(theories, [](const auto& one) { return !one.empty(); }));
  uses_ = 0;
  shapes_.clear();
  common_forms_.clear();
  for (const auto& [form, users] : users_) {
    uses_ += static_cast<double>(users.size());
    ++shapes_[shape_of(form)];
    if (users.size() > 1) common_forms_.push_back(form);
  }
  std::ranges::stable_sort(common_forms_, std::greater(),
                           [&](const Body& form) { return users_[form].size(); });
  common_forms_.resize(std::min(common_forms_.size(), most_common_forms));
}

std::vector<Body> ClauseCode::common_bodies(std::size_t relation) const {
  std::vector<Body> bodies;
  for (const Body& form : common_forms_) bodies.push_back(with_relation_replaced(form, any_head(), relation));
  return bodies;
}

/// A form is spelled once, at a cost that its users share. The clauses may be spelled in any order, so each
/// costs less the more there are.
double ClauseCode::body_bits(std::size_t relation, const Body& body, std::size_t clauses) const {
  const double novelty = (1 + form_discount * static_cast<double>(users_.size())) / (1 + uses_);
  const double spelled =
      std::log2(1 + std::exp2(spelling_bits(relation, body)) / (novelty * static_cast<double>(clauses)));
  const auto found = users_.find(with_relation_replaced(body, relation, any_head()));
  const auto others =
      static_cast<double>(found != users_.end() ? found->second.size() - found->second.count(relation) : 0);
  if (others == 0) return spelled;
  const double affirmed = std::min(spelled, std::log2(theories_ / (others - form_discount)));
  return (spelled + others * affirmed) / (1 + others);
}

}  // namespace credence::theory
