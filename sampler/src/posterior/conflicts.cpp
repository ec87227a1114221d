// Junker's QuickXplain finds a conflict with nothing to spare, and a search by size then looks for a smaller
// one. Exact inference is the oracle for both. A large set is narrowed first, so that the oracle has easy
// questions.
#include "posterior/conflicts.hpp"

#include <algorithm>
#include <cmath>

#include "posterior/exact_model.hpp"
#include "posterior/gibbs.hpp"

namespace credence::posterior {
namespace {

class ConflictSearch {
 public:
  ConflictSearch(const ground::Schedule& schedule, const RunControl& control)
      : schedule_(schedule),
        control_(control),
        stated_(schedule.program()),
        call_work_(tuning::lowering_work * size_of(schedule.program())),
        work_left_(tuning::conflict_work + tuning::least_conflict_calls * call_work_) {}

  bool only_propagates = false;  ///< then it misses all conflicts that take more than unit propagation

  /// Nothing where it is too hard to tell.
  std::optional<bool> is_impossible(const ObservationSet& set) {
    if (is_spent()) return std::nullopt;
    std::vector<ground::Literal> observations;
    for (const std::uint32_t place : set) observations.push_back(schedule_.program().observations[place]);
    if (only_propagates) {
      work_left_ -= call_work_ / 4;
      return junction::FactorGraph(schedule_, observations, {}, junction::narrow_gates).is_contradictory;
    }
    const auto model =
        exact_model({schedule_, observations, {}, control_}, tuning::exact_entries, exact::Effort::Brief);
    work_left_ -= call_work_ + tuning::exact_entry_work *
                                   (model ? static_cast<double>(model->entries()) : tuning::exact_entries);
    const auto result = model ? model->evaluate(stated_) : std::nullopt;
    return result ? std::optional(std::isinf(result->log_likelihoods[0])) : std::nullopt;
  }

  /// Those of `suspects` that `kept` needs in order to be impossible, as it is with all of them.
  ObservationSet needed(ObservationSet& kept, bool has_grown, std::span<const std::uint32_t> suspects) {
    if (has_grown && is_impossible(kept) == true) return {};
    if (suspects.size() == 1 || is_spent()) return {suspects.begin(), suspects.end()};
    const auto needed_beside = [&](std::span<const std::uint32_t> more, std::span<const std::uint32_t> half) {
      kept.insert(kept.end(), more.begin(), more.end());
      ObservationSet found = needed(kept, !more.empty(), half);
      kept.resize(kept.size() - more.size());
      return found;
    };
    const auto front = suspects.first(suspects.size() / 2);
    ObservationSet found = needed_beside(front, suspects.subspan(front.size()));
    std::ranges::copy(needed_beside(found, front), std::back_inserter(found));
    return found;
  }

  /// An impossible subset of this size, or none.
  ObservationSet subset_of_size(const ObservationSet& all, std::size_t size) {
    std::vector<bool> is_taken(all.size());
    std::fill_n(is_taken.begin(), size, true);
    do {
      ObservationSet subset;
      for (std::size_t place = 0; place < all.size(); ++place) {
        if (is_taken[place]) subset.push_back(all[place]);
      }
      if (is_impossible(subset) == true) return subset;
    } while (std::prev_permutation(is_taken.begin(), is_taken.end()));
    return {};
  }

  [[nodiscard]] bool affords(double calls) const {
    return calls * call_work_ < std::min(work_left_, tuning::optional_work);
  }

 private:
  [[nodiscard]] bool is_spent() const { return work_left_ < 0 || control_.should_stop(); }

