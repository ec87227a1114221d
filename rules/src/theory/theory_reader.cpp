// Reads the Theory links of a base, which people may have edited.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "credence/atomspace/suggest.hpp"
#include "credence/rules/theory/theory_text.hpp"
#include "theory/unnamed_steps.hpp"

namespace credence::theory {
namespace {

/// Keeps every sum and product of a theory's numbers far inside the range of a float.
constexpr float largest_number = 1e9F;

/// One condition of a clause.
struct Tie {
  Step step;  ///< from its subject to its object; `no_step` for an Equal
  std::array<AtomId, 2> ends;

  [[nodiscard]] bool holds(AtomId end) const { return std::ranges::count(ends, end) > 0; }
  [[nodiscard]] AtomId other_end(AtomId end) const { return ends[ends[Subject] == end ? Object : Subject]; }
  [[nodiscard]] Step step_from(AtomId end) const { return ends[Subject] == end ? step : inverse(step); }
};

[[noreturn]] void reject(const std::string& why) { throw Error(Error::Kind::Input, why); }

std::vector<AtomId> stated_links(const AtomSpace& space, std::string_view type_name) {
  std::vector<AtomId> links;
  if (const std::optional<Type> type = space.find_type(type_name)) {
    std::ranges::copy_if(space.atoms_of_type(*type), std::back_inserter(links), [&](AtomId link) {
      return space.tier(link) == Tier::Stated && space.has_variables(link);
    });
  }
  return links;
}

class TheoryReader {
 public:
  TheoryReader(const AtomSpace& space, const Facts& facts,
               const std::function<void(AtomId, std::string)>& warn)
      : space_(space), facts_(facts), warn_(warn) {}

  Theory read(AtomId atom) {
    const std::span<const AtomId> parts = space_.children(atom);
    const std::optional<Literal> head = as_literal(space_, parts[0]);
    if (!head || !std::ranges::all_of(head->ends, [&](AtomId end) { return is_variable(end); }) ||
        head->ends[Subject] == head->ends[Object] || is_variable(head->relation.predicate)) {
      reject("it must open with a fact about two variables");
    }
    head_ = head->ends;
    Theory theory{.head = head->relation, .count = space_.evidence(atom).count};
    reject_repeats(parts.subspan(1));
    for (const AtomId part : parts.subspan(1)) {
      if (is_a(part, "Bias")) {
        theory.bias = numbers<1>(part)[0];
      } else if (is_a(part, "Completeness")) {
        theory.completeness = numbers<1>(part)[0];
        if (theory.completeness < 0 || theory.completeness >= 1)
          reject("its Completeness must be from 0 to below 1");
      } else if (is_a(part, "Knee")) {
        const auto [start, share] = numbers<2>(part);
        if (share <= 0 || share > 1) reject("the second number of its Knee must be above 0 and at most 1");
        theory.knee = {start, share};
      } else if (is_a(part, "Level")) {
        theory.level = numbers<1>(part)[0];
      } else if (is_a(part, "Clause")) {
        add_clause(theory, part);
      } else {
        reject(fmt::format("it holds a {}; its parts are Bias, Knee, Completeness, Level and Clause",
                           type_of(part)));
      }
    }
    return theory;
  }

 private:
  [[nodiscard]] std::string_view type_of(AtomId atom) const { return space_.type_name(space_.type(atom)); }
  [[nodiscard]] bool is_a(AtomId atom, std::string_view type) const { return type_of(atom) == type; }
  [[nodiscard]] bool is_variable(AtomId atom) const {
    return atom != AtomId::none && space_.type(atom) == Type::Variable;
  }

  void reject_repeats(std::span<const AtomId> parts) const {
    std::set<Type> seen;
    for (const AtomId part : parts) {
      if (!is_a(part, "Clause") && !seen.insert(space_.type(part)).second)
        reject(fmt::format("it has more than one {}", type_of(part)));
    }
  }

