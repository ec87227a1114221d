// Which derivations of one conclusion count, and how much, so that no evidence counts twice.
#pragma once

#include <optional>
#include <vector>

#include "credence/rules/valuation.hpp"
#include "valuation/narrower_classes.hpp"
#include "valuation/trails.hpp"

namespace credence {

/// The merge that several derivations of the node get.
[[nodiscard]] Merge merge_for(const AtomSpace& space, const Node& node);

/// The working memory of one thread. No decision rests on the order of two derivations that are tied, so the
/// estimate is continuous in the premises.
class Selection {
 public:
  Selection(DerivationGraph& graph, const AtomSpace& space, const ValuationSettings& settings,
            const Trails& trails);

  /// Decides the statuses of the node's derivations, whose premises have their values, and moves those that
  /// are heard to the front. Each comes with the share of its confidence that is admitted as its `weight`.
  /// Sets the node's merge, monotonicity, estimate count and worth, and returns the estimate.
  double select(Node& node);

 private:
  /// A weighted average of appraisals, whose value is the average of their values.
  class Average {
   public:
    void add(const Appraisal& appraisal, double weight);
    [[nodiscard]] double mass() const { return mass_; }
    [[nodiscard]] Appraisal mean() const;

   private:
    double mass_ = 0;
    double cover_ = 0;
    double inside_ = 0;
    double outside_ = 0;
    double doubt_ = 0;  ///< one less the confidence
    double worth_doubt_ = 0;
  };

  struct Candidate {
    Derivation* derivation;
    const Rule* rule;
    Appraisal appraisal;  ///< as its rivals have tempered it
    AtomId middle = AtomId::none;
    double belief = 1;  ///< the confidence of the two premises around its middle term
    double importance = 0;
    double standing = 1;        ///< what the clearly stronger derivations that share its facts leave of it
    Average rivals{};           ///< those that share its facts and are about as strong
    bool is_stood_for = false;  ///< by a stronger rival, which the sampler runs in its place
    scalar::Part<double> part{};
    double remainder = 1;   ///< the share of its cover that no narrower class takes
    double narrowness = 0;  ///< how far its class lies inside another's
    double weight = 1;      ///< in the merge, were it not for narrower classes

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
  void drop(Status status, const Loses& loses);
  void let_exact_stand_alone();
  void keep_one_per_middle_term();
  [[nodiscard]] double nesting(const Candidate& narrow, const Candidate& wide);
  void let_narrower_classes_decide();
  void rank_by_importance(const Node& node);
  void meet_claimants(Candidate& candidate);
  void use_each_trail_once();
  void summarise(Node& node);
  [[nodiscard]] double estimate_by_cases(const Node& node);

  DerivationGraph& graph_;
  const AtomSpace& space_;
  const ValuationSettings& settings_;
  Trails::Claims claims_;
  NarrowerClasses classes_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate*> claimants_;  ///< in the order of `claims_`
  std::optional<Contender> contender_;
  bool is_plain_ = true;  ///< whether the estimate is simply the merge of the derivations that count
};

}  // namespace credence
