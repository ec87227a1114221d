// `learn strengths`: part the model from the data, ground it once for all examples, cut the likelihood into
// pieces, climb it, and write the result back.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_set>

#include "credence/atomspace/hash.hpp"
#include "credence/io/brief.hpp"
#include "strengths/fit.hpp"
#include "strengths/rewriting.hpp"
#include "tuning.hpp"

namespace credence {
namespace fitting {
namespace {

/// One grounding of a problem, and its fit.
class Round {
 public:
  Round(Problem& problem, const FitSettings& settings, const RunControl& control)
      : problem_(problem), space_(problem.space()) {
    ground(settings, control);
    for (std::size_t entry = 0; entry < problem.entries().size(); ++entry) {
      if (problem.entries()[entry].learnable.variables.empty()) std::ignore = parameter_of(entry, {});
    }
    give_slots();
  }

  void fit(const FitSettings& settings, const RunControl& control) {
    control.report({.stage = "fitting"});
    Pieces cut = cut_into_pieces(std::move(program_), examples_, ground::Poll(control));
    if (!cut.unexplained.empty()) {
      const Seen& first = *cut.unexplained.front();
      warnings_.push_back(
          {fmt::format(
               "observations that no strengths could explain are left out: {} of them, such as that {} {}",
               cut.unexplained.size(), to_brief(space_, first.atom),
               first.holds ? "holds; a rule for its other causes would explain it" : "fails"),
           first.position()});
    }
    std::vector<Outcomes> fitted = fit_parameters(parameters_, std::move(cut.pieces), settings, control);
    for (std::size_t place = 0; place < fitted.size(); ++place)
      instances_[place].outcomes = std::move(fitted[place]);
  }

  /// Where strengths follow from fitted ones, states those as they are now. Returns whether any has moved.
  bool restate() {
    bool has_moved = false;
    for (const FittedInstance& instance : instances_) {
      const Problem::Entry& entry = problem_.entries()[instance.entry];
      if (!has_derived_strengths_ || entry.learnable.is_clause()) continue;
      const double strength = instance.outcomes[0].value.strength;
      has_moved = has_moved || std::abs(strength - entry.placeholder) > tuning::settled_strength;
      problem_.restate(instance.entry, strength);
    }
    return has_moved;
  }

  void report(LearnedStrengths& learned, bool has_settled) && {
    for (const GroundExample& example : examples_) {
      learned.examples += example.empty() ? 0 : 1;
      learned.observations += example.size();
    }
    if (learned.observations == 0) {
      throw Error(
          Error::Kind::Usage,
          "there is no observation to fit the strengths to; state facts that the rules conclude, write "
          "evidence(FACT, true), or give a file of examples");
    }
    for (FittedInstance& instance : instances_) {
      for (Outcome& outcome : instance.outcomes) {
        if (!has_settled && outcome.status != FitStatus::NoData) outcome.status = FitStatus::Unconverged;
      }
    }
    learned.warnings.insert(learned.warnings.end(), warnings_.begin(), warnings_.end());
    warn_if_nothing_fails(learned);
    write_back(problem_, std::move(instances_), learned);
  }

