#include "search/language.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "tuning.hpp"

namespace credence::theory {

Language::Language(const Facts& facts, Selection excluded)
    : excluded_(std::move(excluded)),
      unary_(facts.find(unary_relation)),
      numbers_(facts.numbers()),
      categories_(2 * facts.relations().size()),
      scales_(2 * facts.relations().size()) {
  for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
    std::set<Entity> objects;
    for (const Fact& fact : facts.of(relation)) {
      if (objects.size() <= tuning::most_categories) objects.insert(fact.ends[Object]);
    }
    if (objects.size() <= tuning::most_categories)
      categories_[step_of(relation, Subject)].assign(objects.begin(), objects.end());
    std::vector<double> all;
    Entity last = no_entity;
    std::size_t subjects = 0;
    for (const Fact& fact : facts.of(relation)) {
      const double number = facts.numbers()[fact.ends[Object]];
      if (std::isnan(number)) continue;
      all.push_back(number);
      subjects += std::exchange(last, fact.ends[Subject]) != fact.ends[Subject] ? 1 : 0;
    }
    if (static_cast<double>(subjects) <
        tuning::least_measured * static_cast<double>(facts.of(relation).size()))
      continue;
    std::ranges::sort(all);
    Scale scale;
    std::ranges::unique_copy(all, std::back_inserter(scale.numbers));
    // A test for either of two numbers says all that a threshold can.
    if (scale.numbers.size() < 3) continue;
    const auto add_quantile = [&](double number) {
      if (number > all.front() && std::ranges::count(scale.quantiles, number) == 0)
        scale.quantiles.push_back(number);
    };
    for (const double share : tuning::quantiles)
      add_quantile(all[static_cast<std::size_t>(share * static_cast<double>(all.size()))]);
    add_quantile(scale.numbers[1]);
    scales_[step_of(relation, Subject)] = std::move(scale);
  }
}

bool Language::may_cross(Step step, Entity constant) const {
  if (step == no_step) return true;
  // A step that names no relation would read the excluded facts with the others.
  if (!is_named(step)) return excluded_.is_empty();
  if (excluded_.has_relation(relation_of(step))) return false;
  return relation_of(step) != unary_ || excluded_.predicates.empty() ||
         (constant != no_entity && !excluded_.has_predicate(constant));
}

bool Language::is_obscure(const Head& head, std::span<const Step> steps) const {
  if (steps.empty()) return false;
  if (steps.size() > 2 && is_named(steps[0]) && !categories_[steps[0]].empty() &&
      start_of(steps[1]) == Object)
    return true;
  // The 1 of `class(x, 1)` is the same entity as that of `survived(x, 1)`, but means something else.
  const Step last = steps.back();
  const auto is_number = [&](Entity value) { return !std::isnan(numbers_[value]); };
  if (head.values.size() > tuning::most_categories || !std::ranges::all_of(head.values, is_number))
    return false;
  return !is_named(last) || categories_[last].empty() ||
         !std::ranges::includes(head.values, categories_[last]);
}

bool Language::allows(const Head& head, const Body& body) const {
  if (!std::ranges::all_of(body.path.view(), [&](Step step) { return may_cross(step); }) ||
      body.has_test(
          [&](const Test& test) { return !may_cross(test.via) || !may_cross(test.step, test.constant); }))
    return false;
  if (head.kind == Head::Kind::Pairs) return true;
  if (body.ignores(Object) != (head.kind == Head::Kind::Holders)) return false;
  if (is_obscure(head, body.path.view()) && !head.offers(body)) return false;
  // Labels often go to the oldest or the best linked. Only an entity's kind may say that it has no value, and
  // no number does, nor a relation among the subjects themselves.
  const auto is_no_kind = [&](const Test& test) {
    return test.threshold.exists() || std::ranges::count(head.subjects, inverse(test.step), &Test::step) > 0;
  };
  if (head.is_presence() && body.has_test(is_no_kind)) return false;
  // Hiding an example changes how many facts of the head its ends have, which would give the answer away.
  return !body.has_test([&](const Test& test) {
    if (test.step == no_step) return false;
    const Step first = test.via != no_step ? test.via : test.step;
    if (!is_named(first)) return true;
    const bool is_other_predicate = first == step_of(head.relation, Subject) &&
                                    head.predicate() != no_entity && test.via == no_step &&
                                    test.constant != no_entity && test.constant != head.predicate();
    return relation_of(first) == head.relation && !is_other_predicate;
  });
}

void Language::add_thresholds(Step step, double number, std::vector<Test>& tests) const {
  if (std::isnan(number)) return;
  for (const double bound : scales_[step].quantiles)
    tests.push_back(
        {.step = step,
         .threshold = {number < bound ? Threshold::Kind::Below : Threshold::Kind::AtLeast, bound}});
}

std::vector<Body> Language::with_bounds_moved(const Body& body) const {
  std::vector<Body> bodies;
  for (const End end : {Subject, Object}) {
    for (const Test& test : body.conditions[end].tests()) {
      if (!test.threshold.exists()) continue;
      const std::span<const double> all = numbers(test.step);
      const std::ptrdiff_t here = std::ranges::lower_bound(all, test.threshold.bound) - all.begin();
      for (std::ptrdiff_t distance = 1; distance <= 1 + std::ssize(all) / 4; distance += 1 + distance / 2) {
        for (const std::ptrdiff_t place : {here - distance, here + distance}) {
          if (place < 1 || place >= std::ssize(all)) continue;
          bodies.emplace_back(body).conditions[end] = body.conditions[end].changed([&](Test& any) {
            if (any == test) any.threshold.bound = all[place];
          });
        }
      }
    }
  }
  return bodies;
}

}  // namespace credence::theory
