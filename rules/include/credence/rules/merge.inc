// How the derivations of one conclusion become one estimate, and how that meets the evidence.
// Included as arithmetic.inc describes. Each merge takes add(argument, polarity, weight), then gives
// estimate().

/// Stops the odds of a sure argument short of infinity.
inline constexpr double least_doubt = 1e-7;

template <class T>
T odds(T probability) {
  return probability / max(T(1) - probability, T(least_doubt));
}

/// Where arguments stand for the same evidence, each is only a part of one argument.
template <class T>
struct Part {
  T share = T(1);     ///< the shares of those that stand for the same evidence sum to 1
  T presence = T(1);  ///< 1 for the strongest of them, and 0 for one that has just lost its place
};

/// With a base rate, each argument counts as the evidence that would move the base rate to its value.
/// One that only repeats the base rate changes nothing.
template <class T>
class LiftMerge {
 public:
  explicit LiftMerge(T base) : base_(base) {}

  /// Positive for the conclusion, and negative against it.
  [[nodiscard]] T evidence_of(const Argument<T>& argument, T weight) const {
    const T lift = weight * (argument.value() - base_);
    const T value = base_ + lift;
    return lift / max(if_positive(lift, T(1) - value, value), T(least_doubt));
  }

  void add(const Argument<T>& argument, Polarity /*polarity*/, T weight, const Part<T>& part = {}) {
    const T evidence = evidence_of(argument, weight);
    const T raises = max(evidence, T(0));
    const T lowers = min(evidence, T(0));
    for_squared_ = for_squared_ + part.share * raises * raises;
    against_squared_ = against_squared_ + part.share * lowers * lowers;
  }

  [[nodiscard]] T estimate() const {
    const T support = sqrt(for_squared_);
    return (base_ + support) / (T(1) + support + sqrt(against_squared_));
  }

 private:
  T base_;
  T for_squared_ = T(0);
  T against_squared_ = T(0);
};

/// Without a base rate, classes are averaged and the reasons on each side add up. The three results then
/// vote, each with the odds of what it claims.
template <class T>
class VoteMerge {
 public:
  void add(const Argument<T>& argument, Polarity polarity, T weight, const Part<T>& part = {}) {
    const T cover = weight * argument.cover;
    weight_ = weight_ + part.share * weight;
    otherwise_sum_ = otherwise_sum_ + part.share * weight * argument.otherwise;
    if (polarity == Polarity::For) {
      support_.add(cover, argument.given, part);
    } else if (polarity == Polarity::Against) {
      doubt_.add(cover, T(1) - argument.given, part);
    } else {
      class_cover_ = max(class_cover_, part.presence * cover);
      class_weight_ = class_weight_ + part.share * cover;
      class_sum_ = class_sum_ + part.share * cover * argument.given;
    }
  }

  [[nodiscard]] T estimate() const {
    const T support = sqrt(support_.odds_squared);
    const T doubt = sqrt(doubt_.odds_squared);
    const T given = fraction(class_sum_, class_weight_);
    const T otherwise = fraction(otherwise_sum_, weight_);
    const T by_support = support / (T(1) + support) + (T(1) - support_.cover) * otherwise;
    const T by_doubt = max(T(0), doubt_.cover - doubt / (T(1) + doubt)) + (T(1) - doubt_.cover) * otherwise;
    const T by_class = class_cover_ * given + (T(1) - class_cover_) * otherwise;
    // A side whose rules all have strength 0 still speaks when it is alone.
    const T support_vote = support + T(least_doubt) * support_.cover;
    const T doubt_vote = doubt + T(least_doubt) * doubt_.cover;
    const T class_vote = odds(class_cover_ * max(given, T(1) - given));
    return fraction(support_vote * by_support + doubt_vote * by_doubt + class_vote * by_class,
                    support_vote + doubt_vote + class_vote);
  }

 private:
  struct Reasons {
    T cover = T(0);
    T odds_squared = T(0);

    void add(T reason_cover, T strength, const Part<T>& part) {
      const T reason = odds(reason_cover * strength);
      cover = max(cover, part.presence * reason_cover);
      odds_squared = odds_squared + part.share * reason * reason;
    }
  };

  Reasons support_;
  Reasons doubt_;
  T class_cover_ = T(0);
  T class_weight_ = T(0);
  T class_sum_ = T(0);
  T weight_ = T(0);
  T otherwise_sum_ = T(0);
};

/// The plain mean, which for one derivation is its own value.
template <class T>
class AverageMerge {
 public:
  void add(const Argument<T>& argument, Polarity /*polarity*/, T weight, const Part<T>& part = {}) {
    sum_ = sum_ + part.share * weight * argument.value();
    weight_ = weight_ + part.share * weight;
  }

  [[nodiscard]] T estimate() const { return fraction(sum_, weight_); }

 private:
  T sum_ = T(0);
  T weight_ = T(0);
};

/// Calls `add_all` with the merge of that kind, and gives its estimate.
template <class T, class AddAll>
T merged_estimate(Merge kind, T base, const AddAll& add_all) {
  const auto run = [&](auto merge) {
    add_all(merge);
    return merge.estimate();
  };
  if (kind == Merge::Lift) return run(LiftMerge<T>(base));
  if (kind == Merge::Vote) return run(VoteMerge<T>());
  return run(AverageMerge<T>());
}

/// The average of evidence and estimate, where `share` is the estimate's part of the two counts.
template <class T>
T blend(T told, T estimate, T share, Monotonicity monotonicity) {
  const T average = (T(1) - share) * told + share * estimate;
  if (monotonicity == Monotonicity::Up) return max(told, average);
  if (monotonicity == Monotonicity::Down) return min(told, average);
  return average;
}
