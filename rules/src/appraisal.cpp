#include "credence/rules/appraisal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/error.hpp"
#include "credence/rules/rulebook.hpp"
#include "doubtful.hpp"

namespace credence {
namespace {

struct Strengths {
  const DerivationGraph& graph;
  double operator()(NodeId node) const { return graph[node].lent_strength(); }
};

/// What a derivation's formula reads.
class PresentPremises {
 public:
  PresentPremises(const DerivationGraph& graph, Frame frame)
      : strengths_{graph}, subject_(strengths_(frame.subject)), base_(base_rate(graph, frame)) {}

  [[nodiscard]] scalar::Premises<double, Strengths> of(const Derivation& derivation) const {
    return {derivation.inputs(), strengths_, subject_, base_};
  }

 private:
  Strengths strengths_;
  double subject_;
  double base_;
};

double added_formula(const DerivationGraph& graph, const Derivation& derivation) {
  const Rule& rule = graph.rules()[derivation.rule];
  std::vector<double> strengths;
  for (const Input input : derivation.inputs()) strengths.push_back(graph[input.node()].lent_strength());
  const double strength = rule.formula(strengths);
  if (std::isnan(strength))
    throw Error(Error::Kind::Usage, fmt::format("the formula of '{}' gave NaN", rule.name));
  return std::clamp(strength, 0.0, 1.0);
}

double share_of_count(const DerivationGraph& graph, const Derivation& derivation, Frame frame) {
  return scalar::with_rule(
      derivation.rule,
      [&]<class BuiltIn>(BuiltIn) {
        if constexpr (requires(scalar::Premises<double, Strengths> in) { BuiltIn::share_of_count(in); }) {
          return BuiltIn::share_of_count(PresentPremises(graph, frame).of(derivation));
        }
        return 1.0;
      },
      [] { return 1.0; });
}

/// One over the count of an expression: no less than that of its best-known premise.
double doubt_by_sensitivity(const DerivationGraph& graph, const Derivation& derivation) {
  double least = certain;
  const auto source = [&](NodeId node) {
    least = std::min(least, 1 / graph[node].value.count);
    return Doubtful(graph[node].lent_strength(), 1 / graph[node].value.count);
  };
  const Doubtful unused(0);
  std::size_t place = 0;
  const scalar::Premises<Doubtful, decltype(source)> in{derivation.inputs(), source, unused, unused};
  const double doubt = scalar::evaluate_expression(in, place).doubt;
  return std::max(doubt, least);
}

/// What the premises of a derivation lend it.
struct Support {
  double doubt = 0;  ///< one over the count
  std::size_t rates = 0;
  bool lacks_rate = false;
};

Support harmonic_support(const DerivationGraph& graph, const Rule& rule, const Derivation& derivation) {
  Support support;
  for (std::size_t place = 0; place < derivation.input_count; ++place) {
    const NodeId id = derivation.inputs()[place].node();
    const Premise::Role role = rule.role_of(place);
    if (role != Premise::Role::Fact) {
      ++support.rates;
      support.lacks_rate = support.lacks_rate || id == NodeId::none;
    }
    if (role != Premise::Role::OptionalRate) support.doubt += 1 / graph[id].value.count;
  }
  return support;
}

double total_count(const DerivationGraph& graph, const Derivation& derivation) {
  double total = 0;
  for (const Input input : derivation.inputs())
    total += input.is_node() ? graph[input.node()].value.count : 0;
  return total;
}

}  // namespace

double base_rate(const DerivationGraph& graph, Frame frame) {
  return frame.base != NodeId::none ? graph[frame.base].lent_strength() : scalar::prior_rate;
}

scalar::Argument<double> argument_of(const DerivationGraph& graph, const Derivation& derivation,
                                     Frame frame) {
  return scalar::argue(derivation.rule, PresentPremises(graph, frame).of(derivation),
                       [&] { return scalar::outright(added_formula(graph, derivation)); });
}

Appraisal appraise(const DerivationGraph& graph, const Derivation& derivation, Frame frame) {
  const Rule& rule = graph.rules()[derivation.rule];
  const scalar::Argument<double> argument = argument_of(graph, derivation, frame);
  double worth = derivation.worth;
  if (rule.counting == Rule::Counting::Tally) {
    return {argument, std::min(worth, total_count(graph, derivation)), worth};
  }

  if (rule.counting == Rule::Counting::Given) {
    const double count = 1 / derivation.inputs()[0].value();
    return {argument, count, count};
  }

  const bool is_heuristic = rule.polarity != Polarity::Exact;
  const Support support = rule.counting == Rule::Counting::Sensitivity
                              ? Support{doubt_by_sensitivity(graph, derivation)}
                              : harmonic_support(graph, rule, derivation);
  double share = share_of_count(graph, derivation, frame);
  if (is_heuristic) {
    const double slack = 1 - argument.cover * std::max(argument.given, 1 - argument.given);
    worth = heuristic_worth / slack;
    // Outside its cover, an argument without base rates rests on a prior that carries no confidence.
    const bool has_frame = frame.base != NodeId::none || support.rates > 1;
    if (support.rates == 0 || support.lacks_rate || !has_frame) share *= argument.cover;
  }
  return {argument, share > 0 ? share / (support.doubt + 1 / worth) : 0, worth};
}

double estimate_of(const DerivationGraph& graph, const Node& node, std::span<const Derivation> derivations,
                   Merge kind) {
  const Frame frame = frame_of(node);
  if (kind == Merge::Single) return argument_of(graph, derivations.front(), frame).value();
  double lowest = 1;
  double highest = 0;
  const double estimate = scalar::merged_estimate(kind, base_rate(graph, frame), [&](auto& merge) {
    for (const Derivation& derivation : derivations) {
      const scalar::Argument<double> argument = argument_of(graph, derivation, frame);
      merge.add(argument, graph.rules()[derivation.rule].polarity, derivation.weight);
      lowest = std::min(lowest, argument.value());
      highest = std::max(highest, argument.value());
    }
  });
  // The merge keeps odds finite, which leaves a crisp conclusion just short of crisp.
  constexpr double shortfall = 4 * scalar::least_doubt;
  if (highest == 1 && estimate > 1 - shortfall) return 1;
  return lowest == 0 && estimate < shortfall ? 0 : estimate;
}

Rescaling Rescaling::between(double merged, double estimate) {
  if (estimate == merged) return {};
  if (estimate < merged) return {0, estimate / merged};
  const double share = (1 - estimate) / (1 - merged);
  return {1 - share, share};
}

Rescaling Rescaling::of(const DerivationGraph& graph, const Node& node) {
  if (!node.is_rescaled) return {};
  return between(std::clamp<double>(estimate_of(graph, node), node.low, node.high), node.estimate);
}

}  // namespace credence
