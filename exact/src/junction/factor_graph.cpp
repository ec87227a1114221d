// Lowers a ground program to a factor graph: each choice becomes a variable and each event a gate, in the
// order of their components.
#include "credence/exact/junction/factor_graph.hpp"

#include <cmath>
#include <numeric>

#include "credence/atomspace/flat_map.hpp"
#include "credence/exact/tuning.hpp"
#include "junction/case_tables.hpp"
#include "junction/gate_builder.hpp"
#include "junction/relevance.hpp"

namespace credence::junction {
namespace {

using ground::Event;
using ground::Literal;
using ground::StrengthId;

/// As many values as a float can tell apart.
constexpr std::uint32_t uniform_size = 1U << 24U;

class Lowering {
 public:
  Lowering(const ground::Schedule& schedule, const Relevance& relevance, const Shape& shape,
           FactorGraph& graph)
      : program_(schedule.program()),
        relevance_(relevance),
        components_(relevance.components()),
        shape_(shape),
        graph_(graph),
        gates_(graph, shape),
        choices_(program_.choices.size()),
        poll_(schedule.poll()) {}

  void run(std::span<const Literal> questions) {
    graph_.is_contradictory = relevance_.is_contradictory();
    graph_.event_tests.resize(program_.events.size());
    for (const std::uint32_t event : relevance_.cut_events()) graph_.event_tests[event] = failed;
    for (std::size_t choice = 0; choice < choices_.size(); ++choice)
      choices_[choice].chosen = relevance_.of_choice(choice).outcome;
    if (!shape_.keeps_choices) find_cases(questions);
    lower_all(Need::Observed);
    graph_.observed_end = gates_.variable_count();
    lower_all(Need::Asked);
    if (shape_.keeps_choices) test_unread_outcomes();
  }

 private:
  struct ChoiceState {
    std::uint32_t chosen = none;
    std::uint32_t variable = 0;
    bool is_case = false;  ///< then it waits for the heads of its table
  };

  [[nodiscard]] double stated(StrengthId strength) const { return program_[strength].value.strength; }

  void find_cases(std::span<const Literal> questions) {
    std::vector<bool> is_asked(program_.events.size());
    for (const Literal question : questions) is_asked[index_of(question.event())] = true;
    case_tables_ = find_case_tables(program_, [&](std::uint32_t event) {
      const std::uint32_t component = components_.of(event);
      // A member that was cut from its loop has its test already.
      return EventUse{relevance_.need_of(component) != Need::No,
                      is_asked[event] || relevance_.forced(event).has_value(),
                      components_.is_loop(component) || graph_.event_tests[event].has_value()};
    });
    for (std::uint32_t table = 0; table < case_tables_.size(); ++table) {
      for (const std::uint32_t head : case_tables_[table].heads) waiting_heads_[head] = table;
      for (const CaseTable::Case& one : case_tables_[table].cases) choices_[one.choice].is_case = true;
    }
  }

  /// A table may need a choice whose outcomes no event reads.
  void test_unread_outcomes() {
    for (std::uint32_t id = 0; id < program_.events.size(); ++id) {
      const Event& event = program_.events[id];
      if (event.kind == Event::Kind::Outcome && !graph_.event_tests[id] &&
          relevance_.of_choice(event.first).need != Need::No)
        graph_.event_tests[id] = lower_event(id);
    }
  }

  void lower_all(Need level) {
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      if (relevance_.of_choice(choice).need != level || choices_[choice].is_case) continue;
      const ground::Choice& stated_choice = program_.choices[choice];
      if (stated_choice.table == ground::Choice::no_table) {
        lower_alternatives(stated_choice, choices_[choice]);
      } else {
        lower_table(stated_choice, choices_[choice]);
      }
    }
    for (std::size_t component = 0; component < components_.size(); ++component) {
      if (relevance_.need_of(component) != level) continue;
      const auto members = components_.members(component);
      poll_.step();
      const Event& first = program_.events[members[0]];
      if (first.kind == Event::Kind::Outcome && choices_[first.first].is_case) continue;
      if (const auto waiting = waiting_heads_.find(members[0]); waiting != waiting_heads_.end())
        lower_cases(case_tables_[waiting->second]);
      if (components_.is_loop(component)) {
        lower_loop(members);
      } else if (!graph_.event_tests[members[0]] || *graph_.event_tests[members[0]] == failed) {
        // A head of a table is done. A member that was cut from its loop has its test, but not its penalties.
        graph_.event_tests[members[0]] = lower_event(members[0]);
      }
    }
  }