  const ground::Schedule& schedule_;
  const RunControl& control_;
  junction::StrengthValues stated_;
  double call_work_;
  double work_left_;
};

/// An event by the factor that annealed chains break most often.
ground::EventId find_suspect(const ground::Schedule& schedule, const RunControl& control) {
  const ground::Program& program = schedule.program();
  const FactorGraph graph(schedule, program.observations, {}, sampled_gates);
  const LaneModel model(graph, junction::StrengthValues(program));
  Gibbs gibbs({.model = model, .control = control, .sweeps = tuning::least_sweeps});
  gibbs.burn_in();
  const std::uint32_t variable = gibbs.most_violated();
  // A gate that lowering added belongs to the event of the next variable that has one.
  std::pair nearest(junction::none, program.observations[0].event());
  for (std::uint32_t event = 0; event < graph.event_tests.size(); ++event) {
    const std::optional<Test> test = graph.event_tests[event];
    if (test && test->variable >= variable)
      nearest = std::min(nearest, {test->variable, ground::EventId{event}});
  }
  return nearest.second;
}

/// The fewest observations around a suspect that are shown to be impossible, or none.
ObservationSet conflict_near_suspect(const ground::Schedule& schedule, const RunControl& control) {
  const ObservationSet nearest = nearest_observations(schedule.program(), find_suspect(schedule, control));
  ConflictSearch search(schedule, control);
  for (std::size_t size = 1; size < nearest.size(); size += size / 2 + 1) {
    ObservationSet near(nearest.begin(), nearest.begin() + static_cast<std::ptrdiff_t>(size));
    const std::optional<bool> is_impossible = search.is_impossible(near);
    if (is_impossible != false) return is_impossible ? near : ObservationSet{};
  }
  return {};
}

}  // namespace

ObservationSet nearest_observations(const ground::Program& program, ground::EventId start) {
  // The first outcome of a choice stands for it.
  const Lists neighbours(program.events.size(), [&](const auto& add) {
    const auto join = [&](std::uint32_t event, ground::EventId other) {
      add(event, static_cast<std::uint32_t>(other));
      add(index_of(other), event);
    };
    for (std::uint32_t id = 0; id < program.events.size(); ++id) {
      const ground::Event& event = program.events[id];
      for (const ground::Derivation& derivation : program.derivations_of(event)) {
        for (const ground::Literal literal : program.literals_of(derivation)) join(id, literal.event());
      }
      if (event.kind != ground::Event::Kind::Outcome) continue;
      const ground::EventId first = program.choices[event.first].first_outcome;
      if (index_of(first) != id) {
        join(id, first);
        continue;
      }
      for (const std::uint32_t parent : program.parents_of(event))
        join(id, program.choices[parent].first_outcome);
    }
  });
  std::vector<std::uint32_t> ranks(program.events.size(), junction::none);
  std::vector<std::uint32_t> found{static_cast<std::uint32_t>(start)};
  ranks[found[0]] = 0;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const std::uint32_t event : neighbours[found[next]]) {
      if (ranks[event] != junction::none) continue;
      ranks[event] = static_cast<std::uint32_t>(found.size());
      found.push_back(event);
    }
  }
  ObservationSet places(program.observations.size());
  std::iota(places.begin(), places.end(), 0U);
  std::ranges::stable_sort(
      places, {}, [&](std::uint32_t place) { return ranks[index_of(program.observations[place].event())]; });
  return places;
}

ObservationSet smallest_conflict(const ground::Schedule& schedule, bool are_refuted,
                                 const RunControl& control) {
  ObservationSet all(schedule.program().observations.size());
  std::iota(all.begin(), all.end(), 0U);
  ConflictSearch search(schedule, control);
  ObservationSet kept;
  ObservationSet conflict;
  search.only_propagates = true;
  if (search.is_impossible(all) == true) {
    conflict = search.needed(kept, false, all);
  } else if (!are_refuted || all.size() > tuning::few_observations) {
    conflict = conflict_near_suspect(schedule, control);
  }
  if (conflict.empty() && !are_refuted) return {};

  search.only_propagates = false;
  conflict = search.needed(kept, false, conflict.empty() ? all : conflict);
  double subsets = 1;
  for (std::size_t size = 1; size < conflict.size(); ++size) {
    subsets *= static_cast<double>(all.size() + 1 - size) / static_cast<double>(size);
    if (!search.affords(subsets)) break;
    if (ObservationSet smaller = search.subset_of_size(all, size); !smaller.empty())
      conflict = std::move(smaller);
  }
  std::ranges::sort(conflict);
  return conflict;
}

}  // namespace credence::posterior
