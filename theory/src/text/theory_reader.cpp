// Reads Theory links, which people may have edited, and the rules that people offer as candidates.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "credence/theory/theory_text.hpp"
#include "text/body_parser.hpp"

namespace credence::theory {
namespace {

/// Keeps every sum and product of a theory's numbers far inside the range of a float.
constexpr float largest_number = 1e9F;

std::vector<AtomId> stated_links(const AtomSpace& space, std::string_view type_name) {
  std::vector<AtomId> links;
  if (const std::optional<Type> type = space.find_type(type_name)) {
    std::ranges::copy_if(space.atoms_of_type(*type), std::back_inserter(links), [&](AtomId link) {
      return space.tier(link) == Tier::Stated && space.has_variables(link);
    });
  }
  return links;
}

/// Those that rest on most facts first.
std::vector<AtomId> stated_theories(const AtomSpace& space) {
  std::vector<AtomId> atoms = stated_links(space, "Theory");
  std::erase_if(atoms,
                [&](AtomId atom) { return !space.has_evidence(atom) || space.evidence(atom).strength == 0; });
  std::ranges::sort(atoms, {},
                    [&](AtomId atom) { return std::pair(-space.evidence(atom).count, space.hash(atom)); });
  return atoms;
}

class TheoryReader {
 public:
  TheoryReader(const AtomSpace& text, const AtomSpace& space, const Facts& facts, const Warn& warn)
      : space_(text), parser_(text, space, facts), warn_(warn) {}

  Theory read(AtomId atom) {
    const std::span<const AtomId> parts = space_.children(atom);
    const std::optional<Literal> head = read_head(parts[0]);
    if (!head || !(is_variable(head->ends[Object]) || head->relation == unary_relation))
      reject("it must open with a fact about one or two variables");
    head_ = head->ends;
    Theory theory{.head = parser_.relation_of(head->relation), .count = space_.evidence(atom).count};
    if (!is_variable(head_[Object])) read_values(std::span(head_).last(1), theory);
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
      } else if (is_a(part, "Spread")) {
        const auto [log_odds, missing] = numbers<2>(part);
        theory.spread = {log_odds, missing};
      } else if (is_a(part, "Room")) {
        theory.room = numbers<2>(part);
        if (std::ranges::min(theory.room) < 0) reject("the numbers of its Room cannot be negative");
      } else if (is_a(part, "OneOf")) {
        const std::span<const AtomId> values = space_.children(part);
        if (values.size() < 2 || values[0] != head_[Object] || head->relation == unary_relation)
          reject("its OneOf must hold the second of the head's two arguments, and then the values");
        read_values(values.subspan(1), theory);
      } else if (is_a(part, "Domain")) {
        read_subjects(part, theory);
      } else if (is_a(part, "Clause")) {
        add_clause(theory, part);
      } else {
        reject(
            fmt::format("it holds a {}; its parts are Bias, Knee, Completeness, Level, Spread, Room, OneOf, "
                        "Domain and Clause",
                        type_of(part)));
      }
    }
    return theory;
  }

  /// Of a CausalRule or an Implication.
  Candidate read_rule(AtomId rule) {
    const std::span<const AtomId> sides = space_.children(rule);
    const std::optional<Literal> head = sides.size() == 2 ? read_head(sides[1]) : std::nullopt;
    if (!head) reject("it must conclude a fact about one or two things, of which the first is a variable");
    head_ = head->ends;
    std::vector<AtomId> conditions;
    list_conjuncts(sides[0], conditions);
    Candidate candidate{
        .head = parser_.relation_of(head->relation), .body = parser_.parse(head_, conditions), .atom = rule};
    if (!parser_.unknown_name().empty()) reject(fmt::format("no fact names '{}'", parser_.unknown_name()));
    if (is_variable(head_[Object])) return candidate;
    const Entity object = parser_.entity_of(head_[Object]);
    if (object == no_entity) reject(fmt::format("no fact names '{}'", space_.name(head_[Object])));
    if (head->relation == unary_relation) {
      candidate.predicate = object;
    } else {
      candidate.body.conditions[Object].add({.constant = object});
    }
    return candidate;
  }

 private:
  [[nodiscard]] std::optional<Literal> read_head(AtomId atom) const {
    const std::optional<Literal> head = as_literal(space_, atom);
    const bool is_sound = head && is_variable(head->ends[Subject]) &&
                          head->ends[Subject] != head->ends[Object] && !is_variable(head->relation.predicate);
    return is_sound ? head : std::nullopt;
  }

  /// It leaves out that the head's variables differ, since the search always tries the clause `x = y`.
  void list_conjuncts(AtomId atom, std::vector<AtomId>& conditions) const {
    if (is_a(atom, "And") || is_a(atom, "SequentialAnd")) {
      for (const AtomId part : space_.children(atom)) list_conjuncts(part, conditions);
      return;
    }
    const std::optional<Literal> call = as_literal(space_, atom);
    const bool says_they_differ = call && name_of(space_, call->relation).starts_with("\\=") &&
                                  std::ranges::is_permutation(call->ends, head_);
    if (!says_they_differ) conditions.push_back(atom);
  }

