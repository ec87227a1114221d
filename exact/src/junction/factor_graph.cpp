// Lowers a ground program to a factor graph. Observations are first pushed back by unit propagation; then the
// events are made gates in the order of their components, and wide ones are cut up (parent divorcing).
#include "credence/exact/junction/factor_graph.hpp"

#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "credence/rules/ground/components.hpp"
#include "junction/case_tables.hpp"

namespace credence::junction {
namespace {

using ground::Event;
using ground::Literal;
using ground::StrengthId;

/// As many values as a float can tell apart.
constexpr std::uint32_t uniform_size = 1U << 24U;
/// A table of cases may have so many rows for each case. With more, the bodies read too much to be its
/// parents.
constexpr double rows_per_case = 16;

/// By component: whether it is at or after negation through a loop, where events may be left open.
std::vector<bool> open_components(const ground::Program& program, const Components& components) {
  std::vector<bool> may_be_open(components.size());
  for (std::size_t component = 0; component < components.size(); ++component) {
    for (const std::uint32_t member : components.members(component)) {
      const Event& event = program.events[member];
      for (const ground::Derivation& derivation : program.derivations_of(event)) {
        for (const Literal literal : program.literals_of(derivation)) {
          const std::uint32_t read = components.of(index_of(literal.event()));
          const bool counts_against = literal.is_negated() || program.lowers(event, derivation);
          if (read == component ? counts_against : may_be_open[read]) may_be_open[component] = true;
        }
      }
    }
  }
  return may_be_open;
}

/// What each event waits for, with two changes to the loops.
/// - All events that may be left open are joined in one loop, whose well-founded model is found as a whole.
/// - In any other loop, a member that is observed to fail supports nothing. It is given its test at once, and
///   nothing waits for it, which often breaks the loop.
Lists dependencies(const ground::Program& program, std::span<const Literal> observations,
                   FactorGraph& graph) {
  graph.event_tests.resize(program.events.size());
  Lists premises = premises_of(program);
  const Components components(premises);
  if (!components.has_loop()) return premises;
  const std::vector<bool> may_be_open = open_components(program, components);
  for (const Literal seen : observations) {
    const std::uint32_t component = components.of(index_of(seen.event()));
    if (seen.is_negated() && components.is_loop(component) && !may_be_open[component])
      graph.event_tests[index_of(seen.event())] = failed;
  }
  std::vector<std::uint32_t> ring;
  for (std::uint32_t event = 0; event < premises.size(); ++event) {
    if (may_be_open[components.of(event)]) ring.push_back(event);
  }
  return {premises.size(), [&](const auto& add) {
            for (std::size_t event = 0; event < premises.size(); ++event) {
              for (const std::uint32_t premise : premises[event]) {
                if (!graph.event_tests[premise]) add(event, premise);
              }
            }
            for (std::size_t place = 0; place < ring.size(); ++place)
              add(ring[place], ring[(place + 1) % ring.size()]);
          }};
}

class Lowering {
 public:
  Lowering(const ground::Program& program, std::span<const Literal> observations, const Shape& shape,
           FactorGraph& graph)
      : program_(program),
        shape_(shape),
        graph_(graph),
        premises_(dependencies(program, observations, graph)),
        components_(premises_),
        needs_(components_.size()),
        forced_(program.events.size()),
        choices_(program.choices.size()) {
    for (const Literal observation : observations) {
      need(index_of(observation.event()), Need::Observed);
      force(observation);
    }
  }

  void run(std::span<const Literal> questions, ground::Poll poll) {
    poll_ = poll;
    for (const Literal question : questions) need(index_of(question.event()), Need::Asked);
    propagate();
    if (!shape_.keeps_choices) find_cases(questions);
    lower_all(Need::Observed);
    graph_.observed_end = variable_count();
    lower_all(Need::Asked);
  }

 private:
  enum class Need : std::uint8_t { No, Asked, Observed };

