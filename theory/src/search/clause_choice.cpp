#include "search/clause_choice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

/// The geometric mean over the answers, or else over all candidates, as a power of two.
float typical_measure(const BodyColumn& column, Gauge::Kind kind) {
  double logarithms = 0;
  double count = 0;
  for (std::size_t place = 0; place < column.measures.size();
       place += 1 + column.measures.size() / tuning::most_typified) {
    const Row& row = column.measures[place][index_of(kind)];
    const double weight = row[0] > 0 ? 1 : 0.01;
    logarithms += weight * std::log2(std::max(row[0] > 0 ? row[0] : row.maxCoeff(), 1e-7F));
    count += weight;
  }
  return static_cast<float>(std::exp2(std::round(logarithms / count)));
}

bool has_many_ways(const Body& body) {
  return body.path.length > 1 ||
         body.has_test([](const Test& test) { return test.is_open() || test.via != no_step; });
}

/// A flow tells more than the strongest way only along a path, and a count only of many ways or weak ones.
std::vector<Gauge> gauges_for(const BodyColumn& column) {
  const Body& body = column.body;
  const bool varies = has_many_ways(body) || typical_measure(column, Gauge::Kind::Best) < 1;
  std::vector<Gauge> gauges(1);
  for (const Gauge::Kind kind : {Gauge::Kind::Count, Gauge::Kind::Flow}) {
    if (kind == Gauge::Kind::Count ? !varies : body.path.length == 0) continue;
    const float typical = typical_measure(column, kind);
    for (const float factor : tuning::scale_factors) gauges.push_back({kind, typical * factor});
  }
  return gauges;
}

/// For choosing among the gauges of one body. The plain reading stays unless another is better by a bit.
double merit(const JointFit& fit, const Feature& feature, const Head& head) {
  if (feature.gauge.kind == Gauge::Kind::Best) return fit.data_saving(feature);
  if (head.kind != Head::Kind::Pairs) return fit.data_saving(feature) - tuning::bits_of_a_gauge;
  const bool is_single = feature.gauge.kind == Gauge::Kind::Flow && !has_many_ways(feature.column->body);
  return fit.data_saving(feature) * (is_single ? tuning::worth_of_a_single_flow : 1) - 1;
}

/// A path that can return to the subject counts the labels of its group, less the one that is hidden. With a
/// negative weight it would pick the value that the group is one short of: the leak of leave-one-out
/// encoding.
bool reads_own_label(const Head& head, const Feature& feature) {
  const std::span<const Step> steps = feature.column->body.path.view();
  const auto reads_labels = [&](Step step) { return !is_named(step) || relation_of(step) == head.relation; };
  return head.kind == Head::Kind::Values && feature.weight < 0 &&
         (std::ranges::any_of(steps, is_likeness) ||
          (steps.size() > 2 && std::ranges::any_of(steps, reads_labels)));
}

class Chooser {
 public:
  Chooser(const ClauseCode& code, const Sample& sample, JointFit& fit, double strictness)
      : code_(code), sample_(sample), fit_(fit), strictness_(strictness) {}

  [[nodiscard]] double price(const Feature& feature) const {
    if (reads_own_label(*sample_.head, feature)) return std::numeric_limits<double>::infinity();
    return price(*feature.column) + strictness_ * feature.weight_bits;
  }

