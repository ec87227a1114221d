// Beta draws for a batch of atoms, as X / (X + Y) of two gamma variates by Marsaglia and Tsang's method.
//
// A rejection loop would hold all chains up for the one that fails. So each gets one attempt, judged by a
// bound that needs no logarithm, and the few that it leaves in doubt are gathered and settled together.

/// An attempt at a gamma variate whose shape is at least 1.
class GammaAttempt {
 public:
  HWY_INLINE GammaAttempt(Floats shape, Floats normal, Floats uniform)
      : d_(hn::IfThenElse(shape < splat(1), shape + splat(2.0F / 3), shape - splat(1.0F / 3))),
        t_(normal / hn::Sqrt(splat(9) * d_)),
        uniform_(uniform) {}

  [[nodiscard]] HWY_INLINE Floats value() const {
    const Floats root = splat(1) + t_;
    return d_ * root * root * root;
  }

  /// The log of the chance of acceptance is 3d (ln(1 + t) - t + t²/2 - t³/3), which is at least
  /// -3d t⁴ / (4 min(1, 1 + t)). That bound misses about 0.03 / d of the attempts.
  [[nodiscard]] HWY_INLINE auto surely_accepted() const {
    const Floats square = t_ * t_;
    return (splat(1) - uniform_) * hn::Min(splat(1), splat(1) + t_) > splat(0.75F) * d_ * square * square;
  }

  [[nodiscard]] HWY_INLINE auto accepted() const {
    const Floats root = splat(1) + t_;
    const Floats series = t_ * hn::MulAdd(t_, hn::MulAdd(t_, splat(1.0F / 3), splat(-0.5F)), splat(1));
    const Floats log_chance = splat(3) * d_ * (logarithm(hn::Max(root, splat(1e-30F))) - series);
    return hn::Or(surely_accepted(), hn::And(root > splat(0), logarithm(uniform_) < log_chance));
  }

 private:
  Floats d_;
  Floats t_;
  Floats uniform_;
};

/// One vector for X and one for Y.
HWY_INLINE TwoVectors uniform_pair(const Streams& streams, std::uint32_t attempt) {
  const Words halves = streams.bits(ForAcceptance + places_per_attempt * attempt);
  return {Streams::to_uniform<16>(halves), Streams::to_uniform<16>(hn::ShiftLeft<16>(halves))};
}

/// For draws whose parameters are read in order, which the processor foresees by itself.
struct NoFetcher {
  template <std::size_t count>
  void some() {}
};

class BetaBatch {
 public:
  static constexpr std::size_t capacity = 16;

  /// Asks for draws from Beta(mean * count, (1 - mean) * count), which `draw` will put in `result`.
  HWY_INLINE void add(const Lanes& mean, float count, std::uint64_t key, Draws& result) {
    add(mean, Lanes(count), key, result);
  }
  HWY_INLINE void add(const Lanes& mean, const Lanes& count, std::uint64_t key, Draws& result) {
    Request& request = requests_[size_++];
    max(mean * count, Lanes(least_shape)).write(request.shapes[0]);
    max((Lanes(1) - mean) * count, Lanes(least_shape)).write(request.shapes[1]);
    request.key = key;
    request.doubts = ~0U >> (32 - 2 * chain_count);
    request.result = &result;
  }

  /// Answers the requests, and empties the batch. Short loops let the processor overlap several requests.
  template <class Fetch>
  void draw(Fetch& fetch) {
    const std::span requests(requests_.data(), std::exchange(size_, 0));
    const auto for_each = [&](const auto& phase) HWY_ATTR {
      for (Request& request : requests) {
        fetch.template some<4>();
        for (std::size_t lane = 0; lane < chain_count; lane += width) phase(request, lane);
      }
    };
    for_each([](Request& request, std::size_t lane) HWY_ATTR { draw_normals(request, lane); });
    for_each([](Request& request, std::size_t lane) HWY_ATTR { attempt(request, lane); });
    settle_doubts(requests);
    for_each([](Request& request, std::size_t lane) HWY_ATTR { find_debt(request, lane); });
    for_each([](Request& request, std::size_t lane) HWY_ATTR { divide(request, lane); });
  }

 private:
  static constexpr double least_shape = 1e-30;
  /// A smaller draw is 0, which keeps slow subnormal numbers out of the formulas.
  static constexpr float least_draw = 1e-18F;

  /// Enough to make a draw 0 or 1.
  static constexpr float greatest_debt = 60;

  struct Request {
    std::array<Draws, 2> shapes;
    std::array<Draws, 2> variates;  ///< normal at first, then gamma
    Draws debt;                     ///< the log of the factor that Y / X still lacks
    std::uint64_t key;
    Draws* result;
    std::uint32_t doubts;  ///< a bit for each chain of X, then for each of Y
  };

