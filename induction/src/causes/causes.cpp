// An explanation costs the bits of its causes, and then those of the observations given the causes.
#include "credence/induction/causes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "causes/abduction.hpp"
#include "causes/explanations.hpp"
#include "credence/induction/code_length.hpp"
#include "credence/io/atomese.hpp"

namespace credence {
namespace causes {
namespace {

using Spell = std::function<std::string(AtomId)>;

CausalGraph graph_for(AtomSpace& space, std::span<const AtomId> observations, const Spell& spell,
                      const RunControl& control) {
  const auto refuse = [&](AtomId observation, std::string_view fault) {
    throw Error(Error::Kind::Input, fmt::format("the observation {} {}", spell(observation), fault));
  };
  std::vector<AtomId> present;
  std::vector<AtomId> absent;
  for (const AtomId observation : observations) {
    if (space.has_variables(observation)) refuse(observation, "holds a variable");
    const AtomId denied = denied_by(space, observation);
    (denied == AtomId::none ? present : absent).push_back(denied == AtomId::none ? observation : denied);
  }
  if (const auto both = std::ranges::find_first_of(present, absent); both != present.end())
    refuse(*both, "is also denied");
  if (present.empty()) throw Error(Error::Kind::Input, "there is no observation to explain");
  return trace_causes(space, present, absent, control);
}

/// By their causes. Those that differ only in the observations that they leave unexplained are one.
using Explanations = std::map<Facts, Consequences>;

void add_explanation(Explanations& all, const CausalGraph& graph, const Facts& assumed) {
  Consequences added = follow(graph, assumed);
  Facts causes;
  for (const std::uint32_t place : assumed) {
    const Fact& fact = graph.facts[place];
    if (fact.seen == Fact::Seen::No) causes.push_back(place);
    if (fact.seen == Fact::Seen::Present) added.bits -= std::log2(fact.by_itself);
  }
  if (added.bits == impossible_bits) return;
  Consequences& sum = all.emplace(causes, Consequences{impossible_bits}).first->second;
  sum.is_exact = sum.is_exact && added.is_exact;
  sum.bits = either_bits(sum.bits, added.bits);
  const double share = std::exp2(sum.bits - added.bits);
  for (auto& [place, probability] : sum.between) probability *= 1 - share;
  for (const auto& [place, probability] : added.between) sum.between[place] += share * probability;
}

/// Such as "storm and old-roof, via leak".
Model model_of(const CausalGraph& graph, const Facts& causes, const Consequences& consequences,
               const Spell& spell) {
  Model model{.data_bits = consequences.bits};
  std::vector<std::string> names;
  for (const std::uint32_t place : causes) {
    model.model_bits -= std::log2(graph.facts[place].by_itself);
    names.push_back(spell(graph.facts[place].atom));
  }
  std::ranges::sort(names);
  model.description = causes.empty() ? "unexplained" : fmt::to_string(fmt::join(names, " and "));
  names.clear();
  for (const auto& [place, probability] : consequences.between) {
    if (probability > 0.5) names.push_back(spell(graph.facts[place].atom));
  }
  if (!names.empty()) model.description += fmt::format(", via {}", fmt::join(names, ", "));
  return model;
}

/// The probability of each fact that some explanation assumes or leads to.
std::map<std::uint32_t, double> shares_of_facts(const Explanations& explanations,
                                                std::span<const Model> models) {
  std::vector<double> bits(models.size());
  std::ranges::transform(models, bits.begin(), &Model::bits);
  const std::vector<double> posterior = posterior_of(bits);
  std::map<std::uint32_t, double> shares;
  auto share = posterior.begin();
  for (const auto& [causes, consequences] : explanations) {
    for (const std::uint32_t place : causes) shares[place] += *share;
    for (const auto& [place, probability] : consequences.between) {
      if (probability > 0) shares[place] += *share * probability;
    }
    ++share;
  }
  return shares;
}

std::vector<Warning> warnings_about(const CausalGraph& graph, const Spell& spell) {
  std::vector<Warning> warnings;
  for (const std::uint32_t place : graph.present) {
    const Fact& fact = graph.facts[place];
    if (fact.rules.empty()) warnings.push_back({fmt::format("no rule accounts for {}", spell(fact.atom))});
  }
  for (const AtomId rule : graph.left_out)
    warnings.push_back({fmt::format(
        "this rule is left out, since it has a condition that cannot be assumed: {}", spell(rule))});
  if (graph.in_cycle != AtomId::none)
    warnings.push_back(
        {fmt::format("rules that close a cycle are left out, such as one for {}", spell(graph.in_cycle))});
  if (!graph.whole) warnings.push_back({"the remotest causes were not traced any further back"});
  return warnings;
}

}  // namespace
}  // namespace causes

Learned learn_causes(AtomSpace& space, std::span<const AtomId> observations,
                     const std::function<std::string(AtomId)>& spell, const RunControl& control) {
  using namespace causes;
  const CausalGraph graph = graph_for(space, observations, spell, control);
  Explanations explanations;
  for (const Facts& assumed : propose_explanations(graph, control)) {
    if (explanations.empty() || !control.should_stop()) add_explanation(explanations, graph, assumed);
  }
  Learned learned{.outcomes = Learned::Outcomes::Rivals,
                  .stop = control.should_stop().value_or(StopReason::Complete)};
  if (learned.stop == StopReason::Complete) learned.warnings = warnings_about(graph, spell);
  if (std::ranges::any_of(explanations, [](const auto& one) { return !one.second.is_exact; }))
    learned.warnings.push_back(
        {"the causes are too entangled to sum over all that may have happened, so the posteriors are "
         "approximate"});
  for (const auto& [causes, consequences] : explanations)
    learned.models.push_back(model_of(graph, causes, consequences, spell));
  for (const auto& [place, share] : shares_of_facts(explanations, learned.models)) {
    const AtomId cause = graph.facts[place].atom;
    learned.predictions.push_back({spell(cause), std::min(share, 1.0)});
    // A cause that has evidence of its own would count it twice.
    if (space.has_variables(cause) || space.has_evidence(cause)) continue;
    learned.atoms.push_back({to_atomese(space, cause), {std::min(share, 1.0), graph.least_count}});
  }
  learned.models = rank_models(std::move(learned.models));
  std::ranges::sort(learned.predictions, {}, [](const Prediction& each) {
    return std::pair(-each.probability, std::string_view(each.item));
  });
  return learned;
}

}  // namespace credence
