// From two classes' draws to the probability of a link between them, and of a survey of that link.
// Included once for each instruction set, after the sampler's lanes.inc and functions.inc.

HWY_INLINE Floats operator+(Floats left, float right) { return left + splat(right); }
HWY_INLINE Floats operator-(Floats left, float right) { return left - splat(right); }
HWY_INLINE Floats operator-(float left, Floats right) { return splat(left) - right; }
HWY_INLINE Floats operator*(float left, Floats right) { return splat(left) * right; }
HWY_INLINE Floats operator/(float left, Floats right) { return splat(left) / right; }

HWY_INLINE Floats clamped(Floats value, float low, float high) {
  return hn::Min(hn::Max(value, splat(low)), splat(high));
}

/// For any argument.
HWY_INLINE Floats safe_exponential(Floats value) { return exponential(clamped(value, -50, 50)); }

/// Keeps a probability where its logarithm and its inverse are finite.
HWY_INLINE Floats inside(Floats probability) { return clamped(probability, 1e-10F, 1 - 1e-7F); }

/// P(Z < x), with a small relative error in the lower tail. The polynomial is that of `erfcc` in Numerical
/// Recipes.
HWY_INLINE Floats normal_mass(Floats x) {
  const Floats z = (1 / std::numbers::sqrt2_v<float>)*hn::Abs(x);
  const Floats t = 1 / (0.5F * z + 1);
  const Floats series = polynomial(t, -1.26551223F, 1.00002368F, 0.37409196F, 0.09678418F, -0.18628806F,
                                   0.27886807F, -1.13520398F, 1.48851587F, -0.82215223F, 0.17087277F);
  const Floats tail = 0.5F * t * safe_exponential(series - z * z);
  return hn::IfThenElse(x < splat(0), tail, 1 - tail);
}

/// One vector of a class's draws.
struct ClassLanes {
  Floats loading[tuning::factors];
  Floats threshold;
  Floats rate;

  HWY_INLINE ClassLanes(const ClassDraws& draws, std::size_t lane)
      : threshold(load(draws.threshold, lane)), rate(load(draws.rate, lane)) {
    for (std::size_t factor = 0; factor < tuning::factors; ++factor)
      loading[factor] = load(draws.loading[factor], lane);
  }

  [[nodiscard]] HWY_INLINE Floats correlation(const ClassLanes& other) const {
    Floats sum = splat(0);
    for (std::size_t factor = 0; factor < tuning::factors; ++factor)
      sum = hn::MulAdd(loading[factor], other.loading[factor], sum);
    return clamped(sum, -0.99999F, 0.99999F);
  }
};

/// The mass that two classes share, as a share of the gap between the least and the most that their base
/// rates allow. Every link between them is a function of this one number, so all of them agree and obey those
/// bounds.
struct Overlap {
  Floats first_rate;
  Floats second_rate;
  Floats least;
  Floats gap;
  Floats share;
  Floats slope;  ///< of the share, in the correlation

  /// Integrates the bivariate normal density from independence up to the correlation (Plackett's identity),
  /// by five-point Lobatto quadrature in the tangent of half its arcsine.
  HWY_INLINE Overlap(const ClassLanes& first, const ClassLanes& second)
      : first_rate(first.rate),
        second_rate(second.rate),
        least(hn::Max(first.rate + second.rate - 1, splat(0))),
        gap(hn::Min(hn::Min(first.rate, second.rate), 1 - hn::Max(first.rate, second.rate))) {
    const Floats correlation = first.correlation(second);
    const Floats cosine = hn::Sqrt(1 - correlation * correlation);
    const Floats end = correlation / (cosine + 1);
    const Floats squares = -0.5F * (first.threshold * first.threshold + second.threshold * second.threshold);
    const Floats product = 2 * first.threshold * second.threshold;
    const auto integrand = [&](Floats x) HWY_ATTR {
      const Floats plus = hn::MulAdd(x, x, splat(1));
      const Floats minus_squared = (2 - plus) * (2 - plus);
      const Floats inverse = 1 / (minus_squared * plus);
      const Floats exponent = plus * plus * hn::MulAdd(squares, plus, product * x) * inverse;
      return safe_exponential(exponent) * minus_squared * inverse;
    };
    const Floats last = integrand(end);
    const Floats sum = (1.0F / 20) * (exponential(squares) + last) + (16.0F / 45) * integrand(0.5F * end) +
                       (49.0F / 180) * (integrand(0.17267316F * end) + integrand(0.82732684F * end));
    const Floats per_gap = 1 / gap;
    const Floats both = hn::MulAdd(first.rate, second.rate, std::numbers::inv_pi_v<float> * end * sum);
    share = (1 - 2 * tuning::least_share) * clamped((both - least) * per_gap, 0, 1) + tuning::least_share;
    slope = std::numbers::inv_pi_v<float> * last * per_gap / (cosine * (cosine + 1));
  }

