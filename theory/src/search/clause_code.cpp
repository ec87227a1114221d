#include "search/clause_code.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

/// By its first test. A threshold counts as a constant.
unsigned condition_kind(const Condition& condition) {
  if (condition.is_empty()) return 0;
  const Test& test = condition.tests().front();
  return (test.step != no_step ? 2 : 0) + (test.is_open() ? 0 : 1);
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
  for (Condition& condition : body.conditions) {
    condition = condition.changed([&](Test& test) {
      replace(test.step);
      replace(test.via);
    });
  }
  return body;
}

}  // namespace

ClauseCode::ClauseCode(const LinkedFacts& base, const Language& language)
    : base_(base), language_(language), followers_(2 * base.facts().relations().size()) {
  parallel_each(followers_.size(), 1, [&](std::size_t step) {
    const std::span<const Fact> facts = base.facts().of(relation_of(static_cast<Step>(step)));
    double total = 0;
    for (std::size_t place = 0; place < facts.size(); place += 1 + facts.size() / tuning::most_read) {
      const auto links = base.links(facts[place].ends[opposite(start_of(static_cast<Step>(step)))]);
      std::set<Step> next;
      for (const LinkedFacts::Link link : links.first(std::min(links.size(), tuning::most_read)))
        next.insert(link.step);
      for (const Step follower : next) ++followers_[step][follower];
      total += static_cast<double>(next.size());
    }
    for (auto& follower : followers_[step]) follower.second /= total;
  });
}

double ClauseCode::shape_bits(const Body& form) const {
  double prior = form.has_path ? tuning::length_shares[form.path.length] : tuning::pathless_share;
  for (const Condition& condition : form.conditions)
    prior *= tuning::condition_shares[form.has_path ? 0 : 1][condition_kind(condition)];
  const auto own = static_cast<double>(users_.count(form));
  const auto alike = shapes_.find(shape_of(form));
  return -std::log2(((alike != shapes_.end() ? alike->second : 0) - own + tuning::prior_forms * prior) /
                    (static_cast<double>(users_.size()) - own + tuning::prior_forms));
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
  if (!is_named(step)) return -std::log2(tuning::unnamed_step_share) * (is_likeness(step) ? 2 : 1);
  double probability = (step == head ? tuning::own_step_share : 0) +
                       (step == inverse(previous) ? tuning::back_step_share : 0) +
                       (tuning::other_step_share + (is_named(previous) ? 0 : tuning::follower_step_share)) /
                           static_cast<double>(followers_.size());
  if (is_named(previous))
    probability += tuning::follower_step_share * follower_share(head, previous, step, closes);
  return -std::log2(probability);
}

double ClauseCode::constant_bits(Step step, Entity constant) const {
  const auto facts = static_cast<double>(base_.facts().of(relation_of(step)).size());
  return -std::log2((1 - tuning::any_constant_share) * base_.graph().fan(constant, step).size / facts +
                    tuning::any_constant_share / static_cast<double>(base_.graph().entity_count()));
}

double ClauseCode::test_bits(Step own, const Test& test) const {
  if (test.step == no_step) return constant_bits(own, test.constant);
  double bits = step_bits(own, test.via != no_step ? test.via : inverse(own), test.step);
  if (test.via != no_step) bits += tuning::bits_of_more + step_bits(own, inverse(own), test.via);
  if (test.constant != no_entity) bits += constant_bits(inverse(test.step), test.constant);
  if (test.threshold.exists())
    bits += std::log2(std::clamp<double>(static_cast<double>(language_.numbers(test.step).size()), 2,
                                         tuning::most_distinct_bounds));
  return bits;
}

double ClauseCode::spelling_bits(const Head& head, const Body& body) const {
  const std::size_t relation = head.relation;
  double bits = head.kind != Head::Kind::Pairs && !body.has_path
                    ? tuning::bits_of_a_plain_shape
                    : shape_bits(with_relation_replaced(body, relation, any_head()));
  Step previous = step_of(relation, Object);  // as if the subject had been reached from the object
  for (std::size_t place = 0; place < body.path.length; ++place) {
    const Step step = body.path.steps[place];
    bits += step_bits(step_of(relation, Subject), previous, step, place + 1 == body.path.length);
    previous = step;
  }
  for (const End end : {Subject, Object}) {
    const std::span<const Test> tests = body.conditions[end].tests();
    for (const Test& test : tests) bits += test_bits(step_of(relation, end), test);
    if (tests.size() > 1) bits += tuning::bits_of_more * static_cast<double>(tests.size() - 1);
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
  common_forms_.resize(std::min(common_forms_.size(), tuning::most_common_forms));
}

std::vector<Body> ClauseCode::common_bodies(std::size_t relation) const {
  std::vector<Body> bodies;
  for (const Body& form : common_forms_) bodies.push_back(with_relation_replaced(form, any_head(), relation));
  return bodies;
}

/// A form is spelled once, at a cost that its users share. The clauses may be spelled in any order, so each
/// costs less the more there are.
double ClauseCode::body_bits(const Head& head, const Body& body, std::size_t clauses) const {
  if (head.offers(body)) return std::log2(1 + static_cast<double>(head.candidates.size()));
  const std::size_t relation = head.relation;
  const double novelty = (1 + tuning::form_discount * static_cast<double>(users_.size())) / (1 + uses_);
  const double spelled =
      std::log2(1 + std::exp2(spelling_bits(head, body)) / (novelty * static_cast<double>(clauses)));
  const auto found = users_.find(with_relation_replaced(body, relation, any_head()));
  const auto others =
      static_cast<double>(found != users_.end() ? found->second.size() - found->second.count(relation) : 0);
  if (others == 0) return spelled;
  const double affirmed = std::min(spelled, std::log2(theories_ / (others - tuning::form_discount)));
  return (spelled + others * affirmed) / (1 + others);
}

}  // namespace credence::theory
