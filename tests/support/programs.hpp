// Ground programs for tests: a builder, a seeded generator, and the oracle, which lists every world.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::testing {

using ground::Literal;

class ProgramBuilder {
 public:
  struct Clause {
    std::vector<Literal> body;
    ground::StrengthId strength = ground::StrengthId::sure;
  };

  ground::Program program;

  ground::StrengthId strength(double chance, double count = certain) {
    program.strengths.push_back({{chance, count}, mix_hash(1, program.strengths.size())});
    return static_cast<ground::StrengthId>(program.strengths.size() - 1);
  }

  /// An event that is defined later, as the members of a loop must be.
  Literal declare() {
    program.events.push_back({.key = mix_hash(2, program.events.size())});
    return Literal(static_cast<ground::EventId>(program.events.size() - 1));
  }

  Literal define(Literal head, const std::vector<Clause>& clauses,
                 ground::Event::Kind kind = ground::Event::Kind::Any) {
    ground::Event& event = program.events[index_of(head.event())];
    event = {event.key, size_of(program.derivations), size_of(clauses), kind};
    for (const auto& [body, chance] : clauses) {
      program.derivations.push_back({size_of(program.literals), size_of(body), chance});
      program.literals.insert(program.literals.end(), body.begin(), body.end());
    }
    return head;
  }

  Literal any(const std::vector<Clause>& clauses) { return define(declare(), clauses); }
  Literal all(std::vector<Literal> body, ground::StrengthId chance = ground::StrengthId::sure) {
    return any({Clause{std::move(body), chance}});
  }
  Literal fact(double chance, double count = certain) { return all({}, strength(chance, count)); }
  /// The first clause is the base rate.
  Literal logistic(const std::vector<Clause>& clauses) {
    return define(declare(), clauses, ground::Event::Kind::Logistic);
  }

  std::vector<Literal> choice(const std::vector<double>& chances, double count = certain) {
    program.choices.push_back({ground::EventId{size_of(program.events)}, size_of(chances),
                               ground::StrengthId{size_of(program.strengths)}});
    std::vector<Literal> outcomes;
    for (const double chance : chances) {
      strength(chance, count);
      outcomes.push_back(declare());
      program.events.back().kind = ground::Event::Kind::Outcome;
      program.events.back().first = size_of(program.choices) - 1;
    }
    return outcomes;
  }

  /// What can be reached from the first node over random roads, four for each node.
  std::vector<Literal> roads(std::size_t count, std::uint64_t seed, double evidence = certain) {
    std::mt19937_64 random(seed);
    std::vector<Literal> nodes(std::max<std::size_t>(6, count / 4));
    std::ranges::generate(nodes, [&] { return declare(); });
    std::vector<std::vector<Clause>> clauses(nodes.size());
    clauses[0].emplace_back();
    for (std::size_t road = 0; road < count; ++road) {
      const Literal from = nodes[road < 3 ? 0 : random() % nodes.size()];
      const Literal is_open = fact(0.1 + 0.8 * static_cast<double>(random() % 1000) / 1000, evidence);
      clauses[1 + random() % (nodes.size() - 1)].push_back({{is_open, from}});
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) define(nodes[node], clauses[node]);
    return nodes;
  }

 private:
  template <class Items>
  static std::uint32_t size_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
  }
};

/// Each event and its negation.
inline std::vector<Literal> all_literals(const ground::Program& program) {
  std::vector<Literal> literals;
  for (std::uint32_t event = 0; event < program.events.size(); ++event) {
    for (const bool is_negated : {false, true}) literals.emplace_back(ground::EventId{event}, is_negated);
  }
  return literals;
}

