#include "theory/clause_choice.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace credence::theory {
namespace {

/// The scales on offer, relative to a typical measure.
constexpr std::array scale_factors{1 / 32.0F, 1 / 4.0F, 2.0F};

/// A clause must also earn the time that it adds to every question: so many bits for a unit of work.
constexpr double bits_per_work = 7e-7;

/// A newcomer is tried while the other weights stand still, which hides part of its worth.
constexpr double benefit_of_doubt = 0.4;

constexpr int most_passes = 3;

/// The geometric mean over the answers, or else over all candidates, as a power of two.
float typical_measure(const Column& column, Gauge::Kind kind) {
  double logarithms = 0;
  double count = 0;
  constexpr std::size_t most_typified = 64;
  for (std::size_t place = 0; place < column.measures.size();
       place += 1 + column.measures.size() / most_typified) {
    const Row& row = column.measures[place][index_of(kind)];
    const double weight = row[0] > 0 ? 1 : 0.01;
    logarithms += weight * std::log2(std::max(row[0] > 0 ? row[0] : row.maxCoeff(), 1e-7F));
    count += weight;
  }
  return static_cast<float>(std::exp2(std::round(logarithms / count)));
}

std::vector<Gauge> gauges_for(const Column& column) {
  const Body& body = column.body;
  const bool varies = typical_measure(column, Gauge::Kind::Best) < 1 || body.path.length > 1 ||
                      std::ranges::any_of(body.conditions, [](Condition condition) {
                        return condition.step != no_step && condition.constant == no_entity;
                      });
  std::vector<Gauge> gauges(1);
  for (const Gauge::Kind kind : {Gauge::Kind::Count, Gauge::Kind::Flow}) {
    if (kind == Gauge::Kind::Count ? !varies : body.path.length == 0) continue;
    const float typical = typical_measure(column, kind);
    for (const float factor : scale_factors) gauges.push_back({kind, typical * factor});
  }
  return gauges;
}

class Chooser {
 public:
  Chooser(const ClauseCode& code, const Sample& sample, JointFit& fit, double strictness)
      : code_(code), sample_(sample), fit_(fit), strictness_(strictness) {}

  [[nodiscard]] double price(const Column& column, Gauge gauge) const {
    const double work = static_cast<double>(column.work) / static_cast<double>(sample_.walks);
    return strictness_ * clause_bits(code_, sample_, column, gauge) +
           bits_per_work * work * sample_.share * static_cast<double>(sample_.trials.size());
  }

  /// Greedy, with a lazy queue: a saving seldom grows as others come in. Returns whether any came in.
  bool admit_newcomers() {
    std::vector<std::pair<double, const Column*>> queue;
    for (const Column& column : sample_.columns) {
      if (const std::optional<Feature> best = best_reading(column))
        queue.emplace_back(margin(*best), &column);
    }
    std::ranges::make_heap(queue);
    const std::size_t before = fit_.features().size();
    std::size_t refitted = before;
    while (!queue.empty()) {
      std::ranges::pop_heap(queue);
      const Column& column = *queue.back().second;
      queue.pop_back();
      std::optional<Feature> best = best_reading(column);
      if (!best) continue;
      if (!queue.empty() && margin(*best) < 0.7 * queue.front().first) {
        queue.emplace_back(margin(*best), &column);
        std::ranges::push_heap(queue);
        continue;
      }
      fit_.add(std::move(*best));
      if (fit_.features().size() < refitted + 2 + refitted / 2) continue;
      fit_.refit();
      refitted = fit_.features().size();
    }
    return fit_.features().size() > before;
  }

 private:
  [[nodiscard]] double margin(const Feature& feature) const {
    return feature.saving - benefit_of_doubt * price(*feature.column, feature.gauge);
  }

  /// Empty if none is worth a trial.
  [[nodiscard]] std::optional<Feature> best_reading(const Column& column) const {
    if (column.trials.empty() || column.body == Body{}) return std::nullopt;
    std::array<std::pair<double, Gauge>, 3> offers{};  // the most promising of each kind
    for (const Gauge gauge : gauges_for(column)) {
      auto& offer = offers[index_of(gauge.kind)];
      offer = std::max(offer, {fit_.promise(column, gauge), gauge});
    }
    const double most = std::ranges::max(offers).first;
    std::optional<Feature> best;
    for (const auto& [promise, gauge] : offers) {
      if (promise < most / 2 || 1.5 * promise < benefit_of_doubt * price(column, gauge)) continue;
      Feature feature(column, gauge);
      fit_.try_out(feature);
      const auto gain = [&](const Feature& one) { return one.saving - price(column, one.gauge); };
      if (margin(feature) > 0 && (!best || gain(feature) > gain(*best))) best = std::move(feature);
    }
    return best;
  }

  const ClauseCode& code_;
  const Sample& sample_;
  JointFit& fit_;
  double strictness_;
};

}  // namespace

double clause_bits(const ClauseCode& code, const Sample& sample, const Column& column, Gauge gauge) {
  const double gauge_bits = gauge.kind == Gauge::Kind::Best ? 1 : 2 + std::log2(scale_factors.size());
  const double weight_bits = std::log2(1 + sample.share * static_cast<double>(column.trials.size())) / 2;
  return code.body_bits(sample.relation, column.body) + gauge_bits + weight_bits;
}

JointFit choose_clauses(const ClauseCode& code, const Sample& sample, std::span<const Clause> clauses,
                        double strictness) {
  std::vector<Feature> features;
  for (const Clause& clause : clauses)
    features.emplace_back(sample.column_of(clause.body), clause.gauge, clause.weight);
  JointFit fit(sample, std::move(features));
  Chooser chooser(code, sample, fit, strictness);
  fit.refit();
  for (int pass = 0; pass < most_passes && chooser.admit_newcomers(); ++pass) fit.refit();
  fit.prune([&](const Feature& feature) { return chooser.price(*feature.column, feature.gauge); });
  return fit;
}

}  // namespace credence::theory
