#include "worlds/revision.hpp"

#include <algorithm>
#include <unordered_set>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/rule.hpp"
#include "tuning.hpp"

namespace credence::assembly {
namespace {

double share_of(double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; }

/// The rules' count grows without bound as what they claim becomes crisp.
TruthValue argument(double claim, double count, bool has_base_rate) {
  const double slack = has_base_rate ? std::min(claim, 1 - claim) : 1 - claim;
  return {claim, 1 / (1 / count + slack / heuristic_worth)};
}

/// Revises the statement with a reason for it, which never lowers it.
TruthValue raised(TruthValue statement, TruthValue reason) {
  const double added = reason.count * share_that_agrees(statement.strength, reason.strength);
  if (!(added > 0) || statement.count == certain) return statement;
  return {std::max(statement.strength, revise(statement, {reason.strength, added}).strength),
          statement.count + added};
}

TruthValue opposite(TruthValue value) { return {1 - value.strength, value.count}; }

/// The facts and rules that the literal rests on, by the first derivation of each event.
std::vector<AtomId> grounds_of(const Worlds& worlds, AtomId atom, Literal literal) {
  std::vector<AtomId> grounds{atom};
  std::vector<EventId> waiting{literal.event()};
  std::unordered_set<EventId> seen;
  while (!waiting.empty()) {
    const std::span<const ground::Derivation> derivations =
        worlds.program.derivations_of(worlds.program[waiting.back()]);
    const bool is_new = seen.insert(waiting.back()).second;
    waiting.pop_back();
    if (!is_new || derivations.empty()) continue;
    const AtomId origin = worlds.origin_of_strength[index_of(derivations[0].strength)];
    if (origin != AtomId::none && std::ranges::count(grounds, origin) == 0) grounds.push_back(origin);
    for (const Literal premise : worlds.program.literals_of(derivations[0]))
      waiting.push_back(premise.event());
  }
  return grounds;
}

}  // namespace

TruthValue revise_statement(const Revision& revision, Worlds& worlds, const AtomSpace& space,
                            const Marginals& marginals) {
  const TruthValue statement = revision.statement;
  std::array<TruthValue, 4> nested;
  std::ranges::transform(revision.events, nested.begin(), marginals);
  for (std::size_t place = 1; place < nested.size(); ++place)
    nested[place].strength = std::max(nested[place].strength, nested[place - 1].strength);

  // In a loop, what the rules say for the fact counts only where its statement fails, since the rest may be
  // an echo.
  const double told = nested[1].strength;
  const double support =
      revision.is_in_loop ? share_of(nested[2].strength - told, 1 - told) : nested[1].strength;
  const double doubt =
      revision.is_in_loop ? share_of(told - nested[0].strength, told) : 1 - nested[2].strength;
  const TruthValue reason = argument(support, marginals(revision.supported).count, revision.has_base_rate);
  const TruthValue objection =
      argument(doubt, marginals(!revision.unprevented).count, revision.has_base_rate);

  const TruthValue up = raised(statement, reason);
  const TruthValue down = opposite(raised(opposite(statement), objection));
  TruthValue revised{statement.strength, std::max(up.count, down.count)};
  if (support > statement.strength) revised.strength = up.strength;
  if (doubt > 1 - statement.strength) revised.strength += down.strength - statement.strength;
  if (support > statement.strength || doubt > 1 - statement.strength) {
    const TruthValue expected = support > statement.strength ? reason : opposite(objection);
    worlds.surprises.push_back({revision.atom, statement, expected, chance_of_gap(statement, expected)});
  }

  const Interval feasible{nested.front().strength, nested.back().strength};
  const bool is_too_low = revised.strength < feasible.low;
  if (!revision.is_in_loop && (is_too_low || revised.strength > feasible.high) &&
      contradict(statement, is_too_low ? nested.front() : nested.back(), space.k())) {
    worlds.conflicts.push_back(
        {revision.atom,
         grounds_of(worlds, revision.atom, is_too_low ? revision.events.front() : revision.events.back()),
         feasible});
  }
  revised.strength = std::clamp(revised.strength, feasible.low, feasible.high);

  // Each coin is as uncertain as it must be to give the fact the variance of its revised value.
  const double variance = revised.strength * (1 - revised.strength) / (revised.count + 1);
  for (std::size_t place = 0; place < revision.coins.size(); ++place) {
    const double gap = nested[place + 1].strength - nested[place].strength;
    const double chance = gap > 0 ? share_of(revised.strength - nested[place].strength, gap)
                          : revised.strength >= nested[place].strength ? 1
                                                                       : 0;
    const double spread = chance * (1 - chance) * gap * gap;
    const bool is_the_statement = gap > 0 && chance == 1 && revised.strength == 1;
    const double count = spread > 0 && variance > 0
                             ? std::max(spread / variance - 1, chainer_tuning::least_coin_count)
                         : is_the_statement ? revised.count
                                            : certain;
    worlds.program.strengths[index_of(revision.coins[place])].value = {chance, count};
  }
  return revised;
}

void check_strict_rules(AtomId atom, Literal both, Worlds& worlds, const AtomSpace& space,
                        const Marginals& marginals) {
  const TruthValue clash = marginals(both);
  if (clash.strength > 0.5 && contradict(clash, {0, certain}, space.k()))
    worlds.conflicts.push_back({atom, grounds_of(worlds, atom, both), {clash.strength, 1}});
}

}  // namespace credence::assembly