 private:
  void ground(const FitSettings& settings, const RunControl& control) {
    ChainSettings chaining = settings.chaining;
    std::unordered_map<AtomId, ground::Literal> literals;
    for (const Example& example : problem_.examples()) {
      for (const Seen& seen : example) {
        if (literals.try_emplace(seen.atom).second) chaining.observations.push_back({seen.atom});
      }
    }
    const Chainer chainer(space_, settings.rules);
    const Inference inference = chainer.backward(problem_.closed_patterns(), chaining, control);
    if (inference.stop != StopReason::Complete) throw ground::Stopped(inference.stop);
    warnings_.assign(chainer.warnings().begin(), chainer.warnings().end());
    warnings_.insert(warnings_.end(), inference.warnings.begin(), inference.warnings.end());
    worlds_ = inference.worlds;
    if (!worlds_->premises.empty()) {
      warnings_.push_back(
          {"where PLN reads what the rules conclude, the fit holds its conclusions as they are at the "
           "start"});
    }

    program_ = worlds_->program;
    program_.observations.clear();
    examples_.resize(problem_.examples().size());
    for (std::size_t place = 0; place < worlds_->observations.size(); ++place) {
      const Observation& observation = worlds_->observations[place];
      const ground::Literal literal = worlds_->program.observations[place];
      if (observation.atom == AtomId::none) {
        program_.observations.push_back(literal);
      } else if (observation.statement == AtomId::none) {
        literals[observation.atom] = literal;
      } else {
        const Statement clause = space_.statements(observation.statement).front();
        stated_.push_back(
            {observation.atom, observation.holds, space_.source_info(clause.source).file, clause.line});
        examples_[0].push_back({literal, &stated_.back()});
      }
    }
    for (std::size_t example = 0; example < examples_.size(); ++example) {
      for (const Seen& seen : problem_.examples()[example])
        examples_[example].push_back({seen.holds ? literals[seen.atom] : !literals[seen.atom], &seen});
    }
    for (const Matches& facts : inference.answers) close(facts.matches);
  }

  /// Each example that has not seen one of these facts sees it fail.
  void close(std::span<const Match> matches) {
    std::vector<GroundAtom> facts;
    for (const Match& match : matches) {
      if (match.node == NodeId::none && !space_.has_evidence(match.atom))
        facts.push_back(worlds_->atoms[match.world]);
    }
    std::ranges::sort(facts, {}, [&](const GroundAtom& fact) { return space_.hash(fact.atom); });
    std::vector<GroundObservation> failures;
    for (const GroundAtom& fact : facts)
      failures.push_back({!fact.literal, &stated_.emplace_back(Seen{fact.atom, false})});
    // A number may be spelled in two ways, and two calls of a rule may each have an event for one atom.
    const auto name_of = [&](const GroundObservation& one) {
      return problem_.values().canonical(one.seen->atom);
    };
    for (GroundExample& example : examples_) {
      if (example.empty() && examples_.size() > 1) continue;
      std::unordered_set<AtomId> seen;
      for (const GroundObservation& one : example) seen.insert(name_of(one));
      std::ranges::copy_if(failures, std::back_inserter(example),
                           [&](const GroundObservation& one) { return !seen.contains(name_of(one)); });
    }
  }

  std::uint32_t parameter_of(std::size_t entry, std::span<const AtomId> arguments) {
    const auto [found, is_new] =
        numbers_.try_emplace({entry, {arguments.begin(), arguments.end()}}, parameters_.size());
    if (is_new) {
      Parameter& parameter = parameters_.emplace_back(problem_.entries()[entry].learnable.parameter);
      for (const AtomId argument : arguments) parameter.key = mix_hash(parameter.key, space_.hash(argument));
      instances_.push_back({entry, found->first.second});
    }
    return found->second;
  }

  /// The fitted strengths vary and get their slots, and all others are held at their values.
  void give_slots() {
    std::vector<std::optional<Slot>> slots(program_.strengths.size());
    for (const auto& [strength, tag] : worlds_->tags) {
      const std::span<const AtomId> parts = space_.children(tag);
      if (const std::optional<Slot> label = parts.empty() ? std::nullopt : problem_.slot_of_label(parts[0]))
        slots[index_of(strength)] = {parameter_of(label->parameter, parts.subspan(1)), label->outcome};
    }
    std::unordered_map<AtomId, std::size_t> entry_of_origin;
    for (std::size_t entry = 0; entry < problem_.entries().size(); ++entry) {
      const Learnable& learnable = problem_.entries()[entry].learnable;
      if (!learnable.is_clause()) entry_of_origin[learnable.heads[0].atom] = entry;
    }
    for (std::size_t place = 0; place < slots.size(); ++place) {
      const double value = program_.strengths[place].value.strength;
      if (const auto found = entry_of_origin.find(worlds_->origin_of_strength[place]);
          found != entry_of_origin.end()) {
        const double stated = problem_.entries()[found->second].placeholder;
        if (value == stated || value == 1 - stated)
          slots[place] = {parameter_of(found->second, {}), value == stated ? 0U : 1U};
        has_derived_strengths_ = has_derived_strengths_ || !slots[place];
      }
      program_.strengths[place] = {{value, slots[place] ? 1 : certain},
                                   slots[place] ? slots[place]->key() : 0};
    }
  }