  struct ChoiceState {
    Need need = Need::No;
    std::uint32_t chosen = none;
    std::uint32_t variable = 0;
    bool is_case = false;  ///< then it waits for the heads of its table
  };

  struct Conjunction {
    boost::container::small_vector<Test, 4> tests;
    StrengthId strength = StrengthId::sure;

    [[nodiscard]] bool is_sure() const { return strength == StrengthId::sure; }
  };
  using Conjunctions = boost::container::small_vector<Conjunction, 4>;
  using Scope = boost::container::small_vector<std::uint32_t, 16>;

  [[nodiscard]] std::uint32_t variable_count() const {
    return static_cast<std::uint32_t>(graph_.sizes.size());
  }
  [[nodiscard]] double stated(StrengthId strength) const { return program_[strength].value.strength; }
  [[nodiscard]] std::uint32_t place_in_choice(std::size_t outcome) const {
    const ground::Choice& choice = program_.choices[program_.events[outcome].first];
    return static_cast<std::uint32_t>(outcome - index_of(choice.first_outcome));
  }

  // Backwards, from the observations and questions to what they rest on.

  void need(std::size_t event, Need level) {
    Need& held = needs_[components_.of(event)];
    held = std::max(held, level);
  }

  void force(Literal literal) {
    std::optional<bool>& held = forced_[index_of(literal.event())];
    if (held == literal.is_negated()) graph_.is_contradictory = true;
    held = !literal.is_negated();
  }

  void propagate() {
    for (std::size_t component = components_.size(); component-- > 0;) {
      if (needs_[component] == Need::No) continue;
      for (const std::uint32_t member : components_.members(component)) {
        for (const std::uint32_t premise : premises_[member]) need(premise, needs_[component]);
        const Event& event = program_.events[member];
        if (event.kind == Event::Kind::Outcome) {
          need_outcome(member, needs_[component]);
        } else if (event.kind == Event::Kind::Any && forced_[member] && !components_.is_loop(component)) {
          force_premises(event, *forced_[member]);
        }
      }
    }
    for (std::size_t choice = choices_.size(); choice-- > 0;) {
      const std::uint32_t table = program_.choices[choice].table;
      if (table == ground::Choice::no_table) continue;
      for (const std::uint32_t parent : program_.tables[table].parents) {
        choices_[parent].need = std::max(choices_[parent].need, choices_[choice].need);
      }
    }
  }

  void need_outcome(std::uint32_t outcome, Need level) {
    ChoiceState& choice = choices_[program_.events[outcome].first];
    choice.need = std::max(choice.need, level);
    if (forced_[outcome] == true) choice.chosen = place_in_choice(outcome);
  }

  void force_premises(const Event& event, bool holds) {
    for (const ground::Derivation& derivation : program_.derivations_of(event)) {
      const bool is_unit =
          holds ? event.count == 1 : derivation.literal_count == 1 && stated(derivation.strength) == 1;
      if (!is_unit) continue;
      for (const Literal literal : program_.literals_of(derivation)) force(holds ? literal : !literal);
    }
  }

  void find_cases(std::span<const Literal> questions) {
    std::vector<bool> is_asked(program_.events.size());
    for (const Literal question : questions) is_asked[index_of(question.event())] = true;
    case_tables_ = find_case_tables(program_, [&](std::uint32_t event) {
      const std::uint32_t component = components_.of(event);
      // A member that was cut from its loop has its test already.
      return EventUse{needs_[component] != Need::No, is_asked[event] || forced_[event].has_value(),
                      components_.is_loop(component) || graph_.event_tests[event].has_value()};
    });
    for (std::uint32_t table = 0; table < case_tables_.size(); ++table) {
      for (const std::uint32_t head : case_tables_[table].heads) waiting_heads_[head] = table;
      for (const CaseTable::Case& one : case_tables_[table].cases) choices_[one.choice].is_case = true;
    }
  }

