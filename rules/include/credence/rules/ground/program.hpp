// The ground program: events, choices, and every derivation as a conjunction of literals.
//
// It is the seam between the joins, which build it, and the evaluators, which give probabilities. It holds no
// value of a conclusion, drops no proof and cuts no loop. Its meaning is Sato's distribution semantics: a
// world tosses every coin and makes every choice, and what holds in it is the well-founded model, with what
// that leaves open counted as false.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/lists.hpp"
#include "credence/atomspace/truth_value.hpp"

namespace credence::ground {

/// Something that holds or fails in each world. The first event has no derivation.
enum class EventId : std::uint32_t { never = 0 };

/// An event or its negation.
class Literal {
 public:
  constexpr Literal() = default;
  constexpr explicit Literal(EventId event, bool negated = false)
      : word_(static_cast<std::uint32_t>(event) * 2 + (negated ? 1 : 0)) {}

  [[nodiscard]] constexpr EventId event() const { return EventId{word_ / 2}; }
  [[nodiscard]] constexpr bool is_negated() const { return word_ % 2 != 0; }
  [[nodiscard]] constexpr Literal operator!() const { return Literal(event(), !is_negated()); }
  friend constexpr auto operator<=>(Literal, Literal) = default;

 private:
  std::uint32_t word_ = 0;
};

inline constexpr Literal never;
inline constexpr Literal always = !never;

/// The first strength is 1 with certainty.
enum class StrengthId : std::uint32_t { sure = 0 };

/// The chance of a coin. All the coins of one rule share one strength, and so its doubt.
struct Strength {
  TruthValue value;
  std::uint64_t key = 0;    ///< from content alone; it seeds the draws of this strength
  std::uint32_t shape = 0;  ///< its place in `Program::shapes`, if a histogram stands for its Beta

  [[nodiscard]] bool is_crisp() const { return value.strength <= 0 || value.strength >= 1; }
  /// Whether its draws differ.
  [[nodiscard]] bool varies() const { return !is_crisp() && value.count != certain; }
};

/// A conjunction, and a coin that belongs to this derivation alone.
struct Derivation {
  std::uint32_t first_literal = 0;
  std::uint32_t literal_count = 0;
  StrengthId strength = StrengthId::sure;
};

struct Event {
  enum class Kind : std::uint8_t {
    /// It holds where the literals and the coin of any derivation do. A fact is one derivation without
    /// literals.
    Any,
    /// It holds with the chance logistic(logit b + Σ (logit r − logit b)). The first derivation has no
    /// literals, and its strength is b. The sum runs over the others whose literals hold, and r is the
    /// strength of each. The event has one uniform number for each world, so in a loop it is a threshold on
    /// the sum.
    Logistic,
    /// One value of a choice.
    Outcome,
  };

  std::uint64_t key = 0;    ///< from content alone; it seeds this event's coins
  std::uint32_t first = 0;  ///< its first derivation, or for an outcome its choice
  std::uint32_t count = 0;  ///< of its derivations
  Kind kind = Kind::Any;
};

/// A variable with many values, of which at most one holds. Its outcomes are consecutive events.
struct Choice {
  EventId first_outcome{};
  std::uint32_t size = 0;
  /// Without a table, the outcomes have consecutive strengths. The chance that they leave is that none holds.
  /// Where draws of them sum to more than 1, they are scaled down.
  StrengthId first_strength{};
  /// The variable of a Bayesian network has a table instead: a row for each combination of its parents'
  /// values, of which the last changes fastest. Each row sums to 1. Parents are earlier choices that have
  /// tables.
  std::uint32_t table = no_table;  ///< its place in `Program::tables`

  static constexpr std::uint32_t no_table = ~std::uint32_t{0};
};

struct Table {
  std::vector<std::uint32_t> parents;
  std::vector<double> rows;
};

struct Program {
  std::vector<Event> events{Event{}};
  std::vector<Derivation> derivations;
  std::vector<Literal> literals;
  std::vector<Strength> strengths{Strength{{1, certain}}};
  std::vector<Histogram> shapes{Histogram{}};
  std::vector<Choice> choices;
  std::vector<Table> tables;
  /// Only the worlds in which all of these hold count. A constraint is the negation of its violation.
  std::vector<Literal> observations;

  [[nodiscard]] const Event& operator[](EventId event) const { return events[index_of(event)]; }
  [[nodiscard]] const Strength& operator[](StrengthId strength) const {
    return strengths[index_of(strength)];
  }
  [[nodiscard]] std::span<const Derivation> derivations_of(const Event& event) const {
    if (event.kind == Event::Kind::Outcome) return {};
    return std::span(derivations).subspan(event.first, event.count);
  }
  [[nodiscard]] std::span<const Literal> literals_of(const Derivation& derivation) const {
    return std::span(literals).subspan(derivation.first_literal, derivation.literal_count);
  }
  [[nodiscard]] std::uint32_t place_of(const Derivation& derivation) const {
    return static_cast<std::uint32_t>(&derivation - derivations.data());
  }
  [[nodiscard]] double chance_of(const Derivation& derivation) const {
    return (*this)[derivation.strength].value.strength;
  }
  /// Whether this is a term of a Logistic event that makes it less likely.
  [[nodiscard]] bool lowers(const Event& event, const Derivation& derivation) const {
    return event.kind == Event::Kind::Logistic && chance_of(derivation) < chance_of(derivations[event.first]);
  }
  /// For an outcome of a choice with a table, the choices that pick its row.
  [[nodiscard]] std::span<const std::uint32_t> parents_of(const Event& event) const {
    if (event.kind != Event::Kind::Outcome || choices[event.first].table == Choice::no_table) return {};
    return tables[choices[event.first].table].parents;
  }
  /// The strength of an outcome of a choice without a table.
  [[nodiscard]] StrengthId strength_of(EventId outcome) const {
    const Choice& choice = choices[(*this)[outcome].first];
    return static_cast<StrengthId>(index_of(choice.first_strength) + index_of(outcome) -
                                   index_of(choice.first_outcome));
  }
};

/// For each event, the events in its derivations. They may come later in the program.
[[nodiscard]] Lists premises_of(const Program& program);

}  // namespace credence::ground
