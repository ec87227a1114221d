// Everything that follows, in parallel rounds that each join only what the last one found.
#pragma once

#include <vector>

#include "search/search.hpp"

namespace credence {

class ForwardSearch final : public Search {
 public:
  ForwardSearch(const Program& program, const ChainSettings& settings, const Calibration& calibration,
                const RunControl& control);
  ~ForwardSearch() override;

  void want(AtomId /*atom*/, Grade /*grade*/) override {}
  void want(const Clause& /*clause*/) override {}
  void announce(NodeId node) override;

 private:
  class Worker;
  struct Quota;
  /// What a worker keeps from one task to the next.
  struct alignas(64) Desk {
    std::vector<Draft> drafts;
    std::vector<AtomId> tests;  ///< quantified conditions that its joins have met
    InputPool* pool = nullptr;
    Sieve sieve;
  };

  void chain() override;
  /// Returns false if the round does not fit the budget.
  bool join_round(std::vector<NodeId>& news);
  [[nodiscard]] bool is_news(NodeId node) const {
    return index_of(node) < round_of_.size() && round_of_[index_of(node)] == round_;
  }
  void commit_round(std::size_t new_atoms);
  void request_tests();

  std::vector<NodeId> news_;             ///< for the next round
  std::vector<std::uint32_t> round_of_;  ///< by node: the round in which it is news
  std::uint32_t round_ = 0;
  std::vector<Desk> desks_;  ///< by worker
};

}  // namespace credence
