// Shrinks a fitted grammar. Edits are ranked by a cheap guess, and kept only if the true length falls.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "grammar/fit.hpp"

#include "tuning.hpp"

namespace credence::grammar {
namespace {

struct Edit {
  double guess;  ///< of the bits that it adds
  std::function<void(Grammar&)> apply;
};

std::vector<Edit> removals(const Fit& current) {
  const std::vector<Production>& productions = current.grammar.productions;
  // Its share of the shape, and a few bits for its probability.
  const double price = current.model_bits / static_cast<double>(productions.size()) + 4;
  std::vector<Edit> edits;
  for (std::size_t index = 0; index < productions.size(); ++index) {
    if (current.removal_bits[index] > 1.5 * price) continue;
    edits.push_back({current.removal_bits[index] - price, [doomed = productions[index]](Grammar& grammar) {
                       std::erase_if(grammar.productions, [&](const Production& each) {
                         return each.head == doomed.head && each.body == doomed.body;
                       });
                     }});
  }
  return edits;
}

/// How often a nonterminal's productions open with each terminal, with a nonterminal, or are empty.
using Openings = std::map<Symbol, double>;

double opening_bits(const Openings& openings, std::size_t terminals) {
  std::vector<double> counts;
  for (const auto& [symbol, count] : openings) counts.push_back(count);
  return adaptive_bits(counts, static_cast<double>(terminals + 2));
}

/// Nonterminals that open alike come first. Each is offered only a few partners.
std::vector<Edit> merges(const Fit& current, std::size_t terminals) {
  const std::vector<std::span<const Production>> groups = current.grammar.by_head();
  std::vector<Openings> openings(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (const Production& production : groups[index]) {
      openings[index][production.body.empty() ? start + 1 : std::min(production.body[0], start)] +=
          production.count;
    }
  }
  std::vector<Edit> edits;
  for (std::size_t first = 1; first < groups.size(); ++first) {
    std::vector<Edit> offers;
    for (std::size_t second = 0; second < first; ++second) {
      Openings both = openings[first];
      for (const auto& [symbol, count] : openings[second]) both[symbol] += count;
      offers.push_back({opening_bits(both, terminals) - opening_bits(openings[first], terminals) -
                            opening_bits(openings[second], terminals),
                        [one = groups[first][0].head, other = groups[second][0].head](Grammar& grammar) {
                          grammar.merge(one, other);
                        }});
    }
    std::ranges::stable_sort(offers, {}, &Edit::guess);
    edits.insert(edits.end(), offers.begin(),
                 offers.begin() + static_cast<std::ptrdiff_t>(std::min(tuning::merge_partners, first)));
  }
  return edits;
}

/// Tries the most promising edits first, many at once while they succeed, until a run of them has failed.
bool try_edits(std::vector<Edit> edits, Fit& current, const Sample& sample, Budget& budget) {
  std::ranges::stable_sort(edits, {}, &Edit::guess);
  bool improved = false;
  std::size_t batch = std::max<std::size_t>(edits.size() / 4, 1);
  unsigned failures = 0;
  for (std::span<const Edit> left = edits;
       !left.empty() && failures < tuning::most_failed_edits && !budget.exhausted();) {
    batch = std::min(batch, left.size());
    Grammar edited = current.grammar;
    for (const Edit& edit : left.first(batch)) edit.apply(edited);
    edited.tidy();
    if (edited.productions.size() == current.grammar.productions.size() &&
        edited.shape() == current.grammar.shape()) {
      left = left.subspan(batch);
      continue;
    }
    Fit trial = fit(std::move(edited), sample, tuning::trial_rounds, budget);
    if (trial.bits() < current.bits()) {
      current = std::move(trial);
      left = left.subspan(batch);
      batch += (batch + 1) / 2;
      failures = 0;
      improved = true;
    } else if (batch > 1) {
      batch = (batch + 2) / 3;
    } else {
      left = left.subspan(1);
      ++failures;
    }
  }
  return improved;
}

}  // namespace

Fit simplify(Grammar grammar, const Sample& sample, Budget& budget) {
  Fit current = fit(std::move(grammar), sample, tuning::trial_rounds, budget);
  for (bool improved = true; improved && !current.grammar.productions.empty() && !budget.exhausted();) {
    improved = try_edits(removals(current), current, sample, budget);
    improved |= try_edits(merges(current, sample.terminals), current, sample, budget);
    Fit settled = fit(current.grammar, sample, tuning::settling_rounds, budget);
    if (settled.bits() < current.bits()) current = std::move(settled);
  }
  return current;
}

}  // namespace credence::grammar
