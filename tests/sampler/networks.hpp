// Derivation graphs that are put together by hand, so that the sampler is tried without any chainer.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/sampler/sampler.hpp"

namespace credence::testing {

inline constexpr RuleId deduction = scalar::id_of<scalar::Deduction>();
inline constexpr RuleId total_probability = scalar::id_of<scalar::TotalProbability>();

struct Argued {
  RuleId rule;
  std::vector<NodeId> premises;
  float weight = 1;
};

/// How a node's derivations count.
struct Terms {
  double worth = certain;
  double estimate_count = certain;
  Merge merge = Merge::Average;
  NodeId base = NodeId::none;
};

struct Sampled {
  TruthValue value;
  Histogram primary;  ///< empty for an atom that was not sampled
  Histogram instantaneous;

  friend bool operator==(const Sampled&, const Sampled&) = default;
};

class HandMade {
 public:
  explicit HandMade(AtomSpace& space, const Rulebook& rules = {})
      : space_(space), graph_(std::make_shared<Rulebook>(rules), Fill::Dense), pool_(graph_.new_pool()) {}

  NodeId atom(const std::string& name, TruthValue evidence = {}) {
    const NodeId id = graph_.add(space_.add_node(Type::Predicate, name));
    graph_[id].evidence = graph_[id].value = evidence;
    return id;
  }

  NodeId constant(double strength) { return atom(std::to_string(strength), {strength, certain}); }

  /// `then` where `condition` holds and `otherwise` elsewhere: linear in the condition.
  Argued linear(NodeId condition, double then, double otherwise) {
    return {total_probability, {condition, constant(then), constant(otherwise)}};
  }

  /// Gives the node its derivations, and a chained value from those that its premises have now.
  NodeId derive(NodeId id, const std::vector<Argued>& derivations, const Terms& terms = {}) {
    std::vector<Derivation> added;
    for (const Argued& argued : derivations) {
      const std::span<Input> inputs = pool_.allocate(argued.premises.size());
      std::ranges::transform(argued.premises, inputs.begin(), [](NodeId node) { return Input::of(node); });
      graph_.add(added.emplace_back(Derivation{.first_input = inputs.data(),
                                               .input_count = static_cast<std::uint32_t>(inputs.size()),
                                               .conclusion = id,
                                               .weight = argued.weight,
                                               .rule = argued.rule}));
    }
    Node& node = graph_[id];
    node.base = terms.base;
    node.merged_count = static_cast<std::uint16_t>(derivations.size());
    node.merge = terms.merge;
    node.worth = static_cast<float>(terms.worth);
    node.estimate_count = static_cast<float>(terms.estimate_count);
    node.revised = true;
    const double count = node.evidence.count + terms.estimate_count;
    const double share = 1 - node.evidence.count / count;
    node.value = {scalar::blend(node.evidence.strength, estimate(node, added), share, node.monotonicity),
                  count};
    return id;
  }

  Node& operator[](NodeId id) { return graph_[id]; }

  DerivationGraph& sealed() {
    if (sealed_count_ != graph_.added_total()) graph_.seal();
    sealed_count_ = graph_.added_total();
    return graph_;
  }

  SampleReport sample(const SampleSettings& settings = {}, const RunControl& control = {}) {
    return credence::sample(sealed(), space_, settings, control, keeper());
  }
  SampleReport run(Sampler& sampler, const RunControl& control = {}) {
    return sampler.run(sealed(), control, keeper());
  }

  /// Keeps each fold in the space, for `sampled`.
  [[nodiscard]] FoldObserver keeper() {
    return [this](NodeId id, TruthValue value, auto primary, auto instantaneous, double /*error*/) {
      space_.set_sampled(graph_[id].atom, value, primary, instantaneous);
    };
  }

  [[nodiscard]] Sampled sampled(NodeId id) const {
    Sampled result{space_.primary(graph_[id].atom)};
    space_.sampled_histograms(graph_[id].atom, result.primary, result.instantaneous);
    return result;
  }

 private:
  [[nodiscard]] double estimate(const Node& node, std::span<const Derivation> derivations) const {
    const auto source = [&](NodeId premise) { return graph_[premise].lent_strength(); };
    const double subject = source(node.subject);
    const double base = node.base == NodeId::none ? scalar::prior_rate : source(node.base);
    return scalar::merged_estimate(node.merge, base, [&](auto& merge) {
      for (const Derivation& derivation : derivations) {
        const Rule& rule = graph_.rules()[derivation.rule];
        const auto argue_added = [&] {
          std::vector<double> strengths;
          for (const Input input : derivation.inputs()) strengths.push_back(source(input.node()));
          return scalar::outright(rule.formula(strengths));
        };
        const scalar::Premises<double, decltype(source)> premises{derivation.inputs(), source, subject, base};
        merge.add(scalar::argue(derivation.rule, premises, argue_added), rule.polarity, derivation.weight);
      }
    });
  }

  AtomSpace& space_;
  DerivationGraph graph_;
  InputPool& pool_;
  std::size_t sealed_count_ = 0;
};

/// The mean of a histogram that is flat within each bin.
[[nodiscard]] inline double mean_of(std::span<const float> bins) {
  double mean = 0;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) mean += bins[bin] * (static_cast<double>(bin) + 0.5);
  return mean / static_cast<double>(bins.size());
}

/// Total variation: the share of the mass that lies in other bins.
[[nodiscard]] inline double distance(std::span<const float> first, std::span<const float> second) {
  double total = 0;
  for (std::size_t bin = 0; bin < first.size(); ++bin) total += std::abs(first[bin] - second[bin]);
  return total / 2;
}

}  // namespace credence::testing
