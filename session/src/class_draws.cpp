#include "class_draws.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/joint_share.hpp"

namespace credence {
namespace {

/// As many as a model keeps at most.
constexpr std::size_t draws_per_link = 512;
/// Each takes about ten microseconds.
constexpr std::size_t drawn_links_per_task = 64;

/// It leaves out a tenth of the draws, half on each side. But many links are all but surely at a bound, such
/// as 0, and draws that pile up at one end are as good as inside: then the other side leaves out more.
Interval interval_of(std::span<float> draws, double strength) {
  constexpr float pile_width = 0.01F;  // of the interval's own
  const auto tail = std::ssize(draws) / 20;
  const auto rest = draws.subspan(static_cast<std::size_t>(2 * tail + 1));
  std::ranges::nth_element(draws, rest.begin());
  std::ranges::nth_element(rest, draws.end() - 2 * tail - 1);
  std::sort(draws.begin(), rest.begin());
  std::sort(draws.end() - 2 * tail - 1, draws.end());
  const auto highest = draws.rbegin();
  const float margin = pile_width * (highest[tail] - draws[tail]);
  const auto below = std::count_if(draws.begin(), draws.begin() + tail,
                                   [&](float draw) { return draw < draws[tail] - margin; });
  const auto above =
      std::count_if(highest, highest + tail, [&](float draw) { return draw > highest[tail] + margin; });
  const auto shift = above - below;
  return {std::min<double>(draws[tail - std::min<std::ptrdiff_t>(shift, 0)], strength),
          std::max<double>(highest[tail + std::max<std::ptrdiff_t>(shift, 0)], strength)};
}

}  // namespace

bool draw_class_link(const AnswerTable& table, const classes::Models& models, const AnswerRow& row,
                     std::span<float> draws) {
  if (row.node == NodeId::none || JointShare::of(*table.graph, (*table.graph)[row.node]).weight < 1)
    return false;
  const std::optional<classes::LinkQuestion> link = models.sets().read_link(row.atom);
  if (!link) return false;
  models.of(link->set)->draw(link->pair, draws);
  for (float& draw : draws) draw = std::clamp(link->is_complement ? 1 - draw : draw, 0.0F, 1.0F);
  return true;
}

std::size_t fold_class_links(AnswerTable& table, const classes::Models& models, const RunControl& control) {
  Folds& folds = *table.folds;
  // Several questions may list one atom.
  std::vector<const AnswerRow*> rows;
  std::vector<bool> is_listed(table.graph->node_limit());
  for (const AnswerGroup& group : table.groups) {
    for (const AnswerRow& row : group.rows) {
      if (row.node == NodeId::none || !(*table.graph)[row.node].is_mixed || is_listed[index_of(row.node)])
        continue;
      is_listed[index_of(row.node)] = true;
      rows.push_back(&row);
    }
  }
  std::atomic<std::size_t> folded = 0;
  parallel_each(rows.size(), drawn_links_per_task, [&](std::size_t place) {
    const AnswerRow& row = *rows[place];
    std::array<float, draws_per_link> draws{};
    if (control.should_stop() || !draw_class_link(table, models, row, draws)) return;
    Histogram bins(folds.bins());
    for (const float draw : draws)
      bins[std::min(bins.size() - 1, static_cast<std::size_t>(draw * static_cast<float>(bins.size())))] +=
          1.0F / draws_per_link;
    folds.record(row.node, row.value, bins, bins, row.error);
    folds.record_interval(row.node, interval_of(draws, row.value.strength));
    ++folded;
  });
  return folded;
}

}  // namespace credence