/// A small program with shared and crisp strengths, choices and Logistic events. Of every three seeds, one
/// has no loop, one has loops without negation, and one has negation through loops.
inline ground::Program random_program(std::uint64_t seed, double count = certain) {
  std::mt19937_64 random(seed);
  const auto below = [&](std::size_t limit) { return random() % limit; };
  const auto chance = [&] { return 0.05 + 0.9 * static_cast<double>(below(1000)) / 1000; };
  ProgramBuilder builder;
  std::vector<Literal> events;
  for (std::size_t facts = 1 + below(3); facts > 0; --facts)
    events.push_back(builder.fact(below(6) == 0 ? static_cast<double>(below(2)) : chance(), count));
  if (below(2) == 0) {
    const double first = chance();
    const double second = below(4) == 0 ? 0 : (1 - first) * chance();
    for (const Literal outcome :
         builder.choice({first, second, (1 - first - second) * (below(2) == 0 ? 1 : chance())}, count))
      events.push_back(outcome);
  }
  const std::size_t given = events.size();
  for (std::size_t derived = 3 + below(4); derived > 0; --derived) events.push_back(builder.declare());

  const ground::StrengthId shared = builder.strength(chance(), count);
  std::size_t coins = 5;
  std::size_t logistics = below(3);
  for (std::size_t head = given; head < events.size(); ++head) {
    const bool is_logistic = logistics > 0 && below(4) == 0;
    std::vector<ProgramBuilder::Clause> clauses;
    if (is_logistic) {
      --logistics;
      clauses.push_back({{}, builder.strength(chance(), count)});
    }
    for (std::size_t more = 1 + below(is_logistic ? 2 : 3); more > 0; --more) {
      ProgramBuilder::Clause& clause = clauses.emplace_back();
      for (std::size_t size = below(8) == 0 ? 0 : 1 + below(2); size > 0; --size) {
        const std::size_t premise = below(seed % 3 == 0 ? head : events.size());
        clause.body.push_back(below(4) == 0 && (seed % 3 != 1 || premise < given) ? !events[premise]
                                                                                  : events[premise]);
      }
      if (!is_logistic && (coins == 0 || below(2) == 0)) continue;
      coins -= is_logistic ? 0 : 1;
      clause.strength = below(3) == 0 ? shared : builder.strength(chance(), count);
    }
    builder.define(events[head], clauses,
                   is_logistic ? ground::Event::Kind::Logistic : ground::Event::Kind::Any);
  }
  return std::move(builder.program);
}

/// The definition of a ground program, followed to the letter. It shares no code with the evaluators.
class Enumeration {
 public:
  explicit Enumeration(const ground::Program& program)
      : program_(program),
        coins_(program.derivations.size()),
        picks_(program.choices.size()),
        uniforms_(program.events.size()),
        masses_(program.events.size()) {
    choose(0, 1);
  }

  /// Given the observations.
  [[nodiscard]] double probability(Literal literal) const {
    const double mass = masses_[index_of(literal.event())] / observed_;
    return literal.is_negated() ? 1 - mass : mass;
  }
  [[nodiscard]] double probability_of_observations() const { return observed_; }

 private:
  using Model = std::vector<char>;

  static double logit(double chance) { return std::log(chance / (1 - chance)); }
  [[nodiscard]] double chance_of(const ground::Derivation& derivation) const {
    return program_[derivation.strength].value.strength;
  }

  [[nodiscard]] std::vector<double> chances_of(const ground::Choice& choice) const {
    std::vector<double> chances;
    std::size_t row = 0;
    if (choice.table != ground::Choice::no_table) {
      for (const std::uint32_t parent : program_.tables[choice.table].parents)
        row = row * program_.choices[parent].size + picks_[parent];
    }
    double sum = 0;
    for (std::size_t outcome = 0; outcome < choice.size; ++outcome) {
      sum += chances.emplace_back(
          choice.table == ground::Choice::no_table
              ? program_.strengths[index_of(choice.first_strength) + outcome].value.strength
              : program_.tables[choice.table].rows[row * choice.size + outcome]);
    }
    for (double& chance : chances) chance /= std::max(sum, 1.0);
    if (choice.table == ground::Choice::no_table && sum < 1 - 1e-14) chances.push_back(1 - sum);
    return chances;
  }

