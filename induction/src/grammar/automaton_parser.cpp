// Forward-backward over only the states that a string can reach.
#include <cmath>
#include <numeric>

#include "credence/induction/code_length.hpp"
#include "grammar/parser.hpp"

namespace credence::grammar {
namespace {

class AutomatonParser final : public Parser {
 public:
  AutomatonParser(const Grammar& automaton, std::size_t terminals)
      : columns_(terminals + 2), states_(automaton.nonterminal_limit()), first_arc_(states_ * columns_ + 1) {
    // Productions are sorted, so those of one state and symbol lie together.
    const std::vector<double> probabilities = automaton.probabilities();
    for (const Production& production : automaton.productions) {
      const bool ends = production.body.empty();
      ++first_arc_[number_of(production.head) * columns_ +
                   (ends ? end_column : column_of(production.body[0])) + 1];
      arcs_.push_back({probabilities[arcs_.size()], ends ? 0 : number_of(production.body[1])});
    }
    std::partial_sum(first_arc_.begin(), first_arc_.end(), first_arc_.begin());
    work = static_cast<double>(first_arc_.size() + 20 * arcs_.size());
  }

  double parse(std::u32string_view string, Uses& uses) override {
    const double bits = forward(string);
    if (bits != impossible_bits) backward(string, uses);
    return bits;
  }

 private:
  struct Arc {
    double probability;
    std::size_t target;
  };

  struct Visit {
    std::size_t state;
    double forward;  ///< its share among the visits of its step
  };

  struct Step {
    std::size_t first_visit;
    double scale;  ///< 1 over the probability of the symbol that led here
  };

  /// The end of the string is read as one more symbol. The last column is for symbols that are unknown.
  static constexpr std::size_t end_column = 0;
  static std::size_t column_of(Symbol terminal) { return terminal + 1; }

  template <class Follow>
  void each_arc(std::size_t state, std::u32string_view string, std::size_t place,
                const Follow& follow) const {
    const std::size_t cell =
        state * columns_ + (place == string.size() ? end_column : column_of(string[place]));
    for (std::uint32_t arc = first_arc_[cell]; arc < first_arc_[cell + 1]; ++arc) follow(arc, arcs_[arc]);
  }

  [[nodiscard]] std::span<const Visit> visits_at(std::size_t place) const {
    return {visits_.data() + steps_[place].first_visit, visits_.data() + steps_[place + 1].first_visit};
  }

  double forward(std::u32string_view string) {
    // A floor under each share keeps every reachable state alive, however long the string.
    constexpr double least_share = 1e-200;
    visits_.assign(1, {0, 1});
    steps_.assign(1, {0, 1});
    mass_.assign(states_, 0);
    double bits = 0;
    double pending = 1;
    for (std::size_t place = 0; place <= string.size(); ++place) {
      const std::size_t first = visits_.size();
      double total = 0;
      std::size_t followed = 0;
      for (std::size_t index = steps_.back().first_visit; index < first; ++index) {
        const Visit visit = visits_[index];
        each_arc(visit.state, string, place, [&](std::uint32_t, const Arc& arc) {
          if (mass_[arc.target] == 0) visits_.push_back({arc.target, 0});
          mass_[arc.target] += visit.forward * arc.probability;
          total += visit.forward * arc.probability;
          ++followed;
        });
      }
      work += static_cast<double>(40 + 15 * followed + 25 * (visits_.size() - first));
      if (total == 0) return impossible_bits;
      steps_.push_back({first, 1 / total});
      for (Visit& visit : std::span(visits_).subspan(first)) {
        visit.forward = std::max(std::exchange(mass_[visit.state], 0) * steps_.back().scale, least_share);
      }
      pending *= total;
      if (pending < 1e-50) bits -= std::log2(std::exchange(pending, 1));
    }
    return bits - std::log2(pending);
  }

  void backward(std::u32string_view string, Uses& uses) {
    mass_[0] = 1;
    earlier_.resize(states_);
    for (std::size_t place = string.size() + 1; place-- > 0;) {
      for (const Visit& visit : visits_at(place)) {
        double sum = 0;
        each_arc(visit.state, string, place, [&](std::uint32_t production, const Arc& arc) {
          const double onward = arc.probability * mass_[arc.target] * steps_[place + 1].scale;
          if (onward > 0) uses.add(production, visit.forward * onward);
          sum += onward;
        });
        earlier_[visit.state] = sum;
      }
      mass_.swap(earlier_);
    }
  }

  std::size_t columns_;
  std::size_t states_;
  std::vector<std::uint32_t> first_arc_;  ///< by state and column
  std::vector<Arc> arcs_;                 ///< by production
  std::vector<Visit> visits_;
  std::vector<Step> steps_;
  std::vector<double> mass_;  ///< by state
  std::vector<double> earlier_;
};

}  // namespace

std::unique_ptr<Parser> automaton_parser(const Grammar& automaton, std::size_t terminals) {
  return std::make_unique<AutomatonParser>(automaton, terminals);
}

}  // namespace credence::grammar
