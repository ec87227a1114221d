// Unit propagation in turn with the removal of unfounded sets, as in the well-founded model. One plain pass
// comes first, and decides most crisp programs without building an index. Most others need no index either,
// since two more passes show that nothing is left to decide.
#include "credence/rules/ground/certainty.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/lists.hpp"

namespace credence::ground {

class Certainty::Propagation {
 public:
  explicit Propagation(Certainty& certainty)
      : certainty_(certainty), program_(certainty.program_), alive_(program_.events.size()) {
    for (const std::uint32_t head : certainty.relevant_) {
      const Event& event = program_.events[head];
      if (event.kind != Event::Kind::Any) continue;
      for (const Derivation& derivation : program_.derivations_of(event)) {
        if (certainty.is_dead(event, derivation)) continue;
        ++alive_[head];
        clauses_.push_back(
            {head, program_.place_of(derivation), program_.chance_of(derivation) < 1 ? 1U : 0U});
      }
    }
    readers_ = Lists(2 * program_.events.size(), [&](const auto& add) {
      for (std::uint32_t clause = 0; clause < clauses_.size(); ++clause)
        for_each_undecided(clauses_[clause], [&](Literal literal) { add(list_of(literal), clause); });
    });
    for (const std::uint32_t clause : readers_.items()) ++clauses_[clause].waiting;
  }

  /// Gives whether it decided anything.
  bool run() {
    for (const Clause& clause : clauses_) {
      if (clause.waiting == 0) decide(clause.head, State::Holds);
    }
    do {
      propagate();
      remove_unfounded();
    } while (!decided_.empty());
    return has_decided_;
  }

 private:
  struct Clause {
    std::uint32_t head;
    std::uint32_t derivation;
    std::uint32_t waiting;  ///< its undecided literals, and its coin unless that is sure
    bool is_dead = false;
  };

  static std::size_t list_of(Literal literal) {
    return 2 * index_of(literal.event()) + (literal.is_negated() ? 1 : 0);
  }

  template <class Visit>
  void for_each_undecided(const Clause& clause, const Visit& visit) const {
    certainty_.poll_.step();
    for (const Literal literal : program_.literals_of(program_.derivations[clause.derivation])) {
      if (!certainty_.is_decided(literal.event())) visit(literal);
    }
  }

  void decide(std::uint32_t event, State state) {
    if (certainty_.is_decided(EventId{event})) return;
    certainty_.states_[event] = state;
    decided_.emplace_back(EventId{event}, state == State::Fails);
    has_decided_ = true;
  }

  void propagate() {
    while (!decided_.empty()) {
      const Literal literal = decided_.back();
      decided_.pop_back();
      for (const std::uint32_t reader : readers_[list_of(literal)]) {
        if (--clauses_[reader].waiting == 0) decide(clauses_[reader].head, State::Holds);
      }
      for (const std::uint32_t reader : readers_[list_of(!literal)]) {
        Clause& clause = clauses_[reader];
        if (!std::exchange(clause.is_dead, true) && --alive_[clause.head] == 0)
          decide(clause.head, State::Fails);
      }
    }
  }

  /// An event fails if it has no proof even where every coin and every undecided negation holds.
  void remove_unfounded() {
    std::vector<bool> is_founded(program_.events.size());
    std::vector<std::uint32_t> fresh;
    const auto found = [&](std::uint32_t event) {
      if (is_founded[event] || certainty_.is_decided(EventId{event})) return;
      is_founded[event] = true;
      fresh.push_back(event);
    };
    std::vector<std::uint32_t> missing(clauses_.size());
    for (std::uint32_t place = 0; place < clauses_.size(); ++place) {
      const Clause& clause = clauses_[place];
      if (clause.is_dead || certainty_.is_decided(EventId{clause.head})) continue;
      for_each_undecided(clause, [&](Literal literal) { missing[place] += literal.is_negated() ? 0 : 1; });
      if (missing[place] == 0) found(clause.head);
    }
    for (const std::uint32_t event : certainty_.relevant_) {
      if (program_.events[event].kind != Event::Kind::Any) found(event);
    }
    for (std::size_t next = 0; next < fresh.size(); ++next) {
      for (const std::uint32_t reader : readers_[list_of(Literal(EventId{fresh[next]}))]) {
        if (missing[reader] > 0 && --missing[reader] == 0) found(clauses_[reader].head);
      }
    }
    for (const std::uint32_t event : certainty_.relevant_) {
      if (!is_founded[event]) decide(event, State::Fails);
    }
  }