  [[nodiscard]] std::span<const ground::Strength> strengths_of(const ground::Choice& choice) const {
    return std::span(program_.strengths).subspan(index_of(choice.first_strength), choice.size);
  }

  static double sum_of(std::span<const ground::Strength> strengths) {
    double sum = 0;
    for (const ground::Strength& strength : strengths) sum += strength.value.strength;
    return sum;
  }

  void lower_alternatives(const ground::Choice& choice, ChoiceState& state) {
    const auto strengths = strengths_of(choice);
    const bool has_rest =
        rest_after(sum_of(strengths)) > 0 || std::ranges::any_of(strengths, &ground::Strength::varies);
    const std::uint32_t size = choice.size + (has_rest ? 1 : 0);
    if (size == 1) state.chosen = 0;
    Factor prior{Factor::Kind::Prior, static_cast<std::uint32_t>(choice.first_strength), choice.size};
    if (state.chosen != none) {
      if (strengths[state.chosen].value.strength == 0) graph_.is_contradictory = true;
      prior.outcome.value = state.chosen;
      return gates_.add_factor(prior, {});
    }
    prior.defines = state.variable = gates_.add_variable(Variable::Kind::Random, size);
    gates_.add_factor(prior, {state.variable});
  }

  /// Keeps the slice of the table that agrees with what was observed.
  void lower_table(const ground::Choice& choice, ChoiceState& state) {
    if (choice.size == 1) state.chosen = 0;
    if (state.chosen == none) state.variable = gates_.add_variable(Variable::Kind::Random, choice.size);
    const ground::Table& table = program_.tables[choice.table];
    Scope scope;
    std::vector<std::size_t> places{0};
    const auto extend = [&](const ChoiceState& member, std::uint32_t size) {
      std::vector<std::size_t> longer;
      for (const std::size_t place : places) {
        for (std::uint32_t value = 0; value < size; ++value) {
          if (member.chosen == none || member.chosen == value) longer.push_back(place * size + value);
        }
      }
      places = std::move(longer);
      if (member.chosen == none) scope.push_back(member.variable);
    };
    for (const std::uint32_t parent : table.parents) extend(choices_[parent], program_.choices[parent].size);
    extend(state, choice.size);
    if (std::ranges::all_of(places, [&](std::size_t place) { return table.rows[place] == 0; })) {
      graph_.is_contradictory = true;
    }
    gates_.add_factor(
        {Factor::Kind::Table, static_cast<std::uint32_t>(graph_.entries.size()),
         static_cast<std::uint32_t>(places.size()), state.chosen == none ? state.variable : none},
        scope);
    for (const std::size_t place : places) graph_.entries.push_back(std::log(table.rows[place]));
  }

  /// Gives the heads their tests, or else lowers the choices, so that the heads can be lowered as any events
  /// are.
  void lower_cases(const CaseTable& table) {
    for (const std::uint32_t head : table.heads) waiting_heads_.erase(head);
    Scope scope;
    const std::vector<double> rows = rows_of(table, scope);
    if (rows.empty()) {
      for (const CaseTable::Case& one : table.cases) {
        const ground::Choice& choice = program_.choices[one.choice];
        lower_alternatives(choice, choices_[one.choice]);
        for (std::uint32_t place = 0; place < choice.size; ++place) {
          const auto outcome = static_cast<std::uint32_t>(index_of(choice.first_outcome) + place);
          graph_.event_tests[outcome] = lower_event(outcome);
        }
      }
      return;
    }
    // The value for no head is left out where it cannot happen, or it would spread to every table that reads
    // this one.
    const auto heads = static_cast<std::uint32_t>(table.heads.size());
    bool has_rest = heads == 1;
    for (std::size_t at = heads; at < rows.size(); at += heads + 1) has_rest |= rows[at] > 0;
    const auto first = static_cast<std::uint32_t>(graph_.entries.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (has_rest || at % (heads + 1) < heads) graph_.entries.push_back(std::log(rows[at]));
    }
    scope.push_back(gates_.add_variable(Variable::Kind::Random, has_rest ? heads + 1 : heads));
    gates_.add_factor(
        {Factor::Kind::Table, first, static_cast<std::uint32_t>(graph_.entries.size()) - first, scope.back()},
        scope);
    for (std::uint32_t place = 0; place < heads; ++place) {
      const Test test{scope.back(), place};
      graph_.event_tests[table.heads[place]] = test;
      gates_.require(test, relevance_.forced(table.heads[place]));
    }
  }

