// The pieces of probability that formulas share.
//
// The .inc files of this folder are written once for any number type T: double for the chainers, a vector of
// draws for the sampler. They have no include guard and no namespace because the sampler compiles them again
// for each instruction set; see formulas.hpp. T has + - * /, is built from a double, and has min, max, sqrt
// and if_positive(test, then, otherwise).

/// Keeps divisions finite. It is far below any strength that means something, and its square fits a float.
inline constexpr double tiny = 1e-15;

using merging::prior_rate;

template <class T>
T clamp_between(T value, T low, T high) {
  return min(max(value, low), high);
}

/// `part / whole` as a probability.
template <class T>
T fraction(T part, T whole) {
  return clamp_between(part / max(whole, T(tiny)), T(0), T(1));
}

/// P(A|B) from P(B|A).
template <class T>
T inverse(T a, T b, T ab) {
  return fraction(ab * a, b);
}

/// P(B|not A) from P(B|A).
template <class T>
T outside(T a, T b, T ab) {
  return fraction(b - a * ab, T(1) - a);
}

/// P(B|A) from the similarity of A and B.
template <class T>
T conditional_of(T a, T b, T similarity) {
  return fraction((a + b) * similarity, a * (T(1) + similarity));
}

template <class T>
T similarity_of(T ab, T ba) {
  return fraction(ab * ba, ab + ba - ab * ba);
}

/// P(A and B) from one measure of the two, held within what their base rates allow.
template <class T>
T overlap_of(classes::Measure measure, T a, T b, T strength) {
  const T both = measure == classes::Measure::Given      ? strength * a
                 : measure == classes::Measure::GivenNot ? b - strength * (T(1) - a)
                                                         : strength * (a + b) / (T(1) + strength);
  return clamp_between(both, max(a + b - T(1), T(0)), min(a, b));
}

/// What a derivation says: a condition that holds with probability `cover` makes the conclusion hold with
/// probability `given`; elsewhere it holds with probability `otherwise`.
template <class T>
struct Argument {
  T cover;
  T given;
  T otherwise;

  [[nodiscard]] T value() const { return cover * given + (T(1) - cover) * otherwise; }
};

template <class T>
Argument(T, T, T) -> Argument<T>;

template <class T>
Argument<T> outright(T value) {
  return {T(1), value, T(0)};
}

/// A→C through B, where A and C are independent given B and given not B.
template <class T>
Argument<T> through(T b, T c, T ab, T bc) {
  return {ab, bc, outside(b, c, bc)};
}

/// The strengths that a formula reads. `Source` maps a NodeId to a T.
template <class T, class Source>
struct Premises {
  using Number = T;

  std::span<const Input> inputs;
  const Source& source;
  const T& subject;  ///< the base rate of the conclusion's subject, or 0
  const T& base;     ///< the conclusion's base rate, or `prior_rate`

  T operator[](std::size_t place) const { return source(inputs[place].node()); }

  /// As `[]`, for a premise that may be negated.
  [[nodiscard]] T literal(std::size_t place) const {
    return inputs[place].kind() == Input::Kind::NegatedNode ? T(1) - (*this)[place] : (*this)[place];
  }
};