  template <std::size_t Count>
  [[nodiscard]] std::array<float, Count> numbers(AtomId link) const {
    const std::span<const AtomId> parts = space_.children(link);
    std::array<float, Count> values{};
    for (std::size_t place = 0; place < Count; ++place) {
      const bool is_number = parts.size() == Count && space_.type(parts[place]) == Type::Number;
      const std::string_view text = is_number ? space_.name(parts[place]) : "";
      const auto [end, failure] = std::from_chars(text.begin(), text.end(), values[place]);
      if (failure != std::errc() || end != text.end() || !(std::abs(values[place]) <= largest_number))
        reject(fmt::format("a {} takes {} between -1e9 and 1e9", type_of(link),
                           std::array{"one Number", "two Numbers", "three Numbers"}[Count - 1]));
    }
    return values;
  }

  void add_clause(Theory& theory, AtomId atom) {
    try {
      can_apply_ = true;
      const Clause clause = read_clause(atom);
      if (can_apply_) theory.clauses.push_back(clause);
    } catch (const Error& error) {
      warn_(atom, "this clause will not fire: " + error.message());
    }
  }

  Clause read_clause(AtomId atom) {
    Clause clause{.atom = atom};
    bool has_weight = false;
    reject_repeats(space_.children(atom));
    for (const AtomId part : space_.children(atom)) {
      if (is_a(part, "Weight")) {
        clause.weight = numbers<1>(part)[0];
        has_weight = true;
      } else if (is_a(part, "ByCount") || is_a(part, "ByFlow")) {
        clause.gauge = {is_a(part, "ByCount") ? Gauge::Kind::Count : Gauge::Kind::Flow, numbers<1>(part)[0]};
        if (clause.gauge.scale < 1 / largest_number) reject("its scale must be at least 1e-9");
      } else if (is_a(part, "Vote")) {
        const auto [say, level, slope] = numbers<3>(part);
        if (std::min({say, level, slope}) < 0) reject("the numbers of a Vote cannot be negative");
        clause.vote = {say, level, slope};
      } else if (is_a(part, "Given")) {
        clause.body = read_body(part);
      } else if (!is_a(part, "BitsSaved")) {
        reject(fmt::format("it holds a {}; its parts are Weight, ByCount, ByFlow, Vote, BitsSaved and Given",
                           type_of(part)));
      }
    }
    if (!has_weight) reject("it has no Weight");
    if (clause.body.ignores(Subject) && clause.body.ignores(Object))
      reject("it has no Given with a condition");
    return clause;
  }

  Tie read_tie(AtomId atom) {
    const std::span<const AtomId> ends = space_.children(atom);
    const auto* const unnamed = std::ranges::find(unnamed_spellings, type_of(atom), &UnnamedStep::type);
    if (unnamed != unnamed_spellings.end() && ends.size() == 2) {
      if (unnamed->step != no_step && (!is_variable(ends[0]) || !is_variable(ends[1])))
        reject(fmt::format("a {} takes two variables", unnamed->type));
      return {unnamed->step, {ends[0], ends[1]}};
    }
    const std::optional<Literal> literal = as_literal(space_, atom);
    if (!literal || is_variable(literal->relation.predicate))
      reject(
          "each condition must be a fact about one or two things, or an Equal, Related, RelatedTo or "
          "Resembles");
    const std::optional<std::uint32_t> relation = facts_.find(literal->relation);
    if (!relation && literal->relation.type >= Type::first_registered) {
      std::vector<std::string> known;
      for (const UnnamedStep& one : unnamed_spellings) known.emplace_back(one.type);
      if (const std::string hint = did_you_mean(type_of(atom), known); !hint.empty())
        reject(fmt::format("no fact is a {}{}", type_of(atom), hint));
    }
    can_apply_ = can_apply_ && relation.has_value();
    return {step_of(relation.value_or(0), Subject), literal->ends};
  }

