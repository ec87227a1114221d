// Which derivations of one conclusion count, so that no evidence counts twice.
#pragma once

#include <vector>

#include "credence/rules/valuation.hpp"
#include "narrower_classes.hpp"
#include "trails.hpp"

namespace credence {

/// The working memory of one thread.
class Selection {
 public:
  Selection(DerivationGraph& graph, const AtomSpace& space, const ValuationSettings& settings,
            const Trails& trails);

  /// Decides the fates of the node's derivations, whose premises have their values, and moves those that
  /// count to the front. Sets the node's merge, pull, estimate count and worth, and returns the estimate.
  double select(Node& node);

 private:
  struct Candidate {
    Derivation* derivation;
    const Rule* rule;
    Appraisal appraisal;
    AtomId middle = AtomId::none;
    double importance = 0;

    [[nodiscard]] double confidence() const { return confidence_of(appraisal.count, 1); }
  };

  void gather(Node& node);
  template <class Loses>
  void drop(Fate fate, const Loses& loses);
  void let_exact_stand_alone();
  void keep_one_per_middle_term();
  void let_narrower_classes_decide();
  void keep_independent(const Node& node);
  void summarise(Node& node);

  DerivationGraph& graph_;
  const AtomSpace& space_;
  const ValuationSettings& settings_;
  Trails::Claims claims_;
  NarrowerClasses classes_;
  std::vector<Candidate> candidates_;
};

}  // namespace credence