  /// It is the commonest slip with tables, which seldom list what is false.
  void warn_if_nothing_fails(LearnedStrengths& learned) const {
    const auto has_failure = [](const GroundExample& example) {
      return std::ranges::any_of(example, [](const GroundObservation& one) { return !one.seen->holds; });
    };
    const auto is_coin = [](const Parameter& parameter) { return parameter.size() == 1; };
    if (std::ranges::any_of(examples_, has_failure) || !std::ranges::all_of(parameters_, is_coin) ||
        (!worlds_->observations.empty() && worlds_->observations.back().atom == AtomId::none))
      return;
    learned.warnings.push_back(
        {"no fact is observed to fail, so the strengths can only rise; if the facts that are not stated are "
         "false, say so with --closed PREDICATE"});
  }

  Problem& problem_;
  AtomSpace& space_;
  std::shared_ptr<const Worlds> worlds_;
  ground::Program program_;  ///< its observations are the constraints alone
  std::deque<Seen> stated_;  ///< by the base's `evidence` clauses, and by closing relations
  std::vector<GroundExample> examples_;
  std::map<std::pair<std::size_t, std::vector<AtomId>>, std::uint32_t> numbers_;
  std::vector<Parameter> parameters_;
  std::vector<FittedInstance> instances_;  ///< parallel to the parameters
  bool has_derived_strengths_ = false;
  std::vector<Warning> warnings_;
};

void warn_of(LearnedStrengths& learned, FitStatus status, std::string_view one, std::string_view advice) {
  const auto first = std::ranges::find(learned.strengths, status, &FittedStrength::status);
  if (first == learned.strengths.end()) return;
  const auto others = std::ranges::count(learned.strengths, status, &FittedStrength::status) - 1;
  learned.warnings.push_back({fmt::format("{} `{}`{}{}", one, first->description,
                                          others > 0 ? fmt::format(" and {} more", others) : "", advice),
                              first->position});
}

}  // namespace
}  // namespace fitting

LearnedStrengths learn_strengths(AtomSpace& base, const StrengthTask& task, const FitSettings& settings,
                                 const RunControl& control) try {
  using namespace fitting;
  Problem problem(base, task, settings, control);
  if (problem.entries().empty()) {
    throw Error(Error::Kind::Usage,
                "there is no strength to fit; mark a rule as in t(_)::wet(X) :- rain(X), or give it a "
                "confidence below 1; a link between bare terms is no such rule");
  }
  LearnedStrengths learned{.warnings = problem.warnings()};
  for (int number = 1;; ++number) {
    Round round(problem, settings, control);
    round.fit(settings, control);
    const bool has_settled = !round.restate();
    if (!has_settled && number < tuning::most_groundings) continue;
    std::move(round).report(learned, has_settled);
    break;
  }
  using enum FitStatus;
  learned.unconverged = std::ranges::count(learned.strengths, Unconverged, &FittedStrength::status);
  warn_of(learned, NoData, "the data cannot fix the strength of",
          ": no observation bears on it, so it is its prior");
  warn_of(learned, Unidentified, "the data cannot fix the strength of",
          ": other values explain them as well; observe what lies between the rules, or fix one of them");
  warn_of(learned, Unconverged, "the fit has not converged for",
          "; allow more --iterations, or give starts such as t(0.3)");
  return learned;
} catch (const ground::Stopped& stopped) {
  return {.stop = stopped.reason};
}

}  // namespace credence
