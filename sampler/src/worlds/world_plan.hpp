// A ground program as flat instructions over bits, one for each world of a batch.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/ground/schedule.hpp"
#include "strength_draws.hpp"

namespace credence::worlds {

/// A slot holds an event in every world of a batch. An input is twice its slot, plus 1 for the negation.
struct WorldPlan {
  struct Coin {
    std::uint64_t key;
    float chance;
    std::uint32_t draws;  ///< as an input over the sources, or `DrawnStrengths::none`
  };

  /// A conjunction of coins and inputs. Its last `inner_count` inputs, beyond `input_count`, lie in its own
  /// loop.
  struct Term {
    std::uint32_t first_coin;
    std::uint32_t coin_count;
    std::uint32_t first_input;
    std::uint32_t input_count;
    std::uint32_t inner_count;
  };

  struct Step {
    enum class Kind : std::uint8_t {
      Any,       ///< of `count` terms. In a loop, these are only the terms that read nothing of it.
      Logistic,  ///< of `count` terms, whose first coins are their rates and are not tossed
      Choice,    ///< of `count` coins, for as many slots
      Loop,      ///< of the next `count` steps, whose slots are consecutive; `first` is a place in `readers`
      /// Van Gelder's alternating fixed point of the next two loops, which find what is possible and what is
      /// true.
      Alternate,
    };

    std::uint32_t slot;
    std::uint32_t first;
    std::uint32_t count;
    Kind kind;
  };

  /// A term that reads a member of its loop. `head` counts from the loop's first slot.
  struct Link {
    std::uint32_t head;
    std::uint32_t term;
  };
  /// Where the links that read one member begin. The next entry ends them.
  struct Readers {
    std::uint32_t simple;  ///< these read no other member, so the rest of each is computed once for a batch
    std::uint32_t complex;
  };

  std::vector<Step> steps;
  std::vector<Term> terms;
  std::vector<Coin> coins;
  std::vector<std::uint32_t> inputs;
  std::vector<Readers> readers;
  std::vector<Link> simple_links;
  std::vector<Link> complex_links;
  std::uint32_t slot_count = 0;
  std::uint32_t most_simple_links = 0;  ///< of one loop
};

/// What an event rests on. Each includes the one before.
enum class Basis : std::uint8_t {
  Fixed,    ///< strengths that do not vary
  Varying,  ///< strengths that do
  Table,    ///< a choice with a table. A plan cannot make those, so the event's slot means nothing.
};

/// Adds steps as events are asked for, and reads a strength only then.
class WorldPlanner {
 public:
  explicit WorldPlanner(const ground::Schedule& schedule);

  /// The input that holds the literal once the plan has run.
  [[nodiscard]] std::uint32_t add(ground::Literal literal);
  /// For an event that was added.
  [[nodiscard]] Basis basis_of(ground::EventId event) const { return bases_[schedule_.component_of(event)]; }

  [[nodiscard]] const WorldPlan& plan() const { return plan_; }
  [[nodiscard]] const DrawnStrengths& sources() const { return sources_; }

 private:
  static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

  [[nodiscard]] bool is_lone_coin(ground::EventId id) const;
  [[nodiscard]] bool is_inner(ground::Literal literal, std::uint32_t head) const;
  [[nodiscard]] std::uint32_t input_of(ground::Literal literal, ground::Side side) const;

  void give_slot(ground::EventId event);
  void add_component(std::uint32_t component);
  void add_choice(const ground::Choice& choice);
  void add_loop(std::uint32_t component, ground::Side side);
  void add_event(std::uint32_t place, ground::Side side);
  std::uint32_t add_term(std::uint32_t head, const ground::Derivation& derivation, ground::Side side);
  void add_coin(std::uint64_t key, ground::StrengthId strength);
  void name_coins(const ground::Event& event);

  const ground::Schedule& schedule_;
  const ground::Program& program_;
  ground::Poll poll_ = schedule_.poll();
  ground::Walk walk_;
  DrawnStrengths sources_;
  WorldPlan plan_;

  std::vector<std::array<std::uint32_t, 2>> slots_;  ///< by event and side
  std::vector<Basis> bases_;                         ///< by component
  std::vector<std::uint64_t> coin_keys_;             ///< by derivation
  std::vector<std::uint32_t> terms_;  ///< by derivation: 1 more than its latest term, if in a loop
  std::vector<std::pair<std::uint64_t, std::uint32_t>> names_;
};

}  // namespace credence::worlds