  /// What the closeness is multiplied by. A small class is more often a special case than a large one.
  [[nodiscard]] HWY_INLINE Floats steadiness(const Scatter& scatter) const {
    return hn::Sqrt((1 / scatter.usual_size) * gap);
  }
};

/// The strength of a link where the overlap has a given share.
struct Strength {
  Floats value;
  Floats slope;  ///< in the share

  /// The link's first class is the overlap's second if it `is_reversed`.
  HWY_INLINE Strength(const Overlap& overlap, Floats share, Measure measure, bool is_reversed = false) {
    const Floats first = is_reversed ? overlap.second_rate : overlap.first_rate;
    const Floats second = is_reversed ? overlap.first_rate : overlap.second_rate;
    const Floats both = hn::MulAdd(share, overlap.gap, overlap.least);
    if (measure == Measure::Similarity) {
      const Floats per_either = 1 / (first + second - both);
      value = both * per_either;
      slope = overlap.gap * (first + second) * per_either * per_either;
    } else {
      const bool is_given = measure == Measure::Given;
      const Floats per_condition = 1 / (is_given ? first : first - 1);
      value = (is_given ? both : both - second) * per_condition;
      slope = overlap.gap * per_condition;
    }
    value = inside(value);
  }

  /// One more than the count of a Beta over the strength, as a multiple of the same for the share, where both
  /// stand for one spread.
  [[nodiscard]] HWY_INLINE Floats count_ratio(Floats share) const {
    return value * (1 - value) / (slope * slope * hn::Max(share * (1 - share), splat(1e-7F)));
  }
};

/// The beta-binomial probability of a survey, over its binomial probability at its own frequency. It is
/// written with Gosper's form of Stirling's formula, in which large counts cancel before they are rounded.
class SurveyChance {
 public:
  HWY_INLINE SurveyChance(const Survey& survey, const Strength& strength, Floats share)
      : hits_(splat(survey.hits)),
        misses_(splat(survey.misses)),
        p_(strength.value),
        q_(1 - p_),
        per_p_(1 / p_),
        per_q_(1 / q_),
        ratio_(strength.count_ratio(share)) {
    const float size = survey.hits + survey.misses;
    const auto part = [&](float count, Floats chance) HWY_ATTR {
      return count > 1e-20F ? count * logarithm((size / count) * chance) : splat(0);
    };
    binomial_ = part(survey.hits, p_) + part(survey.misses, q_);
  }

  struct Point {
    Floats log_chance;
    Floats slope;  ///< in the strength, to a few percent
  };

  /// The count of the Beta over the strength.
  [[nodiscard]] HWY_INLINE Floats count_at(Floats closeness) const {
    return hn::Min(hn::Max((closeness + 1) * ratio_ - 1, hn::Min(closeness, splat(1))),
                   splat(tuning::greatest_count));
  }

  [[nodiscard]] HWY_INLINE Point at(Floats closeness) const {
    constexpr float sixth = 1.0F / 6;
    const Floats count = count_at(closeness);
    const Floats a = count * p_;
    const Floats b = count * q_;
    const Floats total = count + hits_ + misses_;
    const Floats per_total = 1 / total;
    const Floats up = logarithm((a + hits_) * per_total * per_p_);
    const Floats down = logarithm((b + misses_) * per_total * per_q_);
    const Floats kept = count * per_total;
    const Floats roots = (a + hits_ + sixth) * (b + misses_ + sixth) * (count + sixth) * kept * kept /
                         ((a + sixth) * (b + sixth) * (total + sixth));
    // What the digamma function lacks of the logarithm.
    const auto lack = [&](Floats x) HWY_ATTR {
      return (0.5F * x + sixth) * hn::ApproximateReciprocal(x * (x + sixth));
    };
    return {binomial_ + (a + hits_ - 1) * up + (b + misses_ - 1) * down + 0.5F * logarithm(roots),
            count * (up - down + lack(a) - lack(a + hits_) - lack(b) + lack(b + misses_))};
  }

 private:
  Floats hits_;
  Floats misses_;
  Floats p_;
  Floats q_;
  Floats per_p_;
  Floats per_q_;
  Floats ratio_;
  Floats binomial_;
};

/// A pair keeps close to the factors, or is an exception.
struct Mixture {
  Floats log_chance;
  Floats stray_share;  ///< given the survey

  HWY_INLINE Mixture(Floats if_close, Floats if_stray, Floats prior_share) {
    const Floats lesser = safe_exponential(hn::Neg(hn::Abs(if_close - if_stray)));
    const auto is_close = if_close > if_stray;
    const Floats stray = prior_share * hn::IfThenElse(is_close, lesser, splat(1));
    const Floats sum = hn::MulAdd(1 - prior_share, hn::IfThenElse(is_close, splat(1), lesser), stray);
    log_chance = hn::Max(if_close, if_stray) + logarithm(sum);
    stray_share = stray / sum;
  }
};