  /// For each assignment of the variables that the bodies read, the chance of each head and of none. It is
  /// empty if the bodies are not lowered yet, read too much, or can hold together.
  std::vector<double> rows_of(const CaseTable& table, Scope& scope) {
    std::vector<Conjunction> bodies(table.cases.size());
    for (std::size_t place = 0; place < bodies.size(); ++place) {
      for (const Literal literal : table.cases[place].body) {
        if (!graph_.event_tests[index_of(literal.event())]) return {};
        bodies[place].tests.push_back(graph_.test_of(literal));
        if (bodies[place].tests.back().variable != 0) scope.push_back(bodies[place].tests.back().variable);
      }
    }
    std::ranges::sort(scope);
    scope.erase(std::unique(scope.begin(), scope.end()), scope.end());
    double row_count = 1;
    for (const std::uint32_t variable : scope) row_count *= graph_.sizes[variable];
    if (row_count > exact::tuning::rows_per_case * static_cast<double>(bodies.size())) return {};

    std::vector<double> rows;
    bool overlaps = false;
    values_.resize(gates_.variable_count());
    const auto set = [&](std::uint32_t variable, std::uint32_t value) { values_[variable] = value; };
    const auto holds = [&](const Conjunction& body) {
      poll_.step();
      return std::ranges::all_of(body.tests,
                                 [&](Test test) { return test.holds_for(values_[test.variable]); });
    };
    for_each_assignment({scope.data(), scope.size()}, graph_.sizes, set, [&] {
      const auto found = std::ranges::find_if(bodies, holds);
      rows.resize(rows.size() + table.heads.size() + 1);
      const std::span row = std::span(rows).last(table.heads.size() + 1);
      if (found != bodies.end()) {
        overlaps |= std::any_of(found + 1, bodies.end(), holds);
        add_chances(table.cases[found - bodies.begin()], row);
      }
      row.back() = rest_after(std::reduce(row.begin(), row.end()));
    });
    return overlaps ? std::vector<double>() : rows;
  }

  void add_chances(const CaseTable::Case& one, std::span<double> row) const {
    const auto strengths = strengths_of(program_.choices[one.choice]);
    const double scale = std::max(1.0, sum_of(strengths));
    for (std::size_t outcome = 0; outcome < strengths.size(); ++outcome) {
      if (one.heads[outcome] != none) row[one.heads[outcome]] += strengths[outcome].value.strength / scale;
    }
  }

  Test lower_event(std::uint32_t id) {
    const Event& event = program_.events[id];
    const std::optional<bool> forced = relevance_.forced(id);
    const Test observed = forced == true ? passed : failed;
    if (event.kind == Event::Kind::Outcome) {
      const ChoiceState& choice = choices_[event.first];
      const std::uint32_t value = place_in_choice(program_, id);
      const Test test = choice.chosen == none    ? Test{choice.variable, value}
                        : choice.chosen == value ? passed
                                                 : failed;
      gates_.require(test, forced);
      return forced ? observed : test;
    }
    Conjunctions terms = conjunctions_of(event);
    if (event.kind == Event::Kind::Logistic) {
      const Test outcome = forced ? observed : Test{gates_.add_variable(Variable::Kind::Random, 2), 1};
      gates_.add_gate(Factor::Kind::Logistic, span_of(terms), outcome);
      return outcome;
    }
    if (forced == false) {
      for (Conjunction& term : terms) gates_.penalise(term);
      return failed;
    }
    const auto is_given = [](const Conjunction& term) { return term.is_sure() && term.tests.empty(); };
    if (std::ranges::any_of(terms, is_given)) return passed;
    if (!forced && shape_.isolates_coins) gates_.isolate_coins(terms);
    gates_.narrow(terms);
    if (!forced) return gates_.any_of(terms);
    if (terms.empty()) graph_.is_contradictory = true;
    gates_.add_gate(Factor::Kind::Any, span_of(terms), passed);
    return passed;
  }

