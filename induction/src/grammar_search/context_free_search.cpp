// A beam search from the empty grammar. It starts on a few short strings, which are quick to parse and show
// the productions most plainly, and goes on to more and longer ones.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "grammar/searches.hpp"
#include "grammar_search/moves.hpp"
#include "tuning.hpp"

namespace credence::grammar {
namespace {

void keep_best(std::vector<Fit>& fits) {
  std::erase_if(fits, [](const Fit& each) { return each.bits() == impossible_bits; });
  std::ranges::stable_sort(fits, {}, &Fit::bits);
  fits.resize(std::min(fits.size(), tuning::beam_width));
}

std::vector<Grammar> neighbours_of(const Fit& current, const Sample& sample) {
  std::vector<Grammar> neighbours;
  for (std::size_t index = 0; index < std::min(current.escaped.size(), tuning::strings_tried); ++index) {
    add_extensions(current.grammar, sample.examples[current.escaped[index]].symbols, neighbours);
  }
  add_rewritings(current.grammar, neighbours);
  return neighbours;
}

/// The best grammars met, until a few steps in a row bring none better.
std::vector<Fit> search_from(const std::vector<Grammar>& starts, const Sample& sample, Budget& budget) {
  std::unordered_set<Symbols> seen;
  std::vector<Fit> best;
  std::vector<Grammar> candidates = starts;
  for (unsigned idle = 0; idle < tuning::most_idle_steps && !candidates.empty() && !budget.exhausted();
       ++idle) {
    std::vector<Fit> beam;
    for (Grammar& candidate : candidates) {
      candidate.renumber();
      if (budget.exhausted() || !seen.insert(candidate.shape()).second) continue;
      const std::size_t size = candidate.productions.size();
      Fit trial = fit(std::move(candidate), sample, 1, budget);
      // Without its unused productions it may be one that was seen before.
      trial.grammar.renumber();
      if (trial.grammar.productions.size() == size || seen.insert(trial.grammar.shape()).second)
        beam.push_back(std::move(trial));
    }
    keep_best(beam);
    if (!beam.empty() && (best.empty() || beam[0].bits() < best[0].bits())) idle = 0;
    candidates.clear();
    for (const Fit& member : beam) {
      std::ranges::move(neighbours_of(member, sample), std::back_inserter(candidates));
      best.push_back(member);
    }
    keep_best(best);
  }
  return best;
}

}  // namespace

std::vector<Grammar> generalise_strings(const Sample& sample, Budget& budget) {
  std::vector<Grammar> found;
  std::vector<Grammar> starts(1);
  std::size_t used = 0;
  for (const std::size_t count : tuning::growing_samples) {
    const Sample first = sample.shortest(count, tuning::longest_searched_string);
    if (std::exchange(used, first.examples.size()) == first.examples.size()) break;
    const std::vector<Fit> best = search_from(starts, first, budget);
    starts.resize(best.size());
    std::ranges::transform(best, starts.begin(), &Fit::grammar);
    found.insert(found.begin(), starts.begin(), starts.end());
  }
  return found;
}

}  // namespace credence::grammar
