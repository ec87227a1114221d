// The logarithm, sine and exponential that the draws need, to about one part in a million and only over the
// range that they use. Highway's own are exact to the last bit everywhere, and take twice as long.
// The polynomials interpolate at Chebyshev nodes.

/// The coefficients come from the constant up.
template <class... Rest>
HWY_INLINE Floats polynomial([[maybe_unused]] Floats x, float constant, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat(constant);
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, splat(constant));
  }
}

inline constexpr int mantissa_bits = 23;

/// For a positive, normal float. The error is relative, next to 1 too.
HWY_INLINE Floats logarithm(Floats value) {
  // Splits off a power of two, to leave a factor between the roots of 1/2 and of 2.
  const auto bits = hn::BitCast(integers, value);
  const auto least = hn::BitCast(integers, splat(std::numbers::sqrt2_v<float> / 2));
  const auto exponent = hn::ShiftRight<mantissa_bits>(bits - least);
  const Floats t = hn::BitCast(floats, bits - hn::ShiftLeft<mantissa_bits>(exponent)) - splat(1);
  const Floats slope = polynomial(t, 1.000001F, -0.50000877F, 0.33313563F, -0.24920336F, 0.20525444F,
                                  -0.1857384F, 0.11657806F);
  return hn::MulAdd(slope, t, hn::ConvertTo(floats, exponent) * splat(std::numbers::ln2_v<float>));
}

/// For an argument between -80 and 80. That of 0 is exactly 1.
HWY_INLINE Floats exponential(Floats value) {
  const Floats power = value * splat(std::numbers::log2e_v<float>);
  const auto whole = hn::NearestInt(power);
  const Floats factor = polynomial(power - hn::ConvertTo(floats, whole), 1.0F, 0.69312105F, 0.24022349F,
                                   0.055921976F, 0.0096663685F);
  return hn::BitCast(floats, hn::BitCast(integers, factor) + hn::ShiftLeft<mantissa_bits>(whole));
}

/// The sine of so many right angles, from -1 to 1.
HWY_INLINE Floats sine(Floats right_angles) {
  return right_angles *
         polynomial(right_angles * right_angles, 1.5707951F, -0.64592572F, 0.079500007F, -0.0043705859F);
}
