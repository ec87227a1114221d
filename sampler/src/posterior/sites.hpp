// The updates of single variables, compiled to flat arrays in the order in which they run.
//
// Only random variables are drawn. What they determine is their cone, which is evaluated again for each value
// that is tried, so a certain rule never pins its premises.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "credence/atomspace/lists.hpp"
#include "credence/atomspace/run_control.hpp"
#include "credence/exact/junction/factor_graph.hpp"

namespace credence::posterior {

using junction::Factor;
using junction::FactorGraph;
using junction::Test;
using junction::Variable;

/// A penalty as one of its variables sees it. All values are weighed from one look at the other tests.
struct Penalty {
  ground::StrengthId strength{};
  std::uint32_t value = 0;
  std::uint16_t other_count = 0;
  bool is_negated = false;
};

struct Site {
  std::uint32_t variable = 0;  ///< the constant first one, if there is only a cone to evaluate
  std::uint32_t size = 1;
  // Where its items start in the arrays of `Sites`. They end where those of the next site start.
  std::uint32_t first_penalty = 0;
  std::uint32_t first_other = 0;
  std::uint32_t first_factor = 0;
  std::uint32_t first_in_cone = 0;
  bool has_prior = false;    ///< whether its own factor reads nothing else, and so is not among `factors`
  bool weighs_cone = false;  ///< whether any of `factors` reads the cone
  bool is_uniform = false;
};

struct Sites {
  std::vector<Site> sites{Site{}};  ///< and one more, at which all arrays end
  std::vector<Penalty> penalties;
  std::vector<Test> others;
  std::vector<std::uint32_t> factors;
  std::vector<std::uint32_t> cones;  ///< in rising order, with a loop's first member standing for all
  double work = 0;

  [[nodiscard]] std::size_t size() const { return sites.size() - 1; }
};

/// Draws the variables from `begin` to `end` in order. Each is weighed by the observations that it is the
/// last to bear on, which is the locally optimal proposal of sequential importance sampling.
[[nodiscard]] Sites forward_sites(const FactorGraph& graph, std::uint32_t begin, std::uint32_t end);

/// The same for all that no observation rests on.
[[nodiscard]] inline Sites later_sites(const FactorGraph& graph) {
  return forward_sites(graph, graph.observed_end, static_cast<std::uint32_t>(graph.sizes.size()));
}

/// Greedy colouring of updates: two of one colour never write what the other reads or writes.
class Colouring {
 public:
  /// Those that find no other colour get this one, and must run in turn.
  static constexpr std::size_t serial_colour = 63;

  explicit Colouring(const FactorGraph& graph) : graph_(graph), uses_(graph.sizes.size()) {}

  /// The colour of one more update.
  std::size_t add(std::span<const std::uint32_t> written, std::span<const std::uint32_t> factors_read);

 private:
  struct Use {
    std::uint64_t reading = 0;  ///< a bit for each colour
    std::uint64_t writing = 0;
  };

  const FactorGraph& graph_;
  std::vector<Use> uses_;
};

/// For each variable that the observations rest on, the factors among those that read it.
[[nodiscard]] Lists factors_by_variable(const FactorGraph& graph);

/// The Gibbs updates of all that the observations rest on, by colour. Nothing if a sweep would cost too much,
/// or after a stop.
[[nodiscard]] std::optional<std::vector<Sites>> coloured_sites(const FactorGraph& graph,
                                                               const Lists& factors_of,
                                                               const RunControl& control);

}  // namespace credence::posterior