  /// Gamma variates in doubt, one in each element.
  struct Doubts {
    alignas(64) std::array<float, width> shapes{};
    alignas(64) std::array<std::uint32_t, width> low_keys{};
    alignas(64) std::array<std::uint32_t, width> high_keys{};
    alignas(64) std::array<std::uint32_t, width> bits{};
    std::array<float*, width> gammas{};
    std::size_t size = 0;
  };

  HWY_INLINE static void draw_normals(Request& request, std::size_t lane) {
    const TwoVectors normals = normal_pair(Streams(request.key, lane), 0);
    for (std::size_t side = 0; side < 2; ++side) store(normals[side], request.variates[side], lane);
  }

  HWY_INLINE static void attempt(Request& request, std::size_t lane) {
    const TwoVectors uniforms = uniform_pair(Streams(request.key, lane), 0);
    for (std::size_t side = 0; side < 2; ++side) {
      const GammaAttempt gamma(load(request.shapes[side], lane), load(request.variates[side], lane),
                               uniforms[side]);
      store(gamma.value(), request.variates[side], lane);
      request.doubts ^= bits_of(gamma.surely_accepted()) << (side * chain_count + lane);
    }
  }

  static void settle_doubts(std::span<Request> requests) {
    Doubts doubts;
    for (Request& request : requests) {
      for (std::uint32_t rest = request.doubts; rest != 0; rest &= rest - 1) {
        const auto bit = static_cast<std::uint32_t>(std::countr_zero(rest));
        doubts.shapes[doubts.size] = request.shapes[bit / chain_count].lanes[bit % chain_count];
        doubts.gammas[doubts.size] = &request.variates[bit / chain_count].lanes[bit % chain_count];
        doubts.low_keys[doubts.size] = static_cast<std::uint32_t>(request.key);
        doubts.high_keys[doubts.size] = static_cast<std::uint32_t>(request.key >> 32U);
        doubts.bits[doubts.size] = bit;
        if (++doubts.size == width) settle(doubts);
      }
    }
    if (doubts.size > 0) settle(doubts);
  }

  /// The whole method, from the attempt that was left in doubt.
  HWY_NOINLINE static void settle(Doubts& doubts) {
    const Words bits = hn::Load(words, doubts.bits.data());
    const Streams streams(hn::Load(words, doubts.low_keys.data()), hn::Load(words, doubts.high_keys.data()),
                          hn::And(bits, hn::Set(words, chain_count - 1)));
    const auto is_y = hn::RebindMask(floats, hn::TestBit(bits, hn::Set(words, chain_count)));
    const Floats shapes = hn::Load(floats, doubts.shapes.data());
    Floats gammas = splat(0);
    auto open = hn::FirstN(floats, doubts.size);
    for (std::uint32_t number = 0; !hn::AllFalse(floats, open); ++number) {
      const auto own = [&](const TwoVectors& pair)
                           HWY_ATTR { return hn::IfThenElse(is_y, pair[1], pair[0]); };
      const GammaAttempt attempt(shapes, own(normal_pair(streams, number)),
                                 own(uniform_pair(streams, number)));
      gammas = hn::IfThenElse(open, attempt.value(), gammas);
      open = hn::AndNot(attempt.accepted(), open);
    }
    Draws settled{};
    store(gammas, settled, 0);
    for (std::size_t item = 0; item < doubts.size; ++item) *doubts.gammas[item] = settled.lanes[item];
    doubts.size = 0;
  }

  /// A shape below 1 was drawn one higher, and owes a factor of U^(1/shape). That may underflow, but only the
  /// ratio of the two factors matters.
  HWY_INLINE static void find_debt(Request& request, std::size_t lane) {
    const Floats alpha = load(request.shapes[0], lane);
    const Floats beta = load(request.shapes[1], lane);
    Floats debt = splat(0);
    if (!hn::AllFalse(floats, hn::Min(alpha, beta) < splat(1))) {
      const Streams streams(request.key, lane);
      const auto log_factor = [&](Floats shape, Place place) HWY_ATTR {
        return hn::IfThenElseZero(shape < splat(1), logarithm(streams.uniform(place)) / shape);
      };
      debt = log_factor(beta, ForSmallBeta) - log_factor(alpha, ForSmallAlpha);
    }
    store(debt, request.debt, lane);
  }

  HWY_INLINE static void divide(const Request& request, std::size_t lane) {
    const Floats debt =
        hn::Min(hn::Max(load(request.debt, lane), splat(-greatest_debt)), splat(greatest_debt));
    const Floats x = load(request.variates[0], lane);
    const Floats draw = x / hn::MulAdd(load(request.variates[1], lane), exponential(debt), x);
    store(hn::IfThenElseZero(draw > splat(least_draw), draw), *request.result, lane);
  }

  std::array<Request, capacity> requests_;
  std::size_t size_ = 0;
};
