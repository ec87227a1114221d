#include "run/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/formulas.hpp"
#include "run/world_side.hpp"
#include "search/questions.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

bool has_settled(const Premises& before, const Premises& after) {
  const auto is_as_before = [&](const auto& premise) {
    const auto found = before.atoms.find(premise.first);
    if (found == before.atoms.end()) return false;
    const TruthValue old = found->second.value;
    const TruthValue now = premise.second.value;
    return std::abs(old.strength - now.strength) <= chainer_tuning::settled_premise &&
           std::abs(confidence_of(old.count, 1) - confidence_of(now.count, 1)) <=
               chainer_tuning::settled_premise;
  };
  return before.loops == after.loops && before.atoms.size() == after.atoms.size() &&
         std::ranges::all_of(after.atoms, is_as_before);
}

/// Whether PLN knows more of an atom than the worlds do.
bool pln_prevails(const AtomSpace& space, const DerivationGraph& graph, const Node& node,
                  const GroundAtom& atom) {
  if (atom.meets_observation) return false;
  if (!logic::is_formula(space, node.atom))
    return node.revised && !assembly::adds_to_rules(space, graph, node);
  if (space.has_evidence(node.atom) || node.is_mixed) return true;
  // A connective takes its members to be independent, unless it has read a link between them.
  bool reads_link = false;
  for (const Derivation& derivation : graph.merged(node)) {
    for_each_premise(derivation, [&](NodeId premise) {
      const Type type = space.type(graph[premise].atom);
      reads_link = reads_link || is_conditional(type) || is_symmetric(type);
    });
  }
  return reads_link;
}

std::string reason_for_silence(const SearchState& state, StopReason stop) {
  switch (stop) {
    case StopReason::Complete:
      if (state.too_weak() == 0) return "nothing known supports it";
      return fmt::format("nothing supports it with a confidence of {} or more",
                         state.settings().min_confidence);
    case StopReason::DepthLimit:
      return "nothing supports it within the depth limit";
    case StopReason::AtomBudget:
      return "the atom budget ran out before an answer was found";
    case StopReason::TermDepth:
      return "no answer was found before a rule's terms grew too deep";
    case StopReason::Timeout:
      return "time ran out before an answer was found";
    default:
      return "the run was interrupted before an answer was found";
  }
}

/// Calls `round(premises, is_last)` until it gives a result, which it does once it can leave `premises` as
/// they are.
template <class Round>
Inference run_rounds(const Round& round) {
  Premises premises;
  for (int number = 1;; ++number) {
    if (std::optional<Inference> inference = round(premises, number == chainer_tuning::most_rounds))
      return *std::move(inference);
  }
}

/// The result so far, if the round was the last. Otherwise it leaves the next round's premises in `next`.
std::optional<Inference> close_round(Search& search, WorldSide& side, Premises& next, bool is_last,
                                     const RunControl& control) {
  next = side.premises(search.state().premises());
  const bool is_settled = has_settled(search.state().premises(), next);
  const std::optional<StopReason> stop = control.should_stop();
  if (!is_settled && !is_last && !stop) return std::nullopt;
  Inference inference = search.state().publish();
  inference.stop = gravest(inference.stop, side.stop_reason());
  if (!is_settled && stop) inference.stop = *stop;
  if (!is_settled && !stop)
    inference.warnings.push_back(
        {.message =
             fmt::format("the rules and PLN's links still moved each other's conclusions after {} rounds",
                         chainer_tuning::most_rounds)});
  return inference;
}

/// Each atom keeps the matches of one side.
std::vector<Match> merge_matches(const AtomSpace& space, const Inference& inference,
                                 std::vector<Match> of_pln, std::vector<Match> of_worlds) {
  if (of_pln.empty() || of_worlds.empty()) return of_pln.empty() ? std::move(of_worlds) : std::move(of_pln);
  const DerivationGraph& graph = *inference.graph;
  std::unordered_set<AtomId> matched;
  for (const Match& match : of_pln) matched.insert(match.atom);
  std::erase_if(of_worlds, [&](const Match& match) {
    return matched.contains(match.atom) &&
           pln_prevails(space, graph, graph[graph.find(match.atom)], inference.worlds->atoms[match.world]);
  });
  for (const Match& match : of_worlds) matched.erase(match.atom);
  std::erase_if(of_pln, [&](const Match& match) { return !matched.contains(match.atom); });
  std::ranges::move(of_worlds, std::back_inserter(of_pln));
  return of_pln;
}

}  // namespace