  void choose(std::size_t choice, double mass) {
    if (choice == picks_.size()) return toss(0, 0, mass);
    const std::vector<double> chances = chances_of(program_.choices[choice]);
    for (picks_[choice] = 0; picks_[choice] < chances.size(); ++picks_[choice])
      choose(choice + 1, mass * chances[picks_[choice]]);
  }

  void toss(std::size_t place, std::size_t derivation, double mass) {
    if (mass == 0) return;
    if (place == program_.events.size()) return count_world(mass);
    const ground::Event& event = program_.events[place];
    const auto derivations = program_.derivations_of(event);
    if (event.kind == ground::Event::Kind::Logistic) {
      // The uniform number matters only by which of the event's possible chances it lies between.
      std::set<double> edges{1};
      for (std::size_t subset = 0; subset < std::size_t{1} << (derivations.size() - 1); ++subset)
        edges.insert(
            logistic_chance(event, [&](std::size_t term) { return (subset >> (term - 1)) % 2 != 0; }));
      double low = 0;
      for (const double high : edges) {
        uniforms_[place] = (low + high) / 2;
        toss(place + 1, 0, mass * (high - std::exchange(low, high)));
      }
    } else if (derivation == derivations.size()) {
      toss(place + 1, 0, mass);
    } else {
      for (const bool heads : {false, true}) {
        coins_[event.first + derivation] = heads;
        toss(place, derivation + 1,
             mass * (heads ? chance_of(derivations[derivation]) : 1 - chance_of(derivations[derivation])));
      }
    }
  }

  [[nodiscard]] double logistic_chance(const ground::Event& event,
                                       const std::function<bool(std::size_t)>& applies) const {
    const auto terms = program_.derivations_of(event);
    double sum = logit(chance_of(terms[0]));
    for (std::size_t term = 1; term < terms.size(); ++term) {
      if (applies(term)) sum += logit(chance_of(terms[term])) - logit(chance_of(terms[0]));
    }
    return 1 / (1 + std::exp(-sum));
  }

  /// The least model in which whatever counts against an event is judged by `other`.
  [[nodiscard]] Model least_model(const Model& other) const {
    Model model(other.size());
    const auto holds = [&](const ground::Derivation& derivation, const Model& own, const Model& opposite) {
      return std::ranges::all_of(program_.literals_of(derivation), [&](Literal literal) {
        return literal.is_negated() ? opposite[index_of(literal.event())] == 0
                                    : own[index_of(literal.event())] != 0;
      });
    };
    const auto follows = [&](std::size_t place) {
      const ground::Event& event = program_.events[place];
      const auto terms = program_.derivations_of(event);
      if (event.kind == ground::Event::Kind::Outcome)
        return index_of(program_.choices[event.first].first_outcome) + picks_[event.first] == place;
      if (event.kind == ground::Event::Kind::Logistic) {
        return uniforms_[place] < logistic_chance(
                                      event,
                                      [&](std::size_t term) {
                                        return chance_of(terms[term]) < chance_of(terms[0])
                                                   ? holds(terms[term], other, model)
                                                   : holds(terms[term], model, other);
                                      });
      }
      for (std::size_t term = 0; term < terms.size(); ++term) {
        if (coins_[event.first + term] && holds(terms[term], model, other)) return true;
      }
      return false;
    };
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (std::size_t place = 0; place < model.size(); ++place) {
        if (model[place] != 0 || !follows(place)) continue;
        model[place] = 1;
        has_grown = true;
      }
    }
    return model;
  }

  void count_world(double mass) {
    Model model(program_.events.size());
    for (Model before; model != before;) before = std::exchange(model, least_model(least_model(model)));
    for (const Literal seen : program_.observations) {
      if ((model[index_of(seen.event())] != 0) == seen.is_negated()) return;
    }
    observed_ += mass;
    for (std::size_t event = 0; event < model.size(); ++event) masses_[event] += model[event] != 0 ? mass : 0;
  }

  const ground::Program& program_;
  std::vector<bool> coins_;
  std::vector<std::size_t> picks_;
  std::vector<double> uniforms_;
  std::vector<double> masses_;
  double observed_ = 0;
};

}  // namespace credence::testing
