// Which derivations of one conclusion count, and how much, so that no evidence counts twice.
#pragma once

#include <optional>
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
    Appraisal appraisal;  ///< as its rivals have tempered it
    AtomId middle = AtomId::none;
    double belief = 1;  ///< the confidence of the two premises around its middle term
    double importance = 0;
    double mass = 1;          ///< of itself and the rivals that have tempered it
    double independence = 1;  ///< of the derivations before it
    double remainder = 1;     ///< the share of its cover that no narrower class takes
    double narrowness = 0;    ///< how far its class lies inside another's
    double weight = 1;        ///< in the merge, were it not for narrower classes

    [[nodiscard]] double confidence() const { return confidence_of(appraisal.count, 1); }
    [[nodiscard]] double cover() const { return appraisal.argument.cover; }
  };

  /// A derivation that would stand alone if it were better known, and its share of the estimate.
  struct Contender {
    Appraisal appraisal;
    double share;
  };

  void gather(Node& node);
  template <class Loses>
  void drop(Fate fate, const Loses& loses);
  bool temper(Candidate& winner, const Candidate& rival, double say);
  void let_exact_stand_alone();
  void keep_one_per_middle_term();
  [[nodiscard]] double nesting(const Candidate& narrow, const Candidate& wide);
  void let_narrower_classes_decide();
  void keep_independent(const Node& node);
  void summarise(Node& node);
  [[nodiscard]] double estimate_by_cases(const Node& node);

  DerivationGraph& graph_;
  const AtomSpace& space_;
  const ValuationSettings& settings_;
  Trails::Claims claims_;
  NarrowerClasses classes_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate*> claimants_;
  std::optional<Contender> contender_;
  bool is_plain_ = true;  ///< whether the estimate is simply the merge of the derivations that count
};

}  // namespace credence
