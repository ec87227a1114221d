// The context tree for text. Each context discounts its counts and leaves the freed probability to the next
// shorter one, as in Kneser-Ney smoothing; the discounts are learned on the way. Contexts that always occur
// together share one state of a suffix automaton, which keeps time and memory linear.
#include <algorithm>
#include <array>
#include <bit>

#include "sequence/families.hpp"

#include "credence/atomspace/prefetch.hpp"
#include "tuning.hpp"

namespace credence::sequence {
namespace {

/// All contexts of a growing text, with the symbols that have followed each.
class ContextIndex {
 public:
  struct Follower {
    std::uint64_t target : 28;
    std::uint64_t count : 28;
    std::uint64_t symbol : 8;
  };

  struct State {
    std::uint32_t length = 0;   ///< of its longest context
    std::uint32_t shorter = 0;  ///< the state of the next shorter contexts; the root, 0, has itself
    std::uint32_t first = 0;    ///< of its followers
    std::uint32_t kinds = 0;
    std::uint32_t total = 0;  ///< of their counts
  };

  /// Memory that is reserved and never touched costs nothing, and growing would need the tables twice.
  explicit ContextIndex(std::size_t symbols) {
    states_.reserve(2 * symbols + 1);
    followers_.reserve(4 * symbols);
  }

  /// The state of the text's last symbols, up to `tuning::deepest_context` of them.
  [[nodiscard]] std::uint32_t current() const { return current_; }
  [[nodiscard]] State& operator[](std::uint32_t state) { return states_[state]; }

  [[nodiscard]] Follower* find(std::uint32_t state, std::uint8_t symbol) {
    for (Follower& follower : std::span(followers_).subspan(states_[state].first, states_[state].kinds)) {
      if (follower.symbol == symbol) return &follower;
    }
    return nullptr;
  }

  void prefetch_followers(const State& state) const { prefetch_to_read(followers_.data() + state.first); }

  /// The count of a symbol after a context, or 0. Symbols that are asked for often move to the front.
  [[nodiscard]] std::uint32_t count_of(std::uint32_t state, std::uint8_t symbol) {
    Follower* follower = find(state, symbol);
    if (follower == nullptr) return 0;
    // The targets are the contexts of the next symbol, which would else be fetched one after another.
    prefetch_to_read(&states_[follower->target]);
    const std::uint32_t count = follower->count;
    if (follower != &followers_[states_[state].first]) std::swap(follower[0], follower[-1]);
    return count;
  }

  /// The symbol counts once in each context where it is new, and in the longest where it is not.
  void append(std::uint8_t symbol) {
    const std::uint32_t whole = add_state({.length = states_[whole_].length + 1});
    std::uint32_t state = whole_;
    Follower* known = find(state, symbol);
    for (; known == nullptr; known = find(state = states_[state].shorter, symbol)) {
      add_follower(state, {whole & mask, 1, symbol});
      if (state == 0) break;
    }
    if (known != nullptr) {
      const std::uint32_t counted = states_[state].length > states_[current_].length ? current_ : state;
      ++find(counted, symbol)->count;
      ++states_[counted].total;
      states_[whole].shorter = separate(state, symbol);
    }
    whole_ = whole;
    // `separate` may have moved the current context to a new state.
    const std::uint32_t length = std::min(states_[whole].length, tuning::deepest_context);
    current_ = holder(find(holder(current_, length - 1), symbol)->target, length);
  }

 private:
  static constexpr std::uint32_t mask = (1U << 28U) - 1;

  std::uint32_t add_state(const State& state) {
    states_.push_back(state);
    return static_cast<std::uint32_t>(states_.size() - 1);
  }

  /// Moves a state's followers to a new block at the end, with room for the next power of two.
  void relocate(State& state, std::uint32_t room) {
    const auto first = static_cast<std::uint32_t>(followers_.size());
    followers_.resize(first + std::bit_ceil(room));
    std::copy_n(followers_.begin() + state.first, state.kinds, followers_.begin() + first);
    state.first = first;
  }

  void add_follower(std::uint32_t index, Follower follower) {
    State& state = states_[index];
    if (state.kinds == 0 || std::has_single_bit(state.kinds)) relocate(state, state.kinds + 1);
    followers_[state.first + state.kinds++] = follower;
    ++state.total;
  }

