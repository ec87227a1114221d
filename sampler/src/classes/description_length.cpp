// PLN codes a link by the merge of its syllogisms, or by its base rate where it has none. It may also escape
// to a code for whatever strengths are usual among the told links. People tell the links that are strong, as
// in a taxonomy, and factors that only learn this habit would take all classes to be alike.
#include "classes/description_length.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "classes/chains.hpp"
#include "credence/atomspace/log_gamma.hpp"
#include "credence/rules/formulas.hpp"

namespace credence::classes {
namespace {

/// PLN's account takes the best of these counts for its estimates and for the escape, and of these shares of
/// escapes. They are only a grid over the whole range.
constexpr std::array tried_counts{0.5, 2.0, 6.0, 20.0, 60.0, 200.0, 2000.0};
constexpr std::array tried_escapes{0.01, 0.1, 0.5, 0.999};

double rate_of(const ClassSet& set, ClassId id) { return set.classes()[id].rate.strength; }

/// P(both), as the link has it.
double overlap_by(const ClassSet& set, const ToldLink& link) {
  return scalar::overlap_of(link.pair.measure, rate_of(set, link.pair.first), rate_of(set, link.pair.second),
                            link.value.strength);
}

double estimate_by_syllogisms(const ClassSet& set, Pair pair) {
  const double a = rate_of(set, pair.first);
  const double c = rate_of(set, pair.second);
  std::vector<std::pair<scalar::Argument<double>, double>> arguments;
  double best = 0;
  set.for_each_middle(pair.first, pair.second, [&](ClassId middle, const ToldLink& in, const ToldLink& out) {
    const double b = rate_of(set, middle);
    const double confidence = 1 / (1 + 1 / in.value.count + 1 / out.value.count);
    arguments.emplace_back(scalar::through(b, c, scalar::fraction(overlap_by(set, in), a),
                                           scalar::fraction(overlap_by(set, out), b)),
                           confidence);
    best = std::max(best, confidence);
  });
  scalar::LiftMerge merge(c);
  for (const auto& [argument, confidence] : arguments)
    merge.add(argument, Polarity::Class, confidence / best);
  const double given = merge.estimate();
  if (pair.measure == Measure::Given) return given;
  return pair.measure == Measure::GivenNot ? scalar::outside(a, c, given)
                                           : scalar::similarity_of(given, scalar::inverse(a, c, given));
}

using Chances = std::array<double, tried_counts.size()>;

/// One over the count of a typical link of the class.
double doubt_around(const ClassSet& set, ClassId id) {
  double total = 0;
  for (const std::uint32_t link : set.links_of(id))
    total += std::min(set.links()[link].value.count, tuning::greatest_answer_count);
  return static_cast<double>(set.links_of(id).size()) / total;
}

/// The beta-binomial probability of the survey for each tried count, on the scale of `SurveyChance`. `doubt`
/// is added to one over that count.
Chances chances_of(const Survey& survey, double strength, double doubt) {
  const double hits = survey.hits;
  const double misses = survey.misses;
  const auto part = [&](double count) { return count > 0 ? count * std::log(count / (hits + misses)) : 0; };
  const double p = std::clamp(strength, 1e-6, 1 - 1e-6);
  Chances chances{};
  std::ranges::transform(tried_counts, chances.begin(), [&](double tried) {
    const double count = 1 / (1 / tried + doubt);
    return std::exp(log_beta(count * p + hits, count * (1 - p) + misses) -
                    log_beta(count * p, count * (1 - p)) - part(hits) - part(misses));
  });
  return chances;
}

}  // namespace

Contest::Contest(const ClassSet& set) : cycles_(static_cast<double>(set.cycles())) {
  if (surplus(tuning::greatest_saving) <= 0) return;
  scored_.resize(set.links().size());
  std::iota(scored_.begin(), scored_.end(), 0);
  const auto kept = static_cast<std::ptrdiff_t>(std::min(scored_.size(), tuning::scored_links));
  std::ranges::partial_sort(scored_, scored_.begin() + kept, {},
                            [&](std::uint32_t link) { return set.links()[link].key; });
  scored_.resize(kept);

  double usual = 0;
  for (const std::uint32_t link : scored_)
    usual += set.links()[link].value.strength / static_cast<double>(kept);
  // The escape is spared the doubt of an argument as far as the told links were picked for being strong.
  double picked = 0;
  for (const std::uint32_t link : scored_) {
    const double rate = rate_of(set, set.links()[link].pair.second);
    picked += scalar::fraction(usual - rate, 1 - rate) / static_cast<double>(kept);
  }
  std::vector<double> doubts;
  for (ClassId id = 0; id < set.classes().size(); ++id) doubts.push_back(doubt_around(set, id));
  std::vector<Chances> argued(kept);
  std::vector<Chances> escaped(kept);
  parallel_each(scored_.size(), tuning::links_per_task / 4, [&](std::size_t place) {
    const ToldLink& link = set.links()[scored_[place]];
    // One premise of each argument starts at each class.
    const double doubt = tuning::doubt_of_arguments * (doubts[link.pair.first] + doubts[link.pair.second]);
    argued[place] = chances_of(survey_of(link), estimate_by_syllogisms(set, link.pair), doubt);
    escaped[place] = chances_of(survey_of(link), usual, doubt * (1 - picked) * (1 - picked));
  });

  double shortest = certain;
  std::vector<double> lengths(kept);
  for (std::size_t count = 0; count < tried_counts.size(); ++count) {
    for (std::size_t escape_count = 0; escape_count < tried_counts.size(); ++escape_count) {
      for (const double escapes : tried_escapes) {
        for (std::size_t place = 0; place < lengths.size(); ++place)
          lengths[place] = -std::log(std::lerp(argued[place][count], escaped[place][escape_count], escapes));
        const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
        if (total < shortest) lengths_ = lengths;
        shortest = std::min(shortest, total);
      }
    }
  }
}

double Contest::surplus(double mean_saving) const {
  return cycles_ * (std::min(mean_saving, tuning::greatest_saving) - tuning::least_saving) -
         tuning::price_of_factors;
}

bool Contest::is_open() const {
  const double total = std::accumulate(lengths_.begin(), lengths_.end(), 0.0);
  return !lengths_.empty() && surplus(total / static_cast<double>(lengths_.size())) > 0;
}

double Contest::weight(std::span<const double> log_chances) const {
  const auto size = static_cast<double>(scored_.size());
  double mean = 0;
  double square = 0;
  for (std::size_t place = 0; place < scored_.size(); ++place) {
    const double saving = lengths_[place] + log_chances[scored_[place]];
    mean += saving / size;
    square += saving * saving / size;
  }
  // The price is as uncertain as it is large.
  const double error =
      std::hypot(cycles_ * std::sqrt(std::max(0.0, square - mean * mean) / size), tuning::price_of_factors);
  const double lead = std::clamp(surplus(mean) / (tuning::decisive_errors * error), 0.0, 1.0);
  return lead * (2 - lead);
}

}  // namespace credence::classes