  /// The coins of a loop are variables, since what holds in it is a least fixed point given all of them.
  void lower_loop(std::span<const std::uint32_t> members) {
    graph_.has_loops = true;
    std::vector<Test> coins;
    for (const std::uint32_t member : members) {
      const Event& event = program_.events[member];
      if (event.kind == Event::Kind::Logistic) {
        coins.push_back({gates_.add_variable(Variable::Kind::Uniform, uniform_size)});
        continue;
      }
      for (const ground::Derivation& derivation : program_.derivations_of(event)) {
        const double strength = stated(derivation.strength);
        coins.push_back(strength == 1   ? passed
                        : strength == 0 ? failed
                                        : gates_.any_of({{{}, derivation.strength}}));
      }
    }
    const std::uint32_t begin = gates_.variable_count();
    for (const std::uint32_t member : members) {
      graph_.event_tests[member] = Test{gates_.add_variable(Variable::Kind::Looped, 2), 1};
      graph_.variables.back().loop_begin = begin;
      graph_.variables.back().loop_end = begin + static_cast<std::uint32_t>(members.size());
    }
    auto coin = coins.begin();
    for (const std::uint32_t member : members) {
      const Event& event = program_.events[member];
      const Test outcome = *graph_.event_tests[member];
      if (event.kind == Event::Kind::Logistic) {
        gates_.add_gate(Factor::Kind::Logistic, span_of(conjunctions_of(event)), outcome, coin++->variable);
      } else {
        Conjunctions terms;
        for (const ground::Derivation& derivation : program_.derivations_of(event)) {
          Conjunction term{{*coin++}};
          if (conjoin(term, derivation)) terms.push_back(std::move(term));
        }
        gates_.add_gate(Factor::Kind::Any, span_of(terms), outcome);
      }
      gates_.require(outcome, relevance_.forced(member));
    }
  }

  /// Adds the literals as sorted tests, without those that others imply. Returns whether they can all hold.
  /// Tests that exclude each other stay where the variable is in a loop, in which both may be left open.
  bool conjoin(Conjunction& term, const ground::Derivation& derivation) const {
    auto& tests = term.tests;
    for (const Literal literal : program_.literals_of(derivation)) tests.push_back(graph_.test_of(literal));
    std::ranges::sort(
        tests, {}, [](const Test& test) { return std::tuple(test.variable, test.is_negated, test.value); });
    auto kept = tests.begin();
    for (const Test test : tests) {
      if (test == failed) return false;
      if (test == passed || (kept != tests.begin() && kept[-1] == test)) continue;
      if (kept != tests.begin() && kept[-1].variable == test.variable && !kept[-1].is_negated &&
          graph_.variables[test.variable].kind != Variable::Kind::Looped) {
        if (!test.holds_for(kept[-1].value)) return false;
      } else {
        *kept++ = test;
      }
    }
    tests.erase(kept, tests.end());
    return true;
  }

  [[nodiscard]] Conjunctions conjunctions_of(const Event& event) const {
    const bool is_any = event.kind == Event::Kind::Any;
    Conjunctions terms;
    for (const ground::Derivation& derivation : program_.derivations_of(event)) {
      const double strength = stated(derivation.strength);
      Conjunction term{{}, strength == 1 ? StrengthId::sure : derivation.strength};
      if ((strength > 0 || !is_any) && conjoin(term, derivation)) terms.push_back(std::move(term));
    }
    return terms;
  }

  const ground::Program& program_;
  const Relevance& relevance_;
  const Components& components_;
  Shape shape_;
  FactorGraph& graph_;
  GateBuilder gates_;
  std::vector<ChoiceState> choices_;
  std::vector<CaseTable> case_tables_;
  FlatMap<std::uint32_t, std::uint32_t> waiting_heads_;  ///< each with its table
  std::vector<std::uint32_t> values_;                    ///< by variable, while a table of cases is made
  ground::Poll poll_;
};

}  // namespace

FactorGraph::FactorGraph(const ground::Schedule& schedule, std::span<const Literal> observations,
                         std::span<const Literal> questions, const Shape& shape) {
  const Relevance relevance(schedule, observations, questions);
  Lowering(schedule, relevance, shape, *this).run(questions);
}

}  // namespace credence::junction
