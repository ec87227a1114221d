// From a set to its model: try the factors against PLN, sample them if they earn a say, and answer from the
// draws.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <shared_mutex>
#include <unordered_set>

#include "classes/chains.hpp"
#include "classes/description_length.hpp"
#include "classes/exceptions.hpp"
#include "classes/predictions.hpp"
#include "credence/atomspace/hash.hpp"
#include "credence/sampler/classes.hpp"

namespace credence::classes {
namespace {

/// Finite for any probability.
double log_odds(double probability) {
  constexpr double least = 1e-7;
  return std::log(std::max(probability, least) / std::max(1 - probability, least));
}

/// A Beta's variance, as a share of the most that its mean allows.
double dispersion_of(TruthValue value) { return 1 / (value.count + 1); }

double count_of(double dispersion) {
  return std::clamp(1 / dispersion - 1, tuning::least_answer_count, tuning::greatest_answer_count);
}

class HiddenFactors final : public JointModel {
 public:
  HiddenFactors(std::shared_ptr<const ClassSet> set, Posterior posterior, double weight, std::uint64_t seed,
                std::uint32_t sweeps)
      : set_(std::move(set)),
        posterior_(std::move(posterior)),
        exceptions_(*set_, posterior_),  // NOLINT(bugprone-throw-keyword-missing): exceptions to a pattern
        weight_(weight),
        seed_(seed),
        sweeps_(sweeps) {}

  [[nodiscard]] double weight() const override { return weight_; }
  [[nodiscard]] std::uint32_t sweeps() const override { return sweeps_; }

  [[nodiscard]] Estimate estimate(Pair pair) const override {
    return summary_of(predict_link(posterior_, pair, surveys_between(*set_, pair),
                                   exceptions_.shift(pair.first, pair.second)));
  }

  [[nodiscard]] Estimate expect(Pair pair) const override {
    return summary_of(predict_link(posterior_, pair, {}, exceptions_.shift(pair.first, pair.second)));
  }

  void draw(Pair pair, std::span<float> draws) const override {
    const auto key = [&](ClassId id) { return set_->classes()[id].key; };
    std::vector<Draws> rows(draws.size() / chain_count);
    // All links between two classes share their random numbers, since they share one overlap.
    draw_link(posterior_, pair, surveys_between(*set_, pair), exceptions_.shift(pair.first, pair.second),
              mix_hash(seed_, key(pair.first) + key(pair.second)), rows);
    for (std::size_t row = 0; row < rows.size(); ++row)
      std::ranges::copy(rows[row].lanes, draws.subspan(row * chain_count).begin());
  }

  /// The factors know nothing of how one pair departs from them. So each clue also adds the log-odds and the
  /// dispersion by which its own link to the target departs, and a single clue gives exactly that link.
  [[nodiscard]] std::vector<Estimate> estimate(std::span<const Clue> clues,
                                               std::span<const ClassId> targets) const override {
    std::vector<Estimate> estimates = by_factors(clues, targets);
    // Clues are often alike, and then so are their departures: the sum lies between one of them and all.
    const double damping = 1 / std::sqrt(static_cast<double>(clues.size()));
    for (std::size_t place = 0; place < targets.size(); ++place) {
      TruthValue& value = estimates[place].value;
      double odds = log_odds(value.strength);
      double dispersion = dispersion_of(value);
      double least = dispersion;
      for (const Clue& clue : clues) {
        const Departure departure = departure_of(clue.id, targets[place]);
        const Chance linked = departure.linked.given(clue);
        const Chance modelled = departure.by_factors.given(clue);
        odds += damping * (log_odds(linked.strength) - log_odds(modelled.strength));
        dispersion += damping * (linked.dispersion - modelled.dispersion);
        least = std::min<double>(least, linked.dispersion);
      }
      value = {1 / (1 + std::exp(-odds)), count_of(std::max(dispersion, least))};
    }
    return estimates;
  }

  [[nodiscard]] double correlation(ClassId first, ClassId second) const override {
    double sum = 0;
    for (std::size_t draw = 0; draw < posterior_.kept; ++draw) {
      for (std::size_t factor = 0; factor < tuning::factors; ++factor) {
        const auto& left = posterior_.of(first)[draw].loading[factor].lanes;
        sum += std::inner_product(left.begin(), left.end(),
                                  posterior_.of(second)[draw].loading[factor].lanes.begin(), 0.0F);
      }
    }
    return sum / static_cast<double>(posterior_.kept * chain_count);
  }

 private:
  struct Chance {
    float strength;
    float dispersion;
  };

  /// The chance of a target for an individual outside a clue's class, and for one inside.
  struct Conditional {
    std::array<Chance, 2> sides;