  Body read_body(AtomId given) {
    std::vector<Tie> ties;
    for (const AtomId part : space_.children(given)) ties.push_back(read_tie(part));
    if (ties.size() > longest_path + 2)
      reject(fmt::format("it has more than {} conditions", longest_path + 2));
    Body body;
    for (const End end : {Subject, Object}) body.conditions[end] = take_condition(ties, head_[end]);
    body.has_path = !ties.empty();
    AtomId here = head_[Subject];
    std::set<AtomId> visited{here};
    while (!ties.empty()) {
      const auto next = std::ranges::find_if(ties, [&](const Tie& tie) { return tie.holds(here); });
      const bool is_equal = next != ties.end() && next->step == no_step;
      if (next == ties.end() || here == head_[Object] || body.path.length == longest_path ||
          (is_equal && (ties.size() > 1 || body.path.length > 0)))
        break;
      if (!is_equal) body.path.push_back(next->step_from(here));
      here = next->other_end(here);
      if (!is_variable(here) || !visited.insert(here).second) break;
      ties.erase(next);
    }
    if (!ties.empty() || (body.has_path && here != head_[Object])) {
      reject(fmt::format(
          "its conditions must be a path of up to {} steps between the two variables of the head, "
          "and at most one more condition on each; a Resembles can only be a step of the path",
          longest_path));
    }
    return body;
  }

  /// Removes a tie of the variable to a constant, or to a variable which occurs nowhere else.
  Condition take_condition(std::vector<Tie>& ties, AtomId variable) {
    const auto found = std::ranges::find_if(ties, [&](const Tie& tie) {
      if (!tie.holds(variable) || is_likeness(tie.step)) return false;
      const AtomId other = tie.other_end(variable);
      const auto holds_other = [&](const Tie& any) { return any.holds(other); };
      return !is_variable(other) || (tie.step != no_step && std::ranges::count(head_, other) == 0 &&
                                     std::ranges::count_if(ties, holds_other) == 1);
    });
    if (found == ties.end()) return {};
    Condition condition;
    if (found->step != no_step) condition.step = found->step_from(variable);
    if (const AtomId other = found->other_end(variable); !is_variable(other)) {
      can_apply_ = can_apply_ && facts_.find(other) != no_entity;
      condition.constant = can_apply_ ? facts_.find(other) : 0;
    }
    ties.erase(found);
    return condition;
  }

  const AtomSpace& space_;
  const Facts& facts_;
  const std::function<void(AtomId, std::string)>& warn_;
  std::array<AtomId, 2> head_{};
  bool can_apply_ = true;  ///< the base has every relation and constant that the clause names
};

}  // namespace

std::optional<StatedTheories> read_theories(const AtomSpace& space,
                                            const std::function<void(AtomId, std::string)>& warn) {
  std::vector<AtomId> atoms = stated_links(space, "Theory");
  std::erase_if(atoms,
                [&](AtomId atom) { return !space.has_evidence(atom) || space.evidence(atom).strength == 0; });
  if (atoms.empty()) return std::nullopt;
  std::ranges::sort(atoms, {},
                    [&](AtomId atom) { return std::pair(-space.evidence(atom).count, space.hash(atom)); });

  std::vector<AtomId> constants;
  for (const AtomId equal : stated_links(space, "Equal")) {
    std::ranges::copy_if(space.children(equal), std::back_inserter(constants),
                         [&](AtomId end) { return space.is_node(end) && !space.has_variables(end); });
  }
  StatedTheories stated{Facts(space, constants)};
  TheoryReader reader(space, stated.facts, warn);
  std::set<Relation> heads;
  for (const AtomId atom : atoms) {
    try {
      Theory theory = reader.read(atom);
      if (!heads.insert(theory.head).second)
        reject("another theory of this relation rests on as many facts or more");
      stated.theories.push_back(std::move(theory));
    } catch (const Error& error) {
      warn(atom, "this theory will not fire: " + error.message());
    }
  }
  return stated;
}

}  // namespace credence::theory
