#include "theory/clause_choice.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

/// The scales on offer, relative to a typical measure.
constexpr std::array scale_factors{1 / 32.0F, 1 / 4.0F, 2.0F};

/// A clause must also earn the time that it adds to every question: so many bits for a unit of work.
constexpr double bits_per_work = 7e-7;

/// A newcomer is tried while the other weights stand still, which hides part of its worth.
constexpr double benefit_of_doubt = 0.4;

constexpr int most_passes = 3;

/// With more trials than this, a better clause saves enough to get in beside an earlier one.
constexpr std::size_t most_reconsidered = 4000;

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

bool has_many_ways(const Body& body) {
  return body.path.length > 1 || std::ranges::any_of(body.conditions, [](Condition condition) {
           return condition.step != no_step && condition.constant == no_entity;
         });
}

/// A flow tells more than the strongest way only along a path, and a count only of many ways or weak ones.
std::vector<Gauge> gauges_for(const Column& column) {
  const Body& body = column.body;
  const bool varies = has_many_ways(body) || typical_measure(column, Gauge::Kind::Best) < 1;
  std::vector<Gauge> gauges(1);
  for (const Gauge::Kind kind : {Gauge::Kind::Count, Gauge::Kind::Flow}) {
    if (kind == Gauge::Kind::Count ? !varies : body.path.length == 0) continue;
    const float typical = typical_measure(column, kind);
    for (const float factor : scale_factors) gauges.push_back({kind, typical * factor});
  }
  return gauges;
}

/// For choosing among the gauges of one body. The plain reading stays unless another is better by a bit. The
/// flow of a single fact only tells the degrees of its ends, so it must win by more than a trial can err.
double merit(const Feature& feature) {
  if (feature.gauge.kind == Gauge::Kind::Best) return feature.data_saving();
  const bool is_single = feature.gauge.kind == Gauge::Kind::Flow && !has_many_ways(feature.column->body);
  return feature.data_saving() * (is_single ? 0.9 : 1) - 1;
}

class Chooser {
 public:
  Chooser(const ClauseCode& code, const Sample& sample, JointFit& fit, double strictness)
      : code_(code), sample_(sample), fit_(fit), strictness_(strictness) {}

  [[nodiscard]] double price(const Feature& feature) const {
    return price(*feature.column) + strictness_ * feature.weight_bits;
  }

  /// Greedy, with a lazy queue: a saving seldom grows as others come in. Returns whether any came in.
  bool admit_newcomers() {
    std::vector<std::pair<double, const Column*>> queue(sample_.columns.size());
    parallel_each(queue.size(), 4, [&](std::size_t place) {
      const Column& column = sample_.columns[place];
      if (const std::optional<Feature> best = best_reading(column)) queue[place] = {margin(*best), &column};
    });
    std::erase_if(queue, [](const auto& entry) { return entry.second == nullptr; });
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
  /// But for the weight.
  [[nodiscard]] double price(const Column& column) const {
    const double work = static_cast<double>(column.work) / static_cast<double>(sample_.walks);
    const double bits = code_.body_bits(sample_.relation, column.body, fit_.features().size());
    return strictness_ * bits +
           bits_per_work * work * sample_.share * static_cast<double>(sample_.trials.size());
  }

  [[nodiscard]] double margin(const Feature& feature) const {
    return feature.saving - benefit_of_doubt * price(feature);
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
    const double wanted = benefit_of_doubt * price(column);
    std::optional<Feature> best;
    for (const auto& [promise, gauge] : offers) {
      if (promise < most / 2 || 1.5 * promise < wanted) continue;
      Feature feature(column, gauge);
      fit_.try_out(feature);
      if (margin(feature) > 0 && (!best || merit(feature) > merit(*best))) best = std::move(feature);
    }
    // A twin of a present clause would pay only by halving its weight, and the other readings did no better.
    if (best && fit_.has(column, best->gauge)) best.reset();
    return best;
  }

  const ClauseCode& code_;
  const Sample& sample_;
  JointFit& fit_;
  double strictness_;
};

}  // namespace

double clause_bits(const ClauseCode& code, const Sample& sample, const Feature& feature,
                   std::size_t clauses) {
  return code.body_bits(sample.relation, feature.column->body, clauses) + feature.weight_bits;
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
  fit.prune([&](const Feature& feature) { return chooser.price(feature); });
  return fit;
}

void confirm_clauses(const ClauseCode& code, const Sample& sample, JointFit& fit) {
  const Chooser chooser(code, sample, fit, 1);
  fit.measure_savings([&](const Feature& feature) { return chooser.price(feature); });
}

JointFit reconsider_clauses(const ClauseCode& code, const Sample& sample, std::span<const Clause> clauses,
                            double strictness) {
  const auto length = [&](const JointFit& fit) {
    const std::span<const Feature> features = fit.all_but_bias();
    double bits = fit.bits();
    for (std::size_t place = 0; place < features.size(); ++place)
      bits += clause_bits(code, sample, features[place], place + 1);
    return bits;
  };
  JointFit kept = choose_clauses(code, sample, clauses, strictness);
  if (sample.share == 1 || sample.trials.size() > most_reconsidered) return kept;
  JointFit fresh = choose_clauses(code, sample, std::array<Clause, 1>{}, strictness);
  return std::move(length(fresh) < length(kept) ? fresh : kept);
}

}  // namespace credence::theory