  /// The state whose longest context is that of `state` and then `symbol`, split off if need be.
  std::uint32_t separate(std::uint32_t state, std::uint8_t symbol) {
    const std::uint32_t longer = find(state, symbol)->target;
    if (states_[longer].length == states_[state].length + 1) return longer;
    State copy = states_[longer];
    copy.length = states_[state].length + 1;
    relocate(copy, copy.kinds);
    // Contexts too long to be used leave their counts to the part that is.
    if (copy.length < tuning::deepest_context) {
      copy.total = copy.kinds;
      for (Follower& follower : std::span(followers_).subspan(copy.first, copy.kinds)) follower.count = 1;
    }
    const std::uint32_t shorter = add_state(copy);
    states_[longer].shorter = shorter;
    for (Follower* follower = find(state, symbol); follower->target == longer;
         follower = find(state = states_[state].shorter, symbol)) {
      follower->target = shorter & mask;
    }
    return shorter;
  }

  /// The state, from this one down, that holds the context of this length.
  [[nodiscard]] std::uint32_t holder(std::uint32_t state, std::uint32_t length) const {
    while (state != 0 && states_[states_[state].shorter].length >= length) state = states_[state].shorter;
    return state;
  }

  std::vector<State> states_{1};
  std::vector<Follower> followers_;
  std::uint32_t whole_ = 0;
  std::uint32_t current_ = 0;
};

/// Blends the contexts, with a discount for each length and number of different followers.
class Blender {
 public:
  /// With `learn`, the discounts then take a step up the gradient of the symbol's log probability.
  double probability(ContextIndex& contexts, std::uint8_t symbol, bool learn) {
    std::size_t depth = 0;
    double reach = 1;
    for (std::uint32_t index = contexts.current();; index = contexts[index].shorter) {
      const ContextIndex::State& state = contexts[index];
      if (state.kinds > 0) {
        contexts.prefetch_followers(state);
        Step& step = steps_[depth++];
        step = {discount_of(state, index == 0 ? 0 : contexts[state.shorter].length + 1), index,
                static_cast<double>(state.kinds), 1 / static_cast<double>(state.total), reach};
        reach *= step.left_over();
      }
      if (index == 0) break;
    }
    double blend = 1.0 / 256;
    for (std::size_t level = depth; level-- > 0;) {
      Step& step = steps_[level];
      const double count = contexts.count_of(step.state, symbol);
      const double seen = std::min(count, 1.0);
      step.slope = step.reach * (step.kinds * blend - seen) * step.unit;
      blend = (count - seen * step.discount->value) * step.unit + step.left_over() * blend;
    }
    const double surprise = 1 / blend;
    for (std::size_t level = 0; learn && level < depth; ++level)
      steps_[level].discount->follow(steps_[level].slope * surprise);
    return blend;
  }

 private:
  struct Discount {
    double value = tuning::first_discount;
    double information =
        tuning::first_information;  ///< the sum of squared slopes, so that each step is Newton's

    void follow(double slope) {
      information = std::min(information + slope * slope, tuning::most_information);
      value = std::clamp(value + slope / information, tuning::least_discount, tuning::greatest_discount);
    }
  };

  struct Step {
    Discount* discount;
    std::uint32_t state;
    double kinds;
    double unit;   ///< the share of one count
    double reach;  ///< the probability that the longer contexts leave over
    double slope;

    [[nodiscard]] double left_over() const { return discount->value * kinds * unit; }
  };

  static constexpr std::uint32_t lengths = 12;
  static constexpr std::uint32_t spans = 4;
  static constexpr std::uint32_t varieties = 3;

  Discount* discount_of(const ContextIndex::State& state, std::uint32_t shortest) {
    const std::uint32_t span = std::bit_width(std::min(state.length, tuning::deepest_context) - shortest) / 2;
    return &discounts_[std::min(shortest, lengths - 1)][span][std::min(state.kinds, varieties) - 1];
  }

  std::array<std::array<std::array<Discount, varieties>, spans>, lengths> discounts_{};
  std::array<Step, tuning::deepest_context + 1> steps_{};
};

}  // namespace

std::vector<Predictor> blended_contexts(const Sequence& sequence, const RunControl& control) {
  constexpr std::size_t poll_every = 1 << 16;
  if (sequence.is_bits()) return {};
  ContextIndex contexts(sequence.size());
  Blender blender;
  Predictor predictor{{"context tree for text, blending contexts of all lengths"}, {}};
  for (std::size_t place = 0; place < sequence.size(); ++place) {
    if (place % poll_every == 0 && control.should_stop()) return {};
    predictor.model.data_bits -= std::log2(blender.probability(contexts, sequence.symbols[place], true));
    contexts.append(sequence.symbols[place]);
  }
  for (std::size_t symbol = 0; symbol < sequence.alphabet; ++symbol) {
    predictor.next.push_back(blender.probability(contexts, static_cast<std::uint8_t>(symbol), false));
  }
  return {predictor};
}

}  // namespace credence::sequence
