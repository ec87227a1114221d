// Turns the matches that the joins find into derivations of the graph, a batch at a time. All workers build
// the conclusions and weigh them, and then one commits them in the order of the matches.
#pragma once

#include <vector>

#include "search/goals.hpp"
#include "state/search_state.hpp"

namespace credence {

class Search;

class Derivations {
 public:
  explicit Derivations(Search& search);

  /// Each match is the values of all the clause's variables. Flush before another clause's come.
  void add(const Clause& clause, Goals& goals, std::span<const AtomId> matches);
  void flush();

 private:
  [[nodiscard]] std::span<const AtomId> match(std::size_t number) const {
    return std::span(matches_).subspan(number * clause_->variable_count, clause_->variable_count);
  }
  void build_conclusions(std::size_t begin, std::size_t end);
  void read_premises(std::size_t number);
  /// Returns false if the match gives no derivation.
  [[nodiscard]] bool weigh(std::size_t number, std::span<Input> inputs);
  void commit(const Candidate& candidate);

  Search& search_;
  SearchState& state_;
  const Program& program_;
  InputPool& pool_;
  const Clause* clause_ = nullptr;
  Goals* goals_ = nullptr;
  std::vector<AtomId> matches_;
  std::vector<Candidate> candidates_;  ///< by match; without an atom where it gives none
};

}  // namespace credence
