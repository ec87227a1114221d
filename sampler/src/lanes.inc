// The number type that the formulas run on: one float for each chain, in as many vectors as that takes.
// Each kernel includes the .inc files of this folder once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, chain_count>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr hn::RebindToSigned<FloatTag> integers;
inline constexpr std::size_t width = hn::MaxLanes(floats);

HWY_INLINE Floats splat(float value) { return hn::Set(floats, value); }

HWY_INLINE Floats load(const Draws& draws, std::size_t lane) { return hn::Load(floats, &draws.lanes[lane]); }
HWY_INLINE void store(Floats values, Draws& draws, std::size_t lane) {
  hn::Store(values, floats, &draws.lanes[lane]);
}

HWY_INLINE std::uint32_t bits_of(hn::Mask<FloatTag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(floats, mask, bytes.data());
  return bytes[0] | std::uint32_t{bytes[1]} << 8U;
}

class Lanes {
 public:
  Lanes() = default;
  // Not HWY_INLINE: the merges' implicit constructors call it, and GCC gives those no instruction set.
  explicit Lanes(double value) {
    for (Floats& part : parts_) part = splat(static_cast<float>(value));
  }
  // Vector by vector. GCC would copy the whole in 16-byte pieces, which the next load must wait for.
  Lanes(const Lanes& other) { *this = other; }
  Lanes& operator=(const Lanes& other) {
    for (std::size_t part = 0; part < part_count; ++part) parts_[part] = other.parts_[part];
    return *this;
  }
  ~Lanes() = default;
  HWY_INLINE explicit Lanes(const Draws& draws) {
    for (std::size_t part = 0; part < part_count; ++part) parts_[part] = load(draws, part * width);
  }

  HWY_INLINE void write(Draws& draws) const {
    for (std::size_t part = 0; part < part_count; ++part) store(parts_[part], draws, part * width);
  }

  [[nodiscard]] HWY_INLINE float total() const {
    Floats sum = parts_[0];
    for (std::size_t part = 1; part < part_count; ++part) sum = sum + parts_[part];
    return hn::GetLane(hn::SumOfLanes(floats, sum));
  }

  /// Applies `operation` to the matching vectors of each operand.
  template <class Operation, class... Operands>
  HWY_INLINE static Lanes map(const Operation& operation, const Operands&... operands) {
    Lanes result;
    for (std::size_t part = 0; part < part_count; ++part) {
      result.parts_[part] = operation(operands.parts_[part]...);
    }
    return result;
  }

 private:
  static constexpr std::size_t part_count = chain_count / width;

  Floats parts_[part_count];
};

HWY_INLINE Lanes operator+(const Lanes& left, const Lanes& right) {
  return Lanes::map([](Floats a, Floats b) HWY_ATTR { return a + b; }, left, right);
}
HWY_INLINE Lanes operator-(const Lanes& left, const Lanes& right) {
  return Lanes::map([](Floats a, Floats b) HWY_ATTR { return a - b; }, left, right);
}
HWY_INLINE Lanes operator*(const Lanes& left, const Lanes& right) {
  return Lanes::map([](Floats a, Floats b) HWY_ATTR { return a * b; }, left, right);
}
HWY_INLINE Lanes operator/(const Lanes& left, const Lanes& right) {
  return Lanes::map([](Floats a, Floats b) HWY_ATTR { return a / b; }, left, right);
}
HWY_INLINE Lanes min(const Lanes& left, const Lanes& right) {
  return Lanes::map([](Floats a, Floats b) HWY_ATTR { return hn::Min(a, b); }, left, right);
}
HWY_INLINE Lanes max(const Lanes& left, const Lanes& right) {
  return Lanes::map([](Floats a, Floats b) HWY_ATTR { return hn::Max(a, b); }, left, right);
}
HWY_INLINE Lanes sqrt(const Lanes& value) {
  return Lanes::map([](Floats a) HWY_ATTR { return hn::Sqrt(a); }, value);
}
HWY_INLINE Lanes if_positive(const Lanes& test, const Lanes& then, const Lanes& otherwise) {
  return Lanes::map([](Floats t, Floats a, Floats b) HWY_ATTR { return hn::IfThenElse(t > splat(0), a, b); },
                    test, then, otherwise);
}