  /// Greedy, with a lazy queue: a saving seldom grows as others come in. Returns whether any came in.
  bool admit_newcomers() {
    std::vector<std::pair<double, const BodyColumn*>> queue(sample_.columns.size());
    parallel_each(queue.size(), 4, [&](std::size_t place) {
      const BodyColumn& column = sample_.columns[place];
      if (const std::optional<Feature> best = best_reading(column)) queue[place] = {margin(*best), &column};
    });
    std::erase_if(queue, [](const auto& entry) { return entry.second == nullptr; });
    std::ranges::make_heap(queue);
    const std::size_t before = fit_.features().size();
    std::size_t refitted = before;
    while (!queue.empty()) {
      std::ranges::pop_heap(queue);
      const BodyColumn& column = *queue.back().second;
      queue.pop_back();
      std::optional<Feature> best = best_reading(column);
      if (!best) continue;
      if (!queue.empty() && margin(*best) < tuning::stale_saving * queue.front().first) {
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

  /// Moves each threshold to the best of the bounds that the sample has columns for.
  void move_bounds() {
    for (std::size_t item = 1; item < fit_.features().size(); ++item) {
      const Feature& feature = fit_.features()[item];
      if (sample_.head->offers(feature.column->body)) continue;
      for (const Body& body : code_.language().with_bounds_moved(feature.column->body)) {
        const auto column = std::ranges::lower_bound(sample_.columns, body, {}, &BodyColumn::body);
        if (column != sample_.columns.end() && column->body == body && !fit_.has(*column, feature.gauge))
          fit_.try_instead(item, *column);
      }
    }
  }

 private:
  /// But for the weight.
  [[nodiscard]] double price(const BodyColumn& column) const {
    const double work = static_cast<double>(column.work) / static_cast<double>(sample_.walks);
    const double bits = code_.body_bits(*sample_.head, column.body, fit_.features().size());
    return strictness_ * bits +
           tuning::bits_per_work * work * sample_.share * static_cast<double>(sample_.examples.size());
  }

  [[nodiscard]] double margin(const Feature& feature) const {
    return feature.saving - tuning::benefit_of_doubt * price(feature);
  }

  /// Empty if none is worth trying.
  [[nodiscard]] std::optional<Feature> best_reading(const BodyColumn& column) const {
    if (column.examples.empty() || column.body == Body{}) return std::nullopt;
    std::array<std::pair<double, Gauge>, 3> offers{};  // the most promising of each kind
    for (const Gauge gauge : gauges_for(column)) {
      // How many facts an entity has does not say of what kind it is.
      if (sample_.head->is_presence() && gauge.kind != Gauge::Kind::Best) continue;
      auto& offer = offers[index_of(gauge.kind)];
      offer = std::max(offer, {fit_.promise(column, gauge), gauge});
    }
    const double most = std::ranges::max(offers).first;
    const double wanted = tuning::benefit_of_doubt * price(column);
    std::optional<Feature> best;
    for (const auto& [promise, gauge] : offers) {
      if (promise < most / 2 || tuning::error_of_a_promise * promise < wanted) continue;
      Feature feature(column, gauge);
      fit_.try_out(feature);
      if (margin(feature) > 0 &&
          (!best || merit(fit_, feature, *sample_.head) > merit(fit_, *best, *sample_.head)))
        best = std::move(feature);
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
  return code.body_bits(*sample.head, feature.column->body, clauses) + feature.weight_bits;
}

JointFit choose_clauses(const ClauseCode& code, const Sample& sample, std::span<const Clause> clauses,
                        double strictness) {
  std::vector<Feature> features;
  for (const Clause& clause : clauses)
    features.emplace_back(sample.column_of(clause.body), clause.gauge, clause.weight);
  JointFit fit(sample, std::move(features));
  Chooser chooser(code, sample, fit, strictness);
  fit.refit();
  chooser.move_bounds();
  for (int pass = 0; pass < tuning::most_passes && chooser.admit_newcomers(); ++pass) fit.refit();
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
  if (!sample.is_ample || sample.examples.size() > tuning::most_reconsidered) return kept;
  // A classifier starts from the shares of its values. Else a broad clause would come first, only to say
  // those.
  std::vector<Clause> start(1);
  if (sample.head->kind == Head::Kind::Values && sample.head->values.size() <= tuning::most_categories) {
    for (const Entity value : std::span(sample.head->values).subspan(1))
      start.push_back({{.conditions = {Condition(), Condition({.constant = value})}}});
  }
  JointFit fresh = choose_clauses(code, sample, start, strictness);
  return std::move(length(fresh) < length(kept) ? fresh : kept);
}

}  // namespace credence::theory
