// Decisions: the action whose loss, averaged over what a learner predicts, is least.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "credence/induction/learned.hpp"

namespace credence {

struct Loss {
  std::string action;
  std::string outcome;  ///< "*" stands for every outcome that the action does not list
  double loss = 0;
  Position position;  ///< for messages
};

/// A plain value.
class LossTable {
 public:
  /// Throws an Error unless every action has one finite loss for each outcome that any action lists.
  explicit LossTable(std::span<const Loss> losses);
  /// From a TSV or CSV file of action, outcome and loss. A header may name them in any order.
  [[nodiscard]] static LossTable read(const std::string& path);

  /// Those that it names.
  [[nodiscard]] std::vector<std::string> outcomes() const;

  /// Adds the decisions to `learned`. For questions of yes or no, the outcomes are "yes" and "no", and each
  /// prediction gets a decision. Among rivals there is one decision, and an outcome is an item, or its name
  /// before the parenthesis. Rivals that the table leaves out are taken not to happen.
  void decide(Learned& learned) const;

 private:
  struct Action {
    std::string name;
    std::map<std::string, double> losses;  ///< by outcome
  };

  [[nodiscard]] std::map<std::string, double> shares_of(std::span<const Prediction> outcomes) const;
  [[nodiscard]] Decision weigh(const std::map<std::string, double>& shares) const;

  std::vector<Action> actions_;
  std::map<std::string, Position> outcomes_;  ///< where each is first named
};

}  // namespace credence
