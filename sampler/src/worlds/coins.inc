// A set of worlds in vectors, and the toss of a coin in all of them at once.

class Bits {
 public:
  HWY_INLINE explicit Bits(const WorldBits& worlds) {
    for (std::size_t part = 0; part < part_count; ++part)
      parts_[part] = hn::Load(words, &worlds.words[part * width]);
  }

  /// `make(lane)` gives the vector that begins at that lane.
  template <class Make>
  HWY_INLINE static Bits by_lane(const Make& make) {
    Bits bits;
    for (std::size_t part = 0; part < part_count; ++part) bits.parts_[part] = make(part * width);
    return bits;
  }
  HWY_INLINE static Bits filled(std::uint32_t word) {
    return by_lane([&](std::size_t /*lane*/) HWY_ATTR { return hn::Set(words, word); });
  }

  HWY_INLINE void write(WorldBits& worlds) const {
    for (std::size_t part = 0; part < part_count; ++part)
      hn::Store(parts_[part], words, &worlds.words[part * width]);
  }

  [[nodiscard]] HWY_INLINE bool any() const {
    Words all = parts_[0];
    for (std::size_t part = 1; part < part_count; ++part) all = hn::Or(all, parts_[part]);
    return !hn::AllTrue(words, all == hn::Zero(words));
  }

  HWY_INLINE Bits operator&(const Bits& other) const {
    return by_lane([&](std::size_t lane) HWY_ATTR { return hn::And(at(lane), other.at(lane)); });
  }
  HWY_INLINE Bits operator|(const Bits& other) const {
    return by_lane([&](std::size_t lane) HWY_ATTR { return hn::Or(at(lane), other.at(lane)); });
  }
  HWY_INLINE Bits operator^(const Bits& other) const {
    return by_lane([&](std::size_t lane) HWY_ATTR { return hn::Xor(at(lane), other.at(lane)); });
  }
  [[nodiscard]] HWY_INLINE Bits without(const Bits& other) const {
    return by_lane([&](std::size_t lane) HWY_ATTR { return hn::AndNot(other.at(lane), at(lane)); });
  }

 private:
  static constexpr std::size_t part_count = chain_count / width;

  Bits() = default;
  [[nodiscard]] HWY_INLINE Words at(std::size_t lane) const { return parts_[lane / width]; }

  Words parts_[part_count];
};

HWY_INLINE Lanes count_by_chain(const WorldBits& worlds) {
  Draws counts;
  for (std::size_t lane = 0; lane < chain_count; lane += width) {
    const Words count = hn::PopulationCount(hn::Load(words, &worlds.words[lane]));
    store(hn::ConvertTo(floats, hn::BitCast(integers, count)), counts, lane);
  }
  return Lanes(counts);
}

/// The binary digits of a uniform number that each world has to itself. They decide all but one world in 512,
/// and the worlds of a chain share the later ones. That leaves every chance exact, and needs no loop for the
/// last few.
inline constexpr std::uint32_t own_digits = 9;

/// The worlds whose uniform number is below the chance. One random word holds one digit of 32 such numbers,
/// and the comparison runs from the last digit to the first.
HWY_INLINE Bits is_below(std::uint64_t key, const Lanes& chance) {
  Draws chances;
  chance.write(chances);
  return Bits::by_lane([&](std::size_t lane) HWY_ATTR {
    const Streams streams(key, lane);
    const Floats own = load(chances, lane);
    const auto threshold = hn::ConvertTo(integers, hn::Min(own, splat(1)) * splat(0x1p30F));
    const auto shared = hn::BitCast(integers, hn::ShiftRight<2 + own_digits>(streams.bits(own_digits)));
    const auto rest = hn::And(threshold, hn::Set(integers, (1 << (30 - own_digits)) - 1));
    Words below = hn::BitCast(words, hn::VecFromMask(integers, shared < rest));
#pragma GCC unroll 16
    for (std::uint32_t digit = own_digits; digit-- > 0;) {
      const auto is_one =
          hn::BitCast(words, hn::BroadcastSignBit(hn::ShiftLeftSame(threshold, static_cast<int>(2 + digit))));
      // A random 1 stands for the digit 0. Below, then, is the majority of the three.
      const Words random = streams.bits(digit);
      below = hn::OrAnd(hn::And(below, random), is_one, hn::Or(below, random));
    }
    return hn::Or(below, hn::BitCast(words, hn::BroadcastSignBit(hn::ShiftLeft<1>(threshold))));
  });
}
