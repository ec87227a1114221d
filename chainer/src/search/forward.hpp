// Everything that follows, in parallel rounds that each join only what the last one found.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "search/search.hpp"

namespace credence {

class ForwardSearch final : public Search {
 public:
  ForwardSearch(const Program& program, const ChainSettings& settings, const Premises& premises,
                const RunControl& control);
  ~ForwardSearch() override;

  void want(AtomId /*atom*/, Grade /*grade*/) override {}
  std::vector<AtomId> estimate(const logic::Signature& signature, std::span<const AtomId> goals) override;
  [[nodiscard]] bool needs_premises() const override { return true; }
  void announce(NodeId node) override;

 private:
  class Worker;
  struct Quota;
  /// What a worker keeps from one task to the next.
  struct alignas(64) Desk {
    std::vector<Draft> drafts;
    InputPool* pool = nullptr;
    Sieve sieve;
  };

  void chain() override;
  void announce_premises();
  /// Returns false if the round does not fit the budget.
  bool join_round(std::vector<NodeId>& news);
  [[nodiscard]] bool is_news(NodeId node) const {
    return index_of(node) < round_of_.size() && round_of_[index_of(node)] == round_;
  }
  void commit_round(std::size_t new_atoms);

  std::vector<NodeId> news_;             ///< for the next round
  std::vector<std::uint32_t> round_of_;  ///< by node: the round in which it is news
  std::uint32_t round_ = 0;
  std::vector<Desk> desks_;                                                   ///< by worker
  std::optional<std::map<logic::Signature, std::vector<AtomId>>> estimates_;  ///< those not yet handed out
};

}  // namespace credence