  // Forwards.

  void lower_all(Need level) {
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      if (choices_[choice].need != level || choices_[choice].is_case) continue;
      const ground::Choice& stated_choice = program_.choices[choice];
      if (stated_choice.table == ground::Choice::no_table) {
        lower_alternatives(stated_choice, choices_[choice]);
      } else {
        lower_table(stated_choice, choices_[choice]);
      }
    }
    for (std::size_t component = 0; component < components_.size(); ++component) {
      if (needs_[component] != level) continue;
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

  std::uint32_t add_variable(Variable::Kind kind, std::uint32_t size) {
    graph_.variables.push_back({kind});
    graph_.sizes.push_back(size);
    return variable_count() - 1;
  }

  void add_factor(Factor factor, const Scope& scope) {
    if (scope.empty()) return graph_.fixed_factors.push_back(factor);
    factor.first_in_scope = static_cast<std::uint32_t>(graph_.scopes.size());
    factor.scope_size = static_cast<std::uint32_t>(scope.size());
    graph_.scopes.insert(graph_.scopes.end(), scope.begin(), scope.end());
    if (factor.defines != none)
      graph_.variables[factor.defines].factor = static_cast<std::uint32_t>(graph_.factors.size());
    graph_.factors.push_back(factor);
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
      return add_factor(prior, {});
    }
    prior.defines = state.variable = add_variable(Variable::Kind::Random, size);
    add_factor(prior, {state.variable});
  }

