// Random numbers without state: each is a hash of an atom's key, a chain and its place in their stream.
// So a draw does not depend on which thread makes it, nor on which others share its vector.

using WordTag = hn::RebindToUnsigned<FloatTag>;
using Words = hn::Vec<WordTag>;
inline constexpr WordTag words;

/// The places in a stream. The last three recur for each attempt at a pair of gamma variates.
enum Place : std::uint32_t {
  ForShape,
  ForKeeping,
  ForSmallAlpha,
  ForSmallBeta,
  ForRadius,
  ForAngle,
  ForAcceptance
};
inline constexpr std::uint32_t places_per_attempt = 3;

/// One stream for each element of a vector.
class Streams {
 public:
  HWY_INLINE Streams(Words low_key, Words high_key, Words chains)
      : counter_(low_key + chains * hn::Set(words, stride)), key_(high_key) {}

  /// The streams of one key, from `first_chain` on.
  HWY_INLINE Streams(std::uint64_t key, std::size_t first_chain)
      : Streams(hn::Set(words, static_cast<std::uint32_t>(key)),
                hn::Set(words, static_cast<std::uint32_t>(key >> 32U)),
                hn::Iota(words, static_cast<std::uint32_t>(first_chain))) {}

  /// The multipliers are from Chris Wellons's search for 32-bit mixers of low bias.
  [[nodiscard]] HWY_INLINE Words bits(std::uint32_t place) const {
    Words mixed = counter_ + hn::Set(words, place * std::uint32_t{chain_count} * stride);
    mixed = hn::Xor(mixed, hn::ShiftRight<16>(mixed)) * hn::Set(words, 0x21f0aaadU);
    mixed = hn::Xor3(mixed, hn::ShiftRight<15>(mixed), key_) * hn::Set(words, 0x735a2d97U);
    return hn::Xor(mixed, hn::ShiftRight<15>(mixed));
  }

  /// Strictly between 0 and 1.
  [[nodiscard]] HWY_INLINE Floats uniform(std::uint32_t place) const {
    return to_uniform<mantissa_bits>(bits(place));
  }

  /// The middle of the interval that the top bits of `word` pick.
  template <int bit_count>
  HWY_INLINE static Floats to_uniform(Words word) {
    constexpr float unit = 1.0F / (1U << bit_count);
    const Floats steps = hn::ConvertTo(floats, hn::BitCast(integers, hn::ShiftRight<32 - bit_count>(word)));
    return hn::MulAdd(steps, splat(unit), splat(unit / 2));
  }

 private:
  static constexpr std::uint32_t stride = 0x9e3779b9U;

  Words counter_;
  Words key_;
};

using TwoVectors = std::array<Floats, 2>;

/// By the Box-Muller transform. The angle covers half a turn, and a spare bit gives the cosine its sign.
HWY_INLINE TwoVectors normal_pair(const Streams& streams, std::uint32_t attempt) {
  const Floats radius =
      hn::Sqrt(splat(-2) * logarithm(streams.uniform(ForRadius + places_per_attempt * attempt)));
  const Words bits = streams.bits(ForAngle + places_per_attempt * attempt);
  const Floats angle = hn::MulSub(Streams::to_uniform<mantissa_bits>(bits), splat(2), splat(1));
  const Floats cosine =
      hn::Xor(sine(splat(1) - hn::Abs(angle)), hn::BitCast(floats, hn::ShiftLeft<31>(bits)));
  return {radius * sine(angle), radius * cosine};
}

HWY_INLINE Draws uniform_draws(std::uint64_t key, Place place) {
  Draws draws;
  for (std::size_t lane = 0; lane < chain_count; lane += width) {
    store(Streams(key, lane).uniform(place), draws, lane);
  }
  return draws;
}

/// From a histogram that is flat within each bin. `edges` are its running sums.
HWY_INLINE Draws histogram_draws(std::uint64_t key, std::span<const float> edges) {
  Draws draws = uniform_draws(key, ForShape);
  for (float& draw : draws.lanes) {
    const float mass = draw * edges.back();
    const auto bin =
        static_cast<std::size_t>(std::lower_bound(edges.begin(), edges.end(), mass) - edges.begin());
    const float before = bin > 0 ? edges[bin - 1] : 0;
    draw = (static_cast<float>(bin) + (mass - before) / (edges[bin] - before)) /
           static_cast<float>(edges.size());
  }
  return draws;
}
