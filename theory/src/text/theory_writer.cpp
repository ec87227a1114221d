// Spells a theory, as Atomese and for people.
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "credence/io/atomese.hpp"
#include "credence/theory/theory_text.hpp"
#include "text/unnamed_steps.hpp"

namespace credence::theory {
namespace {

/// A constant, or else the variable of that letter.
struct Argument {
  int letter;
  AtomId constant = AtomId::none;
};

struct Phrase {
  Relation relation;
  std::array<Argument, 2> ends;
  const UnnamedStep* special = nullptr;  ///< in place of a relation
  Threshold threshold;                   ///< in place of either: it is asked of the first end
};

constexpr std::array<Argument, 2> head_ends{Argument{'x'}, Argument{'y'}};

std::vector<Phrase> phrases_of(const Facts& facts, const Body& body) {
  std::vector<Phrase> phrases;
  int fresh = 'a';
  const auto add_step = [&](Argument from, Step step, Argument to) {
    if (step < any_step && start_of(step) == Object) {
      std::swap(from, to);
      step = inverse(step);
    }
    if (!is_named(step))
      return phrases.push_back(
          {{}, {from, to}, std::ranges::find(unnamed_spellings, step, &UnnamedStep::step)});
    phrases.push_back({facts.relations()[relation_of(step)], {from, to}});
  };
  const auto add_condition = [&](End end) {
    for (const auto& [step, constant, via, threshold] : body.conditions[end].tests()) {
      const Argument holder = via != no_step ? Argument{fresh++} : head_ends[end];
      if (via != no_step) add_step(head_ends[end], via, holder);
      const Argument held =
          constant != no_entity ? Argument{0, facts.entities()[constant]} : Argument{fresh++};
      add_step(holder, step, held);
      if (threshold.exists()) phrases.push_back({.ends = {held}, .threshold = threshold});
    }
  };
  add_condition(Subject);
  if (body.has_path && body.path.length == 0) add_step(head_ends[Subject], no_step, head_ends[Object]);
  Argument here = head_ends[Subject];
  for (std::size_t place = 0; place < body.path.length; ++place) {
    const Argument next = place + 1 == body.path.length ? head_ends[Object] : Argument{fresh++};
    add_step(std::exchange(here, next), body.path.steps[place], next);
  }
  add_condition(Object);
  return phrases;
}

Phrase head_of(const Facts& facts, const Theory& theory) {
  if (!theory.is_unary()) return {theory.head, head_ends};
  return {theory.head, {head_ends[Subject], Argument{0, facts.entities()[theory.values[0]]}}};
}

std::string as_atomese(const AtomSpace& space, const Phrase& phrase) {
  const auto spell = [&](End end) {
    const auto [letter, constant] = phrase.ends[end];
    return constant != AtomId::none ? to_atomese(space, constant)
                                    : fmt::format("(Variable \"${:c}\")", letter);
  };
  if (phrase.threshold.exists()) {
    const ComparisonSpelling spelling = comparison_spellings[index_of(phrase.threshold.kind)];
    const std::string text =
        fmt::format("({} {} (Number {}))", spelling.type, spell(Subject), phrase.threshold.bound);
    return spelling.is_negated ? fmt::format("(Not {})", text) : text;
  }
  const auto [type, predicate] = phrase.relation;
  if (type != Type::Evaluation) {
    const std::string_view name = type == Type::none ? phrase.special->type : space.type_name(type);
    return fmt::format("({}{} {} {})", name, type >= Type::first_registered ? "Link" : "", spell(Subject),
                       spell(Object));
  }
  if (predicate == AtomId::none)
    return fmt::format("(Evaluation {} (List {}))", spell(Object), spell(Subject));
  return fmt::format("(Evaluation {} (List {} {}))", to_atomese(space, predicate), spell(Subject),
                     spell(Object));
}

/// It stays on one line, whatever the names hold.
std::string in_brief(const AtomSpace& space, const Phrase& phrase) {
  const auto spell = [&](End end) {
    const auto [letter, constant] = phrase.ends[end];
    return constant != AtomId::none ? fmt::format("{:?}", space.name(constant)) : fmt::format("{:c}", letter);
  };
  const auto [type, predicate] = phrase.relation;
  if (phrase.threshold.exists())
    return fmt::format("{} {} {}", spell(Subject), comparison_spellings[index_of(phrase.threshold.kind)].sign,
                       phrase.threshold.bound);
  if (type == Type::none) return fmt::format("{} {} {}", spell(Subject), phrase.special->sign, spell(Object));
  const auto bare = [](const std::string& name) {
    return name[0] == '"' ? name.substr(1, name.size() - 2) : name;
  };
  if (phrase.relation == unary_relation) return fmt::format("{}({})", bare(spell(Object)), spell(Subject));
  return fmt::format("{}({}, {})", bare(fmt::format("{:?}", name_of(space, phrase.relation))), spell(Subject),
                     spell(Object));
}

/// A ctv, so that the count means the same under any k.
std::string counted(const AtomSpace& space, TruthValue value) {
  const double count = std::max(1.0, std::round(value.count));
  return fmt::format("(ctv {:.3g} {:.3f} {:.0f})", value.strength,
                     std::min(0.999, confidence_of(count, space.k())), count);
}

std::string numbers(std::string_view type, std::initializer_list<double> values) {
  return fmt::format("({} (Number {:.5g}))", type, fmt::join(std::span(values), ") (Number "));
}

}  // namespace

std::string describe(const AtomSpace& space, const Facts& facts, const Theory& theory, const Clause& clause) {
  Phrase head = head_of(facts, theory);
  Body body = clause.body;
  // A classifier's clause reads best with its value in the head.
  if (theory.is_classifier() && !theory.is_unary() && !body.has_path) {
    const Entity value = body.conditions[Object].constant();
    if (body.ignores(Object)) head.ends[Object].letter = '_';
    if (value != no_entity && body.conditions[Object].tests().size() == 1) {
      head.ends[Object].constant = facts.entities()[value];
      body.conditions[Object] = {};
    }
  }
  std::vector<std::string> conditions;
  for (const Phrase& phrase : phrases_of(facts, body)) conditions.push_back(in_brief(space, phrase));
  std::string text = in_brief(space, head);
  if (!conditions.empty()) text += fmt::format(" <- {}", fmt::join(conditions, ", "));
  if (clause.gauge.kind != Gauge::Kind::Best &&
      std::ranges::count(theory.clauses, clause.body, &Clause::body) > 1)
    text += fmt::format(" [by {} {:.2g}]", clause.gauge.kind == Gauge::Kind::Count ? "count" : "flow",
                        clause.gauge.scale);
  return text;
}

void append_theory(std::string& out, const AtomSpace& space, const Facts& facts, const Theory& theory) {
  out += fmt::format("(Theory {} {}\n  {}", counted(space, {1, theory.count}),
                     as_atomese(space, head_of(facts, theory)), numbers("Bias", {theory.bias}));
  if (theory.knee.share != 1) out += " " + numbers("Knee", {theory.knee.start, theory.knee.share});
  out += " " + numbers("Completeness", {theory.completeness});
  if (theory.level != 1) out += " " + numbers("Level", {theory.level});
  out += " " + numbers("Spread", {theory.spread.log_odds, theory.spread.missing});
  if (theory.room != std::array<float, 2>{})
    out += " " + numbers("Room", {theory.room[Subject], theory.room[Object]});
  if (theory.is_classifier() && !theory.is_unary()) {
    out += "\n  (OneOf (Variable \"$y\")";
    for (const Entity value : theory.values) out += " " + to_atomese(space, facts.entities()[value]);
    out += ')';
  }
  if (!theory.subjects.empty()) {
    out += "\n  (Domain";
    for (const Test& test : theory.subjects)
      out += " " + as_atomese(space, phrases_of(facts, {.conditions = {Condition(test)}}).front());
    out += ')';
  }
  for (const Clause& clause : theory.clauses) {
    out += fmt::format("\n  ; {}\n  (Clause {} {}", describe(space, facts, theory, clause),
                       counted(space, clause.record), numbers("Weight", {clause.weight}));
    if (clause.gauge.kind != Gauge::Kind::Best)
      out +=
          " " + numbers(clause.gauge.kind == Gauge::Kind::Count ? "ByCount" : "ByFlow", {clause.gauge.scale});
    if (clause.vote.say > 0)
      out += " " + numbers("Vote", {clause.vote.say, clause.vote.level, clause.vote.slope});
    out += fmt::format(" (BitsSaved (Number {:.0f})) (Given", std::ceil(clause.bits));
    for (const Phrase& phrase : phrases_of(facts, clause.body)) out += " " + as_atomese(space, phrase);
    out += "))";
  }
  out += "\n)\n";
}

}  // namespace credence::theory
