#include "text/body_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "credence/atomspace/suggest.hpp"
#include "text/unnamed_steps.hpp"

namespace credence::theory {
namespace {

[[noreturn]] void reject_shape() {
  reject(fmt::format(
      "its conditions must be a path of up to {} steps between the two variables of the head, and up to {} "
      "tests of one or two steps on each; a Resembles can only be a step of the path",
      longest_path, most_tests));
}

}  // namespace

Entity BodyParser::entity_of(AtomId node) const {
  const Entity same = &text_ == &space_ ? facts_.find(node) : no_entity;
  return same != no_entity ? same : facts_.find(counterpart(space_, text_, node));
}

Body BodyParser::parse(std::array<AtomId, 2> head, std::span<const AtomId> conditions) {
  head_ = head;
  ties_.clear();
  thresholds_.clear();
  unknown_name_.clear();
  for (const AtomId condition : conditions) add_condition(condition);
  if (ties_.size() > longest_path + 4 * most_tests) reject_shape();
  Body body;
  for (const End end : {Subject, Object}) {
    while (is_variable(head[end]) && take_test(head[end], body.conditions[end])) {
    }
  }
  if (!thresholds_.empty()) reject("only the number at the end of a test can be compared");
  take_path(body);
  return body;
}

bool BodyParser::add_comparison(AtomId atom) {
  const bool is_negated = text_.type(atom) == Type::Not && text_.children(atom).size() == 1;
  if (is_negated) atom = text_.children(atom)[0];
  const std::optional<Literal> call = as_literal(text_, atom);
  const auto* spelling = std::ranges::find_if(comparison_spellings, [&](const ComparisonSpelling& one) {
    if (call && call->relation.predicate != AtomId::none)
      return !is_negated && text_.name(call->relation.predicate) == one.sign;
    return one.is_negated == is_negated && one.type == text_.type_name(text_.type(atom));
  });
  if (spelling == comparison_spellings.end()) return false;
  const std::span<const AtomId> sides = call ? std::span<const AtomId>(call->ends) : text_.children(atom);
  const bool is_turned = sides.size() == 2 && is_variable(sides[1]);
  const AtomId bound = sides.size() == 2 ? sides[is_turned ? 0 : 1] : AtomId::none;
  if (bound == AtomId::none || !text_.is_node(bound) || std::isnan(number_in(text_.name(bound))))
    reject("a comparison must be between a variable and a number");
  // The kinds are in an order in which those of `a < 3` and `3 < a` lie two apart.
  const auto kind =
      static_cast<Threshold::Kind>((spelling - comparison_spellings.begin()) ^ (is_turned ? 2 : 0));
  thresholds_.emplace_back(sides[is_turned ? 1 : 0], Threshold{kind, number_in(text_.name(bound))});
  return true;
}

void BodyParser::add_condition(AtomId atom) {
  if (add_comparison(atom)) return;
  const std::string_view type = text_.type_name(text_.type(atom));
  const std::span<const AtomId> ends = text_.children(atom);
  const auto* const unnamed = std::ranges::find(unnamed_spellings, type, &UnnamedStep::type);
  if (unnamed != unnamed_spellings.end() && ends.size() == 2) {
    if (unnamed->step != no_step && (!is_variable(ends[0]) || !is_variable(ends[1])))
      reject(fmt::format("a {} takes two variables", unnamed->type));
    return ties_.push_back({unnamed->step, {ends[0], ends[1]}});
  }
  const std::optional<Literal> literal = as_literal(text_, atom);
  if (!literal || is_variable(literal->relation.predicate))
    reject(
        "each condition must be a fact about one or two things, a comparison with a number, or an Equal, "
        "Related, RelatedTo or Resembles");
  const std::optional<std::uint32_t> relation = facts_.find(relation_of(literal->relation));
  if (!relation && literal->relation.type >= Type::first_registered) {
    std::vector<std::string> known;
    for (const UnnamedStep& one : unnamed_spellings) known.emplace_back(one.type);
    if (const std::string hint = did_you_mean(type, known); !hint.empty())
      reject(fmt::format("no fact is a {}{}", type, hint));
  }
  if (!relation) unknown_name_ = name_of(text_, literal->relation);
  ties_.push_back({step_of(relation.value_or(0), Subject), literal->ends});
}

std::size_t BodyParser::ties_of(AtomId variable) const {
  return std::ranges::count_if(ties_, [&](const Tie& tie) { return tie.holds(variable); });
}

bool BodyParser::ends_a_test(const Tie& tie, AtomId holder) const {
  if (!tie.holds(holder) || is_likeness(tie.step)) return false;
  const AtomId other = tie.other_end(holder);
  return !is_variable(other) || (tie.step != no_step && other != holder &&
                                 std::ranges::count(head_, other) == 0 && ties_of(other) == 1);
}

bool BodyParser::take_test(AtomId variable, Condition& condition) {
  Test test;
  AtomId holder = variable;
  const auto last_tie = [&] {
    return std::ranges::find_if(ties_, [&](const Tie& tie) { return ends_a_test(tie, holder); });
  };
  if (last_tie() == ties_.end()) {
    const auto via = std::ranges::find_if(ties_, [&](const Tie& tie) {
      if (!tie.holds(variable) || tie.step == no_step || is_likeness(tie.step)) return false;
      holder = tie.other_end(variable);
      return std::ranges::count(head_, holder) == 0 && ties_of(holder) == 2 && last_tie() != ties_.end() &&
             last_tie()->step != no_step;
    });
    if (via == ties_.end()) return false;
    test.via = via->step_from(variable);
    ties_.erase(via);
  }
  const Tie tie = *last_tie();
  ties_.erase(last_tie());
  if (tie.step != no_step) test.step = tie.step_from(holder);
  const AtomId held = tie.other_end(holder);
  if (!is_variable(held)) {
    if (entity_of(held) == no_entity) unknown_name_ = text_.is_node(held) ? text_.name(held) : "a link";
    test.constant = unknown_name_.empty() ? entity_of(held) : 0;
  }
  // Two bounds on one number are two tests, which is the same where an entity has one such number.
  const auto bounds_it = [&](const auto& entry) { return entry.first == held; };
  for (const auto& entry : thresholds_) {
    if (bounds_it(entry) && !condition.add({test.step, test.constant, test.via, entry.second}))
      reject_shape();
  }
  if (std::erase_if(thresholds_, bounds_it) == 0 && !condition.add(test)) reject_shape();
  return true;
}

void BodyParser::take_path(Body& body) {
  body.has_path = !ties_.empty();
  AtomId here = head_[Subject];
  std::set<AtomId> visited{here};
  while (!ties_.empty()) {
    const auto next = std::ranges::find_if(ties_, [&](const Tie& tie) { return tie.holds(here); });
    const bool is_equal = next != ties_.end() && next->step == no_step;
    if (next == ties_.end() || here == head_[Object] || body.path.length == longest_path ||
        (is_equal && (ties_.size() > 1 || body.path.length > 0)))
      reject_shape();
    if (!is_equal) body.path.push_back(next->step_from(here));
    here = next->other_end(here);
    if (!is_variable(here) || !visited.insert(here).second) reject_shape();
    ties_.erase(next);
  }
  if (body.has_path && here != head_[Object]) reject_shape();
}

}  // namespace credence::theory
