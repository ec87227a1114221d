#include "search/derivations.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <limits>

#include "credence/atomspace/parallel.hpp"
#include "search/search.hpp"

namespace credence {
namespace {

/// A batch stays in the cache from one pass over it to the next.
constexpr std::size_t matches_per_batch = 8192;
constexpr std::size_t matches_per_task = 256;
/// So many matches wait for their memory together.
constexpr std::size_t matches_per_block = 32;

}  // namespace

Derivations::Derivations(Search& search)
    : search_(search), state_(search.state()), program_(state_.program()), pool_(state_.graph().new_pool()) {}

void Derivations::add(const Clause& clause, Goals& goals, std::span<const AtomId> matches) {
  clause_ = &clause;
  goals_ = &goals;
  // Batches end at the same matches however those arrive, so a budget keeps the same on any number of
  // threads.
  const std::size_t batch = matches_per_batch * clause.variable_count;
  while (!matches.empty() && !state_.is_over()) {
    const std::span<const AtomId> some = matches.first(std::min(matches.size(), batch - matches_.size()));
    matches_.insert(matches_.end(), some.begin(), some.end());
    matches = matches.subspan(some.size());
    if (matches_.size() < batch) continue;
    flush();
    search_.poll();
  }
}

void Derivations::flush() {
  if (matches_.empty()) return;
  candidates_.resize(matches_.size() / clause_->variable_count);
  const std::size_t width =
      clause_->optional_rates.size() +
      std::ranges::count_if(clause_->conditions, [](const Condition& one) { return one.need.is_premise(); });
  const std::span<Input> inputs = pool_.allocate(candidates_.size() * width);
  const auto weigh_all = [&](std::size_t begin, std::size_t end) {
    for (std::size_t number = begin; number < end; ++number) {
      if (candidates_[number].atom != AtomId::none && !weigh(number, inputs.subspan(number * width, width)))
        candidates_[number].atom = AtomId::none;
    }
  };
  // A forward search has made the nodes of all premises already.
  const bool has_nodes = search_.asks_everything();
  parallel_ranges(candidates_.size(), matches_per_task, [&](std::size_t begin, std::size_t end) {
    // Memory for the commit is faulted in while the other workers build.
    if (begin == 0) state_.graph().reserve_ahead();
    build_conclusions(begin, end);
    if (has_nodes) weigh_all(begin, end);
  });
  if (!has_nodes) {
    for (std::size_t number = 0; number < candidates_.size(); ++number) {
      if (candidates_[number].atom != AtomId::none) read_premises(number);
    }
    parallel_ranges(candidates_.size(), matches_per_task, std::cref(weigh_all));
  }
  for (const Candidate& candidate : candidates_) {
    if (candidate.atom != AtomId::none && !state_.is_over()) commit(candidate);
  }
  matches_.clear();
}

void Derivations::build_conclusions(std::size_t begin, std::size_t end) {
  AtomSpace& space = program_.space();
  const logic::Values& values = program_.user_rules().values();
  const logic::Term& conclusion = clause_->conclusion;
  const std::size_t arity = conclusion.parts.size();
  const bool is_link = conclusion.kind == logic::Term::Kind::Link;
  AtomSpace::Inserter inserter(space, Tier::Derived);
  boost::container::small_vector<AtomId, 2 * matches_per_block> parts(arity * matches_per_block);
  const auto parts_of = [&](std::size_t number) {
    return std::span(parts.data() + (number - begin) * arity, arity);
  };
  for (; begin < end; begin += matches_per_block) {
    const std::size_t last = std::min(end, begin + matches_per_block);
    for (std::size_t number = begin; number < last; ++number) {
      // Until the link is built, any atom marks a match that is allowed.
      candidates_[number].atom = clause_->allows(space, match(number)) ? match(number)[0] : AtomId::none;
      for (const Condition& condition : clause_->conditions)
        state_.graph().prefetch_find(match(number)[condition.atom]);
      for (std::size_t part = 0; part < arity && candidates_[number].atom != AtomId::none; ++part)
        space.prefetch(parts_of(number)[part] = values.build(conclusion.parts[part], match(number)));
    }
    for (std::size_t number = begin; number < last && is_link; ++number) {
      if (candidates_[number].atom == AtomId::none) continue;
      inserter.prefetch_link(conclusion.type, parts_of(number));
      for (const Condition& condition : clause_->conditions)
        state_.graph().prefetch(state_.graph().find(match(number)[condition.atom]));
    }
    for (std::size_t number = begin; number < last; ++number) {
      if (AtomId& atom = candidates_[number].atom; atom != AtomId::none)
        atom = is_link ? inserter.add_link(conclusion.type, parts_of(number))
                       : values.build(conclusion, match(number));
    }
  }
}

/// Makes the nodes that a match reads, and sees to it that each gets all of its derivations: a value takes
/// them all, also those that the goal which found the atom has no use for.
void Derivations::read_premises(std::size_t number) {
  const auto serves = [&](const Condition& condition) {
    return !condition.need.is_premise() ||
           state_.serves(state_.node_for(match(number)[condition.atom]), condition.need.up_to);
  };
  if (!std::ranges::all_of(clause_->conditions, serves)) return;
  const bool has_any_depth = state_.settings().depth == ChainSettings::any_depth;
  for (const Condition& condition : clause_->conditions) {
    const bool was_sought =
        has_any_depth && condition.need.up_to >= Grade::Chained && !condition.pattern.is_variable();
    if (condition.need.is_premise() && !was_sought)
      search_.complete(state_.graph().find(match(number)[condition.atom]));
  }
  if (!program_.has_rates()) return;
  for (const logic::VariableId rate : clause_->optional_rates)
    search_.complete(state_.node_for(match(number)[rate]));
  const FrameTerms frame = program_.frame_terms(candidates_[number].atom);
  for (const AtomId term : {frame.subject, frame.base}) {
    if (term != AtomId::none) search_.complete(state_.node_for(term));
  }
}

bool Derivations::weigh(std::size_t number, std::span<Input> inputs) {
  const DerivationGraph& graph = state_.graph();
  auto input = inputs.begin();
  for (const Condition& condition : clause_->conditions) {
    if (!condition.need.is_premise()) continue;
    const NodeId node = state_.serving(match(number)[condition.atom], condition.need.up_to);
    if (node == NodeId::none) return false;
    *input++ = Input::of(node);
  }
  for (const logic::VariableId rate : clause_->optional_rates)
    *input++ = Input::of(program_.has_rates() ? graph.find(match(number)[rate]) : NodeId::none);
  candidates_[number].derivation = {.first_input = inputs.data(),
                                    .input_count = static_cast<std::uint32_t>(inputs.size()),
                                    .worth = std::numeric_limits<float>::infinity(),
                                    .rule = clause_->rule,
                                    .grade = clause_->grade};
  return state_.appraise(candidates_[number]);
}

void Derivations::commit(const Candidate& candidate) {
  const SearchState::Outcome outcome = state_.commit(candidate);
  if (outcome.is_delta) search_.announce(outcome.node);
  if (clause_->grade == Grade::Asked) goals_->built.insert(candidate.atom);
}

}  // namespace credence