  void read_values(std::span<const AtomId> values, Theory& theory) const {
    std::set<Entity> entities;
    for (const AtomId value : values) {
      if (!space_.is_node(value) || is_variable(value)) reject("its values must be constants");
      entities.insert(parser_.entity_of(value));
    }
    entities.erase(no_entity);
    if (entities.empty()) reject(fmt::format("no fact names '{}'", space_.name(values[0])));
    theory.values.assign(entities.begin(), entities.end());
  }

  void read_subjects(AtomId link, Theory& theory) {
    for (const AtomId& condition : space_.children(link)) {
      const Body body = parser_.parse({head_[Subject]}, std::span(&condition, 1));
      if (parser_.unknown_name().empty()) theory.subjects.push_back(body.conditions[Subject].tests().front());
    }
    // The test that an entity is one which does not exist fails for all.
    if (theory.subjects.empty()) theory.subjects.push_back({.constant = no_entity - 1});
  }

  [[nodiscard]] std::string_view type_of(AtomId atom) const { return space_.type_name(space_.type(atom)); }
  [[nodiscard]] bool is_a(AtomId atom, std::string_view type) const { return type_of(atom) == type; }
  [[nodiscard]] bool is_variable(AtomId atom) const { return parser_.is_variable(atom); }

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
      const Clause clause = read_clause(atom);
      if (parser_.unknown_name().empty()) theory.clauses.push_back(clause);
    } catch (const Error& error) {
      warn_(atom, "this clause will not fire: " + error.message());
    }
  }

  Clause read_clause(AtomId atom) {
    Clause clause{.record = space_.evidence(atom), .atom = atom};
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
        clause.body = parser_.parse(head_, space_.children(part));
      } else if (is_a(part, "BitsSaved")) {
        const std::span<const AtomId> bits = space_.children(part);
        if (bits.size() == 1 && space_.is_node(bits[0]))
          clause.bits = std::fmax(number_in(space_.name(bits[0])), 0);
      } else {
        reject(fmt::format("it holds a {}; its parts are Weight, ByCount, ByFlow, Vote, BitsSaved and Given",
                           type_of(part)));
      }
    }
    if (!has_weight) reject("it has no Weight");
    if (clause.body.ignores(Subject) && clause.body.ignores(Object))
      reject("it has no Given with a condition");
    return clause;
  }

  const AtomSpace& space_;  ///< of the text
  BodyParser parser_;
  const Warn& warn_;
  std::array<AtomId, 2> head_{};
};

}  // namespace

std::vector<Theory> read_theories(const AtomSpace& text, const AtomSpace& space, const Facts& facts,
                                  const Warn& warn) {
  TheoryReader reader(text, space, facts, warn);
  std::vector<Theory> theories;
  std::set<std::pair<Relation, Entity>> heads;
  for (const AtomId atom : stated_theories(text)) {
    try {
      Theory theory = reader.read(atom);
      if (!theory.is_classifier() && !theory.subjects.empty()) reject("it has a Domain, but no OneOf");
      if (!heads.emplace(theory.head, theory.predicate()).second)
        reject("another theory of this relation rests on as many facts or more");
      theories.push_back(std::move(theory));
    } catch (const Error& error) {
      warn(atom, "this theory will not fire: " + error.message());
    }
  }
  return theories;
}

std::optional<StatedTheories> read_theories(const AtomSpace& space, const Warn& warn) {
  const std::vector<AtomId> theories = stated_theories(space);
  if (theories.empty()) return std::nullopt;
  // A theory may conclude a fact about a constant that no fact names yet.
  std::vector<AtomId> constants;
  const auto add_constants = [&](std::span<const AtomId> atoms) {
    std::ranges::copy_if(atoms, std::back_inserter(constants),
                         [&](AtomId atom) { return space.is_node(atom) && !space.has_variables(atom); });
  };
  for (const std::string_view type : {"Equal", "OneOf"}) {
    for (const AtomId link : stated_links(space, type)) add_constants(space.children(link));
  }
  for (const AtomId theory : theories) {
    if (const std::optional<Literal> head = as_literal(space, space.children(theory)[0]))
      add_constants(head->ends);
  }
  StatedTheories stated{Facts(space, constants)};
  stated.theories = read_theories(space, space, stated.facts, warn);
  return stated;
}

std::vector<Candidate> read_candidates(const AtomSpace& text, const AtomSpace& space, const Facts& facts,
                                       const Warn& warn) {
  std::vector<Candidate> candidates;
  for (const Theory& theory : read_theories(text, space, facts, warn)) {
    for (const Clause& clause : theory.clauses)
      candidates.push_back({theory.head, theory.predicate(), clause.body, clause.atom});
  }
  TheoryReader reader(text, space, facts, warn);
  for (const std::string_view type : {"CausalRule", "Implication"}) {
    for (const AtomId rule : stated_links(text, type)) {
      try {
        if (text.has_evidence(rule)) candidates.push_back(reader.read_rule(rule));
      } catch (const Error& error) {
        warn(rule, "this rule cannot be a candidate: " + error.message());
      }
    }
  }
  std::ranges::stable_sort(candidates, {}, [&](const Candidate& one) { return text.hash(one.atom); });
  return candidates;
}

}  // namespace credence::theory