Inference run_forward(const RunContext& context, const Agenda& agenda) {
  const AtomSpace& space = context.program.space();
  return run_rounds([&](Premises& next, bool is_last) -> std::optional<Inference> {
    const Premises premises = std::move(next);
    Search search(context.program, context.settings, premises, context.control, Search::Direction::Forward);
    search.finish();
    WorldSide side(agenda, search, context.settings, context.control);
    std::optional<Inference> inference = close_round(search, side, next, is_last, context.control);
    if (!inference) return inference;

    for (std::size_t question = 0; question < agenda.questions().size(); ++question)
      std::ignore = side.matches(question);
    inference->rows = side.add_conclusions();
    const std::shared_ptr<Worlds> worlds = side.finish(inference->warnings);
    const DerivationGraph& graph = *inference->graph;
    std::vector<bool> is_listed(graph.node_limit());
    for (std::uint32_t id = 1; id < graph.node_limit(); ++id) {
      const Node& node = graph[NodeId{id}];
      is_listed[id] = node.revised && node.value.known() && node.grade != Grade::Asked;
    }
    std::erase_if(worlds->atoms, [&](const GroundAtom& atom) {
      const NodeId node = graph.find(atom.atom);
      return is_listed[index_of(node)] &&
             (is_listed[index_of(node)] = pln_prevails(space, graph, graph[node], atom));
    });
    for (std::uint32_t id = 1; id < graph.node_limit(); ++id) {
      if (is_listed[id]) inference->conclusions.push_back(NodeId{id});
    }
    inference->worlds = worlds;
    return inference;
  });
}

Inference run_backward(const RunContext& context, const Agenda& agenda) {
  const AtomSpace& space = context.program.space();
  // What rules and formulas read is wanted in full, and may be a question as well.
  ChainSettings settings = context.settings;
  if (std::ranges::any_of(agenda.questions(), [&](const Asked& asked) {
        return asked.for_worlds || context.program.any_definition_of(space.type(asked.atom));
      }))
    settings.limit = ChainSettings{}.limit;

  return run_rounds([&](Premises& next, bool is_last) -> std::optional<Inference> {
    const Premises premises = std::move(next);
    Search search(context.program, settings, premises, context.control, Search::Direction::Backward);
    std::vector<std::optional<PlnQuestion>> questions;
    for (const Asked& asked : agenda.questions())
      questions.push_back(asked.is_for_pln ? std::optional(PlnQuestion(search, asked.atom)) : std::nullopt);
    search.finish();
    WorldSide side(agenda, search, settings, context.control);
    std::vector<std::vector<Match>> of_pln;
    for (const std::optional<PlnQuestion>& question : questions)
      of_pln.push_back(question ? question->matches() : std::vector<Match>());
    std::optional<Inference> inference = close_round(search, side, next, is_last, context.control);
    if (!inference) return inference;

    for (std::size_t place = 0; place < questions.size(); ++place) {
      const Asked& asked = agenda.questions()[place];
      CertainRows rows = side.take_certain_answers(place);
      inference->answers.push_back({asked.atom,
                                    asked.for_worlds   ? asked.for_worlds->variables
                                    : questions[place] ? questions[place]->variables()
                                                       : std::vector<AtomId>(),
                                    side.matches(place),
                                    {},
                                    std::move(rows)});
    }
    inference->worlds = side.finish(inference->warnings);
    for (std::size_t place = 0; place < questions.size(); ++place) {
      Matches& found = inference->answers[place];
      found.matches = merge_matches(space, *inference, std::move(of_pln[place]), std::move(found.matches));
      found.reason = reason_for_silence(search.state(), inference->stop);
      if (const std::string type = found.empty() ? logic::uninterpreted_type_in(space, found.question) : "";
          !type.empty())
        found.reason += fmt::format("; {} is not interpreted, so no code is run", type);
    }
    // A question without variables has its answer, or says why it has none.
    if (std::ranges::all_of(inference->answers, [](const Matches& found) { return found.variables.empty(); }))
      inference->too_weak = 0;
    return inference;
  });
}

}  // namespace credence