  Certainty& certainty_;
  const Program& program_;
  std::vector<Clause> clauses_;
  std::vector<std::uint32_t> alive_;  ///< for each event, its clauses that are not dead
  Lists readers_;                     ///< for each literal, the clauses that wait for it
  std::vector<Literal> decided_;      ///< they hold, and their readers have yet to learn of it
  bool has_decided_ = false;
};

Certainty::Certainty(const Program& program, std::span<const Literal> roots, Poll poll)
    : program_(program), poll_(poll), states_(program.events.size()) {
  for (const Choice& choice : program.choices) judge(choice);
  for (std::size_t event = 0; event < states_.size(); ++event) {
    if (program.events[event].kind == Event::Kind::Any) states_[event] = judge(program.events[event]);
  }
  find_relevant(roots);
  if (!is_settled() && Propagation(*this).run()) find_relevant(roots);
}

bool Certainty::is_dead(const Event& event, const Derivation& derivation) const {
  return (event.kind == Event::Kind::Any && program_.chance_of(derivation) <= 0) ||
         std::ranges::any_of(program_.literals_of(derivation),
                             [&](Literal literal) { return fails(literal); });
}

Certainty::State Certainty::judge(const Event& event) const {
  State state = State::Fails;
  for (const Derivation& derivation : program_.derivations_of(event)) {
    if (program_.chance_of(derivation) >= 1 &&
        std::ranges::all_of(program_.literals_of(derivation),
                            [&](Literal literal) { return holds(literal); }))
      return State::Holds;
    if (state == State::Fails && !is_dead(event, derivation)) state = State::Undecided;
  }
  return state;
}

void Certainty::judge(const Choice& choice) {
  if (choice.table != Choice::no_table) return;
  const auto strengths = std::span(program_.strengths).subspan(index_of(choice.first_strength), choice.size);
  const auto possible =
      std::ranges::count_if(strengths, [](const Strength& one) { return one.value.strength > 0; });
  for (std::uint32_t outcome = 0; outcome < choice.size; ++outcome) {
    State& state = states_[index_of(choice.first_outcome) + outcome];
    if (strengths[outcome].value.strength <= 0) state = State::Fails;
    if (strengths[outcome].value.strength >= 1 && possible == 1) state = State::Holds;
  }
}

/// The joins number an event after the premises of its first derivation, but for the facts among those.
bool Certainty::is_settled() const {
  std::vector<bool> is_founded(states_.size());
  const auto is_granted = [&](Literal literal) {
    return literal.is_negated() || is_decided(literal.event()) || is_founded[index_of(literal.event())];
  };
  std::size_t unfounded = relevant_.size();
  for (int pass = 0; pass < 2; ++pass) {
    for (const std::uint32_t id : relevant_) {
      poll_.step();
      const Event& event = program_.events[id];
      const auto founds = [&](const Derivation& derivation) {
        return std::ranges::all_of(program_.literals_of(derivation), is_granted) &&
               !is_dead(event, derivation);
      };
      if (is_founded[id] ||
          (event.kind == Event::Kind::Any && std::ranges::none_of(program_.derivations_of(event), founds)))
        continue;
      if (event.kind == Event::Kind::Any && judge(event) != State::Undecided) return false;
      is_founded[id] = true;
      --unfounded;
    }
  }
  return unfounded == 0;
}

void Certainty::find_relevant(std::span<const Literal> roots) {
  std::vector<bool> is_relevant(states_.size());
  relevant_.clear();
  const auto add = [&](std::size_t event) {
    is_relevant[event] = true;
    relevant_.push_back(static_cast<std::uint32_t>(event));
  };
  const auto need = [&](EventId event) {
    if (is_relevant[index_of(event)] || is_decided(event)) return;
    if (program_[event].kind != Event::Kind::Outcome) return add(index_of(event));
    const Choice& choice = program_.choices[program_[event].first];
    for (std::uint32_t outcome = 0; outcome < choice.size; ++outcome)
      add(index_of(choice.first_outcome) + outcome);
  };
  for (const Literal root : roots) need(root.event());
  for (const Literal observation : program_.observations) need(observation.event());
  for (std::size_t next = 0; next < relevant_.size(); ++next) {
    const Event& event = program_.events[relevant_[next]];
    for (const std::uint32_t parent : program_.parents_of(event))
      need(program_.choices[parent].first_outcome);
    for (const Derivation& derivation : program_.derivations_of(event)) {
      poll_.step();
      if (is_dead(event, derivation)) continue;
      for (const Literal literal : program_.literals_of(derivation)) need(literal.event());
    }
  }
  relevant_.clear();
  for (std::uint32_t event = 0; event < states_.size(); ++event) {
    if (is_relevant[event]) relevant_.push_back(event);
  }
}

}  // namespace credence::ground
