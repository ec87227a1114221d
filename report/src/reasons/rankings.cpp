// Puts names to what the evaluator finds: Birnbaum's importance of each strength, the effect of leaving each
// observation out, and the most probable explanation.
#include "reasons/rankings.hpp"

#include <algorithm>
#include <set>

#include "credence/rules/ground/best_proofs.hpp"
#include "credence/sampler/observations.hpp"
#include "reasons/facts.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

/// Returns whether there were more.
template <class Item>
bool keep_first(std::vector<Item>& items, std::size_t most) {
  const bool has_more = items.size() > most;
  if (has_more) items.resize(most);
  return has_more;
}

Explanation::Shift shift_of(const AtomSpace& space, const Observation& observation, double without) {
  Explanation::Shift shift{.holds = observation.holds, .without = without};
  if (observation.atom != AtomId::none) shift.atom = wording_of(space, observation.atom);
  if (observation.statement != AtomId::none)
    shift.citations = cited_fact_of(space, observation.statement).citations;
  return shift;
}

/// The literals of a world that stand for atoms, each once and none that was observed. The outcome of a
/// rule's choice has no atom of its own, so the atom that it concludes stands for it, if nothing else is
/// needed for that.
std::vector<ground::Literal> named_literals(const Worlds& worlds,
                                            const std::vector<ground::Literal>& literals) {
  const ground::Program& program = worlds.program;
  const std::set<ground::Literal> world(literals.begin(), literals.end());
  const auto is_chosen = [&](const ground::Derivation& derivation) {
    const std::span<const ground::Literal> parts = program.literals_of(derivation);
    return std::ranges::all_of(parts, [&](ground::Literal part) { return world.contains(part); }) &&
           std::ranges::any_of(parts, [&](ground::Literal part) {
             return program[part.event()].kind == ground::Event::Kind::Outcome &&
                    worlds.atom_of_event[index_of(part.event())] == AtomId::none;
           });
  };
  std::set<AtomId> seen{AtomId::none};
  for (const Observation& observation : worlds.observations) seen.insert(observation.atom);
  std::vector<ground::Literal> named;
  for (std::size_t place = 0; place < worlds.atom_of_event.size(); ++place) {
    const ground::Literal holds(static_cast<ground::EventId>(place));
    const bool fails = world.contains(!holds);
    const bool is_decided = fails || world.contains(holds) ||
                            std::ranges::any_of(program.derivations_of(program.events[place]), is_chosen);
    if (is_decided && seen.insert(worlds.atom_of_event[place]).second)
      named.push_back(fails ? !holds : holds);
  }
  return named;
}

}  // namespace

std::optional<Explanation::Ranking> ranking_of(const FinishedRun& run, const AtomSpace& space,
                                               ground::Literal answer) {
  const Worlds& worlds = run.worlds();
  if (run.control().should_stop()) return std::nullopt;
  Explanation::Ranking ranking;
  std::vector<worlds::Influence> influences = worlds::influences(
      worlds.program, answer, explained::ranked_facts + 1, run.worlds_settings(), run.control());
  ranking.has_more_influences = keep_first(influences, explained::ranked_facts);
  for (const auto& [strength, if_one, if_zero] : influences) {
    const AtomId origin = worlds.origin_of_strength[index_of(strength)];
    if (origin == AtomId::none) continue;
    const double value = worlds.program[strength].value.strength;
    const bool is_derived = space.has_evidence(origin) && space.evidence(origin).strength != value;
    ranking.influences.push_back({cited_fact_of(space, origin), value, if_one, if_zero, is_derived});
  }
  if (!worlds.observations.empty()) {
    for (const auto& [observation, without] :
         worlds::observation_effects(worlds.program, answer, explained::ranked_observations + 1,
                                     run.worlds_settings(), run.control()))
      ranking.observations.push_back(shift_of(space, worlds.observations[observation], without));
    ranking.has_more_observations = keep_first(ranking.observations, explained::ranked_observations);
  }
  if (run.control().should_stop()) return std::nullopt;
  return ranking;
}

std::optional<Explanation::Account> account_of(const FinishedRun& run, const AtomSpace& space) {
  const Worlds& worlds = run.worlds();
  if (worlds.observations.empty() || run.control().should_stop()) return std::nullopt;
  const std::optional<worlds::ProbableWorld> world =
      worlds::most_probable_world(worlds.program, run.worlds_settings(), run.control());
  if (!world) return std::nullopt;

  std::vector<ground::Literal> literals = named_literals(worlds, world->literals);
  const auto atom_of = [&](ground::Literal literal) {
    return worlds.atom_of_event[index_of(literal.event())];
  };
  const ground::Schedule schedule(worlds.program);
  ground::BestProofs proofs(schedule);
  std::ranges::sort(literals, {}, [&](ground::Literal literal) {
    return std::pair(-proofs.of(literal).cost, space.hash(atom_of(literal)));
  });
  Explanation::Account account{
      .more_members = literals.size() - std::min(literals.size(), explained::account_members),
      .probability = world->probability};
  keep_first(literals, explained::account_members);
  for (const ground::Literal literal : literals)
    account.members.push_back({cited_fact_of(space, atom_of(literal)), !literal.is_negated()});
  return account;
}

}  // namespace credence