    [[nodiscard]] Chance given(Clue clue) const {
      const auto inside = static_cast<float>(clue.strength);
      return {std::lerp(sides[0].strength, sides[1].strength, inside),
              std::lerp(sides[0].dispersion, sides[1].dispersion, inside)};
    }
  };

  struct Departure {
    Conditional linked;
    Conditional by_factors;
  };

  [[nodiscard]] Estimate summary_of(const Sums& sums) const {
    const auto kept = static_cast<double>(posterior_.kept);
    double mean = 0;
    for (const float sum : sums.means.lanes) mean += sum / kept / chain_count;
    double between = 0;
    double within = 0;
    for (std::size_t chain = 0; chain < chain_count; ++chain) {
      const double own = sums.means.lanes[chain] / kept;
      between += std::pow(own - mean, 2) / chain_count;
      within += ((sums.squares.lanes[chain] + sums.variances.lanes[chain]) / kept -
                 std::pow(own - sums.centre.lanes[chain], 2)) /
                chain_count;
    }
    return {{mean, count_of(std::max(between + within, 1e-30) / (mean * (1 - mean)))},
            std::sqrt(between / (chain_count - 1))};
  }

  [[nodiscard]] std::vector<Estimate> by_factors(std::span<const Clue> clues,
                                                 std::span<const ClassId> targets) const {
    std::vector<Sums> sums(targets.size());
    predict_members(posterior_, clues, targets, sums);
    std::vector<Estimate> estimates;
    for (const Sums& one : sums) estimates.push_back(summary_of(one));
    return estimates;
  }

  /// Individuals are many and share their classes, so each pair is worked out once.
  [[nodiscard]] Departure departure_of(ClassId clue, ClassId target) const {
    const std::uint64_t key = std::uint64_t{clue} << 32U | target;
    {
      const std::shared_lock reading(mutex_);
      if (const auto found = departures_.find(key); found != departures_.end()) return found->second;
    }
    Departure departure{};
    const auto chance = [](const Estimate& one) {
      return Chance{static_cast<float>(one.value.strength), static_cast<float>(dispersion_of(one.value))};
    };
    for (const std::size_t side : {0, 1}) {
      departure.linked.sides[side] =
          chance(estimate({clue, target, side == 1 ? Measure::Given : Measure::GivenNot}));
      departure.by_factors.sides[side] =
          chance(by_factors(std::array{Clue{clue, static_cast<double>(side)}}, std::array{target})[0]);
    }
    const std::scoped_lock writing(mutex_);
    return departures_[key] = departure;
  }

  std::shared_ptr<const ClassSet> set_;
  Posterior posterior_;
  Exceptions exceptions_;
  double weight_;
  std::uint64_t seed_;
  std::uint32_t sweeps_;
  mutable std::shared_mutex mutex_;
  mutable std::unordered_map<std::uint64_t, Departure> departures_;
};

}  // namespace

std::shared_ptr<const JointModel> fit(const std::shared_ptr<const ClassSet>& set, FitSettings settings,
                                      const RunControl& control) {
  const Contest contest(*set);
  if (!contest.is_open()) return nullptr;
  const auto sweeps = static_cast<std::uint32_t>(
      std::clamp<double>(tuning::link_sweeps / static_cast<double>(set->links().size()),
                         tuning::fewest_sweeps, tuning::most_sweeps));
  // The trial is the same whatever is asked for, so that neither sweeps nor the seed change who answers.
  const std::uint32_t on_trial = sweeps / 3;
  const std::uint32_t total = std::max(sweeps, settings.least_sweeps);
  Chains chains(*set, control);
  const std::vector<double> log_chances = chains.cross_validate(on_trial);
  const double weight = chains.is_stopped() ? 0 : contest.weight(log_chances);
  if (weight == 0) return nullptr;
  Posterior posterior = chains.sample(total - on_trial, settings.seed);
  if (chains.is_stopped()) return nullptr;
  return std::make_shared<HiddenFactors>(set, std::move(posterior), weight, settings.seed, total);
}

std::shared_ptr<const JointModel> Fits::of(const std::shared_ptr<const ClassSet>& set, FitSettings settings,
                                           const RunControl& control) {
  std::unique_lock lock(mutex_);
  if (const auto found = kept_.find(set->signature());
      found != kept_.end() && found->second.settings == settings)
    return found->second.model;
  lock.unlock();
  std::shared_ptr<const JointModel> model = fit(set, settings, control);
  lock.lock();
  if (!control.should_stop()) kept_[set->signature()] = {settings, model};
  return model;
}

void Fits::keep_only(const ClassSets& sets) {
  std::unordered_set<std::uint64_t> current;
  for (const ClassSets::Entry& entry : sets.all()) current.insert(entry.set->signature());
  const std::scoped_lock lock(mutex_);
  std::erase_if(kept_, [&](const auto& entry) { return !current.contains(entry.first); });
}

}  // namespace credence::classes