  /// Keeps the slice of the table that agrees with what was observed.
  void lower_table(const ground::Choice& choice, ChoiceState& state) {
    if (choice.size == 1) state.chosen = 0;
    if (state.chosen == none) state.variable = add_variable(Variable::Kind::Random, choice.size);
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
    add_factor({Factor::Kind::Table, static_cast<std::uint32_t>(graph_.entries.size()),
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
    scope.push_back(add_variable(Variable::Kind::Random, has_rest ? heads + 1 : heads));
    add_factor(
        {Factor::Kind::Table, first, static_cast<std::uint32_t>(graph_.entries.size()) - first, scope.back()},
        scope);
    for (std::uint32_t place = 0; place < heads; ++place) {
      const Test test{scope.back(), place};
      graph_.event_tests[table.heads[place]] = test;
      require(test, forced_[table.heads[place]]);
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
    if (row_count > rows_per_case * static_cast<double>(bodies.size())) return {};

    std::vector<double> rows;
    bool overlaps = false;
    values_.resize(variable_count());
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
    const std::optional<bool> forced = forced_[id];
    const Test observed = forced == true ? passed : failed;
    if (event.kind == Event::Kind::Outcome) {
      const ChoiceState& choice = choices_[event.first];
      const std::uint32_t value = place_in_choice(id);
      const Test test = choice.chosen == none    ? Test{choice.variable, value}
                        : choice.chosen == value ? passed
                                                 : failed;
      require(test, forced);
      return forced ? observed : test;
    }
    Conjunctions terms = conjunctions_of(event);
    if (event.kind == Event::Kind::Logistic) {
      const Test outcome = forced ? observed : Test{add_variable(Variable::Kind::Random, 2), 1};
      add_gate(Factor::Kind::Logistic, terms, outcome);
      return outcome;
    }
    if (forced == false) {
      for (Conjunction& term : terms) penalise(term);
      return failed;
    }
    const auto is_given = [](const Conjunction& term) { return term.is_sure() && term.tests.empty(); };
    if (std::ranges::any_of(terms, is_given)) return passed;
    if (!forced && shape_.isolates_coins) isolate_coins(terms);
    narrow(terms);
    if (!forced) return any_of(terms);
    if (terms.empty()) graph_.is_contradictory = true;
    add_gate(Factor::Kind::Any, terms, passed);
    return passed;
  }

  /// The coins of a loop are variables, since what holds in it is a least fixed point given all of them.
  void lower_loop(std::span<const std::uint32_t> members) {
    graph_.has_loops = true;
    std::vector<Test> coins;
    for (const std::uint32_t member : members) {
      const Event& event = program_.events[member];
      if (event.kind == Event::Kind::Logistic) {
        coins.push_back({add_variable(Variable::Kind::Uniform, uniform_size)});
        continue;
      }
      for (const ground::Derivation& derivation : program_.derivations_of(event)) {
        const double strength = stated(derivation.strength);
        coins.push_back(strength == 1   ? passed
                        : strength == 0 ? failed
                                        : any_of({{{}, derivation.strength}}));
      }
    }
    const std::uint32_t begin = variable_count();
    for (const std::uint32_t member : members) {
      graph_.event_tests[member] = Test{add_variable(Variable::Kind::Looped, 2), 1};
      graph_.variables.back().loop_begin = begin;
      graph_.variables.back().loop_end = begin + static_cast<std::uint32_t>(members.size());
    }
    auto coin = coins.begin();
    for (const std::uint32_t member : members) {
      const Event& event = program_.events[member];
      const Test outcome = *graph_.event_tests[member];
      if (event.kind == Event::Kind::Logistic) {
        add_gate(Factor::Kind::Logistic, conjunctions_of(event), outcome, coin++->variable);
      } else {
        Conjunctions terms;
        for (const ground::Derivation& derivation : program_.derivations_of(event)) {
          Conjunction term{{*coin++}};
          if (conjoin(term, derivation)) terms.push_back(std::move(term));
        }
        add_gate(Factor::Kind::Any, terms, outcome);
      }
      require(outcome, forced_[member]);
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

  void require(Test test, std::optional<bool> holds) {
    if (!holds) return;
    const Test violation = *holds ? graph_.negation(test) : test;
    if (violation == failed) return;
    Conjunction term;
    if (violation != passed) term.tests.push_back(violation);
    penalise(term);
  }

  void penalise(Conjunction& term) {
    shorten(term, shape_.fan_in);
    if (term.tests.empty() && term.is_sure()) graph_.is_contradictory = true;
    add_gate(Factor::Kind::Any, std::span(&term, 1), failed);
  }

  void isolate_coins(Conjunctions& terms) {
    const auto uncertain =
        std::stable_partition(terms.begin(), terms.end(), std::mem_fn(&Conjunction::is_sure));
    if (uncertain == terms.begin() || uncertain == terms.end()) return;
    Conjunctions coins(uncertain, terms.end());
    terms.erase(uncertain, terms.end());
    narrow(coins);
    terms.push_back({{any_of(coins)}});
  }

  /// Puts `gate`, which stands for the items before `next`, where the shape wants it. Returns the first item
  /// left.
  template <class Items>
  std::size_t requeue(Items& items, std::size_t next, const typename Items::value_type& gate) const {
    if (shape_.chains) {
      items[--next] = gate;
    } else {
      items.push_back(gate);
    }
    return next;
  }

  void shorten(Conjunction& term, std::size_t most) {
    auto& tests = term.tests;
    std::size_t first = 0;
    while (tests.size() - first > most) {
      const std::size_t next = first + std::min<std::size_t>(shape_.fan_in, tests.size() - first - most + 1);
      first = requeue(tests, next, any_of({{{tests.begin() + first, tests.begin() + next}}}));
    }
    tests.erase(tests.begin(), tests.begin() + first);
  }

  /// How many of the terms, from the first on, one gate can take.
  [[nodiscard]] std::size_t fitting(std::span<const Conjunction> terms) const {
    Scope read;
    for (std::size_t count = 0; count < terms.size(); ++count) {
      for (const Test test : terms[count].tests) {
        if (std::ranges::find(read, test.variable) == read.end()) read.push_back(test.variable);
      }
      if (read.size() > shape_.fan_in) return count;
    }
    return terms.size();
  }

  /// Replaces groups of terms by gates, until one gate can take what is left.
  void narrow(Conjunctions& terms) {
    const auto from = [&](std::size_t first) {
      return std::span(terms.data() + first, terms.size() - first);
    };
    if (fitting(from(0)) == terms.size()) return;
    Conjunctions whole;
    for (Conjunction& term : terms) {
      const bool stays = !shape_.splits_coins && !term.is_sure();
      shorten(term, stays ? 1 : shape_.fan_in - 1);
      if (stays) whole.push_back(term);
    }
    if (!whole.empty())
      terms.erase(std::remove_if(terms.begin(), terms.end(), std::not_fn(&Conjunction::is_sure)),
                  terms.end());
    // Events that share premises then meet them in one order, and their chains run side by side.
    std::ranges::stable_sort(terms, {}, [](const Conjunction& term) {
      return term.tests.empty() ? 0 : term.tests.back().variable;
    });
    std::size_t first = 0;
    for (std::size_t count = 0; (count = fitting(from(first))) < terms.size() - first;) {
      // A link of a chain takes one more term, so that no premise has to wait for others.
      if (shape_.chains) count = std::min<std::size_t>(count, 2);
      const auto group = from(first).first(count);
      first = requeue(terms, first + count, {{any_of({group.begin(), group.end()})}});
    }
    terms.erase(terms.begin(), terms.begin() + first);
    terms.insert(terms.end(), whole.begin(), whole.end());
  }

  Test any_of(const Conjunctions& terms) {
    if (terms.empty()) return failed;
    const bool is_sure = std::ranges::all_of(terms, &Conjunction::is_sure);
    if (is_sure && terms.size() == 1 && terms[0].tests.size() == 1) return terms[0].tests[0];
    const Test outcome{add_variable(is_sure ? Variable::Kind::Determined : Variable::Kind::Random, 2), 1};
    add_gate(Factor::Kind::Any, terms, outcome);
    return outcome;
  }

  template <class Terms>
  void add_gate(Factor::Kind kind, const Terms& terms, Test outcome, std::uint32_t threshold = none) {
    const auto first = static_cast<std::uint32_t>(graph_.terms.size());
    Scope scope;
    for (const Conjunction& term : terms) {
      graph_.terms.push_back({static_cast<std::uint32_t>(graph_.tests.size()),
                              static_cast<std::uint32_t>(term.tests.size()), term.strength});
      graph_.tests.insert(graph_.tests.end(), term.tests.begin(), term.tests.end());
      for (const Test test : term.tests) scope.push_back(test.variable);
    }
    if (threshold != none) scope.push_back(threshold);
    if (outcome.variable != 0) scope.push_back(outcome.variable);
    std::ranges::sort(scope);
    scope.erase(std::unique(scope.begin(), scope.end()), scope.end());
    add_factor({kind, first, static_cast<std::uint32_t>(terms.size()),
                outcome.variable != 0 ? outcome.variable : none, outcome, threshold},
               scope);
  }

  const ground::Program& program_;
  Shape shape_;
  FactorGraph& graph_;
  Lists premises_;
  Components components_;
  std::vector<Need> needs_;                  ///< by component
  std::vector<std::optional<bool>> forced_;  ///< by event
  std::vector<ChoiceState> choices_;
  std::vector<CaseTable> case_tables_;
  std::unordered_map<std::uint32_t, std::uint32_t> waiting_heads_;  ///< each with its table
  std::vector<std::uint32_t> values_;  ///< by variable, while a table of cases is made
  ground::Poll poll_;
};

}  // namespace

FactorGraph::FactorGraph(const ground::Program& program, std::span<const Literal> observations,
                         std::span<const Literal> questions, const Shape& shape, ground::Poll poll) {
  Lowering(program, observations, shape, *this).run(questions, poll);
}

}  // namespace credence::junction
